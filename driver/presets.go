package driver

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/passmgr"
)

// A level is one of -O1 to -Oz.
type level struct {
	name, doc string
	// speed is 1 to 3, and 0 where size counts for more.
	speed int
}

// presets returns default<O0> to default<Oz>, and ahead<O2> and ahead<O3>.
func presets() []passmgr.NamedPipeline {
	pipelines := []passmgr.NamedPipeline{{
		Name: "default<O0>", Doc: "inline what is marked alwaysinline, and nothing else",
		Passes: group("module", "ee-instrument", "always-inline"),
	}}
	for _, l := range []level{
		{"O1", "inline, simplify, hoist, and unroll short loops in full", 1},
		{"O2", "as O1, and vectorise and unroll inner loops", 2},
		{"O3", "as O2, and schedule nests, specialise, inline in part and unswitch, with larger budgets", 3},
		{"Os", "as O1, without unrolling and with less inlining", 0},
		{"Oz", "the same as default<Os>", 0},
	} {
		pipelines = append(pipelines, passmgr.NamedPipeline{Name: "default<" + l.name + ">", Doc: l.doc, Passes: l.whole()})
		if l.speed >= 2 {
			pipelines = append(pipelines, passmgr.NamedPipeline{
				Name: "ahead<" + l.name + ">", Doc: "schedule nests, ahead of LLVM's own -" + l.name, Passes: l.ahead(),
			})
		}
	}
	return pipelines
}

// whole stands in for LLVM's middle end.
func (l level) whole() string {
	return group("module",
		start(),
		clearLitter(),
		// Constant arguments are still to be seen at their calls.
		"globalopt", "ipsccp",
		l.from(3, "partial-specialization<max-shared-size=400>"),
		// What a function turns out to do is told to its callers.
		l.inlining("function-attrs"),
		l.from(3, "partial-inliner<max-size=100>"),
		"switch-to-lookup",
		// Only now is it settled what is constant. What grows code for speed alone has waited too.
		group("function", "lower-constant-intrinsics", l.prepareLoops(), l.scheduleLoops(), l.finishLoops()),
		"globaldce",
		extension(passmgr.OptimizerLast),
	)
}

// ahead does what it takes to schedule nests. Functions without one get their old bodies back, and are left to
// LLVM's pipeline. As old and new bodies are mixed, no pass here may carry facts from one function to another.
func (l level) ahead() string {
	return group("module",
		start(),
		"save-functions",
		clearLitter(),
		l.inlining(),
		group("function", l.prepareLoops(), "nest-opt<ahead>"),
		"restore-functions",
		extension(passmgr.OptimizerLast),
	)
}

func start() string {
	return list(
		// A function is reported even where it gets inlined.
		"ee-instrument",
		extension(passmgr.PipelineStart),
		"inferattrs",
	)
}

// clearLitter undoes the front end's habits, since the inliner prices a callee as it finds it.
func clearLitter() string {
	return group("function",
		"sroa",
		// Hints must become weights before branches become selects.
		"lower-expect",
		"early-cse",
		tidy(),
	)
}

// inlining runs more passes on each component once it is simplified.
func (l level) inlining(more ...string) string {
	limits := [...]string{"threshold=50", "threshold=225", "threshold=225", "threshold=250;hot-threshold=525"}[l.speed]
	simplify := group("function<no-rerun>", l.simplify())
	return list(
		// Callees first: each function is simplified before its callers look at it.
		group("cgscc",
			"inline<"+limits+">", simplify,
			// That may have shown where an indirect call goes.
			"inline<"+limits+";only-address-taken>", simplify,
			list(more...), extension(passmgr.CGSCCOptimizerLate)),
		// What has been inlined everywhere is not worth optimising further.
		"globaldce",
	)
}

// simplify makes a function small and plain after inlining into it. No counted loop is copied in part.
func (l level) simplify() string {
	return list(
		"sroa", "early-cse", "instcombine",
		// A loop must be rid of its iterator's flags before it is rotated, or they end up in its phis.
		"jump-threading", "correlated-propagation", simplifyCFG(), "instcombine",
		// Rotation gives a loop the guard under which invariants can be hoisted.
		group("loop-mssa", "loop-rotate", "licm", "simple-loop-unswitch", "indvars<no-exit-tests;no-widen>",
			// Unrolled, a word that is copied byte by byte would stay in pieces.
			"loop-idiom<only-words>", "loop-deletion",
			// Longer loops are the nest optimiser's to judge.
			l.from(1, "loop-unroll-full<no-peeling;flag-peeling;threshold=100;full-unroll-max=8>")),
		// Unrolling leaves constant indices, which free arrays from the stack.
		"sroa", "gvn<no-loop-carried>", "instcombine", "jump-threading", "dse", tidy(),
	)
}

// prepareLoops leaves counted loops, each in one copy: rotated, in simplified form and in LCSSA form.
func (level) prepareLoops() string {
	return list(
		"sroa",
		group("loop-mssa", "loop-rotate", "licm", "simple-loop-unswitch", "indvars<no-exit-tests>", "loop-deletion",
			extension(passmgr.LateLoopOptimizations)),
		// Promoting and widening leave twins of phis, which hide counters and sums.
		"instcombine", "loop-simplify", "lcssa",
		extension(passmgr.VectorizerStart),
	)
}

// scheduleLoops reorders and vectorises.
func (l level) scheduleLoops() string {
	return [...]string{"nest-opt<pragmas>", "nest-opt<pragmas>", "nest-opt<inner>", "nest-opt"}[l.speed]
}

// finishLoops copies loops and their bodies, which would hide a nest from the nest optimiser.
func (l level) finishLoops() string {
	unswitch := "simple-loop-unswitch"
	if l.speed == 3 {
		unswitch += "<nontrivial;no-outer>"
	}
	return list(
		l.from(2, group("loop", "irce<only-fatal>")),
		group("loop-mssa", "loop-idiom", "loop-deletion", unswitch, extension(passmgr.LoopOptimizerEnd)),
		l.from(2, "loop-unroll<"+l.name+";calls-threshold=75;count-cost=7;no-multi-exit>"),
		extension(passmgr.ScalarOptimizerLate),
		"memcpyopt", "sroa", "gvn", "instcombine", "jump-threading", "dse", "tailcallelim", "sink",
		"instcombine", simplifyCFG("sink-common-insts"), extension(passmgr.Peephole),
		l.from(2, "slp-vectorizer"),
	)
}

func simplifyCFG(more ...string) string {
	params := append(more, "switch-range-to-icmp", "hoist-common-insts", "no-combine-unrelated")
	return "simplifycfg<" + strings.Join(params, ";") + ">"
}

// tidy leaves no trace of the passes before it. Values go first, as they decide branches.
func tidy() string { return list("instcombine", simplifyCFG(), extension(passmgr.Peephole)) }

// from returns passes that run at a speed level and above.
func (l level) from(speed int, passes ...string) string {
	if l.speed < speed {
		return ""
	}
	return list(passes...)
}

// list joins passes in -passes syntax, and leaves out the empty ones.
func list(passes ...string) string {
	return strings.Join(slices.DeleteFunc(passes, func(p string) bool { return p == "" }), ",")
}

func group(adaptor string, passes ...string) string { return adaptor + "(" + list(passes...) + ")" }

func extension(point passmgr.ExtensionPoint) string { return "extension<" + string(point) + ">" }
