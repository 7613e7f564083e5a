package raise

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A hoisted load gives a size or a base. The guard makes it, and checks that the nest cannot change it.
type hoisted struct {
	value  *nest.Expr
	base   *nest.Expr
	offset affine.Poly
	// loads are the accesses of the nest that it stands for.
	loads []*nest.Access
}

func (h *hoisted) reads(base *nest.Expr, offset affine.Poly, t *ir.Type) bool {
	return h.value.Type == t && h.offset.Equal(offset) && h.base.Equal(base)
}

// invariant returns e in a form that the guard can compute, or nil if it may change in the nest.
func (r *raiser) invariant(e *nest.Expr) *nest.Expr {
	switch {
	case r.spend():
		return nil
	case e.Kind == nest.Read && r.loads[e.Scalar] != nil:
		return r.hoist(r.loads[e.Scalar])
	case e.Kind == nest.Read && r.variables[e.Scalar] != nil:
		return r.steadyValue(r.variables[e.Scalar])
	case isVariable(e) || e.MayTrap() || e.Kind == nest.Test:
		return nil
	case e.Kind != nest.Apply:
		return e
	}
	args := make([]*nest.Expr, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = r.invariant(arg); args[i] == nil {
			return nil
		}
	}
	return e.With(args...)
}

// A steady variable only ever holds one size or base. Earlier passes make them of repeated loads.
type steady struct {
	*carried
	value *nest.Expr
	// check is the condition that its first value and the later ones agree, or nil if they are sure to.
	check *nest.Expr
}

// steadyValue returns the value of a variable that starts with a load from a cell and is set to later
// loads from there, as the guard computes it, or nil.
func (r *raiser) steadyValue(v *carried) *nest.Expr {
	if i := slices.IndexFunc(r.steady, func(s steady) bool { return s.carried == v }); i >= 0 {
		return r.steady[i].value
	}
	if r.isFrugal || v.isOpen {
		return nil
	}
	v.isOpen = true
	defer func() { v.isOpen = false }()
	start, next := r.invariant(v.first), r.invariant(v.next)
	if start == nil || next == nil {
		return nil
	}
	var check *nest.Expr
	if r.isReloaded(start, next) {
		start = next
	} else if !start.Equal(next) {
		// Equal pointers need not be interchangeable.
		if addressOf(start) == nil || addressOf(start) != addressOf(next) || !start.Type.IsInt() {
			return nil
		}
		check = nest.Compare(ir.EQ, start, next)
		r.n.Checks = append(r.n.Checks, check)
	}
	r.steady = append(r.steady, steady{v, start, check})
	return start
}

// addressOf returns where a value was loaded from, ahead of the nest or by its guard, or nil.
func addressOf(e *nest.Expr) ir.Value {
	if e.Kind == nest.Early {
		return e.Origin.Address()
	}
	if in, ok := e.Value.(*ir.Instr); ok && e.Kind == nest.Outer && in.Op() == ir.OpLoad {
		return in.Address()
	}
	return nil
}

// hoist returns the value of a load as the guard makes it, or nil.
func (r *raiser) hoist(l *load) *nest.Expr {
	if first := r.firstLoads[l.in.Address()]; first.in.Type() == l.in.Type() && len(first.stores) < len(l.stores) {
		l = first
	}
	base, offset, ok := r.pointer(r.resolver.Rewrite(l.address))
	if !ok || offset.HasCounter() {
		return nil
	}
	for _, h := range r.hoisted {
		if h.reads(base, offset, l.in.Type()) {
			return h.value
		}
	}
	if r.isFrugal || r.isOverwritten(l.in) {
		return nil
	}
	reached := nest.ValueOf(r.ctx.Bool(true))
	if !r.isReadable(base, offset, l.in) && r.justRead(base, offset, l.in) == nil {
		if reached = r.reachedFirst(l); reached == nil {
			return nil
		}
	}
	// The assumptions are not checked yet, so the address must not rest on any, as the last value of a counter does.
	address := r.invariant(l.address)
	if address == nil {
		return nil
	}
	// The way there, and the address, may take a steady variable's first value for a later one.
	for _, s := range r.steady {
		if s.check != nil {
			reached = nest.And(frozen(s.check), reached)
		}
	}
	value := &nest.Expr{Kind: nest.Early, Type: l.in.Type(), Args: []*nest.Expr{address, reached}, Origin: l.in}
	r.hoisted = append(r.hoisted, &hoisted{value: value, base: base, offset: offset})
	return value
}

func frozen(e *nest.Expr) *nest.Expr { return nest.Operation(ir.OpFreeze, e.Type, e) }

// isOverwritten reports whether a store of the nest goes to the object that a load reads, and may hit it.
func (r *raiser) isOverwritten(in *ir.Instr) bool {
	object := valuefacts.UnderlyingObject(in.Address())
	return slices.ContainsFunc(r.stores, func(store *ir.Instr) bool {
		return valuefacts.UnderlyingObject(store.Address()) == object &&
			r.alias.Alias(alias.LocationOf(store), alias.LocationOf(in)) != alias.NoAlias
	})
}

// isReadable reports whether the guard may make a load whatever the old nest does.
func (r *raiser) isReadable(base *nest.Expr, offset affine.Poly, in *ir.Instr) bool {
	bytes, isFixed := offset.Constant()
	if base.Kind != nest.Outer || !isFixed || bytes < 0 || uint64(bytes)%in.Align() != 0 || r.n.Func.ChecksAccesses() {
		return false
	}
	return r.facts.Dereferenceable(base.Value, uint64(bytes)+r.layout.StoreSize(in.Type()), in.Align())
}

// justRead returns a load of the same cell that lies shortly ahead of the nest, with no effect in between, or nil.
func (r *raiser) justRead(base *nest.Expr, offset affine.Poly, load *ir.Instr) *ir.Instr {
	left := 64
	for b := r.n.Entry; b != nil; b = b.SinglePred() {
		for in := b.Terminator(); in != nil; in = in.Prev() {
			if left--; left < 0 || in.Op().IsCall() && !in.IsPure() || in.HasSideEffects() && in != b.Terminator() {
				return nil
			}
			if in.Op() != ir.OpLoad || in.Type() != load.Type() || in.Align() < load.Align() {
				continue
			}
			undo := r.mark()
			otherBase, otherOffset, ok := r.pointer(nest.ValueOf(in.Address()))
			isSame := ok && isNumber(offset) && otherOffset.Equal(offset) && otherBase.Equal(base)
			undo()
			if isSame {
				return in
			}
		}
	}
	return nil
}

// isReloaded reports whether the guard's load gives the very value that one ahead of the nest has given.
func (r *raiser) isReloaded(before, early *nest.Expr) bool {
	i := slices.IndexFunc(r.hoisted, func(h *hoisted) bool { return h.value == early })
	if i < 0 || before.Kind != nest.Outer {
		return false
	}
	load := r.justRead(r.hoisted[i].base, r.hoisted[i].offset, early.Origin)
	return load != nil && before.Value == ir.Value(load)
}

// reachedFirst returns the condition that the old nest makes a load in the first trip of its loops, or nil.
func (r *raiser) reachedFirst(l *load) *nest.Expr {
	var conds []*nest.Expr
	starts := map[*nest.Scalar]*nest.Expr{}
	for p := l.path; p != nil; p = cmp.Or(p.parent, p.outer) {
		if p.cond != nil {
			conds = append(conds, p.cond)
		}
		if p.loop != nil {
			for _, ind := range p.loop.inductions {
				starts[ind.during.Scalar] = ind.start
			}
		}
	}
	slices.Reverse(conds)
	for _, exit := range l.exits {
		conds = append(conds, nest.Not(exit))
	}
	var first *nest.Rewriter
	first = &nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		if start := starts[e.Scalar]; start != nil {
			return first.Rewrite(start)
		}
		return e
	}}
	reached := nest.ValueOf(r.ctx.Bool(true))
	for _, cond := range conds {
		if cond = r.invariant(first.Rewrite(cond)); cond == nil {
			return nil
		}
		// The old nest need not test each exit, nor what lies beyond one. Poison there must not hide another that it takes.
		if len(l.exits) > 0 {
			cond = frozen(cond)
		}
		reached = nest.And(reached, cond)
	}
	// The way there, and the address, rest on loads that a store ahead of this one must not change.
	for _, h := range r.hoisted {
		mayChange := func(store *ir.Instr) bool { return r.mayAlias(store, h.value.Origin, nil, nil) }
		if slices.ContainsFunc(l.stores, mayChange) {
			return nil
		}
	}
	return reached
}

// replaceHoisted puts the hoisted values in the place of all loads of their cells.
func (r *raiser) replaceHoisted() {
	values := map[*nest.Scalar]*nest.Expr{}
	r.n.Remove(func(s *nest.Stmt) bool {
		cell := s.Value.Cell
		if r.loads[s.Scalar] == nil || cell == nil || cell.Address != nil {
			return false
		}
		for _, h := range r.hoisted {
			if h.reads(cell.Array.Base, cell.Offset, cell.Type) {
				values[s.Scalar], h.loads = h.value, append(h.loads, cell)
				return true
			}
		}
		return false
	})
	for _, h := range r.hoisted {
		if h.loads == nil {
			fail(h.value.Origin, "the address of a size or a base is not affine")
		}
		r.n.Early = append(r.n.Early, h.value)
	}
	for _, s := range r.steady {
		values[s.start.Scalar], values[s.read.Scalar] = s.value, s.value
		delete(r.carried, s.start.Scalar)
	}
	nest.Replacing(values).Nest(r.n)
}
