package bitstream

import "math/bits"

// Dialect is a kind of block with the abbreviations that its records may use. It is immutable.
type Dialect struct {
	id, width uint64
	abbrevs   []Abbrev
	shapes    [][]plannedField // of the abbreviations, without their codes
	byCode    [][]uint8        // positions in abbrevs
	shared    bool
}

// plannedField has the range of numbers that a field holds in a constant number of bits, less the least.
type plannedField struct {
	Field
	least, count, bits uint64
}

func plan(f Field) plannedField {
	switch f.encoding {
	case literal:
		return plannedField{f, f.value, 1, 0}
	case fixed:
		return plannedField{f, 0, 1 << f.value, f.value}
	case vbr:
		return plannedField{f, 0, 1 << (f.value - 1), f.value}
	}
	return plannedField{Field: f}
}

// NewDialect returns the dialect of blocks that define their abbreviations themselves. The
// abbreviations come from [NewAbbrev], and for each code the tightest goes first.
func NewDialect(blockID uint64, abbrevs ...Abbrev) *Dialect {
	d := &Dialect{id: blockID, width: uint64(bits.Len(uint(idFirstAbbrev + len(abbrevs) - 1))), abbrevs: abbrevs}
	for i, a := range abbrevs {
		var shape []plannedField
		for _, f := range a[1:] {
			shape = append(shape, plan(f))
		}
		d.shapes = append(d.shapes, shape)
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
