package reduce

import (
	"iter"
	"sync"

	"github.com/loopopt/loopopt/internal/parallel"
)

// first returns the lowest index below n for which try has an answer, and that answer; nil if there
// is none. Workers try later indices meanwhile, which changes the time and never the result.
func first[S any](s *session, n int, try func(i int) *S) (index int, answer *S) {
	var mu sync.Mutex
	index = n
	parallel.For(s.Jobs, n, func(_, i int) {
		mu.Lock()
		settled := index < i
		mu.Unlock()
		if settled || s.stopped() {
			return
		}
		found := try(i)
		mu.Lock()
		defer mu.Unlock()
		if found != nil && i < index {
			index, answer = i, found
		}
	})
	if s.stopped() {
		return n, nil
	}
	return index, answer
}

// parts is the removable parts of the best state so far. without tries the state that lacks parts
// lo to hi-1, and returns it if it still shows the fault.
type parts[S any] struct {
	count   int
	without func(lo, hi int) *S
}

// minimise is delta debugging: it removes all parts, or else halves, quarters and so on down to
// single ones. It lists the parts anew after each state that it hands to accept, and reports whether
// there was any.
func minimise[S any](s *session, list func() parts[S], accept func(*S)) (shrunk bool) {
	p := list()
	for size := p.count; size > 0; size = min(size-size/2, size-1, p.count) {
		for start := 0; start < p.count; {
			i, smaller := first(s, (p.count-start+size-1)/size, func(i int) *S {
				lo := start + i*size
				return p.without(lo, min(lo+size, p.count))
			})
			if smaller == nil {
				break
			}
			accept(smaller)
			p, start, shrunk = list(), start+i*size, true
		}
	}
	return shrunk
}

// except returns a copy of the list without the elements lo to hi-1.
func except[T any](list []T, lo, hi int) []T {
	return append(list[:lo:lo], list[hi:]...)
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

// runsOf yields the stretches of a list whose items have the same owner.
func runsOf[T any, O comparable](list []T, owner func(T) O) iter.Seq2[O, []T] {
	return func(yield func(O, []T) bool) {
		for rest := list; len(rest) > 0; {
			own, n := owner(rest[0]), 1
			for n < len(rest) && owner(rest[n]) == own {
				n++
			}
			if !yield(own, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
