// Package simplifycfg removes blocks and branches that are not needed:
//
//	  br i1 %c, label %then, label %join
//	then:                                          %next = add i32 %x, 1
//	  %next = add i32 %x, 1                  =>    %v = select i1 %c, i32 %next, i32 %x
//	  br label %join                               ret i32 %v
//	join:
//	  %v = phi i32 [ %next, %then ], [ %x, %entry ]
//	  ret i32 %v
//
// It sweeps over the blocks with a set of local rules until none applies.
package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// Pass is simplifycfg.
var Pass = passmgr.FunctionPass{
	Name:  "simplifycfg",
	Doc:   "remove needless blocks and branches, and turn short branches into selects",
	Setup: setup,
}

// settled is cached for a function that has not changed since no rule applied to it, and holds the options of that run.
var settled = &passmgr.FunctionAnalysis[*options]{Name: "cfg-settled", Run: func(*passmgr.Context, *ir.Function) *options { return new(options) }}

func setup(settings *passmgr.Setup) passmgr.FunctionFunc {
	opts := readOptions(settings)
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		if last, ok := settled.Cached(c, f); ok && *last == opts {
			return passmgr.Unchanged(), nil
		}
		s := passmgr.Scratch[simplifier](c)
		s.options, s.f = opts, f
		if f.HasAttr(ir.AttrOptForFuzzing) { // branches are the fuzzer's signal
			s.speculate, s.combineBranches = false, false
		}
		before := f.NumBlocks()
		changed := s.run()
		c.Count("blocks removed", max(0, before-f.NumBlocks()))
		if !changed {
			*settled.Get(c, f) = opts
		}
		return passmgr.ChangedIf(changed), nil
	}
}

type options struct {
	speculate, combineBranches, rangeToCompare, keepLoops, hoist, sink, anyPair bool
	bonus                                                                       int
}

func readOptions(s *passmgr.Setup) options {
	for _, name := range []string{
		"forward-switch-cond", "switch-to-arithmetic", "switch-to-lookup",
		"hoist-loads-stores-with-cond-faulting", "speculate-unpredictables",
	} {
		s.Params.Bool(name, false, "accepted for LLVM's pipelines; no effect")
	}
	return options{
		speculate:       s.Params.Bool("speculate-blocks", true, "turn short branches into selects"),
		combineBranches: s.Params.Bool("simplify-cond-branch", true, "thread, combine and speculate conditional branches"),
		rangeToCompare:  s.Params.Bool("switch-range-to-icmp", false, "turn a switch on one range of values into a compare"),
		keepLoops:       s.Params.Bool("keep-loops", true, "keep empty blocks that give a loop one entry or one back edge"),
		hoist:           s.Params.Bool("hoist-common-insts", false, "move what both sides of a branch start with ahead of it"),
		sink:            s.Params.Bool("sink-common-insts", false, "move what all ways into a block end with into it"),
		anyPair:         s.Params.Bool("combine-unrelated", true, "combine branches also where they test different values"),
		bonus:           s.Params.Uint("bonus-inst-threshold", 1, "extra instructions that may run to combine two branches"),
	}
}

const (
	maxSweeps = 32
	// Editing one edge of a wide phi or switch costs its whole width. A function may spend this many steps
	// on that, and more for each instruction; beyond them such edges stay as they are.
	baseAllowance, allowancePerInstr = 1 << 25, 64
	// wide is the width up to which that is not counted.
	wide = 32
)

type simplifier struct {
	options
	f *ir.Function

	allowance int
	copies    int  // instructions that threading may still copy
	cut       bool // an edge has gone since the last survey

	marks  []mark // by block ID
	path   []visit
	blocks []*ir.Block
}

type mark uint8

const (
	seen mark = 1 << iota
	onPath
	header // the target of a back edge
)

// A visit is a block on the path of a search. It repeats what the way back needs, when the block has left the cache.
type visit struct {
	block           *ir.Block
	id, edge, edges int32
}

func visitOf(b *ir.Block) visit { return visit{b, int32(b.ID()), 0, int32(b.NumSuccs())} }

func (s *simplifier) run() bool {
	s.allowance, s.copies = baseAllowance+allowancePerInstr*s.f.NumInstrs(), s.f.NumInstrs()
	changed := false
	for b := s.f.Entry(); b != nil; b = b.Next() {
		changed = s.endAtDeadEnd(b) || changed
	}
	if s.f.NumBlocks() == 1 {
		return s.simplify(s.f.Entry()) || changed
	}
	changed = s.survey() || changed
	for range maxSweeps {
		if !s.sweep() {
			break
		}
		if changed = true; s.cut {
			s.survey()
		}
	}
	return changed
}

func (s *simplifier) sweep() (changed bool) {
	for b := s.f.Entry(); b != nil; b = b.Next() {
		for !b.IsErased() && s.simplify(b) {
			changed = true
		}
	}
	return changed
}

// survey finds the loop headers and erases the unreachable blocks. It reports whether there were any.
func (s *simplifier) survey() bool {
	s.cut = false
	s.marks = append(s.marks[:0], make([]mark, s.f.BlockIDLimit())...)
	s.marks[s.f.Entry().ID()] = seen | onPath
	path, reached := append(slices.Grow(s.path[:0], s.f.NumBlocks()), visitOf(s.f.Entry())), 1
	for len(path) > 0 {
		top := &path[len(path)-1]
		if top.edge == top.edges {
			s.marks[top.id] &^= onPath
			path = path[:len(path)-1]
			continue
		}
		next := top.block.Succ(int(top.edge))
		top.edge++
		if m := &s.marks[next.ID()]; *m == 0 {
			*m, path, reached = seen|onPath, append(path, visitOf(next)), reached+1
		} else if *m&onPath != 0 {
			*m |= header
		}
	}
	s.path = path
	return reached < s.f.NumBlocks() && cfgedit.Editor{}.DeleteUnreachable(s.f)
}

func (s *simplifier) isHeader(b *ir.Block) bool {
	return b.ID() < len(s.marks) && s.marks[b.ID()]&header != 0
}

func (s *simplifier) markHeader(b *ir.Block) {
	s.marks = append(s.marks, make([]mark, max(0, b.ID()+1-len(s.marks)))...)
	s.marks[b.ID()] |= header
}

// afford reports whether the function may still spend some steps, and counts them.
func (s *simplifier) afford(steps int) bool {
	if steps <= wide {
		return true
	}
	s.allowance -= steps
	return s.allowance > 0
}

// affordEdges is afford for editing the edges that leave b.
func (s *simplifier) affordEdges(b *ir.Block) bool {
	steps := 0
	for next := range b.Succs() {
		steps = max(steps, phiWidth(next))
	}
	return s.afford(steps + b.NumSuccs())
}

// simplify applies one rule to b, and reports whether there was one.
func (s *simplifier) simplify(b *ir.Block) bool {
	if !s.affordEdges(b) {
		return false
	}
	if !b.HasUses() && !b.IsEntry() {
		s.eraseBlock(b)
		return true
	}
	if simplifyPhis(b) {
		return true
	}
	if s.sink && s.sinkCommon(b) {
		return true
	}
	switch term := b.Terminator(); term.Op() {
	case ir.OpBr:
		return s.absorb(term.Succ(0)) || s.bypass(b)
	case ir.OpCondBr:
		return s.decide(b) || dropNegation(term) || s.mergeDispatch(b) || s.combineBranches &&
			(s.thread(b) || s.hoist && hoistCommon(b) || s.speculate && s.flatten(b) || s.combineWithPred(b))
	case ir.OpSwitch:
		return s.decide(b) || s.mergeDispatch(b) || s.combineBranches && s.thread(b) || s.simplifySwitch(term)
	case ir.OpIndirectBr:
		return s.decide(b)
	case ir.OpUnreachable:
		return s.propagateUnreachable(b)
	case ir.OpResume:
		return s.removeEmptyLandingPads(b)
	case ir.OpCleanupRet:
		return s.removeEmptyCleanup(b)
	}
	return false
}
