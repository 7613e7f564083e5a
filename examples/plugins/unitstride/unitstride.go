// Package unitstride is a plugin that versions loops on a run-time condition.
//
// A loop that walks memory with a stride known only at run time gets a copy for the common stride 1,
// which later passes and the vectoriser can do much more with:
//
//	for (i = 0; i < n; i++)        if (s == 1) for (i = 0; i < n; i++) a[i] = 0;
//	  a[i * s] = 0;           =>   else        for (i = 0; i < n; i++) a[i * s] = 0;
package unitstride

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Plugin offers the pass, and adds it to the presets.
var Plugin = passmgr.Plugin{
	Name:       "unitstride",
	Passes:     []passmgr.Pass{Pass},
	Extensions: []passmgr.Extension{{At: passmgr.LoopOptimizerEnd, Passes: "unit-stride"}},
}

// Pass is unit-stride<max-size=N>.
var Pass = looppass.Pass{
	Name: "unit-stride",
	Doc:  "give loops with a variable stride a copy for stride 1",
	Setup: func(s *passmgr.Setup) looppass.Func {
		maxSize := s.Params.Uint("max-size", 100, "the most instructions to copy for one loop")
		return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			changed, err := run(c, l, maxSize)
			return passmgr.ChangedIf(changed), err
		}
	},
}

// done marks both versions, so that running the pass again copies neither.
const done = "unitstride.done"

func run(c *looppass.Context, l *loopinfo.Loop, maxSize int) (changed bool, err error) {
	if !l.IsInnermost() || l.Preheader() == nil || l.Flag(done) {
		return false, nil
	}
	stride, size := survey(l)
	if stride == nil {
		return false, nil
	}
	if size > maxSize {
		c.Missed(l.Site(), "TooLarge", "not versioned: {Size} instructions are more than {Limit}", size, maxSize)
		return false, nil
	}
	if err := loopedit.CanCopy(l); err != nil {
		c.Missed(l.Site(), "CannotCopy", "not versioned: {Reason}", err)
		return false, nil
	}
	c.Passed(l.Site(), "Versioned", "versioned {Loop} on {Stride} == 1", l, stride)
	c.Count("loops versioned", 1)
	return true, version(c, l, stride)
}

// survey returns the size of the loop, and the first s that it uses in an index x*s, where x varies and s does not.
func survey(l *loopinfo.Loop) (stride ir.Value, size int) {
	for _, b := range l.Blocks() {
		size += b.Len()
		for in := range b.Instrs() {
			if stride != nil || in.Op() != ir.OpGEP {
				continue
			}
			product := ir.AsInstr(in.Operand(in.NumOperands()-1), ir.OpMul)
			if product == nil || l.IsInvariant(product) || !product.Type().IsInt() {
				continue
			}
			for i := range 2 {
				s, x := product.Operand(i), product.Operand(1-i)
				if !ir.IsConstant(s) && l.IsInvariant(s) && !l.IsInvariant(x) {
					stride = s
				}
			}
		}
	}
	return stride, size
}

func version(c *looppass.Context, l *loopinfo.Loop, stride ir.Value) error {
	one := ir.NewInt(stride.Type(), 1)
	isUnit := ir.Before(l.Preheader().Terminator()).Cmp(ir.EQ, stride, one).Named("is.unit")

	// What is in the map beforehand is replaced in the copy.
	var values cloning.Map
	values.Set(stride, one)
	unit, err := loopedit.For(c, l.Func()).Version(l, isUnit, loopedit.Copy{Suffix: ".unit", Values: &values})
	if err != nil {
		return err
	}
	l.SetProperty(done)
	unit.SetProperty(done)
	c.Enqueue(unit)
	return nil
}
