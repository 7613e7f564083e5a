package ir

import (
	"cmp"
	"slices"
	"strings"
)

// Traits is what is known of an intrinsic beyond its signature and attributes: a column of its row in the
// table. A few intrinsics of targets have traits but no row. Any other function has none.
type Traits uint64

// The traits.
const (
	// Marker only tells the optimiser or a tool something. It makes no code and changes no value in memory,
	// although its attributes claim effects that keep it in place.
	Marker Traits = 1 << iota
	// StartsLifetime and EndsLifetime are the markers of a stack slot, which is their last argument.
	StartsLifetime
	EndsLifetime
	// NoCode gives a result for which no machine code is made.
	NoCode
	// Expects returns its first argument, and says what that is likely to be.
	Expects
	// SameObject returns a pointer into the object that its first argument points into.
	SameObject
	// Discardable may be erased when its result is unused, although its attributes claim effects.
	Discardable

	// LaneWise has a vector form that does the same in each lane; see [Module.WidenIntrinsic].
	LaneWise
	// Commutative gives the same with its first two arguments swapped.
	Commutative
	// Idempotent gives the same when it is applied to its own result.
	Idempotent
	// Signed takes its integer operands as signed.
	Signed
	// Checked does [Traits.Op], and returns the result with whether that overflowed.
	Checked
	// Saturating does [Traits.Op], and returns the nearest value that fits.
	Saturating
	// Minimum and Maximum pick one of their operands, or for a reduction one of the lanes.
	Minimum
	Maximum
	// Reduction combines the lanes of its last argument, by [Traits.Op] or as a Minimum or Maximum.
	Reduction

	// Copies and Fills write a run of bytes; see [Instr.BulkAccess].
	Copies
	Fills
	// MayOverlap copies rightly between runs that overlap.
	MayOverlap
	// Masked accesses memory only in the lanes that a mask selects.
	Masked

	// FrameBound means something else in another function.
	FrameBound
	// Uncopyable must not get a copy in its function.
	Uncopyable
	// Invokable may be called by an invoke.
	Invokable
	// Suspends lets the caller of a coroutine, or any other code, run before it returns.
	Suspends
	// Progresses counts as something observable, so that a loop which calls it may run for ever.
	Progresses
	// BecomesCall is turned into an ordinary call early in the back end, so that in a funclet it needs a bundle.
	BecomesCall

	scalarLast // the last argument stays a scalar in the vector form, although it is overloaded
	onFloats   // a Minimum or Maximum that does not compare integers

	volatileThird  // the third argument says whether the access is volatile
	volatileFourth // the fourth does

	// Lifetime is either end of a slot's lifetime.
	Lifetime = StartsLifetime | EndsLifetime
)

// The top byte of a set of traits holds an opcode.
const (
	opShift = 56

	adds             = Traits(OpAdd) << opShift
	subtracts        = Traits(OpSub) << opShift
	multiplies       = Traits(OpMul) << opShift
	shiftsLeft       = Traits(OpShl) << opShift
	ands             = Traits(OpAnd) << opShift
	ors              = Traits(OpOr) << opShift
	xors             = Traits(OpXor) << opShift
	addsFloats       = Traits(OpFAdd) << opShift
	multipliesFloats = Traits(OpFMul) << opShift
)

// Combinations that several rows share.
const (
	laneMin    = LaneWise | Commutative | Minimum
	laneMax    = LaneWise | Commutative | Maximum
	checked    = LaneWise | Checked
	saturating = LaneWise | Saturating
	settles    = LaneWise | Idempotent
)

// Has reports whether t includes any of some traits.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

// Op returns the arithmetic of an intrinsic that is Checked, Saturating or a Reduction, or else OpInvalid.
func (t Traits) Op() Opcode { return Opcode(t >> opShift) }

// Picks returns, for the minimum or maximum of two integers, the strict predicate under which it gives its
// first operand.
func (t Traits) Picks() (p Predicate, ok bool) {
	switch t & (Minimum | Maximum | Signed | Reduction | onFloats) {
	case Minimum:
		return ULT, true
	case Maximum:
		return UGT, true
	case Minimum | Signed:
		return SLT, true
	case Maximum | Signed:
		return SGT, true
	}
	return 0, false
}

// TraitsOf returns what is known of the intrinsic of a name, as [Instr.Intrinsic] gives it.
func TraitsOf(intrinsic string) Traits {
	if row := intrinsicsByName[intrinsic]; row != nil {
		return row.traits
	}
	for _, family := range targetFamilies {
		if strings.HasPrefix(intrinsic, family.prefix) {
			return family.traits
		}
	}
	return 0
}

// targetFamilies has the traits of those intrinsics of targets that passes must know of.
var targetFamilies = []struct {
	prefix string
	traits Traits
}{
	{"llvm.wasm.throw", Invokable},
	{"llvm.wasm.rethrow", Invokable},
	{"llvm.x86.seh.", FrameBound},
}

// Traits returns what is known of the function as an intrinsic.
func (f *Function) Traits() Traits {
	switch {
	case f.row != nil:
		return f.row.traits
	case f.intrinsic != "":
		return TraitsOf(f.intrinsic)
	}
	return 0
}

// Traits returns what is known of the intrinsic that an instruction calls.
func (in *Instr) Traits() Traits {
	if f := in.CalledFunc(); f != nil {
		return f.Traits()
	}
	return 0
}

// HasTrait reports whether the instruction calls an intrinsic that has any of some traits.
func (in *Instr) HasTrait(some Traits) bool { return in.Traits().Has(some) }

// StaysScalar reports whether argument i of a LaneWise intrinsic is a scalar in the vector form too, and so
// must be the same for all lanes.
func (f *Function) StaysScalar(i int) bool {
	if !f.Traits().Has(LaneWise) {
		return false
	}
	patterns := strings.Fields(f.row.params)
	if i == len(patterns)-1 && f.row.traits.Has(scalarLast) {
		return true
	}
	return !isOverloadPattern(patterns[i]) && patterns[i][0] != '$'
}

// WidenIntrinsic declares the form of a scalar LaneWise intrinsic that works on vectors of that many lanes. A
// result that is a struct becomes a struct of vectors. It returns nil for any other function.
func (m *Module) WidenIntrinsic(scalar *Function, lanes uint64) *Function {
	signature := scalar.Signature()
	if !scalar.Traits().Has(LaneWise) || signature.Params()[0].IsVector() {
		return nil
	}
	params := slices.Clone(signature.Params())
	for i, t := range params {
		if !scalar.StaysScalar(i) {
			params[i] = m.ctx.Vector(lanes, t)
		}
	}
	result := signature.Result()
	if result.IsAggregate() {
		fields := result.Fields()
		result = m.ctx.Struct(m.ctx.Vector(lanes, fields[0]), m.ctx.Vector(lanes, fields[1]))
	} else {
		result = m.ctx.Vector(lanes, result)
	}
	return m.DeclareIntrinsic(scalar.intrinsic, scalar.row.overloadsOf(m.ctx.Func(result, params...))...)
}

// floatReductions names the reductions whose names are not those of their steps.
var floatReductions = map[string]string{
	"llvm.minnum": "fmin", "llvm.maxnum": "fmax", "llvm.minimum": "fminimum", "llvm.maximum": "fmaximum",
}

// ReductionIntrinsic returns the name of the intrinsic that combines the lanes of a vector as an opcode,
// or else an intrinsic, combines two values: "llvm.vector.reduce.add" for an add. It is "" if there is none.
func ReductionIntrinsic(op Opcode, intrinsic string) string {
	step := op.String()
	if intrinsic != "" {
		step = cmp.Or(floatReductions[intrinsic], strings.TrimPrefix(intrinsic, "llvm."))
	}
	if row := intrinsicsByName["llvm.vector.reduce."+step]; row != nil {
		return row.name
	}
	return ""
}

// A BulkAccess is the operands of a call that copies or fills a run of bytes.
type BulkAccess struct {
	Dest     Value
	Source   Value // nil for a fill
	Byte     Value // nil for a copy
	Length   Value
	Volatile bool
}

// BulkAccess returns the operands of memcpy, memmove, memset and their inline forms.
func (in *Instr) BulkAccess() (access BulkAccess, ok bool) {
	traits := in.Traits()
	if !traits.Has(Copies|Fills) || in.NumArgs() != 4 {
		return access, false
	}
	access = BulkAccess{Dest: in.Operand(0), Length: in.Operand(2), Volatile: in.asksForVolatile(traits)}
	if traits.Has(Copies) {
		access.Source = in.Operand(1)
	} else {
		access.Byte = in.Operand(1)
	}
	return access, true
}

// asksForVolatile reports whether a call of an intrinsic with some traits sets its volatile argument.
func (in *Instr) asksForVolatile(traits Traits) bool {
	at := 3
	if traits.Has(volatileThird) {
		at = 2
	}
	return traits.Has(volatileThird|volatileFourth) && at < in.NumArgs() && !IsZero(in.Operand(at))
}

// serialTargets are those whose threads never run in lock step, so that no intrinsic of theirs is convergent.
var serialTargets = []string{
	"aarch64", "arm", "bpf", "hexagon", "loongarch", "mips", "ppc", "riscv", "s390", "ve", "wasm", "x86", "xcore",
}

// mayImplyConvergence reports whether the function is an intrinsic that LLVM may know to be convergent
// whatever its declaration says.
func (f *Function) mayImplyConvergence() bool {
	if f.intrinsic == "" || f.row != nil {
		return false
	}
	target, _, _ := strings.Cut(strings.TrimPrefix(f.intrinsic, "llvm."), ".")
	return !slices.Contains(serialTargets, target)
}
