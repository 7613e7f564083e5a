package ir

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/loopopt/loopopt/ir/internal/intern"
)

// DataLayout gives the sizes and alignments of a target. It is immutable and
// safe for concurrent use. For a scalable vector, and for what holds one, sizes
// are those at vscale 1; for a type without a size they are 0.
type DataLayout struct {
	text                                                string
	bigEndian                                           bool
	allocaAddrSpace, programAddrSpace, globalsAddrSpace uint32
	ints, floats, vectors                               []alignSpec // by ascending width
	aggregate                                           alignSpec
	pointers                                            []pointerSpec // address space 0 first
	legalInts                                           []int
	nonIntegral                                         []uint32
	structs                                             intern.Table[structLayout]
}

type alignSpec struct{ width, abi, preferred uint64 }

type pointerSpec struct {
	alignSpec
	addrSpace  uint32
	indexWidth uint64
}

type structLayout struct {
	typ          *Type
	size, align  uint64
	offsets      []uint64
	sized, fixed bool
}

// String returns the layout as it was written.
func (d *DataLayout) String() string { return d.text }

// IsBigEndian reports whether the most significant byte comes first.
func (d *DataLayout) IsBigEndian() bool { return d.bigEndian }

// AllocaAddrSpace returns the address space of the stack.
func (d *DataLayout) AllocaAddrSpace() uint32 { return d.allocaAddrSpace }

// ProgramAddrSpace returns the address space of functions.
func (d *DataLayout) ProgramAddrSpace() uint32 { return d.programAddrSpace }

// GlobalsAddrSpace returns the address space of new global variables.
func (d *DataLayout) GlobalsAddrSpace() uint32 { return d.globalsAddrSpace }

// IsLegalInt reports whether the target has registers for integers of a width.
func (d *DataLayout) IsLegalInt(width int) bool { return slices.Contains(d.legalInts, width) }

// IsNonIntegral reports whether the pointers of an address space have no stable integer value.
func (d *DataLayout) IsNonIntegral(addrSpace uint32) bool {
	return slices.Contains(d.nonIntegral, addrSpace)
}

// HasNonIntegralPointers reports whether any address space [DataLayout.IsNonIntegral]. Bytes of unknown meaning
// may then hold more than an integer can carry.
func (d *DataLayout) HasNonIntegralPointers() bool { return len(d.nonIntegral) > 0 }

func (d *DataLayout) pointer(addrSpace uint32) *pointerSpec {
	for i := range d.pointers {
		if d.pointers[i].addrSpace == addrSpace {
			return &d.pointers[i]
		}
	}
	return &d.pointers[0]
}

// PointerWidth returns the bits of a pointer.
func (d *DataLayout) PointerWidth(addrSpace uint32) int { return int(d.pointer(addrSpace).width) }

// IndexWidth returns the bits in which getelementptr computes offsets.
func (d *DataLayout) IndexWidth(addrSpace uint32) int { return int(d.pointer(addrSpace).indexWidth) }

// IndexType returns the integer type of offsets from a pointer, or the vector of
// them for a vector of pointers.
func (d *DataLayout) IndexType(ptr *Type) *Type {
	return ptr.WithScalar(ptr.ctx.Int(d.IndexWidth(ptr.AddrSpace())))
}

// IsSized reports whether memory can hold a value of the type.
func (d *DataLayout) IsSized(t *Type) bool {
	switch t.kind {
	case TypeArray:
		return d.IsSized(t.elem)
	case TypeStruct:
		return d.structLayout(t).sized
	}
	return t.Width() > 0 || t.kind == TypePointer || t.kind == TypeVector || t.kind == TypeTarget
}

// HasFixedSize reports whether the type's size is a known constant: it is sized,
// and holds no scalable vector and no target extension type.
func (d *DataLayout) HasFixedSize(t *Type) bool {
	switch t.kind {
	case TypeArray:
		return d.HasFixedSize(t.elem)
	case TypeStruct:
		return d.structLayout(t).fixed
	case TypeVector:
		return !t.variant && d.HasFixedSize(t.elem)
	}
	return t.Width() > 0 || t.kind == TypePointer
}

// SizeInBits returns the bits of a value.
func (d *DataLayout) SizeInBits(t *Type) uint64 {
	switch t.kind {
	case TypePointer:
		return d.pointer(uint32(t.n)).width
	case TypeArray:
		return t.n * d.AllocSize(t.elem) * 8
	case TypeVector:
		return t.n * d.SizeInBits(t.elem)
	case TypeStruct:
		return d.structLayout(t).size * 8
	case TypeTarget:
		return d.SizeInBits(t.storageType())
	}
	return uint64(t.Width())
}

// storageType returns what a target extension type is laid out as.
func (t *Type) storageType() *Type {
	switch c := t.ctx; {
	case t.name == "aarch64.svcount":
		return c.ScalableVector(16, c.Int(1))
	case t.name == "riscv.vector.tuple" && len(t.members) == 1 && len(t.ints) == 1:
		return c.ScalableVector(max(t.members[0].Len(), 8)*uint64(t.ints[0]), c.Int(8))
	case t.name == "amdgcn.named.barrier":
		return c.Vector(4, c.Int(32))
	}
	return t.ctx.ptr
}

// StoreSize returns the bytes that a store may write.
func (d *DataLayout) StoreSize(t *Type) uint64 { return (d.SizeInBits(t) + 7) / 8 }

// AllocSize returns the bytes from one array element to the next.
func (d *DataLayout) AllocSize(t *Type) uint64 {
	if t.kind == TypeArray {
		return t.n * d.AllocSize(t.elem)
	}
	return alignUp(d.StoreSize(t), d.ABIAlign(t))
}

// ABIAlign returns the least alignment of the type, in bytes.
func (d *DataLayout) ABIAlign(t *Type) uint64 { return d.alignment(t).abi }

// PreferredAlign returns the alignment that allocas and globals get by default.
func (d *DataLayout) PreferredAlign(t *Type) uint64 { return d.alignment(t).preferred }

func (d *DataLayout) alignment(t *Type) alignSpec {
	var exact []alignSpec
	switch {
	case t.kind == TypePointer:
		return d.pointer(uint32(t.n)).alignSpec
	case t.kind == TypeArray:
		return d.alignment(t.elem)
	case t.kind == TypeTarget:
		return d.alignment(t.storageType())
	case t.kind == TypeStruct:
		own := d.structLayout(t).align
		if t.variant {
			return alignSpec{abi: 1, preferred: d.aggregate.preferred}
		}
		return alignSpec{abi: max(own, d.aggregate.abi), preferred: max(own, d.aggregate.preferred)}
	case t.kind == TypeInt:
		for _, spec := range d.ints {
			if spec.width >= t.n {
				return spec
			}
		}
		return d.ints[len(d.ints)-1]
	case t.kind == TypeX86AMX:
		return alignSpec{abi: 64, preferred: 64}
	case t.kind == TypeVector:
		exact = d.vectors
	case t.IsFloat():
		exact = d.floats
	}
	width := d.SizeInBits(t)
	for _, spec := range exact {
		if spec.width == width {
			return spec
		}
	}
	natural := uint64(1) << bits.Len64(max((width+7)/8, 1)-1)
	return alignSpec{abi: natural, preferred: natural}
}

// FieldOffset returns the byte at which field i of a struct starts.
func (d *DataLayout) FieldOffset(t *Type, i int) uint64 { return d.structLayout(t).offsets[i] }

// FieldAt returns the last field of a struct that starts at or before a byte, or -1.
func (d *DataLayout) FieldAt(t *Type, offset uint64) int {
	offsets := d.structLayout(t).offsets
	return sort.Search(len(offsets), func(i int) bool { return offsets[i] > offset }) - 1
}

func (d *DataLayout) structLayout(t *Type) *structLayout {
	if t.opaque {
		return &structLayout{align: 1}
	}
	hash, same := intern.Hash(0).Word(uint64(t.id)), func(l *structLayout) bool { return l.typ == t }
	if l := d.structs.Find(hash, same); l != nil {
		return l
	}
	l := &structLayout{typ: t, align: 1, offsets: make([]uint64, len(t.members)), sized: true, fixed: true}
	for i, field := range t.members {
		if !t.variant {
			align := d.ABIAlign(field)
			l.size, l.align = alignUp(l.size, align), max(l.align, align)
		}
		l.offsets[i] = l.size
		l.size += d.AllocSize(field)
		l.sized, l.fixed = l.sized && d.IsSized(field), l.fixed && d.HasFixedSize(field)
	}
	l.size = alignUp(l.size, l.align)
	return d.structs.Intern(hash, same, func() *structLayout { return l })
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// AlignmentAt returns the alignment of an address that lies some bytes from one of a known alignment, which is 0
// if there is none.
func AlignmentAt(align, offset uint64) uint64 {
	both := max(align, 1) | offset
	return both & -both
}
