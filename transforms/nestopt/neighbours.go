package nestopt

import (
	"iter"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// mayShareArray is a quick look at whether two loops are worth raising together.
func mayShareArray(a, b *loopinfo.Loop) bool {
	isInFirst := map[ir.Value]bool{}
	for origin := range origins(a) {
		isInFirst[origin] = true
	}
	for origin := range origins(b) {
		if isInFirst[origin] {
			return true
		}
	}
	return false
}

// origins yields the objects that a loop walks through, or those that it has their addresses from.
func origins(l *loopinfo.Loop) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for b := range l.AllBlocks() {
			for in := range b.Instrs() {
				if in.Op() != ir.OpLoad && in.Op() != ir.OpStore || l.IsInvariant(in.Address()) {
					continue
				}
				object := valuefacts.UnderlyingObject(in.Address())
				if load := ir.AsInstr(object, ir.OpLoad); load != nil {
					object = valuefacts.UnderlyingObject(load.Address())
				}
				if !yield(object) {
					return
				}
			}
		}
	}
}
