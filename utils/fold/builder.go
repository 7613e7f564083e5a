package fold

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// A Builder computes values at one place in a function, and makes an instruction only where [Simplify]
// finds no constant or existing value for it. As a result may be an old value, flags are arguments, and
// must not be set afterwards. The function may be half built.
type Builder struct {
	// Plain makes the instructions. It also serves for those that are never folded, such as stores and branches.
	Plain ir.Builder
	// Made, if set, is told of each instruction that stays.
	Made func(*ir.Instr)

	module *ir.Module
}

// Before returns a builder that inserts ahead of an instruction, with its location.
func Before(in *ir.Instr) *Builder {
	return &Builder{Plain: *ir.Before(in), module: in.Func().Module()}
}

// AtEnd returns a builder that appends to a block.
func AtEnd(b *ir.Block) *Builder { return &Builder{Plain: *ir.AtEnd(b), module: b.Func().Module()} }

// Fold takes an unused instruction that was just made. It returns that, or erases it and returns a simpler value.
func (b *Builder) Fold(in *ir.Instr) ir.Value {
	if v := Simplify(in); v != nil && Removable(in) {
		in.Erase()
		return v
	}
	if b.Made != nil {
		b.Made(in)
	}
	return in
}

// Binary returns "x op y", with those of the flags that the opcode can carry.
func (b *Builder) Binary(op ir.Opcode, flags ir.Flags, x, y ir.Value) ir.Value {
	if op.IsCommutative() && ir.IsConstant(x) {
		x, y = y, x
	}
	return b.Fold(b.Plain.Binary(op, x, y).With(flags & op.AllowedFlags()))
}

// Add returns x + y, which may wrap.
func (b *Builder) Add(x, y ir.Value) ir.Value { return b.Binary(ir.OpAdd, 0, x, y) }

// Sub returns x - y, which may wrap.
func (b *Builder) Sub(x, y ir.Value) ir.Value { return b.Binary(ir.OpSub, 0, x, y) }

// Mul returns x * y, which may wrap.
func (b *Builder) Mul(x, y ir.Value) ir.Value { return b.Binary(ir.OpMul, 0, x, y) }

// And returns x & y.
func (b *Builder) And(x, y ir.Value) ir.Value { return b.Binary(ir.OpAnd, 0, x, y) }

// Or returns x | y.
func (b *Builder) Or(x, y ir.Value) ir.Value { return b.Binary(ir.OpOr, 0, x, y) }

// Not returns x with every bit flipped.
func (b *Builder) Not(x ir.Value) ir.Value { return b.Binary(ir.OpXor, 0, x, ir.NewInt(x.Type(), -1)) }

// Neg returns 0 - x, which may wrap.
func (b *Builder) Neg(x ir.Value) ir.Value { return b.Sub(ir.Zero(x.Type()), x) }

// Cmp returns an icmp or an fcmp, by the predicate.
func (b *Builder) Cmp(p ir.Predicate, x, y ir.Value) ir.Value { return b.Fold(b.Plain.Cmp(p, x, y)) }

// Select returns ifTrue where cond holds, and else ifFalse.
func (b *Builder) Select(cond, ifTrue, ifFalse ir.Value) ir.Value {
	return b.Fold(b.Plain.Select(cond, ifTrue, ifFalse))
}

// Freeze returns x, or any one value where x is poison or undef.
func (b *Builder) Freeze(x ir.Value) ir.Value { return b.Fold(b.Plain.Freeze(x)) }

// Cast converts x, with those of the flags that the opcode can carry. It returns x if that has the type already.
func (b *Builder) Cast(op ir.Opcode, flags ir.Flags, x ir.Value, to *ir.Type) ir.Value {
	if x.Type() == to {
		return x
	}
	return b.Fold(b.Plain.Cast(op, x, to).With(flags & op.AllowedFlags()))
}

// Resize truncates an integer to a narrower type, or takes it to a wider one by extend, OpZExt or OpSExt.
func (b *Builder) Resize(extend ir.Opcode, x ir.Value, to *ir.Type) ir.Value {
	if to.Scalar().Width() < x.Type().Scalar().Width() {
		return b.Cast(ir.OpTrunc, 0, x, to)
	}
	return b.Cast(extend, 0, x, to)
}

// GEP returns a getelementptr. The flag InBounds brings NUSW with it.
func (b *Builder) GEP(flags ir.Flags, elem *ir.Type, base ir.Value, indices ...ir.Value) ir.Value {
	if flags&ir.InBounds != 0 {
		flags |= ir.NUSW
	}
	return b.Fold(b.Plain.GEP(elem, base, indices...).With(flags & ir.OpGEP.AllowedFlags()))
}

// Offset returns the address that lies a constant number of bytes from base.
func (b *Builder) Offset(flags ir.Flags, base ir.Value, bytes int64) ir.Value {
	layout := b.module.DataLayout()
	return b.GEP(flags, base.Type().Context().Int(8), base, ir.NewInt(layout.IndexType(base.Type()), bytes))
}

// ExtractValue returns a member of an aggregate.
func (b *Builder) ExtractValue(aggregate ir.Value, indices ...uint32) ir.Value {
	return b.Fold(b.Plain.ExtractValue(aggregate, indices...))
}

// InsertValue returns an aggregate with one member replaced.
func (b *Builder) InsertValue(aggregate, member ir.Value, indices ...uint32) ir.Value {
	return b.Fold(b.Plain.InsertValue(aggregate, member, indices...))
}

// Intrinsic calls a target-independent intrinsic that is overloaded on the type of its first argument
// alone, such as "llvm.abs" or "llvm.fmuladd".
func (b *Builder) Intrinsic(name string, args ...ir.Value) ir.Value {
	return b.Fold(b.Plain.Call(b.module.DeclareIntrinsic(name, args[0].Type()), args...))
}

// MinMax returns the integer x where "x p y" holds, and else y.
func (b *Builder) MinMax(p ir.Predicate, x, y ir.Value) ir.Value {
	return b.Intrinsic(match.MinMaxName(p), x, y)
}
