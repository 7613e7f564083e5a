package bitcode

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// bodyState is the state of the function being read.
type bodyState struct {
	fn       *ir.Function
	arena    ir.Arena
	values   []ir.Value // their IDs follow those of globalValues
	blocks   []*ir.Block
	finished int         // how many blocks have their terminator
	instrs   []*ir.Instr // nil for a call that became a debug record
	operands []ir.Value
	bundles  []ir.Bundle       // for the next call
	waiting  []*ir.DebugRecord // for the next instruction
	lastCall *ir.DebugRecord   // what the last instruction became, if anything
	lastLoc  *ir.Metadata

	forwards          []*forward // the first usedForwards are in use
	usedForwards      int
	unresolved        []*ir.Instr // these hold forwards
	unresolvedRecords []*ir.DebugRecord
}

// forward stands in for a value that is used before its definition.
type forward struct {
	ir.Value
	typ     *ir.Type
	id, pos uint64
}

func (f *forward) Type() *ir.Type { return f.typ }

func (d *decoder) nextValueID() uint64 { return uint64(len(d.globalValues) + len(d.values)) }

func (d *decoder) valueAt(id uint64) ir.Value {
	if local := id - uint64(len(d.globalValues)); local < uint64(len(d.values)) {
		return d.values[local]
	}
	return lookup(&d.record, d.globalValues, id, "value")
}

// absolute returns the ID that lies a distance back from the next. Distances wrap around at 32 bits.
func (d *decoder) absolute(distance uint64) uint64 { return uint64(uint32(d.nextValueID() - distance)) }

// typedOperand reads a value, which its type follows if it is not defined yet.
func (d *decoder) typedOperand() ir.Value {
	distance := d.next()
	if n := uint64(len(d.values)); distance-1 < n {
		return d.values[n-distance]
	}
	id := d.absolute(distance)
	if id >= d.nextValueID() {
		return d.standIn(id, d.valueType())
	}
	return d.valueAt(id)
}

// operand reads a value of a known type.
func (d *decoder) operand(t *ir.Type) ir.Value { return d.operandAt(d.absolute(d.next()), t) }

func (d *decoder) operandAt(id uint64, t *ir.Type) ir.Value {
	if id >= d.nextValueID() {
		return d.standIn(id, t)
	}
	v := d.valueAt(id)
	d.checkType(v, t)
	return v
}

func (d *decoder) standIn(id uint64, t *ir.Type) ir.Value {
	if d.usedForwards == len(d.forwards) {
		d.forwards = append(d.forwards, &forward{Value: d.ctx.Bool(false)})
	}
	f := d.forwards[d.usedForwards]
	f.typ, f.id, f.pos = t, id, d.pos
	d.usedForwards++
	return f
}

func (d *decoder) block() *ir.Block { return lookup(&d.record, d.blocks, d.next(), "block") }

// blocksOf returns the blocks of any function, and makes them if need be.
func (d *decoder) blocksOf(def *definition) []*ir.Block {
	def.mu.Lock()
	defer def.mu.Unlock()
	if def.blocks != nil {
		return def.blocks
	}
	const minTerminatorBits = 3
	var buffer [1]uint64
	c := d.stream.Open(def.body)
	kind, fields := c.Next(buffer[:0])
	for kind == bitstream.SubBlock {
		kind, fields = c.Next(buffer[:0])
	}
	raise(c.Fault())
	if kind != bitstream.Record || c.Code != funcBlockCount || len(fields) == 0 ||
		fields[0] == 0 || fields[0] > def.body.Bits()/minTerminatorBits {
		raise(&bitstream.Fault{Pos: c.Start, Message: "a function does not start with a possible number of blocks"})
	}
	def.blocks = make([]*ir.Block, fields[0])
	def.fn.Reserve(len(def.blocks), 0, 0)
	for i := range def.blocks {
		def.blocks[i] = def.fn.AddBlock("")
	}
	return def.blocks
}

func (d *decoder) beginBody(def *definition) {
	def.mu.Lock()
	d.arena.Release(false)
	d.arena.Lend(def.fn)
	def.mu.Unlock()
	d.fn, d.blocks, d.finished = def.fn, d.blocksOf(def), 0
	d.values, d.metadata, d.locals, d.instrs = d.values[:0], d.metadata[:0], d.locals[:0], d.instrs[:0]
	d.bundles, d.waiting, d.lastLoc, d.sawComputed = nil, d.waiting[:0], nil, d.globalComputed
	d.usedForwards, d.unresolved, d.unresolvedRecords = 0, d.unresolved[:0], d.unresolvedRecords[:0]
	for _, param := range def.fn.Params() {
		d.values = append(d.values, param)
	}
}

func (d *decoder) readBody(def *definition) {
	d.beginBody(def)
	c := d.stream.Open(def.body)
	for kind := d.advance(&c); kind != bitstream.End; kind = d.advance(&c) {
		if kind == bitstream.SubBlock {
			d.readInnerBlock(c.Sub)
			continue
		}
		switch d.code {
		case funcLoc:
			d.lastLoc = d.location()
			d.locate()
		case funcSameLoc:
			d.locate()
		case funcDebugValue, funcDebugDeclare, funcDebugAssign, funcDebugPlainValue, funcDebugLabel, funcDebugDeclareValue:
			d.readDebugRecord()
		case funcBundle:
			d.readBundle()
		case funcBlockCount, funcAddressUsers:
			d.rest()
		default:
			d.readInstr()
		}
		d.end()
	}
	if d.finished < len(d.blocks) {
		d.fail("block %d of a function has no terminator", d.finished)
	}
	if d.resolveForwards(); d.sawComputed {
		expandComputed(d.fn)
	}
}

func (d *decoder) readInnerBlock(b bitstream.Block) {
	switch b.ID {
	case blockConstants:
		d.readConstants(b, &d.values)
	case blockMetadata:
		d.readFunctionMetadata(b)
	case blockNames:
		d.eachRecord(b, d.readName)
	case blockAttachments:
		d.eachRecord(b, d.readAttachments)
	}
}

func (d *decoder) readInstr() {
	if d.finished == len(d.blocks) {
		d.fail("an instruction follows the last block of its function")
	}
	forwards := d.usedForwards
	in := d.operation()
	if d.instrs = append(d.instrs, in); d.bundles != nil {
		d.fail("an operand bundle is not followed by a call")
	}
	if in == nil {
		return
	}
	d.blocks[d.finished].Append(in)
	for _, r := range d.waiting {
		d.addRecord(in, r)
	}
	d.waiting = d.waiting[:0]
	if d.usedForwards > forwards {
		d.unresolved = append(d.unresolved, in)
	}
	if !in.Type().IsVoid() {
		d.values = append(d.values, in)
	}
	if in.Op().IsTerminator() {
		d.finished++
	}
}

func (d *decoder) resolveForwards() {
	for _, f := range d.forwards[:d.usedForwards] {
		d.pos = f.pos
		d.checkType(d.valueAt(f.id), f.typ)
	}
	for _, in := range d.unresolved {
		for i, v := range in.Operands() {
			if f, ok := v.(*forward); ok {
				in.SetOperand(i, d.valueAt(f.id))
			}
		}
	}
	for _, r := range d.unresolvedRecords {
		for i := range r.NumOperands() {
			if f, ok := r.Operand(i).(*forward); ok {
				r.SetOperand(i, d.describable(d.valueAt(f.id)))
			}
		}
	}
}

func (d *decoder) readName() {
	var named ir.Local
	switch d.code {
	case nameOfValue:
		named, _ = d.valueAt(d.next()).(ir.Local)
	case nameOfBlock:
		named = d.block()
	default:
		d.unknown("symbol record", d.code)
	}
	if named == nil {
		d.fail("a function names a value that is not its own")
	}
	name := d.text(d.rest())
	d.checkName(name)
	named.SetName(name)
}

// maxAttachments bounds the time to set them, which grows with their square.
const maxAttachments = 100

// readAttachments reads those of an instruction, whose number comes first, or else of the function.
func (d *decoder) readAttachments() {
	if d.code != mdAttachment {
		d.unknown("attachment record", d.code)
	}
	if len(d.fields)%2 == 0 {
		for d.more() {
			d.fn.AddMetadata(d.attachment())
		}
		return
	}
	in := lookup(&d.record, d.instrs, d.next(), "instruction")
	for in != nil && d.more() {
		kind, node := d.attachment()
		if kind == "tbaa" {
			node = upgrade.TBAATag(d.module, node)
		}
		in.SetMetadata(kind, node)
		count := 0
		for range in.Attachments() {
			count++
		}
		if count > maxAttachments {
			d.fail("an instruction has more attachments than the limit of %d", maxAttachments)
			return
		}
	}
}
