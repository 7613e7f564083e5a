package bitcode

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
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

// Write writes a valid module as bitcode. It writes in large pieces, so w needs no buffer. The module is
// only read.
func Write(w io.Writer, m *ir.Module, opts WriteOptions) error {
	var pieces [][]byte
	if fault := attempt(func() { pieces = encode(m, opts.Jobs) }); fault != nil {
		return errors.New("cannot write bitcode: " + fault.Message)
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	for _, piece := range pieces {
		_, _ = buffered.Write(piece) // Flush reports the error
	}
	return buffered.Flush()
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

func encode(m *ir.Module, jobs int) [][]byte {
	batches := batchDefinitions(m)
	t := numberModule(m, batches, jobs)
	var nodes [][]*ir.Metadata
	for _, class := range t.metadata[orderValues:] {
		nodes = slices.AppendSeq(nodes, slices.Chunk(class, nodesPerPiece))
	}
	var (
		head     = encoder{tables: t, dialects: newDialects(t), out: bitstream.NewWriter(nil)}
		names    []byte
		bodyRuns = make([]bitstream.Run, len(batches))
		nodeRuns = make([]bitstream.Run, len(nodes))
		workers  = make([][2]encoder, parallel.Workers(jobs)) // for bodies and for nodes
	)
	for i := range workers {
		for j, inside := range []*bitstream.Dialect{head.moduleBlock, head.metadataBlock} {
			workers[i][j] = encoder{tables: t, dialects: head.dialects, out: bitstream.NewWriter(inside)}
		}
	}
	parallel.For(jobs, 1+len(batches)+len(nodes), func(worker, i int) {
		switch i--; {
		case i < 0:
			names = head.writeHead()
		case i < len(batches):
			bodyRuns[i] = workers[worker][0].writeBodies(batches[i])
		default:
			nodeRuns[i-len(batches)] = workers[worker][1].writeNodes(nodes[i-len(batches)])
		}
	})

	out := head.out
	for _, run := range nodeRuns {
		out.Append(run)
	}
	head.finishMetadata()
	for _, run := range bodyRuns {
		out.Append(run)
	}
	out.Exit()
	out.Enter(bitstream.NewDialect(blockStringTable, abbrev(stringTableBlob, bitstream.Blob())))
	out.BlobRecord(stringTableBlob, names)
	out.Exit()
	return out.Pieces()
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
