package unroll

import (
	"math"

	"github.com/loopopt/loopopt/passmgr"
)

const (
	unlimited = math.MaxInt32
	// loopOverhead is the size of the compare and branch that copies do not repeat.
	loopOverhead = 2
	// cheapTripCount is the cost up to which computing a trip count ahead of a loop is worth it.
	cheapTripCount = 4
	// flatLoop is the profiled trip count below which run-time unrolling does not pay.
	flatLoop = 5
	// defaultFactor is the largest factor that run-time unrolling picks by itself.
	defaultFactor = 8
)

// optional is a setting that the user may leave to the pass.
type optional[T any] struct {
	value T
	isSet bool
}

func (o optional[T]) or(fallback T) T {
	if o.isSet {
		return o.value
	}
	return fallback
}

func optionalBool(s *passmgr.Settings, name, doc string) optional[bool] {
	return optional[bool]{s.Bool(name, false, doc), s.IsSet(name)}
}

func optionalUint(s *passmgr.Settings, name, doc string) optional[int] {
	return optional[int]{min(s.Uint(name, 0, doc), unlimited), s.IsSet(name)}
}

// settings are the parameters and options of one mention of a pass.
type settings struct {
	onlyFull bool

	count, peelCount, forcedPeelCount                 int
	threshold, partialThreshold, callsThreshold       optional[int]
	defaultThreshold, sizeThreshold, pragmaThreshold  int
	maxCount, maxFullCount, maxUpperBound, maxPeel    int
	maxBoost, maxSimulated, maxCountCost              int
	partial, runtime, upperBound, epilog, severalExit optional[bool]
	allowRemainder, unrollRemainder                   bool
	peeling, nestPeeling, profilePeeling, flagPeeling bool
}

func readSettings(setup *passmgr.Setup, onlyFull bool) *settings {
	o := setup.Options
	number := func(name string, def int, doc string) int { return min(o.Uint(name, def, doc), unlimited) }
	s := &settings{
		onlyFull:         onlyFull,
		count:            number("unroll-count", 0, "unroll every loop by this factor"),
		peelCount:        number("unroll-peel-count", 0, "peel this many trips off every loop"),
		forcedPeelCount:  number("unroll-force-peel-count", 0, "peel this many trips off innermost loops that are not unrolled completely"),
		threshold:        optionalUint(o, "unroll-threshold", "size below which a loop is unrolled completely; unset, it follows the level"),
		partialThreshold: optionalUint(o, "unroll-partial-threshold", "largest size after partial or run-time unrolling; unset, it follows the target"),
		defaultThreshold: number("unroll-threshold-default", 150, "-unroll-threshold up to O2"),
		sizeThreshold:    number("unroll-optsize-threshold", 0, "both thresholds in functions that are optimised for size"),
		pragmaThreshold:  number("pragma-unroll-threshold", 16384, "both thresholds for loops that ask to be unrolled"),
		maxCount:         number("unroll-max-count", unlimited, "largest factor for partial and run-time unrolling"),
		maxFullCount:     number("unroll-full-max-count", unlimited, "most trips to unroll completely"),
		maxUpperBound:    number("unroll-max-upperbound", 8, "most trips to unroll completely when only a bound is known"),
		maxPeel:          number("unroll-peel-max-count", 7, "most trips to peel"),
		maxBoost:         number("unroll-max-percent-threshold-boost", 400, "how far work that folds away may raise the threshold, in percent"),
		maxSimulated:     number("unroll-max-iteration-count-to-analyze", 10, "most trips for which folding is estimated"),
		partial:          optionalBool(o, "unroll-allow-partial", "unroll loops of a constant trip count by a factor"),
		runtime:          optionalBool(o, "unroll-runtime", "unroll loops whose trip count is known at run time"),
		epilog:           optionalBool(o, "unroll-runtime-epilog", "make left-over trips after the loop, or before it if false"),
		severalExit:      optionalBool(o, "unroll-runtime-multi-exit", "give a remainder to loops with several exits"),
		allowRemainder:   o.Bool("unroll-allow-remainder", true, "allow factors that do not divide the trip count"),
		unrollRemainder:  o.Bool("unroll-remainder", false, "unroll the remainder loop completely"),
		peeling:          o.Bool("unroll-allow-peeling", true, "peel trips where that simplifies the loop"),
		nestPeeling:      o.Bool("unroll-allow-loop-nests-peeling", false, "also peel loops that contain loops"),
	}
	aggressive := number("unroll-threshold-aggressive", 300, "-unroll-threshold at O3")
	if s.count > 0 && s.peelCount > 0 {
		setup.Errorf("-unroll-count and -unroll-peel-count exclude each other")
	}
	p := setup.Params
	if p.Choice("level", "O2", "O3 doubles the threshold", "O0", "O1", "O2", "O3") == "O3" {
		s.defaultThreshold = aggressive
	}
	s.defaultThreshold = optionalUint(p, "threshold", "the threshold in place of the level's").or(s.defaultThreshold)
	s.callsThreshold = optionalUint(p, "calls-threshold", "the threshold for loops that make calls")
	s.peeling = p.Bool("peeling", s.peeling, "peel trips where that simplifies the loop")
	s.flagPeeling = p.Bool("flag-peeling", false, "even with no-peeling, peel a first trip that a flag sets apart")
	s.maxFullCount = optionalUint(p, "full-unroll-max", "most trips to unroll completely").or(s.maxFullCount)
	if onlyFull {
		off := optional[bool]{false, true}
		s.partial, s.runtime, s.upperBound = off, off, off
		return s
	}
	override := func(option *optional[bool], name, doc string) {
		if param := optionalBool(p, name, doc); param.isSet {
			*option = param
		}
	}
	override(&s.partial, "partial", "unroll loops of a constant trip count by a factor; unset, it follows the target")
	override(&s.runtime, "runtime", "unroll loops whose trip count is known at run time; unset, it follows the target")
	override(&s.upperBound, "upperbound", "unroll completely when only a bound on the trips is known; unset, it follows the target")
	override(&s.severalExit, "multi-exit", "give a remainder to loops with several exits; unset, to those with two exits to one block")
	s.maxCountCost = p.Uint("count-cost", cheapTripCount, "the most instructions for computing a trip count at run time")
	s.profilePeeling = p.Bool("profile-peeling", true, "peel loops that a profile shows to be short")
	return s
}
