package ir

import (
	"iter"
	"strings"
)

// Function is a definition, or a declaration if it has no blocks. It owns all
// that a function pass may change. Any number of goroutines may read it while
// none changes it.
type Function struct {
	global
	CallConv CallConv
	Attrs    *AttrList
	GC       string
	// Personality, Prefix and Prologue are nil where absent.
	Personality, Prefix, Prologue Constant

	intrinsic   string
	row         *intrinsicInfo // nil unless it is a target-independent intrinsic
	params      []*Param
	first, last *Block

	valueCount, blockIDs   uint32
	instrCount, blockCount int32

	slabs *slabs // its own, for when it has no arena
	arena *Arena
}

// NewFunction returns a declaration that is in no module's list yet; see
// [Module.Add]. Without Add it is a private scratch copy that can use m's
// globals and metadata. It is safe for concurrent use.
func (m *Module) NewFunction(name string, signature *Type, addrSpace uint32) *Function {
	f := &Function{valueCount: uint32(len(signature.members))}
	f.init(m, f, name, signature, addrSpace)
	params := make([]Param, len(signature.members))
	f.params = make([]*Param, len(params))
	for i, t := range signature.members {
		params[i].local = local{typ: t, fn: f, id: uint32(i)}
		f.params[i] = &params[i]
	}
	return f
}

// AddFunction appends a declaration to the module. Adding blocks defines it.
func (m *Module) AddFunction(name string, signature *Type) *Function {
	f := m.NewFunction(name, signature, m.layout.programAddrSpace)
	m.Add(f)
	return f
}

// identify notes which intrinsic, if any, the function's name makes it.
func (f *Function) identify() {
	f.intrinsic, f.row = "", lookupIntrinsic(f.name)
	if f.row != nil {
		f.intrinsic = f.row.name
	} else if strings.HasPrefix(f.name, "llvm.") {
		f.intrinsic = f.name
	}
}

// Intrinsic returns the name of an intrinsic without its type suffixes, such as
// "llvm.memcpy", and "" for an ordinary function. An intrinsic that the package
// has no row for, as with target-specific ones, keeps its whole name.
func (f *Function) Intrinsic() string { return f.intrinsic }

// Signature returns the function's type.
func (f *Function) Signature() *Type { return f.valueType }

// Params returns the parameters. The slice is read-only.
func (f *Function) Params() []*Param { return f.params }

// HasAttr reports whether the function has a function attribute.
func (f *Function) HasAttr(kind AttrKind) bool { return f.Attrs.Fn().Has(kind) }

// AddAttrs adds function attributes.
func (f *Function) AddAttrs(attrs ...Attr) {
	f.Attrs = f.Attrs.WithFn(f.Context(), f.Attrs.Fn().With(f.Context(), attrs...))
}

// RemoveAttrs removes function attributes.
func (f *Function) RemoveAttrs(kinds ...AttrKind) {
	f.Attrs = f.Attrs.WithFn(f.Context(), f.Attrs.Fn().Without(kinds...))
}

// Subprogram returns the function's DISubprogram, or nil.
func (f *Function) Subprogram() *Metadata { return f.Metadata("dbg") }

// IsDeclaration reports whether the function has no body.
func (f *Function) IsDeclaration() bool { return f.first == nil }

// Entry returns the first block, or nil.
func (f *Function) Entry() *Block { return f.first }

// LastBlock returns the last block, or nil.
func (f *Function) LastBlock() *Block { return f.last }

// NumBlocks returns the number of blocks.
func (f *Function) NumBlocks() int { return int(f.blockCount) }

// NumInstrs returns the number of instructions, in constant time.
func (f *Function) NumInstrs() int { return int(f.instrCount) }

// BlockIDLimit is above the ID of every block made so far.
func (f *Function) BlockIDLimit() int { return int(f.blockIDs) }

// ValueIDLimit is above the ID of every parameter and instruction made so far.
func (f *Function) ValueIDLimit() int { return int(f.valueCount) }

// Blocks yields the blocks in order. The loop body may erase any block and add new ones.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil && yield(b); b = b.Next() {
		}
	}
}

// Instrs yields all instructions in order, under the rules of [Block.Instrs].
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for b := f.first; b != nil; b = b.Next() {
			for in := b.first; in != nil; {
				next := in.next
				if !yield(in) {
					return
				}
				in = next
			}
		}
	}
}

// DeleteBody drops the blocks and frees their memory. Linkage, personality and
// attachments, some of which a declaration may not have, are left alone.
func (f *Function) DeleteBody() {
	// Some of the body may lie in an Arena's allocations, which other functions keep alive.
	// Cutting all links lets the rest be collected.
	for b := f.first; b != nil; {
		for in := b.first; in != nil; {
			next := in.next
			clear(in.operands())
			in.block, in.prev, in.next, in.extra = nil, nil, nil, nil
			in.cutLinks()
			f.discard(in)
			in = next
		}
		next := b.next
		b.cutLinks()
		b.erased, b.first, b.last, b.lastPhi, b.prev, b.next = true, nil, nil, nil, nil, nil
		b.numSuccs, b.succs = 0, [2]*Block{}
		b = next
	}
	for _, p := range f.params {
		p.cutLinks()
	}
	f.first, f.last, f.instrCount, f.blockCount = nil, nil, 0, 0
	f.slabs = nil
}

func (l *local) cutLinks() {
	if l.uses, l.size = nil, 0; l.notes != nil {
		l.notes.debugUses, l.notes.records = nil, nil
	}
}
