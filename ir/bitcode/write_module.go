package bitcode

import (
	"encoding/binary"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// writeHead writes the file up to the nodes in the module's metadata block, and returns the string table.
func (e *encoder) writeHead() []byte {
	m, out := e.module, e.out
	out.Fixed(uint64(binary.LittleEndian.Uint32([]byte(magic))), 32)
	out.Enter(bitstream.NewDialect(blockIdentification))
	out.TextRecord(identProducer, producer)
	out.Record(identEpoch, 0)
	out.Exit()

	out.Enter(e.moduleBlock)
	out.Record(moduleVersion, formatVersion)
	out.BlockInfo(e.constantBlock, e.functionBlock, e.nameBlock, e.attachmentBlock)
	e.writeTypes()
	e.writeAttrs()
	for code, text := range []string{moduleTriple: m.Triple, moduleDataLayout: m.DataLayout().String(), moduleAsm: m.Asm} {
		if text != "" {
			out.TextRecord(uint64(code), text)
		}
	}
	out.TextRecord(moduleSourceFile, m.SourceFilename)
	e.writeTexts(moduleSection, e.sections.items)
	e.writeTexts(moduleGC, e.collectors.items)
	globals := globalWriter{encoder: e}
	globals.write()
	writeConstants(e, e.constants.items, e.sharedID)

	out.Enter(bitstream.NewDialect(blockMetadataKinds))
	for id, kind := range e.kinds.items {
		out.TextRecord(mdKind, kind, uint64(id))
	}
	out.Exit()
	e.writeTextBlock(blockBundleTags, e.bundleTags.items)
	e.writeTextBlock(blockSyncScopes, e.syncScopes.items)
	e.beginMetadata()
	return globals.names
}

func (e *encoder) writeTexts(code uint64, texts []string) {
	for _, text := range texts {
		e.out.TextRecord(code, text)
	}
}

func (e *encoder) writeTextBlock(id uint64, texts []string) {
	e.out.Enter(bitstream.NewDialect(id))
	e.writeTexts(stringListEntry, texts)
	e.out.Exit()
}

func (e *encoder) addTypeID(t *ir.Type) { e.fields = append(e.fields, e.typeID(t)) }

func (e *encoder) addTypeIDs(types []*ir.Type) {
	for _, t := range types {
		e.addTypeID(t)
	}
}

func (e *encoder) writeTypes() {
	e.out.Enter(e.typeBlock)
	e.out.Record(typeCount, uint64(len(e.types)))
	for _, t := range e.types {
		if t.Name() != "" {
			e.out.TextRecord(typeName, t.Name())
		}
		e.emit(e.typeRecord(t))
	}
	e.out.Exit()
}

func (e *encoder) typeRecord(t *ir.Type) (code uint64) {
	switch t.Kind() {
	case ir.TypeInt:
		e.add(uint64(t.Width()))
		return typeInt
	case ir.TypePointer:
		e.add(uint64(t.AddrSpace()))
		return typePointer
	case ir.TypeArray:
		e.add(t.Len(), e.typeID(t.Elem()))
		return typeArray
	case ir.TypeVector:
		e.add(t.Len(), e.typeID(t.Elem()), packBools(t.IsScalable()))
		return typeVector
	case ir.TypeFunc:
		e.add(packBools(t.IsVariadic()), e.typeID(t.Result()))
		e.addTypeIDs(t.Params())
		return typeFunc
	case ir.TypeTarget:
		e.add(uint64(len(t.Params())))
		e.addTypeIDs(t.Params())
		for _, n := range t.IntParams() {
			e.add(uint64(n))
		}
		return typeTarget
	case ir.TypeStruct:
		e.add(packBools(t.IsPacked()))
		switch e.addTypeIDs(t.Fields()); {
		case t.IsOpaque():
			return typeOpaque
		case t.IsIdentified():
			return typeNamedStruct
		}
		return typeStruct
	}
	return simpleTypeCodes[t.Kind()]
}

func (e *encoder) writeAttrs() {
	e.out.Enter(bitstream.NewDialect(blockAttrGroups, abbrev(attrGroupEntry, vbr6, literal(attrOnFunction), array, vbr8)))
	for i, group := range e.attrGroups.items {
		e.add(uint64(i+1), uint64(group.position))
		for _, attr := range group.set.All() {
			e.addAttr(attr)
		}
		e.emit(attrGroupEntry)
	}
	e.out.Exit()
	e.out.Enter(bitstream.NewDialect(blockAttrLists))
	for _, list := range e.attrLists.items {
		for _, group := range groupsOf(list, make([]attrGroup, 0, 16)) {
			e.add(e.attrGroups.numbers[group])
		}
		e.emit(attrListEntry)
	}
	e.out.Exit()
}

func (e *encoder) addAttr(attr ir.Attr) {
	if attr.Kind == ir.AttrString {
		e.addStringAttr(attr)
		return
	}
	form := attrForm(attr.Kind)
	switch e.add(form, uint64(attr.Kind.Info().Code)); form {
	case attrType:
		e.addTypeID(attr.Type)
	case attrInt:
		e.add(attr.Int | packBools(attr.Kind == ir.AttrMemory)*memoryVersion<<memoryVersionShift)
	case attrRangeList:
		e.add(uint64(len(attr.Bounds) / 2))
		fallthrough
	case attrRange:
		e.add(uint64(attr.Bounds[0].Width()))
		for pair := range slices.Chunk(attr.Bounds, 2) {
			e.fields = appendRange(e.fields, pair[0], pair[1])
		}
	}
}

func (e *encoder) addStringAttr(attr ir.Attr) {
	form, texts := uint64(attrKeyValue), []string{attr.Key, attr.Value}
	if attr.Value == "" {
		form, texts = attrKey, texts[:1]
	}
	e.add(form)
	for _, text := range texts {
		start := len(e.fields)
		if e.addText(text); slices.Contains(e.fields[start:], 0) {
			refuse("the attribute %q holds a zero byte", attr.Key)
		}
		e.add(0)
	}
}
