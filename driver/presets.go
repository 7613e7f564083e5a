package driver

import "github.com/loopopt/loopopt/passmgr"

// A preset holds the parts in which the levels differ. Each ends or starts with the comma that joins it.
type preset struct {
	beforeInlining, inliner, earlyUnrolling, afterInlining, unswitching, lateUnrolling string
}

// pipeline simplifies a function, and unrolls its short loops, before its callers look at it. What grows
// code for speed alone waits until inlining is over.
func (p preset) pipeline(level, doc string) passmgr.NamedPipeline {
	const clean = "sroa,early-cse,instsimplify,simplifycfg<switch-range-to-icmp;hoist-common-insts>,dce,extension<peephole>"
	return passmgr.NamedPipeline{Name: "default<" + level + ">", Doc: doc, Passes: "module(" +
		"extension<pipeline-start>," +
		"function(" + clean + ")," + p.beforeInlining +
		"cgscc(" + p.inliner + "function(" + clean + ",loop-mssa(loop-rotate,licm" + p.earlyUnrolling + ")," + clean + ")," +
		"extension<cgscc-optimizer-late>)," +
		"globaldce," + p.afterInlining +
		"function(widen-counters," +
		"loop-mssa(loop-rotate,licm,extension<late-loop-optimizations>," + p.unswitching + "extension<loop-optimizer-end>)," +
		p.lateUnrolling + "extension<scalar-optimizer-late>," + clean + ")," +
		"globaldce,extension<optimizer-last>)"}
}

// presets returns default<O0> to default<Oz>.
func presets() []passmgr.NamedPipeline {
	small := preset{inliner: "inline,", unswitching: "simple-loop-unswitch,"}
	o1 := small
	o1.earlyUnrolling = ",loop-unroll-full"
	o2 := o1
	o2.lateUnrolling = "loop-unroll<O2;partial;runtime>,"
	o3 := preset{
		beforeInlining: "partial-specialization,",
		inliner:        "inline<threshold=400>,",
		earlyUnrolling: o1.earlyUnrolling,
		afterInlining:  "partial-inliner,",
		unswitching:    "simple-loop-unswitch<nontrivial>,",
		lateUnrolling:  "loop-unroll<O3;partial;runtime>,",
	}
	return []passmgr.NamedPipeline{
		{Name: "default<O0>", Doc: "inline what is marked alwaysinline, and nothing else", Passes: "module(always-inline)"},
		o1.pipeline("O1", "inline, hoist, and unroll short loops in full"),
		o2.pipeline("O2", "as O1, with partial and run-time unrolling"),
		o3.pipeline("O3", "as O2, with specialisation, partial inlining, non-trivial unswitching and larger budgets"),
		small.pipeline("Os", "as O1, without unrolling"),
		{Name: "default<Oz>", Doc: "the same as default<Os>", Passes: "default<Os>"},
	}
}
