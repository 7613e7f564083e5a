package specialize

import (
	"encoding/binary"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// callee is a function that gets constant arguments.
type callee struct {
	fn       *ir.Function
	obstacle error
	matters  []bool // for each parameter, whether a constant is of use there
	variants map[string]*variant
	pending  []*variant // those with calls that wait
	costs    *model

	estimates, copies, listed, growth int
}

func (c *callee) model() *model {
	if c.costs == nil {
		c.costs = newModel(c.fn)
	}
	return c.costs
}

// variant is one set of constant arguments.
type variant struct {
	args    []ir.Constant // nil for a parameter that stays
	calls   []*ir.Instr
	judged  bool
	gain    gain
	refusal error
	copy    *ir.Function
}

func (v *variant) score() float64 {
	return (v.gain.bonus + v.gain.time + float64(v.gain.size)) * float64(len(v.calls))
}

// collect sorts the callers' calls into variants, and returns the functions that got any.
func (s *specializer) collect(callers []*ir.Function) (wanted []*callee) {
	calls := make([][]*ir.Instr, len(callers))
	passmgr.ForEach(s.c.Jobs(), len(callers), func(_, i int) {
		if f := callers[i]; !f.HasAttr(ir.AttrOptNone) && !f.HasAttr(ir.AttrMinSize) {
			for in := range f.Instrs() {
				if s.isCandidate(in) {
					calls[i] = append(calls[i], in)
				}
			}
		}
	})
	for _, list := range calls {
		for _, call := range list {
			c := s.calleeOf(call.CalledFunc())
			v := s.variantOf(c, call)
			if v == nil {
				continue
			}
			if len(c.pending) == 0 {
				wanted = append(wanted, c)
			}
			if v.calls = append(v.calls, call); len(v.calls) == 1 {
				c.pending = append(c.pending, v)
			}
		}
	}
	return wanted
}

func (config *config) isCandidate(call *ir.Instr) bool {
	f := call.CalledFunc()
	if f == nil || f.IsDeclaration() || !canRedirect(call) {
		return false
	}
	for i := range f.Params() {
		if config.constantArg(call, i) != nil {
			return true
		}
	}
	return false
}

// constantArg returns argument i if it is a constant of a kind to specialise for, and else nil.
func (config *config) constantArg(call *ir.Instr, i int) ir.Constant {
	arg, ok := call.Operand(i).(ir.Constant)
	if !ok || isBoundToABI(call, i) || !arg.Type().IsPointer() && !config.onLiteral {
		return nil
	}
	if ir.Enclosure(arg) != nil { // the copy is in no comdat
		return nil
	}
	base := arg
	for c, ok := base.(*ir.Const); ok; c, ok = base.(*ir.Const) {
		if c.IsUndefined() {
			return nil
		}
		if c.Op() != ir.OpGEP {
			break
		}
		base = c.Operands()[0]
	}
	if variable, ok := base.(*ir.Variable); ok && !variable.IsConstant && !config.onAddress {
		return nil
	}
	return arg
}

func (s *specializer) calleeOf(f *ir.Function) *callee {
	c := s.callees[f]
	if c == nil {
		c = &callee{fn: f, obstacle: canSpecialize(f), variants: map[string]*variant{}}
		if c.obstacle == nil && s.maxShared > 0 && f.NumInstrs() > s.maxShared && !f.Linkage.IsLocal() {
			c.obstacle = errLargeAndShared
		}
		for _, p := range f.Params() {
			c.matters = append(c.matters, p.HasUses() && (s.force || decides(p)))
		}
		s.callees[f] = c
	}
	return c
}

// variantOf returns the variant for the arguments of a call that matter, or nil if none is constant.
func (s *specializer) variantOf(c *callee, call *ir.Instr) *variant {
	var key []byte
	args := make([]ir.Constant, len(c.matters))
	for i, matters := range c.matters {
		arg := s.constantArg(call, i)
		if !matters || arg == nil {
			continue
		}
		if s.ids[arg] == 0 {
			s.ids[arg] = len(s.ids) + 1
		}
		args[i], key = arg, binary.AppendUvarint(binary.AppendUvarint(key, uint64(i)), uint64(s.ids[arg]))
	}
	if key == nil {
		return nil
	}
	v := c.variants[string(key)]
	if v == nil {
		v = &variant{args: args, judged: c.obstacle != nil, refusal: c.obstacle}
		c.variants[string(key)] = v
	}
	return v
}

// maxSearch bounds the uses that are followed from a parameter. One with more is taken to matter.
const maxSearch = 256

// decides reports whether a parameter leads to the choice of a block, a value or a callee. Leaving the
// others out lets more calls share a copy.
func decides(p *ir.Param) bool {
	work, seen, steps := []ir.Local{p}, map[*ir.Instr]bool{}, 0
	for i := 0; i < len(work); i++ {
		for use := range work[i].Uses() {
			user := use.User()
			if steps++; steps > maxSearch || user.Cond() == use.Value() || isCalleeUse(use) || passesCallback(use) {
				return true
			}
			if !seen[user] && !user.Type().IsVoid() && (!user.Op().IsCall() || user.Intrinsic() != "") && !isCarried(user) {
				work, seen[user] = append(work, user), true
			}
		}
	}
	return false
}

// isCarried reports whether an instruction is a phi that also takes a computed value, as a counter does.
func isCarried(in *ir.Instr) bool {
	for i := 0; in.Op() == ir.OpPhi && i < min(in.NumOperands(), maxSearch); i++ {
		if from, ok := in.Operand(i).(*ir.Instr); ok && from.Op().IsBinary() && from.Operand(0) == ir.Value(in) {
			return true
		}
	}
	return false
}

// isCalleeUse reports whether a function in this place would make a call direct.
func isCalleeUse(use *ir.Use) bool {
	call := use.User()
	if !call.Op().IsCall() || use.Index() != call.NumOperands()-1 {
		return false
	}
	_, staysIndirect := call.Bundle("ptrauth")
	return !staysIndirect
}

// passesCallback reports whether a use hands a pointer down a short chain of calls that ends by calling it.
func passesCallback(use *ir.Use) bool {
	if !use.Value().Type().IsPointer() || use.User().CalledFunc() == nil {
		return false
	}
	work := []*ir.Use{use}
	for i := 0; i < len(work); i++ {
		if isCalleeUse(work[i]) {
			return true
		}
		f := work[i].User().CalledFunc()
		if f == nil || work[i].Index() >= len(f.Params()) {
			continue
		}
		for next := f.Params()[work[i].Index()].FirstUse(); next != nil && len(work) < maxChain; next = next.Next() {
			work = append(work, next)
		}
	}
	return false
}

// maxChain bounds the uses that passesCallback looks at.
const maxChain = 32
