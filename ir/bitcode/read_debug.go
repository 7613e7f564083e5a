package bitcode

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

var locationNumbers = slices.DeleteFunc(slices.Clone(ir.DILocation.Fields()), func(f ir.Field) bool { return f.IsRef() })

// location reads an instruction's: the line and the column, the references, and the other numbers.
func (d *decoder) location() *ir.Metadata {
	var refs [2]*ir.Metadata
	d.nums = append(d.nums[:0], make([]uint64, len(locationNumbers))...)
	for i := range locationNumbers {
		if i == len(refs) {
			refs[0] = d.nodeAt(d.next() - 1)
			if inlinedAt := d.next(); inlinedAt != 0 {
				refs[1] = d.nodeAt(inlinedAt - 1)
			}
		}
		d.setNumber(&locationNumbers[i], d.optional())
	}
	d.sawDebugInfo = true
	return d.module.Node(ir.DILocation, refs[:], d.nums)
}

func (d *decoder) lastInstr() *ir.Instr {
	if len(d.instrs) == 0 {
		d.fail("debug information comes before the first instruction")
	}
	return d.instrs[len(d.instrs)-1]
}

// locate gives the last instruction the last location.
func (d *decoder) locate() {
	if in := d.lastInstr(); in != nil {
		in.SetLoc(d.lastLoc)
	} else if d.lastCall != nil {
		d.lastCall.Loc = d.lastLoc
	}
}

// describable returns v as the operand of a debug record, which cannot compute anything.
func (d *decoder) describable(v ir.Value) ir.Value {
	switch v := v.(type) {
	case *computed:
		return v.Value
	case *ir.InlineAsm:
		d.fail("a debug record refers to inline assembly")
	}
	return v
}

// unwrapped returns the value that metadata wraps, or else the metadata as a value.
func (d *decoder) unwrapped(id uint64) ir.Value {
	switch entry := d.metadataAt(id); entry.class {
	case classConstant, classZero:
		return entry.md.Value()
	case classLocal:
		local := &d.locals[entry.local]
		return d.describable(d.operandAt(local.id, local.typ))
	case classArgList:
		d.fail("a DIArgList can only be the location of a debug record")
	}
	return d.ctx.MetadataOperand(d.metadataAt(id).md)
}

// appendLocation appends the values of a variable's location.
func (d *decoder) appendLocation(values []ir.Value, id uint64) (_ []ir.Value, isArgList bool) {
	entry := d.metadataAt(id)
	if entry.class != classArgList {
		return append(values, d.unwrapped(id)), false
	}
	for _, arg := range d.locals[entry.local].args {
		if d.metadataAt(arg).class < classConstant {
			d.fail("a DIArgList holds something other than a value")
		}
		values = append(values, d.unwrapped(arg))
	}
	return values, true
}

// readDebugRecord reads a record that stands ahead of the last instruction.
func (d *decoder) readDebugRecord() {
	in, forwards := d.lastInstr(), d.usedForwards
	if in == nil {
		d.fail("debug records and debug intrinsics are mixed")
	}
	kind, loc, variable := ir.RecordValue, d.node(), d.node()
	if d.code != funcDebugPlainValue {
		kind = ir.RecordKind(slices.Index(debugRecordCodes, d.code))
	}
	var (
		expr, assignID, addressExpr *ir.Metadata
		isArgList                   bool
	)
	switch d.operands = d.operands[:0]; d.code {
	case funcDebugLabel:
	case funcDebugPlainValue:
		expr, d.operands = d.node(), append(d.operands, d.describable(d.typedOperand()))
	default:
		expr = d.node()
		d.operands, isArgList = d.appendLocation(d.operands, d.next())
	}
	if kind == ir.RecordAssign {
		assignID, addressExpr, d.operands = d.node(), d.node(), append(d.operands, d.unwrapped(d.next()))
	}
	r := d.fn.NewDebugRecord(kind, d.operands...)
	r.IsArgList, r.Variable, r.Expr, r.Loc, r.AssignID, r.AddressExpr = isArgList, variable, expr, loc, assignID, addressExpr
	d.noteRecord(r, forwards)
	d.addRecord(in, r)
}

func (d *decoder) noteRecord(r *ir.DebugRecord, forwardsBefore int) {
	if d.sawDebugInfo = true; d.usedForwards > forwardsBefore {
		d.unresolvedRecords = append(d.unresolvedRecords, r)
	}
}

func (d *decoder) addRecord(in *ir.Instr, r *ir.DebugRecord) {
	if in.Op() == ir.OpPhi {
		d.fail("a debug record stands ahead of a phi")
	}
	in.AddDebugRecord(r)
}

// readDebugCall reads the arguments of an old llvm.dbg.* call, which becomes a record.
func (d *decoder) readDebugCall(callee *ir.Function) {
	call, forwards := upgrade.DebugCall{Callee: callee.Name()}, d.usedForwards
	d.sawDebugCall = true
	d.operands, call.IsArgList = d.appendLocation(d.operands[:0], d.absolute(d.next()))
	values := len(d.operands)
	for range callee.Params()[1:] {
		d.operands = append(d.operands, d.unwrapped(d.absolute(d.next())))
	}
	call.Location, call.Args = d.operands[:values], d.operands[values:]
	if d.lastCall = call.Record(d.fn); d.lastCall != nil {
		d.noteRecord(d.lastCall, forwards)
		d.waiting = append(d.waiting, d.lastCall)
	}
}

// isDebugCall reports whether a call of f is one for readDebugCall.
func isDebugCall(f *ir.Function, signature *ir.Type) bool {
	params := signature.Params()
	return f.Intrinsic() != "" && upgrade.IsDebugIntrinsic(f.Name()) && f.Signature() == signature && signature.Result().IsVoid() &&
		len(params) > 0 && !slices.ContainsFunc(params, func(t *ir.Type) bool { return t.Kind() != ir.TypeMetadata })
}
