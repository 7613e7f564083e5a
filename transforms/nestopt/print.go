package nestopt

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/passmgr"
)

// printPass is print<nests>. Like a loop pass, it first gives loops the canonical form.
var printPass = passmgr.FunctionPass{
	Name:     "print<nests>",
	Doc:      "print each loop nest as C-like text, with its strides, dependences and assumptions",
	Required: true,
	Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		w := &walker{c: c, f: f, dom: domtree.Analysis.Get(c, f), loops: loopinfo.Analysis.Get(c, f)}
		w.prepare()
		w.print(w.loops.TopLevel())
		return w.preserved(), nil
	},
}

func (w *walker) print(loops []*loopinfo.Loop) {
	out := w.c.Out()
	for _, l := range loops {
		fmt.Fprintf(out, "nest %s in %s", w.raiser.Name(l), w.f.Name())
		if l.Loc() != nil {
			fmt.Fprintf(out, " at %s", l.Site().Position())
		}
		s, err := w.raise(run{l})
		if err != nil {
			fmt.Fprintf(out, " is not raised: %v\n", err)
			w.print(l.SubLoops())
			continue
		}
		n := s.Nest()
		fmt.Fprintln(out, ":")
		for line := range strings.Lines(n.String()) {
			fmt.Fprint(out, "  ", line)
		}
		printList(out, "strides, in cells", strides(n))
		printList(out, "dependences", dependences(n))
		printList(out, "assumed", n.Printer().Assumptions())
	}
}

func printList(out io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "  %s:\n    %s\n", title, strings.Join(lines, "\n    "))
	}
}

func withLine(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}

func strides(n *nest.Nest) (lines []string) {
	p := n.Printer()
	for _, r := range n.Survey().Refs {
		if r.Cell == nil || r.Cell.Address != nil || len(r.Loops) == 0 {
			continue
		}
		var steps []string
		for _, l := range r.Loops {
			steps = append(steps, l.Name+": "+p.Cells(r.Cell.Stride(l.Counter), r.Cell.Size))
		}
		lines = withLine(lines, p.Access(r.Cell)+"  "+strings.Join(steps, ", "))
	}
	return lines
}

func dependences(n *nest.Nest) (lines []string) {
	d := depend.New(n)
	for l := range nest.Loops(n.Body) {
		for _, dep := range d.Carried(l) {
			if dep.IsWorthListing() {
				lines = withLine(lines, l.Name+" carries: "+dep.String())
			}
		}
	}
	return lines
}
