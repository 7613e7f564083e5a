package scev

import (
	"fmt"
	"io"
	"strings"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// printer writes formulas in LLVM's notation.
type printer struct {
	strings.Builder
	info  *Info
	names *text.Formatter
}

func (s *Info) printer() *printer { return &printer{info: s, names: text.NewFormatter(s.fn)} }

func (p *printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

// Format returns e in LLVM's notation, such as "{0,+,4}<nuw><%loop>". It is meant for debugging.
func (s *Info) Format(e *Expr) string { return s.printer().format(e) }

var separators = map[Kind]string{
	KindAdd: " + ", KindMul: " * ", KindUDiv: " /u ", KindUMax: " umax ", KindSMax: " smax ",
	KindUMin: " umin ", KindSMin: " smin ", KindUMinSeq: " umin_seq ",
}

var castNames = map[Kind]string{KindTrunc: "trunc", KindZExt: "zext", KindSExt: "sext", KindPtrToInt: "ptrtoint"}

func (p *printer) format(e *Expr) string {
	if e == nil {
		return "<<Unknown>>"
	}
	parts := make([]string, len(e.operands))
	for i, operand := range e.operands {
		parts[i] = p.format(operand)
	}
	switch e.kind {
	case KindConst:
		if e.width == 1 {
			return fmt.Sprint(e.isOne())
		}
		return e.constant.String()
	case KindValue:
		return p.names.Value(e.value)
	case KindRec:
		return fmt.Sprintf("{%s,+,%s}%s<%s>", parts[0], parts[1], formatFlags(e.flags), p.name(e.loop))
	case KindTrunc, KindZExt, KindSExt, KindPtrToInt:
		return fmt.Sprintf("(%s %s %s to %s)", castNames[e.kind], p.info.Type(e.operands[0]), parts[0], p.info.Type(e))
	}
	return "(" + strings.Join(parts, separators[e.kind]) + ")" + formatFlags(e.flags)
}

func formatFlags(flags Flags) string {
	if flags == NUSW {
		return "<nw>"
	}
	return [...]string{"", "<nuw>", "<nsw>", "<nuw><nsw>"}[flags&^NUSW]
}

func (p *printer) name(l *loopinfo.Loop) string { return p.names.Value(l.Header()) }

func printInfo(w io.Writer, f *ir.Function, s *Info) error {
	p := s.printer()
	p.printf("Printing analysis 'Scalar Evolution Analysis' for function '%s':\n", f.Name())
	p.printf("Classifying expressions for: %s\n", p.names.Value(f))
	for in := range f.Instrs() {
		if s.Describes(in.Type()) && in.Op() != ir.OpICmp && in.Op() != ir.OpFCmp {
			p.classify(in)
		}
	}
	p.printf("Determining loop execution counts for: %s\n", p.names.Value(f))
	for _, l := range s.loops.Postorder() {
		p.counts(l)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *printer) classify(in *ir.Instr) {
	e := p.info.Of(in)
	values := p.info.Range(e)
	p.printf("  %s\n  -->  %s U: %v S: %v", p.names.Instr(in), p.format(e), values, values)
	if l := p.info.loops.LoopOf(in.Block()); l != nil {
		var dispositions []string
		for outer := l; outer != nil; outer = outer.Parent() {
			dispositions = append(dispositions, p.disposition(e, outer))
		}
		for _, inner := range l.Preorder()[1:] {
			dispositions = append(dispositions, p.disposition(e, inner))
		}
		p.printf("\t\tExits: %s\t\tLoopDispositions: { %s }", p.format(p.info.finalValue(e, l.Parent(), true)), strings.Join(dispositions, ", "))
	}
	p.printf("\n")
}

func (p *printer) disposition(e *Expr, l *loopinfo.Loop) string {
	switch {
	case e.IsInvariant(l):
		return p.name(l) + ": Invariant"
	case e.contains(func(part *Expr) bool { return part.loop != nil && part.Loop() != l && l.ContainsLoop(part.loop) }):
		return p.name(l) + ": Variant"
	}
	return p.name(l) + ": Computable"
}

func (p *printer) counts(l *loopinfo.Loop) {
	total, exiting := p.info.BackedgeCount(l), l.ExitingBlocks()
	several := ""
	if len(exiting) != 1 {
		several = "<multiple exits> "
	}
	line := func(prefix, kind string, count *Expr, tail string) {
		if count == nil {
			p.printf("Loop %s: %sUnpredictable %sbackedge-taken count.%s\n", p.name(l), prefix, kind, tail)
		} else {
			p.printf("Loop %s: %s%sbackedge-taken count is %s\n", p.name(l), prefix, kind, p.formatCount(count))
		}
	}
	perExit := func(kind string, pick func(Count) *Expr) {
		for _, b := range exiting {
			if len(exiting) > 1 {
				p.printf("  %sexit count for %s: %s\n", kind, b.Name(), p.formatCount(pick(p.info.ExitCount(l, b))))
			}
		}
	}
	line(several, "", total.Exact, "")
	perExit("", func(c Count) *Expr { return c.Exact })
	line("", "constant max ", total.Max, " ")
	line("", "symbolic max ", total.SymbolicMax, " ")
	perExit("symbolic max ", func(c Count) *Expr { return c.SymbolicMax })
	if total.Exact != nil {
		p.printf("Loop %s: Trip multiple is %d\n", p.name(l), p.info.TripMultiple(l, total.Exact))
	}
}

func (p *printer) formatCount(count *Expr) string {
	switch {
	case count == nil:
		return "***COULDNOTCOMPUTE***"
	case count.kind == KindConst:
		return p.info.Type(count).String() + " " + p.format(count)
	}
	return p.format(count)
}
