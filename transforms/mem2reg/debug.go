package mem2reg

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// describeValues replaces the debug records that place variables in the slot by records of the values
// that its stores and phis give them.
func (p *promoter) describeValues(phis []*ir.Instr) {
	p.homes = p.homes[:0]
	for record := range p.slot.DebugUsers() {
		last := record.NumOperands() - 1
		switch {
		case record.Kind == ir.RecordAssign && record.Operand(last) == ir.Value(p.slot):
			if record.AssignID == p.slot.Metadata("DIAssignID") {
				p.homes = append(p.homes, record)
			} else {
				record.Kind, record.AssignID, record.AddressExpr = ir.RecordValue, nil, nil
				record.SetOperands(debugvalue.Operands(record, last)...)
			}
		case record.Kind == ir.RecordDeclare:
			p.homes = append(p.homes, record)
		case record.Kind == ir.RecordValue && startsWithDeref(record.Expr):
			record.Erase()
		}
	}
	for _, home := range p.homes {
		if p.typ != nil {
			p.describe(home, phis)
		}
		home.Erase()
	}
}

// describe gives the variable of a record a value at each store and phi.
func (p *promoter) describe(home *ir.DebugRecord, phis []*ir.Instr) {
	loc, whole := p.f.Module().Location(0, 0, home.Loc.Scope(), home.Loc.InlinedAt()), p.holdsWhole(home)
	record := func(v ir.Value) *ir.DebugRecord {
		if !whole {
			v = ir.Poison(p.typ)
		}
		r := p.f.NewDebugRecord(ir.RecordValue, v)
		r.Variable, r.Expr, r.Loc = home.Variable, home.Expr, loc
		return r
	}
	for _, store := range p.stores {
		if home.Kind == ir.RecordDeclare || store.Metadata("DIAssignID") == nil {
			store.AddDebugRecord(record(store.Operand(0)))
		}
	}
	for _, phi := range phis {
		if at := phi.Block().InsertionPoint(); at != nil {
			at.PrependDebugRecord(record(phi))
		}
	}
}

// holdsWhole reports whether a value of the slot, under the record's expression, is all that the record describes.
func (p *promoter) holdsWhole(home *ir.DebugRecord) bool {
	layout := p.f.Module().DataLayout()
	var bits uint64
	switch expr := home.Expr.Nums(); {
	case len(expr) == 0:
		bits = sizeInBits(home.Variable.Field("type"))
	case expr[0] == dwarf.OpFragment:
		bits = expr[len(expr)-1]
	default:
		return len(expr) == 1 && startsWithDeref(home.Expr)
	}
	return !layout.HasFixedSize(p.typ) || bits <= 8*layout.AllocSize(p.typ)
}

func startsWithDeref(expr *ir.Metadata) bool {
	return len(expr.Nums()) > 0 && expr.Nums()[0] == dwarf.OpDeref
}

// sizeInBits returns the size of a source type, or 0 if it is unknown.
func sizeInBits(t *ir.Metadata) uint64 {
	const maxAliases = 64
	for n := 0; t != nil && n < maxAliases; n++ {
		if size, _ := t.Field("size").Uint(); size > 0 {
			return size
		}
		t = t.Field("baseType")
	}
	return 0
}

// describePieces replaces the debug records that place variables in the slot by one for each piece.
func (s *splitter) describePieces() {
	for _, at := range s.addresses {
		for record := range at.in.DebugUsers() {
			last := record.NumOperands() - 1
			assigns := record.Kind == ir.RecordAssign && record.Operand(last) == ir.Value(at.in)
			if !assigns && record.Kind != ir.RecordDeclare {
				continue
			}
			if at.in == s.slot && (!assigns || record.AssignID == s.slot.Metadata("DIAssignID")) {
				s.declarePieces(record)
			}
			record.Erase()
		}
	}
}

func (s *splitter) declarePieces(home *ir.DebugRecord) {
	whole := sizeInBits(home.Variable.Field("type"))
	offset, size := uint64(0), whole
	if expr := home.Expr.Nums(); len(expr) == 3 && expr[0] == dwarf.OpFragment {
		offset, size = expr[1], expr[2]
	} else if len(expr) > 0 {
		return
	}
	for _, p := range s.pieces {
		start, end := 8*p.start, min(8*p.end, size)
		if start >= end {
			continue
		}
		expr := home.Expr
		if end-start < whole {
			expr = s.f.Module().Node(ir.DIExpression, nil, []uint64{dwarf.OpFragment, offset + start, end - start})
		}
		if p.slot == nil {
			s.describeUnread(p, home, expr)
			continue
		}
		r := s.f.NewDebugRecord(ir.RecordDeclare, p.slot)
		r.Variable, r.Expr, r.Loc = home.Variable, expr, home.Loc
		home.Instr().AddDebugRecord(r)
	}
}

// describeUnread records the values of a piece that the program only writes, and that gets no slot.
func (s *splitter) describeUnread(p piece, home *ir.DebugRecord, expr *ir.Metadata) {
	loc := s.f.Module().Location(0, 0, home.Loc.Scope(), home.Loc.InlinedAt())
	for _, a := range s.accesses {
		if a.end <= p.start || a.start >= p.end || p.typ == nil {
			continue
		}
		var v ir.Value = ir.Poison(p.typ)
		if a.in.Op() == ir.OpStore && a.start == p.start && a.end == p.end {
			v = a.in.Operand(0)
		} else if bulk, _ := a.in.BulkAccess(); ir.IsZero(bulk.Byte) {
			v = ir.Zero(p.typ)
		}
		r := s.f.NewDebugRecord(ir.RecordValue, v)
		r.Variable, r.Expr, r.Loc = home.Variable, expr, loc
		a.in.AddDebugRecord(r)
	}
}
