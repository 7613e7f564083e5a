// Package fold simplifies instructions and erases dead ones. It is the one folder that the clean-up
// passes, the cloner and the cost models share.
//
// To simplify is to find a constant or an existing value that can stand for an instruction. No
// instruction is ever made, and nothing is written, so several goroutines may simplify the instructions
// of one function. The result may be more defined than the instruction, as 0 is for poison.
package fold

import (
	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// Simplify returns a value that can replace the result of an instruction, or nil. The instruction need
// not be in a block, and the function may be half built: no edge is followed, and no operand's phi entered.
func Simplify(in *ir.Instr) ir.Value { return Folder{}.Simplify(in) }

// SimplifyWith is [Simplify] for an instruction as it would be with other operands, one for each of its
// own. They may belong to another function, and then so does the result.
func SimplifyWith(in *ir.Instr, operands []ir.Value) ir.Value {
	s := simplifier{in: in, facts: valuefacts.Unfinished(in.Func())}
	if in.Op() == ir.OpPhi {
		var m merge
		for _, v := range operands {
			m.add(v)
		}
		return s.phi(m)
	}
	return s.run(operands)
}

// A Folder simplifies with the help of analyses, which must be up to date. Either may be nil.
type Folder struct {
	// Dom lets it use phis, and the branches and assumptions that lead to an instruction.
	Dom *domtree.Tree
	// Loops makes it refuse a replacement that would break LCSSA form.
	Loops *loopinfo.Info
}

// Simplify returns a value that can replace the result of an instruction, or nil.
func (f Folder) Simplify(in *ir.Instr) ir.Value {
	if !maySimplify(in) {
		return nil
	}
	s := simplifier{in: in, facts: valuefacts.Unfinished(in.Func())}
	if f.Dom != nil && in.Block() != nil {
		if !f.Dom.Reachable(in.Block()) {
			return nil
		}
		s.facts, s.dom = valuefacts.At(in, f.Dom), f.Dom
	} else if in.Op() == ir.OpICmp && isWholeFunction(in.Block()) {
		s.facts = valuefacts.In(in.Func())
	}
	var result ir.Value
	if in.Op() == ir.OpPhi {
		var m merge
		for i := 0; i < in.NumOperands() && !m.varies; i++ {
			if v := in.Operand(i); v != ir.Value(in) {
				m.add(v)
			}
		}
		result = s.phi(m)
	} else {
		var few [6]ir.Value
		operands := few[:0]
		for i := range in.NumOperands() {
			operands = append(operands, in.Operand(i))
		}
		result = s.run(operands)
	}
	if def, ok := result.(*ir.Instr); ok && (def == in || f.leavesLoop(def, in)) {
		return nil
	}
	return result
}

// isWholeFunction reports whether a block is all of a finished function.
func isWholeFunction(b *ir.Block) bool {
	return b != nil && b.Func().NumBlocks() == 1 && b.Last().Op() == ir.OpRet
}

func (f Folder) leavesLoop(def, replaced *ir.Instr) bool {
	if f.Loops == nil || def.Block() == nil || replaced.Block() == nil {
		return false
	}
	return !f.Loops.IsVisibleIn(def, replaced.Block())
}

func maySimplify(in *ir.Instr) bool {
	switch in.Op() {
	case ir.OpAlloca, ir.OpStore:
		return false
	case ir.OpCall:
		return !in.Type().IsVoid() && !in.Has(ir.MustTail)
	}
	return !in.Op().IsTerminator()
}

// Blocks simplifies the instructions of some blocks and erases the dead ones, and goes on with the users
// and operands that this affects, wherever they are. It leaves the CFG alone, skips erased blocks, and
// reports whether it changed anything. It is quickest when definitions come before their uses.
func (f Folder) Blocks(blocks ...*ir.Block) bool {
	changed := false
	var fewAgain [16]*ir.Instr
	var fewUnused [16]ir.Value
	again, unused := fewAgain[:0], fewUnused[:0]
	visit := func(in *ir.Instr) {
		if in.HasUses() {
			v := f.Simplify(in)
			if v == nil {
				return
			}
			for u := in.FirstUse(); u != nil; u = u.Next() {
				again = append(again, u.User())
			}
			in.ReplaceAllUses(v)
			changed = true
		}
		if Removable(in) {
			unused = append(unused, in)
		}
	}
	for _, b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			visit(in)
		}
	}
	// One look at a large phi serves all the requests made up to then.
	served := map[*ir.Instr]int{}
	for i := 0; i < len(again); i++ {
		in := again[i]
		if in.NumOperands() > len(fewAgain) {
			if i < served[in] {
				continue
			}
			served[in] = len(again)
		}
		visit(in)
	}
	return EraseDead(unused...) || changed
}

// A simplifier looks at one instruction. Its methods take the operands, which need not be its own.
type simplifier struct {
	in    *ir.Instr
	facts valuefacts.Query
	dom   *domtree.Tree
}

func (s *simplifier) layout() *ir.DataLayout { return s.in.Func().Module().DataLayout() }

func (s *simplifier) constant(n int64) ir.Value { return ir.NewInt(s.in.Type(), n) }

func (s *simplifier) boolean(value bool) ir.Value {
	if value {
		return s.constant(1)
	}
	return s.constant(0)
}

func (s *simplifier) run(ops []ir.Value) ir.Value {
	in := s.in
	if len(ops) == 0 || !maySimplify(in) {
		return nil
	}
	if ir.IsConstant(ops[0]) {
		if c := constfold.Instr(in, ops); c != nil {
			return c
		}
	}
	switch op := in.Op(); op {
	case ir.OpLoad:
		if _, indexed := ops[0].(*ir.Instr); indexed && in.IsUnordered() {
			if c := constfold.LoadIn(in.Func(), in.Type(), ops[0]); c != nil {
				return c
			}
		}
	case ir.OpGEP:
		return s.address(ops)
	case ir.OpICmp:
		return s.intCompare(in.Predicate(), ops[0], ops[1])
	case ir.OpFCmp:
		return s.floatCompare(ops[0], ops[1])
	case ir.OpSelect:
		return s.choice(ops[0], ops[1], ops[2])
	case ir.OpCall:
		return s.intrinsic(ops)
	case ir.OpFNeg:
		return match.Operand(ops[0], ir.OpFNeg)
	case ir.OpFreeze:
		if s.facts.NotPoison(ops[0]) {
			return ops[0]
		}
	case ir.OpExtractValue:
		return s.extractValue(ops[0])
	case ir.OpInsertValue:
		return s.insertValue(ops[0], ops[1])
	case ir.OpExtractElement:
		return extractElement(ops[0], ops[1])
	case ir.OpInsertElement:
		return insertElement(ops[0], ops[1], ops[2])
	case ir.OpShuffleVector:
		return s.shuffle(ops[0], ops[2])
	default:
		if op.IsBinary() {
			return s.binary(op, ops[0], ops[1])
		} else if op.IsCast() {
			return s.cast(op, ops[0])
		}
	}
	return nil
}

// A merge sums up the entries of a phi.
type merge struct {
	value                 ir.Value
	varies, undef, poison bool
}

func (m *merge) add(v ir.Value) {
	switch {
	case match.IsPoison(v):
		m.poison = true
	case ir.IsUndefined(v):
		m.undef = true
	case v == nil || m.value != nil && m.value != v:
		m.varies = true
	default:
		m.value = v
	}
}

func (s *simplifier) phi(m merge) ir.Value {
	switch {
	case m.varies:
		return nil
	case m.value == nil && m.undef:
		return ir.Undef(s.in.Type())
	case m.value == nil && m.poison:
		return ir.Poison(s.in.Type())
	case m.value == nil || m.undef && !s.facts.NotPoison(m.value):
		return nil
	}
	// An entry that comes by every edge is available. Otherwise that has to be shown.
	if def, ok := m.value.(*ir.Instr); ok && (m.undef || m.poison) && (s.dom == nil || !s.dom.DominatesInstr(def, s.in)) {
		return nil
	}
	return m.value
}
