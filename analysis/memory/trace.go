package memory

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
)

// A Trace tells where the bytes that an access is about to touch come from, on each path to it.
type Trace struct {
	// Stretches starts with the part of the access's own block that lies ahead of it. The others are whole blocks.
	Stretches []Stretch

	walker    *Walker
	size      uint64
	usable    func(source *ir.Instr, offset int64) bool
	needsRedo bool // two paths disagree on whether the scopes hold
}

// A Stretch is a block that the search went through, backwards from its end.
type Stretch struct {
	Block *ir.Block
	// Address is the place as the end of the block knows it: phis of later blocks are replaced by their entries.
	Address alias.Address
	// Source, unless nil, is the last instruction of the block that shows what the place holds. The place
	// starts Offset bytes into what that covers. It is a plain load or store, a copy or a fill, or what makes
	// the object: an alloca, the start of its lifetime, or an allocation.
	Source *ir.Instr
	Offset int64
	// Obstacle is why the search ended in the block without a source, if there is a writer to blame.
	Obstacle Obstacle
	// Known says that each path to the end of the block has a source.
	Known bool

	loc    alias.Location
	passes bool // the search went on into the predecessors
}

// Trace searches backwards from a plain load or store of a fixed size. It passes over the sources that usable
// refuses, unless they write. The result is good until the next walk.
func (w *Walker) Trace(access *ir.Instr, usable func(source *ir.Instr, offset int64) bool) *Trace {
	loc := alias.LocationOf(access)
	if access.Op() == ir.OpStore {
		loc = loc.Untagged()
	}
	t := &w.trace
	t.walker, t.size, t.usable = w, loc.Size, usable
	t.search(access, loc)
	if t.needsRedo {
		loc.Scope, loc.NoAlias = nil, nil
		t.search(access, loc)
	}
	t.spreadDoubt()
	return t
}

// AtEnd returns the stretch that ends with a block, or nil if the search did not get there.
func (t *Trace) AtEnd(b *ir.Block) *Stretch {
	if i := *t.walker.noteOf(b); i > 0 {
		return &t.Stretches[i]
	}
	return nil
}

// Passes reports whether nothing in the stretch touches the place, so that the search went on into all
// predecessors.
func (s *Stretch) Passes() bool { return s.passes }

func (t *Trace) search(access *ir.Instr, loc alias.Location) {
	w := t.walker
	w.begin()
	start := Stretch{Block: access.Block(), Address: alias.AddressOf(w.layout, loc.Ptr), loc: loc}
	t.Stretches, t.needsRedo = append(t.Stretches[:0], start), false
	for i := 0; i < len(t.Stretches) && !t.needsRedo; i++ {
		s := &t.Stretches[i]
		last := s.Block.Last()
		if i == 0 {
			last = access.Prev()
		}
		if loc, goesOn := t.scan(s, last); goesOn {
			passes := t.enterPreds(s.Block, s.Address, loc)
			t.Stretches[i].passes = passes
		}
	}
}

// scan reads a stretch from last upwards. It returns whether the search goes on, and with what metadata.
func (t *Trace) scan(s *Stretch, last *ir.Instr) (loc alias.Location, goesOn bool) {
	w, loc, origin := t.walker, s.loc, s.Address.LatestIn(s.Block)
	for in := last; in != nil && in.Op() != ir.OpPhi; in = in.Prev() {
		if !w.spend(1) {
			s.Obstacle.GaveUp = true
			return loc, false
		}
		if in == origin {
			if in == s.Address.Base && (in.Op() == ir.OpAlloca || in.AllocKind()&ir.AllocAlloc != 0) {
				t.offer(s, in, s.Address.Offset)
			}
			return loc, false
		}
		if renewsScopes(in, loc) {
			loc.Scope, loc.NoAlias = nil, nil
		} else if in.Access() != ir.NoAccess && t.endsAt(s, in, loc) {
			return loc, false
		}
	}
	return loc, !s.Block.IsEntry()
}

func (t *Trace) offer(s *Stretch, source *ir.Instr, offset int64) bool {
	if !t.usable(source, offset) {
		return false
	}
	s.Source, s.Offset = source, offset
	return true
}

// endsAt reports whether an access is a source or an obstacle, and notes it.
func (t *Trace) endsAt(s *Stretch, in *ir.Instr, loc alias.Location) bool {
	w := t.walker
	if in.HasTrait(ir.StartsLifetime) && in.Operand(0) == s.Address.Base && t.offer(s, in, s.Address.Offset) {
		return true
	}
	if touched := simpleFootprint(in); touched.Size < alias.Onwards {
		w.spend(stepsPerQuery / 4)
		at := alias.AddressOf(w.layout, touched.Ptr)
		if offset, ok := s.Address.From(&at); ok {
			if covers(touched.Size, offset, t.size) && t.offer(s, in, offset) {
				return true
			}
			if !overlaps(touched.Size, offset, t.size) {
				return false
			}
		}
	}
	if !in.MayWriteMemory() {
		return false
	}
	w.spend(stepsPerQuery)
	if w.Aliases.ModRef(in, loc)&ir.Writes == 0 {
		return false
	}
	s.Obstacle.By = in
	return true
}

// simpleFootprint returns what a plain load reads, or what a plain store, copy or fill writes. For anything else
// the size is Anywhere.
func simpleFootprint(in *ir.Instr) alias.Location {
	switch {
	case in.IsPlainAccess():
		return alias.LocationOf(in)
	case in.HasTrait(ir.Copies|ir.Fills) && in.NumBundles() == 0 && !in.IsVolatile():
		return alias.WrittenBy(in)
	}
	return alias.Location{Size: alias.Anywhere}
}

// covers reports whether the first outer bytes hold all of size bytes from offset.
func covers(outer uint64, offset int64, size uint64) bool {
	return offset >= 0 && size <= outer && uint64(offset) <= outer-size
}

// overlaps reports whether the first outer bytes hold any of size bytes from offset.
func overlaps(outer uint64, offset int64, size uint64) bool {
	if offset < 0 {
		return uint64(-offset) < size
	}
	return uint64(offset) < outer
}

// enterPreds adds a stretch for each predecessor of b that has none. It fails if the budget runs out, or if one of
// them has been searched for another place.
func (t *Trace) enterPreds(b *ir.Block, address alias.Address, loc alias.Location) bool {
	w, hasPhis := t.walker, address.LatestIn(b) != nil
	for pred := range b.Preds() {
		next, ok := Stretch{Block: pred, Address: address, loc: loc}, w.spend(stepsPerEdge)
		if ok && hasPhis {
			next.Address, ok = address.Via(b, pred)
			next.loc.Ptr, next.loc.Size = next.Address.Base, alias.Anywhere
			if next.Address.Offset == 0 && len(next.Address.Terms()) == 0 {
				next.loc.Size = t.size
			}
		}
		if !ok {
			return false
		}
		earlier := t.AtEnd(pred)
		if earlier == nil {
			*w.noteOf(pred) = uint64(len(t.Stretches))
			t.Stretches = append(t.Stretches, next)
			continue
		}
		if distance, same := earlier.Address.From(&next.Address); !same || distance != 0 {
			return false
		}
		trustsMore := earlier.loc.Scope != nil && loc.Scope == nil || earlier.loc.NoAlias != nil && loc.NoAlias == nil
		t.needsRedo = t.needsRedo || trustsMore
	}
	return true
}

// spreadDoubt sets Known: a stretch that the search passed is known if all its predecessors are.
func (t *Trace) spreadDoubt() {
	for i := range t.Stretches {
		s := &t.Stretches[i]
		s.Known = s.Source != nil || s.passes
	}
	for changed := true; changed; {
		changed = false
		for i := len(t.Stretches) - 1; i >= 0; i-- {
			if s := &t.Stretches[i]; s.Known && s.passes && !t.knowsPreds(s.Block) {
				s.Known, changed = false, true
			}
		}
	}
}

func (t *Trace) knowsPreds(b *ir.Block) bool {
	for pred := range b.Preds() {
		if !t.AtEnd(pred).Known {
			return false
		}
	}
	return true
}
