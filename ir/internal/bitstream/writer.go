package bitstream

import (
	"encoding/binary"
	"slices"
)

// Writer builds a stream, or a run of entries of one block, in memory.
type Writer struct {
	closed  [][]byte // what comes before buf, and is not copied again
	size    int      // of all that
	buf     []byte   // whole 32-bit words
	pending uint64   // the bits beyond
	used    uint64   // how many those are, below 32
	dialect *Dialect
	open    []openBlock
}

type openBlock struct {
	outer *Dialect
	// The block's length goes at an offset in what is, or will be, a member of closed.
	member, offset int
	start          int // the size of the output at the block's start
}

// NewWriter returns an empty writer that stands inside a block of a dialect, or outside all if that is nil.
func NewWriter(inside *Dialect) *Writer {
	if inside == nil {
		inside = NewDialect(0)
	}
	return &Writer{dialect: inside}
}

// Run is a run of entries that was written apart from its stream.
type Run struct {
	words         []byte
	pending, used uint64
}

// Take empties a writer that has only written records and whole blocks, and returns what it held. The
// writer keeps its memory.
func (w *Writer) Take() Run {
	run := Run{slices.Concat(append(w.closed, w.buf)...), w.pending, w.used}
	w.closed, w.size, w.buf, w.pending, w.used = nil, 0, w.buf[:0], 0, 0
	return run
}

// Append writes a run, and uses up its memory. If it holds blocks or blobs, w must stand at a multiple
// of 32 bits, as it does at the start and after the end of a block.
func (w *Writer) Append(run Run) {
	for rest := run.words; w.used != 0 && len(rest) >= 4; rest = rest[4:] {
		w.pending |= uint64(binary.LittleEndian.Uint32(rest)) << (w.used & 63)
		binary.LittleEndian.PutUint32(rest, uint32(w.pending))
		w.pending >>= 32
	}
	w.link(run.words)
	w.Fixed(run.pending, run.used)
}

// link puts whole words behind buf.
func (w *Writer) link(words []byte) {
	w.closed, w.size = append(w.closed, w.buf, words), w.size+len(w.buf)+len(words)
	w.buf = w.buf[len(w.buf):]
}

// Pieces pads the output to a multiple of 32 bits and returns it.
func (w *Writer) Pieces() [][]byte {
	w.align()
	return append(w.closed, w.buf)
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
	more := uint64(1) << step
	var chunks, used uint64
	for ; v >= more; v >>= step {
		chunks |= (v&(more-1) | more) << (used & 63)
		if used += width; used+width > 32 {
			w.Fixed(chunks, used)
			chunks, used = 0, 0
		}
	}
	w.Fixed(chunks|v<<(used&63), used+width)
}

func (w *Writer) align() {
	if w.used > 0 {
		w.Fixed(0, 32-w.used)
	}
}

// Enter opens a block.
func (w *Writer) Enter(d *Dialect) {
	w.Fixed(idEnterBlock, w.dialect.width)
	w.VBR(d.id, 8)
	w.VBR(d.width, 4)
	w.align()
	w.Fixed(0, 32)
	w.open = append(w.open, openBlock{w.dialect, len(w.closed), len(w.buf) - 4, w.size + len(w.buf)})
	if w.dialect = d; !d.shared {
		w.define(d.abbrevs)
	}
}

// Exit closes the innermost block.
func (w *Writer) Exit() {
	w.Fixed(idEndBlock, w.dialect.width)
	w.align()
	block := w.open[len(w.open)-1]
	holder := w.buf
	if block.member < len(w.closed) {
		holder = w.closed[block.member]
	}
	binary.LittleEndian.PutUint32(holder[block.offset:], uint32((w.size+len(w.buf)-block.start)/4))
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

// TextRecord writes a record whose last numbers are the bytes of text.
func (w *Writer) TextRecord(code uint64, text string, fields ...uint64) {
	d := w.dialect
	if code < uint64(len(d.byCode)) {
		size, pending, used := len(w.buf), w.pending, w.used
		for _, i := range d.byCode[code] {
			if w.Fixed(idFirstAbbrev+uint64(i), d.width); w.abbreviated(d.shapes[i], fields, text) {
				return
			}
			w.buf, w.pending, w.used = w.buf[:size], pending, used
		}
	}
	w.Fixed(idUnabbreviated, d.width)
	w.VBR(code, 6)
	w.array(plan(VBR(6)), fields, text)
}

// abbreviated reports whether the record fits the shape. If not, it may have written part of it.
func (w *Writer) abbreviated(shape []plannedField, fields []uint64, text string) bool {
	for i := 0; i < len(shape); i++ {
		var chunks, used uint64 // most fields are short, so several are written at once
		for ; i < len(shape) && i < len(fields); i++ {
			f := &shape[i]
			if fields[i]-f.least >= f.count || used+f.bits > 32 {
				break
			}
			chunks |= (fields[i] - f.least) << (used & 63)
			used += f.bits
		}
		if w.Fixed(chunks, used); i == len(shape) {
			break
		}
		switch f := &shape[i]; {
		case f.encoding == array:
			return w.array(shape[i+1], fields[i:], text)
		case i == len(fields) || !w.scalar(f.Field, fields[i]):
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

func (w *Writer) array(elem plannedField, fields []uint64, text string) bool {
	w.VBR(uint64(len(fields)+len(text)), 6)
	for _, v := range fields {
		if v < elem.count {
			w.Fixed(v, elem.bits)
		} else if !w.scalar(elem.Field, v) {
			return false
		}
	}
	for i := range len(text) {
		if !w.scalar(elem.Field, uint64(text[i])) {
			return false
		}
	}
	return true
}

// BlobRecord writes a record with the first abbreviation for its code, which must fit the fields and
// end in a blob. The blob is not copied.
func (w *Writer) BlobRecord(code uint64, blob []byte, fields ...uint64) {
	i := w.dialect.byCode[code][0]
	w.Fixed(idFirstAbbrev+uint64(i), w.dialect.width)
	w.abbreviated(w.dialect.shapes[i][:len(fields)], fields, "")
	w.VBR(uint64(len(blob)), 6)
	w.align()
	whole := len(blob) &^ 3
	w.link(blob[:whole])
	for _, c := range blob[whole:] {
		w.Fixed(uint64(c), 8)
	}
	w.align()
}
