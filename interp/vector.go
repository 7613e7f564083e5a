package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// vectorIntrinsic executes the intrinsics that work across the lanes of vectors.
func (m *machine) vectorIntrinsic(name string, r *request) (value, bool) {
	if kind, isReduction := strings.CutPrefix(name, "vector.reduce."); isReduction {
		return m.reduce(kind, r)
	}
	t, x := r.site.Type(), r.args
	switch strings.TrimRight(name, "2345678") {
	case "vector.reverse":
		return m.byLane(t, func(i int) value { return x[0].elems()[len(x[0].elems())-1-i] }), true
	case "vector.interleave":
		return m.byLane(t, func(i int) value { return x[i%len(x)].elems()[i/len(x)] }), true
	case "vector.deinterleave":
		return m.byLane(t, func(part int) value {
			return m.byLane(t.At(0), func(i int) value { return x[0].elems()[i*int(t.Len())+part] })
		}), true
	case "vector.splice.left", "vector.splice.right":
		if !x[2].defined() || x[2].bits > t.Len() {
			return m.poisonOf(t), true
		}
		start := x[2].bits
		if name == "vector.splice.right" {
			start = t.Len() - start
		}
		return ofElems(slices.Concat(x[0].elems(), x[1].elems())[start:][:t.Len()]...), true
	case "vector.extract":
		return ofElems(x[0].elems()[x[1].bits:][:m.elemCount(t)]...), true
	case "vector.insert":
		elems := slices.Clone(x[0].elems())
		copy(elems[x[2].bits:], x[1].elems())
		return ofElems(elems...), true
	case "stepvector":
		return m.byLane(t, func(i int) value { return ofInt(apint.New(t.Elem().Width(), uint64(i))) }), true
	case "get.active.lane.mask":
		return m.byLane(t, func(i int) value {
			if result, ok := tainted(1, x...); ok {
				return result
			}
			index, carry := bits.Add64(x[0].bits, uint64(i), 0)
			return ofBool(carry == 0 && index < x[1].bits)
		}), true
	case "experimental.cttz.elts":
		first := slices.IndexFunc(x[0].elems(), func(lane value) bool { return lane != value{} })
		switch {
		case !x[0].defined() || first < 0 && x[1].bits != 0:
			return poison, true
		case first < 0:
			first = len(x[0].elems())
		}
		return ofInt(apint.New(t.Width(), uint64(first))), true
	case "experimental.vector.extract.last.active":
		if !x[1].defined() {
			return poison, true
		}
		result := x[2]
		for i, lane := range x[0].elems() {
			if x[1].elems()[i].bits != 0 {
				result = lane
			}
		}
		return result, true
	}
	return value{}, false
}

func (m *machine) byLane(t *ir.Type, lane func(i int) value) value {
	elems := make([]value, m.elemCount(t))
	for i := range elems {
		elems[i] = lane(i)
	}
	return ofElems(elems...)
}

var floatExtremes = map[string]string{"fmax": "maxnum", "fmin": "minnum", "fmaximum": "maximum", "fminimum": "minimum"}

// reduce combines the lanes in their order, after the start value if there is one.
func (m *machine) reduce(kind string, r *request) (total value, ok bool) {
	t, flags, lanes := r.site.Type(), r.site.Flags()&ir.FastMath, r.args[len(r.args)-1].elems()
	total = r.args[0]
	if len(r.args) == 1 {
		total, lanes = lanes[0], lanes[1:]
	}
	op := r.site.Traits().Op()
	_, isIntExtreme := extremes[kind]
	for _, lane := range lanes {
		switch {
		case isIntExtreme:
			total, _ = m.intIntrinsic(kind, t, t, []value{total, lane})
		case floatExtremes[kind] != "":
			total, _ = m.floatIntrinsic(floatExtremes[kind], flags, t, t, []value{total, lane})
		case op.IsBinary():
			total = m.binary(op, flags, t, total, lane)
		default:
			return value{}, false
		}
	}
	return total, true
}

// maskedIntrinsic executes the accesses that touch memory only for the lanes that a mask enables.
func (m *machine) maskedIntrinsic(name string, r *request) (value, bool) {
	switch x := r.args; name {
	case "masked.load", "masked.gather", "masked.expandload":
		t, elems := r.site.Type().Elem(), slices.Clone(x[2].elems())
		m.eachEnabled(t, x[0], x[1], name == "masked.expandload", func(lane int, size uint64, address value) {
			elems[lane] = m.load(t, size, address, 1)
		})
		return ofElems(elems...), true
	case "masked.store", "masked.scatter", "masked.compressstore":
		t := r.argType(0).Elem()
		m.eachEnabled(t, x[1], x[2], name == "masked.compressstore", func(lane int, size uint64, address value) {
			m.store(t, size, x[0].elems()[lane], address, 1)
		})
		return value{}, true
	}
	return value{}, false
}

// eachEnabled visits the enabled lanes in order. pointers is an address for each lane, or that of the first.
// If packed is set, the other lanes take no room. An address that breaks its align attribute is poison already.
func (m *machine) eachEnabled(elem *ir.Type, pointers, mask value, packed bool, visit func(lane int, size uint64, address value)) {
	size, isScattered := m.layout.StoreSize(elem), pointers.more != nil
	if !isScattered && m.width(elem)%8 != 0 {
		m.fail(Unsupported, "masked access to a vector of %s", elem)
	}
	next := pointers
	for lane, bit := range mask.elems() {
		enabled := m.known(bit, "a lane of the mask") != 0
		if isScattered {
			next = pointers.elems()[lane]
		}
		if enabled {
			visit(lane, size, next)
		}
		if enabled || !packed {
			next = advance(next, size)
		}
	}
}
