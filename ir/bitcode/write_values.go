package bitcode

import "github.com/loopopt/loopopt/ir"

// functionState numbers the values of the function being written: its parameters, its constants and
// its instructions. Operands are looked up twice in the same order, to number and to write them, so the
// first time leaves the costly answers in a queue for the second.
type functionState struct {
	fn                       *ir.Function
	firstParam, nextID       uint64
	instrIDs, blockIDs       []uint32 // by ID; for instructions, counted from the first
	numbered                 []uint64 // by ID: firstStamp, once the block has been reached
	firstInstr               uint64
	localConstants           []ir.Value
	stamps                   map[*ir.Const]uint64 // a position in localConstants, plus firstStamp
	firstStamp               uint64               // above all stamps of earlier functions
	asmIDs                   map[ir.Asm]uint64
	queue                    []uint64
	dequeued                 int
	wrapped                  []wrappedValue
	hasNames, hasAttachments bool

	ids   []uint64 // of the operands of the instruction being written
	names ir.LocalNames
}

// wrappedValue is an entry of the function's metadata: a value, or a list of the entries before it.
type wrappedValue struct {
	value ir.Value
	id    uint64 // of a value that is not local; the length of a list
}

func (e *encoder) numberFunction(f *ir.Function) {
	if e.stamps == nil {
		e.stamps = map[*ir.Const]uint64{}
	}
	e.fn, e.firstParam, e.firstStamp = f, e.valueCount(), e.firstStamp+uint64(len(e.localConstants))+1
	e.instrIDs, e.blockIDs = reach(e.instrIDs, f.ValueIDLimit()), reach(e.blockIDs, f.BlockIDLimit())
	e.localConstants, e.asmIDs, e.queue, e.dequeued, e.wrapped = e.localConstants[:0], nil, e.queue[:0], 0, e.wrapped[:0]
	e.numbered, e.hasNames, e.hasAttachments = reach(e.numbered, f.BlockIDLimit()), false, false
	for _, p := range f.Params() {
		e.hasNames = e.hasNames || p.Name() != ""
	}
	for range f.Attachments() {
		e.hasAttachments = true
	}
	var blocks, instrs uint32
	for b := f.Entry(); b != nil; b = b.Next() {
		e.blockIDs[b.ID()], blocks, e.hasNames = blocks, blocks+1, e.hasNames || b.Name() != ""
		e.numbered[b.ID()] = e.firstStamp
		for in := b.First(); in != nil; in = in.Next() {
			if !in.Type().IsVoid() {
				e.instrIDs[in.ID()], instrs, e.hasNames = instrs, instrs+1, e.hasNames || in.Name() != ""
			}
			e.hasAttachments = e.hasAttachments || in.HasAttachments()
			e.numberOperands(in)
		}
	}
	e.firstInstr = e.nextConstantID()
	e.nextID = e.firstInstr
}

func (e *encoder) nextConstantID() uint64 {
	return e.firstParam + uint64(len(e.fn.Params())+len(e.localConstants))
}

func (e *encoder) numberOperands(in *ir.Instr) {
	for i := range in.NumOperands() {
		switch v := in.Operand(i).(type) {
		case *ir.Instr, *ir.Param, *ir.Block:
		default:
			e.queue = append(e.queue, e.numberShared(v))
		}
	}
	if in.Op().IsCall() {
		for i, t := range in.Signature().Params() {
			if t.Kind() != ir.TypeMetadata {
				continue
			}
			if v, local := in.Operand(i).(ir.Local); local {
				e.queue = append(e.queue, e.wrap(v))
			}
		}
	}
	if in.HasDebugRecords() {
		e.numberRecords(in)
	}
}

// numberShared returns the ID of something that is not local, which for metadata is a metadata ID.
func (e *encoder) numberShared(v ir.Value) uint64 {
	switch v := v.(type) {
	case *ir.Const:
		return e.numberConstant(v)
	case *ir.Function:
		return e.sharedID(v)
	case ir.MetadataOperand:
		return e.metadataID(v.Metadata())
	case *ir.InlineAsm:
		if e.asmIDs == nil {
			e.asmIDs = map[ir.Asm]uint64{}
		}
		id, known := e.asmIDs[v.Asm()]
		if !known {
			id = e.nextConstantID()
			e.asmIDs[v.Asm()], e.localConstants = id, append(e.localConstants, v)
		}
		return id
	}
	return e.sharedID(v.(ir.Global))
}

// numberConstant gives a function a copy of its own of each number, since near IDs are short.
func (e *encoder) numberConstant(v ir.Constant) uint64 {
	c, ok := v.(*ir.Const)
	if !ok || c.Kind() >= ir.ConstAggregate && e.constants.numbers[c] != 0 {
		return e.sharedID(v)
	}
	if stamp := e.stamps[c]; stamp >= e.firstStamp {
		return e.firstParam + uint64(len(e.fn.Params())) + stamp - e.firstStamp
	}
	for _, part := range partsOf(storable(c)) {
		e.numberConstant(part)
	}
	id := e.nextConstantID()
	e.stamps[c], e.localConstants = e.firstStamp+uint64(len(e.localConstants)), append(e.localConstants, c)
	return id
}

// wrap returns the metadata ID of a value.
func (e *encoder) wrap(v ir.Value) uint64 {
	entry := wrappedValue{value: v}
	switch v := v.(type) {
	case *ir.Instr, *ir.Param:
	case *ir.Block:
		refuse("a block is used as metadata in @%s", e.fn.Name())
	case ir.MetadataOperand:
		return e.metadataID(v.Metadata())
	default:
		entry.id = e.numberShared(v)
	}
	return e.addWrapped(entry)
}

func (e *encoder) addWrapped(entry wrappedValue) uint64 {
	e.wrapped = append(e.wrapped, entry)
	return e.firstMetadata[orders] + uint64(len(e.wrapped)) - 1
}

func (e *encoder) dequeue() uint64 {
	e.dequeued++
	return e.queue[e.dequeued-1]
}

// localID returns the ID of an instruction or a parameter, or the number of a block.
func (e *encoder) localID(v ir.Value) (id uint64, isLocal bool) {
	switch v := v.(type) {
	case *ir.Instr:
		return e.firstInstr + uint64(e.instrIDs[v.ID()]), true
	case *ir.Param:
		return e.firstParam + uint64(v.Index()), true
	case *ir.Block:
		return uint64(e.blockIDs[v.ID()]), true
	}
	return 0, false
}

// loadIDs looks up the operands of the next instruction.
func (e *encoder) loadIDs(in *ir.Instr) {
	e.ids = e.ids[:0]
	for i := range in.NumOperands() {
		id, isLocal := e.localID(in.Operand(i))
		if !isLocal {
			id = e.dequeue()
		}
		e.ids = append(e.ids, id)
	}
}

// distance returns how far an ID lies back from the next. It wraps around at 32 bits.
func (e *encoder) distance(id uint64) uint64 { return uint64(uint32(e.nextID - id)) }
