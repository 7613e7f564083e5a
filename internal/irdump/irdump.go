// Package irdump shows functions for people to read and compare: without debug information, and
// with names that stay the same from one pass to the next.
package irdump

import (
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// View shows one function again and again as it changes. The printer numbers unnamed values and
// metadata afresh each time, so that one new instruction changes every later line. Here each keeps
// the number that it was first shown with. The zero value is ready to use.
type View struct {
	locals     map[ir.Local]label
	taken      map[string]bool
	nextNumber int
	nodes      map[*ir.Metadata]int

	formatter *text.Formatter
	renamed   map[string]string // from the printer's names to the view's, where they differ
	names     ir.LocalNames
	text      []byte // a buffer to reuse
}

type label struct{ hint, shown string }

// Function returns the text of f, which must be a definition.
func (v *View) Function(f *ir.Function) string {
	v.Update(f)
	header, _, _ := strings.Cut(v.formatter.Global(f), " !dbg !")
	b := append(v.appendRenamed(v.text[:0], strings.TrimSuffix(header, " {")), " {\n"...)
	for block := range f.Blocks() {
		if block != f.Entry() {
			b = append(b, '\n')
		}
		b = append(append(b, v.Name(block)[1:]...), ":\n"...)
		b = v.appendInstrs(b, block)
	}
	v.text = append(b, "}\n"...)
	return string(v.text)
}

// Update takes in the function as it is now, for Name and Instrs.
func (v *View) Update(f *ir.Function) {
	if v.locals == nil {
		v.locals, v.taken, v.nodes = map[ir.Local]label{}, map[string]bool{}, map[*ir.Metadata]int{}
		v.renamed = map[string]string{}
	}
	v.formatter = text.NewFormatter(f)
	clear(v.renamed)
	v.names.Reset(f)
	visit := func(l ir.Local) {
		printed := v.names.Of(l)
		known, ok := v.locals[l]
		if !ok || known.hint != l.Name() {
			known = label{l.Name(), v.claim(l.Name(), printed)}
			v.locals[l] = known
		}
		if known.shown != printed {
			v.renamed[printed] = known.shown
		}
	}
	for _, p := range f.Params() {
		visit(p)
	}
	for b := range f.Blocks() {
		visit(b)
		for in := range b.Instrs() {
			if in.Type() != f.Context().Void() {
				visit(in)
			}
		}
	}
}

func (v *View) claim(hint, printed string) string {
	if hint == "" {
		v.nextNumber++
		return "%" + strconv.Itoa(v.nextNumber-1)
	}
	name := printed
	for n := len(v.taken); v.taken[name]; n++ {
		name = string(ir.AppendName([]byte{'%'}, hint+"."+strconv.Itoa(n)))
	}
	v.taken[name] = true
	return name
}

// Name returns the name of a local, with its %.
func (v *View) Name(l ir.Local) string { return v.locals[l].shown }

// Instrs returns the lines of a block's instructions.
func (v *View) Instrs(block *ir.Block) string { return string(v.appendInstrs(nil, block)) }

func (v *View) appendInstrs(b []byte, block *ir.Block) []byte {
	for in := range block.Instrs() {
		b = v.appendRenamed(append(b, "  "...), v.formatter.Instr(in))
		for kind, node := range in.Attachments() {
			if kind == "dbg" || kind == "DIAssignID" {
				continue
			}
			if _, ok := v.nodes[node]; !ok {
				v.nodes[node] = len(v.nodes)
			}
			b = append(append(b, ", !"...), kind...)
			b = strconv.AppendInt(append(b, " !"...), int64(v.nodes[node]), 10)
		}
		b = append(b, '\n')
	}
	return b
}

// appendRenamed appends a line of the printer's with the view's names in it, and without its attachments.
func (v *View) appendRenamed(b []byte, line string) []byte {
	for at := 0; at < len(line); {
		switch c := line[at]; {
		case c == '%' || c == '"':
			token := line[at : at+tokenLength(line[at:])]
			at += len(token)
			if shown, ok := v.renamed[token]; ok {
				token = shown
			}
			b = append(b, token...)
		case c == ',' && strings.HasPrefix(line[at:], ", !") && isKindStart(line[at+3:]):
			return b
		default:
			b = append(b, c)
			at++
		}
	}
	return b
}

// isKindStart tells the kind of an attachment from a metadata operand after a '!'.
func isKindStart(s string) bool {
	return s != "" && !strings.ContainsRune(`0123456789{"`, rune(s[0]))
}

// tokenLength measures the name or string that s starts with.
func tokenLength(s string) int {
	if quote := strings.IndexByte(s[:min(2, len(s))], '"'); quote >= 0 {
		return quote + strings.IndexByte(s[quote+1:], '"') + 2
	}
	if n := strings.IndexAny(s, " ,()[]{}<>\n"); n >= 0 {
		return n
	}
	return len(s)
}
