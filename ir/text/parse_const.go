package text

import (
	"math"
	"math/big"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/constexpr"
)

// constCache remembers a worker's recent integers, in front of the context's shared table.
type constCache struct {
	ints [512]struct {
		typ   *ir.Type
		value int64
		c     *ir.Const
	}
}

func (c *constCache) intConst(t *ir.Type, value int64) *ir.Const {
	slot := &c.ints[(uint64(value)+uint64(t.ID())<<40)*0x9e3779b97f4a7c15>>55]
	if slot.typ != t || slot.value != value {
		slot.typ, slot.value, slot.c = t, value, ir.NewInt(t, value)
	}
	return slot.c
}

// smallInt returns the value of the current integer token, if that is simple.
func (l *lexer) smallInt() (value int64, ok bool) {
	if value = int64(l.num); l.text[0] == '-' {
		value = -value
	}
	return value, !l.wide && l.num <= math.MaxInt64
}

// maxIntDigits is the length of the longest integer of the widest type.
const maxIntDigits = ir.MaxIntWidth/3 + 4

// parseBigInt reads an integer of any size. An "s0x" one is signed at its highest set bit.
func (l *lexer) parseBigInt() *big.Int {
	if l.tok != tokInt {
		l.unexpected("an integer")
	}
	digits, base := l.text, 10
	if l.text[0] == 'u' || l.text[0] == 's' {
		digits, base = l.text[3:], 16
	}
	if len(digits) > maxIntDigits {
		l.fail("integer is longer than the limit of %d digits", maxIntDigits)
	}
	value, ok := parseDigits(digits, base)
	if !ok || base == 16 && value.Sign() < 0 {
		l.fail("invalid integer")
	}
	if l.text[0] == 's' && value.Sign() > 0 {
		value.Sub(value, new(big.Int).Lsh(big.NewInt(1), uint(value.BitLen())))
	}
	l.next()
	return value
}

// parseDigits is big.Int's SetString, but splits long decimal numbers, on which that takes quadratic time.
func parseDigits(digits string, base int) (*big.Int, bool) {
	if base != 10 || len(digits) < 2048 {
		return new(big.Int).SetString(digits, base)
	}
	if magnitude, negative := strings.CutPrefix(digits, "-"); negative {
		value, _ := parseDigits(magnitude, base)
		return value.Neg(value), true
	}
	half := len(digits) / 2
	high, _ := parseDigits(digits[:half], base)
	low, _ := parseDigits(digits[half:], base)
	return high.Add(high.Mul(high, bigPower(10, len(digits)-half)), low), true
}

// parseIntBits reads an integer and truncates it to a width.
func (l *lexer) parseIntBits(width int) apint.Int {
	if l.tok == tokInt {
		if value, ok := l.smallInt(); ok {
			l.next()
			return apint.NewSigned(width, value)
		}
	}
	return apint.FromBig(width, l.parseBigInt())
}

func (p *parser) parseTypedConstant() ir.Constant { return p.parseConstant(p.parseValueType()) }

func (p *parser) parseConstant(t *ir.Type) ir.Constant {
	pos := p.start
	var c ir.Constant
	switch p.tok {
	case tokInt:
		if !t.IsInt() {
			p.fail("integer constant must have integer type")
		}
		if value, ok := p.smallInt(); ok {
			p.next()
			return p.intConst(t, value)
		}
		return ir.NewBits(t, p.parseIntBits(t.Width()))
	case tokGlobal, tokGlobalID:
		return p.parseGlobalValue(t)
	case tokFloat:
		return p.parseFloat(t)
	case tokWord:
		p.nest()
		c = p.parseKeywordConstant(t)
	case '{', '[', '<':
		p.nest()
		c = p.parseAggregate(t)
	case tokLocal, tokLocalID:
		p.fail("invalid use of function-local name")
	default:
		p.unexpected("a value")
	}
	if p.depth--; c.Type() != t {
		p.failAt(pos, "constant type mismatch: got type '%s' but expected '%s'", typeName(c.Type()), typeName(t))
	}
	return c
}

var floatFormats = map[byte]ir.TypeKind{
	0: ir.TypeDouble, 'H': ir.TypeHalf, 'R': ir.TypeBFloat, 'K': ir.TypeX86FP80, 'L': ir.TypeFP128, 'M': ir.TypePPCFP128,
}

func (p *parser) parseFloat(t *ir.Type) *ir.Const {
	literal := p.parseFloatLiteral()
	valid := t.Kind() == floatFormats[literal.format]
	if literal.format == 0 {
		switch t.Kind() {
		case ir.TypeHalf:
			literal.lo, valid = narrowDouble(literal.lo, 5, 10)
		case ir.TypeBFloat:
			literal.lo, valid = narrowDouble(literal.lo, 8, 7)
		case ir.TypeFloat:
			literal.lo, valid = narrowDouble(literal.lo, 8, 23)
		}
	}
	if !valid {
		p.fail("floating point constant invalid for type '%s'", typeName(t))
	}
	p.next()
	if t.Width() <= 64 {
		return ir.NewBits(t, apint.New(t.Width(), literal.lo))
	}
	return ir.NewBits(t, apint.FromWords(t.Width(), []uint64{literal.lo, literal.hi}))
}

func (p *parser) parseKeywordConstant(t *ir.Type) ir.Constant {
	word, pos := p.text, p.start
	p.next()
	require := func(valid bool) {
		if !valid {
			p.failAt(pos, "'%s' is invalid for type '%s'", word, typeName(t))
		}
	}
	storable := t.Kind() != ir.TypeLabel && t.Kind() != ir.TypeMetadata
	switch word {
	case "true", "false":
		return p.ctx.Bool(word == "true")
	case "null":
		require(t.IsPointer())
		return ir.Zero(t)
	case "none":
		require(t.IsToken())
		return ir.Zero(t)
	case "zeroinitializer":
		require(storable && !t.IsOpaque() && t.Kind() != ir.TypeX86AMX)
		return ir.Zero(t)
	case "undef":
		require(storable)
		return ir.Undef(t)
	case "poison":
		require(storable)
		return ir.Poison(t)
	case "c":
		data := p.parseString()
		return ir.NewData(p.ctx.Array(uint64(len(data)), p.ctx.Int(8)), data)
	case "splat":
		p.expect('(')
		elem := p.parseTypedConstant()
		p.expect(')')
		require(t.IsVector() && t.Elem() == elem.Type())
		return ir.NewSplat(t, elem)
	case "blockaddress":
		return p.parseBlockAddress()
	case "dso_local_equivalent":
		g := p.parseGlobalRef()
		require(g.ValueType().Kind() == ir.TypeFunc)
		return ir.NewWrapper(ir.ConstDSOLocalEquivalent, g)
	case "no_cfi":
		return ir.NewWrapper(ir.ConstNoCFI, p.parseGlobalRef())
	case "ptrauth":
		return p.parsePtrAuth()
	}
	op, known := opcodeKeywords.find(word)
	if !known {
		p.failAt(pos, "expected a value, found '%s'", clip(word))
	}
	return p.parseExpr(op, pos)
}

// pushConstants reads typed constants up to a closing bracket onto the stack, and returns where they start.
func (p *parser) pushConstants(closing token) (base int) {
	base = len(p.constStack)
	for first := true; p.more(first, closing); first = false {
		c := p.parseTypedConstant()
		p.constStack = append(p.constStack, c)
	}
	return base
}

// popConstants takes the constants above base off the stack. They are good until the next push.
func (p *parser) popConstants(base int) []ir.Constant {
	constants := p.constStack[base:]
	p.constStack = p.constStack[:base]
	return constants
}

func (p *parser) parseAggregate(t *ir.Type) *ir.Const {
	pos, opening := p.start, p.tok
	p.next()
	kind, closing, packed := ir.TypeStruct, token('}'), opening == '<' && p.eat('{')
	if opening == '[' {
		kind, closing = ir.TypeArray, ']'
	} else if opening == '<' && !packed {
		kind, closing = ir.TypeVector, '>'
	}
	if t.Kind() != kind || t.IsPacked() != packed || t.IsScalable() || t.IsOpaque() {
		p.failAt(pos, "these brackets do not make a constant of type '%s'", typeName(t))
	}
	elems := p.popConstants(p.pushConstants(closing))
	if packed {
		p.expect('>')
	}
	if uint64(len(elems)) != t.Len() {
		p.failAt(pos, "type '%s' needs %d elements, not %d", typeName(t), t.Len(), len(elems))
	}
	for i, elem := range elems {
		if want := t.At(uint64(i)); elem.Type() != want {
			p.failAt(pos, "element %d has type '%s' but expected '%s'", i, typeName(elem.Type()), typeName(want))
		}
	}
	if kind == ir.TypeArray && len(elems) == 0 {
		return ir.Poison(t)
	}
	return ir.NewAggregate(t, elems...)
}

func (p *parser) parsePtrAuth() *ir.Const {
	pos := p.start
	p.expect('(')
	null := ir.Zero(p.ctx.Ptr())
	operands := []ir.Constant{null, null, ir.Zero(p.ctx.Int(64)), null, null}
	given := p.popConstants(p.pushConstants(')'))
	copy(operands, given)
	key, _ := ir.IntValue(operands[1])
	discriminator, _ := ir.IntValue(operands[2])
	if len(given) > len(operands) || key.Width() != 32 || discriminator.Width() != 64 ||
		!operands[0].Type().IsPointer() || !operands[3].Type().IsPointer() || !operands[4].Type().IsPointer() {
		p.failAt(pos, "ptrauth takes a pointer, an i32 key, and optionally an i64 and two pointers")
	}
	return ir.NewWrapper(ir.ConstPtrAuth, operands...)
}

// parseGEPModifiers reads what stands between a constant getelementptr and its operands.
func (p *parser) parseGEPModifiers() (flags ir.Flags, inRange []apint.Int) {
	flags = p.parseFlags(ir.OpGEP.AllowedFlags())
	if p.eatWord("inrange") {
		p.expect('(')
		inRange = p.parseBounds(64)
		p.expect(')')
	}
	return flags, inRange
}

// parseGEPOperands reads up to the closing parenthesis. It drops the inrange that LLVM before 19 put
// ahead of an index, which only allows optimisations.
func (p *parser) parseGEPOperands() []ir.Constant {
	base := len(p.constStack)
	for first := true; p.more(first, ')'); first = false {
		if !first {
			p.eatWord("inrange")
		}
		operand := p.parseTypedConstant()
		p.constStack = append(p.constStack, operand)
	}
	return p.popConstants(base)
}

// parseExpr reads a constant expression after its opcode, and folds it as LLVM's reader does.
func (p *parser) parseExpr(op ir.Opcode, pos int) ir.Constant {
	e := ir.Expr{Op: op}
	var t *ir.Type
	switch op {
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast:
		p.expect('(')
		e.Operands = []ir.Constant{p.parseTypedConstant()}
		p.expectWord("to")
		t = p.parseType()
		p.expect(')')
		p.checkCast(op, e.Operands[0].Type(), t, pos)
	case ir.OpGEP:
		e.Flags, e.InRange = p.parseGEPModifiers()
		p.expect('(')
		e.ElemType = p.parseType()
		p.expect(',')
		e.Operands = p.parseGEPOperands()
		t = gepResult(p, e.ElemType, e.Operands, pos)
		for i, bound := range e.InRange {
			e.InRange[i] = apint.NewSigned(p.module.DataLayout().IndexWidth(t.AddrSpace()), bound.Int64())
		}
	case ir.OpAdd, ir.OpSub, ir.OpXor:
		e.Flags = p.parseFlags(op.AllowedFlags())
		e.Operands = p.parseExprOperands(2)
		if t = e.Operands[0].Type(); t != e.Operands[1].Type() {
			p.failAt(pos, "operands of constexpr must have same type")
		}
		p.checkArithmetic(op, t, pos)
	case ir.OpExtractElement:
		e.Operands = p.parseExprOperands(2)
		t = vectorResult(p, op, e.Operands, pos)
	case ir.OpInsertElement, ir.OpShuffleVector:
		e.Operands = p.parseExprOperands(3)
		t = vectorResult(p, op, e.Operands, pos)
	default:
		p.failAt(pos, "%s constexprs are no longer supported", op)
	}
	return constexpr.New(t, e)
}

func (p *parser) parseExprOperands(n int) []ir.Constant {
	pos := p.start
	p.expect('(')
	operands := p.popConstants(p.pushConstants(')'))
	if len(operands) != n {
		p.failAt(pos, "expected %d operands", n)
	}
	return operands
}
