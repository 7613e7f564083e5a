package bitcode

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

func (e *encoder) writeBodies(functions []*ir.Function) bitstream.Run {
	for _, f := range functions {
		e.writeBody(f)
	}
	return e.out.Take()
}

func (e *encoder) writeBody(f *ir.Function) {
	e.numberFunction(f)
	e.out.Enter(e.functionBlock)
	e.out.Record(funcBlockCount, uint64(f.NumBlocks()))
	writeConstants(e, e.localConstants, e.numberConstant)
	e.writeWrapped()
	var lastLoc *ir.Metadata
	for b := f.Entry(); b != nil; b = b.Next() {
		for in := b.First(); in != nil; in = in.Next() {
			e.loadIDs(in)
			if e.emit(e.instrRecord(in)); !in.Type().IsVoid() {
				e.nextID++
			}
			switch loc := in.Loc(); {
			case !loc.Is(ir.DILocation):
			case loc == lastLoc:
				e.emit(funcSameLoc)
			default:
				lastLoc = loc
				e.writeLocation(loc)
			}
			if in.HasDebugRecords() {
				e.writeRecords(in)
			}
		}
	}
	if users := e.addressUsers[f]; users != nil { // a linker that loads lazily needs them with this function
		for _, user := range users {
			e.add(e.sharedID(user))
		}
		e.emit(funcAddressUsers)
	}
	if e.hasNames {
		e.writeNames()
	}
	if e.hasAttachments {
		e.writeAttachments()
	}
	e.out.Exit()
}

func (e *encoder) writeWrapped() {
	if len(e.wrapped) == 0 {
		return
	}
	e.out.Enter(e.localMetadataBlock)
	for i, entry := range e.wrapped {
		if entry.value == nil {
			for arg := uint64(i) - entry.id; arg < uint64(i); arg++ {
				e.add(e.firstMetadata[orders] + arg)
			}
			e.emit(mdArgList)
			continue
		}
		id, isLocal := e.localID(entry.value)
		if !isLocal {
			id = entry.id
		}
		e.out.Record(mdValue, e.typeID(entry.value.Type()), id)
	}
	e.out.Exit()
}

func (e *encoder) writeNames() {
	e.names.Reset(e.fn)
	write := func(code uint64, v ir.Local) {
		if v.Name() != "" {
			name, _ := e.names.Lookup(v)
			id, _ := e.localID(v)
			e.out.TextRecord(code, name, id)
		}
	}
	e.out.Enter(e.nameBlock)
	for _, p := range e.fn.Params() {
		write(nameOfValue, p)
	}
	for b := range e.fn.Blocks() {
		write(nameOfBlock, b)
		for in := range b.Instrs() {
			if !in.Type().IsVoid() {
				write(nameOfValue, in)
			}
		}
	}
	e.out.Exit()
}

func (e *encoder) writeAttachments() {
	e.out.Enter(e.attachmentBlock)
	if e.fn.Attachments()(e.addAttachment); len(e.fields) > 0 {
		e.emit(mdAttachment)
	}
	var number uint64
	for in := range e.fn.Instrs() {
		if in.HasAttachments() {
			e.add(number)
			in.Attachments()(e.addAttachment)
			e.emit(mdAttachment)
		}
		number++
	}
	e.out.Exit()
}
