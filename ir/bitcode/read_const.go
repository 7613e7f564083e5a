package bitcode

import (
	"encoding/binary"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// constantState is a worker's memory for one block of constants. Those that are made of others may
// refer forwards, so they wait as compounds until the block has been read.
type constantState struct {
	table       *[]ir.Value // that the block appends to
	firstID     uint64      // of the block
	compoundOf  []int32     // by ID less firstID: an index into compounds, or -1
	compounds   []compound
	saved       []uint64 // the compounds' fields
	building    *compound
	nesting     int
	sawComputed bool
}

type compound struct {
	record
	typ     *ir.Type
	index   int // in the table
	depth   int
	started bool
}

func (d *decoder) readConstants(b bitstream.Block, table *[]ir.Value) {
	d.table, d.firstID, d.building, d.nesting = table, d.nextValueID(), nil, 0
	d.compoundOf, d.compounds, d.saved = d.compoundOf[:0], d.compounds[:0], d.saved[:0]
	t := d.ctx.Int(32)
	d.eachRecord(b, func() {
		if d.code == constSetType {
			t = d.valueType()
			return
		}
		index, v := -1, d.plainConstant(t)
		if v == nil {
			d.saved = append(d.saved, d.fields...)
			d.fields = d.saved[len(d.saved)-len(d.fields):]
			index, d.compounds = len(d.compounds), append(d.compounds, compound{record: d.record, typ: t, index: len(*table)})
		}
		*table, d.compoundOf = append(*table, v), append(d.compoundOf, int32(index))
	})
	for i := range d.compounds {
		if c := &d.compounds[i]; !c.started {
			d.build(c)
		}
	}
}

func (d *decoder) build(c *compound) {
	outer, user := d.record, d.building
	d.record, d.building, c.started = c.record, c, true
	d.nesting++
	d.checkNesting(d.nesting)
	v := d.compoundConstant(c.typ)
	d.end()
	d.checkType(v, c.typ)
	d.nesting--
	(*d.table)[c.index], d.record, d.building = v, outer, user
}

func (d *decoder) checkNesting(depth int) {
	if depth > typing.MaxNesting {
		d.fail("constants are nested deeper than the limit of %d", typing.MaxNesting)
	}
}

// part reads the ID of a constant that the one being built is made of.
func (d *decoder) part() ir.Value {
	id := d.next()
	if at := id - d.firstID; at < uint64(len(d.compoundOf)) && d.compoundOf[at] >= 0 {
		c := &d.compounds[d.compoundOf[at]]
		if !c.started {
			d.build(c)
		} else if (*d.table)[c.index] == nil {
			d.fail("a constant is made of itself")
		}
		d.building.depth = max(d.building.depth, c.depth+1)
		d.checkNesting(d.building.depth)
	}
	v := d.valueAt(id)
	if _, old := v.(*computed); !old {
		d.constant(v)
	}
	return v
}

// typedPart reads a type, which says nothing new, and a part.
func (d *decoder) typedPart() ir.Value {
	d.next()
	return d.part()
}

// constant requires v to be one.
func (d *decoder) constant(v ir.Value) ir.Constant {
	c, ok := v.(ir.Constant)
	if ok {
		return c
	}
	if old, ok := v.(*computed); ok {
		d.fail("%s is no longer a constant expression, and there is no function here to compute it", old.cause())
	}
	d.fail("expected a constant")
	return nil
}

func (d *decoder) requireType(valid bool, t *ir.Type) {
	if !valid {
		d.fail("a constant with code %d cannot have the type %s", d.code, describe(t))
	}
}

// plainConstant returns nil for a constant that is made of others.
func (d *decoder) plainConstant(t *ir.Type) ir.Value {
	switch scalar := t.Scalar(); d.code {
	case constNull:
		d.requireType(!t.IsOpaque() && t.Kind() != ir.TypeX86AMX, t)
		return ir.Zero(t)
	case constUndef:
		return ir.Undef(t)
	case constPoison:
		return ir.Poison(t)
	case constInt:
		d.requireType(scalar.IsInt(), t)
		return ir.NewInt(t, decodeSigned(d.next()))
	case constWideInt:
		d.requireType(scalar.IsInt(), t)
		return ir.NewBits(t, decodeWide(scalar.Width(), d.rest()))
	case constFloat:
		d.requireType(scalar.IsFloat(), t)
		return ir.NewBits(t, d.floatBits(scalar))
	case constString, constData:
		return d.data(t, d.rest())
	case constCString:
		return d.data(t, append(d.rest(), 0))
	case constInlineAsm:
		asm := ir.Asm{Signature: d.signature()}
		bits := upTo(&d.record, d.next(), uint8(15), "set of assembly flags")
		asm.SideEffect, asm.AlignStack, asm.IntelDialect, asm.Unwind = bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0
		asm.Text = d.text(d.take(d.next()))
		asm.Constraints = d.text(d.take(d.next()))
		return ir.NewInlineAsm(asm)
	}
	return nil
}

func (d *decoder) floatBits(t *ir.Type) apint.Int {
	first := d.next()
	switch {
	case t.Width() <= 64:
		return apint.New(t.Width(), first)
	case t.Kind() == ir.TypeX86FP80: // the highest 64 bits come first
		return apint.FromWords(80, []uint64{first<<16 | d.next()&0xffff, first >> 48})
	}
	return apint.FromWords(128, []uint64{first, d.next()})
}

// data returns the array or vector of some numbers.
func (d *decoder) data(t *ir.Type, numbers []uint64) *ir.Const {
	d.requireType((t.Kind() == ir.TypeArray || t.IsVector() && !t.IsScalable()) && t.Len() == uint64(len(numbers)), t)
	width := t.Elem().Width()
	d.requireType(width == 8 || width == 16 || width == 32 || width == 64, t)
	switch {
	case t.IsVector():
		elems := make([]ir.Constant, len(numbers))
		for i, n := range numbers {
			elems[i] = ir.NewBits(t.Elem(), apint.New(width, n))
		}
		return ir.NewAggregate(t, elems...)
	case width == 8:
		return ir.NewData(t, d.text(numbers))
	}
	data := make([]byte, 0, len(numbers)*width/8+8)
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint64(data, n)[:len(data)+width/8]
	}
	return ir.NewData(t, borrow(data))
}

func (d *decoder) compoundConstant(t *ir.Type) ir.Value {
	switch d.code {
	case constAggregate:
		return d.aggregate(t)
	case constBlockAddress:
		f, _ := d.typedPart().(*ir.Function)
		def := d.definitionOf()[f]
		if def == nil {
			d.fail("blockaddress needs a function with a body")
		}
		return ir.BlockAddress(lookup(&d.record, d.blocksOf(def), d.next(), "block"))
	case constDSOLocal, constNoCFI:
		g, ok := d.typedPart().(ir.Global)
		switch {
		case ok && d.code == constNoCFI:
			return ir.NewWrapper(ir.ConstNoCFI, g)
		case !ok || g.ValueType().Kind() != ir.TypeFunc:
			d.fail("dso_local_equivalent and no_cfi need a function")
		}
		return ir.NewWrapper(ir.ConstDSOLocalEquivalent, g)
	case constOldPtrAuth, constPtrAuth:
		return d.signedPointer()
	}
	return d.expression(t)
}

func (d *decoder) aggregate(t *ir.Type) ir.Value {
	d.requireType((t.IsAggregate() && !t.IsOpaque() || t.IsVector() && !t.IsScalable()) && t.Len() == uint64(len(d.fields)), t)
	elems := make([]ir.Value, len(d.fields))
	for i := range elems {
		elems[i] = d.part()
		d.checkType(elems[i], t.At(uint64(i)))
	}
	if constants := asConstants(elems); constants != nil {
		return ir.NewAggregate(t, constants...)
	}
	return d.compute(t, &computed{operands: elems})
}

// asConstants returns nil if one of the values is no constant.
func asConstants(values []ir.Value) []ir.Constant {
	constants := make([]ir.Constant, len(values))
	for i, v := range values {
		c, ok := v.(ir.Constant)
		if !ok {
			return nil
		}
		constants[i] = c
	}
	return constants
}

func (d *decoder) signedPointer() *ir.Const {
	operands := []ir.Constant{4: ir.Zero(d.ctx.Ptr())}
	for i := range operands {
		if i < 4 || d.code == constPtrAuth {
			operands[i] = d.constant(d.part())
		}
	}
	key, _ := ir.IntValue(operands[1])
	discriminator, _ := ir.IntValue(operands[2])
	if key.Width() != 32 || discriminator.Width() != 64 ||
		!operands[0].Type().IsPointer() || !operands[3].Type().IsPointer() || !operands[4].Type().IsPointer() {
		d.fail("invalid operands for ptrauth")
	}
	return ir.NewWrapper(ir.ConstPtrAuth, operands...)
}
