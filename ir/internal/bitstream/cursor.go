package bitstream

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// Fault is a place where a stream is malformed.
type Fault struct {
	Pos     uint64 // in bits
	Message string
}

// Block locates a block's contents.
type Block struct {
	ID         uint64
	Start, End uint64 // in bits
	width      uint64
	info       blockInfo // as it was where the block stands
}

// blockInfo holds, by the ID of a block, the abbreviations that it starts with.
type blockInfo map[uint64][]Abbrev

// Bits returns the size of the block's contents.
func (b Block) Bits() uint64 { return b.End - b.Start }

// Stream is the bytes of a file. Any number of cursors may read it at once.
type Stream struct{ data []byte }

// NewStream returns a stream over data, which is not copied.
func NewStream(data []byte) *Stream { return &Stream{data: data} }

// Top returns a cursor over the outermost blocks, from a byte offset on.
func (s *Stream) Top(offset int) Cursor {
	return Cursor{data: s.data, pos: uint64(offset) * 8, end: uint64(len(s.data)) * 8, width: topLevelWidth}
}

// Open returns a cursor over a block.
func (s *Stream) Open(b Block) Cursor {
	abbrevs := slices.Clip(b.info[b.ID])
	return Cursor{In: b.ID, data: s.data, pos: b.Start, end: b.End, width: b.width, abbrevs: abbrevs, info: b.info}
}

// loadBlockInfo reads a block with the ID [BlockInfoID], which replaces the one before it.
func loadBlockInfo(data []byte, b Block) (blockInfo, *Fault) {
	c := Cursor{data: data, pos: b.Start, end: b.End, width: b.width, stopAtAbbrev: true}
	info := blockInfo{}
	var target []uint64
	for {
		switch kind, fields := c.Next(nil); {
		case kind == End:
			return info, c.err
		case kind == Record && c.Code == codeSetBlockID:
			target = fields
		case kind == definition && len(target) == 0:
			c.fail("an abbreviation is for no block")
		case kind == definition:
			info[target[0]] = append(info[target[0]], c.abbrevs[0])
			c.abbrevs = nil
		}
	}
}

// Kind says what a cursor has met.
type Kind uint8

// The kinds of entry. End is that of the block, or a fault: see [Cursor.Fault].
const (
	End Kind = iota
	Record
	SubBlock
	definition
)

// Cursor reads the entries of one block.
type Cursor struct {
	In    uint64 // the ID of the block
	Start uint64 // where the last entry began, in bits
	Code  uint64 // of the last record
	Blob  []byte // of the last record; part of the stream's bytes
	Sub   Block  // the last block

	data            []byte
	pos, end, width uint64
	abbrevs         []Abbrev // nil for one that is malformed, which is no fault until a record uses it
	info            blockInfo
	stopAtAbbrev    bool
	skimming        bool
	err             *Fault
}

// Fault returns the fault that stopped the cursor, or nil.
func (c *Cursor) Fault() *Fault { return c.err }

// Seek goes back to an entry that began at a position. A copy of a cursor moves on its own.
func (c *Cursor) Seek(pos uint64) { c.pos = pos }

func (c *Cursor) fail(message string) {
	if c.err == nil {
		c.err = &Fault{c.Start, message}
	}
}

// peek returns at least 57 bits from a position on. Zeros follow the data.
func peek(data []byte, pos uint64) uint64 {
	if at := pos >> 3; at+8 <= uint64(len(data)) {
		return binary.LittleEndian.Uint64(data[at:]) >> (pos & 7)
	}
	var word uint64
	for at := uint64(len(data)); at > pos>>3; at-- {
		word = word<<8 | uint64(data[at-1])
	}
	return word >> (pos & 7)
}

func (c *Cursor) fixed(width uint64) uint64 {
	v := peek(c.data, c.pos) & (1<<(width&63) - 1)
	c.pos += width
	return v
}

func (c *Cursor) vbr(width uint64) uint64 {
	more := uint64(1) << ((width - 1) & 63)
	var v uint64
	for shift := uint64(0); shift < 64; {
		word := peek(c.data, c.pos)
		for used := width; used <= 57 && shift < 64; used += width {
			c.pos += width
			if v |= word & (more - 1) << (shift & 63); word&more == 0 {
				return v
			}
			word >>= width & 63
			shift += width - 1
		}
	}
	c.fail("a number is wider than 64 bits")
	return 0
}

func (c *Cursor) align() { c.pos = (c.pos + 31) &^ 31 }

// length reads the number of items that follow, and checks that the block has room for them.
func (c *Cursor) length(itemBits uint64) int {
	n := c.vbr(6)
	if c.pos > c.end || n > c.end || n*itemBits > c.end-c.pos {
		c.fail("a record is longer than its block")
		return 0
	}
	return int(n)
}

// Next steps over one entry. The numbers of a record are appended to fields.
func (c *Cursor) Next(fields []uint64) (Kind, []uint64) {
	for c.err == nil {
		c.Start, c.Blob = c.pos, nil
		kind := Record
		switch id := c.fixed(c.width); {
		case id == idEndBlock:
			if c.align(); c.pos != c.end {
				c.fail("a block does not end where its length says")
			}
			return End, fields
		case id == idEnterBlock:
			kind = SubBlock
			c.skipBlock()
		case id == idDefineAbbrev:
			kind = definition
			c.defineAbbrev()
		case id == idUnabbreviated:
			c.Code = c.vbr(6)
			fields = c.vbrs(fields, c.length(6), 6)
		case id-idFirstAbbrev < uint64(len(c.abbrevs)):
			fields = c.abbreviated(fields, c.abbrevs[id-idFirstAbbrev])
		default:
			c.fail("a record uses an abbreviation that is not defined")
		}
		if c.pos > c.end {
			c.fail("a record is longer than its block")
		}
		if c.err == nil && (kind != definition || c.stopAtAbbrev) {
			return kind, fields
		}
	}
	return End, fields
}

// Skim is like Next, but faster, as it only finds the code of a record.
func (c *Cursor) Skim() Kind {
	var scalars [maxAbbrevFields]uint64
	c.skimming = true
	kind, _ := c.Next(scalars[:0])
	c.skimming = false
	return kind
}

func (c *Cursor) skipBlock() {
	id, width := c.vbr(8), c.vbr(4)
	c.align()
	size := c.fixed(32) * 32
	c.Sub = Block{ID: id, Start: c.pos, End: c.pos + size, width: width, info: c.info}
	switch c.pos += size; {
	case c.pos > c.end && c.end == uint64(len(c.data))*8:
		c.fail(fmt.Sprintf("the file is cut short: a block lacks %d bytes", (c.pos-c.end)/8))
	case c.pos > c.end:
		c.fail("a block is longer than the one around it")
	case width < topLevelWidth || width > maxFieldWidth:
		c.fail("a block has abbreviation IDs of an impossible width")
	case id == BlockInfoID && !c.stopAtAbbrev && c.err == nil:
		c.info, c.err = loadBlockInfo(c.data, c.Sub)
	}
}

func (c *Cursor) defineAbbrev() {
	n := c.vbr(5)
	if n > maxAbbrevFields {
		c.fail(fmt.Sprintf("an abbreviation has more fields than the limit of %d", maxAbbrevFields))
		return
	}
	a, valid := make(Abbrev, n), true
	for i := range a {
		if c.fixed(1) == 1 {
			a[i] = Literal(c.vbr(8))
			continue
		}
		switch e := encoding(c.fixed(3)); e {
		case fixed, vbr:
			if width := c.vbr(5); width != 0 { // no bits are a literal zero
				a[i] = Field{e, width}
				valid = valid && width <= maxFieldWidth && (e == fixed || width > 1)
			}
		case array, char6, blob:
			a[i].encoding = e
		default:
			valid = false
		}
	}
	if !valid {
		c.fail("an abbreviation is malformed")
	}
	if !a.wellFormed() {
		a = nil
	}
	c.abbrevs = append(c.abbrevs, a)
}

func (c *Cursor) scalar(f Field) uint64 {
	switch f.encoding {
	case fixed:
		return c.fixed(f.value)
	case vbr:
		return c.vbr(f.value)
	case char6:
		return uint64(char6Alphabet[c.fixed(6)])
	}
	return f.value
}

func (c *Cursor) abbreviated(fields []uint64, a Abbrev) []uint64 {
	if a == nil {
		c.fail("a record uses an abbreviation that is malformed")
		return fields
	}
	c.Code = c.scalar(a[0])
	for i := 1; i < len(a); i++ {
		v := a[i].value
		switch a[i].encoding {
		case fixed:
			v = c.fixed(v)
		case vbr:
			v = c.vbr(v)
		case char6:
			v = c.scalar(a[i])
		case array:
			return c.array(fields, a[i+1])
		case blob:
			c.blob()
			return fields
		}
		fields = append(fields, v)
	}
	return fields
}

func (c *Cursor) array(fields []uint64, elem Field) []uint64 {
	width := elem.value
	switch elem.encoding {
	case vbr:
		return c.vbrs(fields, c.length(width), width)
	case char6:
		width = 6
	}
	n, first := c.length(width), len(fields)
	if c.skimming {
		c.pos += uint64(n) * width
		return fields
	}
	fields = slices.Grow(fields, n)[:first+n]
	data, pos, mask := c.data, c.pos, uint64(1)<<width-1
	for i := first; i < len(fields); i++ {
		fields[i] = peek(data, pos) & mask
		pos += width
	}
	if c.pos = pos; elem.encoding == char6 {
		for i := first; i < len(fields); i++ {
			fields[i] = uint64(char6Alphabet[fields[i]&63])
		}
	}
	return fields
}

// vbrs is the hot loop of reading: most records of LLVM's are not abbreviated.
func (c *Cursor) vbrs(fields []uint64, n int, width uint64) []uint64 {
	if c.skimming && width == 6 {
		c.skipVBR6s(n)
		return fields
	}
	first := len(fields)
	fields = slices.Grow(fields, n)[:first+n]
	width &= 63
	data, pos, more := c.data, c.pos, uint64(1)<<((width-1)&63)
	for i := first; i < len(fields); i++ {
		word := peek(data, pos)
		v, used := word&(more-1), width
		for shift := width - 1; word&more != 0 && used <= 57; shift += width - 1 {
			word >>= width
			v |= word & (more - 1) << (shift & 63)
			used += width
		}
		if used > 57 {
			c.pos = pos
			v = c.vbr(width)
			used = c.pos - pos
		}
		fields[i] = v
		pos += used
	}
	c.pos = pos
	return fields
}

// skipVBR6s counts the chunks that end a number, nine chunks at a time.
func (c *Cursor) skipVBR6s(n int) {
	const moreBits = 0o404040404040404040
	for n > 0 {
		ends := ^peek(c.data, c.pos) & moreBits
		if count := bits.OnesCount64(ends); count < n {
			n, c.pos = n-count, c.pos+54
			continue
		}
		for ; n > 1; n-- {
			ends &= ends - 1
		}
		c.pos += uint64(bits.TrailingZeros64(ends)) + 1
		return
	}
}

func (c *Cursor) blob() {
	n := uint64(c.length(8))
	c.align()
	start := c.pos / 8
	if c.pos += 8 * n; c.pos <= c.end {
		c.Blob = c.data[start : start+n : start+n]
	}
	c.align()
}

// AppendVBRs appends the first n numbers of data, which has no blocks or records, but only numbers
// in chunks of one width. It reports whether there are that many.
func AppendVBRs(fields []uint64, data []byte, n uint64, width int) ([]uint64, bool) {
	c := Cursor{data: data, end: uint64(len(data)) * 8}
	if n > c.end/uint64(width) {
		return fields, false
	}
	fields = c.vbrs(fields, int(n), uint64(width))
	return fields, c.err == nil && c.pos <= c.end
}
