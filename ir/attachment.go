package ir

import (
	"iter"
	"slices"
)

// attachment is an immutable list, which an instruction shares with its copies.
// LLVM's fixed kinds come first, in LLVM's order; others keep the order of arrival.
type attachment struct {
	kind string
	node *Metadata
	next *attachment
}

var fixedAttachmentKinds = []string{
	"dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias", "nontemporal",
	"llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null", "make.implicit",
	"unpredictable", "invariant.group", "align", "llvm.loop", "type", "section_prefix", "absolute_symbol", "associated",
	"callees", "irr_loop", "llvm.access.group", "callback", "llvm.preserve.access.index", "vcall_visibility", "noundef",
	"annotation", "nosanitize", "func_sanitize", "exclude", "memprof", "callsite", "kcfi_type", "pcsections",
	"DIAssignID", "coro.outside.frame", "mmra", "noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token",
	"implicit.ref",
}

func attachmentRank(kind string) int {
	if rank := slices.Index(fixedAttachmentKinds, kind); rank >= 0 {
		return rank
	}
	return len(fixedAttachmentKinds)
}

func (list *attachment) find(kind string) *Metadata {
	for ; list != nil; list = list.next {
		if list.kind == kind {
			return list.node
		}
	}
	return nil
}

// attachmentCells allocates list cells from a function's slab.
type attachmentCells struct{ fn *Function }

func (c attachmentCells) cons(kind string, node *Metadata, next *attachment) *attachment {
	cell := &c.fn.memory().attachments.take(1, int(c.fn.valueCount)/4)[0]
	*cell = attachment{kind, node, next}
	return cell
}

func (c attachmentCells) add(list *attachment, kind string, node *Metadata) *attachment {
	if list == nil || attachmentRank(kind) < attachmentRank(list.kind) {
		return c.cons(kind, node, list)
	}
	return c.cons(list.kind, list.node, c.add(list.next, kind, node))
}

func (c attachmentCells) filter(list *attachment, keep func(string) bool) *attachment {
	if list == nil {
		return nil
	}
	switch rest := c.filter(list.next, keep); {
	case !keep(list.kind):
		return rest
	case rest != list.next:
		return c.cons(list.kind, list.node, rest)
	}
	return list
}

func (c attachmentCells) set(list *attachment, kind string, node *Metadata) *attachment {
	switch old := list.find(kind); {
	case old == nil && node == nil:
		return list
	case old == nil:
		return c.add(list, kind, node)
	case list.kind != kind:
		return c.cons(list.kind, list.node, c.set(list.next, kind, node))
	}
	if node == nil {
		return list.next
	}
	return c.cons(kind, node, list.next)
}

// Metadata returns the node attached under a kind such as "tbaa", or nil.
func (in *Instr) Metadata(kind string) *Metadata {
	if kind == "dbg" {
		return in.Loc()
	}
	return in.noted().attachments.find(kind)
}

// SetMetadata attaches a node under a kind; nil removes it.
func (in *Instr) SetMetadata(kind string, node *Metadata) {
	if kind == "dbg" {
		in.SetLoc(node)
		return
	}
	in.setAttachments(attachmentCells{in.fn}.set(in.noted().attachments, kind, node))
}

func (in *Instr) setAttachments(list *attachment) {
	if list != nil || in.notes != nil {
		in.note().attachments = list
	}
}

// HasAttachments reports whether anything but a location is attached.
func (in *Instr) HasAttachments() bool { return in.noted().attachments != nil }

// Attachments yields the kinds and nodes in printing order, without the
// location. The loop body may change them.
func (in *Instr) Attachments() iter.Seq2[string, *Metadata] {
	return func(yield func(string, *Metadata) bool) {
		for a := in.noted().attachments; a != nil && yield(a.kind, a.node); a = a.next {
		}
	}
}

// KeepMetadata removes the attachments whose kind keep refuses. The location stays.
func (in *Instr) KeepMetadata(keep func(kind string) bool) {
	in.setAttachments(attachmentCells{in.fn}.filter(in.noted().attachments, keep))
}

// CopyMetadata replaces the location and the attachments with another instruction's.
func (in *Instr) CopyMetadata(from *Instr) {
	if src := from.noted(); src.loc != nil || src.attachments != nil || in.notes != nil {
		own := in.note()
		own.loc, own.attachments = src.loc, src.attachments
	}
}

// globalAttachment is an entry of a global's list, which keeps the order of arrival and may hold a kind many times.
type globalAttachment struct {
	kind string
	node *Metadata
}

// Metadata returns the first node attached under a kind such as "dbg", or nil.
func (g *global) Metadata(kind string) *Metadata {
	for _, a := range g.attachments {
		if a.kind == kind {
			return a.node
		}
	}
	return nil
}

// SetMetadata makes a node the only one of its kind; nil removes all of the kind.
func (g *global) SetMetadata(kind string, node *Metadata) {
	ofKind := func(a globalAttachment) bool { return a.kind == kind }
	at := slices.IndexFunc(g.attachments, ofKind)
	if at < 0 {
		at = len(g.attachments)
	}
	if g.attachments = slices.DeleteFunc(g.attachments, ofKind); node != nil {
		g.attachments = slices.Insert(g.attachments, at, globalAttachment{kind, node})
	}
}

// AddMetadata attaches a node beside any others of its kind.
func (g *global) AddMetadata(kind string, node *Metadata) {
	g.attachments = append(g.attachments, globalAttachment{kind, node})
}

// HasAttachments reports whether anything is attached.
func (g *global) HasAttachments() bool { return len(g.attachments) > 0 }

// Attachments yields the kinds and nodes in printing order. The loop body may change them.
func (g *global) Attachments() iter.Seq2[string, *Metadata] {
	return func(yield func(string, *Metadata) bool) {
		var few [4]globalAttachment
		sorted := append(few[:0], g.attachments...)
		slices.SortStableFunc(sorted, func(a, b globalAttachment) int { return attachmentRank(a.kind) - attachmentRank(b.kind) })
		for _, a := range sorted {
			if !yield(a.kind, a.node) {
				return
			}
		}
	}
}

// The kinds of attachment that concern loops.
const (
	// LoopIDKind holds the properties of a loop, on the terminators of its latches.
	LoopIDKind = "llvm.loop"
	// AccessGroupKind and ParallelAccessKind mark the accesses that are independent in a parallel loop.
	AccessGroupKind    = "llvm.access.group"
	ParallelAccessKind = "llvm.mem.parallel_loop_access"
)
