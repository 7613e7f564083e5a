// Package exprtest makes small random functions on narrow integers, and runs them on every input.
package exprtest

import (
	"math/rand/v2"
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// Width is that of the parameters.
const Width = 3

// MustParse returns the function @f of a module's text.
func MustParse(source string) *ir.Function {
	m, err := text.Parse("example.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	return m.Func("f")
}

type generator struct {
	*rand.Rand
	m      *ir.Module
	at     *ir.Builder
	values []ir.Value // those that are available, oldest first
}

// Function returns a function of two integers: a diamond and then a loop, filled with arithmetic.
func Function(seed uint64) *ir.Function {
	ctx := ir.NewContext()
	word, flag := ctx.Int(Width), ctx.Int(1)
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), m: ir.NewModule(ctx, "random")}
	f := g.m.AddFunction("f", ctx.Func(word, word, word))
	entry, left, right, loop, exit := f.AddBlock("entry"), f.AddBlock("left"), f.AddBlock("right"), f.AddBlock("loop"), f.AddBlock("exit")
	g.values = []ir.Value{f.Params()[0], f.Params()[1]}
	g.fill(entry)
	g.at.CondBr(g.pick(flag), left, right)
	counter, shared := ir.AtEnd(loop).Phi(word), len(g.values)
	for _, side := range []*ir.Block{left, right} {
		g.fill(side)
		counter.AddIncoming(g.pick(word), side)
		g.at.Br(loop)
		g.values = g.values[:shared]
	}
	g.values = append(g.values, counter)
	g.fill(loop)
	counter.AddIncoming(g.flagged(g.at.Add(counter, g.pick(word))), loop)
	g.at.CondBr(g.pick(flag), loop, exit)
	g.fill(exit)
	g.at.Ret(g.pick(word))
	return f
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// pick prefers recent values, so that patterns of several instructions come about.
func (g *generator) pick(t *ir.Type) ir.Value {
	if t.IsBool() || g.IntN(4) > 0 {
		for _, v := range slices.Backward(g.values) {
			if v.Type() == t && g.IntN(5) < 2 {
				return v
			}
		}
	}
	if t.IsBool() && g.IntN(3) > 0 {
		return g.compare(t.Context().Int(Width))
	}
	return ir.NewInt(t, oneOf(g, 0, 1, -1, g.Int64(), g.Int64()))
}

func (g *generator) compare(t *ir.Type) *ir.Instr {
	return g.at.Cmp(ir.EQ+ir.Predicate(g.IntN(int(ir.SLE-ir.EQ)+1)), g.pick(t), g.pick(t))
}

func (g *generator) flagged(in *ir.Instr) *ir.Instr {
	if g.IntN(2) == 0 {
		in.SetFlags(ir.Flags(g.Uint32()) & in.Op().AllowedFlags() &^ ir.FastMath & ir.PoisonFlags)
	}
	return in
}

func (g *generator) fill(b *ir.Block) {
	g.at = ir.AtEnd(b)
	for range 1 + g.IntN(6) {
		g.values = append(g.values, g.flagged(g.instr()))
	}
}

func (g *generator) instr() *ir.Instr {
	ctx := g.m.Context()
	word := ctx.Int(Width)
	t := oneOf(g, word, word, word, word, ctx.Int(1), ctx.Int(Width+2))
	switch g.IntN(16) {
	case 0, 1, 2:
		return g.compare(t)
	case 3, 4:
		return g.at.Select(g.pick(ctx.Int(1)), g.pick(t), g.pick(t))
	case 5, 6:
		from := oneOf(g, g.values...)
		if from.Type().Width() > t.Width() {
			return g.at.Cast(ir.OpTrunc, from, t)
		} else if from.Type() != t {
			return g.at.Cast(oneOf(g, ir.OpZExt, ir.OpSExt), from, t)
		}
		return g.at.Freeze(from)
	case 7:
		name := oneOf(g, "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat")
		return g.at.Call(g.m.DeclareIntrinsic("llvm."+name, t), g.pick(t), g.pick(t))
	case 8:
		return g.at.Binary(oneOf(g, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem), g.pick(t), g.pick(t))
	}
	op := oneOf(g, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr)
	return g.at.Binary(op, g.pick(t), g.pick(t))
}

// State holds the latest result of each parameter and instruction.
type State []ir.Value

// Of returns the constant that a value has now.
func (s State) Of(v ir.Value) *ir.Const {
	if local, ok := v.(ir.Local); ok {
		v = s[local.ID()]
	}
	return v.(*ir.Const)
}

// IsPoison reports whether a value is poison now.
func (s State) IsPoison(v ir.Value) bool { return s.Of(v).Kind() == ir.ConstPoison }

// RunAll runs a result of [Function] on all arguments, poison included, and calls visit after each
// instruction with a result. A run ends at undefined behaviour, and after a few iterations.
func RunAll(f *ir.Function, visit func(*ir.Instr, State)) {
	word := f.Params()[0].Type()
	inputs := []ir.Value{ir.Poison(word)}
	for n := range int64(1 << Width) {
		inputs = append(inputs, ir.NewInt(word, n))
	}
	s := make(State, f.ValueIDLimit())
	for _, s[0] = range inputs {
		for _, s[1] = range inputs {
			s.run(f, visit)
		}
	}
}

func (s State) run(f *ir.Function, visit func(*ir.Instr, State)) {
	const maxBlocks = 8
	var from *ir.Block
	for b, n := f.Entry(), 0; n < maxBlocks; n++ {
		term := b.Terminator()
		for in := b.First(); in != term; in = in.Next() {
			if !s.step(in, from) {
				return
			}
			visit(in, s)
		}
		switch from = b; {
		case term.Op() == ir.OpBr:
			b = term.Succ(0)
		case term.Op() == ir.OpRet || s.IsPoison(term.Cond()):
			return
		default:
			b = term.Succ(1 - int(s.Of(term.Cond()).Bits().Uint64()))
		}
	}
}

func (s State) step(in *ir.Instr, from *ir.Block) (defined bool) {
	if in.Op() == ir.OpPhi {
		s[in.ID()] = s.Of(in.IncomingFor(from))
		return true
	}
	operands := make([]ir.Value, in.NumOperands())
	for i, v := range in.Operands() {
		if operands[i] = v; i < in.NumOperands()-1 || in.Op() != ir.OpCall {
			operands[i] = s.Of(v)
		}
	}
	s[in.ID()] = constfold.Exact(in, operands)
	op := in.Op()
	return op != ir.OpUDiv && op != ir.OpSDiv && op != ir.OpURem && op != ir.OpSRem || !s.IsPoison(in)
}
