package passmgr

// Plugin is what a package offers to a pipeline. The built-in passes come as plugins too.
type Plugin struct {
	// Name appears in -print-passes and in the error for a name clash.
	Name       string
	Passes     []Pass
	Analyses   []AnyAnalysis
	Pipelines  []NamedPipeline
	Extensions []Extension
}

// NamedPipeline is a name that stands for a list of passes.
type NamedPipeline struct {
	// Name may carry a parameter, as "default<O2>" does.
	Name string
	// Doc is one line for -print-passes.
	Doc string
	// Passes is in -passes syntax. In it, extension<POINT> marks an [ExtensionPoint].
	Passes string
}

// Extension adds passes to the presets default<O1> to default<Oz>.
type Extension struct {
	At ExtensionPoint
	// Passes is in -passes syntax, at the point's level or a finer one.
	Passes string
}

// ExtensionPoint is a place in the default pipelines.
type ExtensionPoint string

// The extension points, with the level of each.
const (
	PipelineStart         ExtensionPoint = "pipeline-start"          // module: before all else
	Peephole              ExtensionPoint = "peephole"                // function: after each clean-up
	CGSCCOptimizerLate    ExtensionPoint = "cgscc-optimizer-late"    // SCC: after inlining into a component
	LateLoopOptimizations ExtensionPoint = "late-loop-optimizations" // loop: once loops are counted, before any is copied
	VectorizerStart       ExtensionPoint = "vectorizer-start"        // function: just ahead of the nest optimiser
	LoopOptimizerEnd      ExtensionPoint = "loop-optimizer-end"      // loop: after unswitching, before unrolling
	ScalarOptimizerLate   ExtensionPoint = "scalar-optimizer-late"   // function: after unrolling, before the last clean-up
	OptimizerLast         ExtensionPoint = "optimizer-last"          // module: after all else
)
