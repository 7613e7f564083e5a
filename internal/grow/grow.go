// Package grow appends to tables that may get long. The built-in append enlarges a long slice by only a quarter, and
// so leaves four times its size in garbage.
package grow

import "slices"

// room returns s with room for n more elements. If it has to move, its capacity at least doubles.
func room[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return slices.Grow(s, max(n, 2*cap(s)-len(s)))
}

// Append is append of one element, but doubles a slice that is full.
func Append[T any](s []T, element T) []T { return append(room(s, 1), element) }

// Zeros appends n zero elements, and at least doubles a slice that is too short.
func Zeros[T any](s []T, n int) []T { return append(room(s, n), make([]T, n)...) }
