package instrument

import (
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/irdump"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// DumpOptions holds -print-before and its kin.
type DumpOptions struct {
	Before, After       []string // names of passes
	BeforeAll, AfterAll bool
	Changed             string   // "", "true", "quiet", "diff", "diff-quiet", "cdiff" or "cdiff-quiet"
	Functions           []string // if empty, all
}

// Any reports whether anything is to be printed.
func (o DumpOptions) Any() bool {
	return len(o.Before)+len(o.After) > 0 || o.BeforeAll || o.AfterAll || o.Changed != ""
}

// Selects reports whether the names of -filter-print-funcs select f.
func Selects(filter []string, f *ir.Function) bool {
	return len(filter) == 0 || slices.Contains(filter, "*") || slices.Contains(filter, f.Name())
}

type dumper struct {
	DumpOptions
	quiet bool
}

// Dump prints the IR around passes. If the options ask for m as it is at the start, that goes to w now.
func Dump(w io.Writer, m *ir.Module, options DumpOptions) passmgr.Instrument {
	if slices.Contains(options.Functions, "*") {
		options.Functions = nil
	}
	d := dumper{options, strings.HasSuffix(options.Changed, "quiet")}
	if d.Changed != "" && !d.quiet {
		logf(w, "*** IR Dump At Start ***\n%s", d.module(m, 0))
	}
	return passmgr.Instrument{Pass: d.around}
}

func (d dumper) around(x passmgr.Execution) func(passmgr.Preserved, error) error {
	out, unit := x.Context.Out(), x.Unit.String()
	if x.Level() != "module" && !slices.ContainsFunc(x.Unit.Functions(), func(f *ir.Function) bool { return Selects(d.Functions, f) }) {
		return nil
	}
	if d.BeforeAll || slices.Contains(d.Before, x.Pass()) {
		logf(out, "; *** IR Dump Before %s on %s ***\n%s", x.Pass(), unit, d.unit(x))
	}
	var before, steadyBefore string
	views := map[*ir.Function]*irdump.View{}
	if d.Changed != "" {
		before, steadyBefore = d.functions(x), d.steady(x, views)
	}
	return func(_ passmgr.Preserved, err error) error {
		if failure, ok := err.(*passmgr.Error); ok && failure.Stack != nil {
			return nil // the pass stopped in the middle of an edit
		}
		if d.AfterAll || slices.Contains(d.After, x.Pass()) {
			if l := loopOf(x.Unit); l != nil && l.IsDeleted() {
				logf(out, "; *** IR Dump After %s on %s (invalidated) ***\n%s", x.Pass(), unit, d.functions(x))
			} else {
				logf(out, "; *** IR Dump After %s on %s ***\n%s", x.Pass(), unit, d.unit(x))
			}
		}
		if d.Changed == "" {
			return nil
		}
		after := d.functions(x)
		if after != before {
			if steadyAfter := d.steady(x, views); steadyAfter != steadyBefore {
				before, after = steadyBefore, steadyAfter
			}
		}
		d.change(out, "*** IR Dump After "+x.Pass()+" on "+unit, before, after)
		return nil
	}
}

// steady returns the unit's functions in the form that suits a diff, or "" if that is not wanted.
func (d dumper) steady(x passmgr.Execution, views map[*ir.Function]*irdump.View) string {
	if !strings.Contains(d.Changed, "diff") || x.Level() == "module" {
		return ""
	}
	var texts []string
	for _, f := range x.Unit.Functions() {
		if views[f] == nil {
			views[f] = new(irdump.View)
		}
		if Selects(d.Functions, f) && !f.IsDeclaration() {
			texts = append(texts, views[f].Function(f))
		}
	}
	return strings.Join(texts, "\n")
}

func (d dumper) change(w io.Writer, banner, before, after string) {
	switch {
	case before == after:
		if !d.quiet {
			logf(w, "%s omitted because no change ***\n", banner)
		}
	case strings.Contains(d.Changed, "diff"):
		logf(w, "%s ***\n", banner)
		for line := range strings.Lines(Diff(before, after)) {
			if colour := map[byte]string{'-': "31", '+': "32"}[line[0]]; colour != "" && d.Changed[0] == 'c' {
				line = "\x1b[" + colour + "m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
			}
			logf(w, "%s", line)
		}
	default:
		logf(w, "%s ***\n%s", banner, after)
	}
}

// Diff returns the hunks of a unified diff.
func Diff(before, after string) string {
	diff := udiff.Unified("before", "after", before, after)
	return strings.TrimPrefix(diff, "--- before\n+++ after\n")
}

// loopOf returns the loop of a loop pass's unit, or nil.
func loopOf(unit passmgr.Unit) *loopinfo.Loop {
	if u, ok := unit.(looppass.Unit); ok {
		return u.Loop
	}
	return nil
}

// unit returns the text of the loop, or else as functions does.
func (d dumper) unit(x passmgr.Execution) string {
	l := loopOf(x.Unit)
	if l == nil {
		return d.functions(x)
	}
	formatter := text.NewFormatter(l.Func())
	var b strings.Builder
	section := func(title string, blocks ...*ir.Block) {
		logf(&b, "\n; %s", title)
		for _, block := range blocks {
			logf(&b, "\n%s", formatter.Block(block))
		}
	}
	if preheader := l.Preheader(); preheader != nil {
		section("Preheader:", preheader)
	}
	section("Loop:", l.Blocks()...)
	if exits := l.ExitBlocks(); len(exits) > 0 {
		section("Exit blocks", exits...)
	}
	return b.String()
}

// functions returns the text of all that the pass may change.
func (d dumper) functions(x passmgr.Execution) string {
	if x.Level() == "module" {
		return d.module(x.Context.Module(), x.Context.Jobs())
	}
	return d.selected(x.Unit.Functions())
}

func (d dumper) module(m *ir.Module, jobs int) string {
	if len(d.Functions) > 0 {
		return d.selected(slices.Collect(m.Functions()))
	}
	var b strings.Builder
	if err := text.Print(&b, m, text.PrintOptions{Jobs: jobs}); err != nil {
		logf(&b, "; cannot print the module: %v\n", err)
	}
	return b.String()
}

func (d dumper) selected(functions []*ir.Function) string {
	var texts []string
	for _, f := range functions {
		if Selects(d.Functions, f) {
			texts = append(texts, text.NewFormatter(f).Function())
		}
	}
	return strings.Join(texts, "\n")
}
