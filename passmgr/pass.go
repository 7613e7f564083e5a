package passmgr

import "github.com/loopopt/loopopt/ir"

// Pass is a pass of any level: a [ModulePass], a [FunctionPass], a looppass.Pass or an sccpass.Pass.
type Pass interface {
	// Define describes the pass to the pass manager.
	Define() Definition
}

// Func is the body of a pass over units of type U, with a context of type C.
// It returns what it preserved. An error stops the pipeline.
type Func[C, U any] func(c C, unit U) (Preserved, error)

// PassOf holds the fields that the passes of all levels share. Set either Run or Setup.
type PassOf[C, U any] struct {
	// Name selects the pass in a pipeline.
	Name string
	// Aliases are further names. One may carry parameters, as "ipsccp<func-spec>" does.
	Aliases []string
	// Doc is one line for -print-passes.
	Doc string
	// RemarkName is the name that -pass-remarks matches. The default is Name.
	RemarkName string
	// Required passes also run on optnone functions, and bisection never skips them.
	Required bool
	// Uses lists the module analyses that the pass reads from a level below the module.
	// They are computed before the workers start, and are not updated until all have finished.
	Uses []Key
	// Run is the body of a pass without parameters.
	Run Func[C, U]
	// Setup reads the parameters and options of one mention in a pipeline and returns the body.
	// It is also called with none set, to learn which there are, so it must read them all every time.
	Setup func(s *Setup) Func[C, U]
}

// ModulePass is a pass that has the whole module to itself. [PassOf] describes its fields.
type ModulePass PassOf[*Context, *ir.Module]

// FunctionPass is a pass that runs on each function with a body. [PassOf] describes its fields.
type FunctionPass PassOf[*Context, *ir.Function]

// ModuleFunc is the body of a [ModulePass].
type ModuleFunc = Func[*Context, *ir.Module]

// FunctionFunc is the body of a [FunctionPass].
type FunctionFunc = Func[*Context, *ir.Function]

// Define implements [Pass].
func (p ModulePass) Define() Definition {
	return define(moduleLevel, PassOf[*Context, *ir.Module](p))
}

// Define implements [Pass].
func (p FunctionPass) Define() Definition {
	return define(functionLevel, PassOf[*Context, *ir.Function](p))
}

// Definition is a pass with its level's types erased. Only the pass manager looks inside.
type Definition struct {
	name, doc, remarkName string
	aliases               []string
	required              bool
	uses                  []Key
	level                 *level
	setup                 func(*Setup) any // returns the level's Func, or nil

	params string // set by With
	group  []Pass // set by Group
}

// Define implements [Pass].
func (d Definition) Define() Definition { return d }

func define[C, U any](l *level, p PassOf[C, U]) Definition {
	d := Definition{
		name: p.Name, doc: p.Doc, remarkName: p.RemarkName, aliases: p.Aliases,
		required: p.Required, uses: p.Uses, level: l,
	}
	if d.remarkName == "" {
		d.remarkName = d.name
	}
	if (p.Run == nil) == (p.Setup == nil) {
		return d
	}
	d.setup = func(s *Setup) any {
		run := p.Run
		if run == nil {
			run = p.Setup(s)
		}
		if run == nil {
			return nil
		}
		return run
	}
	return d
}

// With gives a pass of [NewPipeline] its parameters, written as between the angle brackets
// of a pipeline: "O3;no-partial;full-unroll-max=8".
func With(p Pass, params string) Pass {
	d := p.Define()
	d.params = params
	return d
}

// Group makes [NewPipeline] run all the passes on one unit before it takes the next, as
// loop(a,b) or cgscc(a,b) does. The first pass decides the level.
func Group(first Pass, rest ...Pass) Pass {
	return Definition{level: first.Define().level, group: append([]Pass{first}, rest...)}
}
