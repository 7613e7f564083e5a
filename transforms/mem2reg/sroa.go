package mem2reg

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// SROAPass is sroa. It first cuts each slot that is only accessed at constant offsets into one slot for each
// piece, so that structs and small arrays become values too.
var SROAPass = passmgr.FunctionPass{
	Name:  "sroa",
	Doc:   "split stack slots into their pieces, and turn those into SSA values",
	Setup: setupSROA,
}

func setupSROA(s *passmgr.Setup) passmgr.FunctionFunc {
	s.Params.Choice("cfg", "modify-cfg", "accepted for LLVM's pipelines; the CFG never changes", "modify-cfg", "preserve-cfg")
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		p, sp := newPromoter(c, f), passmgr.Scratch[splitter](c)
		sp.f, sp.layout, sp.changed = f, f.Module().DataLayout(), false
		promoted := p.run()
		for round := 0; round < maxRounds && sp.run(); round++ {
			promoted += p.run()
		}
		c.Count("stack slots promoted", promoted)
		return passmgr.ChangedIf(promoted > 0 || sp.changed, passmgr.CFG), nil
	}
}

const (
	// maxRounds bounds how often splitting and promotion take turns, as each makes room for the other.
	maxRounds = 8
	maxPieces = 64
	// maxJoined is the size in bytes of the widest value that is put together from pieces.
	maxJoined = 16
)

// An access is a load, a store, a copy or a fill of the bytes from start up to end.
type access struct {
	in         *ir.Instr
	start, end uint64
	reads      bool
}

// A piece is some bytes of a slot that no access starts or ends within.
type piece struct {
	start, end uint64
	typ        *ir.Type // nil for bytes that are only copied
	read       bool
	copiedOut  bool
	hasVector  bool      // a load or store of a vector covers it
	inMemory   bool      // no value stands for it, so copies of it stay copies
	slot       *ir.Instr // nil if nothing reads it
}

type address struct {
	in     *ir.Instr
	offset int64
}

type splitter struct {
	f       *ir.Function
	layout  *ir.DataLayout
	changed bool
	slots   []*ir.Instr

	// What is known of the slot at hand.
	slot      *ir.Instr
	addresses []address // the slot, and what is computed from it
	accesses  []access
	markers   []*ir.Instr
	choices   []*ir.Instr // selects between it and another address
	cuts      []uint64
	pieces    []piece
}

// run splits the slots that can be split, and reports whether there were any.
func (s *splitter) run() (changed bool) {
	s.slots = s.slots[:0]
	for in := s.f.Entry().First(); in != nil; in = in.Next() {
		if in.IsStaticAlloca() && !in.Has(ir.SwiftError) {
			s.slots = append(s.slots, in)
		}
	}
	// Slots that are only copied wait, since their neighbours may yet tell what is in them.
	for _, guessTypes := range [...]bool{false, true} {
		for _, slot := range s.slots {
			if slot.Block() != nil && s.split(slot, guessTypes) {
				changed, s.changed = true, true
			}
		}
		if changed {
			break
		}
	}
	return changed
}

func (s *splitter) split(slot *ir.Instr, guessTypes bool) bool {
	if !s.survey(slot) {
		return false
	}
	if len(s.choices) > 0 {
		for _, choice := range s.choices {
			selectValues(choice)
		}
		return true
	}
	if s.mayCarrySpecialPointers() || !s.cut(guessTypes) {
		return false
	}
	s.rewrite()
	return true
}

// mayCarrySpecialPointers reports whether bytes pass through the slot from one copy to another, on a target where
// those may hold more than an integer can.
func (s *splitter) mayCarrySpecialPointers() bool {
	copiesIn := func(a access) bool { return isCopy(a.in) && !a.reads }
	copiesOut := func(a access) bool { return isCopy(a.in) && a.reads }
	return s.layout.HasNonIntegralPointers() && slices.ContainsFunc(s.accesses, copiesIn) &&
		slices.ContainsFunc(s.accesses, copiesOut)
}

// survey collects the accesses of a slot, and reports whether all are understood.
func (s *splitter) survey(slot *ir.Instr) bool {
	size, ok := valuefacts.ObjectSize(s.layout, slot)
	s.slot, s.addresses = slot, append(s.addresses[:0], address{slot, 0})
	s.accesses, s.markers, s.choices = s.accesses[:0], s.markers[:0], s.choices[:0]
	for i := 0; ok && i < len(s.addresses); i++ {
		at := s.addresses[i]
		for u := at.in.FirstUse(); ok && u != nil; u = u.Next() {
			ok = s.note(u, at.offset, size)
		}
	}
	return ok
}

func (s *splitter) note(u *ir.Use, offset int64, slotSize uint64) bool {
	user, size := u.User(), uint64(0)
	switch op := user.Op(); {
	case op == ir.OpGEP:
		_, step, ok := valuefacts.SplitGEP(s.layout, user, nil)
		s.addresses = append(s.addresses, address{user, offset + step})
		return ok
	case op == ir.OpSelect:
		s.choices = append(s.choices, user)
		return s.onlyLoaded(user)
	case op == ir.OpLoad, op == ir.OpStore && u.Index() == 1:
		t := user.AccessType()
		if !user.IsPlainAccess() || !fold.HasPlainBits(s.layout, t) {
			return false
		}
		size = s.layout.StoreSize(t)
	case user.HasTrait(ir.Lifetime):
		s.markers = append(s.markers, user)
		return true
	default:
		if size = blockLength(user); size == 0 || isCopy(user) && s.mayCopyWithin(user, u) {
			return false
		}
	}
	start := uint64(offset)
	s.accesses = append(s.accesses, access{user, start, start + size, user.Op() == ir.OpLoad || isCopy(user) && u.Index() == 1})
	return start < slotSize && size <= slotSize-start
}

func isCopy(in *ir.Instr) bool { return in.HasTrait(ir.Copies) }

// blockLength returns the bytes that a plain copy or a fill with a constant writes, and 0 for anything else.
func blockLength(in *ir.Instr) uint64 {
	bulk, ok := in.BulkAccess()
	if !ok || bulk.Volatile || in.Op() != ir.OpCall || in.NumBundles() > 0 {
		return 0
	}
	_, constantFill := ir.IntValue(bulk.Byte)
	if length, ok := ir.IntValue(bulk.Length); ok && (constantFill || isCopy(in)) {
		return length.Uint64()
	}
	return 0
}

// mayCopyWithin reports whether the other end of a copy may be in the slot too.
func (s *splitter) mayCopyWithin(copying *ir.Instr, end *ir.Use) bool {
	other := valuefacts.UnderlyingObject(copying.Operand(1 - end.Index()))
	return other == ir.Value(s.slot) || ir.AsInstr(other, ir.OpGEP) != nil
}

// onlyLoaded reports whether a select of addresses only feeds loads that are safe through both.
func (s *splitter) onlyLoaded(choice *ir.Instr) bool {
	for u := range choice.Uses() {
		load := u.User()
		if load.Op() != ir.OpLoad || !load.IsUnordered() || !fold.HasPlainBits(s.layout, load.Type()) {
			return false
		}
		for i := 1; i <= 2; i++ {
			if !valuefacts.At(load, nil).SafeToLoad(load, choice.Operand(i)) {
				return false
			}
		}
	}
	return true
}

// selectValues replaces the loads through a select of addresses by selects of loads.
func selectValues(choice *ir.Instr) {
	for u := range choice.Uses() {
		load := u.User()
		at := ir.Before(load)
		var sides [2]*ir.Instr
		for i := range sides {
			sides[i] = at.Load(load.Type(), choice.Operand(1+i))
			sides[i].SetAlign(load.Align())
			sides[i].SetOrdering(load.Ordering())
		}
		load.ReplaceWith(at.Select(choice.Cond(), sides[0], sides[1]).Named(load.Name()))
	}
	choice.Erase()
}

// cut divides the slot into pieces, and reports whether to go on with them.
func (s *splitter) cut(guessTypes bool) bool {
	s.cuts, s.pieces = s.cuts[:0], s.pieces[:0]
	for _, a := range s.accesses {
		s.cuts = append(s.cuts, a.start, a.end)
	}
	slices.Sort(s.cuts)
	if s.cuts = slices.Compact(s.cuts); len(s.cuts) > maxPieces+1 {
		return false
	}
	for i := 1; i < len(s.cuts); i++ {
		s.pieces = append(s.pieces, piece{start: s.cuts[i-1], end: s.cuts[i]})
	}
	for _, a := range s.accesses {
		pieces := s.piecesOf(a)
		if a.in.Op() != ir.OpCall && len(pieces) > 1 && !s.canJoin(a.in.AccessType(), pieces) {
			return false
		}
		for i := range pieces {
			p := &pieces[i]
			p.read, p.copiedOut = p.read || a.reads, p.copiedOut || a.reads && isCopy(a.in)
			if a.in.Op() != ir.OpCall {
				p.typ = preferredType(p.typ, s.typeOfPart(a.in.AccessType(), p.end-p.start))
				p.hasVector = p.hasVector || a.in.AccessType().IsVector()
			}
		}
	}
	gains := len(s.pieces) == 0
	for i := range s.pieces {
		p := &s.pieces[i]
		if size := p.end - p.start; p.typ == nil && guessTypes && size <= 8 && size&(size-1) == 0 && s.isOneValue(*p) {
			p.typ = s.f.Context().Int(8 * int(size))
		}
		if s.mergesLanes(*p) {
			return false
		}
		p.inMemory = p.typ == nil || p.copiedOut && !s.isOneValue(*p)
		gains = gains || !p.inMemory || !p.read
	}
	return gains
}

// mergesLanes reports whether the type of a piece is too coarse for a vector that passes through it, as a pointer
// is: one poison lane would spoil the others.
func (s *splitter) mergesLanes(p piece) bool {
	if !p.hasVector {
		return false
	}
	var finerRead, finerWrite, anyVector bool
	for _, a := range s.accesses {
		if a.end <= p.start || a.start >= p.end {
			continue
		}
		isFiner := isCopy(a.in)
		if a.in.Op() != ir.OpCall && a.in.AccessType().IsVector() {
			isFiner = s.layout.StoreSize(a.in.AccessType().Elem())%s.layout.StoreSize(p.typ.Scalar()) != 0
			anyVector = anyVector || isFiner
		}
		finerRead, finerWrite = finerRead || isFiner && a.reads, finerWrite || isFiner && !a.reads
	}
	return anyVector && finerRead && finerWrite
}

// isOneValue reports whether a piece is poison as a whole or not at all, so that an integer can carry it: it is
// a byte, or each copy into it is of a scalar field.
func (s *splitter) isOneValue(p piece) bool {
	return p.end-p.start == 1 || !slices.ContainsFunc(s.accesses, func(a access) bool {
		isPiece := func(f ir.CopiedField) bool {
			return a.start+f.Offset == p.start && f.Size == p.end-p.start && !f.IsBytes()
		}
		return isCopy(a.in) && !a.reads && a.start < p.end && p.start < a.end && !slices.ContainsFunc(a.in.CopiedFields(), isPiece)
	})
}

// canJoin reports whether a value can be made of several pieces. A vector cannot go by way of an integer,
// where one poison lane would spoil the others.
func (s *splitter) canJoin(t *ir.Type, pieces []piece) bool {
	return s.layout.StoreSize(t) <= maxJoined && (!t.IsVector() || s.areLanes(t, pieces))
}

func (s *splitter) piecesOf(a access) []piece {
	first, _ := slices.BinarySearch(s.cuts, a.start)
	end, _ := slices.BinarySearch(s.cuts, a.end)
	return s.pieces[first:end]
}

// typeOfPart returns the type for some of the bytes of a value.
func (s *splitter) typeOfPart(t *ir.Type, size uint64) *ir.Type {
	switch size {
	case s.layout.StoreSize(t):
		return t
	case s.layout.StoreSize(t.Scalar()):
		return t.Scalar()
	}
	return t.Context().Int(8 * int(size))
}

// preferredType chooses between two types of one size. A pointer stays one, which keeps what it may point
// to, and finer lanes keep poison apart.
func preferredType(old, t *ir.Type) *ir.Type {
	finer := t.IsVector() && old != nil && !old.IsPointer() && t.Elem().Width() < old.Scalar().Width()
	if old == nil || old.IsInt() || finer || t.IsPointer() && !old.IsPointer() {
		return t
	}
	return old
}
