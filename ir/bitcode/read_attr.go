package bitcode

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

var attrKindsByCode = func() (kinds [256]ir.AttrKind) {
	for kind := ir.AttrKind(1); kind < ir.AttrString; kind++ {
		kinds[kind.Info().Code] = kind
	}
	return kinds
}()

// oldMemoryAttrs holds, by number, the function attributes that the memory attribute replaced.
var oldMemoryAttrs = map[uint64]string{
	20: "readnone", 21: "readonly", 45: "argmemonly", 49: "inaccessiblememonly", 50: "inaccessiblemem_or_argmemonly",
	52: "writeonly",
}

// attrGroup is the attributes of one position.
type attrGroup struct {
	position uint32
	set      *ir.AttrSet
}

// attrList is made into an ir.AttrList by its first user, which shows that it has that many parameters.
type attrList struct {
	groups []attrGroup
	params uint32
	made   atomic.Pointer[ir.AttrList]
}

func (d *decoder) readAttrGroup() {
	if d.code != attrGroupEntry {
		d.unknown("attribute record", d.code)
	}
	id, position := d.next(), d.uint32()
	anything := ir.Everywhere(ir.ReadsWrites)
	attrs, effects := make([]ir.Attr, 0, 32), anything
	for d.more() {
		switch form := d.next(); {
		case form == attrKey:
			attrs = append(attrs, ir.StringAttr(d.terminatedText(), ""))
		case form == attrKeyValue:
			attrs = append(attrs, ir.StringAttr(d.terminatedText(), d.terminatedText()))
		case form == attrPlain && position == attrOnFunction && d.more() && oldMemoryAttrs[d.fields[0]] != "":
			allowed, _ := upgrade.MemoryAttr(oldMemoryAttrs[d.next()])
			effects &= allowed
		case form == attrInt && len(d.fields) >= 2 && d.fields[1] == 0 && isAbsentAtZero(d.fields[0]):
			d.take(2)
		default:
			attrs = append(attrs, d.keywordAttr(form, d.next()))
		}
	}
	if effects != anything {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects)})
	}
	d.attrGroups[id] = attrGroup{position, upgrade.FnAttrs(d.ctx, d.ctx.AttrSet(attrs...))}
}

// isAbsentAtZero reports whether the attribute with a number says nothing when its argument is 0.
func isAbsentAtZero(code uint64) bool {
	return slices.ContainsFunc([]ir.AttrKind{
		ir.AttrAlign, ir.AttrAlignStack, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrUWTable, ir.AttrNoFPClass,
	}, func(kind ir.AttrKind) bool { return uint64(kind.Info().Code) == code })
}

func (d *decoder) terminatedText() string {
	chars := d.take(uint64(slices.Index(d.fields, 0)))
	if slices.ContainsFunc(chars, func(c uint64) bool { return c > 0xff }) {
		d.fail("a character of an attribute does not fit a byte")
	}
	d.next()
	return d.text(chars)
}

func (d *decoder) keywordAttr(form, code uint64) ir.Attr {
	const asyncUnwindTable = 2
	if form == attrPlain && code == attrOldNoCapture {
		return ir.Attr{Kind: ir.AttrCaptures}
	}
	if code >= uint64(len(attrKindsByCode)) || attrKindsByCode[code] == 0 {
		d.unknown("attribute", code)
	}
	attr := ir.Attr{Kind: attrKindsByCode[code]}
	switch {
	case form == attrPlain && attr.Kind == ir.AttrUWTable:
		attr.Int = asyncUnwindTable
	case form != attrForm(attr.Kind):
		d.fail("the attribute '%s' has the wrong kind of argument"+versionHint, attr.Kind)
	case form == attrType:
		if attr.Type = d.typ(); attr.Type.IsVoid() {
			d.fail("the attribute '%s' cannot have the type void", attr.Kind)
		}
	case form == attrInt:
		attr.Int = d.attrNumber(attr.Kind)
	case form == attrRange:
		if attr.Bounds = d.bounds(d.intWidth(d.next())); attr.Bounds[0] == attr.Bounds[1] && !attr.Bounds[0].IsZero() {
			d.fail("a range attribute has equal bounds")
		}
	case form == attrRangeList:
		d.rangeList(&attr)
	}
	return attr
}

func (d *decoder) rangeList(attr *ir.Attr) {
	count, width := d.next(), d.next()
	valid := count > 0 && width == 64
	for ; valid && count > 0; count-- {
		for _, bound := range d.bounds(64) {
			valid = valid && (attr.Bounds == nil || attr.Bounds[len(attr.Bounds)-1].SCmp(bound) < 0)
			attr.Bounds = append(attr.Bounds, bound)
		}
	}
	if !valid {
		d.fail("the ranges of '%s' must be ordered, apart and not empty", attr.Kind)
	}
}

func (d *decoder) attrNumber(kind ir.AttrKind) uint64 {
	v, valid := d.next(), true
	switch kind {
	case ir.AttrAlign, ir.AttrAlignStack:
		valid = bits.OnesCount64(v) == 1 && v <= maxAlign
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		valid = v != 0
	case ir.AttrUWTable:
		valid = v == 1 || v == 2
	case ir.AttrAllocKind:
		valid = v != 0 && v < 1<<6
	case ir.AttrNoFPClass:
		valid = v != 0 && v < 1<<10
	case ir.AttrCaptures: // four pairs of bits, in which the higher implies the lower
		valid = v < 1<<8 && v>>1&^v&0x55 == 0
	case ir.AttrMemory:
		if v>>memoryVersionShift == 0 { // errno, whose bits these now are, was part of the other memory
			v |= v >> (2 * ir.ErrnoMemory) << (2 * ir.OtherMemory)
		} else {
			v ^= memoryVersion << memoryVersionShift
		}
		valid = v <= uint64(ir.Everywhere(ir.ReadsWrites))
	}
	if !valid {
		d.unknown("argument of '"+kind.String()+"':", v)
	}
	return v
}

func (d *decoder) readAttrList() {
	if d.code != attrListEntry {
		d.unknown("attribute record", d.code)
	}
	list := &attrList{groups: make([]attrGroup, len(d.fields))}
	for i, id := range d.rest() {
		group, defined := d.attrGroups[id]
		if !defined {
			d.fail("attribute group %d is not defined", id)
		}
		if list.groups[i] = group; group.position != attrOnFunction {
			list.params = max(list.params, group.position)
		}
	}
	d.attrLists = append(d.attrLists, list)
}

// attrs returns the attributes of something with that many parameters, given their ID plus one.
func (d *decoder) attrs(id uint64, params int) *ir.AttrList {
	list := lookupOptional(&d.record, d.attrLists, id, "attribute list")
	if list == nil {
		return nil
	}
	if uint64(list.params) > uint64(params) {
		d.fail("there are attributes for parameter %d of %d", list.params, params)
	}
	made := list.made.Load()
	if made == nil {
		sets := make([]*ir.AttrSet, 2+list.params)
		for _, group := range list.groups {
			at := group.position + 1 // attrOnFunction wraps around to 0
			sets[at] = d.merged(sets[at], group.set)
		}
		made = d.ctx.AttrList(sets[0], sets[1], sets[2:]...)
		list.made.Store(made)
	}
	return made
}

// variableAttrs returns the function attributes of a list, which are all that a variable takes from it.
func (d *decoder) variableAttrs(id uint64) (set *ir.AttrSet) {
	if list := lookupOptional(&d.record, d.attrLists, id, "attribute list"); list != nil {
		for _, group := range list.groups {
			if group.position == attrOnFunction {
				set = d.merged(set, group.set)
			}
		}
	}
	return set
}

// merged joins two groups that a list gives for one position.
func (d *decoder) merged(first, second *ir.AttrSet) *ir.AttrSet {
	if first == nil {
		return second
	}
	return first.With(d.ctx, second.All()...)
}
