package text

import (
	"slices"

	"github.com/loopopt/loopopt/internal/dwarf"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// pushExpression reads a DIExpression onto the stack of numbers.
func (p *parser) pushExpression() {
	p.next()
	p.expect('(')
	for first := true; p.more(first, ')'); first = false {
		if p.tok != tokWord {
			p.numStack = append(p.numStack, p.parseUint64())
			continue
		}
		value, known := dwarf.Operations.Value(p.text)
		if !known {
			value, known = dwarf.Encodings.Value(p.text)
		}
		if !known {
			p.fail("invalid DWARF op '%s'", p.spelling())
		}
		p.numStack = append(p.numStack, value)
		p.next()
	}
}

// nodeLayout is what the parser works out once about a kind of node.
type nodeLayout struct {
	kind     ir.MetadataKind
	fields   []ir.Field
	defaults []uint64
	required uint64 // a bit for each position in fields
}

var nodeLayouts = func() map[string]*nodeLayout {
	layouts := map[string]*nodeLayout{}
	for kind := ir.DILocation; kind <= ir.GenericDINode; kind++ {
		layout := &nodeLayout{kind: kind, fields: kind.Fields(), defaults: make([]uint64, kind.NumNums())}
		for i, f := range layout.fields {
			if !f.IsRef() {
				layout.defaults[f.Index] = f.Default
			}
			if f.Required {
				layout.required |= 1 << i
			}
		}
		layouts[kind.String()] = layout
	}
	return layouts
}()

// find returns the position of a field, or -1. It looks from a position on first, as fields mostly come in order.
func (l *nodeLayout) find(name string, from int) int {
	for i := from; i < len(l.fields); i++ {
		if l.fields[i].Name == name {
			return i
		}
	}
	if from == 0 {
		return -1
	}
	return l.find(name, 0)
}

// has reports whether the set of positions holds a field.
func (l *nodeLayout) has(seen uint64, name string) bool { return seen>>l.find(name, 0)&1 != 0 }

// pushFieldsOfNode reads a specialised node onto the stacks of references and numbers.
func (p *parser) pushFieldsOfNode(distinct bool) (ir.MetadataKind, bool) {
	layout, start := nodeLayouts[p.text], p.start
	if layout == nil {
		if p.text == "DIArgList" {
			p.fail("!DIArgList can only be the location of a debug record")
		}
		p.fail("unknown kind of metadata node '%s'", p.spelling())
	}
	p.next()
	p.expect('(')
	kind, refBase, numBase := layout.kind, len(p.refStack), len(p.numStack)
	p.refStack = append(p.refStack, make([]*ir.Metadata, kind.NumRefs())...)
	p.numStack = append(p.numStack, layout.defaults...)
	seen, at, oldFlags := uint64(0), -1, uint64(dwarf.SubprogramDefinition)
	for first := true; p.more(first, ')'); first = false {
		pos, name := p.start, p.parseFieldName()
		if at = layout.find(name, at+1); at < 0 {
			if !p.parseUnlistedField(kind, name, &oldFlags) {
				p.failAt(pos, "invalid field '%s'", clip(name))
			}
			continue
		}
		if seen>>at&1 != 0 {
			p.failAt(pos, "field '%s' cannot be specified more than once", name)
		}
		seen |= 1 << at
		if f := &layout.fields[at]; f.IsRef() {
			ref := p.parseRefField(f)
			p.refStack[refBase+f.Index] = ref
		} else {
			p.numStack[numBase+f.Index] = p.parseNumField(f)
		}
	}
	if missing := layout.required &^ seen; missing != 0 {
		for i, f := range layout.fields {
			if missing>>i&1 != 0 {
				p.failAt(p.prevEnd-1, "missing required field '%s'", f.Name)
			}
		}
	}
	p.sawDebugInfo = true
	refs, nums := p.refStack[refBase:], p.numStack[numBase:]
	needsDistinct := kind == ir.DICompileUnit || kind == ir.DIAssignID
	switch kind {
	case ir.DISubprogram:
		if seen>>subprogramFlagsField&1 == 0 {
			nums[layout.fields[subprogramFlagsField].Index] = oldFlags
		}
		needsDistinct = nums[layout.fields[subprogramFlagsField].Index]&dwarf.SubprogramDefinition != 0
	case ir.DICompositeType: // LLVM's opt keeps one node for each identifier, and makes that distinct
		distinct = distinct || refs[kind.FieldByName("identifier").Index] != nil
	case ir.DICompileUnit:
		if layout.has(seen, "language") == layout.has(seen, "sourceLanguageName") {
			p.failAt(start, "!DICompileUnit requires exactly one of 'language' and 'sourceLanguageName'")
		}
	case ir.DIFile:
		if layout.has(seen, "checksumkind") != layout.has(seen, "checksum") {
			p.failAt(start, "'checksumkind' and 'checksum' must be provided together")
		}
	case ir.DIEnumerator:
		if value, _ := ir.IntValue(refs[kind.FieldByName("value").Index].Value()); value.IsNegative() && nums[0] != 0 {
			p.failAt(start, "unsigned enumerator with negative value")
		}
	}
	if needsDistinct && !distinct {
		p.failAt(start, "missing 'distinct', required for this !%s", kind)
	}
	return kind, distinct
}

var subprogramFlagsField = slices.IndexFunc(ir.DISubprogram.Fields(), func(f ir.Field) bool { return f.Name == "spFlags" })

var (
	booleans          = map[string]uint64{"false": 0, "true": 1}
	oldSubprogramBits = map[string]uint64{
		"isLocal": dwarf.SubprogramLocalToUnit, "isDefinition": dwarf.SubprogramDefinition, "isOptimized": dwarf.SubprogramOptimized,
	}
)

// parseUnlistedField reads the operands of a GenericDINode, or one of the fields that spFlags replaced.
func (p *parser) parseUnlistedField(kind ir.MetadataKind, name string, flags *uint64) bool {
	switch bit := oldSubprogramBits[name]; {
	case kind == ir.GenericDINode && name == "operands":
		p.pushTuple()
	case kind != ir.DISubprogram:
		return false
	case bit != 0:
		*flags = *flags&^bit | bit*parseKeyword(&p.lexer, booleans, "'true' or 'false'")
	case name != "virtuality":
		return false
	case p.tok == tokInt:
		*flags |= p.parseUint(2)
	default:
		virtuality, known := dwarf.Virtualities.Value(p.word())
		if !known {
			p.unexpected("a DWARF virtuality code")
		}
		*flags |= virtuality
		p.next()
	}
	return true
}

func (p *parser) parseRefField(f *ir.Field) *ir.Metadata {
	pos := p.start
	var ref *ir.Metadata
	switch {
	case f.Class == ir.FieldString:
		if text := p.parseString(); text != "" || f.KeepEmpty {
			ref = p.module.MetadataString(text)
		}
	case f.Class == ir.FieldWideInt:
		value := p.parseBigInt()
		width := 64
		if !value.IsInt64() {
			width = min(value.BitLen()+1, ir.MaxIntWidth)
		}
		ref = p.module.MetadataValue(ir.NewBits(p.ctx.Int(width), apint.FromBig(width, value)))
	case p.tok != tokInt || f.Class == ir.FieldRef:
		ref = p.parseMetadataOrNull()
	case f.Class == ir.FieldSize:
		if size := p.parseUint64(); size != 0 {
			ref = p.module.MetadataValue(p.intConst(p.ctx.Int(64), int64(size)))
		}
	case f.Class == ir.FieldBound:
		ref = p.module.MetadataValue(p.intConst(p.ctx.Int(64), p.parseInt64()))
	default:
		ref = p.module.Node(ir.DIExpression, nil, []uint64{dwarf.OpConsts, uint64(p.parseInt64())})
	}
	if ref == nil && f.NonNull {
		p.failAt(pos, "'%s' cannot be null or empty", f.Name)
	}
	return ref
}

func (p *parser) parseNumField(f *ir.Field) (value uint64) {
	switch f.Class {
	case ir.FieldUnsigned:
		return p.parseUint(f.Max)
	case ir.FieldBool:
		return parseKeyword(&p.lexer, booleans, "'true' or 'false'")
	case ir.FieldSigned:
		pos, signed := p.start, p.parseInt64()
		if signed > int64(f.Max) || signed < -int64(f.Max)-1 {
			p.failAt(pos, "value for '%s' is out of range", f.Name)
		}
		return uint64(signed)
	}
	for more := true; more; more = f.Class >= ir.FieldFlags && p.eat('|') {
		if p.tok == tokInt {
			value |= p.parseUint(f.Max)
			continue
		}
		named, known := f.Class.Value(p.word())
		if !known {
			p.unexpected("a value for '" + f.Name + "'")
		}
		value |= named
		p.next()
	}
	return value
}
