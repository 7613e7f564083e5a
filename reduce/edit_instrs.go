package reduce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// filler returns the plainest constant of a type. It is zero where it can be, since poison would
// tempt an optimiser into other paths.
func filler(t *ir.Type) *ir.Const {
	if t.Kind() == ir.TypeTarget || t.Kind() == ir.TypeX86AMX {
		return ir.Poison(t)
	}
	return ir.Zero(t)
}

func zeroUses(in *ir.Instr) {
	for use := range in.Uses() {
		if use.User().HasTrait(ir.Lifetime) {
			use.Set(ir.Poison(in.Type()))
		} else {
			use.Set(filler(in.Type()))
		}
	}
}

func dropInstr(in *ir.Instr) {
	zeroUses(in)
	in.Erase()
}

// isPlain reports whether a block can do without the instruction.
func isPlain(in *ir.Instr) bool { return !in.Op().IsTerminator() && !in.Op().IsPad() }

func plainInstrs(m *ir.Module) []*ir.Instr { return filter(allInstrs(m), isPlain) }

func dropInstrs(d *draft, instrs []*ir.Instr) {
	for _, in := range copiesOf(d, instrs) {
		dropInstr(in)
	}
}

// operand is one slot of an instruction.
type operand struct {
	user  *ir.Instr
	index int
}

// forwardable lists the operands that could take the place of their instruction.
func forwardable(m *ir.Module) (operands []operand) {
	for f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		dom := domtree.New(f)
		for _, in := range filter(f.Instrs(), func(in *ir.Instr) bool { return isPlain(in) && in.HasUses() }) {
			for i, v := range in.Operands() {
				if v.Type() == in.Type() && v != filler(v.Type()) && !isCallee(in, i) && dom.DominatesInstr(v, in) {
					operands = append(operands, operand{in, i})
				}
			}
		}
	}
	return operands
}

func isCallee(in *ir.Instr, i int) bool { return in.Op().IsCall() && i == in.NumOperands()-1 }

func forward(d *draft, operands []operand) {
	for in, run := range runsOf(operands, func(o operand) *ir.Instr { return copyOf(d, o.user) }) {
		if v := in.Operand(run[0].index); v != in {
			in.ReplaceWith(v)
		}
	}
}

// freeOperands lists the operands that keep accepts, of those that could hold any value of their type.
func freeOperands(m *ir.Module, keep func(ir.Value) bool) (operands []operand) {
	for in := range allInstrs(m) {
		for i, v := range in.Operands() {
			if isFree(in, i) && keep(v) {
				operands = append(operands, operand{in, i})
			}
		}
	}
	return operands
}

func isFree(in *ir.Instr, i int) bool {
	v := in.Operand(i)
	if kind := v.Type().Kind(); kind == ir.TypeLabel || kind == ir.TypeMetadata || kind == ir.TypeToken {
		return false
	}
	_, isConstant := v.(*ir.Const)
	switch {
	case in.Op() == ir.OpSwitch, in.Op() == ir.OpAlloca:
		return !isConstant
	case in.Op().IsCall():
		return !isCallee(in, i) && !in.HasTrait(ir.Lifetime) && (i >= in.NumArgs() || !in.HasArgAttr(i, ir.AttrImmArg))
	}
	return true
}

func nonZeroOperands(m *ir.Module) []operand {
	return freeOperands(m, func(v ir.Value) bool { return v != filler(v.Type()) })
}

// integerOperands lists the integers that are no constants.
func integerOperands(m *ir.Module) []operand {
	return freeOperands(m, func(v ir.Value) bool {
		_, isLocal := v.(ir.Local)
		return isLocal && v.Type().Scalar().IsInt()
	})
}

func setOperands(constant func(*ir.Type) *ir.Const) func(*draft, []operand) {
	return func(d *draft, operands []operand) {
		for in, run := range runsOf(operands, func(o operand) *ir.Instr { return copyOf(d, o.user) }) {
			changed := map[*ir.Block]bool{}
			for _, o := range run {
				if in.SetOperand(o.index, constant(in.Operand(o.index).Type())); in.Op() == ir.OpPhi {
					changed[in.IncomingBlock(o.index)] = true
				}
			}
			for i := range in.NumOperands() { // a phi's entries for one block must agree
				if in.Op() == ir.OpPhi && changed[in.IncomingBlock(i)] {
					in.SetOperand(i, constant(in.Type()))
				}
			}
		}
	}
}

// copyCallSite gives a new call what an old one has besides its callee and arguments.
func copyCallSite(call, old *ir.Instr, attrs *ir.AttrList) {
	call.Named(old.Name()).CopyMetadata(old)
	call.SetCallConv(old.CallConv())
	call.SetAttrs(attrs)
	call.SetBundles(slices.Collect(old.Bundles())...)
	call.TakeDebugRecords(old)
}
