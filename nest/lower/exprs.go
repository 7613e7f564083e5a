package lower

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// An evaluator computes the expressions of one node for one copy.
type evaluator struct {
	*emitter
	copyOf
	done map[*nest.Expr]ir.Value
}

func (x *emitter) evaluator(c copyOf) *evaluator { return &evaluator{x, c, map[*nest.Expr]ir.Value{}} }

func (ev *evaluator) varies(e *nest.Expr) bool { return ev.lanes != nil && ev.lanes.Varies(e) }

// value returns a vector if the expression differs between lanes, and else a scalar.
func (ev *evaluator) value(e *nest.Expr) ir.Value {
	v := ev.done[e]
	if v == nil {
		v = ev.compute(e)
		ev.done[e] = v
	}
	return v
}

// wide returns the value as a vector.
func (ev *evaluator) wide(e *nest.Expr) ir.Value {
	if ev.varies(e) {
		return ev.value(e)
	}
	return ev.splat(ev.value(e))
}

// inLane returns the value for one lane.
func (ev *evaluator) inLane(e *nest.Expr, lane int) ir.Value {
	if ev.varies(e) {
		return ev.extract(ev.value(e), lane)
	}
	return ev.value(e)
}

func (ev *evaluator) compute(e *nest.Expr) ir.Value {
	varies := ev.varies(e)
	switch {
	case e.Kind == nest.Outer:
		return e.Value
	case e.Kind == nest.Early:
		return ev.early[e]
	case e.Kind == nest.Read:
		return ev.read(ev.variableOf(e.Scalar, ev.trip))
	case e.Kind == nest.Load:
		return ev.load(e.Cell)
	case e.Kind == nest.Index && varies:
		return ev.index(ev.shifted(e.Poly), e.Type)
	case e.IsNarrowedIndex() && varies:
		return ev.index(ev.shifted(e.Args[0].Poly), e.Type)
	case e.Kind == nest.Index:
		return ev.resize(ev.poly(ev.shifted(e.Poly)), e.Type)
	case e.Kind == nest.Test && varies:
		return ev.laneTest(ev.shifted(e.Poly))
	case e.Kind == nest.Test:
		return ev.holds(ev.shifted(e.Poly))
	case varies:
		return ev.vectorOperation(e)
	}
	return ev.apply(e, e.Type, ev.callee(e), mapped(e.Args, ev.value))
}

func mapped(args []*nest.Expr, value func(*nest.Expr) ir.Value) []ir.Value {
	values := make([]ir.Value, len(args))
	for i, arg := range args {
		values[i] = value(arg)
	}
	return values
}

// callee returns the function that an expression calls, or nil.
func (x *emitter) callee(e *nest.Expr) *ir.Function {
	if !e.Is(ir.OpCall) {
		return nil
	}
	if f, ok := e.Value.(*ir.Function); ok {
		return f
	}
	return x.f.Module().DeclareIntrinsic(e.Intrinsic, e.Type)
}

func (ev *evaluator) vectorOperation(e *nest.Expr) ir.Value {
	t := ev.vectorOf(e.Type, ev.lanes.width)
	ev.noteBits(t)
	if e.Is(ir.OpCall) {
		return ev.vectorCall(e, t)
	}
	args := mapped(e.Args, ev.wide)
	switch {
	case e.Is(ir.OpGEP), e.Is(ir.OpSelect):
		args[0] = ev.value(e.Args[0])
	case e.MayTrap() && ev.mask != nil:
		args[1] = ev.choose(ev.mask, args[1], ev.splat(ir.NewInt(e.Type, 1)))
	}
	return ev.apply(e, t, nil, args)
}

func (ev *evaluator) vectorCall(e *nest.Expr, t *ir.Type) ir.Value {
	scalar := ev.callee(e)
	wide := ev.f.Module().WidenIntrinsic(scalar, t.Len())
	args := make([]ir.Value, len(e.Args))
	for i, arg := range e.Args {
		switch {
		case wide == nil:
		case !scalar.StaysScalar(i):
			args[i] = ev.wide(arg)
		case ev.varies(arg):
			wide = nil
		default:
			args[i] = ev.value(arg)
		}
	}
	if wide != nil {
		return ev.apply(e, t, wide, args)
	}
	return ev.gather(e.Type, func(lane int) ir.Value {
		return ev.apply(e, e.Type, scalar, mapped(e.Args, func(arg *nest.Expr) ir.Value { return ev.inLane(arg, lane) }))
	})
}

// apply makes an expression's operation for arguments.
func (x *emitter) apply(e *nest.Expr, t *ir.Type, callee *ir.Function, args []ir.Value) ir.Value {
	build := func(b *ir.Builder) *ir.Instr { return x.instruction(b, e, t, callee, args) }
	key := operation{op: e.Op, pred: e.Pred, flags: e.Flags, typ: t}
	operands := args
	if callee != nil {
		operands = append(slices.Clip(args), callee)
	}
	if e.MayTrap() || len(operands) > len(key.args) || hasImmediates(e) {
		b := x.here()
		in := x.pinned(build(&b.Plain))
		value := b.Fold(in)
		if value != ir.Value(in) {
			delete(x.depth, in)
		}
		return value
	}
	copy(key.args[:], operands)
	if e.Origin != nil {
		key.accuracy = e.Origin.Metadata("fpmath")
	}
	if callee != nil && e.Intrinsic == "" {
		key.attrs = e.Origin.Attrs()
	}
	return x.number(key, build)
}

// hasImmediates reports whether only the original instruction tells all about an operation.
func hasImmediates(e *nest.Expr) bool {
	return e.Op == ir.OpExtractValue || e.Op == ir.OpInsertValue || e.Op == ir.OpShuffleVector
}

func (x *emitter) instruction(b *ir.Builder, e *nest.Expr, t *ir.Type, callee *ir.Function, args []ir.Value) *ir.Instr {
	var in *ir.Instr
	switch {
	case e.Op == ir.OpGEP:
		in = b.GEP(x.ctx.Int(8), args[0], args[1])
	case hasImmediates(e), callee != nil && e.Intrinsic == "":
		in = b.Insert(x.f.CloneInstr(e.Origin, nil))
		for i, arg := range args {
			in.SetOperand(i, arg)
		}
		in.KeepMetadata(func(string) bool { return false })
		in.DropUndefinedFacts()
	case callee != nil:
		in = b.Call(callee, args...)
	case e.Op == ir.OpICmp, e.Op == ir.OpFCmp:
		in = b.Cmp(e.Pred, args[0], args[1])
	default:
		in = b.Insert(x.f.NewInstr(e.Op, t, args...))
	}
	in.SetFlags(e.Flags)
	if e.Origin != nil {
		in.SetLoc(cmp.Or(e.Origin.Loc(), x.loc))
		if accuracy := e.Origin.Metadata("fpmath"); accuracy != nil {
			in.SetMetadata("fpmath", accuracy)
		}
	}
	return in
}

// effect makes a call that is there for what it does.
func (ev *evaluator) effect(e *nest.Expr) {
	args := mapped(e.Args, ev.value)
	ev.instruction(&ev.here().Plain, e, e.Type, ev.callee(e), args)
}

func (x *emitter) noteBits(vector *ir.Type) {
	bits := int(x.f.Module().DataLayout().SizeInBits(vector))
	x.outcome.VectorBits = max(x.outcome.VectorBits, min(bits, x.machine.MaxVectorBits))
}
