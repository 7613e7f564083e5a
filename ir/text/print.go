package text

import (
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// PrintOptions tunes [Print]. The zero value is the default.
type PrintOptions struct {
	// Jobs is the number of goroutines to use; all cores unless positive. It does not change the text.
	Jobs int
}

// How much is printed as one piece of work.
const (
	instrsPerPiece  = 512
	globalsPerPiece = 128
	nodesPerPiece   = 256
)

// Print writes the module as LLVM 22 would. It writes in large pieces, so w needs no buffer, and
// holds a few megabytes of text per job at most. The module is only read.
func Print(w io.Writer, m *ir.Module, opts PrintOptions) error {
	functions := batchFunctions(m)
	numbers := numberModule(m, functions, opts.Jobs)

	pieces := []func(*printer){(*printer).moduleHeader}
	pieces = appendSection(pieces, numbers.structs, globalsPerPiece, (*printer).structDefinition)
	for run := range slices.Chunk(numbers.comdats, globalsPerPiece) {
		pieces = append(pieces, func(p *printer) { p.comdats(run) })
	}
	pieces = appendSection(pieces, slices.Collect(m.Variables()), globalsPerPiece, (*printer).variable)
	pieces = appendSection(pieces, slices.Collect(m.Aliases()), globalsPerPiece, (*printer).alias)
	pieces = appendSection(pieces, slices.Collect(m.IFuncs()), globalsPerPiece, (*printer).ifunc)
	for _, batch := range functions {
		pieces = append(pieces, func(p *printer) {
			for _, f := range batch {
				p.char('\n')
				p.function(f)
			}
		})
	}
	pieces = appendSection(pieces, numbers.groups, globalsPerPiece, (*printer).attrGroup)
	pieces = appendSection(pieces, m.Named, globalsPerPiece, (*printer).namedMetadata)
	pieces = appendSection(pieces, numbers.nodes, nodesPerPiece, (*printer).nodeDefinition)

	printers := make([]*printer, parallel.Workers(opts.Jobs))
	out := newOrderedWriter(w, 8*len(printers))
	parallel.For(opts.Jobs, len(pieces), func(worker, i int) {
		if printers[worker] == nil {
			printers[worker] = newModulePrinter(m, numbers, out)
		}
		p := printers[worker]
		p.piece = i
		defer func() { p.buf = out.finish(i, p.buf) }() // also in a panic, as later pieces wait for this one
		if !out.failed.Load() {
			pieces[i](p)
		}
	})
	return out.err
}

// String returns the text that [Print] writes.
func String(m *ir.Module) string {
	var text strings.Builder
	_ = Print(&text, m, PrintOptions{}) // a Builder does not fail
	return text.String()
}

// appendSection adds pieces that print a blank line and then the items, if there are any.
func appendSection[T any](pieces []func(*printer), items []T, perPiece int, printItem func(*printer, T)) []func(*printer) {
	for start := 0; start < len(items); start += perPiece {
		pieces = append(pieces, func(p *printer) {
			if start == 0 {
				p.char('\n')
			}
			for _, item := range items[start:min(len(items), start+perPiece)] {
				printItem(p, item)
				p.endLine()
			}
		})
	}
	return pieces
}

// batchFunctions cuts the list of functions into runs of about the same size.
func batchFunctions(m *ir.Module) (batches [][]*ir.Function) {
	functions := slices.Collect(m.Functions())
	start, size := 0, 0
	for i, f := range functions {
		if size += 4 + f.NumInstrs(); size >= instrsPerPiece || i == len(functions)-1 {
			batches = append(batches, functions[start:i+1])
			start, size = i+1, 0
		}
	}
	return batches
}

func (p *printer) moduleHeader() {
	m := p.module
	if m.Name != "" && !strings.Contains(m.Name, "\n") {
		p.str("; ModuleID = '" + m.Name + "'\n")
	}
	for _, line := range [...][2]string{
		{"source_filename = ", m.SourceFilename},
		{"target datalayout = ", m.DataLayout().String()},
		{"target triple = ", m.Triple},
	} {
		if line[1] != "" {
			p.optionalString(line[0], line[1])
			p.char('\n')
		}
	}
	if m.Asm != "" {
		p.char('\n')
	}
	for line := range strings.Lines(m.Asm) {
		p.str("module asm ")
		p.quoted(strings.TrimSuffix(line, "\n"))
		p.endLine()
	}
}

func (p *printer) comdats(list []*ir.Comdat) {
	for _, c := range list {
		p.str("\n$")
		p.name(c.Name())
		p.str(" = comdat ")
		p.str(c.Kind.String())
		p.endLine()
	}
}
