package bitstream

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Dialect is a kind of block with the abbreviations that its records may use. It is immutable.
type Dialect struct {
	id, width uint64
	abbrevs   []Abbrev
	byCode    [][]uint8 // positions in abbrevs
	shared    bool
}

// NewDialect returns the dialect of blocks that define their abbreviations themselves. The
// abbreviations come from [NewAbbrev], and for each code the tightest goes first.
func NewDialect(blockID uint64, abbrevs ...Abbrev) *Dialect {
	d := &Dialect{id: blockID, width: uint64(bits.Len(uint(idFirstAbbrev + len(abbrevs) - 1))), abbrevs: abbrevs}
	for i, a := range abbrevs {
		code := int(a[0].value)
		if code >= len(d.byCode) {
			d.byCode = append(d.byCode, make([][]uint8, code+1-len(d.byCode))...)
		}
		d.byCode[code] = append(d.byCode[code], uint8(i))
	}
	return d
}

// NewSharedDialect is like NewDialect, but the abbreviations are written once, by [Writer.BlockInfo].
// All blocks of the ID must then be of this dialect.
func NewSharedDialect(blockID uint64, abbrevs ...Abbrev) *Dialect {
	d := NewDialect(blockID, abbrevs...)
	d.shared = true
	return d
}

// Writer builds a stream, or a run of entries of one block, in memory.
type Writer struct {
	buf     []byte // whole 32-bit words
	pending uint64 // the bits beyond
	used    uint64 // how many those are, below 32
	dialect *Dialect
	open    []openBlock
}

type openBlock struct {
	outer *Dialect
	start int // in buf
}

// NewWriter returns an empty writer that stands inside a block of a dialect, or outside all if that is nil.
func NewWriter(inside *Dialect) *Writer {
	if inside == nil {
		inside = NewDialect(0)
	}
	return &Writer{dialect: inside}
}

// Reset empties a writer that has no block open, and keeps its memory.
func (w *Writer) Reset() { w.buf, w.pending, w.used = w.buf[:0], 0, 0 }

// Grow makes room for n more bytes.
func (w *Writer) Grow(n int) { w.buf = slices.Grow(w.buf, n) }

// Pos returns the number of bits written.
func (w *Writer) Pos() uint64 { return uint64(len(w.buf))*8 + w.used }

// Bytes pads the output to a multiple of 32 bits and returns it.
func (w *Writer) Bytes() []byte {
	w.align()
	return w.buf
}

// Fixed writes a number that fits a width of at most 32 bits.
func (w *Writer) Fixed(v, width uint64) {
	w.pending |= v << (w.used & 63)
	if w.used += width; w.used >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending >>= 32
		w.used -= 32
	}
}

// VBR writes a number in chunks of a width.
func (w *Writer) VBR(v, width uint64) {
	step := (width - 1) & 63
	for more := uint64(1) << step; v >= more; v >>= step {
		w.Fixed(v&(more-1)|more, width)
	}
	w.Fixed(v, width)
}

func (w *Writer) align() {
	if w.used > 0 {
		w.Fixed(0, 32-w.used)
	}
}

// Append writes all that another writer holds. If that includes blocks or blobs, w must stand at a
// multiple of 32 bits, as it does at the start and after the end of a block.
func (w *Writer) Append(other *Writer) {
	if w.used == 0 {
		w.buf = append(w.buf, other.buf...)
	} else {
		for rest := other.buf; len(rest) > 0; rest = rest[4:] {
			w.Fixed(uint64(binary.LittleEndian.Uint32(rest)), 32)
		}
	}
	w.Fixed(other.pending, other.used)
}

// Enter opens a block.
func (w *Writer) Enter(d *Dialect) {
	w.Fixed(idEnterBlock, w.dialect.width)
	w.VBR(d.id, 8)
	w.VBR(d.width, 4)
	w.align()
	w.Fixed(0, 32)
	w.open = append(w.open, openBlock{w.dialect, len(w.buf)})
	if w.dialect = d; !d.shared {
		w.define(d.abbrevs)
	}
}

// Exit closes the innermost block.
func (w *Writer) Exit() {
	w.Fixed(idEndBlock, w.dialect.width)
	w.align()
	block := w.open[len(w.open)-1]
	binary.LittleEndian.PutUint32(w.buf[block.start-4:], uint32((len(w.buf)-block.start)/4))
	w.dialect, w.open = block.outer, w.open[:len(w.open)-1]
}

// BlockInfo writes the abbreviations of shared dialects.
func (w *Writer) BlockInfo(dialects ...*Dialect) {
	w.Enter(NewDialect(BlockInfoID))
	for _, d := range dialects {
		w.Record(codeSetBlockID, d.id)
		w.define(d.abbrevs)
	}
	w.Exit()
}

func (w *Writer) define(abbrevs []Abbrev) {
	for _, a := range abbrevs {
		w.Fixed(idDefineAbbrev, w.dialect.width)
		w.VBR(uint64(len(a)), 5)
		for _, f := range a {
			if f.encoding == literal {
				w.Fixed(1, 1)
				w.VBR(f.value, 8)
				continue
			}
			if w.Fixed(uint64(f.encoding)<<1, 4); f.encoding <= vbr {
				w.VBR(f.value, 5)
			}
		}
	}
}

// Record writes a record with the first abbreviation that fits it, or with none.
func (w *Writer) Record(code uint64, fields ...uint64) { w.TextRecord(code, "", fields...) }

// TextRecord writes a record whose last numbers, or whose blob, are the bytes of text.
func (w *Writer) TextRecord(code uint64, text string, fields ...uint64) {
	d := w.dialect
	if code < uint64(len(d.byCode)) {
		size, pending, used := len(w.buf), w.pending, w.used
		for _, i := range d.byCode[code] {
			if w.Fixed(idFirstAbbrev+uint64(i), d.width); w.abbreviated(d.abbrevs[i][1:], fields, text) {
				return
			}
			w.buf, w.pending, w.used = w.buf[:size], pending, used
		}
	}
	w.Fixed(idUnabbreviated, d.width)
	w.VBR(code, 6)
	w.array(VBR(6), fields, text)
}

// abbreviated reports whether the record fits the shape. If not, it may have written part of it.
func (w *Writer) abbreviated(shape []Field, fields []uint64, text string) bool {
	for i, f := range shape {
		switch {
		case f.encoding == array:
			return w.array(shape[i+1], fields[i:], text)
		case f.encoding == blob:
			w.blob(text)
			return i == len(fields)
		case i == len(fields):
			return false
		case f.encoding == vbr && fields[i]>>((f.value-1)&63) == 0, f.encoding == fixed && fields[i]>>(f.value&63) == 0:
			w.Fixed(fields[i], f.value)
		case !w.scalar(f, fields[i]):
			return false
		}
	}
	return len(shape) == len(fields) && text == ""
}

func (w *Writer) scalar(f Field, v uint64) bool {
	switch {
	case f.encoding == vbr:
		w.VBR(v, f.value)
	case f.encoding == fixed && v>>(f.value&63) == 0:
		w.Fixed(v, f.value)
	case f.encoding == char6 && v < 256 && char6Codes[v] != 0:
		w.Fixed(uint64(char6Codes[v]-1), 6)
	default:
		return f.encoding == literal && f.value == v
	}
	return true
}

func (w *Writer) array(elem Field, fields []uint64, text string) bool {
	w.VBR(uint64(len(fields)+len(text)), 6)
	for _, v := range fields {
		if !w.scalar(elem, v) {
			return false
		}
	}
	for i := range len(text) {
		if !w.scalar(elem, uint64(text[i])) {
			return false
		}
	}
	return true
}

func (w *Writer) blob(text string) {
	w.VBR(uint64(len(text)), 6)
	w.align()
	w.buf = append(w.buf, text...)
	w.buf = append(w.buf, make([]byte, -len(text)&3)...)
}
