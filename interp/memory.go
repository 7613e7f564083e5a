package interp

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// locate checks an access, and returns its object and offset.
func (m *machine) locate(pointer value, size, align uint64, write bool) (*object, uint64) {
	address := m.known(pointer, "the address")
	o := m.objectAt(address)
	if o == nil || o.freed || !o.holds(address, size) || address&(max(align, 1)-1) != 0 || write && (o.readOnly || o.dormant) {
		m.badAccess(address, size, align, write)
	}
	if m.trial != nil {
		m.noteAccess(o, address-o.base, size, write)
	}
	return o, address - o.base
}

func (m *machine) badAccess(address, size, align uint64, write bool) {
	what := "read"
	if write {
		what = "write"
	}
	switch o := m.objectAt(address); {
	case address == 0:
		m.fail(Undefined, "%s through a null pointer", what)
	case o == nil && m.slotOf(address) == nil:
		m.fail(Undefined, "%s at %#x, where no object is", what, address)
	case o == nil || o.freed || o.dormant && write:
		m.fail(Undefined, "%s of an object whose lifetime has ended", what)
	case !o.holds(address, size):
		m.fail(Undefined, "%s of %d bytes at offset %d, outside %s", what, size, int64(address-o.base), o)
	case write && o.readOnly:
		m.fail(Undefined, "write to %s, which is read-only", o)
	case m.host == nil || !m.host.hasMisaligned:
		fault := &Error{Undefined, fmt.Sprintf("%s at offset %d of %s, which is not aligned to %d", what, address-o.base, o, align), m.at}
		if m.host == nil || m.host.misaligned == nil {
			panic(stop{err: fault})
		}
		m.host.hasMisaligned = true
		m.host.misaligned(fault)
	}
}

// span returns bytes of an object, to be read or changed.
func (m *machine) span(o *object, offset, size uint64) []cell {
	if offset+size > uint64(len(o.cells)) {
		m.extend(o, offset+size)
	}
	return o.cells[offset : offset+size]
}

func (m *machine) extend(o *object, length uint64) {
	if init := o.init; init != nil {
		o.init = nil
		m.prepare(func() { m.initialise(o, 0, init) })
		o.initialised = true
	}
	have := len(o.cells)
	if length <= uint64(have) {
		return
	}
	if m.memory += length - uint64(have); m.memory > m.maxMemory {
		m.fail(Limit, "more than %d bytes of memory", m.maxMemory)
	}
	o.cells = slices.Grow(o.cells, int(length)-have)[:length]
	for i := have; i < len(o.cells); i++ {
		o.cells[i] = o.fill
	}
}

// initialise writes a constant into an object that is full of zeros.
func (m *machine) initialise(o *object, offset uint64, init ir.Constant) {
	t := init.Type()
	switch c, _ := init.(*ir.Const); {
	case c != nil && c.IsZero():
	case c != nil && c.IsUndefined():
		fillCells(m.span(o, offset, m.layout.StoreSize(t)), undefCell)
	case c != nil && t.IsAggregate():
		for i := range t.Len() {
			m.initialise(o, offset+m.offsetOf(t, i), c.Elem(i))
		}
	default:
		v := m.constant(init)
		m.encode(t, v, m.span(o, offset, m.layout.StoreSize(t)))
	}
}

func fillCells(cells []cell, with cell) {
	for i := range cells {
		cells[i] = with
	}
}

// offsetOf returns where member i of a struct, an array or a vector of whole bytes lies.
func (m *machine) offsetOf(t *ir.Type, i uint64) uint64 {
	switch t.Kind() {
	case ir.TypeStruct:
		return m.layout.FieldOffset(t, int(i))
	case ir.TypeVector:
		return i * m.layout.StoreSize(t.Elem())
	}
	return i * m.layout.AllocSize(t.Elem())
}

// packedAs returns the integer type that a vector of sub-byte elements is stored as, or nil.
func (m *machine) packedAs(t *ir.Type) *ir.Type {
	if t.IsVector() && m.width(t.Elem())%8 != 0 {
		return t.Context().Int(m.elemCount(t) * m.width(t.Elem()))
	}
	return nil
}

// load reads a value. size is the store size of its type.
func (m *machine) load(t *ir.Type, size uint64, pointer value, align uint64) value {
	o, offset := m.locate(pointer, size, align, false)
	if o.dormant {
		return m.poisonOf(t)
	}
	return m.decode(t, m.settle(o, offset, size, t))
}

func (m *machine) store(t *ir.Type, size uint64, v, pointer value, align uint64) {
	o, offset := m.locate(pointer, size, align, true)
	m.encode(t, v, m.span(o, offset, size))
	m.publish(v)
}

// settle returns bytes to be read, as a value of type t unless that is nil.
func (m *machine) settle(o *object, offset, size uint64, t *ir.Type) []cell {
	cells := m.span(o, offset, size)
	if o.fill.state == unread {
		if m.trial == nil {
			m.fail(Unsupported, "the external variable %s", o)
		}
		m.chooseContents(o, offset, cells, t)
	}
	return cells
}

// significance returns which byte of a scalar, from the lowest, cell i of n holds.
func (m *machine) significance(i, n int) int {
	if m.layout.IsBigEndian() {
		return n - 1 - i
	}
	return i
}

func (m *machine) decode(t *ir.Type, cells []cell) value {
	if hasElems(t) {
		if packed := m.packedAs(t); packed != nil {
			return m.bitcast(packed, t, m.decode(packed, cells))
		}
		elems := make([]value, m.elemCount(t))
		for i := range elems {
			elem := t.At(uint64(i))
			elems[i] = m.decode(elem, cells[m.offsetOf(t, uint64(i)):][:m.layout.StoreSize(elem)])
		}
		return ofElems(elems...)
	}
	width := m.width(t)
	if len(cells) > 8 {
		return m.decodeWide(width, cells)
	}
	var v value
	for i, c := range cells {
		shift := 8 * m.significance(i, len(cells))
		v.bits |= uint64(c.data) << shift
		v.undef |= uint64(c.undef) << shift
		v.poison = v.poison || c.state == poisoned
	}
	keep := ^uint64(0) >> (64 - width)
	v.bits, v.undef = v.bits&keep, v.undef&keep
	return v
}

func (m *machine) decodeWide(width int, cells []cell) value {
	bits, undef := make([]uint64, (len(cells)+7)/8), make([]uint64, (len(cells)+7)/8)
	for i, c := range cells {
		if c.state == poisoned {
			return poison
		}
		at := m.significance(i, len(cells))
		bits[at/8] |= uint64(c.data) << (at % 8 * 8)
		undef[at/8] |= uint64(c.undef) << (at % 8 * 8)
	}
	return partly(apint.FromWords(width, bits), apint.FromWords(width, undef))
}

func (m *machine) encode(t *ir.Type, v value, cells []cell) {
	switch {
	case hasElems(t):
		if packed := m.packedAs(t); packed != nil {
			m.encode(packed, m.bitcast(t, packed, v), cells)
			return
		}
		fillCells(cells, undefCell)
		for i, elem := range v.elems() {
			at := t.At(uint64(i))
			m.encode(at, elem, cells[m.offsetOf(t, uint64(i)):][:m.layout.StoreSize(at)])
		}
	case v.poison:
		fillCells(cells, cell{state: poisoned})
	case v.more == nil:
		for i := range cells {
			shift := 8 * m.significance(i, len(cells))
			cells[i] = cell{data: byte(v.bits >> shift), undef: byte(v.undef >> shift)}
		}
	default:
		bits, undef := v.more.bits.Words(), v.more.undef.Words()
		for i := range cells {
			at := m.significance(i, len(cells))
			cells[i] = cell{data: byte(bits[at/8] >> (at % 8 * 8)), undef: byte(undef[at/8] >> (at % 8 * 8))}
		}
	}
}

// readCells returns the bytes at a pointer, for copying or inspection.
func (m *machine) readCells(pointer value, size uint64) []cell {
	if size == 0 {
		return nil
	}
	o, offset := m.locate(pointer, size, 1, false)
	m.spend(size / 16)
	if o.dormant {
		return slices.Repeat([]cell{{state: poisoned}}, len(m.span(o, offset, size)))
	}
	return m.settle(o, offset, size, nil)
}

// writeCells returns the bytes at a pointer, to be overwritten.
func (m *machine) writeCells(pointer value, size uint64) []cell {
	if size == 0 {
		return nil
	}
	o, offset := m.locate(pointer, size, 1, true)
	m.spend(size / 16)
	return m.span(o, offset, size)
}

func (m *machine) copyMemory(to, from value, size uint64, mayOverlap bool) {
	source := m.readCells(from, size)
	if distance := max(to.bits, from.bits) - min(to.bits, from.bits); !mayOverlap && 0 < distance && distance < size {
		m.fail(Undefined, "memcpy of overlapping memory")
	}
	copy(m.writeCells(to, size), source)
}

func (m *machine) setMemory(to, with value, size uint64) {
	c := cell{data: byte(with.bits), undef: byte(with.undef)}
	if with.poison {
		c = cell{state: poisoned}
	}
	fillCells(m.writeCells(to, size), c)
}

func advance(pointer value, bytes uint64) value {
	pointer.bits += bytes
	return pointer
}
