// Package dce erases instructions whose result is unused and that have no effect:
//
//	%sum = add i32 %x, %y       (erased)
//	%twice = shl i32 %sum, 1    (erased)
//	ret i32 %x
//
// A counter that only feeds itself goes too.
package dce

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is dce.
var Pass = passmgr.FunctionPass{
	Name: "dce",
	Doc:  "erase unused instructions that have no effect",
	Run:  runPass,
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	before := f.NumInstrs()
	passmgr.Scratch[sweeper](c).sweep(f)
	c.Count("instructions erased", before-f.NumInstrs())
	return passmgr.ChangedIf(f.NumInstrs() != before, passmgr.CFG), nil
}

// maxCycle is the length of the longest cycle of instructions that is found to be dead.
const maxCycle = 8

type sweeper struct {
	dead []ir.Value
	phis []*ir.Instr
}

func (s *sweeper) sweep(f *ir.Function) {
	s.dead, s.phis = s.dead[:0], s.phis[:0]
	for b := f.Entry(); b != nil; b = b.Next() {
		for in := b.First(); in != nil; in = in.Next() {
			if fold.IsDead(in) {
				s.dead = append(s.dead, in)
			} else if in.Op() == ir.OpPhi {
				s.phis = append(s.phis, in)
			}
		}
	}
	fold.EraseDead(s.dead...)
	for _, phi := range s.phis {
		if onlyFeedsItself(phi) {
			phi.ReplaceAllUses(ir.Poison(phi.Type()))
			fold.EraseDead(phi)
		}
	}
}

func onlyFeedsItself(phi *ir.Instr) bool {
	in := phi
	for range maxCycle {
		if !in.HasOneUse() || !fold.Removable(in) {
			break
		}
		if in = in.FirstUse().User(); in == phi {
			return true
		}
	}
	return false
}
