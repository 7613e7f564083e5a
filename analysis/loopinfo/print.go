package loopinfo

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// Print writes the nest as LLVM's print<loops> does: the last top-level loop first, and subloops and
// blocks in reverse postorder. The text does not depend on the updates that led to the nest.
func (li *Info) Print(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := fmt.Appendf(nil, "Loop info for function '%s':\n", li.fn.Name())
	_, _ = out.Write(line) // Flush reports errors
	if li.IsEmpty() {
		return out.Flush()
	}
	blocks, subLoops := map[*Loop][]*ir.Block{}, map[*Loop][]*Loop{}
	for _, b := range li.reversePostorder(li.fn.Entry(), nil) {
		l := li.LoopOf(b)
		if li.IsHeader(b) {
			subLoops[l.Parent()] = append(subLoops[l.Parent()], l)
		}
		for ; l != nil; l = l.Parent() {
			blocks[l] = append(blocks[l], b)
		}
	}
	names := ir.NewLocalNames(li.fn)
	for stack := subLoops[nil]; len(stack) > 0; {
		l := stack[len(stack)-1]
		slices.Reverse(subLoops[l])
		stack = append(stack[:len(stack)-1], subLoops[l]...)
		line = append(line[:0], strings.Repeat("    ", l.Depth()-1)...)
		if l.isParallel() {
			line = append(line, "Parallel "...)
		}
		line = fmt.Appendf(line, "Loop at depth %d containing: ", l.depth)
		for _, b := range blocks[l] {
			line = append(l.appendRoles(names.Append(line, b), b), ',')
		}
		line[len(line)-1] = '\n'
		_, _ = out.Write(line)
	}
	return out.Flush()
}

func (l *Loop) appendRoles(line []byte, b *ir.Block) []byte {
	if b == l.header {
		line = append(line, "<header>"...)
	}
	if l.IsLatch(b) {
		line = append(line, "<latch>"...)
	}
	if l.IsExiting(b) {
		line = append(line, "<exiting>"...)
	}
	return line
}

// isParallel reports whether metadata declares all the memory accesses of l free of dependences between
// iterations.
func (l *Loop) isParallel() bool {
	id := l.ID()
	if id == nil {
		return false
	}
	groups := entriesOf(l.Property(ParallelAccesses))
	listed := func(group *ir.Metadata) bool { return slices.Contains(groups, group) }
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			own := in.Metadata(ir.AccessGroupKind)
			if in.Access() != ir.NoAccess && !listed(own) && !slices.ContainsFunc(own.Refs(), listed) &&
				!slices.Contains(in.Metadata(ir.ParallelAccessKind).Refs(), id) {
				return false
			}
		}
	}
	return true
}

// String names the loop by its header, as in "loop %for.cond". Its cost follows the size of the function
// if the header has no name.
func (l *Loop) String() string {
	if name := l.header.Name(); name != "" {
		return string(ir.AppendName([]byte("loop %"), name))
	}
	if l.header.IsErased() {
		return "loop <deleted>"
	}
	return "loop " + ir.NewLocalNames(l.info.fn).Of(l.header)
}
