package alias

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

const (
	maxChoices  = 8   // phis, selects and objects behind one pointer
	maxUses     = 512 // uses followed before an address is taken to escape
	maxUpstream = 256 // blocks searched for those that lead to a loop
)

// isLocalObject reports whether a value is the only way to some memory until its address escapes: an
// alloca, the result of a noalias call, or a noalias or byval parameter.
func isLocalObject(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Param:
		return isExclusive(v) || v.Attrs().Has(ir.AttrByVal)
	case *ir.Instr:
		if v.Op().IsCall() {
			_, noAlias := v.RetAttr(ir.AttrNoAlias)
			return noAlias
		}
		return v.Op() == ir.OpAlloca
	}
	return false
}

// isExclusive reports whether a parameter is noalias for as long as the function runs. The caller of a
// coroutine runs while that is suspended, and owes it nothing.
func isExclusive(p *ir.Param) bool {
	return p.Attrs().Has(ir.AttrNoAlias) && !p.Func().HasAttr(ir.AttrPresplitCoroutine)
}

// IsIdentified reports whether a value is an object that shares no memory with any other such: a global
// variable, a function or a local object.
func IsIdentified(v ir.Value) bool {
	switch v.(type) {
	case *ir.Variable, *ir.Function:
		return true
	}
	return isLocalObject(v)
}

// comesFromOutside reports whether a pointer can only lead to a local object whose address has escaped.
func comesFromOutside(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return true
	}
	switch in.Op() {
	case ir.OpLoad, ir.OpIntToPtr, ir.OpExtractValue:
		return true
	}
	return in.Op().IsCall() && in.Intrinsic() == ""
}

// choices appends the objects that a pointer's underlying object may stand for, through phis and selects.
func choices(objects []ir.Value, object ir.Value) []ir.Value {
	var few [maxChoices]*ir.Instr
	merges := few[:0]
	add := func(v ir.Value) bool {
		if in, ok := v.(*ir.Instr); !ok || in.Op() != ir.OpPhi && in.Op() != ir.OpSelect {
			if !slices.Contains(objects, v) {
				objects = append(objects, v)
			}
		} else if !slices.Contains(merges, in) {
			merges = append(merges, in)
		}
		return len(objects) < maxChoices && len(merges) < maxChoices
	}
	add(object)
	for i := 0; i < len(merges); i++ {
		for k, v := range merges[i].Operands() {
			if k >= maxChoices || v.Type().IsPointer() && !add(valuefacts.UnderlyingObject(v)) {
				return append(objects[:0], object)
			}
		}
	}
	return objects
}

func (a *Info) separateObjects(x, y ir.Value, sizeX, sizeY uint64) bool {
	var fewX, fewY [maxChoices]ir.Value
	others := choices(fewY[:0], y)
	for _, x := range choices(fewX[:0], x) {
		for _, y := range others {
			if x == y || !a.excludes(x, y, sizeY) && !a.excludes(y, x, sizeX) {
				return false
			}
		}
	}
	return true
}

// excludes reports whether an access of some size through other cannot reach the object.
func (a *Info) excludes(object, other ir.Value, size uint64) bool {
	if c, ok := object.(*ir.Const); ok {
		return c.IsUndefined() || c.IsZero() && !valuefacts.NullIsValid(a.fn, c.Type()) && IsIdentified(other)
	}
	if !IsIdentified(object) {
		return false
	}
	if _, isParam := other.(*ir.Param); IsIdentified(other) || isParam && isLocalObject(object) {
		return true
	}
	if room, ok := valuefacts.ObjectSize(a.layout, object); ok && size < Onwards && size > room {
		return true
	}
	return comesFromOutside(other) && a.IsPrivate(object)
}

// IsPrivate reports whether a value is a local object that no callee, other thread or loaded pointer can
// reach unless it is handed the address. For [Across], an escape that cannot precede the loop does not count.
func (a *Info) IsPrivate(object ir.Value) bool {
	if !a.byObject || !isLocalObject(object) {
		return false
	}
	escapes, known := a.escapes[object]
	if !known {
		if a.escapes == nil {
			a.escapes = map[ir.Value]bool{}
		}
		escapes = escapesWhere(object, func(u *ir.Use) bool { return leaks(u) && a.mayPrecede(u.User().Block()) })
		a.escapes[object] = escapes
	}
	return !escapes
}

// Escapes reports whether the function may leave a copy of a pointer where a callee, another thread or
// a load could find it. Comparing it and returning it do not count. It is true for all constants.
func Escapes(ptr ir.Value) bool { return escapesWhere(ptr, leaks) }

// IsConfined reports whether a value is an object that the function makes, and whose address neither [Escapes]
// nor is returned. Nothing outside the function ever reads it.
func (a *Info) IsConfined(object ir.Value) bool {
	if p, ok := object.(*ir.Param); !isLocalObject(object) || ok && !p.Attrs().Has(ir.AttrByVal) {
		return false
	}
	confined, known := a.confined[object]
	if !known {
		if a.confined == nil {
			a.confined = map[ir.Value]bool{}
		}
		confined = !escapesWhere(object, func(u *ir.Use) bool { return u.User().Op() == ir.OpRet || leaks(u) })
		a.confined[object] = confined
	}
	return confined
}

// mayPrecede reports whether b may run before an access that the queries are about.
func (a *Info) mayPrecede(b *ir.Block) bool {
	if a.loop == nil || a.loop.Contains(b) {
		return true
	}
	if a.upstream == nil {
		a.upstream = map[*ir.Block]bool{}
		for work := []*ir.Block{a.loop.Header()}; len(work) > 0; work = work[1:] {
			for p := range work[0].Preds() {
				if !a.upstream[p] {
					a.upstream[p], work = true, append(work, p)
				}
				if len(a.upstream) >= maxUpstream {
					return true
				}
			}
		}
	}
	return a.upstream[b] || len(a.upstream) >= maxUpstream
}

func escapesWhere(ptr ir.Value, escapesBy func(*ir.Use) bool) bool {
	start, ok := ptr.(ir.Local)
	if !ok {
		return true
	}
	var fewCopies [16]ir.Local
	var fewMerges [8]*ir.Instr
	copies, merges, budget := append(fewCopies[:0], start), fewMerges[:0], maxUses
	for len(copies) > 0 {
		v := copies[len(copies)-1]
		copies = copies[:len(copies)-1]
		for u := v.FirstUse(); u != nil; u = u.Next() {
			if budget--; budget < 0 {
				return true
			}
			switch user := u.User(); user.Op() {
			case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast:
				copies = append(copies, user)
			case ir.OpPhi, ir.OpSelect:
				if !slices.Contains(merges, user) {
					copies, merges = append(copies, user), append(merges, user)
				}
			default:
				if escapesBy(u) {
					return true
				}
			}
		}
	}
	return false
}

func leaks(u *ir.Use) bool {
	switch user, i := u.User(), u.Index(); user.Op() {
	case ir.OpLoad, ir.OpICmp, ir.OpRet:
		return false
	case ir.OpStore:
		return i == 0
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		return i != 0
	case ir.OpCall, ir.OpInvoke:
		if i >= user.NumArgs() {
			return user.Intrinsic() != ir.IntrinsicAssume
		}
		return user.ArgCaptures(i)&ir.CapturesProvenance != 0 || user.HasArgAttr(i, ir.AttrReturned)
	}
	return true
}
