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
	count, width := len(members), x.lanes.width
	woven := func(members []ir.Value) ir.Value {
		return x.shuffle(x.concatenate(members), nil, count*width, func(i int) int { return i%count*width + i/count })
	}
	// The statements of a loop that was unrolled by hand do the same to the lanes of interleaved loads.
	whole := x.reordered(members, maxReordered, func(members []ir.Value) ir.Value {
		source := x.picks[members[0]].source
		isOfSource := func(v ir.Value) bool { return x.picks[v].source == source }
		switch {
		case all(members, x.isInvariant):
			return woven(members)
		case source != nil && int(source.Type().Len()) == count*width && all(members, isOfSource):
			from := func(i int) int { return i - i%count + x.picks[members[i%count]].first }
			return x.shuffle(source, nil, count*width, from)
		}
		return nil
	})
	if whole != nil {
		return whole
	}
	if moved := x.regrouped(members); moved != nil {
		return moved
	}
	return woven(members)
}

// regrouped weaves in one shuffle where groups only change their size, as pixels do that gain or lose a channel:
// the members are picks of one vector, and one invariant at most. Else it returns nil.
func (x *emitter) regrouped(members []ir.Value) ir.Value {
	var source, filler ir.Value
	for _, member := range members {
		switch from := x.picks[member].source; {
		case from != nil && (source == nil || source == from):
			source = from
		case x.isInvariant(member) && (filler == nil || filler == member):
			filler = member
		default:
			return nil
		}
	}
	if source == nil {
		return nil
	}
	count, width, length := len(members), x.lanes.width, int(source.Type().Len())
	if cells := length / width; cells&(cells-1) != 0 { // the back end would move such a vector's lanes one by one
		var pieces []ir.Value
		for start := 0; start < length; start += width {
			pieces = append(pieces, x.shuffle(source, nil, width, func(i int) int { return start + i }))
		}
		source = x.concatenate(pieces)
	}
	padded := int(source.Type().Len())
	var fill ir.Value
	if filler != nil {
		fill = x.shuffle(filler, nil, padded, func(i int) int { return i % width })
	}
	return x.shuffle(source, fill, count*width, func(i int) int {
		if member := members[i%count]; member != filler {
			return x.picks[member].first + i/count*(length/width)
		}
		return padded + i/count
	})
}

// reversed returns a vector's lanes in the other order.
func (x *emitter) reversed(vector ir.Value) ir.Value {
	turned := func(v ir.Value) ir.Value {
		lanes := int(v.Type().Len())
		result := x.shuffle(v, nil, lanes, func(lane int) int { return lanes - 1 - lane })
		x.turned[result] = v
		return result
	}
	// What is loaded backwards and stored backwards need not be turned at all.
	straight := x.reordered([]ir.Value{vector}, maxReordered, func(members []ir.Value) ir.Value {
		if x.isInvariant(members[0]) {
			return turned(members[0])
		}
		return x.turned[members[0]]
	})
	if straight != nil {
		return straight
	}
	return turned(vector)
}

func (x *emitter) isInvariant(v ir.Value) bool { return x.depth[v] < x.top() }

func all(values []ir.Value, test func(ir.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v ir.Value) bool { return !test(v) })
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

// maxReordered is how many operations deep a shuffle is moved towards the loads.
const maxReordered = 8

// reordered gives the lanes of members that are computed alike another order, by giving it to what they are
// computed from. leaf does that where it costs nothing. The result is nil if that is not so throughout.
func (x *emitter) reordered(members []ir.Value, depth int, leaf func([]ir.Value) ir.Value) ir.Value {
	if result := leaf(members); result != nil {
		return result
	}
	first, isInstr := members[0].(*ir.Instr)
	if !isInstr || depth == 0 || !all(members, func(v ir.Value) bool { return isLaneWiseTwin(first, v) }) {
		return nil
	}
	arity := first.NumOperands()
	if first.Op() == ir.OpCall {
		arity = first.NumArgs()
	}
	args := make([]ir.Value, arity)
	for i := range args {
		operands := make([]ir.Value, len(members))
		for j, member := range members {
			operands[j] = member.(*ir.Instr).Operand(i)
		}
		if args[i] = x.reordered(operands, depth-1, leaf); args[i] == nil {
			return nil
		}
	}
	switch op := first.Op(); {
	case op.IsBinary():
		return x.binary(op, first.Flags(), args[0], args[1])
	case op.IsCast():
		return x.cast(op, args[0], x.vectorOf(first.Type().Scalar(), int(args[0].Type().Len())))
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
	isAlike := other != nil && other.Flags() == in.Flags() && other.Type() == in.Type()
	if !isAlike || !in.CanRunEarly() || !other.CanRunEarly() {
		return false
	}
	switch op := in.Op(); {
	case op == ir.OpCall:
		for _, arg := range in.Args() {
			if arg.Type() != in.Type() {
				return false
			}
		}
		isOverloadedOnce := in.Intrinsic() != "" && in.Func().Module().DeclareIntrinsic(in.Intrinsic(), in.Type()) != nil
		return in.Callee() == other.Callee() && isOverloadedOnce
	case op == ir.OpICmp, op == ir.OpFCmp:
		return in.Predicate() == other.Predicate() && in.Operand(0).Type() == other.Operand(0).Type()
	case op.IsBinary(), op.IsCast(), op == ir.OpSelect:
		return in.Operand(0).Type().IsVector() && in.Operand(0).Type() == other.Operand(0).Type()
	}
	return false
}
