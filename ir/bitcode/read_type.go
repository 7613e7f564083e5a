package bitcode

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// maxTypeParts bounds the size of a type as it is written out, which can double with each record.
const maxTypeParts = 1 << 24

// typeReader reads the table of types.
type typeReader struct {
	*decoder
	shapes  []typeShape // by ID
	shape   typeShape   // of the type being read
	members []*ir.Type
	name    string
}

type typeShape struct {
	depth, parts int
	pointee      uint64 // the ID plus one of what a typed pointer points to
}

func (d *decoder) typeAt(id uint64) *ir.Type {
	if id >= uint64(len(d.types)) || d.types[id] == nil {
		d.fail("type %d is not defined", id)
	}
	return d.types[id]
}

func (d *decoder) typ() *ir.Type { return d.typeAt(d.next()) }

// valueType reads a type that instructions and constants can have.
func (d *decoder) valueType() *ir.Type {
	t := d.typ()
	if t.IsVoid() || !typing.CanReturn(t) {
		d.fail("no value can have the type %s", describe(t))
	}
	return t
}

func (d *decoder) signature() *ir.Type {
	t := d.typ()
	if t.Kind() != ir.TypeFunc {
		d.fail("expected a function type, not %s", describe(t))
	}
	return t
}

func (d *decoder) addrSpace(v uint64) uint32 {
	return upTo(&d.record, v, uint32(typing.MaxAddrSpace), "address space")
}

// readTypes makes the identified structs first, as only they may be used before their definition.
func (d *decoder) readTypes(b bitstream.Block) {
	r, id := typeReader{decoder: d}, len(d.types)
	d.eachRecord(b, func() {
		switch d.code {
		case typeCount:
		case typeName:
			r.name = d.text(d.rest())
			d.checkName(r.name)
		case typeOpaque, typeNamedStruct:
			d.types, r.name = append(d.types, d.ctx.NewStruct(r.name)), ""
		case typeTarget:
			d.types, r.name = append(d.types, nil), ""
		default:
			d.types = append(d.types, nil)
		}
	})
	r.shapes = make([]typeShape, len(d.types))
	d.eachRecord(b, func() {
		switch d.code {
		case typeCount:
		case typeName:
			r.name = d.text(d.rest())
		default:
			r.define(uint64(id))
			id++
		}
	})
	if t := typing.Recursive(d.ctx, d.types); t != nil {
		d.fail("the type %s holds itself", describe(t))
	}
}

func (r *typeReader) define(id uint64) {
	r.shape = typeShape{parts: 1}
	switch r.code {
	case typeOpaque:
		r.name = ""
	case typeNamedStruct:
		r.types[id].SetBody(r.next() != 0, r.fieldTypes()...)
		r.name = ""
	default:
		r.types[id] = r.literal(id)
		r.shapes[id] = r.shape
		r.end()
	}
}

// part returns a type that the one being read is made of.
func (r *typeReader) part(id uint64) *ir.Type {
	t := r.typeAt(id)
	r.shape.depth = max(r.shape.depth, r.shapes[id].depth+1)
	if r.shape.parts += r.shapes[id].parts; r.shape.depth > typing.MaxNesting || r.shape.parts > maxTypeParts {
		r.fail("a type is beyond the limits of %d levels and %d parts", typing.MaxNesting, maxTypeParts)
	}
	return t
}

func (r *typeReader) member(container ir.TypeKind) *ir.Type {
	t := r.part(r.next())
	if !typing.CanHold(container, t) {
		r.fail("invalid %s element type %s", container, describe(t))
	}
	return t
}

func (r *typeReader) fieldTypes() []*ir.Type {
	for r.members = r.members[:0]; r.more(); {
		r.members = append(r.members, r.member(ir.TypeStruct))
	}
	return r.members
}

func (r *typeReader) literal(id uint64) *ir.Type {
	switch ctx := r.ctx; r.code {
	case typeInt:
		return ctx.Int(r.intWidth(r.next()))
	case typePointer:
		return ctx.PtrIn(r.addrSpace(r.next()))
	case typeOldPointer:
		r.shape.pointee = r.next() + 1
		return ctx.PtrIn(r.addrSpace(r.optional()))
	case typeOldMMX:
		return ctx.Vector(1, ctx.Int(64))
	case typeArray:
		return ctx.Array(r.next(), r.member(ir.TypeArray))
	case typeVector:
		n, elem := r.next(), r.member(ir.TypeVector)
		if n == 0 || n > math.MaxUint32 {
			r.fail("a vector cannot have %d elements", n)
		}
		if r.optional() != 0 {
			return ctx.ScalableVector(n, elem)
		}
		return ctx.Vector(n, elem)
	case typeStruct:
		if r.next() != 0 {
			return ctx.PackedStruct(r.fieldTypes()...)
		}
		return ctx.Struct(r.fieldTypes()...)
	case typeFunc:
		return r.function(id)
	case typeTarget:
		return r.target()
	}
	kind := slices.Index(simpleTypeCodes, r.code)
	if kind < 0 {
		r.unknown("type record", r.code)
	}
	return r.ctx.Simple(ir.TypeKind(kind))
}

func (d *decoder) intWidth(width uint64) int {
	if width == 0 || width > ir.MaxIntWidth {
		d.fail("an integer cannot have %d bits", width)
	}
	return int(width)
}

func (r *typeReader) function(id uint64) *ir.Type {
	variadic, result := r.next() != 0, r.part(r.next())
	if !typing.CanReturn(result) {
		r.fail("a function cannot return %s", describe(result))
	}
	r.members = r.members[:0]
	for _, param := range r.rest() {
		t := r.part(param)
		if t.IsVoid() || t.Kind() == ir.TypeFunc {
			r.fail("a parameter cannot have the type %s", describe(t))
		}
		if r.members = append(r.members, t); r.shapes[param].pointee != 0 {
			r.pointees[id] = lookupOptional(&r.record, r.types, r.shapes[param].pointee, "type")
		}
	}
	if variadic {
		return r.ctx.VariadicFunc(result, r.members...)
	}
	return r.ctx.Func(result, r.members...)
}

func (r *typeReader) target() *ir.Type {
	name := r.name
	r.name, r.members = "", r.members[:0]
	for _, param := range r.take(r.next()) {
		r.members = append(r.members, r.part(param))
	}
	var ints []uint32
	for r.more() {
		ints = append(ints, r.uint32())
	}
	return r.ctx.Target(name, r.members, ints)
}
