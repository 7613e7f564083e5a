package constprop

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// ModuleFacts holds the facts of all functions of a module, found together.
type ModuleFacts struct{ solver moduleSolver }

// moduleSolver carries facts between functions: through the arguments of those that only the module calls, through
// results, and through the variables that only the module loads and stores.
type moduleSolver struct {
	functions map[*ir.Function]*linkedFunction
	variables map[*ir.Variable]*channel
	pending   queue[*Facts]
}

type linkedFunction struct {
	Facts
	result     *channel // nil if callers must not rely on the body
	knownCalls bool     // it is only ever called directly, from the module
}

// A channel is a function's result or a variable: the join of all that is sent, and the instructions that read it.
type channel struct {
	node
	readers []callgraph.User
}

// SolveModule is [Facts.Solve] for a whole module. Up to jobs goroutines prepare it.
func SolveModule(m *ir.Module, users *callgraph.Users, jobs int) *ModuleFacts {
	result := &ModuleFacts{moduleSolver{functions: map[*ir.Function]*linkedFunction{}, variables: map[*ir.Variable]*channel{}}}
	solver := &result.solver
	var defined []*linkedFunction
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			solver.functions[f] = link(f, users.Of(f))
			defined = append(defined, solver.functions[f])
		}
	}
	for v := range m.Variables() {
		if isOnlyLoadedAndStored(v, users.Of(v)) {
			solver.variables[v] = &channel{node: node{fact: portable(constantFact(v.Init))}, readers: users.Of(v)}
		}
	}
	passmgr.ForEach(jobs, len(defined), func(_, i int) {
		f := defined[i]
		f.module = solver
		f.prepare(f.fn, domtree.New(f.fn))
		if !f.knownCalls {
			f.enterFromOutside()
		}
	})
	for _, f := range defined {
		solver.schedule(&f.Facts)
	}
	for !solver.pending.isEmpty() {
		s := solver.pending.pop()
		s.run()
		s.scheduled = false
	}
	return result
}

// Of returns the facts of a function that has a body. If nothing calls it, not even its entry is live.
func (m *ModuleFacts) Of(f *ir.Function) *Facts { return &m.solver.functions[f].Facts }

// Stored returns the constant that a variable always holds, if all that uses the variable is known to load or store it.
func (m *ModuleFacts) Stored(v *ir.Variable) ir.Constant {
	if held := m.solver.variables[v]; held != nil {
		return held.constant
	}
	return nil
}

func link(f *ir.Function, users []callgraph.User) *linkedFunction {
	linked := &linkedFunction{Facts: Facts{fn: f}}
	if !f.HasExactDefinition() || f.HasAttr(ir.AttrNaked) || f.HasAttr(ir.AttrOptNone) {
		return linked
	}
	if !f.Signature().Result().IsVoid() && !f.HasAttr(ir.AttrPresplitCoroutine) {
		linked.result = &channel{readers: users}
	}
	const maxParams = 256 // each argument that changes costs a look at all
	isTaken := slices.ContainsFunc(users, func(u callgraph.User) bool { return !u.IsCall() })
	linked.knownCalls = f.Linkage.IsLocal() && !isTaken && len(f.Params()) <= maxParams
	return linked
}

func isOnlyLoadedAndStored(v *ir.Variable, users []callgraph.User) bool {
	if !v.Linkage.IsLocal() || !v.HasDefinitiveInit() || v.IsConstant || v.Section != "" || v.ValueType().IsAggregate() {
		return false
	}
	for _, user := range users {
		in := user.Instr
		if in == nil || !in.IsPlainAccess() || in.Address() != ir.Value(v) || in.AccessType() != v.ValueType() {
			return false
		}
		if in.Op() == ir.OpStore && user.Operand == 0 || in.Func().HasAttr(ir.AttrOptNone) {
			return false
		}
	}
	return true
}

func (m *moduleSolver) schedule(s *Facts) {
	if !s.scheduled {
		s.scheduled = true
		m.pending.push(s)
	}
}

// send passes on what an instruction of s hands to other functions.
func (m *moduleSolver) send(s *Facts, in *ir.Instr) {
	switch in.Op() {
	case ir.OpRet:
		if result := m.functions[s.fn].result; result != nil {
			m.publish(result, in.Operand(0).Type(), s.operand(in, 0))
		}
	case ir.OpStore:
		if held := m.variableAt(in); held != nil {
			m.publish(held, in.AccessType(), s.operand(in, 0))
		}
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		if callee := m.functions[in.CalledFunc()]; callee != nil && callee.knownCalls {
			m.call(s, in, &callee.Facts)
		}
	}
}

func (m *moduleSolver) call(caller *Facts, call *ir.Instr, callee *Facts) {
	for i, param := range callee.fn.Params() {
		x := portable(caller.operand(call, i))
		if isCopiedOrSpecial(call, i) {
			x = varies
		}
		callee.raise(param, stated(param, x))
	}
	callee.reach(callee.fn.Entry())
	m.schedule(callee)
}

// isCopiedOrSpecial reports whether a parameter is not simply the pointer that is passed.
func isCopiedOrSpecial(call *ir.Instr, i int) bool {
	return call.HasArgAttr(i, ir.AttrByVal) || call.HasArgAttr(i, ir.AttrInAlloca) ||
		call.HasArgAttr(i, ir.AttrPreallocated) || call.HasArgAttr(i, ir.AttrSwiftError)
}

func (m *moduleSolver) publish(to *channel, t *ir.Type, x fact) {
	if !to.raise(t, portable(x)) {
		return
	}
	for _, reader := range to.readers {
		if in := reader.Instr; in != nil && !in.Type().IsVoid() {
			s := &m.functions[in.Func()].Facts
			s.revisit(in)
			m.schedule(s)
		}
	}
}

// receive returns the result of a call or a load that comes through a channel.
func (m *moduleSolver) receive(in *ir.Instr) (x fact, ok bool) {
	var from *channel
	if in.Op() == ir.OpLoad {
		from = m.variableAt(in)
	} else if callee := in.CalledFunc(); callee != nil && m.functions[callee] != nil {
		from = m.functions[callee].result
	}
	if from == nil {
		return fact{}, false
	}
	return from.fact, true
}

func (m *moduleSolver) variableAt(access *ir.Instr) *channel {
	if v, ok := access.Address().(*ir.Variable); ok {
		return m.variables[v]
	}
	return nil
}

// portable gives up a constant that does not mean the same in every function.
func portable(x fact) fact {
	if x.constant != nil && (ir.Enclosure(x.constant) != nil || dependsOnPlace(x.constant)) {
		return varies
	}
	return x
}

// dependsOnPlace reports whether a constant holds the address of a block or of a thread's variable.
func dependsOnPlace(c ir.Constant) bool {
	if g, ok := c.(ir.Global); ok {
		return g.Props().ThreadLocal != ir.TLSNone
	}
	plain := c.(*ir.Const)
	if plain.Kind() == ir.ConstBlockAddress {
		return true
	}
	return plain.MentionsGlobal() && slices.ContainsFunc(plain.Operands(), dependsOnPlace)
}
