package inline

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// rewriteDebugInfo ends the inlinedAt chain of each inlined location in the call's.
func (s *splicer) rewriteDebugInfo() {
	site := s.call.Loc()
	if site == nil && s.caller.Subprogram() != nil {
		site = s.module.Location(0, 0, s.caller.Subprogram(), nil)
	}
	if s.body.hasAssignIDs {
		s.refreshAssignIDs()
	}
	if site == nil {
		return
	}
	_, flatten := s.caller.Attrs.Fn().Lookup("no-inline-line-tables")
	opaque := s.callee.Subprogram() == nil
	// Being distinct keeps two calls on one line apart.
	inlinedAt := s.module.DistinctNode(ir.DILocation, site.Refs(), site.Nums())
	var lastOld, lastNew *ir.Metadata
	for _, in := range s.copies {
		switch loc := in.Loc(); {
		case flatten, loc == nil && (opaque && in.Op() != ir.OpAlloca || in.Op().IsCall()):
			in.SetLoc(site)
		case loc != nil:
			if loc != lastOld {
				lastOld, lastNew = loc, s.inlinedLocation(loc, inlinedAt)
			}
			in.SetLoc(lastNew)
		}
		for record := range in.DebugRecords() {
			if flatten {
				record.Erase()
				continue
			}
			record.Loc = s.inlinedLocation(record.Loc, inlinedAt)
		}
		if !in.HasAttachments() {
			continue
		}
		if id := in.Metadata(ir.LoopIDKind); id != nil {
			in.SetMetadata(ir.LoopIDKind, s.inlinedLoopID(id, inlinedAt))
		}
	}
}

// inlinedLocation returns loc with its chain of call sites extended by one.
func (s *splicer) inlinedLocation(loc, inlinedAt *ir.Metadata) *ir.Metadata {
	chain := s.chain[:0]
	for link := loc; link != nil; link = link.InlinedAt() {
		if known, ok := s.values.LookupMetadata(link); ok {
			inlinedAt = known
			break
		}
		chain = append(chain, link)
	}
	for _, link := range slices.Backward(chain) {
		inlinedAt = s.module.InlinedLocation(link, inlinedAt)
		s.values.SetMetadata(link, inlinedAt)
	}
	s.chain = chain
	return inlinedAt
}

// refreshAssignIDs gives the inlined stores and their records identities of their own.
func (s *splicer) refreshAssignIDs() {
	for _, in := range s.copies {
		for record := range in.DebugRecords() {
			record.AssignID = s.freshAssignID(record.AssignID)
		}
		if id := in.Metadata("DIAssignID"); id != nil {
			in.SetMetadata("DIAssignID", s.freshAssignID(id))
		}
	}
}

func (s *splicer) freshAssignID(id *ir.Metadata) *ir.Metadata {
	fresh, ok := s.values.LookupMetadata(id)
	if !ok && id != nil {
		fresh = s.module.DistinctNode(ir.DIAssignID, nil, nil)
		s.values.SetMetadata(id, fresh)
	}
	return fresh
}

// inlinedLoopID returns a loop's metadata with its locations inlined. All latches get the same node.
func (s *splicer) inlinedLoopID(id, inlinedAt *ir.Metadata) *ir.Metadata {
	if fresh, ok := s.values.LookupMetadata(id); ok {
		return fresh
	}
	if !slices.ContainsFunc(id.Refs(), func(ref *ir.Metadata) bool { return ref.Is(ir.DILocation) }) {
		return id
	}
	fresh := s.module.DistinctNode(ir.MetadataTuple, id.Refs(), nil)
	for i, ref := range id.Refs() {
		if ref == id {
			fresh.SetRef(i, fresh)
		} else if ref.Is(ir.DILocation) {
			fresh.SetRef(i, s.inlinedLocation(ref, inlinedAt))
		}
	}
	s.values.SetMetadata(id, fresh)
	return fresh
}
