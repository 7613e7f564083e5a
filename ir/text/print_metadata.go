package text

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/dwarf"
)

// metadata prints a reference to metadata.
func (p *printer) metadata(md *ir.Metadata) {
	if md == nil {
		p.str("null")
		return
	}
	switch md.Kind() {
	case ir.MetadataString:
		p.char('!')
		p.quoted(md.Text())
	case ir.MetadataValue:
		p.typedValue(md.Value())
	case ir.DIExpression:
		p.locationExpression(md.Nums())
	default:
		p.char('!')
		p.int(int64(p.nodeNumber(md)))
	}
}

func (p *printer) metadataList(list []*ir.Metadata) {
	for i, md := range list {
		if p.comma(i); md.IsDangling() {
			md = nil
		}
		p.metadata(md)
	}
}

// metadataName prints the name of named metadata or of an attachment's kind.
func (p *printer) metadataName(name string) {
	for i := range len(name) {
		switch c := name[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '.', c == '_', c == '-', c == '$', i > 0 && '0' <= c && c <= '9':
			p.char(c)
		default:
			p.char('\\')
			p.hex(uint64(c), 2)
		}
	}
}

// attachment takes a prefix that ends in "!".
func (p *printer) attachment(prefix, kind string, md *ir.Metadata) {
	p.str(prefix)
	p.metadataName(kind)
	p.char(' ')
	p.metadata(md)
}

func (p *printer) namedMetadata(named *ir.NamedMetadata) {
	p.char('!')
	p.metadataName(named.Name)
	p.str(" = !{")
	p.metadataList(named.Nodes)
	p.char('}')
}

func (p *printer) nodeDefinition(md *ir.Metadata) {
	p.metadata(md)
	p.str(" = ")
	p.strIf(md.IsDistinct(), "distinct ")
	if p.char('!'); md.Kind() == ir.MetadataTuple {
		p.char('{')
		p.metadataList(md.Refs())
		p.char('}')
		return
	}
	p.str(md.Kind().String())
	p.char('(')
	p.fields(md)
	if tail := md.Refs()[md.Kind().NumRefs():]; len(tail) > 0 {
		p.str(", operands: {")
		p.metadataList(tail)
		p.char('}')
	}
	p.char(')')
}

func (p *printer) fields(md *ir.Metadata) {
	fields, refs, nums := md.Kind().Fields(), md.Refs(), md.Nums()
	printed := 0
	for i := range fields {
		f := &fields[i]
		var isDefault bool
		if f.IsRef() {
			ref := refs[f.Index]
			isDefault = ref == nil || f.Class == ir.FieldSize && isZeroNumber(ref)
		} else {
			isDefault = nums[f.Index] == f.Default
		}
		if isDefault && !f.Always && !f.Required || !f.Applies(nums) { // LLVM leaves out required fields, and then cannot read its text
			continue
		}
		p.comma(printed)
		printed++
		p.str(f.Name)
		p.buf = append(p.buf, ':', ' ')
		if f.IsRef() {
			p.refField(md, f.Class, refs[f.Index])
		} else {
			p.numField(f.Class, nums[f.Index])
		}
	}
}

func isZeroNumber(md *ir.Metadata) bool {
	n, ok := md.Uint()
	return ok && n == 0
}

func (p *printer) refField(md *ir.Metadata, class ir.FieldClass, ref *ir.Metadata) {
	switch class {
	case ir.FieldRef:
	case ir.FieldString:
		p.quoted(ref.Text())
		return
	case ir.FieldExprBound:
		if nums := ref.Nums(); ref.Is(ir.DIExpression) && len(nums) == 2 && nums[0] == dwarf.OpConsts {
			p.int(int64(nums[1]))
			return
		}
	default:
		if n, ok := ir.IntValue(ref.Value()); ok && isSpeltBare(md, class, n) {
			p.buf = n.Append(p.buf, class == ir.FieldBound || class == ir.FieldWideInt && hasSignedValues(md))
			return
		}
		if ref == nil && class == ir.FieldWideInt {
			p.char('0')
			return
		}
	}
	p.metadata(ref)
}

// isSpeltBare reports whether a number in a field of md goes without its type.
func isSpeltBare(md *ir.Metadata, class ir.FieldClass, n apint.Int) bool {
	switch class {
	case ir.FieldSize:
		return n.IsUint64()
	case ir.FieldBound:
		// LLVM reads a bare number as the bound of a DISubrangeType, but does not write one.
		return n.IsInt64() && md.Kind() != ir.DISubrangeType
	}
	return true
}

func hasSignedValues(md *ir.Metadata) bool {
	if md.Kind() == ir.DIEnumerator {
		return md.NumField("isUnsigned") == 0
	}
	return md.NumField("encoding") == dwarf.EncodingSignedFixed
}

func (p *printer) numField(class ir.FieldClass, value uint64) {
	switch class {
	case ir.FieldUnsigned:
		p.uint(value)
	case ir.FieldSigned:
		p.int(int64(value))
	case ir.FieldBool:
		p.bool(value != 0)
	case ir.FieldFlags:
		p.debugFlags(class, value, joinedFlags)
	case ir.FieldSPFlags:
		p.debugFlags(class, value, nil)
	default:
		if word := class.Keyword(value); word != "" {
			p.str(word)
		} else {
			p.uint(value)
		}
	}
}

// joinedFlags are the groups of DIFlag bits that have a name together: accessibility,
// inheritance, and an indirect virtual base.
var joinedFlags = []uint64{3, 3 << 16, 1<<2 | 1<<5}

func (p *printer) debugFlags(class ir.FieldClass, flags uint64, groups []uint64) {
	rest := flags
	take := func(part uint64) {
		if word := class.Keyword(part); word != "" {
			p.strIf(rest != flags, " | ")
			p.str(word)
			rest &^= part
		}
	}
	for _, group := range groups {
		if part := rest & group; part == group || part != 0 && group != joinedFlags[2] {
			take(part)
		}
	}
	for single := rest; single != 0; single &= single - 1 {
		take(1 << bits.TrailingZeros64(single))
	}
	if rest != 0 || flags == 0 {
		p.strIf(rest != flags, " | ")
		p.uint(rest)
	}
}

func (p *printer) locationExpression(elements []uint64) {
	p.str("!DIExpression(")
	valid := dwarf.ValidExpression(elements)
	for i, nextOp := 0, 0; i < len(elements); i++ {
		p.comma(i)
		word := ""
		if valid && i == nextOp {
			word = dwarf.Operations.Name(elements[i])
			nextOp += dwarf.OperationSize(elements[i])
		} else if valid && i >= 2 && i+1 == nextOp && elements[i-2] == dwarf.OpConvert {
			word = dwarf.Encodings.Name(elements[i])
		}
		if p.str(word); word == "" {
			p.uint(elements[i])
		}
	}
	p.char(')')
}
