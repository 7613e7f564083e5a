package ir

// Builder makes instructions at one place in a function. It works out result
// types and default alignments, and folds nothing. Chain [Instr.Named] and
// [Instr.With] for a name and flags.
type Builder struct {
	// Loc is the DILocation that new instructions get.
	Loc *Metadata

	block  *Block
	before *Instr
}

// AtEnd returns a builder that appends to a block.
func AtEnd(b *Block) *Builder { return &Builder{block: b} }

// Before returns a builder that inserts ahead of an instruction, with its location.
func Before(in *Instr) *Builder { return &Builder{Loc: in.Loc(), block: in.block, before: in} }

// Insert places an instruction that is new or stands elsewhere in the function.
func (b *Builder) Insert(in *Instr) *Instr {
	if b.before != nil {
		in.MoveBefore(b.before)
	} else {
		b.block.Append(in)
	}
	return in
}

func (b *Builder) add(op Opcode, t *Type, operands ...Value) *Instr {
	in := b.block.fn.NewInstr(op, t, operands...)
	in.SetLoc(b.Loc)
	return b.Insert(in)
}

// addList adds an instruction whose operands are the concatenation of lists.
func (b *Builder) addList(op Opcode, t *Type, lists ...[]Value) *Instr {
	var few [8]Value
	operands := few[:0]
	for _, list := range lists {
		operands = append(operands, list...)
	}
	return b.add(op, t, operands...)
}

func (b *Builder) ctx() *Context       { return b.block.typ.ctx }
func (b *Builder) void() *Type         { return b.ctx().Void() }
func (b *Builder) layout() *DataLayout { return b.block.fn.module.layout }

// Binary adds arithmetic or logic with two operands.
func (b *Builder) Binary(op Opcode, x, y Value) *Instr { return b.add(op, x.Type(), x, y) }

// Add adds x + y.
func (b *Builder) Add(x, y Value) *Instr { return b.Binary(OpAdd, x, y) }

// Sub adds x - y.
func (b *Builder) Sub(x, y Value) *Instr { return b.Binary(OpSub, x, y) }

// Mul adds x * y.
func (b *Builder) Mul(x, y Value) *Instr { return b.Binary(OpMul, x, y) }

// Not adds the xor of x with all ones.
func (b *Builder) Not(x Value) *Instr { return b.Binary(OpXor, x, NewInt(x.Type(), -1)) }

// FNeg adds a floating-point negation.
func (b *Builder) FNeg(x Value) *Instr { return b.add(OpFNeg, x.Type(), x) }

// Freeze adds a freeze.
func (b *Builder) Freeze(x Value) *Instr { return b.add(OpFreeze, x.Type(), x) }

// Cast adds a conversion.
func (b *Builder) Cast(op Opcode, x Value, to *Type) *Instr { return b.add(op, to, x) }

// Cmp adds an icmp or an fcmp, by the predicate.
func (b *Builder) Cmp(p Predicate, x, y Value) *Instr {
	op := OpFCmp
	if p.IsInt() {
		op = OpICmp
	}
	in := b.add(op, x.Type().WithScalar(b.ctx().Int(1)), x, y)
	in.SetPredicate(p)
	return in
}

// Select adds a select.
func (b *Builder) Select(cond, ifTrue, ifFalse Value) *Instr {
	return b.add(OpSelect, ifTrue.Type(), cond, ifTrue, ifFalse)
}

// Phi adds a phi without entries.
func (b *Builder) Phi(t *Type) *Instr { return b.add(OpPhi, t) }

// Alloca adds a stack slot for one value, or for count values unless that is nil.
func (b *Builder) Alloca(t *Type, count Value) *Instr {
	if count == nil {
		count = NewInt(b.ctx().Int(32), 1)
	}
	in := b.add(OpAlloca, b.ctx().PtrIn(b.layout().allocaAddrSpace), count)
	in.elemType = t
	in.SetAlign(b.layout().PreferredAlign(t))
	return in
}

// Load adds a load.
func (b *Builder) Load(t *Type, address Value) *Instr {
	in := b.add(OpLoad, t, address)
	in.SetAlign(b.layout().ABIAlign(t))
	return in
}

// Store adds a store.
func (b *Builder) Store(v, address Value) *Instr {
	in := b.add(OpStore, b.void(), v, address)
	in.SetAlign(b.layout().ABIAlign(v.Type()))
	return in
}

// GEP adds a getelementptr.
func (b *Builder) GEP(elem *Type, base Value, indices ...Value) *Instr {
	t := base.Type()
	for _, index := range indices {
		if !t.IsVector() {
			t = index.Type().WithScalar(t)
		}
	}
	in := b.addList(OpGEP, t, []Value{base}, indices)
	in.elemType = elem
	return in
}

// Fence adds a fence.
func (b *Builder) Fence(o Ordering) *Instr {
	in := b.add(OpFence, b.void())
	in.SetOrdering(o)
	return in
}

// CmpXchg adds a compare-and-exchange.
func (b *Builder) CmpXchg(address, expected, replacement Value, success, failure Ordering) *Instr {
	in := b.add(OpCmpXchg, b.ctx().Struct(expected.Type(), b.ctx().Int(1)), address, expected, replacement)
	in.SetOrdering(success)
	in.SetFailureOrdering(failure)
	in.SetAlign(b.layout().StoreSize(expected.Type()))
	return in
}

// AtomicRMW adds an atomic read-modify-write.
func (b *Builder) AtomicRMW(op RMWOp, address, v Value, o Ordering) *Instr {
	in := b.add(OpAtomicRMW, v.Type(), address, v)
	in.SetOrdering(o)
	in.SetRMWOp(op)
	in.SetAlign(b.layout().StoreSize(v.Type()))
	return in
}

// VAArg adds a va_arg.
func (b *Builder) VAArg(t *Type, list Value) *Instr { return b.add(OpVAArg, t, list) }

// ExtractElement adds an extractelement.
func (b *Builder) ExtractElement(vector, index Value) *Instr {
	return b.add(OpExtractElement, vector.Type().elem, vector, index)
}

// InsertElement adds an insertelement.
func (b *Builder) InsertElement(vector, elem, index Value) *Instr {
	return b.add(OpInsertElement, vector.Type(), vector, elem, index)
}

// ShuffleVector adds a shufflevector.
func (b *Builder) ShuffleVector(x, y Value, mask *Const) *Instr {
	return b.add(OpShuffleVector, mask.typ.WithScalar(x.Type().elem), x, y, mask)
}

// ExtractValue adds an extractvalue.
func (b *Builder) ExtractValue(aggregate Value, indices ...uint32) *Instr {
	t := aggregate.Type()
	for _, index := range indices {
		t = t.At(uint64(index))
	}
	in := b.add(OpExtractValue, t, aggregate)
	in.SetIndices(indices...)
	return in
}

// InsertValue adds an insertvalue.
func (b *Builder) InsertValue(aggregate, member Value, indices ...uint32) *Instr {
	in := b.add(OpInsertValue, aggregate.Type(), aggregate, member)
	in.SetIndices(indices...)
	return in
}

// Call adds a call of a function, with its calling convention.
func (b *Builder) Call(callee *Function, args ...Value) *Instr {
	return b.CallIndirect(callee.valueType, callee, args...)
}

// CallIndirect adds a call of any pointer, or of inline assembly.
func (b *Builder) CallIndirect(signature *Type, callee Value, args ...Value) *Instr {
	return b.call(OpCall, signature, callee, args, nil)
}

func (b *Builder) call(op Opcode, signature *Type, callee Value, args, dests []Value) *Instr {
	in := b.addList(op, signature.elem, args, dests, []Value{callee})
	in.elemType = signature
	if f, ok := callee.(*Function); ok {
		in.SetCallConv(f.CallConv)
	}
	return in
}
