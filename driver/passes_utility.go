package driver

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// utilityPasses returns the passes that check, print or do nothing.
func utilityPasses() []passmgr.Pass {
	return []passmgr.Pass{
		passmgr.ModulePass{
			Name: "verify", Doc: "check that the module is valid IR", Required: true,
			Run: readOnly(func(c *passmgr.Context, m *ir.Module) error { return verify.Module(m, verify.Options{Jobs: c.Jobs()}) }),
		},
		passmgr.FunctionPass{
			Name: "verify", Doc: "check that the function is valid IR", Required: true,
			Run: readOnly(func(_ *passmgr.Context, f *ir.Function) error { return verify.Function(f) }),
		},
		passmgr.ModulePass{
			Name: "print", Doc: "print the module to standard error", Required: true,
			Run: readOnly(func(c *passmgr.Context, m *ir.Module) error {
				return text.Print(c.Out(), m, text.PrintOptions{Jobs: c.Jobs()})
			}),
		},
		passmgr.FunctionPass{
			Name: "print", Doc: "print the function to standard error", Required: true,
			Run: readOnly(func(c *passmgr.Context, f *ir.Function) error { return text.PrintFunction(c.Out(), f) }),
		},
		passmgr.ModulePass{
			Name: "no-op-module", Doc: "do nothing", Aliases: []string{"require<profile-summary>", "require<globals-aa>"},
			Run: doNothing[*passmgr.Context, *ir.Module],
		},
		passmgr.FunctionPass{
			Name: "no-op-function", Doc: "do nothing", Aliases: []string{"require<opt-remark-emit>"},
			Run: doNothing[*passmgr.Context, *ir.Function],
		},
		looppass.Pass{Name: "no-op-loop", Doc: "do nothing", Run: doNothing[*looppass.Context, *loopinfo.Loop]},
	}
}

func readOnly[U any](run func(*passmgr.Context, U) error) passmgr.Func[*passmgr.Context, U] {
	return func(c *passmgr.Context, unit U) (passmgr.Preserved, error) { return passmgr.Unchanged(), run(c, unit) }
}

func doNothing[C, U any](C, U) (passmgr.Preserved, error) { return passmgr.Unchanged(), nil }
