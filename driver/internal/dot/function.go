package dot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/irdump"
	"github.com/loopopt/loopopt/ir"
)

// maxBlockLines is the number of lines of a block that its box shows.
const maxBlockLines = 100

// CFG draws the blocks of a function and the edges between them. Back edges are bold.
func CFG(loops *loopinfo.Info, withInstrs bool) string {
	f := loops.Func()
	g := newGraph("CFG for '" + f.Name() + "' function")
	g.blocks(loops, withInstrs)
	for b := range f.Blocks() {
		branch := b.Terminator()
		for i := range branch.NumSuccs() {
			from, to, style := b, branch.Succ(i), ""
			if loops.IsHeader(to) && loops.LoopOf(to).Contains(b) { // written backwards, which keeps the header on top
				from, to, style = to, from, `, dir=back, style=bold, color="#1f5fbf"`
			}
			g.printf("  b%d -> b%d [label=%s%s];\n", from.ID(), to.ID(), quote(edgeLabel(branch, i)), style)
		}
	}
	return g.finish()
}

func edgeLabel(branch *ir.Instr, succ int) string {
	switch op := branch.Op(); {
	case op == ir.OpBr && branch.NumSuccs() == 2:
		return [...]string{"T", "F"}[succ]
	case op == ir.OpInvoke && succ == 1:
		return "unwind"
	case op == ir.OpSwitch && succ == 0:
		return "default"
	case op == ir.OpSwitch:
		value, _ := branch.Case(succ - 1)
		return value.Bits().String()
	}
	return ""
}

// Dominators draws the dominator tree.
func Dominators(dom *domtree.Tree, loops *loopinfo.Info, withInstrs bool) string {
	f := dom.Func()
	g := newGraph("Dominator tree for '" + f.Name() + "' function")
	g.blocks(loops, withInstrs)
	for b := range f.Blocks() {
		if parent := dom.IDom(b); parent != nil {
			g.printf("  b%d -> b%d;\n", parent.ID(), b.ID())
		}
	}
	return g.finish()
}

// blocks declares a node for each block, inside a cluster for each loop around it.
func (g *graph) blocks(loops *loopinfo.Info, withInstrs bool) {
	f := loops.Func()
	var view irdump.View
	view.Update(f)
	node := func(b *ir.Block) {
		label := view.Name(b)
		if withInstrs {
			label += ":\n" + shorten(view.Instrs(b))
		}
		g.printf("  b%d [label=%s];\n", b.ID(), quote(label))
	}
	for b := range f.Blocks() {
		if loops.LoopOf(b) == nil {
			node(b)
		}
	}
	depth := 0
	for i, l := range loops.Preorder() {
		g.WriteString(strings.Repeat("  }\n", depth-l.Depth()+1))
		depth = l.Depth()
		g.printf("  subgraph cluster_%d {\n  label=%s; %s\n",
			i, quote(fmt.Sprintf("loop %s, depth %d", view.Name(l.Header()), depth)), clusterStyle)
		for b := range l.OwnBlocks() {
			node(b)
		}
	}
	g.WriteString(strings.Repeat("  }\n", depth))
}

// shorten cuts the middle out of a long block.
func shorten(block string) string {
	lines := slices.Collect(strings.Lines(block))
	if over := len(lines) - maxBlockLines; over > 1 {
		lines = append(lines[:maxBlockLines-1], fmt.Sprintf("  ... %d more\n", over), lines[len(lines)-1])
	}
	return strings.Join(lines, "")
}
