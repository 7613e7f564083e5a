package bitcode

import (
	"math"

	"github.com/loopopt/loopopt/ir"
)

var (
	compositeIdentifier = ir.DICompositeType.FieldByName("identifier").Index
	fileChecksum        = ir.DIFile.FieldByName("checksum")
)

// defineNode gives a node the contents of the current record.
func (d *decoder) defineNode(md *ir.Metadata) {
	if d.code == mdTuple || d.code == mdDistinctTuple {
		d.refs = d.refs[:0]
		d.appendRefs()
		d.draft.Define(md, ir.MetadataTuple, d.code == mdDistinctTuple, d.refs, nil)
		return
	}
	layout, head := layoutsByCode[d.code], d.next()
	d.refs, d.nums = append(d.refs[:0], make([]*ir.Metadata, layout.kind.NumRefs())...), append(d.nums[:0], layout.defaults...)
	known := 1 | layout.sizeBit
	if layout.flag != nil {
		d.nums[layout.flag.Index], known = head>>1&1, known|2
	}
	if head&^known|layout.mark != layout.version {
		d.unknown("version of "+layout.kind.String()+":", head>>1)
	}
	d.readSlots(layout, head&layout.sizeBit != 0)
	d.end()
	distinct := head&1 != 0
	switch layout.kind {
	case ir.DICompileUnit, ir.DIAssignID:
		distinct = true
	case ir.DIFile:
		if !fileChecksum.Applies(d.nums) {
			d.refs[fileChecksum.Index] = nil
		}
	case ir.DICompositeType: // LLVM's opt keeps one node for each identifier, and makes that distinct
		distinct = distinct || d.refs[compositeIdentifier] != nil
	}
	d.draft.Define(md, layout.kind, distinct, d.refs, d.nums)
	d.sawDebugInfo = true
}

func (d *decoder) readSlots(layout *nodeLayout, sizesAreRefs bool) {
	var width uint64
	for i := range layout.slots {
		s := &layout.slots[i]
		if !d.more() && i >= layout.required {
			return
		}
		switch f := s.field; s.form {
		case slotRef:
			d.refs[f.Index] = d.fieldRef(f, d.next())
		case slotNonNull:
			d.refs[f.Index] = d.node()
		case slotNumber:
			d.setNumber(f, d.next())
		case slotSize:
			if v := d.next(); sizesAreRefs {
				d.refs[f.Index] = d.fieldRef(f, v)
			} else if v != 0 {
				d.refs[f.Index] = d.module.MetadataValue(ir.NewInt(d.ctx.Int(64), int64(v)))
			}
		case slotWidth:
			width = d.next()
		case slotWords:
			d.refs[f.Index] = d.wideNumber(width, d.rest())
		case slotWide:
			v := d.next()
			d.refs[f.Index] = d.wideNumber(v&math.MaxUint32, d.take(v>>32))
		case slotMoreRefs:
			d.appendRefs()
		case slotMoreNums:
			d.nums = append(d.nums, d.rest()...)
		default:
			d.unpack(s, d.next())
		}
	}
}

// unpack reads a number that does not simply hold one field's value.
func (d *decoder) unpack(s *slot, v uint64) {
	switch s.form {
	case slotOptional:
		d.setNumber(s.field, v-1)
	case slotEnumKind:
		if v != math.MaxUint32 {
			d.setNumber(s.field, v)
		}
	case slotLanguage:
		if v&versionedLanguage != 0 {
			d.setNumber(s.more[0], v&^versionedLanguage)
		} else {
			d.setNumber(s.field, v)
		}
	case slotPtrAuth:
		d.setNumber(s.field, v&(1<<ptrAuthShifts[1]-1))
		for i, f := range s.more {
			d.setNumber(f, v>>ptrAuthShifts[i+1]&f.Max)
		}
	}
}

func (d *decoder) setNumber(f *ir.Field, v uint64) {
	if f.Class == ir.FieldSigned {
		v = uint64(int32(v))
	} else if v > f.Max && v != f.Default {
		d.fail("%d is too large for the field '%s'"+versionHint, v, f.Name)
	}
	d.nums[f.Index] = v
}

func (d *decoder) wideNumber(width uint64, words []uint64) *ir.Metadata {
	t := d.ctx.Int(d.intWidth(width))
	return d.module.MetadataValue(ir.NewBits(t, decodeWide(t.Width(), words)))
}

func (d *decoder) appendRefs() {
	for _, id := range d.rest() {
		var ref *ir.Metadata
		if id != 0 {
			ref = d.sharedEntry(id - 1).md
		}
		d.refs = append(d.refs, ref)
	}
}

func (d *decoder) sharedEntry(id uint64) *metadataEntry {
	entry := d.metadataAt(id)
	if entry.md == nil {
		d.fail("a metadata node refers to a local value")
	}
	return entry
}

// fieldRef returns what a field holds, given an ID plus one.
func (d *decoder) fieldRef(f *ir.Field, id uint64) *ir.Metadata {
	if id == 0 {
		return nil
	}
	entry := d.sharedEntry(id - 1)
	switch {
	case f.Class == ir.FieldSize && entry.class == classZero:
		return nil
	case f.Class != ir.FieldString || entry.class == classString:
	case entry.class != classEmptyString:
		d.fail("the field '%s' does not hold a string", f.Name)
	case !f.KeepEmpty:
		return nil
	}
	return entry.md
}
