package debugvalue

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// maxPassed is how many instructions and records are searched for what a moved instruction still describes.
const maxPassed = 256

// MoveDown moves an instruction ahead of at, the first one behind the phis of a block that its own dominates. The
// records that it passes compute its value from its operands where they can, and are repeated behind it.
func MoveDown(dom *domtree.Tree, in, at *ir.Instr) {
	var again []*ir.DebugRecord
	if in.HasDebugUsers() {
		for _, record := range stillCurrent(in, at) {
			again = append(again, in.Func().CloneDebugRecord(record, nil))
		}
		r, canCompute := recipeOf(in)
		for record := range in.DebugUsers() {
			b := record.Block()
			if b == nil || dom.Dominates(at.Block(), b) {
				continue
			}
			if canCompute {
				r.applyAll(in, record)
			}
			record.ReplaceOperand(in, ir.Poison(in.Type()))
		}
	}
	in.MoveBefore(at)
	for _, record := range again {
		at.PrependDebugRecord(record)
	}
}

// stillCurrent returns the records that give a variable the value of an instruction and still hold at another,
// the last one first. It finds none unless the second starts a successor of the first one's block.
func stillCurrent(in, at *ir.Instr) (current []*ir.DebugRecord) {
	if at.Block().SinglePred() != in.Block() {
		return nil
	}
	var passed []*ir.DebugRecord
	for next, n := in.Next(), 0; next != nil; next, n = next.Next(), n+1 {
		for record := range next.DebugRecords() {
			passed = append(passed, record)
			if len(passed) > maxPassed {
				return nil
			}
		}
		if n > maxPassed {
			return nil
		}
	}
	type variable struct{ declared, inlinedAt *ir.Metadata }
	isSetLater := map[variable]bool{}
	for _, record := range slices.Backward(passed) {
		v := variable{record.Variable, record.Loc.InlinedAt()}
		mentions := slices.Contains(Operands(record, record.NumOperands()), ir.Value(in))
		if record.Kind == ir.RecordValue && mentions && !isSetLater[v] {
			current = append(current, record)
		}
		isSetLater[v] = true
	}
	return current
}
