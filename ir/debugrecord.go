package ir

import "iter"

// RecordKind tells the debug records apart.
type RecordKind uint8

// The kinds of debug record.
const (
	RecordValue RecordKind = iota
	RecordDeclare
	RecordAssign
	RecordLabel
	RecordDeclareValue
)

// String returns the record's keyword without the #, or "" if there is no such kind.
func (k RecordKind) String() string {
	return keyword([]string{"dbg_value", "dbg_declare", "dbg_assign", "dbg_label", "dbg_declare_value"}, k)
}

// DebugRecord says where a source variable is, or marks a source label, just
// ahead of an instruction. Its operands follow ReplaceAllUses but are no uses.
//
// The operands are the values of the location, then the address for a
// RecordAssign. Metadata in such a place, as in #dbg_value(!{}, ...), is a
// [MetadataOperand].
type DebugRecord struct {
	Kind RecordKind
	// IsArgList says that the location is a !DIArgList, with any number of values.
	IsArgList bool
	// Variable is the DILocalVariable, or the DILabel.
	Variable, Expr, Loc *Metadata
	// AssignID and AddressExpr belong to a RecordAssign.
	AssignID, AddressExpr *Metadata

	fn         *Function
	ops        []debugUse
	list       *recordList
	prev, next *DebugRecord
}

type debugUse struct {
	val    Value
	record *DebugRecord
	next   *debugUse
	prev   **debugUse
}

func (u *debugUse) set(v Value) {
	if u.prev != nil {
		if *u.prev = u.next; u.next != nil {
			u.next.prev = u.prev
		}
		u.next, u.prev = nil, nil
	}
	if u.val = v; v == nil {
		return
	}
	if l := v.asLocal(); l != nil && l.fn == u.record.fn {
		head := &l.note().debugUses
		if u.next, u.prev = *head, head; u.next != nil {
			u.next.prev = &u.next
		}
		*head = u
	}
}

func (l *local) replaceDebugUses(with Value) {
	for l.HasDebugUsers() {
		l.notes.debugUses.set(with)
	}
}

// recordList is the records ahead of one instruction, or at the end of a block
// that lacks its last one. Records point to the list, so it changes hands cheaply.
type recordList struct {
	instr       *Instr
	block       *Block // only while instr is nil
	first, last *DebugRecord
	count       int
}

// NewDebugRecord returns a record of f that hangs on no instruction yet.
func (f *Function) NewDebugRecord(kind RecordKind, operands ...Value) *DebugRecord {
	r := f.allocRecord(len(operands))
	r.Kind = kind
	for i, v := range operands {
		r.ops[i].set(v)
	}
	return r
}

func (f *Function) allocRecord(operands int) *DebugRecord {
	both := new(struct {
		DebugRecord
		only [1]debugUse
	})
	r := &both.DebugRecord
	if r.fn, r.ops = f, both.only[:]; operands != 1 {
		r.ops = make([]debugUse, operands)
	}
	for i := range r.ops {
		r.ops[i].record = r
	}
	return r
}

// CloneDebugRecord is the counterpart of CloneInstr for a record.
func (f *Function) CloneDebugRecord(src *DebugRecord, remap func(Value) Value) *DebugRecord {
	r := f.allocRecord(len(src.ops))
	r.Kind, r.IsArgList, r.Variable, r.Expr, r.Loc = src.Kind, src.IsArgList, src.Variable, src.Expr, src.Loc
	r.AssignID, r.AddressExpr = src.AssignID, src.AddressExpr
	for i := range src.ops {
		v := src.Operand(i)
		if remap != nil {
			v = remap(v)
		}
		r.ops[i].set(v)
	}
	return r
}

// NumOperands returns the number of operands.
func (r *DebugRecord) NumOperands() int { return len(r.ops) }

// Operand returns operand i, or poison if that is a global that has been removed from its module.
func (r *DebugRecord) Operand(i int) Value {
	v := r.ops[i].val
	if mentionsRemoved(v) {
		return Poison(v.Type())
	}
	return v
}

// SetOperand changes operand i.
func (r *DebugRecord) SetOperand(i int, v Value) { r.ops[i].set(v) }

// SetOperands replaces all operands.
func (r *DebugRecord) SetOperands(operands ...Value) {
	for i := range r.ops {
		r.ops[i].set(nil)
	}
	r.ops = make([]debugUse, len(operands))
	for i, v := range operands {
		r.ops[i].record = r
		r.ops[i].set(v)
	}
}

// ReplaceOperand changes all operands that hold old.
func (r *DebugRecord) ReplaceOperand(old, with Value) {
	for i := range r.ops {
		if r.ops[i].val == old {
			r.ops[i].set(with)
		}
	}
}

// Instr returns the instruction that the record stands ahead of, or nil.
func (r *DebugRecord) Instr() *Instr {
	if r.list == nil {
		return nil
	}
	return r.list.instr
}

// Block returns the block that the record stands in, or nil.
func (r *DebugRecord) Block() *Block {
	switch {
	case r.list == nil:
		return nil
	case r.list.instr != nil:
		return r.list.instr.block
	}
	return r.list.block
}

// Erase deletes the record.
func (r *DebugRecord) Erase() {
	r.unlink()
	for i := range r.ops {
		r.ops[i].set(nil)
	}
}

func (r *DebugRecord) unlink() {
	list := r.list
	if list == nil {
		return
	}
	list.join(r.prev, r.next)
	r.list, r.prev, r.next = nil, nil, nil
	if list.count--; list.count == 0 {
		*list.holder() = nil
	}
}

func (list *recordList) holder() **recordList {
	if list.instr != nil {
		return &list.instr.note().records
	}
	return &list.block.note().records
}

func (list *recordList) join(prev, next *DebugRecord) {
	if prev != nil {
		prev.next = next
	} else {
		list.first = next
	}
	if next != nil {
		next.prev = prev
	} else {
		list.last = prev
	}
}

// prependRecords puts a whole list ahead of the records of in, or of the block's
// trailing ones if in is nil. The longer list survives.
func (b *Block) prependRecords(front *recordList, in *Instr) {
	front.instr, front.block = in, b
	holder := front.holder()
	back := *holder
	if back == nil {
		*holder = front
		return
	}
	kept, dropped := front, back
	if back.count > front.count {
		kept, dropped = back, front
	}
	for r := dropped.first; r != nil; r = r.next {
		r.list = kept
	}
	front.last.next, back.first.prev = back.first, front.last
	kept.first, kept.last, kept.count = front.first, back.last, front.count+back.count
	*holder = kept
}

func (in *Instr) adoptRecord(r *DebugRecord) *recordList {
	r.unlink()
	if !in.HasDebugRecords() {
		in.note().records = &recordList{instr: in}
	}
	r.list = in.notes.records
	r.list.count++
	return r.list
}

// AddDebugRecord puts a record, new or from elsewhere in the function, right
// ahead of the instruction, behind its other records. Phis cannot have records.
func (in *Instr) AddDebugRecord(r *DebugRecord) {
	list := in.adoptRecord(r)
	list.join(list.last, r)
	list.last = r
}

// PrependDebugRecord is like AddDebugRecord, but puts the record ahead of the others.
func (in *Instr) PrependDebugRecord(r *DebugRecord) {
	list := in.adoptRecord(r)
	list.join(r, list.first)
	list.first = r
}

// TakeDebugRecords moves all records of another instruction of the function
// ahead of this one's.
func (in *Instr) TakeDebugRecords(from *Instr) {
	if from.HasDebugRecords() && from != in {
		in.block.prependRecords(from.detachRecords(), in)
	}
}

// detachRecords takes away the list of an instruction's records, or of a block's trailing ones. It may be nil.
func (l *local) detachRecords() (list *recordList) {
	if l.notes != nil {
		list, l.notes.records = l.notes.records, nil
	}
	return list
}

// HasDebugRecords reports whether records stand ahead of the instruction.
func (in *Instr) HasDebugRecords() bool { return in.noted().records != nil }

// DebugRecords yields the records ahead of the instruction, in order. The loop
// body may erase or move the one that it was given.
func (in *Instr) DebugRecords() iter.Seq[*DebugRecord] {
	return func(yield func(*DebugRecord) bool) {
		if !in.HasDebugRecords() {
			return
		}
		for r := in.notes.records.first; r != nil; {
			next := r.next
			if !yield(r) {
				return
			}
			r = next
		}
	}
}

// HasDebugUsers reports whether a debug record has the value as an operand.
func (l *local) HasDebugUsers() bool { return l.noted().debugUses != nil }

// DebugUsers yields the records that have the value as an operand, newest first,
// once per operand. The loop body may change or erase the record that it was given.
func (l *local) DebugUsers() iter.Seq[*DebugRecord] {
	return func(yield func(*DebugRecord) bool) {
		var few [8]*debugUse
		uses := few[:0]
		for u := l.noted().debugUses; u != nil; u = u.next {
			uses = append(uses, u)
		}
		for _, u := range uses {
			if u.val != nil && u.val.asLocal() == l && !yield(u.record) {
				return
			}
		}
	}
}
