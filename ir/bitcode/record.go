package bitcode

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// record is a record that is being read from front to back. Its methods panic; see attempt.
type record struct {
	code   uint64
	pos    uint64   // in bits
	fields []uint64 // those that are left
}

func (r *record) fail(format string, args ...any) {
	panic(&bitstream.Fault{Pos: r.pos, Message: fmt.Sprintf(format, args...)})
}

const versionHint = "; bitcode of LLVM 14 to 22 can be read"

// unknown refuses a number that another release of LLVM may have given a meaning.
func (r *record) unknown(what string, number uint64) {
	r.fail("unknown %s %d"+versionHint, what, number)
}

func (r *record) more() bool { return len(r.fields) > 0 }

func (r *record) next() uint64 {
	if len(r.fields) == 0 {
		panic(shortRecord{r})
	}
	v := r.fields[0]
	r.fields = r.fields[1:]
	return v
}

// shortRecord is what a record that lacks a field panics with. It is cheap enough for next to be inlined.
type shortRecord struct{ *record }

// optional returns 0 for a field that older releases, or records without need of it, leave out.
func (r *record) optional() uint64 {
	if !r.more() {
		return 0
	}
	return r.next()
}

// take returns the next n fields.
func (r *record) take(n uint64) []uint64 {
	if n > uint64(len(r.fields)) {
		panic(shortRecord{r})
	}
	taken := r.fields[:n]
	r.fields = r.fields[n:]
	return taken
}

func (r *record) rest() []uint64 { return r.take(uint64(len(r.fields))) }

// end refuses further fields, unless they are zero, which is what new fields default to.
func (r *record) end() {
	for _, v := range r.fields {
		if v != 0 {
			r.fail("a record with code %d has unknown fields"+versionHint, r.code)
		}
	}
}

// upTo returns v as a member of an enumeration that ends with last.
func upTo[T ~uint8 | ~uint16 | ~uint32](r *record, v uint64, last T, what string) T {
	if v > uint64(last) {
		r.unknown(what, v)
	}
	return T(v)
}

// lookup returns the entry of a table that the file has defined.
func lookup[T any](r *record, table []T, id uint64, what string) T {
	if id >= uint64(len(table)) {
		r.fail("%s %d is not defined", what, id)
	}
	return table[id]
}

// lookupOptional takes an ID plus one, and returns the zero value for 0.
func lookupOptional[T any](r *record, table []T, id uint64, what string) (entry T) {
	if id == 0 {
		return entry
	}
	return lookup(r, table, id-1, what)
}

// decodeAlign is the inverse of encodeAlign.
func (r *record) decodeAlign(encoded uint64) uint64 {
	if encoded > uint64(bits.Len64(maxAlign)) {
		r.fail("an alignment is above the limit of %d", uint64(maxAlign))
	}
	return 1 << encoded >> 1
}

func (r *record) uint32() uint32 {
	v := r.next()
	if v > math.MaxUint32 {
		r.fail("%d does not fit in 32 bits", v)
	}
	return uint32(v)
}

// bounds is the inverse of appendRange.
func (r *record) bounds(width int) []apint.Int {
	lower, upper := uint64(1), uint64(1)
	if width > 64 {
		counts := r.next()
		lower, upper = counts&math.MaxUint32, counts>>32
	}
	return []apint.Int{decodeWide(width, r.take(lower)), decodeWide(width, r.take(upper))}
}

// textPool holds the strings that records spell out, in allocations that many of them share.
type textPool struct{ free []byte }

// text returns the string whose bytes the fields are.
func (p *textPool) text(fields []uint64) string {
	if len(fields) > cap(p.free) {
		p.free = slices.Grow([]byte(nil), max(len(fields), 4096))
	}
	own := p.free[:len(fields)]
	for i, c := range fields {
		own[i] = byte(c)
	}
	p.free = own[len(own):]
	return borrow(own)
}

// borrow returns bytes that will not change as a string.
func borrow(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
