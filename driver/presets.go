package driver

import "github.com/loopopt/loopopt/passmgr"

// presets returns default<O0> to default<Oz>.
func presets() []passmgr.NamedPipeline {
	const clean = "instsimplify,simplifycfg,dce,extension<peephole>"
	preset := func(level, doc, unswitch, unroll string) passmgr.NamedPipeline {
		return passmgr.NamedPipeline{Name: "default<" + level + ">", Doc: doc, Passes: "module(" +
			"extension<pipeline-start>," +
			"function(mem2reg," + clean + ")," +
			"cgscc(inline,function(mem2reg," + clean + "),extension<cgscc-optimizer-late>)," +
			"function(" +
			"loop-mssa(loop-rotate,licm,extension<late-loop-optimizations>," + unswitch + ",extension<loop-optimizer-end>)," +
			unroll + "extension<scalar-optimizer-late>," + clean + ")," +
			"globaldce,extension<optimizer-last>)"}
	}
	const trivial, nontrivial = "simple-loop-unswitch", "simple-loop-unswitch<nontrivial>"
	return []passmgr.NamedPipeline{
		{Name: "default<O0>", Doc: "inline what is marked alwaysinline, and nothing else", Passes: "module(always-inline)"},
		preset("O1", "inline, hoist, and unroll short loops in full", trivial, "loop(loop-unroll-full),"),
		preset("O2", "as O1, with partial and run-time unrolling", trivial, "loop-unroll<O2;partial;runtime>,"),
		preset("O3", "as O2, with non-trivial unswitching and larger budgets", nontrivial, "loop-unroll<O3;partial;runtime>,"),
		preset("Os", "as O1, without unrolling", trivial, ""),
		{Name: "default<Oz>", Doc: "the same as default<Os>", Passes: "default<Os>"},
	}
}
