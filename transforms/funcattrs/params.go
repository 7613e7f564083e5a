package funcattrs

import "github.com/loopopt/loopopt/ir"

// maxUses is how many uses are followed from one parameter before anything is taken to happen to it.
const maxUses = 2048

// A usage is what a function may do with a pointer parameter.
type usage struct {
	captures ir.Captures
	access   ir.ModRef
}

var anyUsage = usage{ir.CapturesAll, ir.ReadsWrites}

func (u usage) or(other usage) usage {
	return usage{u.captures | other.captures, u.access | other.access}
}

// deduceParams finds the usage of each parameter on its own, and then adds that of the parameters that it is passed to.
func (g *group) deduceParams() {
	usages, passedFrom := make([]usage, g.numParams), make([][]int, g.numParams)
	var work []int
	for _, f := range g.functions {
		for i, param := range f.Params() {
			at := g.firstParam[f] + i
			if param.Type().IsPointer() {
				usages[at] = g.follow(param, func(to int) { passedFrom[to] = append(passedFrom[to], at) })
				work = append(work, at)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		inner := usages[work[i]]
		if inner.captures == ir.CapturesAll {
			inner = anyUsage
		} else {
			inner.captures &^= ir.CapturesByReturn // follow has seen to the result
			inner.captures |= inner.captures >> 4
		}
		for _, from := range passedFrom[work[i]] {
			old := usages[from]
			usages[from] = old.or(inner)
			if usages[from] != old {
				work = append(work, from)
			}
		}
	}
	for _, f := range g.functions {
		sets := make([]*ir.AttrSet, len(f.Params()))
		for i, param := range f.Params() {
			sets[i] = param.Attrs()
			if param.Type().IsPointer() && !isCallersMemory(param) {
				sets[i] = usages[g.firstParam[f]+i].addTo(f.Context(), sets[i])
			}
		}
		f.Attrs = f.Context().AttrList(f.Attrs.Fn(), f.Attrs.Ret(), sets...)
	}
}

// follow returns what the uses of a parameter do. It calls passed for each parameter of the group that gets a copy.
func (g *group) follow(param *ir.Param, passed func(to int)) (all usage) {
	copies, budget := []ir.Local{param}, maxUses
	var merges map[*ir.Instr]bool
	for i := 0; i < len(copies); i++ {
		for u := copies[i].FirstUse(); u != nil; u = u.Next() {
			one, isCopy := g.usageOf(u, passed)
			budget--
			if budget < 0 || one == anyUsage {
				return anyUsage
			}
			all = all.or(one)
			user := u.User()
			if !isCopy || merges[user] {
				continue
			}
			if user.Op() != ir.OpGEP {
				if merges == nil {
					merges = map[*ir.Instr]bool{}
				}
				merges[user] = true
			}
			copies = append(copies, user)
		}
	}
	return all
}

// usageOf returns what one use does with a pointer, and whether the user's result may be a copy of it.
func (g *group) usageOf(u *ir.Use, passed func(to int)) (one usage, isCopy bool) {
	user := u.User()
	switch user.Op() {
	case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		if user.Type().IsPointer() {
			return usage{}, true
		}
	case ir.OpICmp:
		_, isParam := u.Value().(*ir.Param)
		if isParam && user.Predicate().IsEquality() && ir.IsZero(user.Operand(1-u.Index())) {
			return usage{captures: ir.CapturesNullness}, false
		}
		return usage{captures: ir.CapturesAddress}, false
	case ir.OpRet:
		return usage{captures: ir.CapturesByReturn}, false
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		isAddress := (u.Index() == 1) == (user.Op() == ir.OpStore) && u.Index() < 2
		if isAddress && !user.IsVolatile() {
			return usage{access: user.Access()}, false
		}
	case ir.OpCall, ir.OpInvoke:
		return g.usageInCall(user, u.Index(), passed)
	}
	return anyUsage, false
}

func (g *group) usageInCall(call *ir.Instr, i int, passed func(to int)) (one usage, isCopy bool) {
	switch {
	case call.Intrinsic() == ir.IntrinsicAssume:
		return usage{}, false
	case i >= call.NumArgs() || call.IsVolatile():
		return anyUsage, false
	case call.HasArgAttr(i, ir.AttrByVal):
		return usage{access: ir.Reads}, false
	case g.callsMember(call) && i < len(call.CalledFunc().Params()):
		passed(g.firstParam[call.CalledFunc()] + i)
		return usage{}, call.Type().IsPointer()
	}
	captures := call.ArgCaptures(i)
	isCopy = captures&ir.CapturesByReturn&ir.CapturesProvenance != 0 || call.HasArgAttr(i, ir.AttrReturned)
	isKept := captures&^ir.CapturesByReturn&ir.CapturesProvenance != 0
	isHiddenInResult := isCopy && !call.Type().IsPointer() && !call.Type().IsVoid()
	if isKept || isHiddenInResult {
		return anyUsage, false
	}
	one.access = call.ArgAccess(i)
	if captures&^ir.CapturesByReturn != 0 || captures != 0 && !isCopy {
		one.captures = ir.CapturesAddress
	}
	return one, isCopy
}

// addTo returns a parameter's attributes with those that state the usage.
func (u usage) addTo(ctx *ir.Context, attrs *ir.AttrSet) *ir.AttrSet {
	if captures := u.captures & attrs.Captures(); captures != attrs.Captures() {
		attrs = attrs.With(ctx, ir.Attr{Kind: ir.AttrCaptures, Int: uint64(captures)})
	}
	kinds := [...]ir.AttrKind{ir.NoAccess: ir.AttrReadNone, ir.Reads: ir.AttrReadOnly, ir.Writes: ir.AttrWriteOnly}
	for stated, kind := range kinds {
		if attrs.Has(kind) {
			u.access &= ir.ModRef(stated)
		}
	}
	// The call itself reads what it passes by value.
	if u.access == ir.ReadsWrites || attrs.Has(ir.AttrByVal) || attrs.Has(kinds[u.access]) {
		return attrs
	}
	if u.access&ir.Writes == 0 {
		attrs = attrs.Without(ir.AttrWritable)
	}
	return attrs.Without(kinds[:]...).With(ctx, ir.Attr{Kind: kinds[u.access]})
}
