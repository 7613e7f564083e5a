package bitcode

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// beginMetadata opens the module's metadata block and writes its strings.
func (e *encoder) beginMetadata() {
	e.out.Enter(e.metadataBlock)
	texts := e.metadata[orderStrings]
	if len(texts) == 0 {
		return
	}
	lengths, size := bitstream.NewWriter(nil), 0
	for _, md := range texts {
		lengths.VBR(uint64(len(md.Text())), 6)
		size += len(md.Text())
	}
	blob := slices.Concat(lengths.Pieces()...)
	offset := len(blob)
	blob = append(make([]byte, 0, offset+size), blob...)
	for _, md := range texts {
		blob = append(blob, md.Text()...)
	}
	e.out.BlobRecord(mdStrings, blob, uint64(len(texts)), uint64(offset))
}

// finishMetadata writes what refers to the nodes, and closes the block.
func (e *encoder) finishMetadata() {
	for _, named := range e.module.Named {
		e.out.TextRecord(mdName, named.Name)
		for _, md := range named.Nodes {
			e.add(e.metadataID(md))
		}
		e.emit(mdNamedNodes)
	}
	for id, g := range e.globals {
		if hasBody(g) {
			continue
		}
		e.add(uint64(id))
		if g.Attachments()(e.addAttachment); len(e.fields) > 1 {
			e.emit(mdGlobalAttachment)
		}
		e.fields = e.fields[:0]
	}
	e.out.Exit()
}

func (e *encoder) addAttachment(kind string, md *ir.Metadata) bool {
	e.add(e.kinds.numbers[kind]-1, e.metadataID(md))
	return true
}

func (e *encoder) writeNodes(nodes []*ir.Metadata) bitstream.Run {
	for _, md := range nodes {
		switch {
		case md.Kind() == ir.MetadataValue:
			e.out.Record(mdValue, e.typeID(md.Value().Type()), e.sharedID(md.Value()))
		case md.Kind() != ir.MetadataTuple:
			e.writeSpecialised(md)
		case md.IsDistinct():
			e.addRefs(md.Refs())
			e.emit(mdDistinctTuple)
		default:
			e.addRefs(md.Refs())
			e.emit(mdTuple)
		}
	}
	return e.out.Take()
}

func (e *encoder) addRefs(refs []*ir.Metadata) {
	for _, md := range refs {
		if md.IsDangling() {
			md = nil
		}
		e.fields = append(e.fields, e.ref(md))
	}
}

func (e *encoder) writeSpecialised(md *ir.Metadata) {
	layout, refs, nums := layoutsByKind[md.Kind()], md.Refs(), md.Nums()
	head := packBools(md.IsDistinct()) | layout.version | layout.sizeBit
	if layout.flag != nil {
		head |= nums[layout.flag.Index] << 1
	}
	e.add(head)
	for i := range layout.slots {
		switch s := &layout.slots[i]; s.form {
		case slotRef, slotSize:
			e.fields = append(e.fields, e.ref(refs[s.field.Index]))
		case slotNumber:
			e.fields = append(e.fields, nums[s.field.Index])
		case slotNonNull:
			e.add(e.metadataID(refs[s.field.Index]))
		case slotWidth:
			e.add(uint64(wideNumber(refs[s.field.Index]).Width()))
		case slotWords:
			e.fields = appendWide(e.fields, wideNumber(refs[s.field.Index]))
		case slotWide:
			v := wideNumber(refs[s.field.Index])
			words := appendWide(nil, v)
			e.add(uint64(len(words))<<32 | uint64(v.Width()))
			e.add(words...)
		case slotMoreRefs:
			e.addRefs(refs[layout.kind.NumRefs():])
		case slotMoreNums:
			e.add(nums...)
		default:
			e.add(s.pack(nums))
		}
	}
	e.emit(layout.code)
}

func wideNumber(md *ir.Metadata) apint.Int {
	if v, ok := ir.IntValue(md.Value()); ok {
		return v
	}
	return apint.Zero(64)
}

// pack is the inverse of decoder.unpack.
func (s *slot) pack(nums []uint64) (v uint64) {
	switch s.form {
	case slotOptional:
		return nums[s.field.Index] + 1
	case slotEnumKind:
		return nums[s.field.Index] & math.MaxUint32
	case slotLanguage:
		if name := nums[s.more[0].Index]; name != 0 {
			return name | versionedLanguage
		}
		return nums[s.field.Index]
	case slotPtrAuth:
		v = nums[s.field.Index]
		for i, f := range s.more {
			v |= nums[f.Index] << ptrAuthShifts[i+1]
		}
	}
	return v
}
