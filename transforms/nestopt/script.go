package nestopt

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
)

// A Script connects the runs of a pipeline with schedule files. The zero value has no file.
type Script struct {
	// Chosen collects the steps of all scheduled nests, in the order of the module.
	Chosen []*schedule.Section

	file    *schedule.File
	mutex   sync.Mutex
	pending map[string][]*schedule.Section
}

// A ScriptError is a fault in a schedule file, not in the pass.
type ScriptError struct{ error }

// Start begins a run. The first nest pass that sees each of the file's functions takes its steps.
func (s *Script) Start(file *schedule.File) {
	s.Chosen, s.file, s.pending = nil, file, map[string][]*schedule.Section{}
	for _, section := range file.Nests {
		s.pending[section.Function] = append(s.pending[section.Function], section)
	}
}

// Finish ends a run. It is an error if no nest pass has seen a function of the file.
func (s *Script) Finish() error {
	if len(s.pending) == 0 {
		return nil
	}
	isPending := func(section *schedule.Section) bool { return s.pending[section.Function] != nil }
	unseen := s.file.Nests[slices.IndexFunc(s.file.Nests, isPending)]
	return s.file.ErrorAt(unseen.FunctionLine, fmt.Errorf("no nest pass has seen function %s: "+
		"the pipeline has none, or the function is optnone, or it is inlined everywhere (then name its caller)",
		unseen.Function))
}

func (s *Script) take(f *ir.Function) []*schedule.Section {
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sections := s.pending[f.Name()]
	delete(s.pending, f.Name())
	return sections
}

func (s *Script) record(c *passmgr.Context, section *schedule.Section) {
	if s != nil {
		c.InOrder(func() { s.Chosen = append(s.Chosen, section) })
	}
}

// scripted is a section with its loops.
type scripted struct {
	*schedule.Section
	run
}

func (w *walker) errorAt(line int, err error) error {
	return ScriptError{w.script.file.ErrorAt(line, err)}
}

// resolve finds the loops that the sections name.
func (w *walker) resolve(sections []*schedule.Section) error {
	w.sections = map[*loopinfo.Loop]scripted{}
	for _, section := range sections {
		var named []*loopinfo.Loop
		for line, name := range section.Loops() {
			l, err := w.raiser.Loop(name)
			if err != nil {
				return w.errorAt(line, err)
			}
			named = append(named, l)
		}
		r, err := w.around(named)
		if err == nil && slices.ContainsFunc(r, w.isScripted) {
			err = fmt.Errorf("the file has steps for loop %s already", w.raiser.Name(r[0]))
		}
		if err != nil {
			return w.errorAt(section.Line, err)
		}
		for _, l := range r {
			w.sections[l] = scripted{section, r}
		}
	}
	return nil
}

func (w *walker) isScripted(l *loopinfo.Loop) bool {
	_, ok := w.sections[l]
	return ok
}

// around returns the shortest run that holds all the loops.
func (w *walker) around(loops []*loopinfo.Loop) (run, error) {
	if len(loops) == 0 {
		return nil, errors.New("these steps name no loop: put \"nest LOOP\" ahead of them")
	}
	parent := loops[0].Parent()
	isNotBelow := func(l *loopinfo.Loop) bool { return l == parent || !parent.Contains(l.Header()) }
	for parent != nil && slices.ContainsFunc(loops, isNotBelow) {
		parent = parent.Parent()
	}
	var tops []*loopinfo.Loop
	for _, l := range loops {
		for l.Parent() != parent {
			l = l.Parent()
		}
		tops = append(tops, l)
	}
	for _, first := range tops {
		var r run
		isMissing := func(top *loopinfo.Loop) bool { return !slices.Contains(r, top) }
		for l := first; l != nil && !slices.Contains(r, l); l = w.raiser.Follower(l) {
			r = append(r, l)
			if !slices.ContainsFunc(tops, isMissing) {
				return r, nil
			}
		}
	}
	return nil, errors.New("these loops do not follow one another: start each nest with \"nest LOOP\"")
}

// follow takes the steps of a section. One without steps keeps the nest as it is.
func (w *walker) follow(section scripted) error {
	if len(section.Steps) == 0 {
		for _, l := range section.run {
			w.taken[l] = true
		}
		return nil
	}
	raised, err := w.raise(section.run)
	if err != nil {
		return w.errorAt(section.Line, fmt.Errorf("loop %s cannot be scheduled: %w", w.raiser.Name(section.run[0]), err))
	}
	s := raised.Clone()
	for i, step := range section.Steps {
		if err := s.Apply(step); err != nil {
			return w.errorAt(section.Lines[i], err)
		}
	}
	return w.apply(section.run, raised, plan.Plan{Schedule: s})
}

// replaysWhole reports whether the file has steps for innermost loops alone of a nest that the planner would have
// looked at as a whole. A printed schedule is like that where it left the rest as it was, and so must a replay.
func (w *walker) replaysWhole(r run) bool {
	isMore := func(l *loopinfo.Loop) bool { return w.isScripted(l) && !l.IsInnermost() || wishesOf(l).speaks() }
	if len(w.sections) == 0 || w.innermostOnly || !r.holds(w.isScripted) || r.holds(isMore) {
		return false
	}
	s, err := w.raise(r)
	return err == nil && w.coversInnerNests(s)
}
