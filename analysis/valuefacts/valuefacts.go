// Package valuefacts answers questions about single values: their range and known bits, whether they
// can be null or poison, what a pointer points into, and whether an instruction may run speculatively.
//
// Nothing is cached and nothing is written. Each query looks a bounded distance into the definitions
// and uses of a value, so it takes constant time, and "unknown" is always a possible answer. A fact
// about a vector holds for each lane. Except for [Query.NotPoison], a fact holds unless the value is
// poison.
package valuefacts

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

const (
	maxDepth    = 6  // definitions followed from one value
	maxUses     = 24 // uses of one value searched for conditions
	maxIncoming = 8  // entries of a phi that is looked into
)

// A Query is the place from which questions are asked. Make one with [In], [At] or [Unfinished].
type Query struct {
	fn         *ir.Function
	at         *ir.Instr
	dom        *domtree.Tree
	unfinished bool
}

// In asks what holds everywhere in f.
func In(f *ir.Function) Query { return Query{fn: f} }

// At asks what holds just before an instruction, given the branches and assumptions that lead to it.
// dom may be nil; then only a short chain of single predecessors is seen.
func At(in *ir.Instr, dom *domtree.Tree) Query { return Query{fn: in.Func(), at: in, dom: dom} }

// Unfinished is [In] for a function whose phis and edges may still be incomplete, as while cloning.
func Unfinished(f *ir.Function) Query { return Query{fn: f, unfinished: true} }

func (q Query) layout() *ir.DataLayout { return q.fn.Module().DataLayout() }

// entersPhi reports whether a query at this depth looks at the entries of a phi.
func (q Query) entersPhi(phi *ir.Instr, depth int) bool {
	return !q.unfinished && depth < maxDepth-2 && phi.NumOperands() > 0 && phi.NumOperands() <= maxIncoming
}

// from moves the query to the end of a phi's incoming block: the entry may be from an earlier
// iteration, of which the conditions at the old place say nothing.
func (q Query) from(b *ir.Block) Query {
	if q.at != nil {
		q.at = b.Terminator()
	}
	return q
}

// Int returns the value of an integer constant, or of all lanes of a splat of one.
func Int(v ir.Value) (apint.Int, bool) {
	c, ok := v.(*ir.Const)
	switch {
	case !ok:
	case c.Kind() == ir.ConstInt:
		return c.Bits(), true
	case c.Kind() == ir.ConstSplat:
		return ir.IntValue(c.Operands()[0])
	case c.Kind() == ir.ConstZero && c.Type().Scalar().IsInt():
		return apint.Zero(c.Type().Scalar().Width()), true
	}
	return apint.Int{}, false
}

// Negated returns x if v is the xor of x with all ones, and nil otherwise.
func Negated(v ir.Value) ir.Value {
	if in := ir.AsInstr(v, ir.OpXor); in != nil {
		for i := range 2 {
			if c, ok := Int(in.Operand(i)); ok && c.IsAllOnes() {
				return in.Operand(1 - i)
			}
		}
	}
	return nil
}

// Logical takes apart a conjunction or disjunction of two i1 values, written as and, or or select.
// It returns OpAnd or OpOr, and OpInvalid for anything else.
func Logical(v ir.Value) (op ir.Opcode, x, y ir.Value) {
	in, ok := v.(*ir.Instr)
	if !ok || !in.Type().IsBool() {
		return ir.OpInvalid, nil, nil
	}
	switch in.Op() {
	case ir.OpAnd, ir.OpOr:
		return in.Op(), in.Operand(0), in.Operand(1)
	case ir.OpSelect:
		if c, ok := Int(in.Operand(2)); ok && c.IsZero() {
			return ir.OpAnd, in.Operand(0), in.Operand(1)
		}
		if c, ok := Int(in.Operand(1)); ok && c.IsOne() {
			return ir.OpOr, in.Operand(0), in.Operand(2)
		}
	}
	return ir.OpInvalid, nil, nil
}

// valueAttr finds an attribute of a parameter or of a call's result.
func valueAttr(v ir.Value, kind ir.AttrKind) (ir.Attr, bool) {
	switch v := v.(type) {
	case *ir.Param:
		return v.Attrs().Get(kind)
	case *ir.Instr:
		if v.Op().IsCall() {
			return v.RetAttr(kind)
		}
	}
	return ir.Attr{}, false
}

func hasValueAttr(v ir.Value, kind ir.AttrKind) bool {
	_, ok := valueAttr(v, kind)
	return ok
}

// stated returns the number that an attribute gives for v, or metadata of the same name; else 0.
func stated(v ir.Value, kind ir.AttrKind) uint64 {
	if attr, ok := valueAttr(v, kind); ok {
		return attr.Int
	}
	if load := ir.AsInstr(v, ir.OpLoad); load != nil && load.HasAttachments() {
		n, _ := load.Metadata(kind.String()).Ref(0).Uint()
		return n
	}
	return 0
}
