package loopidiom

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
)

var (
	errMayStop      = errors.New("the loop may stop halfway, or wait for another thread")
	errDestUsed     = errors.New("something else in the loop may touch what it writes")
	errSourceChange = errors.New("the loop may write what it reads")
	errTooLarge     = errors.New("the loop accesses memory in too many places")
	errTypesChecked = errors.New("a sanitizer follows the type of each access")
)

// maxAccesses is the most instructions of a loop that are compared with each write.
const maxAccesses = 256

// checkOrder returns why the writes of a sweep cannot all be made ahead of the loop, or else whether what they
// write may overlap what they read.
func (r *recognizer) checkOrder(sw sweep) (overlaps bool, err error) {
	accesses, err := r.accesses()
	if err != nil {
		return false, err
	}
	aliases := alias.Across(r.loop)
	for _, w := range sw.writes {
		for _, other := range sw.writes {
			overlaps = overlaps || !sw.fills() && aliases.Alias(w.written, other.read) != alias.NoAlias
		}
	}
	if overlaps && !r.readsAhead(sw) {
		return false, errSourceChange
	}
	for _, in := range accesses {
		isOwn := slices.ContainsFunc(sw.writes, func(w write) bool { return in == w.in || in == w.reader })
		for _, w := range sw.writes {
			switch {
			case isOwn:
			case aliases.ModRef(in, w.written) != ir.NoAccess:
				return false, errDestUsed
			case !sw.fills() && aliases.ModRef(in, w.read)&ir.Writes != 0:
				return false, errSourceChange
			}
		}
	}
	return overlaps, nil
}

// accesses returns the instructions of the loop that touch memory, if it is sure to make all its trips undisturbed.
func (r *recognizer) accesses() (accesses []*ir.Instr, err error) {
	f := r.loop.Func()
	if f.HasAttr(ir.AttrSanitizeType) {
		return nil, errTypesChecked
	}
	if f.CatchesFaults() || r.loop.HasIrreducibleCycle() {
		return nil, errMayStop
	}
	for b := range r.loop.AllBlocks() {
		for in := range b.Instrs() {
			if !in.TransfersExecution() || in.MayThrow() || in.MaySynchronize() || in.HasTrait(ir.Suspends) {
				return nil, errMayStop
			}
			if in.Access() != ir.NoAccess {
				accesses = append(accesses, in)
			}
			if len(accesses) > maxAccesses {
				return nil, errTooLarge
			}
		}
	}
	return accesses, nil
}

// readsAhead reports whether a copy reads each byte before the loop writes it, as memmove does, and nothing
// else needs what it read.
func (r *recognizer) readsAhead(sw sweep) bool {
	w := sw.writes[0]
	if len(sw.writes) > 1 || w.reader != w.in && !w.reader.HasOneUse() || r.s.Type(w.dest) != r.s.Type(w.source) {
		return false
	}
	ahead, behind := w.source.Start(), w.dest.Start()
	if sw.descends {
		ahead, behind = behind, ahead
	}
	return r.place.IsNonNegative(r.s.Sub(ahead, behind)) || r.place.Proves(ir.UGE, ahead, behind)
}
