package unroll

import (
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
)

// plan is what to do to a loop. The zero value leaves it alone.
type plan struct {
	unroll   Options
	peel     int
	peelLast *lastTrip
	profiled bool // the peeled trips are all that usually run
}

func (p plan) isEmpty() bool { return p.unroll.Count == 0 && p.peel == 0 && p.peelLast == nil }

// advisor decides about one loop. It tries, in this order: what the user asks for, complete
// unrolling, peeling, and unrolling by a factor.
type advisor struct {
	*body
	*settings
	pragmas pragmas
	context *passmgr.Context
	site    passmgr.Site

	size            int
	hasCalls        bool
	trips, maxTrips int // 0 if unknown

	fullLimit, partialLimit, boostLimit            int
	mayPartial, mayRuntime, mayBound, mayRemainder bool
}

func (a *advisor) measure() {
	f, summary := a.header.Func(), cost.Blocks(a.blocks)
	a.size, a.hasCalls = max(summary.Size, loopOverhead+1), summary.Calls > 0
	a.trips, a.maxTrips = a.constantTrips(), a.evolution.BackedgeCount(a.loop).MaxTrips()

	a.fullLimit, a.partialLimit, a.boostLimit = a.defaultThreshold, 150, a.maxBoost
	if a.hasCalls {
		a.fullLimit = a.callsThreshold.or(a.fullLimit)
	}
	buffer := target.Of(f).LoopBuffer
	pays := buffer > 0 && !a.hasCalls
	if pays {
		a.partialLimit = buffer
	}
	forSize := (f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize)) && !a.pragmas.asks()
	if forSize {
		a.fullLimit, a.partialLimit, a.boostLimit = a.sizeThreshold, a.sizeThreshold, 100
	}
	a.fullLimit, a.partialLimit = a.threshold.or(a.fullLimit), a.partialThreshold.or(a.partialLimit)
	if forSize {
		a.fullLimit = max(a.fullLimit, a.size+1) // a loop of one trip only shrinks
	}
	a.mayPartial, a.mayRuntime, a.mayBound = a.partial.or(pays), a.runtime.or(pays), a.upperBound.or(pays)
	a.mayRemainder = a.allowRemainder && !summary.Convergent
}

// sizeOf returns the size of the loop with count copies of its body.
func (a *advisor) sizeOf(count int) int64 {
	return int64(a.size-loopOverhead)*int64(count) + loopOverhead
}

func (a *advisor) missed(name, message string, args ...any) {
	a.context.Missed(a.site, name, message, args...)
}

func (a *advisor) decide() plan {
	a.measure()
	if a.peelCount > 0 {
		return plan{peel: a.peelCount}
	}
	if p := a.asAsked(); !p.isEmpty() {
		return p
	}
	asked := a.count > 0 || a.pragmas.asks()
	if asked && a.trips != 0 {
		a.fullLimit, a.partialLimit = max(a.fullLimit, a.pragmaThreshold), max(a.partialLimit, a.pragmaThreshold)
	}
	if trips := a.tripsToUnroll(); trips != 0 && a.paysCompletely(trips) {
		return plan{unroll: Options{Count: trips}}
	}
	if p := a.peelPlan(); !p.isEmpty() || a.onlyFull {
		return p
	}
	if a.trips != 0 {
		return a.partialPlan(a.mayPartial || asked)
	}
	return a.runtimePlan(a.mayRuntime || a.count > 0 || a.pragmas.enable || a.pragmas.count > 0)
}

// asAsked returns the plan for a count from the command line or a pragma.
func (a *advisor) asAsked() plan {
	byFactor := func(count int, runtime bool) plan {
		options := Options{Count: count}
		if runtime && a.mayRemainder && !a.pragmas.noRuntime && a.severalExitsOK(true) {
			options = a.withRemainder(count)
		}
		return plan{unroll: options}
	}
	switch {
	case a.count > 0 && a.sizeOf(a.count) >= int64(a.fullLimit):
		a.missed("CountTooLarge", "-unroll-count={UnrollCount} is not used: the size would be {Size}, and the limit set by -unroll-threshold is {Threshold}",
			a.count, a.sizeOf(a.count), a.fullLimit)
	case a.count > 0 && (a.mayRemainder || a.tripMultiple()%a.count == 0):
		return byFactor(a.count, a.mayRuntime)
	}
	switch p := a.pragmas; {
	case p.count > 0 && (a.mayRemainder || a.tripMultiple()%p.count == 0 || a.maxTrips != 0 && p.count >= a.maxTrips):
		return byFactor(p.count, true)
	case p.full && a.trips != 0:
		return plan{unroll: Options{Count: a.trips}}
	case (p.full || p.enable) && a.trips == 0 && a.maxTrips != 0 && a.maxTrips <= a.maxUpperBound:
		return plan{unroll: Options{Count: a.maxTrips}}
	}
	return plan{}
}

// tripsToUnroll returns the number of copies that would replace the loop, or 0.
func (a *advisor) tripsToUnroll() int {
	switch {
	case a.trips != 0, a.maxTrips == 1, a.maxTrips != 0 && a.maxTrips <= a.maxUpperBound && a.mayBound:
		return a.maxTrips
	case a.onlyFull && a.maxTrips != 0:
		a.missed("UnknownTripCount", "not unrolled completely: the trip count is not constant, only known to be at most {MaxTripCount}", a.maxTrips)
	case a.onlyFull:
		a.missed("UnknownTripCount", "not unrolled completely: the trip count is not constant")
	}
	return 0
}

func (a *advisor) paysCompletely(trips int) bool {
	if trips > a.maxFullCount {
		a.missed("TooManyTrips", "not unrolled completely: {TripCount} trips are more than the maximum of {MaxCount}", trips, a.maxFullCount)
		return false
	}
	size, limit := a.sizeOf(trips), int64(a.fullLimit)
	if size >= limit && trips <= a.maxSimulated && a.loop.IsInnermost() && !a.hasCalls {
		// The more of the loop's work folds away, the larger the result may be.
		most := int(min(limit*int64(a.boostLimit)/100, unlimited))
		if e, ok := a.estimateUnrolling(passmgr.Scratch[constprop.Trial](a.context), trips, most); ok {
			size, limit = int64(e.unrolled), limit*int64(min(100*e.rolled/max(e.unrolled, 1), a.boostLimit))/100
		}
	}
	if size >= limit {
		a.missed("TooLarge", "not unrolled completely: {TripCount} trips would have size {Size}, and the threshold is {Threshold}", trips, size, limit)
	}
	return size < limit
}

func (a *advisor) peelPlan() plan {
	if !a.loop.IsInnermost() && !a.nestPeeling {
		return plan{}
	}
	if a.forcedPeelCount > 0 {
		return plan{peel: a.forcedPeelCount}
	}
	most, left := min(a.maxPeel, a.fullLimit/a.size-1), a.maxPeel-a.alreadyPeeled()
	if !a.peeling && a.flagPeeling && most > 0 && left > 0 && a.startsByFlag() {
		return plan{peel: 1}
	}
	if !a.peeling || most <= 0 || left <= 0 {
		return plan{}
	}
	count, tests := a.tripsUntilPhisSettle(most), a.counterTests()
	mostForTests, forTests := most, 0
	if a.maxTrips != 0 {
		mostForTests = min(most, a.maxTrips-2) // what is left should still be a loop
	}
	for _, test := range tests {
		if !a.isDecided(test) {
			forTests = a.tripsToDecide(test, forTests, mostForTests)
		}
	}
	if count = max(count, forTests); count == 0 && a.guardsInvariantLoad() {
		count = 1
	}
	if count > 0 && count <= left {
		return plan{peel: count}
	}
	if last := a.lastTripPlan(tests); last != nil {
		return plan{peelLast: last}
	}
	if usual := a.profiledTrips(); a.profilePeeling && a.trips == 0 && usual != 0 && usual <= min(most, left) {
		return plan{peel: usual, profiled: true}
	}
	return plan{}
}

func (a *advisor) isDecided(test counterTest) bool {
	return a.evolution.Proves(test.pred, test.rec, test.bound, a.loop) || a.evolution.Proves(test.pred.Inverse(), test.rec, test.bound, a.loop)
}

func (a *advisor) lastTripPlan(tests []counterTest) *lastTrip {
	backedges := a.evolution.BackedgeCount(a.loop).Exact
	var decided []decidedCompare
	for _, test := range tests {
		if backedges == nil {
			break
		}
		if value, ok := a.decidedBeforeLastTrip(test, backedges); ok {
			decided = append(decided, decidedCompare{test.cmp, value})
		}
	}
	if len(decided) == 0 {
		return nil
	}
	last, ok := a.planLastTrip()
	if last.decided = decided; !ok {
		return nil
	}
	return &last
}

// profiledTrips returns the usual number of trips by the loop's own estimate or its function's profile, and else 0.
func (a *advisor) profiledTrips() int {
	if trips, ok := a.loop.Uint(estimatedTrips); ok {
		return int(min(trips, unlimited))
	}
	if a.header.Func().Metadata("prof") == nil {
		return 0
	}
	return a.profile().trips
}

// largestFactor halves count until the unrolled loop is small enough.
func (a *advisor) largestFactor(count int) int {
	for count > 0 && a.sizeOf(count) > int64(a.partialLimit) {
		count /= 2
	}
	return count
}

func (a *advisor) tooLargeForFactor() plan {
	if a.sizeOf(2) > int64(a.partialLimit) {
		a.missed("TooLarge", "not unrolled: two copies would have size {Size}, and the threshold is {Threshold}", a.sizeOf(2), a.partialLimit)
	} else {
		a.missed("NoFactor", "not unrolled: no factor from 2 to {MaxCount} is allowed for its trip count", min(a.maxCount, defaultFactor))
	}
	return plan{}
}

func (a *advisor) partialPlan(allowed bool) plan {
	if !allowed {
		a.missed("PartialOff", "not unrolled by a factor: partial unrolling is off")
		return plan{}
	}
	count := min(a.trips, a.maxCount, max(a.partialLimit-loopOverhead, 0)/(a.size-loopOverhead), MaxInstrs)
	for count > 0 && a.trips%count != 0 {
		count--
	}
	if count <= 1 && a.mayRemainder {
		count = min(a.largestFactor(defaultFactor), a.maxCount)
	}
	if count < 2 {
		return a.tooLargeForFactor()
	}
	return plan{unroll: Options{Count: count}}
}

func (a *advisor) runtimePlan(allowed bool) plan {
	usual := a.profiledTrips()
	switch {
	case !allowed || a.pragmas.noRuntime:
		a.missed("RuntimeOff", "not unrolled: the trip count is not constant, and run-time unrolling is off")
		return plan{}
	case a.maxTrips != 0 && a.maxTrips < a.maxUpperBound:
		a.missed("FewTrips", "not unrolled: it makes at most {MaxTripCount} trips", a.maxTrips)
		return plan{}
	case usual != 0 && usual < flatLoop:
		a.missed("FewTrips", "not unrolled: it usually makes {TripCount} trips", usual)
		return plan{}
	}
	count := min(a.largestFactor(defaultFactor), a.maxCount)
	if count < 2 {
		return a.tooLargeForFactor()
	}
	multiple := a.tripMultiple()
	for !a.mayRemainder && count > 1 && multiple%count != 0 {
		count /= 2
	}
	switch {
	case count < 2:
		return a.tooLargeForFactor()
	case multiple%count == 0:
		return plan{unroll: Options{Count: count}}
	}
	switch trips, err := a.latchCount(); {
	case err != nil:
		a.missed("NoRuntimeTripCount", "not unrolled: {Reason}", err)
	case !a.severalExitsOK(a.pragmas.asks()):
		a.missed("SeveralExits", "not unrolled: it has {Exits} exits; -unroll-runtime-multi-exit allows that", len(a.loop.ExitingBlocks()))
	case usual == 0 && !a.pragmas.asks() && trips.cost() > a.maxCountCost:
		a.missed("CostlyTripCount", "not unrolled: computing the trip count would cost {Cost}, and the threshold is {Threshold}", trips.cost(), a.maxCountCost)
	default:
		return plan{unroll: a.withRemainder(count)}
	}
	return plan{}
}

// severalExitsOK reports whether the loop's exits allow a remainder. The tests of all but the latch
// stay in each copy, so that pays only where they are never taken.
func (a *advisor) severalExitsOK(asked bool) bool {
	exiting := a.loop.ExitingBlocks()
	if len(exiting) == 1 || a.severalExit.isSet || asked {
		return len(exiting) == 1 || a.severalExit.or(true)
	}
	exits := a.loop.ExitBlocks()
	deoptimises := func(b *ir.Block) bool {
		call := b.Terminator().FinalCall()
		return call != nil && !call.Has(ir.MustTail)
	}
	return len(exiting) == 2 && (len(exits) == 1 || len(exits) == 2 && (deoptimises(exits[0]) || deoptimises(exits[1])))
}

// withRemainder returns the options for a run-time trip count, or for none if it cannot be computed.
func (a *advisor) withRemainder(count int) Options {
	if trips, err := a.latchCount(); err != nil || !trips.holds(count) {
		return Options{Count: count}
	}
	// A prolog makes the start of each counter variable, which costs nothing only if none was constant.
	startsConstant := false
	for _, v := range a.inputsFrom(a.preheader) {
		_, isConst := ir.IntValue(v)
		startsConstant = startsConstant || isConst
	}
	options := Options{Count: count, Remainder: Prolog, UnrollRemainder: a.unrollRemainder}
	if a.epilog.or(startsConstant) {
		options.Remainder = Epilog
	}
	return options
}
