package loopinfo

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// The properties that several passes read. One that concerns a single transform is named in its package.
const (
	// OnlyForced keeps off the loop all transforms that its metadata does not ask for.
	OnlyForced = "llvm.loop.disable_nonforced"
	// IsVectorized marks a loop that no vectoriser is to look at again.
	IsVectorized = "llvm.loop.isvectorized"
	// VectorizeEnable asks for vectors, or forbids them.
	VectorizeEnable = "llvm.loop.vectorize.enable"
	// ParallelAccesses lists the access groups in which no trip depends on another.
	ParallelAccesses = "llvm.loop.parallel_accesses"
)

// ID returns the loop's !llvm.loop node: a node that starts with itself, and goes on with source
// locations and properties. It is nil unless all latches carry the same one.
func (l *Loop) ID() *ir.Metadata {
	var id *ir.Metadata
	for p := range l.header.Preds() {
		if !l.Contains(p) {
			continue
		}
		own := p.Terminator().Metadata(ir.LoopIDKind)
		if own == nil || own.Ref(0) != own || id != nil && id != own {
			return nil
		}
		id = own
	}
	return id
}

// SetID attaches a node from [NewID] to all latches. With nil they carry none.
func (l *Loop) SetID(id *ir.Metadata) {
	for p := range l.header.Preds() {
		if l.Contains(p) {
			p.Terminator().SetMetadata(ir.LoopIDKind, id)
		}
	}
}

// Property returns the loop's property of a name such as "llvm.loop.unroll.count": a tuple of that name
// and its arguments. It returns nil if there is none.
func (l *Loop) Property(name string) *ir.Metadata { return findProperty(l.ID(), name) }

// HasProperties reports whether a loop ID, which may be nil, holds more than source locations. One that
// does not is there only with debug information, and must not sway a decision.
func HasProperties(id *ir.Metadata) bool {
	return slices.ContainsFunc(entriesOf(id), func(entry *ir.Metadata) bool { return !entry.Is(ir.DILocation) })
}

func entriesOf(id *ir.Metadata) []*ir.Metadata {
	if refs := id.Refs(); len(refs) > 0 {
		return refs[1:]
	}
	return nil
}

func propertyName(entry *ir.Metadata) string {
	if !entry.Is(ir.MetadataTuple) {
		return ""
	}
	return entry.Ref(0).Text()
}

func findProperty(id *ir.Metadata, name string) *ir.Metadata {
	for _, entry := range entriesOf(id) {
		if propertyName(entry) == name {
			return entry
		}
	}
	return nil
}

// Flag reports whether the loop has a property, with no argument or one that is not zero.
func (l *Loop) Flag(name string) bool {
	property := l.Property(name)
	n, ok := property.Ref(1).Uint()
	return property != nil && (!ok || n != 0)
}

// Uint returns the integer argument of a property.
func (l *Loop) Uint(name string) (uint64, bool) { return l.Property(name).Ref(1).Uint() }

// MustProgress reports whether the loop may be assumed to end or to have a side effect.
func (l *Loop) MustProgress() bool {
	return l.Func().HasAttr(ir.AttrMustProgress) || l.Flag("llvm.loop.mustprogress")
}

// SetProperty gives the loop a new ID with the property in place of any other of that name.
func (l *Loop) SetProperty(name string, args ...ir.Constant) {
	m, id := l.Func().Module(), l.ID()
	old := findProperty(id, name)
	entries := slices.DeleteFunc(slices.Clone(entriesOf(id)), func(e *ir.Metadata) bool { return e == old })
	l.SetID(selfReferring(m, append(entries, NewProperty(m, name, args...))))
}

// NewProperty returns a property for [NewID].
func NewProperty(m *ir.Module, name string, args ...ir.Constant) *ir.Metadata {
	refs := []*ir.Metadata{m.MetadataString(name)}
	for _, arg := range args {
		refs = append(refs, m.MetadataValue(arg))
	}
	return m.Tuple(refs...)
}

// NewID returns a new loop ID with what old holds, which may be nil, and then the added properties. It
// leaves out the old properties whose names start with dropPrefix, unless that is empty. It returns nil
// if nothing is left.
func NewID(m *ir.Module, old *ir.Metadata, dropPrefix string, add ...*ir.Metadata) *ir.Metadata {
	var entries []*ir.Metadata
	for _, entry := range entriesOf(old) {
		if dropPrefix == "" || !strings.HasPrefix(propertyName(entry), dropPrefix) {
			entries = append(entries, entry)
		}
	}
	return selfReferring(m, append(entries, add...))
}

// FollowUpID returns the ID for a loop that a transform made of the loop with the old ID, and whether
// that had any of the named follow-ups, such as "llvm.loop.unroll.followup_all". The new ID holds their
// arguments and the old source locations, and is nil if there are none.
func FollowUpID(m *ir.Module, old *ir.Metadata, followUps ...string) (id *ir.Metadata, found bool) {
	var entries []*ir.Metadata
	for _, entry := range entriesOf(old) {
		if entry.Is(ir.DILocation) {
			entries = append(entries, entry)
		}
	}
	for _, name := range followUps {
		if property := findProperty(old, name); property != nil {
			entries, found = append(entries, property.Refs()[1:]...), true
		}
	}
	if !found {
		return nil, false
	}
	return selfReferring(m, entries), true
}

func selfReferring(m *ir.Module, entries []*ir.Metadata) *ir.Metadata {
	if len(entries) == 0 {
		return nil
	}
	id := m.DistinctNode(ir.MetadataTuple, append([]*ir.Metadata{nil}, entries...), nil)
	id.SetRef(0, id)
	return id
}

// Loc returns the DILocation where the loop starts in the source, or nil.
func (l *Loop) Loc() *ir.Metadata {
	for _, entry := range entriesOf(l.ID()) {
		if entry.Is(ir.DILocation) {
			return entry
		}
	}
	if p := l.Preheader(); p != nil && p.Terminator().Loc() != nil {
		return l.outsideOfIterators(p.Terminator().Loc())
	}
	return l.outsideOfIterators(l.header.Terminator().Loc())
}

// outsideOfIterators follows a place out of the inlined functions that hold only a part of the loop.
func (l *Loop) outsideOfIterators(loc *ir.Metadata) *ir.Metadata {
	left := 200
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if left--; left < 0 || loc == nil || loc.InlinedAt() == nil {
				return loc
			}
			for in.Loc() != nil && loc.InlinedAt() != nil && !isInlinedThrough(in.Loc(), loc.InlinedAt()) {
				loc = loc.InlinedAt()
			}
		}
	}
	return loc
}

func isInlinedThrough(loc, call *ir.Metadata) bool {
	for loc != nil && loc != call {
		loc = loc.InlinedAt()
	}
	return loc != nil
}
