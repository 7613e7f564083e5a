package ir

import (
	"slices"
	"unsafe"

	"github.com/loopopt/loopopt/ir/internal/intern"
)

// Metadata is a string, a wrapped constant, a tuple or a debug-info node. It
// belongs to one module. Unless distinct, it is immutable, and equal contents
// mean the same pointer. A node holds references and numbers, laid out by
// [MetadataKind.Fields]. Queries other than Kind and ID accept nil, which
// stands for null, so that they can be chained.
type Metadata struct {
	kind       MetadataKind
	distinct   bool
	isLocation bool // it starts a location struct
	id         uint32
	// With debug info most of a module is these, so the slices are taken apart.
	numRefs, numData uint32
	refs             **Metadata
	data             unsafe.Pointer // the numbers, the text or a *Constant
}

// Kind returns what the metadata is.
func (md *Metadata) Kind() MetadataKind { return md.kind }

// Is reports whether the metadata is there and of a kind.
func (md *Metadata) Is(kind MetadataKind) bool { return md != nil && md.kind == kind }

// IsNode reports whether the metadata is a tuple or a debug-info node.
func (md *Metadata) IsNode() bool { return md != nil && md.kind >= MetadataTuple }

// IsDistinct reports whether the node has an identity apart from its contents.
func (md *Metadata) IsDistinct() bool { return md != nil && md.distinct }

// ID is a dense index for side tables, below [Module.MetadataIDLimit]. It varies
// between runs: never order by it.
func (md *Metadata) ID() int { return int(md.id) }

// MetadataIDLimit is above the ID of all metadata made so far.
func (m *Module) MetadataIDLimit() int { return int(m.metadataCount.Load()) }

// Refs returns the metadata that a node refers to. The slice is read-only.
func (md *Metadata) Refs() []*Metadata {
	if md == nil {
		return nil
	}
	return unsafe.Slice(md.refs, md.numRefs)
}

// Nums returns a node's numbers. The slice is read-only.
func (md *Metadata) Nums() []uint64 {
	if !md.IsNode() {
		return nil
	}
	return unsafe.Slice((*uint64)(md.data), md.numData)
}

// Ref returns reference i, or nil if there is none.
func (md *Metadata) Ref(i int) *Metadata {
	if refs := md.Refs(); i < len(refs) {
		return refs[i]
	}
	return nil
}

// SetRef changes reference i of a distinct node. Other functions may share the node.
func (md *Metadata) SetRef(i int, to *Metadata) {
	if !md.distinct {
		panic("ir: SetRef on metadata that is not distinct")
	}
	md.Refs()[i] = to
}

// Text returns the text of a string, and "" for other metadata.
func (md *Metadata) Text() string {
	if !md.Is(MetadataString) {
		return ""
	}
	return unsafe.String((*byte)(md.data), md.numData)
}

// Value returns a wrapped constant, and nil for other metadata.
func (md *Metadata) Value() Constant {
	if !md.Is(MetadataValue) {
		return nil
	}
	if md.IsDangling() {
		return Poison(md.wrapped().Type())
	}
	return md.wrapped()
}

func (md *Metadata) wrapped() Constant { return *(*Constant)(md.data) }

// IsDangling reports whether the metadata wraps a global that has been removed from its module.
// Its Value is then poison, and in a tuple it is written as null.
func (md *Metadata) IsDangling() bool { return md.Is(MetadataValue) && mentionsRemoved(md.wrapped()) }

// Uint returns a wrapped integer constant that fits in 64 bits, zero-extended.
func (md *Metadata) Uint() (uint64, bool) {
	if v, ok := IntValue(md.Value()); ok && v.IsUint64() {
		return v.Uint64(), true
	}
	return 0, false
}

// Field returns a debug-info node's reference or string of that name, as in the
// text ("scope", "name"), or nil.
func (md *Metadata) Field(name string) *Metadata {
	if md != nil {
		if f := md.kind.FieldByName(name); f != nil && f.IsRef() {
			return md.Ref(f.Index)
		}
	}
	return nil
}

// NumField returns a debug-info node's number of that name ("line"), or 0.
func (md *Metadata) NumField(name string) uint64 {
	if md != nil {
		if f := md.kind.FieldByName(name); f != nil && !f.IsRef() {
			return md.Nums()[f.Index]
		}
	}
	return 0
}

// MetadataString returns the string !"text".
func (m *Module) MetadataString(text string) *Metadata {
	return m.metadata.Intern(intern.Hash(0).Text(text),
		func(md *Metadata) bool { return md.kind == MetadataString && md.Text() == text },
		func() *Metadata {
			return &Metadata{id: m.metadataIDs(1), data: unsafe.Pointer(unsafe.StringData(text)), numData: uint32(len(text))}
		})
}

// MetadataValue returns a constant wrapped as metadata.
func (m *Module) MetadataValue(c Constant) *Metadata {
	serial, _ := c.identity()
	return m.metadata.Intern(intern.Hash(0).Word(uint64(serial)<<8|uint64(MetadataValue)),
		func(md *Metadata) bool { return md.Is(MetadataValue) && md.wrapped() == c },
		func() *Metadata {
			both := &struct {
				Metadata
				value Constant
			}{Metadata{kind: MetadataValue, id: m.metadataIDs(1)}, c}
			both.data = unsafe.Pointer(&both.value)
			return &both.Metadata
		})
}

// Tuple returns the uniqued node !{refs}.
func (m *Module) Tuple(refs ...*Metadata) *Metadata { return m.Node(MetadataTuple, refs, nil) }

// Node returns the uniqued node with these contents.
func (m *Module) Node(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	if kind == DILocation && len(refs) == locationRefs {
		m.listInlinedAt(refs[1])
	}
	return m.metadata.Intern(hashNode(kind, refs, nums),
		func(md *Metadata) bool { return md.holds(kind, refs, nums) },
		func() *Metadata { return m.newNode(kind, refs, nums) })
}

// DistinctNode returns a new node with an identity of its own. To close a cycle,
// leave a reference nil and use SetRef.
func (m *Module) DistinctNode(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	md := m.newNode(kind, refs, nums)
	md.distinct = true
	return md
}

func (m *Module) metadataIDs(n uint32) uint32 { return m.metadataCount.Add(n) - n }

func (m *Module) newNode(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	if kind == DILocation {
		return &m.newLocation(refs, nums).Metadata
	}
	md := new(Metadata)
	md.fill(kind, append([]*Metadata(nil), refs...), append([]uint64(nil), nums...))
	md.id = m.metadataIDs(1)
	return md
}

// fill makes the node own the slices.
func (md *Metadata) fill(kind MetadataKind, refs []*Metadata, nums []uint64) {
	if len(refs) < kind.NumRefs() || len(nums) < kind.NumNums() {
		panic("ir: too few fields for a " + kind.String())
	}
	md.kind, md.numRefs, md.numData = kind, uint32(len(refs)), uint32(len(nums))
	if len(refs) > 0 {
		md.refs = &refs[0]
	}
	if len(nums) > 0 {
		md.data = unsafe.Pointer(&nums[0])
	}
}

func (md *Metadata) holds(kind MetadataKind, refs []*Metadata, nums []uint64) bool {
	return md.kind == kind && slices.Equal(md.Refs(), refs) && slices.Equal(md.Nums(), nums)
}

// hashNode goes by the addresses of the references, so as not to touch them.
func hashNode(kind MetadataKind, refs []*Metadata, nums []uint64) intern.Hash {
	const spread = 0x9e3779b97f4a7c15
	h := uint64(kind)
	for _, ref := range refs {
		h = (h ^ h>>32 ^ uint64(uintptr(unsafe.Pointer(ref)))) * spread
	}
	for _, num := range nums {
		h = (h ^ h>>32 ^ num) * spread
	}
	return intern.Hash(0).Word(h)
}
