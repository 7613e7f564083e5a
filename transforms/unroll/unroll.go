// Package unroll unrolls and peels loops.
//
//	for i := 0; i < n; i++ { f(i) }
//
// becomes, unrolled by two with a run-time trip count,
//
//	for i = 0; i < n&^1; i += 2 { f(i); f(i+1) }
//	if n&1 != 0 { f(i) }
//
// [Pass] and [FullPass] decide by pragmas and a size model. A pass of your own can decide for
// itself and call [Loop] or [Peel], which check only what is legal. All of them keep dominators,
// the frontier, loop info, and simplified and LCSSA form up to date, at a cost that follows the loop.
package unroll

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
)

// Limits that hold whatever the options and pragmas ask for.
const (
	// MaxInstrs is the most instructions that the copies of one loop may add up to.
	MaxInstrs = 1 << 19
	// MaxFunctionInstrs is the size beyond which no function is grown, counting erased instructions too.
	MaxFunctionInstrs = 1 << 22
)

// ErrLimit is wrapped by the error for a request beyond [MaxInstrs] or [MaxFunctionInstrs].
var ErrLimit = errors.New("limit")

// Remainder says where the trips go that are left over when the count does not divide the trip count.
type Remainder uint8

const (
	// NoRemainder keeps the exit test in each copy that might be the last.
	NoRemainder Remainder = iota
	// Epilog computes the trip count at run time, and makes the left-over trips in a loop that follows.
	Epilog
	// Prolog is like Epilog, but makes them first.
	Prolog
)

// Options says how to unroll a loop.
type Options struct {
	// Count is the number of copies of the body. A loop that makes no more trips than that
	// disappears. Zero asks for just that: as many copies as the loop can make trips.
	Count int
	// Remainder applies where the trip count is no known multiple of Count, nor a constant.
	Remainder Remainder
	// UnrollRemainder also unrolls the remainder loop, completely.
	UnrollRemainder bool
}

// Result says what was done to a loop.
type Result struct {
	// Count is the number of copies of the body; for [Peel], of those outside the loop.
	Count int
	// Complete says that the loop is gone.
	Complete bool
	// Runtime says that the trip count is computed ahead of the loop.
	Runtime bool
	// Remainder is the loop for the left-over trips, if there is one.
	Remainder *loopinfo.Loop
	// NewLoops are the remainder and the copies of subloops, outer ones first.
	NewLoops []*loopinfo.Loop
}

// Loop unrolls l, which must be in simplified and LCSSA form, as a loop pass finds it. An error
// says why that cannot be done, and then nothing has changed. Loop follows the loop's follow-up
// metadata, but not its pragmas.
func Loop(dom *domtree.Tree, l *loopinfo.Loop, options Options) (Result, error) {
	b, err := newBody(scev.New(dom, l.Info()), l)
	if err != nil {
		return Result{}, err
	}
	return b.unroll(options)
}

// Peel moves the first count trips of l ahead of it, under the conditions of [Loop].
func Peel(dom *domtree.Tree, l *loopinfo.Loop, count int) (Result, error) {
	b, err := newBody(scev.New(dom, l.Info()), l)
	if err != nil {
		return Result{}, err
	}
	return b.peel(count)
}

func (b *body) unroll(options Options) (Result, error) {
	count, most := options.Count, b.evolution.BackedgeCount(b.loop).MaxTrips()
	switch {
	case count < 0:
		return Result{}, fmt.Errorf("the count %d is negative", count)
	case count == 0 && most == 0:
		return Result{}, errors.New("the trip count has no constant bound")
	case count == 0 || most != 0 && count >= most:
		return b.unrollCompletely(most)
	case count == 1:
		return Result{Count: 1}, nil
	case options.Remainder != NoRemainder && b.constantTrips() == 0 && b.tripMultiple()%count != 0:
		return b.unrollAtRuntime(options)
	}
	return b.unrollPartly(count)
}

// unrollCompletely replaces a loop of at most the given number of trips with that many copies.
func (b *body) unrollCompletely(trips int) (Result, error) {
	if err := b.checkGrowth(trips); err != nil {
		return Result{}, err
	}
	exits := b.knownExits()
	e := b.startEditing()
	inputs, next := b.inputsFrom(b.preheader), e.newBlock(b.header, "")
	b.preheader.Terminator().ReplaceSucc(b.header, next)
	for trip := 0; trip < trips && next != nil; trip++ {
		next = e.copyTrip(next, inputs, numbered("", trip), func(exiting int) verdict {
			if trip == trips-1 && b.blocks[exiting] == b.latch {
				return leaves
			}
			return exits[exiting].onTrip(trip)
		})
	}
	if next != nil {
		e.builder(next).Unreachable()
	}
	e.handOverDebugUses()
	return e.finish(Result{Count: trips}), nil
}

// unrollPartly makes the loop's body count copies long.
func (b *body) unrollPartly(count int) (Result, error) {
	if err := b.checkGrowth(count); err != nil {
		return Result{}, err
	}
	exits, heritage, profile := b.knownExits(), b.heritage(), b.profile()
	e := b.startEditing()
	latch := e.repeat(count, func(copyIndex, exiting int) verdict { return exits[exiting].inCopy(copyIndex, count) })
	if latch != nil {
		latch.SetMetadata(ir.LoopIDKind, heritage.unrolledID(count))
		if exits[b.latchIndex].staysInSomeCopy(count) {
			profile.apply(latch, b.header, profile.trips/count)
		}
	}
	return e.finish(Result{Count: count}), nil
}
