package inline

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// calleesFirst orders a component so that a function comes behind those that may be inlined into it, as far as
// cycles allow. In a large program most cycles lead through calls that always stay, such as those that report errors.
func calleesFirst(scc *sccpass.SCC) []*ir.Function {
	functions := scc.Functions()
	if len(functions) == 1 {
		return functions
	}
	unseen := make(map[*ir.Function]bool, len(functions))
	for _, f := range functions {
		unseen[f] = true
	}
	type step struct {
		f       *ir.Function
		leaving bool
	}
	order := make([]*ir.Function, 0, len(functions))
	for _, root := range functions {
		for stack := []step{{f: root}}; len(stack) > 0; {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if top.leaving {
				order = append(order, top.f)
			}
			if !unseen[top.f] {
				continue
			}
			unseen[top.f] = false
			stack = append(stack, step{top.f, true})
			for call := range top.f.Instrs() {
				if callee := call.CalledFunc(); unseen[callee] && !call.HasFnAttr(ir.AttrNoInline) && !call.HasFnAttr(ir.AttrNoReturn) {
					stack = append(stack, step{f: callee})
				}
			}
		}
	}
	return order
}
