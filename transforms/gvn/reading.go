package gvn

import (
	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxCutBytes is the size of the widest value that a part is cut out of, or that is made of one byte.
const maxCutBytes = 16

// A reading is a load that finds, offset bytes into what a source covers, what the source left there.
type reading struct {
	load, source *ir.Instr
	offset       int64
}

func (r reading) layout() *ir.DataLayout { return r.load.Func().Module().DataLayout() }

// isPossible reports whether the value can be had without the load.
func (r reading) isPossible() bool {
	want := r.load.Type()
	if r.constant() != nil {
		return true
	}
	if r.source.HasTrait(ir.Fills) {
		return r.hasPlainBits(want) && !want.IsPointer() && r.layout().StoreSize(want) <= maxCutBytes
	}
	have := r.source.AccessType()
	switch {
	case have == nil:
		return false
	case have == want:
		return true
	case !r.hasPlainBits(have) || !r.hasPlainBits(want):
		return false
	}
	sameSize := r.layout().StoreSize(have) == r.layout().StoreSize(want)
	if r.source.Op() == ir.OpLoad {
		// A wider load is poison if any byte is, and a pointer is worth more than the integer of its bits.
		keepsPoisonApart := sameSize && !want.IsVector() || r.source.Metadata("noundef") != nil
		if !keepsPoisonApart || have.IsPointer() || want.IsPointer() {
			return false
		}
	}
	if have.IsPointer() && want.IsPointer() { // of another address space or size
		return false
	}
	if have.IsVector() {
		return r.isLane(have) || sameSize && !want.IsPointer()
	}
	return r.layout().StoreSize(have) <= maxCutBytes
}

func (r reading) hasPlainBits(t *ir.Type) bool { return fold.HasPlainBits(r.layout(), t) }

func (r reading) isLane(vector *ir.Type) bool {
	return vector.Elem() == r.load.Type() && uint64(r.offset)%r.layout().StoreSize(vector.Elem()) == 0
}

// constant returns the value if the source makes it a constant without being a store, and else nil.
func (r reading) constant() ir.Constant {
	t := r.load.Type()
	if t.Kind() == ir.TypeTarget || t.Kind() == ir.TypeX86AMX {
		return nil
	}
	bulk, _ := r.source.BulkAccess()
	switch kind := r.source.AllocKind(); {
	case r.source.Op() == ir.OpAlloca, r.source.HasTrait(ir.StartsLifetime), kind&ir.AllocUninitialized != 0:
		return ir.Undef(t)
	case kind&ir.AllocZeroed != 0, ir.IsZero(bulk.Byte):
		return ir.Zero(t)
	}
	from, ok := bulk.Source.(ir.Constant)
	if !ok {
		return nil
	}
	operands := []ir.Constant{from, ir.NewInt(r.layout().IndexType(from.Type()), r.offset)}
	address := ir.NewExpr(from.Type(), ir.Expr{Op: ir.OpGEP, ElemType: t.Context().Int(8), Operands: operands})
	return constfold.LoadIn(r.load.Func(), t, address)
}

// value returns what the load reads, and computes it ahead of at where that takes instructions.
func (r reading) value(at *ir.Instr) ir.Value {
	if c := r.constant(); c != nil {
		return c
	}
	build, want := fold.Before(at), r.load.Type()
	if bulk, ok := r.source.BulkAccess(); ok {
		return build.Filled(bulk.Byte, want)
	}
	whole := r.source.Operand(0)
	if r.source.Op() == ir.OpLoad {
		r.source.WeakenTo(r.load)
		whole = r.source
	}
	return build.Part(whole, uint64(r.offset), want)
}
