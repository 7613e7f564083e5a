package interp

import "github.com/loopopt/loopopt/ir"

// exception is a C++ exception in flight, as the Itanium ABI has it.
type exception struct {
	object, typeInfo, destructor uint64
	rethrown                     bool
}

// typeID returns the selector of a type. It is the same in all functions, and positive.
func (m *machine) typeID(typeInfo uint64) value {
	slot, _ := m.split(typeInfo)
	return value{bits: uint64(uint32(slot + 2))}
}

// afterInvoke returns the successor of an invoke whose callee is done.
func (m *machine) afterInvoke(f *frame, invoke *ir.Instr) int {
	const normal, unwind = 0, 1
	if m.thrown == nil {
		return normal
	}
	pad := invoke.UnwindDest().FirstNonPhi()
	m.at = pad
	if t := pad.Type(); pad.Op() != ir.OpLandingPad || t.Len() != 2 || !t.At(0).IsPointer() || t.At(1).Width() != 32 {
		m.fail(Unsupported, "exception pads other than landingpad { ptr, i32 }")
	}
	// A comparison enters every pad, with a selector that inlining cannot change.
	selector, entered := m.typeID(m.thrown.typeInfo), true
	if m.trial == nil {
		selector, entered = m.match(pad)
	}
	if !entered {
		return leave
	}
	f.registers[pad.ID()], m.thrown = ofElems(value{bits: m.thrown.object}, selector), nil
	return unwind
}

func (m *machine) match(pad *ir.Instr) (selector value, entered bool) {
	for _, clause := range pad.Operands() {
		if !clause.Type().IsPointer() {
			m.fail(Unsupported, "exception filters")
		}
		caught := m.constant(clause).bits
		if caught == 0 || caught == m.thrown.typeInfo {
			return m.typeID(caught), true
		}
		if !m.isRootType(m.thrown.typeInfo) {
			m.fail(Unsupported, "catching by a base class")
		}
	}
	return value{}, pad.Has(ir.Cleanup)
}

// isRootType reports whether only the type itself catches an exception: a
// fundamental type, or a class without bases.
func (m *machine) isRootType(typeInfo uint64) bool {
	o := m.objectAt(typeInfo)
	if o == nil {
		return false
	}
	v, ok := o.source.(*ir.Variable)
	return ok && (len(v.Name()) == len("_ZTIi") || v.Init != nil && v.ValueType().Len() <= 2)
}

func (m *machine) resume(t *ir.Type, landed value) {
	if t.Len() != 2 {
		m.fail(Unsupported, "exception pads other than landingpad { ptr, i32 }")
	}
	m.thrown = m.exceptionAt(landed.elems()[0])
}

func (m *machine) exceptionAt(pointer value) *exception {
	e := m.exceptions[m.known(pointer, "the exception")]
	if e == nil {
		m.fail(Undefined, "something that is no exception is treated as one")
	}
	return e
}

func (m *machine) throw(e *exception) {
	if m.exceptions == nil {
		m.exceptions = map[uint64]*exception{}
	}
	m.exceptions[e.object], m.thrown = e, e
}

// exceptionRuntime is the part of the C++ runtime that throw and catch call.
func (m *machine) exceptionRuntime(name string, x []value) (result value, ok bool) {
	h := m.host
	switch {
	case name == "__cxa_allocate_exception" && len(x) == 1:
		return m.malloc(x[0]), true
	case name == "__cxa_free_exception" && len(x) == 1:
		m.free(x[0])
	case name == "__cxa_throw" && len(x) == 3:
		m.throw(&exception{object: m.known(x[0], "the exception"), typeInfo: x[1].bits, destructor: x[2].bits})
	case name == "__cxa_begin_catch" && len(x) == 1:
		h.caught = append(h.caught, m.exceptionAt(x[0]))
		return x[0], true
	case name == "__cxa_rethrow" && len(h.caught) > 0:
		m.thrown = h.caught[len(h.caught)-1]
		m.thrown.rethrown = true
	case name == "__cxa_end_catch" && len(h.caught) > 0:
		e := h.caught[len(h.caught)-1]
		if h.caught = h.caught[:len(h.caught)-1]; e.rethrown {
			e.rethrown = false
			break
		}
		if e.destructor != 0 {
			m.callBack(value{bits: e.destructor}, value{bits: e.object})
		}
		delete(m.exceptions, e.object)
		m.free(value{bits: e.object})
	default:
		return value{}, false
	}
	return value{}, true
}
