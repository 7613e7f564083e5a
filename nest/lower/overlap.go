package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// startOf returns the address of a byte of an array as an integer.
func (x *emitter) startOf(a *nest.Array, offset ir.Value) ir.Value {
	base := x.evaluator(copyOf{}).value(a.Base)
	t := x.f.Module().DataLayout().IndexType(base.Type())
	address := x.freeze(x.cast(ir.OpPtrToInt, base, t))
	return x.binary(ir.OpAdd, 0, address, x.resize(x.binary(ir.OpAdd, 0, x.poly(a.Origin), offset), t))
}

func (x *emitter) extent(a *nest.Array) (start, size ir.Value) {
	var low, high ir.Value
	for _, p := range a.Low {
		low = x.extreme(-1, low, x.poly(p))
	}
	for _, p := range a.High {
		high = x.extreme(1, high, x.poly(p))
	}
	start = x.startOf(a, low)
	return start, x.resize(x.binary(ir.OpSub, 0, high, low), start.Type())
}

// outside returns whether a distance lies outside the open range from -below to above.
func (x *emitter) outside(distance, below, above ir.Value) ir.Value {
	below = x.binary(ir.OpAdd, 0, below, ir.NewInt(below.Type(), -1))
	return x.compare(ir.UGE, x.binary(ir.OpAdd, 0, distance, below), x.binary(ir.OpAdd, 0, above, below))
}

// areApart returns the condition that two arrays do not get in each other's way.
func (x *emitter) areApart(pair nest.Pair) ir.Value {
	if refs := x.abreast(pair); refs != nil {
		x.near = append(x.near, pair)
		return x.keepDistance(refs)
	}
	a, sizeA := x.extent(pair.A)
	b, sizeB := x.extent(pair.B)
	return x.outside(x.binary(ir.OpSub, 0, b, a), sizeB, sizeA)
}

// rowsAreApart goes through a table of rows, and returns the condition that none overlaps an array.
func (x *emitter) rowsAreApart(pair nest.Pair) ir.Value {
	table := pair.B.Table
	start, size := x.extent(pair.A)
	low := x.poly(pair.B.Low[0])
	length, first, last := x.binary(ir.OpSub, 0, x.poly(pair.B.High[0]), low), x.poly(table.First), x.poly(table.Last)

	preheader, header, exit := x.block(), x.newBlock("nest.rows"), x.newBlock("nest.done")
	x.here().Plain.Br(header)
	x.push(header, true)
	offset, soFar := x.phi(x.i64), x.phi(x.ctx.Int(1))
	row := x.pinned(x.here().Plain.Load(table.Cell.Type, x.offset(x.baseOf(table.Cell.Array), offset)))
	row.SetAlign(uint64(table.Cell.Align))
	rowStart := x.binary(ir.OpAdd, 0, x.freeze(x.cast(ir.OpPtrToInt, row, x.i64)), low)
	all := x.binary(ir.OpAnd, 0, soFar, x.outside(x.binary(ir.OpSub, 0, rowStart, start), length, size))
	next := x.plus(offset, table.Step)
	back := x.here().Plain.CondBr(x.compare(ir.SLE, next, last), header, exit)
	back.SetMetadata(ir.LoopIDKind, RemainderID(x.f.Module(), nil))
	x.pop()
	offset.AddIncoming(first, preheader)
	offset.AddIncoming(next, header)
	soFar.AddIncoming(x.ctx.Bool(true), preheader)
	soFar.AddIncoming(all, header)

	x.enter(exit)
	closed := x.phi(all.Type())
	closed.AddIncoming(all, header)
	return closed
}

// abreast returns the references to two arrays if a single loop walks forwards through both at one
// pace. Such arrays may overlap, as they do when a loop works in place.
func (x *emitter) abreast(pair nest.Pair) (refs []*nest.Ref) {
	const most = 4
	l := x.resumed
	if l == nil || pair.Strict {
		return nil
	}
	carries, _ := x.Carries(l)
	if slices.ContainsFunc(carries, func(c *nest.Carry) bool { return c.Role == nest.Recurrent }) {
		return nil
	}
	variation := x.Variation(l)
	for _, r := range x.Refs {
		if r.Cell == nil || r.Cell.Array != pair.A && r.Cell.Array != pair.B {
			continue
		}
		refs = append(refs, r)
		pattern, _ := variation.Pattern(r.Cell)
		if pattern != nest.Forward || r.Cell.Size != refs[0].Cell.Size || len(refs) > most {
			return nil
		}
	}
	return refs
}

// keepDistance returns the condition that no trip touches what an earlier one of its round touches later in the body.
func (x *emitter) keepDistance(refs []*nest.Ref) ir.Value {
	start := func(r *nest.Ref) ir.Value {
		_, rest := r.Cell.Offset.Split(x.resumed.Counter)
		return x.startOf(r.Cell.Array, x.poly(rest))
	}
	all := ir.Value(x.ctx.Bool(true))
	for i, later := range refs {
		for _, earlier := range refs[:i] {
			if earlier.Cell.Array == later.Cell.Array || !earlier.Write && !later.Write {
				continue
			}
			distance := x.binary(ir.OpSub, 0, start(later), start(earlier))
			span := ir.NewInt(distance.Type(), later.Cell.Size*int64(x.resumed.Trips()))
			x.distant = append(x.distant, [2]*nest.Access{earlier.Cell, later.Cell})
			all = x.binary(ir.OpAnd, 0, all, x.outside(distance, ir.Zero(distance.Type()), span))
		}
	}
	return all
}
