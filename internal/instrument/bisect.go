package instrument

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/passmgr"
)

// Interval is a range of execution numbers, both ends included.
type Interval struct{ First, Last int }

// ParseLimit reads the value of -opt-bisect-limit.
func ParseLimit(text string) ([]Interval, error) {
	limit, err := strconv.Atoi(text)
	if err != nil || limit < -1 {
		return nil, errors.New("it takes a number of executions, or -1 for all")
	}
	if limit == -1 {
		limit = math.MaxInt
	}
	return []Interval{{1, limit}}, nil
}

// ParseIntervals reads the value of -opt-bisect.
func ParseIntervals(text string) ([]Interval, error) {
	if text == "-1" {
		return ParseLimit(text)
	}
	var intervals []Interval
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil || last < first {
			return nil, errors.New("it takes numbers and ranges, as in 1-10,20")
		}
		intervals = append(intervals, Interval{first, last})
	}
	return intervals, nil
}

// Bisect numbers the executions of optional passes, and lets those in the intervals run.
func Bisect(intervals []Interval) passmgr.Instrument {
	number := 0
	return passmgr.Instrument{Serial: true, Allow: func(x passmgr.Execution) bool {
		number++
		runs := slices.ContainsFunc(intervals, func(i Interval) bool { return i.First <= number && number <= i.Last })
		// A loop pass that runs later relies on the canonical form that the implicit passes make.
		runs = runs || x.Implicit() && slices.ContainsFunc(intervals, func(i Interval) bool { return number < i.Last })
		verdict := "running"
		if !runs {
			verdict = "NOT running"
		}
		logf(x.Context.Out(), "BISECT: %s pass (%d) %s on %s\n", verdict, number, x.Pass(), x.Unit)
		return runs
	}}
}

// Disable skips the named passes, except where an adaptor has added them.
func Disable(passes []string) passmgr.Instrument {
	return passmgr.Instrument{Allow: func(x passmgr.Execution) bool {
		return x.Implicit() || !slices.Contains(passes, x.Pass())
	}}
}
