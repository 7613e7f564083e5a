package fold

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
)

const (
	// maxExpression is the length beyond which a debug expression stops growing.
	maxExpression = 128
	// The DWARF encodings of signed and unsigned integers.
	encodingSigned, encodingUnsigned = 0x05, 0x07
)

// Salvage makes the debug records that describe an instruction compute its value from its first operand
// instead, for an instruction that is about to go away. That works for casts between integers and
// pointers, and for arithmetic and addresses with constant operands. Other records are left as they are.
func Salvage(in *ir.Instr) {
	if !in.HasDebugUsers() {
		return
	}
	steps, ok := stepsFromOperand(in)
	if !ok {
		return
	}
	m := in.Func().Module()
	for record := range in.DebugUsers() {
		for i := range record.NumOperands() {
			if record.Operand(i) != ir.Value(in) {
				continue
			}
			expr, isAddress := &record.Expr, record.Kind == ir.RecordDeclare
			if record.Kind == ir.RecordAssign && i == record.NumOperands()-1 {
				expr, isAddress = &record.AddressExpr, true
			}
			old := (*expr).Nums()
			if len(old) > maxExpression || len(old) > 0 && old[0] == dwarf.OpEntryValue {
				continue
			}
			if len(steps) > 0 {
				*expr = m.Node(ir.DIExpression, nil, withSteps(old, uint64(i), steps, !isAddress))
			}
			record.SetOperand(i, in.Operand(0))
		}
	}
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
		if body = append(body, op...); op[0] == dwarf.OpArg {
			if namesArgs = true; op[len(op)-1] == arg {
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

func stepsFromOperand(in *ir.Instr) (steps []uint64, ok bool) {
	if in.Type().IsVector() {
		return nil, false
	}
	layout := in.Func().Module().DataLayout()
	switch op := in.Op(); op {
	case ir.OpGEP:
		_, offset, ok := valuefacts.SplitGEP(layout, in, nil)
		return addOffset(offset), ok
	case ir.OpBitCast, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpIntToPtr:
		from, to, encoding := layout.SizeInBits(in.Operand(0).Type()), layout.SizeInBits(in.Type()), uint64(encodingUnsigned)
		if from == to {
			return nil, true
		} else if op == ir.OpSExt {
			encoding = encodingSigned
		}
		return []uint64{dwarf.OpConvert, from, encoding, dwarf.OpConvert, to, encoding}, true
	}
	if !in.Op().IsBinary() {
		return nil, false
	}
	c, ok := ir.IntValue(in.Operand(1))
	switch {
	case !ok || c.Width() > 64:
		return nil, false
	case in.Op() == ir.OpAdd:
		return addOffset(c.Int64()), true
	case in.Op() == ir.OpSub:
		return addOffset(-c.Int64()), true
	}
	operator := dwarfOperators[in.Op()]
	return []uint64{dwarf.OpConstu, uint64(c.Int64()), operator}, operator != 0
}

var dwarfOperators = [ir.OpXor + 1]uint64{
	ir.OpMul: dwarf.OpMul, ir.OpSDiv: dwarf.OpDiv, ir.OpShl: dwarf.OpShl, ir.OpLShr: dwarf.OpShr, ir.OpAShr: dwarf.OpShra,
	ir.OpAnd: dwarf.OpAnd, ir.OpOr: dwarf.OpOr, ir.OpXor: dwarf.OpXor,
}

func addOffset(offset int64) []uint64 {
	switch {
	case offset > 0:
		return []uint64{dwarf.OpPlusUconst, uint64(offset)}
	case offset < 0:
		return []uint64{dwarf.OpConstu, uint64(-offset), dwarf.OpMinus}
	}
	return nil
}
