package interp

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// request is a call about to be made.
type request struct {
	site   *ir.Instr    // nil for the first call of an execution
	callee *ir.Function // nil for inline assembly and for code that only an input points to
	target *object      // what the pointer to the callee points to
	args   []value
}

func (r *request) argType(i int) *ir.Type {
	if r.site == nil {
		return r.callee.Params()[i].Type()
	}
	return r.site.Operand(i).Type()
}

// newRequest returns memory that the next call at the same depth reuses.
func (m *machine) newRequest(f *frame, site *ir.Instr, args []slot) *request {
	for len(m.requests) <= m.depth {
		m.requests = append(m.requests, new(request))
	}
	r := m.requests[m.depth]
	r.site, r.callee, r.target, r.args = site, nil, nil, r.args[:0]
	for _, s := range args {
		r.args = append(r.args, f.get(s))
	}
	return r
}

// callAt executes a call, invoke or callbr.
func (m *machine) callAt(f *frame, op *operation) value {
	in := op.in
	r := m.newRequest(f, in, op.operands[:in.NumArgs()])
	if _, isAsm := in.Callee().(*ir.InlineAsm); !isAsm {
		r.target = m.callTarget(f.get(op.operands[len(op.operands)-1]))
		r.callee, _ = r.target.source.(*ir.Function)
	}
	for i, set := range in.Attrs().Params() {
		r.args[i] = m.underAttrs(set, r.argType(i), r.args[i])
	}
	if r.callee != nil && r.callee.CallConv != in.CallConv() {
		m.fail(Undefined, "the calling conventions of the call and of @%s differ", r.callee.Name())
	}
	if in.Has(ir.MustTail) && m.trial == nil && r.callee != nil && !r.callee.IsDeclaration() && !m.passesMemory(r) {
		later := *r
		later.args, f.tailCall = slices.Clone(r.args), &later
		return value{}
	}
	result := m.dispatch(f, r)
	m.at = in
	switch {
	case m.thrown != nil && in.HasFnAttr(ir.AttrNoUnwind):
		m.fail(Undefined, "a nounwind call unwinds")
	case m.thrown != nil:
		return value{}
	case in.HasFnAttr(ir.AttrNoReturn):
		m.fail(Undefined, "a noreturn call returns")
	}
	result = m.underFlags(in.Flags()&ir.FastMath, op.typ, m.underAttrs(in.Attrs().Ret(), op.typ, result))
	if op.promise != nil {
		result = m.under(op.promise, op.typ, result)
	}
	return result
}

// passesMemory reports whether a call hands over more than its arguments' values.
func (m *machine) passesMemory(r *request) bool {
	return r.site.Signature().IsVariadic() || slices.ContainsFunc(r.site.Attrs().Params(), func(s *ir.AttrSet) bool { return s.Has(ir.AttrByVal) })
}

func (m *machine) callTarget(pointer value) *object {
	o := m.objectAt(m.known(pointer, "the callee"))
	if o != nil {
		if _, isFunction := o.source.(*ir.Function); isFunction && o.base == pointer.bits || o.kind == isInput {
			return o
		}
	}
	m.fail(Undefined, "a call of something that is no function")
	return nil
}

func (m *machine) dispatch(f *frame, r *request) value {
	if r.site.Has(ir.MustTail) && r.site.Signature().IsVariadic() {
		m.fail(Unsupported, "forwarding of variadic arguments")
	}
	if r.callee != nil {
		if body := m.bodyOf(r.callee); body != nil {
			return m.call(r, body)
		}
		if r.callee.Signature() == r.site.Signature() {
			for i, set := range r.callee.Attrs.Params() {
				r.args[i] = m.underAttrs(set, r.argType(i), r.args[i])
			}
		}
		if result, ok := m.builtin(f, r); ok {
			return result
		}
	}
	if m.trial == nil {
		if r.callee == nil {
			m.fail(Unsupported, "inline assembly")
		}
		m.fail(Unsupported, "the external function @%s", r.callee.Name())
	}
	return m.callOutside(r)
}

// bodyOf returns the body to execute for a function, or nil if it counts as external.
func (m *machine) bodyOf(callee *ir.Function) *ir.Function {
	body := callee
	if m.trial != nil {
		if m.bodies == nil || callee.IsInterposable() {
			return nil
		}
		body = m.bodies(callee)
	}
	if body == nil || body.IsDeclaration() {
		return nil
	}
	return body
}

// call executes a body.
func (m *machine) call(r *request, body *ir.Function) value {
	if m.depth++; m.depth > maxDepth {
		m.fail(Limit, "calls nested more than %d deep", maxDepth)
	}
	height, used, sealed := len(m.stack), len(m.registers), m.sealed
	if m.isReference && r.site != nil && !r.site.MayWriteMemory() {
		m.sealed = m.born + 1
	}
	for {
		f := m.enter(r, body)
		result := m.execute(&f)
		if m.thrown != nil && body.HasAttr(ir.AttrNoUnwind) {
			m.fail(Undefined, "the nounwind function @%s unwinds", body.Name())
		}
		if m.thrown == nil && f.tailCall == nil {
			result = m.underAttrs(body.Attrs.Ret(), body.Signature().Result(), result)
		}
		m.popStack(height)
		m.registers = m.registers[:used]
		if f.tailCall == nil {
			m.depth, m.sealed = m.depth-1, sealed
			return result
		}
		r, body = f.tailCall, f.tailCall.callee
	}
}

func (m *machine) enter(r *request, body *ir.Function) frame {
	params, count := body.Params(), body.ValueIDLimit()
	if r.site != nil && r.site.Signature() != body.Signature() {
		m.checkSignature(r, body)
	}
	if body.HasAttr(ir.AttrNaked) {
		m.fail(Unsupported, "naked functions")
	}
	// Frames keep the memory that they began with when the stack of registers moves.
	used := len(m.registers)
	if uint64(used+count) > m.maxMemory/8 {
		m.fail(Limit, "more than %d bytes of memory", m.maxMemory)
	}
	if used+count > cap(m.registers) {
		m.registers = make([]value, used, 2*(used+count))
	}
	m.registers = m.registers[:used+count]
	f := frame{code: m.codeOf(body), registers: m.registers[used:]}
	for i, p := range params {
		arg := r.args[i]
		if byVal, ok := p.Attrs().Get(ir.AttrByVal); ok {
			arg = m.copyOf(arg, byVal.Type, p.Attrs(), p)
		} else if r.site != nil && r.site.Attrs().Param(i).Has(ir.AttrByVal) {
			m.fail(Undefined, "only the call has the attribute byval")
		}
		f.registers[i] = m.underAttrs(p.Attrs(), p.Type(), arg)
	}
	if body.Signature().IsVariadic() {
		f.varargs = m.packVarargs(r, len(params))
	}
	return f
}

// checkSignature lets through the calls that old C makes without a prototype.
func (m *machine) checkSignature(r *request, body *ir.Function) {
	fits := !m.isReference && r.site.Type() == body.Signature().Result() && len(r.args) >= len(body.Params())
	for i, p := range body.Params() {
		fits = fits && r.argType(i) == p.Type()
	}
	if !fits {
		m.fail(Undefined, "@%s is called as a %s", body.Name(), r.site.Signature())
	}
}

func (m *machine) copyOf(pointer value, t *ir.Type, attrs *ir.AttrSet, owner ir.Value) value {
	align, _ := attrs.Get(ir.AttrAlign)
	size := m.sizeOf(t, m.layout.AllocSize)
	own := value{bits: m.newLocal(onStack, size, max(align.Int, m.layout.ABIAlign(t)), owner).base}
	m.copyMemory(own, pointer, size, false)
	return own
}
