package interp

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// trial is one input to a comparison. Beyond the arguments it is chosen as the
// executions ask for it, so that memory holds what fits the loads from it.
type trial struct {
	random *rand.Rand
	style
	private        func(*ir.Variable) bool // or nil
	constants      []apint.Int             // that the function compares with
	args           []value
	choices        []choice
	pointers       []uint64         // to the inputs that others may overlap
	pure           map[string]value // results of calls without effects
	inputs         int
	isChoosingArgs bool
}

// style is how a trial leans. Chances are out of 16.
type style struct {
	small        int // counts lie below this
	least        int // those among the arguments reach this, so that unrolled and vectorised loops run
	wild         int // the chance of an edge value or of any value at all
	zero, null   int
	compared     int // the extra chance of a constant that the function compares with
	negative     int
	nearOverflow int // the chance of a count that starts just below the largest signed value
	overlap      int // the chance that a pointer points near an earlier one
	poison       int
	freshGlobals bool // variables hold their initialisers
}

var styles = []style{
	{small: 5},
	{small: 10, zero: 4, null: 1, freshGlobals: true},
	{small: 18, overlap: 6, zero: 1},
	{small: 4, zero: 8, null: 3, poison: 4},
	{small: 8, wild: 6, null: 1, zero: 1},
	{small: 35, wild: 1, overlap: 2, freshGlobals: true},
	{small: 3, zero: 12, null: 8, overlap: 4},
	{small: 6, wild: 12, poison: 2, overlap: 1},
	{small: 12, poison: 6, zero: 2},
	{small: 9, compared: 8},
	{small: 7, nearOverflow: 14},
	{small: 10, negative: 9, overlap: 10},
	{small: 3, zero: 12, poison: 7},
	{small: 24, least: 16},
	{small: 13, least: 8, overlap: 8},
	{small: 75, least: 33, overlap: 2},
	{small: 14, nearOverflow: 16},
}

// choice is a part of the input, for the report: memory at an address, or what a callee returned.
type choice struct {
	address uint64
	callee  string
	typ     *ir.Type
	value   value
}

func (t *trial) chance(outOf16 int) bool { return t.random.IntN(16) < outOf16 }

func pick[T any](t *trial, from []T) T { return from[t.random.IntN(len(from))] }

// comparedConstants returns the integers that a function's compares and switches mention.
func comparedConstants(f *ir.Function) []apint.Int {
	var found []apint.Int
	for in := range f.Instrs() {
		if in.Op() != ir.OpICmp && in.Op() != ir.OpSwitch {
			continue
		}
		for _, operand := range in.Operands() {
			if c, ok := ir.IntValue(operand); ok && !c.IsZero() {
				found = append(found, c)
			}
		}
	}
	return found
}

func (t *trial) integer(width int) apint.Int {
	nudge := apint.NewSigned(width, int64(t.random.IntN(4)+1)/2-1)
	switch {
	case t.least > 0 && t.isChoosingArgs:
		return apint.New(width, uint64(t.least+t.random.IntN(t.small-t.least)))
	case t.chance(t.zero):
		return apint.Zero(width)
	case len(t.constants) > 0 && t.chance(2+t.compared):
		return apint.NewSigned(width, pick(t, t.constants).Int64()).Add(nudge)
	case t.chance(t.nearOverflow):
		return apint.MaxSigned(width).Add(apint.NewSigned(width, int64(t.random.IntN(t.small)-t.small/2)))
	case t.chance(t.negative):
		return apint.NewSigned(width, -int64(t.random.IntN(t.small))-1)
	case !t.chance(t.wild):
		return apint.New(width, uint64(t.random.IntN(t.small)))
	case t.chance(5):
		return apint.NewSigned(width, t.random.Int64()-t.random.Int64())
	}
	edges := []apint.Int{apint.MinSigned(width), apint.MaxSigned(width), apint.AllOnes(width), apint.New(width, 255)}
	return pick(t, edges).Sub(apint.New(width, uint64(t.random.IntN(2)*t.random.IntN(t.small))))
}

func (t *trial) float() float64 {
	switch {
	case t.chance(t.zero):
		return math.Copysign(0, pick(t, []float64{1, -1}))
	case t.chance(t.wild / 2):
		return pick(t, []float64{math.Inf(1), math.Inf(-1), math.NaN(), 1e30, 0.1, -1e-30})
	}
	spread := t.small
	if t.least > 0 { // long sums are to stay exact
		spread = 4
	}
	return float64(t.random.IntN(6*spread)-2*spread) / 4
}

// An input object is large, and costs only what is touched. Pointers start a
// little way in, for code that steps back.
const (
	inputSize = 1 << 19
	inputLead = 1024
)

func (m *machine) newInput(name string, atLeast uint64) *object {
	if m.trial.inputs++; name == "" {
		name = "buffer" + apint.New(64, uint64(m.trial.inputs)).String()
	}
	size := min(inputSize, m.largestObject()-inputLead)
	o := &object{kind: isInput, name: name, size: inputLead + max(size, atLeast), fill: cell{state: unread}}
	o.lead = inputLead
	return m.newShared(o)
}

func (m *machine) choosePointer(p *promise, exclusive bool) value {
	t := m.trial
	if !p.nonNull && t.chance(t.null) {
		return value{}
	}
	if !exclusive && len(t.pointers) > 0 && t.chance(t.overlap) {
		near := t.pointers[len(t.pointers)-1]
		if t.chance(4) {
			near = pick(t, t.pointers)
		}
		offset := max(p.align, pick(t, []uint64{4, 8, 8, 16})) * uint64(t.random.IntN(1+t.random.IntN(t.small)))
		if offset <= inputLead && t.chance(8) {
			offset = -offset
		}
		return value{bits: near + offset}
	}
	o := m.newInput("", p.bytes)
	if o.exclusive = exclusive; !exclusive {
		t.pointers = append(t.pointers, o.base+o.lead)
	}
	return value{bits: o.base + o.lead}
}

// chooseValue returns a value of any type that keeps a promise, as far as that is easy.
func (m *machine) chooseValue(typ *ir.Type, p *promise, exclusive bool) value {
	t := m.trial
	return m.build(typ, func(typ *ir.Type) value {
		switch {
		case typ.IsPointer():
			m.width(typ)
			return m.choosePointer(p, exclusive)
		case typ.Kind() == ir.TypeFloat || typ.Kind() == ir.TypeDouble:
			return ofFloat(typ, t.float())
		}
		x := t.integer(m.width(typ))
		if typ.IsInt() && len(p.bounds) >= 2 && p.bounds[0] != p.bounds[1] && !p.allows(typ, ofInt(x)) {
			x = p.bounds[0].Add(x.URem(p.bounds[1].Sub(p.bounds[0])))
		}
		return ofInt(x)
	})
}

func (m *machine) chooseArgs(f *ir.Function) {
	m.trial.isChoosingArgs = true
	defer func() { m.trial.isChoosingArgs = false }()
	for _, param := range f.Params() {
		var p promise
		attrs := param.Attrs()
		p.addAttrs(attrs)
		own := attrs.Has(ir.AttrByVal) || attrs.Has(ir.AttrSRet) || attrs.Has(ir.AttrByRef) || attrs.Has(ir.AttrInAlloca)
		p.nonNull = p.nonNull || own
		arg := m.chooseValue(param.Type(), &p, own || attrs.Has(ir.AttrNoAlias))
		if o := m.objectAt(arg.bits); param.Type().IsPointer() && o != nil {
			o.readOnly = o.exclusive && (attrs.Has(ir.AttrReadOnly) || attrs.Has(ir.AttrReadNone))
			o.deadOnUnwind = o.deadOnUnwind || attrs.Has(ir.AttrDeadOnUnwind)
			o.deadOnReturn = o.deadOnReturn || attrs.Has(ir.AttrDeadOnReturn)
		}
		if !p.noUndef && !own && m.trial.chance(m.trial.poison) {
			arg = m.poisonOf(param.Type())
		}
		m.trial.args = append(m.trial.args, arg)
	}
}

func isUnread(c cell) bool { return c.state == unread }

// chooseContents fills in the bytes of an input that are read for the first time,
// as a value of type t unless that is nil. Later executions find the same bytes.
func (m *machine) chooseContents(o *object, offset uint64, cells []cell, t *ir.Type) {
	if !slices.ContainsFunc(cells, isUnread) {
		return
	}
	for end := int(offset) + len(cells); len(o.initial) < end; {
		o.initial = append(o.initial, cell{state: unread})
	}
	initial := o.initial[offset:][:len(cells)]
	if slices.ContainsFunc(initial, isUnread) {
		chosen := m.chooseCells(o.base+offset, len(cells), t)
		for i := range initial {
			if isUnread(initial[i]) {
				initial[i] = cell{data: chosen[i].data}
			}
		}
	}
	for i := range cells {
		if isUnread(cells[i]) {
			cells[i] = initial[i]
		}
	}
}

func (m *machine) chooseCells(address uint64, size int, t *ir.Type) []cell {
	chosen := make([]cell, size)
	var p promise
	if t != nil {
		if m.at != nil && m.at.Op() == ir.OpLoad {
			p.addMetadata(m.at)
		}
		v := m.chooseValue(t, &p, false)
		m.trial.choices = append(m.trial.choices, choice{address: address, typ: t, value: v})
		m.encode(t, v, chosen)
		return chosen
	}
	// Bytes that are only copied may be loaded as anything later.
	const typedBytes = 128
	ctx, word := m.module.Context(), m.pointerWidth/8
	for at := 0; at < size; {
		t, n := ctx.Int(8), 1
		if (address+uint64(at))%uint64(word) == 0 && at+word <= size {
			if t, n = ctx.Int(m.pointerWidth), word; at < typedBytes && m.trial.chance(6) {
				t = ctx.Ptr()
			}
		}
		m.encode(t, m.chooseValue(t, &p, false), chosen[at:at+n])
		at += n
	}
	return chosen
}
