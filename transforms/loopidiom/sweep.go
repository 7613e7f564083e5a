package loopidiom

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// maxWrites is the most writes of one loop that are looked at.
const maxWrites = 64

// A write is a store, or a call of memset, memcpy or memmove, whose address moves with the loop.
type write struct {
	in         *ir.Instr
	dest, size *scev.Expr
	destAlign  uint64
	written    alias.Location

	fill ir.Value // the byte, or nil for a copy

	reader      *ir.Instr // the load, or the call itself
	source      *scev.Expr
	sourceAlign uint64
	read        alias.Location
}

// A sweep is writes that lie side by side, lowest first, and leave no gap from one trip to the next.
type sweep struct {
	writes   []write
	size     *scev.Expr // the bytes of one trip
	descends bool
}

func (sw sweep) fills() bool { return sw.writes[0].fill != nil }

func (r *recognizer) findSweeps() (sweeps []sweep) {
	var writes []write
	for _, b := range r.loop.BlocksRPO() {
		for in := b.First(); in != nil && len(writes) < maxWrites; in = in.Next() {
			if w, ok := r.asWrite(in); ok {
				writes = append(writes, w)
			}
		}
	}
	if len(writes) > 0 {
		r.place = r.s.At(r.loop.Preheader())
	}
	for i := 0; i < len(writes); i++ {
		if sw, ok := r.sweepFrom(writes[i], writes); ok {
			sweeps = append(sweeps, sw)
			writes, i = slices.DeleteFunc(writes, func(w write) bool { return sw.has(w.in) }), -1
		}
	}
	return sweeps
}

func (sw sweep) has(in *ir.Instr) bool {
	return slices.ContainsFunc(sw.writes, func(w write) bool { return w.in == in })
}

// sweepFrom joins writes to the lowest until they cover its stride.
func (r *recognizer) sweepFrom(lowest write, all []write) (sweep, bool) {
	s := r.s
	sw := sweep{writes: []write{lowest}, size: r.place.Simplify(lowest.size)}
	stride := r.place.Simplify(lowest.dest.Step())
	for {
		if sw.size.Equal(stride) {
			return sw, true
		}
		if sum, ok := s.Add(sw.size, stride).Const(); ok && sum.IsZero() {
			sw.descends = true
			return sw, true
		}
		if _, isConst := sw.size.Const(); !isConst {
			return sweep{}, false
		}
		dest := s.Add(lowest.dest, sw.size)
		at := slices.IndexFunc(all, func(w write) bool {
			return w.dest.Equal(dest) && w.fill == lowest.fill && !sw.has(w.in) &&
				(w.fill != nil || w.source.Equal(s.Add(lowest.source, sw.size)))
		})
		if at < 0 {
			return sweep{}, false
		}
		sw.writes, sw.size = append(sw.writes, all[at]), s.Add(sw.size, all[at].size)
	}
}

func (r *recognizer) asWrite(in *ir.Instr) (w write, ok bool) {
	switch in.Op() {
	case ir.OpStore:
		w, ok = r.asStore(in)
	case ir.OpCall:
		w, ok = r.asCall(in)
	}
	if !ok || w.fill == nil && !r.readsInStep(&w) {
		return write{}, false
	}
	return w, true
}

func (r *recognizer) readsInStep(w *write) bool {
	w.source = r.s.RecurrenceOf(w.read.Ptr, r.loop)
	return w.source != nil && w.source.Step().Equal(w.dest.Step())
}

// isOrdinary reports whether a load or store is no more than the bytes that it moves.
func isOrdinary(in *ir.Instr) bool {
	t, layout := in.AccessType(), in.Func().Module().DataLayout()
	isNumber := t.Scalar().IsInt() || t.Scalar().IsFloat()
	isAddress := t.Scalar().IsPointer() && !layout.IsNonIntegral(t.Scalar().AddrSpace())
	if !in.IsPlainAccess() || in.Metadata("nontemporal") != nil || !isNumber && !isAddress || t.IsScalable() {
		return false
	}
	return layout.SizeInBits(t.Scalar()) == 8*layout.StoreSize(t.Scalar())
}

func (r *recognizer) asStore(store *ir.Instr) (write, bool) {
	value := store.Operand(0)
	w := write{in: store, destAlign: store.Align(), fill: r.byteOf(value)}
	load := ir.AsInstr(value, ir.OpLoad)
	copies := load != nil && !r.loop.IsInvariant(load) && isOrdinary(load)
	if w.fill == nil && !copies || !isOrdinary(store) {
		return write{}, false
	}
	w.dest = r.s.RecurrenceOf(store.Address(), r.loop)
	if w.dest == nil {
		return write{}, false
	}
	w.written = alias.LocationOf(store)
	w.written.TBAA = nil // the store moves ahead of earlier accesses, and may give their memory a new type
	w.size = r.s.Const(apint.New(w.dest.Width(), w.written.Size))
	if w.fill == nil {
		w.reader, w.read, w.sourceAlign = load, alias.LocationOf(load), load.Align()
	}
	return w, true
}

func (r *recognizer) asCall(call *ir.Instr) (write, bool) {
	// The inline forms promise that no library is called.
	name := call.Intrinsic()
	bulk, ok := call.BulkAccess()
	if !ok || bulk.Volatile || strings.HasSuffix(name, ".inline") || call.NumBundles() > 0 {
		return write{}, false
	}
	w := write{in: call, dest: r.s.RecurrenceOf(bulk.Dest, r.loop), fill: bulk.Byte}
	length := r.s.OfIn(bulk.Length, r.loop)
	if w.dest == nil || !length.IsInvariant(r.loop) || w.fill != nil && !r.loop.IsInvariant(w.fill) {
		return write{}, false
	}
	alignOf := func(arg int) uint64 {
		align, _ := call.ArgAttr(arg, ir.AttrAlign)
		return align.Int
	}
	w.size, w.destAlign = r.s.ZExt(length, w.dest.Width()), alignOf(0)
	w.written = alias.Location{Ptr: bulk.Dest, Size: alias.Anywhere}
	if w.fill == nil {
		w.reader, w.read, w.sourceAlign = call, alias.Location{Ptr: bulk.Source, Size: alias.Anywhere}, alignOf(1)
	}
	return w, true
}

// byteOf returns the byte that all of an invariant value consists of, or nil.
func (r *recognizer) byteOf(v ir.Value) ir.Value {
	i8 := v.Type().Context().Int(8)
	c, isConst := v.(*ir.Const)
	switch {
	case v.Type() == i8 && r.loop.IsInvariant(v):
		return v
	case !isConst:
		return nil
	case c.IsZero():
		return ir.Zero(i8)
	case c.Kind() == ir.ConstSplat:
		return r.byteOf(c.Operands()[0])
	case c.Kind() != ir.ConstInt && c.Kind() != ir.ConstFloat || c.Type().Width()%8 != 0:
		return nil
	}
	bits := c.Bits()
	if bits.Width() > 8 && bits.LShr(8).Trunc(bits.Width()-8) != bits.Trunc(bits.Width()-8) {
		return nil
	}
	return ir.NewBits(i8, bits.Trunc(8))
}
