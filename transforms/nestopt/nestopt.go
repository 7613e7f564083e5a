// Package nestopt has the passes that schedule loop nests: nest-opt, LLVM's names for its single steps,
// print<nests>, and [Pass] for one's own.
//
// All walk a function's loops from the outside in. A nest gets its steps from a schedule file, else from
// its pragmas, else from the pass; one that gets none hands over to the nests in it.
package nestopt

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
)

// A Pass names its own steps for each nest. No sequence of steps can give wrong code.
type Pass struct {
	Name, Doc string
	// Run gets each nest that can be raised, the outermost first. If it takes no step, it gets the nests
	// in that one. An error, such as a step's refusal, leaves the nest as it was and becomes a remark.
	Run func(c *passmgr.Context, s *schedule.Schedule) error
}

// Define implements [passmgr.Pass].
func (p Pass) Define() passmgr.Definition {
	own := policy{choose: func(w *walker, s *schedule.Schedule, r run) plan.Plan {
		if err := p.Run(w.c, s); err != nil || len(s.Steps()) == 0 {
			return plan.Plan{Obstacle: err}
		}
		// Only the steps count, and they are taken again on a tree that the pass has never held.
		n, err := w.raiser.Nest(r[0], r[len(r)-1])
		if err != nil {
			return plan.Plan{Obstacle: err}
		}
		fresh := schedule.New(n)
		for _, step := range s.Steps() {
			if err := fresh.Apply(step); err != nil {
				return plan.Plan{Obstacle: err}
			}
		}
		return plan.Plan{Schedule: fresh}
	}}
	return passmgr.FunctionPass{Name: p.Name, Doc: p.Doc, Run: own.run}.Define()
}

// A policy is what tells the passes apart.
type policy struct {
	script *Script
	// pragmas lists the steps for which the pass follows the source's wishes.
	pragmas []schedule.Op
	// choose gives the steps for a nest that has none from elsewhere. It may be nil.
	choose func(w *walker, s *schedule.Schedule, r run) plan.Plan
	// isPlanner says that choose goes by price. It leaves cold loops alone, and those that the source speaks for.
	isPlanner bool
	// innermostOnly and nestsOnly narrow what choose sees. longestRun is the most siblings that it sees together.
	innermostOnly, nestsOnly bool
	longestRun               int
	// isAhead says that LLVM's own pipeline follows.
	isAhead bool
	// prints shows all nests first.
	prints bool
}

var allPragmas = []schedule.Op{schedule.Distribute, schedule.Jam, schedule.Vectorize}

// Passes returns the built-in passes. They follow a script, which may be nil, and may be filled in until they run.
func Passes(script *Script) []passmgr.Pass {
	single := func(name, doc, enabler string, ops ...schedule.Op) passmgr.Pass {
		return passmgr.FunctionPass{Name: name, Doc: doc, Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
			p := planning(s, script, ops)
			p.innermostOnly = ops[0] == schedule.Vectorize
			isOn := enabler == "" || s.Options.Bool(enabler, true, "let "+name+" act where no pragma asks for it")
			if !isOn || p.innermostOnly && s.Params.Bool("vectorize-forced-only", false, "act on pragmas alone") {
				p.choose = nil
			}
			return p.run
		}}
	}
	return []passmgr.Pass{
		passmgr.FunctionPass{
			Name: "nest-opt", Doc: "reorder, jam and vectorise loop nests",
			Setup: func(s *passmgr.Setup) passmgr.FunctionFunc { return setUpAll(s, script).run },
		},
		single("loop-vectorize", "vectorise innermost loops", "vectorize-loops", schedule.Vectorize),
		single("loop-interchange", "put loops in the order that suits the caches", "", schedule.Interchange),
		single("loop-fusion", "join neighbouring loops that share data", "", schedule.Fuse),
		single("loop-distribute", "split a loop's body so that parts can be vectorised",
			"enable-loop-distribute", schedule.Distribute),
		single("loop-unroll-and-jam", "run trips of an outer loop together", "allow-unroll-and-jam", schedule.Jam),
		single("loop-tile", "cut loops into strips that fit the caches", "", schedule.Tile, schedule.Interchange),
		passmgr.FunctionPass{
			Name: "loop-versioning", Doc: "copy innermost loops for the case that their arrays do not overlap",
			Run: policy{choose: version, innermostOnly: true}.run,
		},
		printPass,
	}
}

func setUpAll(s *passmgr.Setup, script *Script) policy {
	p := planning(s, script, nil)
	const doc = "what is planned: all nests, innermost loops, what pragmas ask for, or what LLVM would not do"
	switch s.Params.Choice("scope", "all", doc, "all", "inner", "pragmas", "ahead") {
	case "inner":
		p.innermostOnly, p.longestRun = true, 1
	case "pragmas":
		p.choose = nil
	case "ahead":
		p.isAhead, p.nestsOnly, p.pragmas = true, true, nil
	}
	p.prints = s.Options.Bool("print-nests", false, "print each nest as print<nests> does, just before it is planned")
	// For tests, and so without a text for -help.
	if seed := s.Options.Uint("random-schedules", 0, ""); s.Options.IsSet("random-schedules") {
		p.choose, p.isPlanner, p.longestRun, p.innermostOnly, p.nestsOnly = random(uint64(seed)), false, 2, false, false
	}
	return p
}

// planning returns the policy of the planner with some steps, or with all.
func planning(s *passmgr.Setup, script *Script, only []schedule.Op) policy {
	p := policy{script: script, pragmas: only, isPlanner: true, longestRun: 1}
	if only == nil {
		p.pragmas = allPragmas
	}
	if only == nil || slices.Contains(only, schedule.Fuse) {
		p.longestRun = 2
	}
	options := plan.Options{Only: only}
	if only == nil || slices.Contains(only, schedule.Vectorize) {
		options.Width = s.Options.Uint("force-vector-width", 0, "give every vector loop so many lanes, whatever that gains")
		options.Interleave = s.Options.Uint("force-vector-interleave", 0,
			"give every vector loop so many copies of its body")
		if max(options.Width, options.Interleave) > schedule.MaxLanes || options.Width&(options.Width-1) != 0 {
			s.Errorf("-force-vector-width takes a power of two, and -force-vector-interleave any number, up to %d",
				schedule.MaxLanes)
		}
	}
	p.choose = func(w *walker, start *schedule.Schedule, r run) plan.Plan {
		o := options
		if w.isFallback && only == nil {
			o.Only, o.Interleave = []schedule.Op{schedule.Vectorize}, 1
		}
		o.MustFuse, o.Forced = len(r) > 1, o.Width > 0 && r.isInnermost()
		return plan.Best(start, o)
	}
	return p
}

func version(_ *walker, s *schedule.Schedule, _ run) plan.Plan {
	if n := s.Nest(); len(n.Apart) == 0 || n.IsSearch() {
		return plan.Plan{}
	}
	return plan.Plan{Schedule: s}
}

func (p policy) run(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	w := &walker{policy: p, c: c, f: f}
	err := w.function()
	return w.preserved(), err
}
