package bitcode

import "github.com/loopopt/loopopt/ir"

func (e *encoder) writeLocation(loc *ir.Metadata) {
	nums := loc.Nums()
	e.add(nums[0], nums[1], e.ref(loc.Scope()), e.ref(loc.InlinedAt()), nums[2])
	if atom := nums[3:]; atom[0]|atom[1] != 0 {
		e.add(atom...)
	}
	e.emit(funcLoc)
}

// isPlain reports whether a record can name its value directly. That takes one which is defined by the
// time that the record is read, right after its instruction.
func (e *encoder) isPlain(r *ir.DebugRecord) bool {
	if r.Kind != ir.RecordValue || r.IsArgList {
		return false
	}
	switch v := r.Operand(0).(type) {
	case *ir.Instr:
		if user := r.Instr(); v.Block() == user.Block() {
			return !user.Before(v)
		}
		return e.numbered[v.Block().ID()] == e.firstStamp
	case ir.MetadataOperand, *ir.Block:
		return false
	}
	return true
}

// numberRecords queues, for each record, whether it is plain and the IDs that are not known by then.
func (e *encoder) numberRecords(in *ir.Instr) {
	for r := range in.DebugRecords() {
		values, plain := r.NumOperands(), e.isPlain(r)
		if r.Kind == ir.RecordAssign {
			values--
		}
		switch e.queue = append(e.queue, packBools(plain)); {
		case r.Kind == ir.RecordLabel:
		case plain:
			if _, isLocal := e.localID(r.Operand(0)); !isLocal {
				e.queue = append(e.queue, e.numberShared(r.Operand(0)))
			}
		case r.IsArgList:
			for i := range values {
				if _, isMetadata := r.Operand(i).(ir.MetadataOperand); isMetadata {
					refuse("a DIArgList in @%s holds something other than a value", e.fn.Name())
				}
				e.wrap(r.Operand(i))
			}
			e.queue = append(e.queue, e.addWrapped(wrappedValue{id: uint64(values)}))
		default:
			e.queue = append(e.queue, e.wrap(r.Operand(0)))
		}
		if r.Kind == ir.RecordAssign {
			e.queue = append(e.queue, e.wrap(r.Operand(values)))
		}
	}
}

func (e *encoder) writeRecords(in *ir.Instr) {
	for r := range in.DebugRecords() {
		code, plain := debugRecordCodes[r.Kind], e.dequeue() != 0
		switch e.add(e.metadataID(r.Loc), e.metadataID(r.Variable)); {
		case r.Kind == ir.RecordLabel:
		case plain:
			id, isLocal := e.localID(r.Operand(0))
			if code = funcDebugPlainValue; !isLocal {
				id = e.dequeue()
			}
			e.add(e.metadataID(r.Expr), e.distance(id))
		default:
			e.add(e.metadataID(r.Expr), e.dequeue())
		}
		if r.Kind == ir.RecordAssign {
			e.add(e.metadataID(r.AssignID), e.metadataID(r.AddressExpr), e.dequeue())
		}
		e.emit(code)
	}
}
