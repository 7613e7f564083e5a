package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// In a comparison, a function whose body is not at hand may do whatever its
// attributes allow. The reference execution chooses what; the other must make
// the same calls, and gets the same answers.

// event is a call with effects, or a volatile access.
type event struct {
	name   string
	args   []observed
	memory []snapshot // that was written since the last event that could see it
	// isOptional marks a call that only writes the function's own memory. It may go if nothing reads that.
	isOptional bool

	result   value
	rewrites []rewrite
	thrown   *exception
	jump     int
}

type observed struct {
	typ     *ir.Type
	value   value
	pointee []cell // of a pointer to a local object
}

type snapshot struct {
	object *object
	offset uint64
	cells  []cell
}

// rewrite is a store by an external function: at an address, or if arg is not
// negative, that far past an argument.
type rewrite struct {
	arg     int
	address uint64
	typ     *ir.Type
	value   value
}

func (r *request) name() string {
	if r.target == nil {
		return "asm " + strconv.Quote(r.site.Callee().(*ir.InlineAsm).Asm().Text)
	}
	return r.target.String()
}

// The attributes of a callee hold also for a call through a pointer, which a pass may make direct.

func (r *request) effects() ir.MemoryEffects {
	if r.callee == nil || r.site.NumBundles() > 0 {
		return r.site.MemoryEffects()
	}
	return r.site.MemoryEffects() & r.callee.Attrs.Fn().MemoryEffects()
}

func (r *request) hasAttr(kind ir.AttrKind) bool {
	return r.site.HasFnAttr(kind) || r.callee != nil && r.callee.HasAttr(kind)
}

func (r *request) hasArgAttr(i int, kind ir.AttrKind) bool {
	return r.site.HasArgAttr(i, kind) || r.callee != nil && r.callee.Attrs.Param(i).Has(kind)
}

// argAccess returns what a call may do through argument i.
func (r *request) argAccess(i int) ir.ModRef {
	access := r.effects().On(ir.ArgMemory)
	switch {
	case r.hasArgAttr(i, ir.AttrByVal):
		return ir.Reads
	case r.hasArgAttr(i, ir.AttrReadNone), hasAliasClaims(r.site):
		return ir.NoAccess
	case r.hasArgAttr(i, ir.AttrReadOnly):
		return access & ir.Reads
	case r.hasArgAttr(i, ir.AttrWriteOnly), r.hasArgAttr(i, ir.AttrInitializes):
		return access & ir.Writes
	}
	return access
}

func hasAliasClaims(site *ir.Instr) bool {
	return site.Metadata("tbaa") != nil || site.Metadata("noalias") != nil || site.Metadata("alias.scope") != nil
}

func (r *request) otherAccess() ir.ModRef {
	if hasAliasClaims(r.site) {
		return ir.NoAccess
	}
	return r.effects().On(ir.OtherMemory)
}

func (m *machine) callOutside(r *request) value {
	site := r.site
	if r.hasAttr(ir.AttrReturnsTwice) {
		m.fail(Unsupported, "functions that return twice")
	}
	if site.Has(ir.Tail) && m.depth == 1 && m.passesFrame(r) {
		m.fail(Undefined, "a tail call is given its caller's stack memory")
	}
	if r.effects().Overall()&ir.Writes == 0 && !r.hasAttr(ir.AttrNoReturn) && site.Op() != ir.OpCallBr {
		return m.callPure(r)
	}
	if m.sealed != 0 {
		m.fail(Undefined, "a call that promises not to write memory has effects")
	}
	e := &event{name: r.name(), args: make([]observed, 0, len(r.args))}
	for i, arg := range r.args {
		if byVal, ok := site.ArgAttr(i, ir.AttrByVal); ok {
			arg = m.copyOf(arg, byVal.Type, site.Attrs().Param(i), site)
		}
		e.args = append(e.args, m.observe(r.argType(i), arg, r.argAccess(i)&ir.Reads != 0))
	}
	if m.follows != nil {
		e = m.follow(e)
	} else {
		m.answer(e, r)
	}
	for _, w := range e.rewrites {
		m.applyRewrite(w, r.args)
	}
	if m.jump = e.jump; e.thrown != nil {
		m.throw(e.thrown)
	} else if r.hasAttr(ir.AttrNoReturn) {
		m.exit(0)
	}
	if i := r.returnedArg(); i >= 0 {
		return r.args[i]
	}
	return e.result
}

// passesFrame reports whether a callee may access a stack slot through an argument.
func (m *machine) passesFrame(r *request) bool {
	for i, arg := range r.args {
		o := m.objectAt(arg.bits)
		isSlot := r.argType(i).IsPointer() && o != nil && !o.freed && ir.AsInstr(o.source, ir.OpAlloca) != nil
		if isSlot && r.argAccess(i) != ir.NoAccess && !r.hasArgAttr(i, ir.AttrByVal) {
			return true
		}
	}
	return false
}

func (r *request) returnedArg() int {
	for i := range r.args {
		if r.hasArgAttr(i, ir.AttrReturned) && r.argType(i) == r.site.Type() {
			return i
		}
	}
	return -1
}

func (m *machine) observeVolatile(name string, in *ir.Instr, operands ...value) {
	e := &event{name: name}
	for i, operand := range operands {
		e.args = append(e.args, m.observe(in.Operand(i).Type(), operand, false))
	}
	m.record(e)
}

// record notes an effect that needs no answer, or compares it with that of the old body.
func (m *machine) record(e *event) {
	if m.sealed != 0 {
		m.fail(Undefined, "a call that promises not to write memory has effects")
	}
	if m.follows != nil {
		m.follow(e)
	} else {
		m.addEvent(e)
	}
}

func (m *machine) observe(t *ir.Type, v value, withPointee bool) observed {
	const maxPointee = 64
	seen := observed{typ: t, value: v}
	if o := m.objectAt(v.bits); withPointee && t.IsPointer() && v.defined() && o != nil && !o.freed && o.holds(v.bits, 0) {
		if offset := v.bits - o.base; !o.isShared() || m.follows != nil {
			seen.pointee = m.contents(o, offset, min(maxPointee, o.size-offset))
		}
	}
	return seen
}

// answer chooses what an external call does, and records it.
func (m *machine) answer(e *event, r *request) {
	const maxSnapshot = 1024
	site, t := r.site, m.trial
	if r.otherAccess()&ir.Reads != 0 {
		for _, o := range m.dirty {
			if size := min(o.dirtyTo, o.size) - o.dirtyFrom; !o.exclusive && !o.freed && size <= maxSnapshot {
				e.memory = append(e.memory, snapshot{o, o.dirtyFrom, m.contents(o, o.dirtyFrom, size)})
			}
			o.dirtyTo = 0
		}
		m.dirty = m.dirty[:0]
	}
	e.isOptional = m.onlyWritesOwnMemory(r)
	for i, arg := range r.args {
		if site.ArgCaptures(i)&ir.CapturesProvenance != 0 {
			m.publish(arg)
		}
		if r.argType(i).IsPointer() && arg.defined() && r.argAccess(i)&ir.Writes != 0 {
			e.rewrites = m.fillOutput(e.rewrites, i, arg.bits)
		}
	}
	if w := m.lastLoad; w.typ != nil && r.otherAccess()&ir.Writes != 0 && t.chance(3) {
		w.value = m.chooseValue(w.typ, new(promise), false)
		e.rewrites = append(e.rewrites, w)
	}
	switch {
	case site.Op() == ir.OpCallBr:
		e.jump = t.random.IntN(site.NumSuccs())
	case len(m.invokes) > 0 && !r.hasAttr(ir.AttrNoUnwind) && r.target != nil && t.chance(2):
		e.thrown = m.chooseException()
	}
	e.result = m.chooseResult(r)
	m.addEvent(e)
}

// onlyWritesOwnMemory reports whether all that a call does is to write objects which no other code can reach.
func (m *machine) onlyWritesOwnMemory(r *request) bool {
	isQuiet := r.hasAttr(ir.AttrWillReturn) && r.hasAttr(ir.AttrNoUnwind) && r.hasAttr(ir.AttrNoSync)
	writesElsewhere := r.effects().With(ir.ArgMemory, ir.NoAccess).Overall()&ir.Writes != 0
	if !isQuiet || writesElsewhere || r.site.HasUses() || r.site.IsVolatile() {
		return false
	}
	for i, arg := range r.args {
		if !r.argType(i).Scalar().IsPointer() || r.argAccess(i)&ir.Writes == 0 {
			continue
		}
		if o := m.objectAt(arg.bits); o == nil || o.isShared() && !o.isUnpublished && !o.deadOnReturn {
			return false
		}
	}
	return true
}

func (m *machine) chooseResult(r *request) value {
	site := r.site
	if site.Type().IsVoid() {
		return value{}
	}
	var p promise
	if p.addAttrs(site.Attrs().Ret()); r.callee != nil && r.callee.Signature() == site.Signature() {
		p.addAttrs(r.callee.Attrs.Ret())
	}
	p.addMetadata(site)
	_, fresh := site.RetAttr(ir.AttrNoAlias)
	result := m.chooseValue(site.Type(), &p, fresh)
	if o := m.objectAt(result.bits); fresh && o != nil {
		o.deadOnUnwind, o.isUnpublished = true, true
	}
	m.trial.choices = append(m.trial.choices, choice{callee: r.name(), typ: site.Type(), value: result})
	return result
}

// chooseException picks one of the types that the innermost invoke catches, or another.
func (m *machine) chooseException() *exception {
	o := m.newInput("", 0)
	e := &exception{object: o.base + o.lead, typeInfo: o.base}
	pad := m.invokes[len(m.invokes)-1].UnwindDest().FirstNonPhi()
	if pad.Op() != ir.OpLandingPad {
		return nil
	}
	if i := m.trial.random.IntN(pad.NumOperands() + 1); i < pad.NumOperands() && pad.Operand(i).Type().IsPointer() {
		e.typeInfo = m.constant(pad.Operand(i)).bits
	}
	return e
}

// fillOutput gives values to the uninitialised parts of a stack slot that a callee may write.
func (m *machine) fillOutput(rewrites []rewrite, arg int, address uint64) []rewrite {
	o := m.objectAt(address)
	if o == nil || o.freed || o.dormant || address < o.base {
		return rewrites
	}
	alloca := ir.AsInstr(o.source, ir.OpAlloca)
	if alloca == nil {
		return rewrites
	}
	budget := 64
	var visit func(t *ir.Type, at uint64)
	visit = func(t *ir.Type, at uint64) {
		size := m.layout.StoreSize(t)
		switch {
		case at+size <= address || !o.holds(at, 0):
		case t.IsAggregate():
			for i := uint64(0); i < t.Len() && i < inputSize && budget > 0; i++ {
				visit(t.At(i), at+m.offsetOf(t, i))
			}
		case at >= address && o.holds(at, size):
			if budget--; m.span(o, at-o.base, size)[0] == undefCell || t.IsInt() && m.trial.chance(2) {
				rewrites = append(rewrites, rewrite{arg, at - address, t, m.chooseValue(t, new(promise), false)})
			}
		}
	}
	visit(alloca.ElemType(), o.base)
	return rewrites
}

func (m *machine) applyRewrite(w rewrite, args []value) {
	address, size := w.address, m.layout.StoreSize(w.typ)
	if w.arg >= 0 {
		address += args[w.arg].bits
	}
	if o := m.objectAt(address); o != nil && !o.freed && !o.readOnly && o.holds(address, size) {
		m.store(w.typ, size, w.value, value{bits: address}, 1)
	}
}

// callPure answers a call that writes no memory. Passes may drop, move and repeat
// it, so it is no event, and its result depends on its arguments alone.
func (m *machine) callPure(r *request) value {
	if i := r.returnedArg(); i >= 0 {
		return r.args[i]
	}
	var key strings.Builder
	key.WriteString(r.name() + r.site.Type().String())
	if slices.ContainsFunc(r.args, func(arg value) bool { return !arg.defined() }) && m.isReference && !r.site.Type().IsVoid() {
		return m.poisonOf(r.site.Type())
	}
	for i, arg := range r.args {
		// Inlining may put a copy in the place of a pointer's target, or the other way round.
		if o := m.slotOf(arg.bits); r.argType(i).IsPointer() && o != nil && (!o.isShared() || m.bodies != nil) {
			continue
		}
		key.WriteString("," + m.describe(r.argType(i), arg))
	}
	result, known := m.trial.pure[key.String()]
	if !known {
		result = m.chooseResult(r)
		m.trial.pure[key.String()] = result
	}
	return result
}
