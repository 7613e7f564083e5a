package ir

import "iter"

// Value is anything that can be an operand: a [Local], a [Constant], an
// *[InlineAsm] or a [MetadataOperand]. Values are compared with ==.
type Value interface {
	Type() *Type
	// asLocal returns the use lists of a Local, and nil for shared values.
	asLocal() *local
}

// Local is a value that belongs to one function and knows its uses: an *[Instr],
// a *[Param] or a *[Block].
type Local interface {
	Value
	Name() string
	SetName(string)
	ID() int
	Func() *Function
	Uses() iter.Seq[*Use]
	FirstUse() *Use
	HasUses() bool
	HasOneUse() bool
	DebugUsers() iter.Seq[*DebugRecord]
	ReplaceAllUses(Value)
}

// local is the start of each Local. Walks of a large function are bound by memory, so it holds only what they need.
type local struct {
	typ   *Type
	fn    *Function
	uses  *Use
	notes *notes // nil until there are any
	id    uint32
	size  uint32 // an instruction's operands, or a block's instructions
}

// notes is what describes a value and bears on no result. Many values have none.
type notes struct {
	name        string
	loc         *Metadata
	attachments *attachment
	records     *recordList // ahead of an instruction, or waiting for a block's new last one
	debugUses   *debugUse
}

var noNotes notes

// noted returns the notes for reading.
func (l *local) noted() *notes {
	if l.notes == nil {
		return &noNotes
	}
	return l.notes
}

// note returns the notes for writing.
func (l *local) note() *notes {
	if l.notes == nil {
		l.notes = l.fn.newNotes()
	}
	return l.notes
}

func (l *local) asLocal() *local { return l }

// Type returns the value's type.
func (l *local) Type() *Type { return l.typ }

// Func returns the function that the value belongs to.
func (l *local) Func() *Function { return l.fn }

// Name returns the value's name without the %, or "" if it is to be numbered.
func (l *local) Name() string { return l.noted().name }

// SetName names the value. Names may clash: see [LocalNames].
func (l *local) SetName(name string) {
	if name != "" || l.notes != nil {
		l.note().name = name
	}
}

// ID is a dense index for side tables, never reused within the function.
// Blocks lie below [Function.BlockIDLimit]; parameters and instructions share
// a second range, below [Function.ValueIDLimit].
func (l *local) ID() int { return int(l.id) }

// ValueID returns the ID of a parameter or an instruction, and -1 for any other value.
func ValueID(v Value) int {
	switch v := v.(type) {
	case *Instr:
		return v.ID()
	case *Param:
		return v.ID()
	}
	return -1
}

// HasUses reports whether an instruction uses the value. Debug records and the
// incoming blocks of phis do not count.
func (l *local) HasUses() bool { return l.uses != nil }

// HasOneUse reports whether exactly one operand holds the value.
func (l *local) HasOneUse() bool { return l.uses != nil && l.uses.next == nil }

// FirstUse returns the newest use, or nil.
func (l *local) FirstUse() *Use { return l.uses }

// Uses yields the operands that hold the value, newest first. The loop body may
// change the use that it was given, but must leave the others alone.
func (l *local) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := l.uses; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// ReplaceAllUses makes every instruction and debug record that uses the value
// use another instead. For a block, that retargets the branches to it; phis are
// left alone.
func (l *local) ReplaceAllUses(with Value) {
	if with.asLocal() == l {
		return
	}
	if f, ok := with.(*Function); ok {
		l.replaceByFunction(f)
	}
	for l.uses != nil {
		l.uses.Set(with)
	}
	l.replaceDebugUses(with)
}

// Use is one operand slot of an instruction. A pointer to it is good until the
// instruction gains or loses operands.
type Use struct {
	val  Value
	user *Instr
	next *Use
	prev **Use // nil unless on a use list
}

// Value returns what the slot holds.
func (u *Use) Value() Value { return u.val }

// User returns the instruction that the slot belongs to.
func (u *Use) User() *Instr { return u.user }

// Next returns the next older use of the same value, or nil.
func (u *Use) Next() *Use { return u.next }

// Block returns where the use takes place: the incoming block for a phi's
// operand, else the user's block.
func (u *Use) Block() *Block {
	if u.user.op == OpPhi {
		return u.user.extra.incoming[u.Index()]
	}
	return u.user.block
}

// Set changes the operand. A value of another function is held without joining
// its use list, so that copying a function only reads it.
func (u *Use) Set(v Value) {
	if u.prev != nil {
		if *u.prev = u.next; u.next != nil {
			u.next.prev = u.prev
		}
		u.next, u.prev = nil, nil
	}
	u.val = v
	u.user.operandsChanged()
	if v == nil {
		return
	}
	if l := v.asLocal(); l != nil && l.fn == u.user.fn {
		if u.next, u.prev = l.uses, &l.uses; u.next != nil {
			u.next.prev = &u.next
		}
		l.uses = u
	}
}

// moveTo relocates the use to an empty slot, keeping its place on the use list.
func (u *Use) moveTo(slot *Use) {
	if *slot = *u; slot.prev != nil {
		if *slot.prev = slot; slot.next != nil {
			slot.next.prev = &slot.next
		}
	}
	u.val, u.next, u.prev = nil, nil, nil
}

// Param is a formal parameter of a function. Its ID is its position.
type Param struct{ local }

// Index returns the parameter's position.
func (p *Param) Index() int { return int(p.id) }

// Attrs returns the parameter's attributes.
func (p *Param) Attrs() *AttrSet { return p.fn.Attrs.Param(p.Index()) }

// Asm describes a piece of inline assembly.
type Asm struct {
	Signature         *Type
	Text, Constraints string
	SideEffect        bool
	AlignStack        bool
	IntelDialect      bool
	Unwind            bool
}

// InlineAsm is assembly text in the place of a callee. It is immutable.
type InlineAsm struct{ asm Asm }

// NewInlineAsm returns a callee for the assembly.
func NewInlineAsm(asm Asm) *InlineAsm { return &InlineAsm{asm} }

// Asm returns the description.
func (a *InlineAsm) Asm() Asm { return a.asm }

// Type returns ptr.
func (a *InlineAsm) Type() *Type { return a.asm.Signature.ctx.ptr }

func (*InlineAsm) asLocal() *local { return nil }

// MetadataOperand is metadata passed to an intrinsic. A local value passed as
// metadata ("metadata i32 %x") is not wrapped: it is a plain operand in the
// place of a metadata parameter.
type MetadataOperand struct {
	typ *Type
	md  *Metadata
}

// MetadataOperand wraps metadata as a value.
func (c *Context) MetadataOperand(md *Metadata) MetadataOperand {
	return MetadataOperand{c.simple[TypeMetadata], md}
}

// Metadata returns what is wrapped.
func (o MetadataOperand) Metadata() *Metadata { return o.md }

// Type returns the type metadata.
func (o MetadataOperand) Type() *Type { return o.typ }

func (MetadataOperand) asLocal() *local { return nil }
