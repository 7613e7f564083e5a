package passmgr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// module returns a module with the functions f0, f1 and so on, each larger than the one before.
func module(functions int) *ir.Module {
	types := ir.NewContext()
	m := ir.NewModule(types, "test")
	for i := range functions {
		f := m.AddFunction(fmt.Sprint("f", i), types.Func(types.Void(), types.Int(32)))
		b := ir.AtEnd(f.AddBlock("entry"))
		for range i {
			b.Add(f.Params()[0], f.Params()[0])
		}
		b.Ret(nil)
	}
	return m
}

func functionPass(name string, run func(*passmgr.Context, *ir.Function) passmgr.Preserved) passmgr.FunctionPass {
	return passmgr.FunctionPass{Name: name, Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) { return run(c, f), nil }}
}

func idle[C, U any](C, U) (passmgr.Preserved, error) { return passmgr.Unchanged(), nil }

// sccPass is a level above functions, with one unit for each function, which waits for the one before.
type sccPass passmgr.PassOf[*passmgr.Context, *ir.Function]

type component struct{ f *ir.Function }

func (u component) String() string            { return "(" + u.f.Name() + ")" }
func (u component) Functions() []*ir.Function { return []*ir.Function{u.f} }

var sccLevel = &passmgr.Level[*passmgr.Context, *ir.Function]{
	Name: "cgscc",
	InModule: func(c *passmgr.Context, m *ir.Module, body passmgr.Body[*passmgr.Context, *ir.Function]) (passmgr.Preserved, error) {
		var tasks []passmgr.Task
		for f := range m.Functions() {
			task := passmgr.Task{Functions: []*ir.Function{f}}
			if len(tasks) > 0 {
				task.After = []int{len(tasks) / 2 % len(tasks)}
			}
			tasks = append(tasks, task)
		}
		return body.Parallel(c, tasks, func(c *passmgr.Context, i int) (passmgr.Preserved, error) {
			f := tasks[i].Functions[0]
			return body.Run(c, component{f}, c, f, nil)
		})
	},
}

func (p sccPass) Define() passmgr.Definition {
	return sccLevel.Define(passmgr.PassOf[*passmgr.Context, *ir.Function](p))
}

// levels has an idle pass of each level: m, s, f and l, and "both" for modules and functions.
func levels() passmgr.Plugin {
	return passmgr.Plugin{
		Name: "levels",
		Passes: []passmgr.Pass{
			passmgr.ModulePass{Name: "m", Run: idle[*passmgr.Context, *ir.Module]},
			sccPass{Name: "s", Run: idle[*passmgr.Context, *ir.Function]},
			passmgr.FunctionPass{Name: "f", Aliases: []string{"other<spelling>"}, Run: idle[*passmgr.Context, *ir.Function]},
			looppass.Pass{Name: "l", Run: idle[*looppass.Context, *loopinfo.Loop]},
			passmgr.ModulePass{Name: "both", Run: idle[*passmgr.Context, *ir.Module]},
			passmgr.FunctionPass{Name: "both", Run: idle[*passmgr.Context, *ir.Function]},
			passmgr.FunctionPass{Name: "tunable", Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
				shown := fmt.Sprint(
					s.Params.Choice("level", "O2", "", "O1", "O2"), " ", s.Params.Bool("partial", true, ""), " ", s.Params.Int("max", 8, ""), " ",
					s.Options.Uint("count", 4, ""), " ", s.Options.IsSet("count"))
				return func(c *passmgr.Context, _ *ir.Function) (passmgr.Preserved, error) {
					_, err := fmt.Fprint(c.Out(), shown)
					return passmgr.Unchanged(), err
				}
			}},
		},
		Pipelines: []passmgr.NamedPipeline{
			{Name: "preset<1>", Passes: "module(extension<pipeline-start>,function(f,loop(extension<loop-optimizer-end>)))"},
			{Name: "circle", Passes: "f,circle"},
		},
	}
}

// run runs passes on m, and returns what they print.
func run(t *testing.T, m *ir.Module, config passmgr.Config, passes ...passmgr.Pass) (string, error) {
	t.Helper()
	pipeline, err := passmgr.NewPipeline(nil, passes...)
	require.NoError(t, err)
	var out strings.Builder
	config.Out = &out
	err = pipeline.Run(t.Context(), m, config)
	return out.String(), err
}
