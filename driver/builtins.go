package driver

import "github.com/loopopt/loopopt/passmgr"

// builtInName is the name of the plugin that holds opt's own passes.
const builtInName = "built-in"

// Builtins returns the passes, analyses and pipelines that come with opt, for [passmgr.NewRegistry].
func Builtins() passmgr.Plugin { return builtins("") }

// builtins is Builtins for passes that write their files in dir.
func builtins(dir string) passmgr.Plugin {
	all := passmgr.Plugin{Name: builtInName, Pipelines: presets()}
	for _, part := range []passmgr.Plugin{
		utilityPasses(), dotPasses(dir),
		cfgPasses(), scalarPasses(), unrollPasses(), unswitchPasses(), clonePasses(), partialPasses(),
	} {
		all.Passes = append(all.Passes, part.Passes...)
		all.Analyses = append(all.Analyses, part.Analyses...)
		all.Pipelines = append(all.Pipelines, part.Pipelines...)
	}
	return all
}
