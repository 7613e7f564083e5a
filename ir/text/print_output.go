package text

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/decimal"
)

// printer appends text to a buffer. Each goroutine has its own.
type printer struct {
	buf    []byte
	module *ir.Module

	// A printer of a whole module has numbers and out; one of excerpts has neither, but excerpt.
	numbers   *moduleNumbers
	out       *orderedWriter
	piece     int
	excerpt   *excerptNumbers
	typeTexts []string // by ID; only for a whole module
	attrTexts []string // likewise

	fn         *ir.Function
	locals     ir.LocalNames
	preds      predLists
	otherNames map[*ir.Function]*ir.LocalNames // for block addresses
}

func newModulePrinter(m *ir.Module, numbers *moduleNumbers, out *orderedWriter) *printer {
	return &printer{
		buf: make([]byte, 0, bufferSize), module: m, numbers: numbers, out: out,
		typeTexts: make([]string, m.Context().TypeIDLimit()),
		attrTexts: make([]string, m.Context().AttrSetIDLimit()),
	}
}

func (p *printer) str(s string)    { p.buf = append(p.buf, s...) }
func (p *printer) char(c byte)     { p.buf = append(p.buf, c) }
func (p *printer) name(s string)   { p.buf = ir.AppendName(p.buf, s) }
func (p *printer) quoted(s string) { p.buf = ir.AppendQuoted(p.buf, s) }

func (p *printer) uint(n uint64) { p.buf = decimal.Append(p.buf, n) }

func (p *printer) int(n int64) {
	if n < 0 {
		p.char('-')
		n = -n
	}
	p.uint(uint64(n))
}

func (p *printer) hex(n uint64, digits int) {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		p.char("0123456789ABCDEF"[n>>shift&15])
	}
}

// comma separates item i of a list from the one before.
func (p *printer) comma(i int) {
	if i > 0 {
		p.buf = append(p.buf, ',', ' ')
	}
}

func (p *printer) strIf(condition bool, s string) {
	if condition {
		p.str(s)
	}
}

// leadingWord prints a keyword and a space, unless the keyword is empty.
func (p *printer) leadingWord(word string) {
	if word != "" {
		p.str(word)
		p.char(' ')
	}
}

// optionalString prints a prefix and a quoted string, unless the string is empty.
func (p *printer) optionalString(prefix, s string) {
	if s != "" {
		p.str(prefix)
		p.quoted(s)
	}
}

// optionalUint prints a prefix and a number, unless the number is zero.
func (p *printer) optionalUint(prefix string, n uint64) {
	if n != 0 {
		p.str(prefix)
		p.uint(n)
	}
}

// wrappedUint prints a prefix that ends in "(", a number and ")".
func (p *printer) wrappedUint(prefix string, n uint64) {
	p.str(prefix)
	p.uint(n)
	p.char(')')
}

const (
	// bufferSize holds the text of most pieces.
	bufferSize = 96 << 10
	// spillSize is how much text a piece may gather before it waits for its turn and writes.
	spillSize = 1 << 19
	// longLine is more than most lines need.
	longLine = 4 << 10
)

func (p *printer) endLine() {
	if p.char('\n'); len(p.buf) >= bufferSize-longLine {
		p.buf = slices.Grow(p.buf, max(0, spillSize+longLine-len(p.buf))) // in one step, which leaves no garbage
		p.spill()
	}
}

func (p *printer) spill() {
	if p.out != nil && len(p.buf) >= spillSize {
		p.out.writePart(p.piece, p.buf)
		p.buf = p.buf[:0]
	}
}

// orderedWriter writes numbered pieces in order, whatever the order in which they are finished.
type orderedWriter struct {
	w      io.Writer
	failed atomic.Bool

	mu     sync.Mutex
	turned sync.Cond
	next   int
	parked []parkedPiece // a ring over the pieces from next on
	free   [][]byte
	err    error // belongs to the goroutine that writes
}

type parkedPiece struct {
	text     []byte
	finished bool
}

func newOrderedWriter(w io.Writer, window int) *orderedWriter {
	o := &orderedWriter{w: w, parked: make([]parkedPiece, window)}
	o.turned.L = &o.mu
	return o
}

// write is for the one goroutine that holds piece o.next. It lets the others hand in theirs meanwhile.
func (o *orderedWriter) write(text []byte) {
	o.mu.Unlock()
	defer o.mu.Lock()
	if o.err == nil && len(text) > 0 {
		_, o.err = o.w.Write(text)
		o.failed.Store(o.err != nil)
	}
}

// writePart waits for the turn of an unfinished piece, and writes what there is of it.
func (o *orderedWriter) writePart(piece int, text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.next != piece {
		o.turned.Wait()
	}
	o.write(text)
}

// finish takes over the rest of a piece's text, and returns an empty buffer in exchange.
func (o *orderedWriter) finish(piece int, text []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece-o.next >= len(o.parked) {
		o.turned.Wait()
	}
	o.parked[piece%len(o.parked)] = parkedPiece{text, true}
	for ; piece == o.next && o.parked[piece%len(o.parked)].finished; piece++ {
		head := &o.parked[piece%len(o.parked)]
		o.write(head.text)
		o.free = append(o.free, head.text[:0])
		*head = parkedPiece{}
		o.next++
		o.turned.Broadcast()
	}
	if len(o.free) == 0 {
		return make([]byte, 0, bufferSize)
	}
	spare := o.free[len(o.free)-1]
	o.free = o.free[:len(o.free)-1]
	return spare
}
