package mem2reg

import (
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// rewrite gives each piece a slot, moves the accesses there, and erases the old slot.
func (s *splitter) rewrite() {
	for i := range s.pieces {
		if p := &s.pieces[i]; p.read {
			s.allocate(p)
		}
	}
	s.describePieces()
	for _, a := range s.accesses {
		switch pieces := s.piecesOf(a); a.in.Op() {
		case ir.OpLoad:
			a.in.ReplaceAllUses(s.loadPieces(a, pieces))
		case ir.OpStore:
			s.storePieces(a, pieces)
		default:
			for _, p := range pieces {
				s.transferPiece(a, p)
			}
		}
		a.in.Erase()
	}
	for _, marker := range s.markers {
		marker.Erase()
	}
	for _, at := range slices.Backward(s.addresses) {
		at.in.Erase()
	}
}

func (s *splitter) allocate(p *piece) {
	t, ctx := p.typ, s.f.Context()
	if t == nil {
		t = ctx.Array(p.end-p.start, ctx.Int(8))
	}
	p.slot = s.f.NewInstr(ir.OpAlloca, s.slot.Type(), ir.NewInt(ctx.Int(32), 1))
	p.slot.SetName(cfgedit.Suffixed(s.slot, "."+strconv.FormatUint(p.start, 10)))
	p.slot.SetElemType(t)
	p.slot.SetAlign(max(ir.AlignmentAt(s.slot.Align(), p.start), s.layout.ABIAlign(t)))
	p.slot.MoveBefore(s.slot)
	for _, marker := range s.markers {
		if p.inMemory || marker.HasTrait(ir.StartsLifetime) {
			own := ir.Before(marker).Insert(s.f.CloneInstr(marker, nil))
			own.SetOperand(own.NumArgs()-1, p.slot)
			own.SetAttrs(nil)
		}
	}
}

// areLanes reports whether each piece is one element of a vector.
func (s *splitter) areLanes(t *ir.Type, pieces []piece) bool {
	return t.IsVector() && !slices.ContainsFunc(pieces, func(p piece) bool { return p.end-p.start != s.layout.StoreSize(t.Elem()) })
}

// shiftOf returns where the bits of a piece lie in an integer that a load reads.
func (s *splitter) shiftOf(a access, p piece, whole *ir.Type) *ir.Const {
	if s.layout.IsBigEndian() {
		return ir.NewInt(whole, int64(8*(a.end-p.end)))
	}
	return ir.NewInt(whole, int64(8*(p.start-a.start)))
}

func (s *splitter) bitsOf(start, end uint64) *ir.Type { return s.f.Context().Int(8 * int(end-start)) }

// mayCarryBytes reports whether a load may stand for a copy of bytes, as one does that this pass has made of a
// memcpy. One poison piece must then not spoil the others.
func mayCarryBytes(load *ir.Instr) bool {
	if load.Metadata("noundef") != nil {
		return false
	}
	for u := range load.Uses() {
		switch u.User().Op() {
		case ir.OpRet, ir.OpCall, ir.OpInvoke, ir.OpICmp, ir.OpFCmp:
		default:
			return true
		}
	}
	return false
}

func (s *splitter) loadPieces(a access, pieces []piece) ir.Value {
	at, t := ir.Before(a.in), a.in.Type()
	mayBeCopy := mayCarryBytes(a.in)
	load := func(p piece, as *ir.Type) ir.Value {
		var v ir.Value = at.Load(p.typ, p.slot)
		mixes := len(pieces) > 1 && !s.areLanes(t, pieces) || p.typ.IsVector() && p.typ != as
		if mixes && mayBeCopy {
			v = at.Freeze(v)
		}
		return fold.Before(a.in).Reinterpret(v, as)
	}
	if len(pieces) == 1 {
		return load(pieces[0], t)
	}
	if s.areLanes(t, pieces) {
		var vector ir.Value = ir.Poison(t)
		for i, p := range pieces {
			vector = at.InsertElement(vector, load(p, t.Elem()), ir.NewInt(t.Context().Int(32), int64(i)))
		}
		return vector
	}
	whole := s.bitsOf(a.start, a.end)
	var joined ir.Value = ir.Zero(whole)
	for _, p := range pieces {
		part := at.Cast(ir.OpZExt, load(p, s.bitsOf(p.start, p.end)), whole)
		joined = at.Binary(ir.OpOr, at.Binary(ir.OpShl, part, s.shiftOf(a, p, whole)), joined)
	}
	return fold.Before(a.in).Reinterpret(joined, t)
}

func (s *splitter) storePieces(a access, pieces []piece) {
	at := fold.Before(a.in)
	for _, p := range pieces {
		if p.slot != nil {
			at.Plain.Store(at.Part(a.in.Operand(0), p.start-a.start, p.typ), p.slot)
		}
	}
}

// transferPiece does for one piece what a copy or a fill does.
func (s *splitter) transferPiece(a access, p piece) {
	if p.slot == nil {
		return
	}
	at, ctx, own := ir.Before(a.in), s.f.Context(), 0
	if a.reads {
		own = 1
	}
	other, align := a.in.Operand(1-own), uint64(0)
	if isCopy(a.in) {
		stated, _ := a.in.ArgAttr(1-own, ir.AttrAlign)
		if align = ir.AlignmentAt(stated.Int, p.start-a.start); p.start > a.start {
			other = at.GEP(ctx.Int(8), other, ir.NewInt(s.layout.IndexType(other.Type()), int64(p.start-a.start))).With(ir.InBounds)
		}
	}
	switch {
	case p.inMemory:
		part := at.Insert(s.f.CloneInstr(a.in, nil))
		part.KeepMetadata(func(string) bool { return false })
		part.SetOperand(own, p.slot)
		part.SetOperand(1-own, other)
		part.SetOperand(2, ir.NewInt(part.Operand(2).Type(), int64(p.end-p.start)))
		part.SetAttrs(withAlignment(ctx, withAlignment(ctx, nil, own, p.slot.Align()), 1-own, align))
	case !isCopy(a.in):
		at.Store(fold.Before(a.in).Filled(other, p.typ), p.slot)
	case a.reads:
		store := at.Store(at.Load(p.typ, p.slot), other)
		store.SetAlign(align)
		store.SetMetadata("tbaa", fieldTag(a, p))
	default:
		load := at.Load(p.typ, other)
		load.SetAlign(align)
		load.SetMetadata("tbaa", fieldTag(a, p))
		at.Store(load, p.slot)
	}
}

// fieldTag returns the type-based alias tag that the copy of a struct gives to all fields of a piece, or nil.
func fieldTag(copying access, p piece) (tag *ir.Metadata) {
	at, end := p.start-copying.start, p.end-copying.start
	for _, field := range copying.in.CopiedFields() {
		if at < end && field.Offset == at && (tag == nil || tag == field.Tag) {
			tag, at = field.Tag, at+field.Size
		}
	}
	if at != end {
		return nil
	}
	return tag
}

func withAlignment(ctx *ir.Context, attrs *ir.AttrList, arg int, align uint64) *ir.AttrList {
	if align == 0 {
		return attrs
	}
	return attrs.WithParam(ctx, arg, ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: align}))
}
