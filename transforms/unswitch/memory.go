package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
)

// memoryDone marks the copy of a loop in which a test on memory has to stay.
const memoryDone = "llvm.loop.unswitch.partial.disable"

// maxChain is the most instructions that are copied to compute a condition ahead of the loop.
const maxChain = 16

// headerCandidates considers the header's branch if its condition is computed from invariants and loads
// alone. Once that takes a side which does not change what was loaded, it takes that side ever after.
func headerCandidates(l *loopinfo.Loop) []candidate {
	test := l.Header().Terminator()
	chain := conditionChain(l, test.Cond())
	if chain == nil || !runsOnEntry(l, test) {
		return nil
	}
	var loads []alias.Location
	for _, in := range chain {
		if in.Op() == ir.OpLoad {
			loads = append(loads, alias.LocationOf(in))
		}
	}
	if loads == nil {
		return []candidate{{kind: onCondition, test: test, chain: chain}}
	}
	if l.Flag(memoryDone) {
		return nil
	}
	for _, holds := range [...]bool{true, false} {
		if side := sideOf(test, holds); l.Contains(side) && side != l.Header() && !mayClobber(l, side, loads) {
			return []candidate{{kind: onMemory, test: test, chain: chain, decided: holds}}
		}
	}
	return nil
}

// conditionChain returns the instructions of l that cond is computed by, in order. It returns nil unless
// they are few, and all plain loads or arithmetic.
func conditionChain(l *loopinfo.Loop, cond ir.Value) []*ir.Instr {
	if l.IsInvariant(cond) {
		return nil
	}
	chain := append(make([]*ir.Instr, 0, maxChain), cond.(*ir.Instr))
	for i := 0; i < len(chain); i++ {
		switch op := chain[i].Op(); {
		case op == ir.OpLoad && chain[i].IsPlainAccess():
		case op.IsBinary(), op.IsCast(), op == ir.OpICmp, op == ir.OpFCmp, op == ir.OpGEP:
		default:
			return nil
		}
		for _, v := range chain[i].Operands() {
			if in, ok := v.(*ir.Instr); ok && l.Contains(in.Block()) && !slices.Contains(chain, in) {
				if len(chain) == maxChain {
					return nil
				}
				chain = append(chain, in)
			}
		}
	}
	ordered := make([]*ir.Instr, 0, len(chain))
	for in := range l.Header().Instrs() {
		if slices.Contains(chain, in) {
			ordered = append(ordered, in)
		}
	}
	return ordered
}

// mayClobber reports whether an iteration that goes from the header to side may write to a location.
func mayClobber(l *loopinfo.Loop, side *ir.Block, locations []alias.Location) bool {
	blocks := []*ir.Block{l.Header(), side}
	reached := map[*ir.Block]bool{l.Header(): true, side: true}
	for i := 1; i < len(blocks); i++ {
		for succ := range blocks[i].Succs() {
			if !reached[succ] && l.Contains(succ) {
				blocks, reached[succ] = append(blocks, succ), true
			}
		}
	}
	region := memory.InBlocks(l, slices.Values(blocks))
	return slices.ContainsFunc(locations, func(loc alias.Location) bool { return region.Writer(loc).Exists() })
}
