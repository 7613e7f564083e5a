package raise

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/target"
)

// soleErrors holds the mathematical functions that can set errno to one value only. Calls that share that
// value leave the same errno in any order.
var soleErrors = map[string]string{
	"sqrt": "EDOM", "cos": "EDOM", "acos": "EDOM",
	"exp": "ERANGE", "exp2": "ERANGE", "exp10": "ERANGE", "expm1": "ERANGE",
	"sinh": "ERANGE", "cosh": "ERANGE", "tanh": "ERANGE", "atan": "ERANGE", "erf": "ERANGE",
}

// errnoSetter returns the function of soleErrors that an instruction calls, for double or float, or "".
func errnoSetter(in *ir.Instr) string {
	if in.Op() != ir.OpCall || in.IsPure() || in.NumBundles() > 0 {
		return ""
	}
	name := target.LibraryCall(in)
	if in.Type().Kind() == ir.TypeFloat {
		name = strings.TrimSuffix(name, "f")
	}
	if soleErrors[name] == "" {
		return ""
	}
	return name
}

// mathCall reads a call whose only effect is to set errno.
func (r *raiser) mathCall(call *ir.Instr, at *path) {
	name := errnoSetter(call)
	if len(r.setErrno) > 0 && soleErrors[errnoSetter(r.setErrno[0])] != soleErrors[name] {
		fail(call, "calls of %s and %s may leave different values in errno", r.setErrno[0].CalledFunc().Name(), call.CalledFunc().Name())
	}
	if r.setErrno = append(r.setErrno, call); name == "sqrt" {
		r.squareRoot(call, at)
	} else {
		r.values[call] = r.pin(call, r.operation(call, r.value), at)
	}
}

// squareRoot takes the root by the intrinsic, and calls the library only to set errno.
func (r *raiser) squareRoot(call *ir.Instr, at *path) {
	x := r.value(call.Operand(0))
	r.values[call] = nest.Call(ir.IntrinsicSqrt, x)
	r.values[call].Flags = call.Flags() & ir.FastMath
	report := r.operation(call, func(ir.Value) *nest.Expr { return nest.ValueOf(ir.NewFloat(x.Type, -1)) })
	isNegative := nest.Compare(ir.FloatOLT, x, nest.ValueOf(ir.Zero(x.Type)))
	at.add(&nest.If{Cond: isNegative, Then: []nest.Node{&nest.Stmt{Value: report}}})
}

// checkErrno refuses an access that could be one to errno, if the nest may set that.
func (r *raiser) checkErrno(cell *nest.Access) {
	if cell.Type.IsFloat() || cell.Size > 4 {
		return
	}
	for _, call := range r.setErrno {
		if r.alias.ModRef(call, r.location(cell.Origin, cell.Array)) != ir.NoAccess {
			fail(call, "a call may set errno, and an access may be to that")
		}
	}
}
