package loopedit

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

var (
	errUnwinds       = errors.New("it is left by unwinding")
	errEscapingToken = errors.New("a token defined in it is used outside")
	errNoSkipValue   = errors.New("it hands on a value that is unknown if it is skipped")
)

// Guard makes l run only where cond holds:
//
//	for (...) body    =>    if (cond) for (...) body
//
// cond must be available at the end of the preheader, and is frozen if it may be poison. Where l is skipped,
// each phi of its exit block gives what skipped returns for it. If skipped is nil or returns nil, a value that l
// carries from trip to trip is what it was on entry, and an invariant is itself.
func (e Editor) Guard(l *loopinfo.Loop, cond ir.Value, skipped func(exitPhi *ir.Instr) ir.Value) error {
	exit, bypassing, err := bypass(l, skipped)
	if err != nil {
		return err
	}
	e.Evolution.ForgetLoop(l)
	cond = e.frozen(cond, l.Preheader().Terminator())
	test := e.splitPreheader(l)
	after := e.SplitBlock(exit.FirstNonPhi(), cfgedit.Suffixed(exit, ".join"))
	for i, phi := range slices.Collect(exit.Phis()) {
		merge := ir.Before(after.FirstNonPhi()).Phi(phi.Type()).Named(cfgedit.Suffixed(phi, ".join"))
		phi.ReplaceAllUses(merge)
		merge.AddIncoming(phi, exit)
		merge.AddIncoming(bypassing[i], test)
	}
	preheader := l.Preheader()
	replaceTerminator(test).CondBr(cond, preheader, after)
	e.Update(test)
	e.rejoin(l)
	return nil
}

// bypass returns the exit block of l, and the values of its phis for a way around l.
func bypass(l *loopinfo.Loop, skipped func(*ir.Instr) ir.Value) (exit *ir.Block, values []ir.Value, err error) {
	if exit, err = soleExit(l); err != nil {
		return nil, nil, err
	}
	for phi := range exit.Phis() {
		var v ir.Value
		if skipped != nil {
			v = skipped(phi)
		}
		if v == nil {
			v = beforeFirstTrip(l, match.OnlyInput(phi))
		}
		if v == nil {
			return nil, nil, errNoSkipValue
		}
		values = append(values, v)
	}
	return exit, values, nil
}

// soleExit returns the one exit block of l, if an ordinary branch from ahead of l may lead there.
func soleExit(l *loopinfo.Loop) (*ir.Block, error) {
	if !l.IsSimplified() {
		return nil, errNotSimplified
	}
	exits := l.ExitBlocks()
	if len(exits) != 1 {
		return nil, errSeveralExits
	}
	if exits[0].IsPad() {
		return nil, errUnwinds
	}
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if in.Type().IsTokenLike() && isUsedOutside(l, in) {
				return nil, errEscapingToken
			}
		}
	}
	return exits[0], nil
}

func isUsedOutside(l *loopinfo.Loop, in *ir.Instr) bool {
	for use := range in.Uses() {
		if !l.Contains(use.User().Block()) {
			return true
		}
	}
	return false
}

// beforeFirstTrip returns what v, which may be nil, stands for when l has made no trip, or nil.
func beforeFirstTrip(l *loopinfo.Loop, v ir.Value) (start ir.Value) {
	if v == nil || l.IsInvariant(v) {
		return v
	}
	for phi := range l.Header().Phis() {
		first, next := l.PhiInputs(phi)
		if v == ir.Value(phi) {
			return first
		}
		if v == next {
			if start != nil && start != first {
				return nil
			}
			start = first
		}
	}
	return start
}
