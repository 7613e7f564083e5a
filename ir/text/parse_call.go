package text

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// parseCall reads a call, invoke or callbr after its flags. It returns nil for a call of an old
// debug intrinsic, which becomes a debug record.
func (p *parser) parseCall(op ir.Opcode, flags ir.Flags) *ir.Instr {
	cc, retAttrs := p.parseCallConv(), p.parseValueAttrs()
	pointer := p.ctx.PtrIn(p.parseAddrSpace(p.module.DataLayout().ProgramAddrSpace()))
	typePos := p.start
	signature := p.parseTypeOrVoid()

	var (
		callee    ir.Value
		asm       *ir.Asm
		intrinsic string // the name of one that is not declared
		calleePos = p.start
	)
	switch {
	case p.tok == tokGlobal && op == ir.OpCall && upgrade.IsDebugIntrinsic(p.text):
		p.parseDebugIntrinsic()
		return nil
	case p.tok == tokGlobal && strings.HasPrefix(p.text, "llvm.") && p.lookupGlobal() == nil:
		intrinsic = p.text
		p.next()
	case p.eatWord("asm"):
		asm = p.parseAsm()
	default:
		callee = p.parseValue(pointer)
	}

	operands, types := p.parseArgs(flags&ir.MustTail != 0)
	if signature.Kind() == ir.TypeFunc {
		p.checkArgs(signature, types, calleePos)
	} else {
		p.checkResultType(signature, typePos)
		signature = p.calleeSignature(callee, signature, types)
	}
	if asm != nil {
		asm.Signature = signature
		callee = ir.NewInlineAsm(*asm)
	} else if intrinsic != "" {
		callee = p.undeclaredIntrinsic(intrinsic, signature, calleePos)
	}
	if flags&ir.FastMath != 0 {
		p.checkFastMath(signature.Result(), typePos)
	}
	fnAttrs, _ := p.parseFnAttrs()
	attrs := p.ctx.AttrList(fnAttrs, retAttrs, p.argAttrs...)
	bundles := p.parseBundles()
	p.operands = append(p.appendCallDests(operands, op), callee)

	in := p.newInstr(op, signature.Result(), p.operands...)
	in.SetSignature(signature)
	in.SetFlags(flags)
	in.SetCallConv(cc)
	in.SetAttrs(attrs)
	if bundles != nil {
		in.SetBundles(bundles...)
	}
	return in
}

// calleeSignature returns the function type of a call that only gives its result's.
func (p *parser) calleeSignature(callee ir.Value, result *ir.Type, params []*ir.Type) *ir.Type {
	if f, ok := callee.(*ir.Function); ok {
		if t := f.Signature(); t.Result() == result && !t.IsVariadic() && slices.Equal(t.Params(), params) {
			return t
		}
	}
	return p.ctx.Func(result, params...)
}

// parseArgs reads a call's arguments, and leaves their attributes in the parser.
func (p *parser) parseArgs(mustTail bool) (args []ir.Value, types []*ir.Type) {
	args, p.argAttrs = p.operands[:0], p.argAttrs[:0]
	base := len(p.typeStack)
	p.expect('(')
	for first := true; p.more(first, ')'); first = false {
		if p.tok == tokEllipsis {
			if !mustTail || !p.fn.Signature().IsVariadic() {
				p.fail("only a musttail call in a variadic function may forward '...'")
			}
			p.next()
			p.expect(')')
			break
		}
		t := p.parseValueType()
		p.typeStack = append(p.typeStack, t)
		if t.Kind() == ir.TypeMetadata {
			p.argAttrs, args = append(p.argAttrs, nil), append(args, p.parseMetadataArg())
		} else {
			p.argAttrs = append(p.argAttrs, p.parseValueAttrs())
			args = append(args, p.parseValue(t))
		}
	}
	return args, p.popTypes(base)
}

func (p *parser) checkArgs(signature *ir.Type, types []*ir.Type, pos int) {
	params := signature.Params()
	if len(types) < len(params) || len(types) > len(params) && !signature.IsVariadic() {
		p.failAt(pos, "wrong number of arguments for a call of type '%s'", typeName(signature))
	}
	for i, want := range params {
		if types[i] != want {
			p.failAt(pos, "argument %d is not of expected type '%s'", i+1, typeName(want))
		}
	}
}

func (p *parser) parseAsm() *ir.Asm {
	asm := &ir.Asm{
		SideEffect: p.eatWord("sideeffect"), AlignStack: p.eatWord("alignstack"),
		IntelDialect: p.eatWord("inteldialect"), Unwind: p.eatWord("unwind"), Text: p.parseString(),
	}
	p.expect(',')
	asm.Constraints = p.parseString()
	return asm
}

func (p *parser) parseBundles() (bundles []ir.Bundle) {
	if !p.eat('[') {
		return nil
	}
	for first := true; first || p.eat(','); first = false {
		bundle := ir.Bundle{Tag: p.parseString()}
		p.expect('(')
		bundle.Operands = p.parseLooseOperands(')')
		bundles = append(bundles, bundle)
	}
	p.expect(']')
	return bundles
}

// parseLooseOperands reads the operands of a bundle or a pad, which may be metadata.
func (p *parser) parseLooseOperands(closing token) (operands []ir.Value) {
	for first := true; p.more(first, closing); first = false {
		switch t := p.parseValueType(); t.Kind() {
		case ir.TypeMetadata:
			operands = append(operands, p.ctx.MetadataOperand(p.parseMetadata()))
		default:
			operands = append(operands, p.parseValue(t))
		}
	}
	return operands
}

func (p *parser) appendCallDests(operands []ir.Value, op ir.Opcode) []ir.Value {
	if op == ir.OpCall {
		return operands
	}
	p.expectWord("to")
	operands = append(operands, p.parseLabel())
	if op == ir.OpCallBr {
		return p.appendLabels(operands)
	}
	p.expectWord("unwind")
	return append(operands, p.parseLabel())
}

// undeclaredKey identifies an intrinsic that is called without a declaration. Its name may lack the
// type suffixes, and so stand for several.
type undeclaredKey struct {
	name      string
	signature *ir.Type
}

func (p *parser) undeclaredIntrinsic(name string, signature *ir.Type, pos int) *ir.Function {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := undeclaredKey{name, signature}
	if p.undeclared[key] == nil {
		if p.undeclared == nil {
			p.undeclared, p.firstCall = map[undeclaredKey]*ir.Function{}, map[*ir.Function]int{}
		}
		p.undeclared[key] = p.module.NewFunction(name, signature, p.module.DataLayout().ProgramAddrSpace())
		p.firstCall[p.undeclared[key]] = pos
	}
	f := p.undeclared[key]
	p.firstCall[f] = min(p.firstCall[f], pos)
	return f
}

// addUndeclared declares the intrinsics that were called without a declaration, in LLVM's order.
func (r *reader) addUndeclared() {
	functions := slices.SortedFunc(maps.Values(r.undeclared), func(a, b *ir.Function) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(r.firstCall[b], r.firstCall[a]))
	})
	for _, f := range functions {
		if name := f.Name(); !upgrade.DeclareIntrinsic(f) {
			r.report(&fault{r.firstCall[f], "use of undefined value '@" + clip(name) + "': no such intrinsic with this signature", undefinedName})
		}
	}
}
