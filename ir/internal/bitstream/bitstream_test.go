package bitstream

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
)

const testBlock = 8

type testRecord struct {
	Code   uint64
	Fields []uint64
}

// open returns a cursor over the last of the outermost blocks.
func open(data []byte) (Cursor, *Fault) {
	s := NewStream(data)
	top := s.Top(0)
	for kind := top.Skim(); kind == SubBlock && top.Sub.ID == BlockInfoID; {
		kind = top.Skim()
	}
	return s.Open(top.Sub), top.Fault()
}

func TestRecordsComeBack(t *testing.T) {
	abbrevs := []Abbrev{
		NewAbbrev(1, Literal(0), Fixed(3)), NewAbbrev(1, VBR(2), VBR(32), Fixed(32)), NewAbbrev(2, Array(), Char6()),
		NewAbbrev(2, Fixed(1), Array(), Fixed(7)), NewAbbrev(3, Array(), VBR(6)), NewAbbrev(4, Char6(), Array(), VBR(9)),
	}
	number := rapid.OneOf(rapid.Uint64(), rapid.Uint64Max(8), rapid.Uint64Range('a', 'z'), rapid.Just[uint64](math.MaxUint64))
	record := rapid.Custom(func(t *rapid.T) testRecord {
		return testRecord{rapid.Uint64Max(5).Draw(t, "code"), rapid.SliceOf(number).Draw(t, "fields")}
	})
	property.Check(t, func(t *rapid.T) {
		records, w, dialect := rapid.SliceOf(record).Draw(t, "records"), NewWriter(nil), NewDialect(testBlock, abbrevs...)
		if rapid.Bool().Draw(t, "shared") {
			dialect = NewSharedDialect(testBlock, abbrevs...)
			w.BlockInfo(dialect)
		}
		w.Enter(dialect)
		for _, r := range records {
			apart := NewWriter(dialect)
			apart.Record(r.Code, r.Fields...)
			w.Append(apart.Take())
		}
		w.Exit()

		c, fault := open(slices.Concat(w.Pieces()...))
		require.Nil(t, fault)
		for _, want := range records {
			require.Equal(t, Record, c.Skim())
			again := c
			again.Seek(c.Start)
			_, fields := again.Next([]uint64{})
			require.Equal(t, want, testRecord{c.Code, fields})
			require.Equal(t, c.pos, again.pos)
		}
		require.Equal(t, End, c.Skim())
		require.Nil(t, c.Fault())
	})
}

func TestBlobsAndInnerBlocks(t *testing.T) {
	w := NewWriter(nil)
	w.Enter(NewDialect(testBlock, NewAbbrev(1, VBR(6), Blob())))
	w.Enter(NewDialect(testBlock + 1))
	w.Record(7, 1, 2, 3)
	w.Exit()
	w.BlobRecord(1, []byte("hello"), 42)
	w.Exit()

	c, _ := open(slices.Concat(w.Pieces()...))
	require.Equal(t, SubBlock, c.Skim())
	require.EqualValues(t, testBlock+1, c.Sub.ID)
	_, fields := c.Next(nil)
	require.Equal(t, []uint64{42}, fields)
	require.Equal(t, "hello", string(c.Blob))
}

func TestFaults(t *testing.T) {
	const width = 3
	for message, write := range map[string]func(*Writer){
		"abbreviation that is not defined": func(w *Writer) { w.Fixed(7, width) },
		"a record is longer than its block": func(w *Writer) {
			w.Fixed(idUnabbreviated, width)
			w.VBR(1, 6)
			w.VBR(1<<60, 6)
		},
		"wider than 64 bits": func(w *Writer) {
			w.Fixed(idUnabbreviated, width)
			for range 4 {
				w.Fixed(math.MaxUint32, 32)
			}
		},
		"an abbreviation is malformed": func(w *Writer) { w.define([]Abbrev{NewAbbrev(1, VBR(33))}) },
		"uses an abbreviation that is malformed": func(w *Writer) {
			w.define([]Abbrev{NewAbbrev(1, Array(), Literal(0))})
			w.Fixed(idFirstAbbrev+1, width)
		},
		"more fields than the limit": func(w *Writer) { w.define([]Abbrev{make(Abbrev, maxAbbrevFields+1)}) },
		"does not end where its length says": func(w *Writer) {
			w.Fixed(idEndBlock, width)
			w.Fixed(0, 32)
		},
	} {
		w := NewWriter(nil)
		w.Enter(NewDialect(testBlock, NewAbbrev(1)))
		write(w)
		w.Exit()
		c, _ := open(slices.Concat(w.Pieces()...))
		require.Equal(t, End, c.Skim(), message)
		require.Contains(t, c.Fault().Message, message)
	}
}

func TestBlockInfoAppliesToLaterBlocksOnly(t *testing.T) {
	own, shared := NewAbbrev(1, Fixed(8)), NewAbbrev(2, Fixed(3), Fixed(3))
	w := NewWriter(nil)
	w.Enter(NewDialect(testBlock, own))
	w.define([]Abbrev{NewAbbrev(3, Array(), Fixed(1), Array(), Fixed(1))}) // malformed, and never used
	w.Record(1, 200)
	w.Exit()
	later := NewDialect(testBlock, shared)
	w.BlockInfo(later)
	w.Enter(later)
	w.Record(2, 5, 6)
	w.Exit()

	s := NewStream(slices.Concat(w.Pieces()...))
	var blocks []Block
	for top := s.Top(0); top.Skim() == SubBlock; {
		blocks = append(blocks, top.Sub)
	}
	for i, want := range map[int][]uint64{0: {200}, 2: {5, 6}} {
		c := s.Open(blocks[i])
		_, fields := c.Next(nil)
		require.Equal(t, want, fields)
	}
}
