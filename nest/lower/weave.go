package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// A pick is every so many lanes of a vector, from one on.
type pick struct {
	source ir.Value
	first  int
}

// weave returns the vector that takes a lane from each member in turn.
func (x *emitter) weave(members []ir.Value) ir.Value {
	if whole := x.unpicked(members, 8); whole != nil {
		return whole
	}
	count, width := len(members), x.lanes.width
	return x.shuffle(x.concatenate(members), nil, count*width, func(i int) int { return i%count*width + i/count })
}

// concatenate joins vectors of one type. The result may have further lanes at its end.
func (x *emitter) concatenate(vectors []ir.Value) ir.Value {
	for len(vectors) > 1 {
		var joined []ir.Value
		for pair := range slices.Chunk(vectors, 2) {
			pair = append(pair, nil)
			joined = append(joined, x.shuffle(pair[0], pair[1], 2*int(pair[0].Type().Len()), func(i int) int { return i }))
		}
		vectors = joined
	}
	return vectors[0]
}

// unpicked weaves members that do the same to the lanes of interleaved loads, as the statements of a loop
// that was unrolled by hand do: it does that to the loads as they are. It returns nil for others.
func (x *emitter) unpicked(members []ir.Value, depth int) ir.Value {
	count, length := len(members), len(members)*x.lanes.width
	all := func(test func(ir.Value) bool) bool {
		return !slices.ContainsFunc(members, func(v ir.Value) bool { return !test(v) })
	}
	source := x.picks[members[0]].source
	first, isInstr := members[0].(*ir.Instr)
	switch {
	case all(func(v ir.Value) bool { return x.depth[v] < x.top() }):
		return x.shuffle(x.concatenate(members), nil, length, func(i int) int { return i%count*x.lanes.width + i/count })
	case source != nil && int(source.Type().Len()) == length && all(func(v ir.Value) bool { return x.picks[v].source == source }):
		return x.shuffle(source, nil, length, func(i int) int { return i - i%count + x.picks[members[i%count]].first })
	case !isInstr || depth == 0 || !all(func(v ir.Value) bool { return isLaneWiseTwin(first, v) }):
		return nil
	}
	arity := first.NumOperands()
	if first.Op() == ir.OpCall {
		arity = first.NumArgs()
	}
	args := make([]ir.Value, arity)
	for i := range args {
		operands := make([]ir.Value, count)
		for j, member := range members {
			operands[j] = member.(*ir.Instr).Operand(i)
		}
		if args[i] = x.unpicked(operands, depth-1); args[i] == nil {
			return nil
		}
	}
	switch op := first.Op(); {
	case op.IsBinary():
		return x.binary(op, first.Flags(), args[0], args[1])
	case op.IsCast():
		return x.cast(op, args[0], x.vectorOf(first.Type().Scalar(), length))
	case op == ir.OpSelect:
		return x.choose(args[0], args[1], args[2])
	case op != ir.OpCall:
		return x.compare(first.Predicate(), args[0], args[1])
	}
	return x.intrinsic(first.Intrinsic(), first.Flags(), args...)
}

// isLaneWiseTwin reports whether a value is made as an instruction is, lane by lane from vectors.
func isLaneWiseTwin(in *ir.Instr, v ir.Value) bool {
	other := ir.AsInstr(v, in.Op())
	if other == nil || other.Flags() != in.Flags() || other.Type() != in.Type() || !in.CanRunEarly() || !other.CanRunEarly() {
		return false
	}
	switch op := in.Op(); {
	case op == ir.OpCall:
		for _, arg := range in.Args() {
			if arg.Type() != in.Type() {
				return false
			}
		}
		return in.Callee() == other.Callee() && in.Intrinsic() != ""
	case op == ir.OpICmp, op == ir.OpFCmp:
		return in.Predicate() == other.Predicate() && in.Operand(0).Type() == other.Operand(0).Type()
	case op.IsBinary(), op.IsCast(), op == ir.OpSelect:
		return in.Operand(0).Type().IsVector() && in.Operand(0).Type() == other.Operand(0).Type()
	}
	return false
}
