package ir

// slab hands out zeroed values from larger allocations. Nothing is reused, so a
// pointer to something erased stays harmless.
type slab[T any] struct{ free []T }

// take returns n values. made is about how many the owner has by now: a new
// allocation is a small share of that, which bounds the waste.
func (s *slab[T]) take(n, made int) []T {
	if n > len(s.free) {
		size := min(4+made/8, 256)
		if n >= size {
			return make([]T, n)
		}
		s.reserve(size)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) reserve(n int) {
	if n > len(s.free) {
		s.free = make([]T, n)
	}
}
