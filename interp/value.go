package interp

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// value is what a register holds. Its type is known from the instruction.
type value struct {
	bits   uint64 // a scalar of up to 64 bits, zero-extended
	undef  uint64 // which of the bits are undefined; for a wider scalar, whether any is
	poison bool
	more   *parts
}

// parts is immutable: the elements of a vector or aggregate, or a wide scalar.
type parts struct {
	elems       []value
	bits, undef apint.Int
}

var poison = value{poison: true}

// maxElems bounds the vectors and aggregates that registers hold.
const maxElems = 1 << 16

func ofBool(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

func ofInt(x apint.Int) value {
	if x.Width() <= 64 {
		return value{bits: x.Uint64()}
	}
	return value{more: &parts{bits: x, undef: apint.Zero(x.Width())}}
}

// partly returns the scalar whose bits under the mask are undefined.
func partly(x, mask apint.Int) value {
	if x = x.And(mask.Not()); x.Width() <= 64 {
		return value{bits: x.Uint64(), undef: mask.Uint64()}
	}
	return value{undef: ofBool(!mask.IsZero()).bits, more: &parts{bits: x, undef: mask}}
}

func undefOfWidth(width int) value { return partly(apint.Zero(width), apint.AllOnes(width)) }

func ofElems(elems ...value) value { return value{more: &parts{elems: elems}} }

func (v value) int(width int) apint.Int {
	if v.more != nil {
		return v.more.bits
	}
	return apint.New(width, v.bits)
}

func (v value) mask(width int) apint.Int {
	if v.more != nil {
		return v.more.undef
	}
	return apint.New(width, v.undef)
}

func (v value) elems() []value { return v.more.elems }

// withElem returns a copy of a vector or aggregate with one element replaced.
func (v value) withElem(i uint64, elem value) value {
	elems := slices.Clone(v.elems())
	elems[i] = elem
	return ofElems(elems...)
}

// defined reports whether no part of the value is poison or undefined.
func (v value) defined() bool {
	if v.more != nil && slices.ContainsFunc(v.more.elems, func(e value) bool { return !e.defined() }) {
		return false
	}
	return !v.poison && v.undef == 0
}

func (v value) float(t *ir.Type) float64 {
	if t.Kind() == ir.TypeFloat {
		return float64(math.Float32frombits(uint32(v.bits)))
	}
	return math.Float64frombits(v.bits)
}

func ofFloat(t *ir.Type, x float64) value {
	if t.Kind() == ir.TypeFloat {
		return value{bits: uint64(math.Float32bits(float32(x)))}
	}
	return value{bits: math.Float64bits(x)}
}

func hasElems(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() }

// width returns the bits of a scalar type.
func (m *machine) width(t *ir.Type) int {
	switch {
	case t.IsPointer():
		if space := t.AddrSpace(); space != 0 && m.layout.PointerWidth(space) != m.pointerWidth {
			m.fail(Unsupported, "pointers of several sizes")
		}
		return m.pointerWidth
	case t.Kind() == ir.TypeTarget || t.Kind() == ir.TypeX86AMX:
		m.fail(Unsupported, "the type %s", t)
	}
	return max(1, t.Width())
}

func (m *machine) elemCount(t *ir.Type) int {
	if t.IsScalable() {
		m.fail(Unsupported, "scalable vectors")
	}
	if t.Len() > maxElems {
		m.fail(Limit, "a value of more than %d elements", maxElems)
	}
	m.spend(t.Len())
	return int(t.Len())
}

// build returns a value of any type, with each scalar in it from leaf.
func (m *machine) build(t *ir.Type, leaf func(*ir.Type) value) value {
	if !hasElems(t) {
		return leaf(t)
	}
	elems := make([]value, m.elemCount(t))
	for i := range elems {
		elems[i] = m.build(t.At(uint64(i)), leaf)
	}
	return ofElems(elems...)
}

// rebuild returns v with each scalar in it passed through leaf.
func rebuild(t *ir.Type, v value, leaf func(*ir.Type, value) value) value {
	if !hasElems(t) {
		return leaf(t, v)
	}
	elems := make([]value, len(v.elems()))
	for i, elem := range v.elems() {
		elems[i] = rebuild(t.At(uint64(i)), elem, leaf)
	}
	return ofElems(elems...)
}

func (m *machine) poisonOf(t *ir.Type) value {
	return m.build(t, func(*ir.Type) value { return poison })
}

func (m *machine) undefOf(t *ir.Type) value {
	return m.build(t, func(t *ir.Type) value { return undefOfWidth(m.width(t)) })
}

func (m *machine) zeroOf(t *ir.Type) value {
	return m.build(t, func(t *ir.Type) value { return ofInt(apint.Zero(m.width(t))) })
}

// lanes applies a scalar operation to each lane of vectors. A scalar among the
// operands serves all lanes.
func (m *machine) lanes(t *ir.Type, operands []value, scalar func(lane []value) value) value {
	if !t.IsVector() {
		return scalar(operands)
	}
	result, lane := make([]value, m.elemCount(t)), make([]value, len(operands))
	for i := range result {
		for k, operand := range operands {
			if lane[k] = operand; operand.more != nil && operand.more.elems != nil {
				lane[k] = operand.elems()[i]
			}
		}
		result[i] = scalar(lane)
	}
	return ofElems(result...)
}

// tainted returns the result of an operation of which an operand is poison or
// undefined. ok is false if all are defined.
func tainted(width int, operands ...value) (result value, ok bool) {
	for _, operand := range operands {
		if operand.poison {
			return poison, true
		}
		ok = ok || operand.undef != 0
	}
	if ok {
		result = undefOfWidth(width)
	}
	return result, ok
}
