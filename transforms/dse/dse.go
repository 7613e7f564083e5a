// Package dse erases stores that nothing reads, or that leave memory as it is:
//
//	store i32 0, ptr %p
//	%old = load i32, ptr %q       =>    %old = load i32, ptr %q
//	store i32 %old, ptr %q              store i32 %old, ptr %p
//	store i32 %old, ptr %p
//
// Here %p and %q are known to be apart. A copy or a fill whose first or last bytes are overwritten gets shorter.
package dse

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is dse.
var Pass = passmgr.FunctionPass{
	Name: "dse",
	Doc:  "erase stores that nothing reads or that change nothing",
	Run:  runPass,
}

type eliminator struct {
	c       *passmgr.Context
	memory  memory.Walker
	unused  []ir.Value
	changed bool
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	e := passmgr.Scratch[eliminator](c)
	e.c, e.unused, e.changed = c, e.unused[:0], false
	e.memory.Reset(f)
	// Backwards, since a copy that goes may have been the only reader of an earlier store.
	isFirst := true
	for b := f.LastBlock(); b != nil; b = b.Prev() {
		for in, previous := b.Last(), (*ir.Instr)(nil); in != nil; in = previous {
			previous = in.Prev()
			loc := onlyEffect(in)
			if loc.Ptr == nil {
				continue
			}
			if isFirst && f.HasHiddenEntries() {
				c.Missed(passmgr.At(f.Entry().First()), "HiddenEntries",
					"no store erased: control may come back into the function, by longjmp or from a fault")
				return passmgr.Unchanged(), nil
			}
			isFirst = false
			e.visit(in, loc)
		}
	}
	fold.EraseDead(e.unused...)
	return passmgr.ChangedIf(e.changed, passmgr.CFG), nil
}

func (e *eliminator) visit(in *ir.Instr, loc alias.Location) {
	switch need := e.memory.Needed(in, loc); {
	case need.Start == need.End:
		e.erase(in, "DeadStore", "nothing reads what it writes")
	case e.changesNothing(in):
		e.erase(in, "RedundantStore", "the memory holds that already")
	case in.HasTrait(ir.Copies|ir.Fills) && loc.Size < alias.Onwards:
		e.shorten(in, loc.Size, need)
	}
}

// onlyEffect returns what an instruction writes, if that is all it does. Otherwise Ptr is nil.
func onlyEffect(in *ir.Instr) (loc alias.Location) {
	if in.Op() == ir.OpStore && in.IsUnordered() {
		return alias.WrittenBy(in)
	}
	if in.Op() != ir.OpCall || in.HasUses() || in.NumBundles() > 0 || !in.TransfersExecution() {
		return loc
	}
	if in.HasTrait(ir.Copies | ir.Fills) {
		return alias.WrittenBy(in)
	}
	effects := in.MemoryEffects()
	writesElsewhere := effects.With(ir.ArgMemory, ir.NoAccess).Overall()&ir.Writes != 0
	if writesElsewhere || !in.MayWriteMemory() || in.HasTrait(ir.Marker) || in.MaySynchronize() || in.Has(ir.MustTail) {
		return loc
	}
	if _, isAsm := in.Callee().(*ir.InlineAsm); isAsm {
		return loc
	}
	for i := range in.NumArgs() {
		arg := in.Operand(i)
		if !arg.Type().Scalar().IsPointer() || in.ArgAccess(i)&ir.Writes == 0 {
			continue
		}
		if loc.Ptr != nil || arg.Type().IsVector() {
			return alias.Location{}
		}
		loc = alias.Location{Ptr: arg, Size: alias.Anywhere}
	}
	return loc
}

func (e *eliminator) erase(in *ir.Instr, remark, reason string) {
	e.c.Passed(passmgr.At(in), remark, "{Inst} erased: {Reason}", in.Op(), reason)
	e.c.Count("stores erased", 1)
	for _, operand := range in.Operands() {
		e.unused = append(e.unused, operand)
	}
	in.Erase()
	e.changed = true
}
