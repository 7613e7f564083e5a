package semantics

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
)

// compareFromOutside gives the verdict on a function that a module pass has changed for some input. The pass sees all
// calls of internal functions and all accesses to internal variables, and may rely on them. So the change is right if
// nothing differs for the functions that other code can call, with those variables at their initial values.
func (c *Checker) compareFromOutside(m *ir.Module, opts interp.CompareOptions) (*interp.Comparison, error) {
	users := callgraph.NewUsers(m, 1)
	isOnlyUsed := func(g ir.Global, how func(callgraph.User) bool) bool {
		return g.Props().Linkage.IsLocal() && !slices.ContainsFunc(users.Of(g), func(u callgraph.User) bool { return !how(u) })
	}
	opts.Private = func(v *ir.Variable) bool {
		return isOnlyUsed(v, func(u callgraph.User) bool {
			return u.Instr != nil && u.Instr.IsPlainAccess() && u.Instr.Address() == ir.Value(v)
		})
	}
	var all interp.Comparison
	for f := range m.Functions() {
		if c.bodies[f] == nil || f.IsDeclaration() || isOnlyUsed(f, callgraph.User.IsCall) {
			continue
		}
		result, err := interp.Compare(c.ctx, c.bodies[f], f, opts)
		if err != nil {
			return nil, err
		}
		if result.Mismatch != nil {
			return nil, &MismatchError{f.Name(), result.Mismatch}
		}
		all.Agreed, all.Obstacle = all.Agreed+result.Agreed, cmp.Or(all.Obstacle, result.Obstacle)
	}
	return &all, nil
}

// compareRecursively follows the calls that a function makes of itself, which a function pass may rely on.
func (c *Checker) compareRecursively(f *ir.Function) (interp.Comparison, error) {
	only := func(body *ir.Function) func(*ir.Function) *ir.Function {
		return func(callee *ir.Function) *ir.Function {
			if callee == f || callee == body {
				return body
			}
			return nil
		}
	}
	opts := c.opts
	opts.OldBody, opts.NewBody = only(c.bodies[f]), only(f)
	return interp.Compare(c.ctx, c.bodies[f], f, opts)
}

// selfCalls counts the calls of f in one of its bodies.
func selfCalls(body, f *ir.Function) (n int) {
	for in := range body.Instrs() {
		if callee := in.CalledFunc(); callee == f || callee == body {
			n++
		}
	}
	return n
}
