// Package constfold evaluates operations on constants. Every function returns nil where it cannot give
// the result as a constant. Nothing is written, so any goroutine may call it. Package fold builds on it, and is
// what a pass usually wants.
//
// Integers have any width. Floating-point arithmetic is folded for float and double only. A NaN operand passes
// on its sign and payload.
package constfold

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// maxElems is the length of the longest vector or aggregate that is rebuilt element by element.
const maxElems = 1024

// Instr returns the result that an instruction would have with the given operands, if they are all
// constants. It does not fold phis, and does not say that the instruction has no other effect.
//
// Where LangRef allows several results it gives the machine's: a signed overflow wraps, in place of poison.
func Instr(in *ir.Instr, operands []ir.Value) ir.Constant { return fold(in, operands, true) }

// Exact is like [Instr], but gives poison wherever LangRef does. An analysis needs that if it reasons about an
// instruction without replacing it, since another pass may yet choose another result.
func Exact(in *ir.Instr, operands []ir.Value) ir.Constant { return fold(in, operands, false) }

func fold(in *ir.Instr, operands []ir.Value, likeMachine bool) ir.Constant {
	var few [6]ir.Constant
	ops := few[:0]
	for _, v := range operands {
		c, ok := v.(ir.Constant)
		if !ok {
			return nil
		}
		ops = append(ops, c)
	}
	result := evaluate(in, ops)
	if result != nil && likeMachine {
		result = asMachine(in, ops, result)
	}
	if result != nil && (hasSubnormal(result) || hasSubnormal(ops...)) && flushesSubnormals(in.Func()) && in.Op() != ir.OpLoad {
		return nil
	}
	return result
}

func evaluate(in *ir.Instr, ops []ir.Constant) ir.Constant {
	layout := in.Func().Module().DataLayout()
	switch op := in.Op(); {
	case op.IsBinary():
		return Binary(op, in.Flags(), ops[0], ops[1])
	case op.IsCast():
		return Cast(layout, op, in.Flags(), ops[0], in.Type())
	}
	switch in.Op() {
	case ir.OpICmp, ir.OpFCmp:
		return Compare(in.Func(), in.Predicate(), ops[0], ops[1])
	case ir.OpFNeg:
		return lanewise(in.Type(), ops, func(t *ir.Type, x lane) ir.Constant { return negate(t, x[0]) })
	case ir.OpGEP:
		return address(layout, in, ops)
	case ir.OpLoad:
		if in.IsUnordered() {
			return LoadIn(in.Func(), in.Type(), ops[0])
		}
	case ir.OpSelect:
		return choose(ops)
	case ir.OpFreeze:
		if valuefacts.In(in.Func()).NotPoison(ops[0]) {
			return ops[0]
		} else if ir.IsUndefined(ops[0]) && layout.HasFixedSize(in.Type()) {
			return ir.Zero(in.Type())
		}
	case ir.OpExtractValue:
		return extractValue(ops[0], in.Indices())
	case ir.OpInsertValue:
		return insertValue(ops[0], ops[1], in.Indices())
	case ir.OpExtractElement:
		return extractElement(ops[0], ops[1])
	case ir.OpInsertElement:
		return insertElement(ops[0], ops[1], ops[2])
	case ir.OpShuffleVector:
		return shuffle(in.Type(), ops[0], ops[1], ops[2])
	case ir.OpCall:
		if f, ok := ops[len(ops)-1].(*ir.Function); ok && f.Signature() == in.Signature() && in.NumBundles() == 0 {
			return intrinsic(f, in, ops[:len(ops)-1])
		}
	}
	return nil
}

func is(v ir.Constant, kind ir.ConstKind) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Kind() == kind
}

func elem(v ir.Constant, i uint64) ir.Constant {
	if c, ok := v.(*ir.Const); ok {
		return c.Elem(i)
	}
	return nil
}

// build returns the vector or aggregate whose elements at gives, or nil if it gives nil for one.
func build(t *ir.Type, at func(i uint64) ir.Constant) ir.Constant {
	if t.IsScalable() || t.Len() > maxElems {
		return nil
	}
	elems := make([]ir.Constant, t.Len())
	for i := range elems {
		if elems[i] = at(uint64(i)); elems[i] == nil {
			return nil
		}
	}
	return ir.NewAggregate(t, elems...)
}

// A lane holds the scalar operands of one operation.
type lane [3]ir.Constant

// lanewise applies a scalar operation to each lane of a vector type, or once for a scalar type. A lane
// with a poison operand is poison, and a scalar operand serves all lanes.
func lanewise(t *ir.Type, ops []ir.Constant, scalar func(*ir.Type, lane) ir.Constant) ir.Constant {
	at := func(i uint64) ir.Constant {
		var x lane
		for k, v := range ops {
			if v.Type().IsVector() {
				v = elem(v, i)
			}
			if x[k] = v; v == nil {
				return nil
			} else if is(v, ir.ConstPoison) {
				return ir.Poison(t.Scalar())
			}
		}
		return scalar(t.Scalar(), x)
	}
	switch {
	case !t.IsVector():
		return at(0)
	case !t.IsScalable():
		return build(t, at)
	}
	if each := at(0); each != nil { // a scalable constant is the same in all lanes
		return ir.NewSplat(t, each)
	}
	return nil
}

// Compare evaluates an icmp or fcmp in f, also of addresses.
func Compare(f *ir.Function, p ir.Predicate, x, y ir.Constant) ir.Constant {
	ctx := f.Context()
	return lanewise(x.Type().WithScalar(ctx.Int(1)), []ir.Constant{x, y}, func(t *ir.Type, x lane) ir.Constant {
		if !p.IsInt() {
			return compareFloats(ctx, p, x[0], x[1])
		}
		if ir.IsUndefined(x[0]) || ir.IsUndefined(x[1]) { // undef may be taken to equal the other
			x[0] = x[1]
		}
		a, okA := plainInt(x[0])
		b, okB := plainInt(x[1])
		if okA && okB && a.Width() == b.Width() && (x[0].Type().IsInt() || a.Width() == f.Module().DataLayout().PointerWidth(x[0].Type().AddrSpace())) {
			return ctx.Bool(p.Holds(a, b))
		}
		if value, ok := valuefacts.In(f).Compare(p, x[0], x[1]); ok {
			return ctx.Bool(value)
		}
		return nil
	})
}

func choose(ops []ir.Constant) ir.Constant {
	pick := func(cond, ifTrue, ifFalse ir.Constant) ir.Constant {
		switch {
		case ifTrue == nil || ifFalse == nil:
			return nil
		case is(cond, ir.ConstPoison):
			return ir.Poison(ifTrue.Type())
		case is(cond, ir.ConstUndef) || ir.IsZero(cond):
			return ifFalse
		case is(cond, ir.ConstInt):
			return ifTrue
		}
		return nil
	}
	if !ops[0].Type().IsVector() {
		return pick(ops[0], ops[1], ops[2])
	}
	return build(ops[1].Type(), func(i uint64) ir.Constant { return pick(elem(ops[0], i), elem(ops[1], i), elem(ops[2], i)) })
}

func extractValue(aggregate ir.Constant, path []uint32) ir.Constant {
	for _, i := range path {
		aggregate = elem(aggregate, uint64(i))
	}
	return aggregate
}

func insertValue(aggregate, member ir.Constant, path []uint32) ir.Constant {
	if len(path) == 0 {
		return member
	} else if aggregate == nil {
		return nil
	}
	return build(aggregate.Type(), func(i uint64) ir.Constant {
		if i == uint64(path[0]) {
			return insertValue(elem(aggregate, i), member, path[1:])
		}
		return elem(aggregate, i)
	})
}

// laneIndex returns the lane that an index selects, and whether it is known to be past the end.
func laneIndex(t *ir.Type, index ir.Constant) (i uint64, ok, outside bool) {
	n, ok := ir.IntValue(index)
	if ok && n.Limited(t.Len()) < t.Len() {
		return n.Uint64(), true, false
	}
	return 0, false, ok && !t.IsScalable() || ir.IsUndefined(index)
}

func extractElement(vector, index ir.Constant) ir.Constant {
	if i, ok, outside := laneIndex(vector.Type(), index); ok {
		return elem(vector, i)
	} else if outside {
		return ir.Poison(vector.Type().Elem())
	}
	return nil
}

func insertElement(vector, member, index ir.Constant) ir.Constant {
	if i, ok, outside := laneIndex(vector.Type(), index); ok {
		return insertValue(vector, member, []uint32{uint32(i)})
	} else if outside {
		return ir.Poison(vector.Type())
	}
	return nil
}

func shuffle(t *ir.Type, x, y, mask ir.Constant) ir.Constant {
	return build(t, func(i uint64) ir.Constant {
		from, ok := ir.IntValue(elem(mask, i))
		if !ok {
			return ir.Poison(t.Elem())
		} else if n := x.Type().Len(); from.Uint64() >= n {
			return elem(y, from.Uint64()-n)
		}
		return elem(x, from.Uint64())
	})
}
