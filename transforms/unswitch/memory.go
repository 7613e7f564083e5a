package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// memoryDone marks the copy of a loop in which a test on memory has to stay.
const memoryDone = "llvm.loop.unswitch.partial.disable"

const (
	maxChain  = 16  // instructions that are copied to compute a condition ahead of the loop
	maxWrites = 100 // writes that are compared with its loads
)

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
	aa, writes := alias.Across(l), 0
	onlySide := func(term *ir.Instr) *ir.Block {
		if term.Block() == l.Header() {
			return side
		}
		return nil
	}
	for _, b := range reachedFromHeader(l, onlySide) {
		for in := range b.Instrs() {
			if !in.MayWriteMemory() {
				continue
			}
			if writes++; writes > maxWrites {
				return true
			}
			for _, location := range locations {
				if aa.ModRef(in, location)&ir.Writes != 0 {
					return true
				}
			}
		}
	}
	return false
}

// reachedFromHeader returns, in reverse postorder, the blocks of l that can be reached if each terminator
// for which taken gives a block always goes there.
func reachedFromHeader(l *loopinfo.Loop, taken func(*ir.Instr) *ir.Block) []*ir.Block {
	blocks := l.BlocksRPO()
	reached := make(map[*ir.Block]bool, len(blocks))
	reached[l.Header()] = true
	for work := append(make([]*ir.Block, 0, 16), l.Header()); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		only := taken(b.Terminator())
		for s := range b.Succs() {
			if (only == nil || s == only) && !reached[s] && l.Contains(s) {
				reached[s], work = true, append(work, s)
			}
		}
	}
	return slices.DeleteFunc(blocks, func(b *ir.Block) bool { return !reached[b] })
}
