package bitcode

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/loopopt/loopopt/internal/bitstream"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// WriteOptions tunes [Write]. The zero value is the default.
type WriteOptions struct {
	// Jobs is the number of goroutines to use; all cores unless positive. It does not change the bytes.
	Jobs int
}

const producer = "loopopt"

// How much is written as one piece of work.
const (
	instrsPerPiece = 2048
	nodesPerPiece  = 2048
)

// Write writes a valid module as bitcode, in one call of w. The module is only read.
func Write(w io.Writer, m *ir.Module, opts WriteOptions) error {
	var out []byte
	if fault := attempt(func() { out = encode(m, opts.Jobs) }); fault != nil {
		return errors.New("cannot write bitcode: " + fault.Message)
	}
	_, err := w.Write(out)
	return err
}

// refuse ends the writing of something that the format cannot hold.
func refuse(format string, args ...any) {
	raise(&bitstream.Fault{Message: fmt.Sprintf(format, args...)})
}

// encoder is one worker.
type encoder struct {
	*tables
	*dialects
	out    *bitstream.Writer
	fields []uint64 // of the record being put together
	functionState

	_ [64]byte // keeps workers off each other's cache lines
}

func (e *encoder) add(fields ...uint64) { e.fields = append(e.fields, fields...) }

func (e *encoder) addText(text string) {
	for i := range len(text) {
		e.add(uint64(text[i]))
	}
}

// emit writes the fields added so far as a record.
func (e *encoder) emit(code uint64) {
	e.out.Record(code, e.fields...)
	e.fields = e.fields[:0]
}

// piece is a run of entries of one block, written apart from the rest.
type piece struct {
	out   *bitstream.Writer
	write func(*encoder)
}

func encode(m *ir.Module, jobs int) []byte {
	batches := batchDefinitions(m)
	t := numberModule(m, batches, jobs)
	d := newDialects(t)
	var names []byte
	pieces := []piece{{bitstream.NewWriter(nil), func(e *encoder) { names = e.writeHead() }}}
	for _, class := range t.metadata[orderValues:] {
		for nodes := range slices.Chunk(class, nodesPerPiece) {
			pieces = append(pieces, piece{bitstream.NewWriter(d.metadataBlock), func(e *encoder) { e.writeNodes(nodes) }})
		}
	}
	firstBody := len(pieces)
	for _, batch := range batches {
		pieces = append(pieces, piece{bitstream.NewWriter(d.moduleBlock), func(e *encoder) { e.writeBodies(batch) }})
	}
	workers := make([]encoder, parallel.Workers(jobs))
	parallel.For(jobs, len(pieces), func(worker, i int) {
		e := &workers[worker]
		e.tables, e.dialects, e.out = t, d, pieces[i].out
		pieces[i].write(e)
	})

	e, size := encoder{tables: t, dialects: d, out: pieces[0].out}, len(names)
	for _, p := range pieces {
		size += int(p.out.Pos() / 8)
	}
	e.out.Grow(size)
	for _, p := range pieces[1:firstBody] {
		e.out.Append(p.out)
	}
	e.finishMetadata()
	for _, p := range pieces[firstBody:] {
		e.out.Append(p.out)
	}
	e.out.Exit()
	e.out.Enter(bitstream.NewDialect(blockStringTable, bitstream.NewAbbrev(stringTableBlob, bitstream.Blob())))
	e.out.TextRecord(stringTableBlob, borrow(names))
	e.out.Exit()
	return e.out.Bytes()
}

// batchDefinitions cuts the list of function definitions into runs of about the same size.
func batchDefinitions(m *ir.Module) (batches [][]*ir.Function) {
	size := instrsPerPiece
	for f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		if size >= instrsPerPiece {
			batches, size = append(batches, nil), 0
		}
		last := &batches[len(batches)-1]
		*last, size = append(*last, f), size+f.NumInstrs()
	}
	return batches
}
