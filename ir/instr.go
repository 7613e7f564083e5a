package ir

import (
	"math/bits"
	"slices"
)

// Instr is an instruction of any opcode. [Opcode] lists the operands of each.
// Make one with a [Builder].
type Instr struct {
	local
	op         Opcode
	subop      uint8 // predicate, RMWOp, or failure ordering
	alignLog   uint8 // log2 of the alignment, plus one
	room       capacity
	flags      Flags
	slots      *Use // the first operand
	block      *Block
	order      uint64 // ascends along the block
	prev, next *Instr
	elemType   *Type // also the signature of a call
	attrs      *AttrList
	extra      *instrExtra
}

// instrExtra holds what a minority of instructions have. Only incoming and index are changed in place.
type instrExtra struct {
	incoming []*Block
	index    phiIndex
	rare     *instrRare
	bundled  uint32 // how many operands the bundles have
	callConv CallConv
	ordering Ordering
}

// instrRare holds what few instructions have. It is immutable, and copies share it.
type instrRare struct {
	indices   []uint32
	bundles   []bundleSpan
	syncScope string
}

var nothingRare instrRare

func (in *Instr) ensureExtra() *instrExtra {
	if in.extra == nil {
		in.extra = new(instrExtra)
	}
	return in.extra
}

func (in *Instr) rare() *instrRare {
	if in.extra == nil || in.extra.rare == nil {
		return &nothingRare
	}
	return in.extra.rare
}

// changeRare gives the instruction a copy of its own to change.
func (in *Instr) changeRare() *instrRare {
	own := new(*in.rare())
	in.ensureExtra().rare = own
	return own
}

// NewInstr returns an instruction of f that is in no block yet. Nothing is
// checked, and an operand may be nil until it is known. It serves readers and
// cloners; a [Builder] is more convenient. Make a phi without operands and use
// AddIncoming.
func (f *Function) NewInstr(op Opcode, typ *Type, operands ...Value) *Instr {
	in := f.allocInstr(op, typ, len(operands))
	for i, v := range operands {
		in.SetOperand(i, v)
	}
	if op == OpPhi {
		in.extra = newPhiExtra(len(operands))
		in.extra.reindex()
	}
	return in
}

// newPhiExtra takes one allocation for the two entries that most phis have.
func newPhiExtra(entries int) *instrExtra {
	if entries > 2 {
		return &instrExtra{incoming: make([]*Block, entries)}
	}
	both := new(struct {
		instrExtra
		few [2]*Block
	})
	both.incoming = both.few[:entries]
	return &both.instrExtra
}

func (f *Function) allocInstr(op Opcode, typ *Type, operands int) *Instr {
	in := f.blankInstr(operands)
	in.typ, in.fn, in.id, in.op = typ, f, f.valueCount, op
	f.valueCount++
	for i := range operands {
		in.OperandUse(i).user = in
	}
	return in
}

// CloneInstr returns a copy of src that belongs to f and is in no block yet,
// without src's name and debug records. Operands and incoming blocks pass
// through remap, unless that is nil. src may be of another function, which is
// only read.
func (f *Function) CloneInstr(src *Instr, remap func(Value) Value) *Instr {
	in := f.allocInstr(src.op, src.typ, src.NumOperands())
	in.subop, in.alignLog, in.flags, in.elemType, in.attrs = src.subop, src.alignLog, src.flags, src.elemType, src.attrs
	in.CopyMetadata(src)
	for i := range src.NumOperands() {
		v := src.Operand(i)
		if remap != nil {
			v = remap(v)
		}
		in.SetOperand(i, v)
	}
	switch {
	case src.op == OpPhi:
		in.extra = newPhiExtra(len(src.extra.incoming))
		for i, b := range src.extra.incoming {
			if remap != nil {
				b = remap(b).(*Block)
			}
			in.extra.incoming[i] = b
		}
		in.extra.reindex()
	case src.extra != nil:
		*in.ensureExtra() = *src.extra
	}
	return in
}

// Op returns the opcode.
func (in *Instr) Op() Opcode { return in.op }

// Named sets the name, unless the instruction is void, and returns the instruction.
func (in *Instr) Named(name string) *Instr {
	if !in.typ.IsVoid() {
		in.SetName(name)
	}
	return in
}

// SetType changes the result type, for passes that remap types.
func (in *Instr) SetType(t *Type) { in.typ = t }

// Flags returns the instruction's flags.
func (in *Instr) Flags() Flags { return in.flags }

// Has reports whether the instruction has all the given flags.
func (in *Instr) Has(flags Flags) bool { return in.flags&flags == flags }

// SetFlags replaces the flags.
func (in *Instr) SetFlags(flags Flags) {
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	in.flags = flags
}

// With adds flags and returns the instruction.
func (in *Instr) With(flags Flags) *Instr {
	in.SetFlags(in.flags | flags)
	return in
}

// Predicate returns the relation of an icmp or fcmp.
func (in *Instr) Predicate() Predicate { return Predicate(in.subop) }

// SetPredicate changes the relation of an icmp or fcmp.
func (in *Instr) SetPredicate(p Predicate) { in.subop = uint8(p) }

// ElemType returns the type that an alloca allocates or a getelementptr indexes.
func (in *Instr) ElemType() *Type { return in.elemType }

// SetElemType changes the type that an alloca allocates or a getelementptr indexes.
func (in *Instr) SetElemType(t *Type) { in.elemType = t }

// Align returns the alignment in bytes of an alloca or a memory access; 0 if unset.
func (in *Instr) Align() uint64 { return 1 << in.alignLog >> 1 }

// SetAlign sets the alignment, a power of two.
func (in *Instr) SetAlign(bytes uint64) { in.alignLog = uint8(bits.Len64(bytes)) }

// Address returns the address operand of a load, store, cmpxchg or atomicrmw,
// and nil for other instructions.
func (in *Instr) Address() Value {
	switch in.op {
	case OpLoad, OpCmpXchg, OpAtomicRMW:
		return in.Operand(0)
	case OpStore:
		return in.Operand(1)
	}
	return nil
}

// AccessType returns the type of what a load, store, cmpxchg or atomicrmw reads or writes,
// and nil for other instructions.
func (in *Instr) AccessType() *Type {
	switch in.op {
	case OpLoad:
		return in.Type()
	case OpStore:
		return in.Operand(0).Type()
	case OpCmpXchg, OpAtomicRMW:
		return in.Operand(1).Type()
	}
	return nil
}

// IsStaticAlloca reports whether this is an alloca of constant size in the entry block.
func (in *Instr) IsStaticAlloca() bool {
	if in.op != OpAlloca || in.block != in.fn.first || in.Has(InAlloca) {
		return false
	}
	_, constant := IntValue(in.Operand(0))
	return constant
}

// Ordering returns the atomic ordering; on success, for a cmpxchg.
func (in *Instr) Ordering() Ordering {
	if in.extra == nil {
		return NotAtomic
	}
	return in.extra.ordering
}

// SetOrdering changes the atomic ordering.
func (in *Instr) SetOrdering(o Ordering) {
	if o != in.Ordering() {
		in.ensureExtra().ordering = o
	}
}

// FailureOrdering returns the ordering of a cmpxchg that fails.
func (in *Instr) FailureOrdering() Ordering { return Ordering(in.subop) }

// SetFailureOrdering changes the ordering of a cmpxchg that fails.
func (in *Instr) SetFailureOrdering(o Ordering) { in.subop = uint8(o) }

// RMWOp returns the operation of an atomicrmw.
func (in *Instr) RMWOp() RMWOp { return RMWOp(in.subop) }

// SetRMWOp changes the operation of an atomicrmw.
func (in *Instr) SetRMWOp(op RMWOp) { in.subop = uint8(op) }

// SyncScope returns the synchronisation scope of an atomic; "" is the whole system.
func (in *Instr) SyncScope() string { return in.rare().syncScope }

// SetSyncScope changes the synchronisation scope.
func (in *Instr) SetSyncScope(scope string) {
	if scope != in.SyncScope() {
		in.changeRare().syncScope = scope
	}
}

// Indices returns the path of an extractvalue or insertvalue. It is read-only.
func (in *Instr) Indices() []uint32 { return in.rare().indices }

// SetIndices changes the path of an extractvalue or insertvalue.
func (in *Instr) SetIndices(indices ...uint32) { in.changeRare().indices = slices.Clone(indices) }

// SameOperation reports whether two instructions do the same to their operands.
// Operands, incoming blocks, metadata, and flags that only permit optimisation
// (PoisonFlags, FastMath) may differ.
func (in *Instr) SameOperation(other *Instr) bool {
	return in.op == other.op && in.typ == other.typ && in.NumOperands() == other.NumOperands() && in.subop == other.subop &&
		in.alignLog == other.alignLog && in.Ordering() == other.Ordering() && in.elemType == other.elemType &&
		(in.flags^other.flags)&^(PoisonFlags|FastMath) == 0 && in.attrs == other.attrs &&
		in.CallConv() == other.CallConv() && in.SyncScope() == other.SyncScope() &&
		slices.Equal(in.Indices(), other.Indices()) && slices.Equal(in.bundleSpans(), other.bundleSpans())
}
