package text

import (
	"io"

	"github.com/loopopt/loopopt/ir"
)

// PrintFunction writes one function, as a [Formatter] shows it.
func PrintFunction(w io.Writer, f *ir.Function) error {
	p := &NewFormatter(f).printer
	p.function(f)
	_, err := w.Write(p.buf)
	return err
}

// A Formatter shows parts of one function, for dumps, errors and remarks. It copes with broken IR,
// and reads no other function's body, so it may run while other goroutines change those.
//
// Locals and globals have the names that [Print] gives them. Metadata, attribute groups and
// unnamed structs are numbered in the order in which the Formatter first shows them.
//
// Making one costs a walk over the function, and each call then costs what it shows. Make a new
// one after changing the function. It is not safe for concurrent use.
type Formatter struct{ printer printer }

// NewFormatter returns a Formatter for f. With a nil f it shows constants, globals and metadata.
func NewFormatter(f *ir.Function) *Formatter {
	fm := &Formatter{printer{excerpt: new(excerptNumbers)}}
	if f != nil {
		fm.printer.module = f.Module()
		fm.printer.enter(f)
	}
	return fm
}

func (fm *Formatter) show(add func(*printer)) string {
	fm.printer.buf = fm.printer.buf[:0]
	add(&fm.printer)
	return string(fm.printer.buf)
}

// Function returns the lines of the whole function.
func (fm *Formatter) Function() string { return fm.show(func(p *printer) { p.function(p.fn) }) }

// Block returns the lines of a block: its label, unless it is an entry without a name, then its
// debug records and instructions.
func (fm *Formatter) Block(b *ir.Block) string { return fm.show(func(p *printer) { p.block(b) }) }

// Instr returns an instruction, without indentation or a final newline.
func (fm *Formatter) Instr(in *ir.Instr) string { return fm.show(func(p *printer) { p.instr(in) }) }

// DebugRecord returns a debug record, without indentation or a final newline.
func (fm *Formatter) DebugRecord(r *ir.DebugRecord) string {
	return fm.show(func(p *printer) { p.debugRecord(r) })
}

// Value returns a value as an operand shows it: "%x", "@f" or "42".
func (fm *Formatter) Value(v ir.Value) string { return fm.show(func(p *printer) { p.value(v) }) }

// TypedValue returns a value after its type: "i32 %x".
func (fm *Formatter) TypedValue(v ir.Value) string {
	return fm.show(func(p *printer) { p.typedValue(v) })
}

// Global returns the line that defines a variable, an alias or an ifunc, or the first line of the
// Formatter's function. Of any other function it returns the name.
func (fm *Formatter) Global(g ir.Global) string {
	return fm.show(func(p *printer) {
		switch g := g.(type) {
		case *ir.Variable:
			p.variable(g)
		case *ir.Alias:
			p.alias(g)
		case *ir.IFunc:
			p.ifunc(g)
		case *ir.Function:
			if g == p.fn {
				p.functionHeader(g)
			} else {
				p.globalName(g)
			}
		}
	})
}

// Metadata returns the line that defines a node, such as "!0 = !{!1}", or else the string, constant
// or expression as it is written in place.
func (fm *Formatter) Metadata(md *ir.Metadata) string {
	return fm.show(func(p *printer) {
		if isNumbered(md) {
			p.nodeDefinition(md)
		} else {
			p.metadata(md)
		}
	})
}
