package text

import (
	"slices"
	"strings"
	"sync"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/dwarf"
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
	labels   []fieldLabel
	defaults []uint64
	numRefs  int
	required uint64 // a bit for each position in fields
}

// fieldLabel is a field's "name: ", with its first eight bytes as a number.
type fieldLabel struct {
	head, mask uint64
	text       string
}

var nodeLayouts = sync.OnceValue(func() *keywords[*nodeLayout] {
	layouts := map[string]*nodeLayout{}
	for kind := ir.DILocation; kind <= ir.GenericDINode; kind++ {
		layout := &nodeLayout{kind: kind, fields: kind.Fields(), defaults: make([]uint64, kind.NumNums()), numRefs: kind.NumRefs()}
		for i, f := range layout.fields {
			text := f.Name + ": "
			mask := uint64(1)<<(8*len(text)) - 1
			layout.labels = append(layout.labels, fieldLabel{load8(text+"        ", 0) & mask, mask, text})
			if !f.IsRef() {
				layout.defaults[f.Index] = f.Default
			}
			if f.Required {
				layout.required |= 1 << i
			}
		}
		layouts[kind.String()] = layout
	}
	return newKeywords(layouts)
})

// match returns the position of the field, from a position on, whose label stands at i in src; else -1.
func (l *nodeLayout) match(src string, i, from int) int {
	head := load8(src, i)
	for at := from; at < len(l.labels); at++ {
		if label := &l.labels[at]; head&label.mask == label.head && (len(label.text) <= 8 || strings.HasPrefix(src[i:], label.text)) {
			return at
		}
	}
	return -1
}

// find returns the position of a field, or -1.
func (l *nodeLayout) find(name string) int {
	for i := range l.fields {
		if l.fields[i].Name == name {
			return i
		}
	}
	return -1
}

// has reports whether the set of positions holds a field.
func (l *nodeLayout) has(seen uint64, name string) bool { return seen>>l.find(name)&1 != 0 }

// pushFieldsOfNode reads a specialised node onto the stacks of references and numbers.
func (p *parser) pushFieldsOfNode(distinct bool) (ir.MetadataKind, bool) {
	layout, start := nodeLayouts().get(p.text), p.start
	if layout == nil {
		if p.text == "DIArgList" {
			p.fail("!DIArgList can only be the location of a debug record")
		}
		p.fail("unknown kind of metadata node '%s'", p.spelling())
	}
	if p.next(); p.tok != '(' {
		p.unexpected("'('")
	}
	kind, refBase, numBase := layout.kind, len(p.refStack), len(p.numStack)
	p.refStack = append(p.refStack, make([]*ir.Metadata, layout.numRefs)...)
	p.numStack = append(p.numStack, layout.defaults...)
	seen, at, oldFlags := uint64(0), -1, uint64(dwarf.SubprogramDefinition)
	for first := true; first || p.tok == ','; first = false {
		pos := p.pos
		if !first && p.at(pos) == ' ' {
			pos++
		}
		var valuePos int
		if at = layout.match(p.src, pos, at+1); at >= 0 {
			valuePos = pos + len(layout.labels[at].text)
		} else {
			if p.next(); first && p.tok == ')' {
				break
			}
			pos = p.start
			name := p.parseFieldName()
			if at, valuePos = layout.find(name), p.start; at < 0 {
				if !p.parseUnlistedField(kind, name, &oldFlags) {
					p.failAt(pos, "invalid field '%s'", clip(name))
				}
				continue
			}
		}
		f := &layout.fields[at]
		if seen>>at&1 != 0 {
			p.failAt(pos, "field '%s' cannot be specified more than once", f.Name)
		}
		if seen |= 1 << at; f.IsRef() {
			ref := p.parseRefField(f, valuePos)
			p.refStack[refBase+f.Index] = ref
		} else {
			p.numStack[numBase+f.Index] = p.parseNumField(f, valuePos)
		}
	}
	p.expect(')')
	p.sawDebugInfo = true
	return kind, p.finishFields(layout, fieldValues{p.refStack[refBase:], p.numStack[numBase:], seen, oldFlags}, distinct, start)
}

// fieldValues is what was read of a specialised node.
type fieldValues struct {
	refs     []*ir.Metadata
	nums     []uint64
	seen     uint64 // a bit for each position in the kind's fields
	oldFlags uint64 // the spFlags that a subprogram's older fields amount to
}

// finishFields applies the rules that span several fields, and reports whether the node is distinct.
func (p *parser) finishFields(layout *nodeLayout, values fieldValues, distinct bool, start int) bool {
	kind, refs, nums, seen := layout.kind, values.refs, values.nums, values.seen
	if missing := layout.required &^ seen; missing != 0 {
		for i, f := range layout.fields {
			if missing>>i&1 != 0 {
				p.failAt(p.prevEnd-1, "missing required field '%s'", f.Name)
			}
		}
	}
	needsDistinct := kind == ir.DICompileUnit || kind == ir.DIAssignID
	switch kind {
	case ir.DISubprogram:
		if seen>>subprogramFlagsField&1 == 0 {
			nums[layout.fields[subprogramFlagsField].Index] = values.oldFlags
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
	return distinct
}

var subprogramFlagsField = slices.IndexFunc(ir.DISubprogram.Fields(), func(f ir.Field) bool { return f.Name == "spFlags" })

var (
	booleans          = newKeywords(map[string]uint64{"false": 0, "true": 1})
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

func (p *parser) parseRefField(f *ir.Field, pos int) *ir.Metadata {
	if f.Class == ir.FieldRef && p.at(pos) == '!' {
		if node := p.quickNode(pos + 1); node != nil {
			return node
		}
	}
	p.seek(pos)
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

func (p *parser) parseNumField(f *ir.Field, pos int) (value uint64) {
	if number, end, ok := p.plainNumber(pos); ok && f.Class == ir.FieldUnsigned && uint64(number) <= f.Max {
		p.resume(end)
		return uint64(number)
	}
	p.seek(pos)
	switch f.Class {
	case ir.FieldUnsigned:
		return p.parseUint(f.Max)
	case ir.FieldBool:
		return parseKeyword(&p.lexer, booleans, "'true' or 'false'")
	case ir.FieldSigned:
		signed := p.parseInt64()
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
