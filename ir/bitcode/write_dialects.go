package bitcode

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// dialects holds the abbreviations of a module, whose widths follow the sizes of its tables.
type dialects struct {
	moduleBlock, typeBlock, metadataBlock                                        *bitstream.Dialect
	constantBlock, functionBlock, nameBlock, localMetadataBlock, attachmentBlock *bitstream.Dialect
}

var (
	abbrev                        = bitstream.NewAbbrev
	fixed, literal                = bitstream.Fixed, bitstream.Literal
	array, char6, vbr6, vbr8, bit = bitstream.Array(), bitstream.Char6(), bitstream.VBR(6), bitstream.VBR(8), bitstream.Fixed(1)
)

// fieldUpTo returns the field for numbers up to a limit.
func fieldUpTo(limit uint64) bitstream.Field { return fixed(bits.Len64(limit | 1)) }

// textAbbrevs returns the abbreviations for a record that ends in text.
func textAbbrevs(code uint64, before ...bitstream.Field) (abbrevs []bitstream.Abbrev) {
	for _, char := range []bitstream.Field{char6, fixed(7), fixed(8)} {
		abbrevs = append(abbrevs, append(abbrev(code, before...), array, char))
	}
	return abbrevs
}

func newDialects(t *tables) *dialects {
	typ, value, md := fieldUpTo(uint64(len(t.types))), fieldUpTo(2*t.valueCount()), fieldUpTo(t.firstMetadata[orders])
	return &dialects{
		moduleBlock: bitstream.NewDialect(blockModule),
		typeBlock: bitstream.NewDialect(blockTypes, append(textAbbrevs(typeName),
			abbrev(typeFunc, bit, array, typ), abbrev(typeStruct, bit, array, typ), abbrev(typeNamedStruct, bit, array, typ),
			abbrev(typeArray, vbr8, typ))...),
		metadataBlock: metadataDialect(t, typ, value, md),
		constantBlock: bitstream.NewSharedDialect(blockConstants, append(textAbbrevs(constCString),
			abbrev(constSetType, typ), abbrev(constInt, vbr8), abbrev(constNull), abbrev(constAggregate, array, value),
			abbrev(constString, array, fixed(8)), abbrev(constCast, fixed(4), typ, value))...),
		functionBlock:      functionDialect(typ, value, md),
		nameBlock:          bitstream.NewSharedDialect(blockNames, append(textAbbrevs(nameOfValue, vbr8), textAbbrevs(nameOfBlock, vbr6)...)...),
		localMetadataBlock: bitstream.NewDialect(blockMetadata, abbrev(mdValue, typ, value)),
		attachmentBlock:    bitstream.NewSharedDialect(blockAttachments, abbrev(mdAttachment, vbr8, fieldUpTo(uint64(len(t.kinds.items))), md)),
	}
}

func functionDialect(typ, value, md bitstream.Field) *bitstream.Dialect {
	align, operator, flags := bitstream.VBR(4), fixed(4), bitstream.VBR(4)
	return bitstream.NewSharedDialect(blockFunction,
		abbrev(funcLoad, vbr6, typ, align, literal(0)),
		abbrev(funcStore, vbr6, vbr6, align, literal(0)),
		abbrev(funcGEP, fixed(3), typ, array, vbr6),
		abbrev(funcAlloca, typ, typ, value, fixed(7)),
		abbrev(funcBinary, vbr6, vbr6, operator),
		abbrev(funcBinary, vbr6, vbr6, operator, flags),
		abbrev(funcCast, vbr6, typ, operator),
		abbrev(funcCmp, vbr6, vbr6, fixed(6)),
		abbrev(funcExtractValue, vbr6, bitstream.VBR(3)),
		abbrev(funcPhi, typ, array, vbr6),
		abbrev(funcBr, vbr6),
		abbrev(funcBr, vbr6, vbr6, vbr6),
		abbrev(funcRet),
		abbrev(funcRet, vbr6),
		abbrev(funcUnreachable),
		abbrev(funcCall, vbr6, literal(callExplicitType), typ, value, array, vbr6),
		abbrev(funcInvoke, vbr6, literal(invokeExplicitType), vbr6, vbr6, typ, value, array, vbr6),
		abbrev(funcLoc, bitstream.VBR(7), bitstream.VBR(7), md, literal(0), literal(0)),
		abbrev(funcLoc, bitstream.VBR(7), bitstream.VBR(7), md, md, literal(0)),
		abbrev(funcLoc, bitstream.VBR(7), bitstream.VBR(7), md, vbr6, bit, vbr6, fixed(3)),
		abbrev(funcSameLoc),
		abbrev(funcDebugPlainValue, md, md, md, vbr6),
		abbrev(funcDebugValue, md, md, md, md),
		abbrev(funcDebugDeclare, md, md, md, md),
	)
}

// metadataDialect has an abbreviation for each kind of node that the module holds several of.
func metadataDialect(t *tables, typ, value, md bitstream.Field) *bitstream.Dialect {
	const worthwhile, samples = 4, 1024
	abbrevs := []bitstream.Abbrev{
		abbrev(mdStrings, vbr6, vbr6, bitstream.Blob()), abbrev(mdValue, typ, value), abbrev(mdTuple, array, md),
		abbrev(mdName, array, fixed(8)),
	}
	var byKind [len(layoutsByKind)][]*ir.Metadata
	for _, class := range t.metadata[orderDistinct:] {
		for i := 0; i < len(class); i += 1 + len(class)/samples {
			byKind[class[i].Kind()] = append(byKind[class[i].Kind()], class[i])
		}
	}
	for kind, nodes := range byKind {
		if layout := layoutsByKind[kind]; layout != nil && len(nodes) >= worthwhile {
			abbrevs = append(abbrevs, nodeAbbrev(layout, nodes, md))
		}
	}
	return bitstream.NewDialect(blockMetadata, abbrevs...)
}

// nodeAbbrev returns an abbreviation that fits all nodes of a layout, and is tight for the sample.
func nodeAbbrev(layout *nodeLayout, sample []*ir.Metadata, md bitstream.Field) bitstream.Abbrev {
	fields := []bitstream.Field{fixed(3)}
	for _, s := range layout.slots {
		field := vbr6
		switch s.form {
		case slotWide, slotWords, slotMoreRefs, slotMoreNums:
			return abbrev(layout.code, append(fields, array, vbr6)...)
		case slotRef, slotNonNull, slotSize, slotNumber:
			set := 0
			for _, node := range sample {
				if s.field.IsRef() && node.Ref(s.field.Index) != nil || !s.field.IsRef() && node.Nums()[s.field.Index] != 0 {
					set++
				}
			}
			if set == 0 {
				field = bitstream.VBR(2)
			} else if s.field.IsRef() && 2*set > len(sample) {
				field = md
			}
		}
		fields = append(fields, field)
	}
	return abbrev(layout.code, fields...)
}
