package instcombine

import (
	"strings"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// libraryCall replaces a call of the C library by its result, an intrinsic, or a cheaper call.
func (c *combiner) libraryCall(in *ir.Instr) ir.Value {
	name := target.LibraryCall(in)
	if name == "" || in.HasFnAttr(ir.AttrStrictFP) {
		return nil
	}
	v := c.libraryResult(in, name)
	if v == nil {
		v = c.mathOfConstants(in, name)
	}
	if v == nil {
		return nil
	}
	c.context.Passed(passmgr.At(in), "LibraryCall", "simplified a call of {Callee}", name)
	c.pushUsers(in)
	if in.HasUses() {
		in.ReplaceAllUses(v)
	}
	return c.erase(in)
}

// libraryResult makes the code that stands for a call, and returns its result, or any value if that is unused.
func (c *combiner) libraryResult(in *ir.Instr, name string) ir.Value {
	x := in.Operand(0)
	switch name {
	case "strlen":
		return c.strlen(in, x)
	case "strcmp", "strncmp", "memcmp", "bcmp":
		return c.compareBytes(in, name)
	case "strchr":
		if text, ok := c.cString(x); ok {
			return c.search(in, text+"\x00")
		}
	case "memchr":
		bytes, isConstant := c.constantBytes(x)
		if length, ok := match.Int(in.Operand(2)); ok && isConstant && length.Limited(1<<32) <= uint64(len(bytes)) {
			return c.search(in, bytes[:length.Uint64()])
		}
	case "strcpy":
		if text, ok := c.cString(in.Operand(1)); ok {
			c.bulk(in, ir.IntrinsicMemcpy, in.Operand(1), ir.NewInt(c.layout.IndexType(x.Type()), int64(len(text)+1)))
			return x
		}
	case "memcpy":
		c.bulk(in, ir.IntrinsicMemcpy, in.Operand(1), in.Operand(2))
		return x
	case "memmove":
		c.bulk(in, ir.IntrinsicMemmove, in.Operand(1), in.Operand(2))
		return x
	case "memset":
		c.bulk(in, ir.IntrinsicMemset, c.b.Cast(ir.OpTrunc, 0, in.Operand(1), c.f.Context().Int(8)), in.Operand(2))
		return x
	case "free":
		if ir.IsZero(x) {
			return x
		}
	case "abs", "labs", "llabs":
		return c.magnitude(x, true)
	case "isdigit":
		return c.b.Cast(ir.OpZExt, 0, c.b.Cmp(ir.ULT, c.b.Sub(x, small(x, '0')), small(x, 10)), in.Type())
	case "printf":
		return c.printf(in)
	case "pow", "powf":
		return c.power(in)
	}
	if intrinsic, ok := sameAsIntrinsic[strings.TrimSuffix(name, "f")]; ok {
		return c.b.Intrinsic(intrinsic, x)
	}
	return nil
}

// sameAsIntrinsic has the functions of one double, or with an f behind them of one float, that never set errno.
var sameAsIntrinsic = map[string]string{
	"fabs": ir.IntrinsicFAbs, "floor": ir.IntrinsicFloor, "ceil": ir.IntrinsicCeil, "trunc": ir.IntrinsicTrunc,
	"round": ir.IntrinsicRound,
}

// constantBytes returns the bytes from a pointer to the end of the constant array of i8 that it points into.
func (c *combiner) constantBytes(pointer ir.Value) (bytes string, ok bool) {
	base, offset := valuefacts.ConstantOffset(c.layout, pointer)
	global, ok := base.(*ir.Variable)
	if !ok || !global.IsConstant || !global.HasDefinitiveInit() {
		return "", false
	}
	t := global.ValueType()
	init, ok := global.Init.(*ir.Const)
	if !ok || t.Kind() != ir.TypeArray || t.Elem() != t.Context().Int(8) || offset < 0 || uint64(offset) >= t.Len() {
		return "", false
	}
	if init.IsZero() {
		return "\x00", true
	}
	if init.Kind() != ir.ConstData {
		return "", false
	}
	return init.Data()[offset:], true
}

// cString returns the constant string that a pointer points to, without its end.
func (c *combiner) cString(pointer ir.Value) (text string, ok bool) {
	bytes, _ := c.constantBytes(pointer)
	text, _, ok = strings.Cut(bytes, "\x00")
	return text, ok
}

// firstByte loads the byte at a pointer, as an integer of some type.
func (c *combiner) firstByte(pointer ir.Value, t *ir.Type) ir.Value {
	return c.b.Cast(ir.OpZExt, 0, c.b.Fold(c.b.Plain.Load(t.Context().Int(8), pointer)), t)
}

// onlyTestedForZero reports whether the one use of a result asks whether it is zero.
func onlyTestedForZero(in *ir.Instr) bool {
	if !in.HasOneUse() {
		return false
	}
	p, _, k, ok := match.ICmpInt(in.FirstUse().User())
	return ok && p.IsEquality() && k.IsZero()
}

func (c *combiner) strlen(in *ir.Instr, s ir.Value) ir.Value {
	if text, ok := c.cString(s); ok {
		return small(in, len(text))
	}
	if choice := ir.AsInstr(s, ir.OpSelect); choice != nil {
		first, okFirst := c.cString(choice.Operand(1))
		if second, ok := c.cString(choice.Operand(2)); ok && okFirst {
			return c.selectLike(choice, small(in, len(first)), small(in, len(second)))
		}
	}
	if onlyTestedForZero(in) {
		debugvalue.Forget(in)
		return c.firstByte(s, in.Type())
	}
	return nil
}

// search has the rules for strchr and memchr in constant bytes.
func (c *combiner) search(in *ir.Instr, bytes string) ir.Value {
	const mostCompares = 6
	start, null := in.Operand(0), ir.Zero(in.Type())
	if sought, ok := match.Int(in.Operand(1)); ok {
		if at := strings.IndexByte(bytes, byte(sought.Uint64())); at >= 0 {
			return c.b.Offset(ir.InBounds, start, int64(at))
		}
		return null
	}
	if len(bytes) > mostCompares || !in.HasOneUse() || !testsForNull(in.FirstUse().User()) || c.f.HasAttr(ir.AttrOptSize) {
		return nil
	}
	debugvalue.Forget(in)
	sought := c.b.Cast(ir.OpTrunc, 0, in.Operand(1), c.f.Context().Int(8))
	var found ir.Value = truth(in, false)
	for _, b := range []byte(bytes) {
		found = c.b.Or(found, c.b.Cmp(ir.EQ, sought, small(sought, int(int8(b)))))
	}
	return c.b.Select(found, start, null)
}

// compareBytes has the rules for strcmp, strncmp, memcmp and bcmp.
func (c *combiner) compareBytes(in *ir.Instr, name string) ir.Value {
	p, q, isText := in.Operand(0), in.Operand(1), strings.HasPrefix(name, "str")
	limit, isLimitKnown := uint64(1<<62), name == "strcmp"
	if !isLimitKnown {
		if k, ok := match.Int(in.Operand(2)); ok {
			limit, isLimitKnown = k.Limited(limit), true
		}
	}
	contents := func(pointer ir.Value) (string, bool) {
		bytes, ok := c.constantBytes(pointer)
		if text, ends := c.cString(pointer); isText && ends {
			return text[:min(uint64(len(text)), limit)], isLimitKnown
		}
		return bytes[:min(uint64(len(bytes)), limit)], ok && !isText && uint64(len(bytes)) >= limit
	}
	a, okA := contents(p)
	b, okB := contents(q)
	switch {
	case p == q, limit == 0:
		return small(in, 0)
	case okA && okB:
		return small(in, strings.Compare(a, b))
	case limit == 1, okA && a == "", okB && b == "":
		return c.b.Binary(ir.OpSub, ir.NSW, c.firstByte(p, in.Type()), c.firstByte(q, in.Type()))
	case name == "memcmp" && onlyTestedForZero(in) && strings.Contains(c.f.Module().Triple, "linux"):
		// bcmp need not find out which is less, so the code generator expands it further.
		debugvalue.Forget(in)
		return c.callLibrary("bcmp", in.Args()...)
	}
	return nil
}

// callLibrary makes a call of a library function, or returns nil if that may not be called here.
func (c *combiner) callLibrary(name string, args ...ir.Value) ir.Value {
	callee := target.DeclareLibrary(c.f, name)
	if callee == nil {
		return nil
	}
	return c.b.Fold(c.b.Plain.Call(callee, args...))
}

// bulk calls llvm.memcpy, llvm.memmove or llvm.memset on the first argument of a call.
func (c *combiner) bulk(call *ir.Instr, name string, source, length ir.Value) {
	to := call.Operand(0)
	types := []*ir.Type{to.Type(), source.Type(), length.Type()}
	if name == ir.IntrinsicMemset {
		types = []*ir.Type{to.Type(), length.Type()}
	}
	c.push(c.b.Plain.Call(c.f.Module().DeclareIntrinsic(name, types...), to, source, length, c.f.Context().Bool(false)))
}

// printf prints one character or one line without reading a format, where the count is not wanted.
func (c *combiner) printf(in *ir.Instr) ir.Value {
	format, ok := c.cString(in.Operand(0))
	switch last := in.Operand(in.NumArgs() - 1); {
	case !ok || in.HasUses():
	case format == "":
		return small(in, 0)
	case len(format) == 1 && format != "%":
		return c.callLibrary("putchar", small(in, int(format[0])))
	case in.NumArgs() != 2:
	case format == "%c" && last.Type() == in.Type():
		return c.callLibrary("putchar", last)
	case format == "%s\n" && last.Type() == in.Operand(0).Type():
		return c.callLibrary("puts", last)
	}
	return nil
}

// power replaces the powers whose result is exact, or is rounded just once by a plain operation. As in LLVM,
// errno is then not set on overflow.
func (c *combiner) power(in *ir.Instr) ir.Value {
	x, flags := in.Operand(0), in.Flags()&ir.FastMath
	switch exponent, _ := match.Float(in.Operand(1)); {
	case exponent == 1:
		return x
	case exponent == 2:
		return c.b.Binary(ir.OpFMul, flags, x, x)
	case exponent == -1 && x.Type().IsFloat():
		return c.b.Binary(ir.OpFDiv, flags, ir.NewFloat(x.Type(), 1), x)
	}
	return nil
}
