package bitcode

import (
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// reader holds what the workers share. It goes in stages, and each only reads the tables that earlier
// ones filled: types and attributes; globals; constants; metadata; function bodies.
type reader struct {
	options  ReadOptions
	module   *ir.Module
	ctx      *ir.Context
	workers  []decoder
	stream   *bitstream.Stream
	start    int // of the stream within the file
	producer string
	names    string // the string table

	types      []*ir.Type
	pointees   map[uint64]*ir.Type // by the ID of a function type: what its last typed pointer points to
	attrGroups map[uint64]attrGroup
	attrLists  []*attrList
	comdats    []*ir.Comdat
	sections   []string
	collectors []string
	bundleTags []string
	syncScopes []string
	kinds      map[uint64]string // of attachments

	globalValues   []ir.Value
	globalMetadata []metadataEntry
	globalComputed bool // some of globalValues are *computed
	definitions    []*definition
	definitionOf   func() map[*ir.Function]*definition
}

// decoder is one worker.
type decoder struct {
	*reader
	record
	textPool
	blob   []byte
	buffer []uint64

	constantState
	metadataState
	bodyState
	sawDebugInfo bool
	sawDebugCall bool

	_ [64]byte // keeps workers off each other's cache lines
}

// advance makes the cursor's next record the current one.
func (d *decoder) advance(c *bitstream.Cursor) bitstream.Kind {
	kind, fields := c.Next(d.buffer[:0])
	d.buffer, d.fields, d.code, d.pos, d.blob = fields, fields, c.Code, c.Start, c.Blob
	if kind == bitstream.End {
		raise(c.Fault())
	}
	if c.Blob != nil && c.In != blockMetadata && c.In != blockStringTable { // elsewhere it spells an array of bytes
		for _, b := range c.Blob {
			d.fields = append(d.fields, uint64(b))
		}
	}
	return kind
}

// eachRecord calls read with each record of a block as the current one. Inner blocks are skipped.
func (d *decoder) eachRecord(b bitstream.Block, read func()) {
	c := d.stream.Open(b)
	for kind := d.advance(&c); kind != bitstream.End; kind = d.advance(&c) {
		if kind == bitstream.Record {
			read()
		}
	}
}

// mark is a record that was stepped over.
type mark struct{ code, pos uint64 }

// skim appends the records of a block to marks, and hands inner blocks to inner. With the cursor that
// it returns, they can be revisited in any order.
func (d *decoder) skim(b bitstream.Block, marks []mark, inner func(bitstream.Block)) (bitstream.Cursor, []mark) {
	for c := d.stream.Open(b); ; {
		switch c.Skim() {
		case bitstream.End:
			raise(c.Fault())
			return c, marks
		case bitstream.Record:
			marks = append(marks, mark{c.Code, c.Start})
		default:
			inner(c.Sub)
		}
	}
}

func (d *decoder) revisit(c *bitstream.Cursor, pos uint64) {
	c.Seek(pos)
	d.advance(c)
}

// spread calls work for runs of the indices below n on all workers. Of several faults it raises the
// one that comes first in the file.
func (r *reader) spread(n, run int, work func(d *decoder, start, end int)) {
	faults := make([]*bitstream.Fault, (n+run-1)/run)
	parallel.Chunks(len(r.workers), n, run, func(worker, start, end int) {
		faults[start/run] = attempt(func() { work(&r.workers[worker], start, end) })
	})
	var first *bitstream.Fault
	for _, fault := range faults {
		if fault != nil && (first == nil || fault.Pos < first.Pos) {
			first = fault
		}
	}
	raise(first)
}
