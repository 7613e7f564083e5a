package ir

// slabs is the memory for bodies.
type slabs struct {
	instrs      slab[Instr]
	uses        slab[Use]
	blocks      slab[Block]
	notes       slab[notes]
	attachments slab[attachment]
}

// slab hands out zeroed values from larger allocations.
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

// refill replaces a slab that is nearly used up.
func (s *slab[T]) refill(n int) {
	if len(s.free) < n/64 {
		s.free = make([]T, n)
	}
}
