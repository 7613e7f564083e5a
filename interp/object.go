package interp

import (
	"strconv"

	"github.com/loopopt/loopopt/ir"
)

// addressSpace gives each object a range of addresses to itself, so that an
// address tells its object. From the top, an address is a slot, whether the
// object is shared, the slot's generation, and an offset.
type addressSpace struct {
	pointerWidth               int
	offsetBits, generationBits int
}

func newAddressSpace(pointerWidth int) addressSpace {
	if pointerWidth == 64 {
		return addressSpace{64, 32, 9}
	}
	return addressSpace{pointerWidth, 18, 1}
}

func (a addressSpace) largestObject() uint64 { return 1 << (a.offsetBits - 1) }

func (a addressSpace) split(address uint64) (slot uint64, shared bool) {
	id := address >> (a.offsetBits + a.generationBits)
	return id>>1 - 1, id&1 != 0
}

type objectKind uint8

const (
	onStack objectKind = iota
	onHeap
	isGlobal
	isInput
	isCode // a function or a block
)

// object is one allocation.
type object struct {
	kind       objectKind
	base, size uint64
	slot       uint64
	generation uint64
	born       uint64
	freed      bool
	dormant    bool // outside its lifetime markers
	readOnly   bool
	source     ir.Value // the global, block or alloca
	name       string   // of an input

	cells       []cell      // up to the last byte touched
	fill        cell        // the others
	init        ir.Constant // to be written when the object is first touched
	initialised bool
	watched
}

// cell is a byte of memory.
type cell struct {
	data, undef byte
	state       cellState
}

type cellState uint8

const (
	plain cellState = iota
	poisoned
	unread // part of an input, to be chosen when it is first needed
)

var undefCell = cell{undef: 0xff}

func (o *object) isShared() bool { return o.kind >= isGlobal }

func (o *object) String() string {
	switch source := o.source.(type) {
	case ir.Global:
		return "@" + source.Name()
	case ir.Local:
		return ir.NewLocalNames(source.Func()).Of(source)
	}
	if o.name != "" {
		return o.name
	}
	return [...]string{"a stack object", "a heap object"}[o.kind] + " of " + strconv.FormatUint(o.size, 10) + " bytes"
}

// place gives an object its address. The salt of a machine moves its local objects.
func (m *machine) place(o *object, align uint64) {
	if m.pointerWidth != 64 && m.pointerWidth != 32 {
		m.fail(Unsupported, "pointers of %d bits", m.pointerWidth)
	}
	quarter := uint64(1) << (m.offsetBits - 2)
	if o.size > m.largestObject() || align > quarter/256 {
		m.fail(Limit, "an object of more than %d bytes", m.largestObject())
	}
	id, offset := (o.slot+1)<<1, quarter
	if o.isShared() {
		id |= 1
	} else if m.salt != 0 {
		offset += align * ((o.born*m.salt + m.salt>>8) % 251)
	}
	if id>>(m.pointerWidth-1-m.offsetBits-m.generationBits) != 0 {
		m.fail(Limit, "more than %d objects", o.slot)
	}
	o.base = (id<<m.generationBits|o.generation&(1<<m.generationBits-1))<<m.offsetBits | offset
}

func (m *machine) newShared(o *object) *object {
	if last := len(m.freeShared) - 1; last >= 0 {
		o.slot, m.freeShared = m.freeShared[last], m.freeShared[:last]
	} else {
		o.slot, m.shared = uint64(len(m.shared)), append(m.shared, nil)
	}
	m.place(o, 1)
	m.shared[o.slot] = o
	return o
}

// newLocal returns a stack or heap object full of undefined bytes.
func (m *machine) newLocal(kind objectKind, size, align uint64, source ir.Value) *object {
	var o *object
	if last := len(m.freeSlots) - 1; last >= 0 {
		o, m.freeSlots = m.freeSlots[last], m.freeSlots[:last]
	} else {
		o = &object{slot: uint64(len(m.locals))}
		m.locals = append(m.locals, o)
	}
	m.born++
	o.kind, o.size, o.source, o.born, o.fill = kind, size, source, m.born, undefCell
	o.freed, o.dormant, o.cells, o.accesses = false, false, o.cells[:0], nil
	o.generation++
	m.place(o, align)
	if kind == onStack {
		m.stack = append(m.stack, o)
	}
	return o
}

func (m *machine) release(o *object) {
	const keptCells = 256
	m.memory -= min(m.memory, uint64(len(o.cells)))
	if o.freed = true; o.isShared() {
		return
	}
	if cap(o.cells) > keptCells {
		o.cells = nil
	}
	m.freeSlots = append(m.freeSlots, o)
}

// popStack releases the stack objects above a height.
func (m *machine) popStack(height int) {
	for len(m.stack) > height {
		m.release(m.stack[len(m.stack)-1])
		m.stack = m.stack[:len(m.stack)-1]
	}
}

// slotOf returns the object that now has the slot of an address, or nil.
func (m *machine) slotOf(address uint64) *object {
	slot, shared := m.split(address)
	table := m.locals
	if shared {
		table = m.shared
	}
	if slot < uint64(len(table)) {
		return table[slot]
	}
	return nil
}

// objectAt returns the object in whose range an address lies, or nil.
func (m *machine) objectAt(address uint64) *object {
	if o := m.slotOf(address); o != nil && o.base>>m.offsetBits == address>>m.offsetBits {
		return o
	}
	return nil
}

func (o *object) holds(address, size uint64) bool {
	offset := address - o.base
	return offset <= o.size && size <= o.size-offset
}

// globalObject returns the object of a global variable, a function or a block.
func (m *machine) globalObject(source ir.Value) *object {
	if o := m.globals[source]; o != nil {
		return o
	}
	o := &object{kind: isCode, source: source, readOnly: true}
	if v, ok := source.(*ir.Variable); ok {
		o.kind, o.size, o.readOnly = isGlobal, m.layout.AllocSize(v.ValueType()), v.IsConstant
		if v.IsDeclaration() { // the definition may be larger
			o.size = max(o.size, 4096)
		}
		m.resetGlobal(o)
	}
	m.globals[source] = m.newShared(o)
	return o
}

// resetGlobal gives a variable the contents that it has before the execution.
func (m *machine) resetGlobal(o *object) {
	v := o.source.(*ir.Variable)
	o.cells, o.fill, o.init, o.initialised = nil, cell{state: unread}, nil, false
	o.exclusive = m.trial != nil && m.trial.private != nil && m.trial.private(v)
	if m.trial == nil || v.HasDefinitiveInit() && (v.IsConstant || o.exclusive || m.trial.freshGlobals) {
		if o.init = v.Init; v.Init != nil {
			o.fill = cell{}
		}
	}
}
