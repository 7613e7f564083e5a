// Package report records what a pipeline does to each function, and writes it as one web page.
package report

import (
	"slices"
	"sync"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/internal/irdump"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/tentative"
)

// stepBudget limits the instructions printed for the separate steps of one function. Each step
// prints the whole function, which is quadratic in one with thousands of loops.
const stepBudget = 1_000_000

// Recorder follows one run.
type Recorder struct {
	filter  []string
	jobs    int
	sources sources

	mu        sync.Mutex
	histories map[*ir.Function]*history
	original  []*ir.Function
	remarks   map[string][]heard
	// loopPasses are those that have run on a loop, and nestPasses those that have described a nest.
	loopPasses, nestPasses map[string]bool
}

// history is what happened to one function. Only the worker that owns the function touches it.
type history struct {
	name      string
	position  string
	isNew     bool
	isOptNone bool
	// isRestored tells that an ahead preset has given it its old body back.
	isRestored bool
	view       irdump.View
	before     shape
	text       string // as of the last step
	size       int    // likewise, in instructions
	steps      []step
	spent      int      // of stepBudget
	lumped     []string // the passes of the steps that came after the budget ran out
	lumpedRuns int
}

type step struct {
	Pass   string `json:"pass"`
	Unit   string `json:"unit,omitempty"`
	Before int    `json:"before"`
	After  int    `json:"after"`
	Diff   string `json:"diff"`
}

// NewRecorder notes how the functions that filter selects look before the run. Source files are sought from dir.
func NewRecorder(m *ir.Module, filter []string, dir string, jobs int) *Recorder {
	r := &Recorder{
		filter: filter, jobs: jobs, sources: sources{dir: dir, files: map[string][]string{}},
		histories: map[*ir.Function]*history{}, remarks: map[string][]heard{},
		loopPasses: map[string]bool{}, nestPasses: map[string]bool{},
	}
	for f := range m.Functions() {
		if !f.IsDeclaration() && instrument.Selects(filter, f) {
			r.original = append(r.original, f)
			r.histories[f] = newHistory(f)
		}
	}
	parallel.For(jobs, len(r.original), func(_, i int) {
		f := r.original[i]
		h := r.histories[f]
		h.text, h.size = h.textOf(f), f.NumInstrs()
		h.before = shapeOf(f, &h.view)
	})
	return r
}

func newHistory(f *ir.Function) *history {
	return &history{name: f.Name(), position: position(passmgr.In(f).Position()), isOptNone: f.HasAttr(ir.AttrOptNone)}
}

func isGone(f *ir.Function) bool { return !f.InModule() || f.IsDeclaration() }

func (h *history) textOf(f *ir.Function) string {
	if isGone(f) {
		return ""
	}
	return h.view.Function(f)
}

// historyOf returns nil for a function that the report leaves out.
func (r *Recorder) historyOf(f *ir.Function) *history {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := r.histories[f]
	if h == nil && !isGone(f) && instrument.Selects(r.filter, f) {
		h = newHistory(f)
		h.isNew, r.histories[f] = true, h
	}
	return h
}

// Instrument records each change.
func (r *Recorder) Instrument() passmgr.Instrument {
	return passmgr.Instrument{Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
		functions, unit := slices.Clone(x.Unit.Functions()), ""
		if x.Level() == "loop" {
			unit = r.historyOf(functions[0]).loopName(x.Unit.(looppass.Unit).Loop)
			r.mu.Lock()
			r.loopPasses[x.Pass()] = true
			r.mu.Unlock()
		}
		var entries map[*ir.Function]*ir.Block
		if x.Pass() == tentative.RestorePass.Name {
			entries = entriesOf(functions)
		}
		return func(p passmgr.Preserved, err error) error {
			if failure, ok := err.(*passmgr.Error); ok && failure.Stack != nil || p.IsUnchanged() && err == nil {
				return nil
			}
			if x.Level() == "module" { // it may have added functions as well as deleted them
				deleted := slices.DeleteFunc(functions, func(f *ir.Function) bool { return !isGone(f) })
				functions = append(deleted, x.Unit.Functions()...)
			}
			parallel.For(x.Context.Jobs(), len(functions), func(_, i int) {
				f := functions[i]
				if h := r.historyOf(f); h != nil {
					hasOtherBody := entries != nil && !isGone(f) && entries[f] != f.Entry()
					h.isRestored = h.isRestored || hasOtherBody
					h.record(f, x.Pass(), unit)
				}
			})
			return nil
		}
	}}
}

// entriesOf tells bodies apart: a function that gets another one has another entry block.
func entriesOf(functions []*ir.Function) map[*ir.Function]*ir.Block {
	entries := map[*ir.Function]*ir.Block{}
	for _, f := range functions {
		if !isGone(f) {
			entries[f] = f.Entry()
		}
	}
	return entries
}

func (h *history) loopName(l *loopinfo.Loop) string {
	if h == nil || h.view.Name(l.Header()) == "" {
		return "a new loop"
	}
	return "loop " + h.view.Name(l.Header())
}

func (h *history) record(f *ir.Function, pass, unit string) {
	h.spent += f.NumInstrs()
	if h.spent <= stepBudget || len(h.steps) == 0 {
		h.addStep(f, pass, unit)
		return
	}
	h.lumpedRuns++
	if !slices.Contains(h.lumped, pass) {
		h.lumped = append(h.lumped, pass)
	}
}

func (h *history) addStep(f *ir.Function, pass, unit string) {
	now, size := h.textOf(f), f.NumInstrs()
	switch {
	case now == h.text:
		return
	case isGone(f):
		h.steps = append(h.steps, step{Pass: pass, Unit: "deleted the function", Before: h.size})
		size = 0
	default:
		h.steps = append(h.steps, step{pass, unit, h.size, size, diff(h.text, now)})
	}
	h.text, h.size = now, size
}
