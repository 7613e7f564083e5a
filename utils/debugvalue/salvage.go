// Package debugvalue keeps debug records true while the values that they describe go away or move. No record
// sways what happens to an instruction, so code stays the same with and without -g.
package debugvalue

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
)

const (
	// maxExpression is the length beyond which a debug expression stops growing.
	maxExpression = 128
	// maxArguments is how many values a record may be computed from.
	maxArguments = 16
)

// Salvage makes the debug records that describe an instruction compute its value from its operands instead,
// for an instruction that is about to go away. That works for casts between integers and pointers, integer
// arithmetic and compares, addresses, and phis of one value. Other records are left as they are.
func Salvage(in *ir.Instr) {
	if !in.HasDebugUsers() {
		return
	}
	r, ok := recipeOf(in)
	if !ok {
		return
	}
	for _, record := range slices.Collect(in.DebugUsers()) {
		r.applyAll(in, record)
	}
}

// applyAll has a record compute the instruction that the recipe is for, in each place where it can.
func (r recipe) applyAll(in *ir.Instr, record *ir.DebugRecord) {
	for i := 0; i < record.NumOperands(); i++ {
		if record.Operand(i) == ir.Value(in) && r.apply(in.Func().Module(), record, i) {
			record.SetOperand(i, in.Operand(0))
		}
	}
}

// apply extends the expression of a record by the recipe for operand i, and reports whether it could.
func (r recipe) apply(m *ir.Module, record *ir.DebugRecord, i int) bool {
	expr, isAddress := &record.Expr, record.Kind == ir.RecordDeclare
	if record.Kind == ir.RecordAssign && i == record.NumOperands()-1 {
		expr, isAddress = &record.AddressExpr, true
	}
	old, steps := (*expr).Nums(), r.steps
	if len(old) > maxExpression || len(old) > 0 && old[0] == dwarf.OpEntryValue {
		return false
	}
	if len(r.others) > 0 {
		known := record.NumOperands()
		if record.Kind != ir.RecordValue || known+len(r.others) > maxArguments {
			return false
		}
		if !namesArguments(old) {
			old = slices.Concat([]uint64{dwarf.OpArg, 0}, old)
		}
		steps, record.IsArgList = withArgumentsFrom(steps, uint64(known)), true
		record.SetOperands(append(Operands(record, known), r.others...)...)
	}
	if len(steps) > 0 {
		*expr = m.Node(ir.DIExpression, nil, withSteps(old, uint64(i), steps, !isAddress))
	}
	return true
}

// Operands returns the first n operands of a record.
func Operands(record *ir.DebugRecord, n int) []ir.Value {
	operands := make([]ir.Value, n)
	for i := range operands {
		operands[i] = record.Operand(i)
	}
	return operands
}

func namesArguments(expr []uint64) bool {
	for i := 0; i < len(expr); i += dwarf.OperationSize(expr[i]) {
		if expr[i] == dwarf.OpArg {
			return true
		}
	}
	return false
}

// withArgumentsFrom returns steps whose arguments are numbered from first.
func withArgumentsFrom(steps []uint64, first uint64) []uint64 {
	steps = slices.Clone(steps)
	for i := 0; i < len(steps); i += dwarf.OperationSize(steps[i]) {
		if steps[i] == dwarf.OpArg {
			steps[i+1] += first
		}
	}
	return steps
}

// withSteps returns an expression that first applies steps to its argument arg.
func withSteps(old []uint64, arg uint64, steps []uint64, stackValue bool) []uint64 {
	var body, fragment []uint64
	namesArgs := false
	for len(old) > 0 {
		op := old[:min(len(old), dwarf.OperationSize(old[0]))]
		old = old[len(op):]
		switch op[0] {
		case dwarf.OpFragment:
			fragment = op
			continue
		case dwarf.OpStackValue:
			stackValue = false
		}
		body = append(body, op...)
		if op[0] == dwarf.OpArg {
			namesArgs = true
			if op[len(op)-1] == arg {
				body = append(body, steps...)
			}
		}
	}
	if !namesArgs {
		body = append(steps[:len(steps):len(steps)], body...)
	}
	if stackValue {
		body = append(body, dwarf.OpStackValue)
	}
	return append(body, fragment...)
}

// Forget takes an instruction out of the debug records that describe it, for one whose value is about to change.
// A debugger then shows their variables as optimised out.
func Forget(in *ir.Instr) {
	for record := range in.DebugUsers() {
		record.ReplaceOperand(in, ir.Poison(in.Type()))
	}
}
