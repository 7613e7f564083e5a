package driver

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/cse"
	"github.com/loopopt/loopopt/transforms/dce"
	"github.com/loopopt/loopopt/transforms/globaldce"
	"github.com/loopopt/loopopt/transforms/inline"
	"github.com/loopopt/loopopt/transforms/instsimplify"
	"github.com/loopopt/loopopt/transforms/licm"
	"github.com/loopopt/loopopt/transforms/loopextract"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/partial"
	"github.com/loopopt/loopopt/transforms/rotate"
	"github.com/loopopt/loopopt/transforms/simplifycfg"
	"github.com/loopopt/loopopt/transforms/specialize"
	"github.com/loopopt/loopopt/transforms/unroll"
	"github.com/loopopt/loopopt/transforms/unswitch"
	"github.com/loopopt/loopopt/transforms/widen"
	"github.com/loopopt/loopopt/utils/loopform"
)

// builtInName is the name of the plugin that holds opt's own passes.
const builtInName = "built-in"

// Builtins returns the passes, analyses and pipelines that come with opt, for [passmgr.NewRegistry].
func Builtins() passmgr.Plugin { return builtins("") }

// builtins is Builtins for passes that write their files in dir.
func builtins(dir string) passmgr.Plugin {
	return passmgr.Plugin{
		Name: builtInName,
		Passes: slices.Concat(utilityPasses(), dotPasses(dir), []passmgr.Pass{
			loopform.SimplifyPass, loopform.LCSSAPass,
			mem2reg.Pass, mem2reg.SROAPass, cse.Pass, instsimplify.Pass, simplifycfg.Pass, dce.Pass, widen.Pass,
			unroll.FullPass, unroll.Pass, licm.Pass, rotate.Pass, unswitch.Pass,
			inline.Pass, inline.AlwaysPass, globaldce.Pass, callgraph.PrintPass,
			partial.Pass, specialize.Pass, loopextract.Pass,
		}),
		Analyses: []passmgr.AnyAnalysis{
			domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis, scev.Analysis,
			callgraph.Analysis, callgraph.UsersAnalysis,
		},
		Pipelines: presets(),
	}
}
