package reduce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// reshaping is a change to a function's signature.
type reshaping struct {
	dropped  map[*ir.Param]bool
	promoted []*ir.Instr // each gives way to a new parameter
	void     bool
}

// reshapable lists the functions whose place another can take: those that are only called.
func reshapable(m *ir.Module) []*ir.Function {
	users := callgraph.NewUsers(m, 1)
	return filter(m.Functions(), func(f *ir.Function) bool {
		return f.Intrinsic() == "" && !slices.ContainsFunc(users.Of(f), func(u callgraph.User) bool { return !u.IsCall() })
	})
}

func params(m *ir.Module) (list []*ir.Param) {
	for _, f := range reshapable(m) {
		list = append(list, f.Params()...)
	}
	return list
}

func dropParams(d *draft, list []*ir.Param) {
	changes := map[*ir.Function]reshaping{}
	for f, run := range runsOf(list, func(p *ir.Param) *ir.Function { return copyOf(d, p.Func()) }) {
		changes[f] = reshaping{dropped: setOf(f.Params()[run[0].Index():][:len(run)])}
	}
	d.reshape(changes)
}

func functionsWithResult(m *ir.Module) []*ir.Function {
	return slices.DeleteFunc(reshapable(m), func(f *ir.Function) bool { return f.Signature().Result().IsVoid() })
}

func dropResults(d *draft, functions []*ir.Function) {
	changes := map[*ir.Function]reshaping{}
	for _, f := range copiesOf(d, functions) {
		changes[f] = reshaping{void: true}
	}
	d.reshape(changes)
}

// promotable lists the instructions that a parameter could stand for. That removes them, and what
// they use, where the fault needs an unknown value and a constant will not do.
func promotable(m *ir.Module) (list []*ir.Instr) {
	for _, f := range reshapable(m) {
		list = append(list, filter(f.Instrs(), func(in *ir.Instr) bool { return isPlain(in) && in.HasUses() && !in.Type().IsToken() })...)
	}
	return list
}

func promoteToParams(d *draft, instrs []*ir.Instr) {
	changes := map[*ir.Function]reshaping{}
	for f, run := range runsOf(copiesOf(d, instrs), (*ir.Instr).Func) {
		changes[f] = reshaping{promoted: run}
	}
	d.reshape(changes)
}

// reshape replaces functions by ones with other signatures, and adjusts their calls.
func (d *draft) reshape(changes map[*ir.Function]reshaping) {
	successors := map[*ir.Function]*ir.Function{}
	for _, f := range slices.Collect(d.Functions()) { // adding each anew keeps the order
		d.Remove(f)
		if change, ok := changes[f]; ok {
			successors[f] = change.apply(f)
			d.removeGlobal(f)
			f = successors[f]
		}
		d.Add(f)
	}
	for call := range allInstrs(d.Module) {
		if f := call.CalledFunc(); successors[f] != nil && call.Op() != ir.OpCallBr {
			changes[f].adjustCall(call, successors[f])
		}
	}
}

// apply returns a function like f with the new signature.
func (r reshaping) apply(f *ir.Function) *ir.Function {
	kept := slices.DeleteFunc(slices.Clone(f.Params()), func(p *ir.Param) bool { return r.dropped[p] })
	g := f.Module().NewFunction(f.Name(), r.signature(f, kept), f.Type().AddrSpace())
	g.GlobalProps, g.CallConv, g.GC = f.GlobalProps, f.CallConv, f.GC
	if !f.IsDeclaration() {
		r.copyBody(g, f, kept)
	}
	g.Attrs = r.attrs(f, f.Attrs)
	return g
}

func (r reshaping) signature(f *ir.Function, kept []*ir.Param) *ir.Type {
	var types []*ir.Type
	for _, p := range kept {
		types = append(types, p.Type())
	}
	for _, in := range r.promoted {
		types = append(types, in.Type())
	}
	ctx, result := f.Context(), f.Signature().Result()
	if r.void {
		result = ctx.Void()
	}
	if f.Signature().IsVariadic() {
		return ctx.VariadicFunc(result, types...)
	}
	return ctx.Func(result, types...)
}

func (r reshaping) copyBody(g, f *ir.Function, kept []*ir.Param) {
	var values cloning.Map
	for _, p := range f.Params() {
		values.Set(p, filler(p.Type()))
	}
	for i, p := range kept {
		values.Set(p, g.Params()[i])
		g.Params()[i].SetName(p.Name())
	}
	returns, _ := cloning.CloneFunctionInto(g, f, &values, cloning.Options{}) // every parameter has a value, and the module is the same
	for i, in := range r.promoted {
		p := g.Params()[len(kept)+i]
		p.SetName(in.Name())
		values.Lookup(in).(*ir.Instr).ReplaceWith(p)
	}
	if r.void {
		for _, ret := range returns {
			ret.RemoveOperand(0)
		}
	}
}

// attrs adjusts the attributes of f or of a call to it.
func (r reshaping) attrs(f *ir.Function, old *ir.AttrList) *ir.AttrList {
	fn, ret := old.Fn().Without(ir.AttrAllocSize), old.Ret()
	var sets []*ir.AttrSet
	for i, p := range f.Params() {
		if !r.dropped[p] {
			sets = append(sets, old.Param(i).Without(ir.AttrReturned))
		}
	}
	if r.void {
		ret = nil
	}
	return f.Context().AttrList(fn, ret, sets...)
}

func (r reshaping) adjustCall(old *ir.Instr, g *ir.Function) {
	f := old.CalledFunc()
	var args []ir.Value
	for i, p := range f.Params() {
		if !r.dropped[p] {
			args = append(args, old.Operand(i))
		}
	}
	for _, in := range r.promoted {
		args = append(args, filler(in.Type()))
	}
	args = append(args, old.Args()[len(f.Params()):]...)

	var call *ir.Instr
	if old.Op() == ir.OpInvoke {
		call = ir.Before(old).Invoke(g.Signature(), g, old.Succ(0), old.UnwindDest(), args...)
	} else {
		call = ir.Before(old).Call(g, args...).With(old.Flags() & (ir.Tail | ir.NoTail))
	}
	copyCallSite(call, old, r.attrs(f, old.Attrs()))
	if r.void {
		call.SetMetadata("range", nil)
		dropInstr(old)
	} else {
		old.ReplaceWith(call)
	}
}
