package driver

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/nestopt"
)

// builtInName is the name of the plugin that holds opt's own passes.
const builtInName = "built-in"

// Builtins returns the passes, analyses and pipelines that come with opt, for [passmgr.NewRegistry].
func Builtins() passmgr.Plugin { return builtins("", nil) }

// builtins is Builtins for passes that write their files in dir, and follow a script.
func builtins(dir string, script *nestopt.Script) passmgr.Plugin {
	return passmgr.Plugin{
		Name: builtInName,
		Passes: slices.Concat(
			utilityPasses(), dotPasses(dir),
			scalarPasses(), memoryPasses(), loopPasses(), nestopt.Passes(script), cloningPasses(), modulePasses(),
		),
		Analyses: []passmgr.AnyAnalysis{
			domtree.Analysis, domtree.FrontierAnalysis, domtree.PostAnalysis, loopinfo.Analysis, scev.Analysis,
			callgraph.Analysis, callgraph.UsersAnalysis,
		},
		Pipelines: presets(),
	}
}
