package driver

import "github.com/loopopt/loopopt/passmgr"

// presets returns default<O0> to default<Oz>.
func presets() []passmgr.NamedPipeline {
	const (
		clean = "sroa,early-cse,instsimplify,simplifycfg<switch-range-to-icmp;hoist-common-insts>,dce,extension<peephole>"
		hoist = "loop-rotate,licm"
	)
	// A function is simplified and its short loops are unrolled before its callers look at it. What grows code
	// for speed alone waits until inlining is over.
	preset := func(level, doc, early, unswitch, late string) passmgr.NamedPipeline {
		return passmgr.NamedPipeline{Name: "default<" + level + ">", Doc: doc, Passes: "module(" +
			"extension<pipeline-start>," +
			"function(" + clean + ")," +
			"cgscc(inline,function(" + clean + ",loop-mssa(" + hoist + early + ")," + clean + "),extension<cgscc-optimizer-late>)," +
			"globaldce," +
			"function(widen-counters,loop-mssa(" + hoist + ",extension<late-loop-optimizations>," + unswitch + ",extension<loop-optimizer-end>)," +
			late + "extension<scalar-optimizer-late>," + clean + ")," +
			"globaldce,extension<optimizer-last>)"}
	}
	const full, trivial, nontrivial = ",loop-unroll-full", "simple-loop-unswitch", "simple-loop-unswitch<nontrivial>"
	return []passmgr.NamedPipeline{
		{Name: "default<O0>", Doc: "inline what is marked alwaysinline, and nothing else", Passes: "module(always-inline)"},
		preset("O1", "inline, hoist, and unroll short loops in full", full, trivial, ""),
		preset("O2", "as O1, with partial and run-time unrolling", full, trivial, "loop-unroll<O2;partial;runtime>,"),
		preset("O3", "as O2, with non-trivial unswitching and larger budgets", full, nontrivial, "loop-unroll<O3;partial;runtime>,"),
		preset("Os", "as O1, without unrolling", "", trivial, ""),
		{Name: "default<Oz>", Doc: "the same as default<Os>", Passes: "default<Os>"},
	}
}
