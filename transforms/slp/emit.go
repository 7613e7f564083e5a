package slp

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// emit stores the root's vector in place of the scalars, and erases what that leaves unused.
func (t *tree) emit(root *node) {
	first := t.stores[0]
	store := ir.Before(t.last).Store(t.vectorOf(root), first.Address())
	store.SetAlign(first.Align())
	var unused []ir.Value
	for _, in := range t.stores {
		unused = append(unused, in.Operand(0), in.Address())
		in.Erase()
	}
	fold.EraseDead(unused...)
}

func (t *tree) vectorOf(n *node) ir.Value {
	if n.vector == nil {
		vectorType := t.f.Context().Vector(uint64(len(n.lanes)), n.lanes[0].Type())
		switch n.kind {
		case gathered:
			n.vector = t.gather(n, vectorType)
		case loaded:
			n.vector = t.load(n, vectorType)
		default:
			n.vector = t.compute(n, vectorType)
		}
	}
	return n.vector
}

func (t *tree) index(i int) *ir.Const { return ir.NewInt(t.f.Context().Int(32), int64(i)) }

// shuffle picks lanes of a vector.
func (t *tree) shuffle(b *ir.Builder, vector ir.Value, picks []int) ir.Value {
	mask := make([]ir.Constant, len(picks))
	for i, pick := range picks {
		mask[i] = t.index(pick)
	}
	maskType := t.f.Context().Vector(uint64(len(picks)), mask[0].Type())
	return b.ShuffleVector(vector, ir.Poison(vector.Type()), ir.NewAggregate(maskType, mask...))
}

func (t *tree) gather(n *node, vectorType *ir.Type) ir.Value {
	b := fold.Before(t.last)
	var vector ir.Value = ir.Poison(vectorType)
	if isUniform(n.lanes) && !ir.IsConstant(n.lanes[0]) {
		return t.shuffle(&b.Plain, b.Plain.InsertElement(vector, n.lanes[0], t.index(0)), make([]int, len(n.lanes)))
	}
	for _, constants := range [...]bool{true, false} {
		for i, v := range n.lanes {
			if ir.IsConstant(v) == constants {
				vector = b.Fold(b.Plain.InsertElement(vector, v, t.index(i)))
			}
		}
	}
	return vector
}

func (t *tree) load(n *node, vectorType *ir.Type) ir.Value {
	lowest, b := n.instrs[slices.Index(n.places, 0)], ir.Before(lastOf(n.instrs))
	load := b.Load(vectorType, lowest.Address())
	load.SetAlign(lowest.Align())
	if slices.IsSorted(n.places) {
		return load
	}
	return t.shuffle(b, load, n.places)
}

func (t *tree) compute(n *node, vectorType *ir.Type) ir.Value {
	first := n.instrs[0]
	in := t.f.CloneInstr(first, nil)
	for i, operand := range n.operands {
		if operand != nil {
			in.SetOperand(i, t.vectorOf(operand))
		}
	}
	in.SetType(vectorType)
	for _, lane := range n.instrs {
		in.MergeWith(lane)
	}
	in.KeepMetadata(func(string) bool { return false })
	if first.Op() == ir.OpCall {
		wide := t.f.Module().WidenIntrinsic(first.CalledFunc(), uint64(len(n.lanes)))
		in.SetCallee(wide)
		in.SetSignature(wide.Signature())
		in.SetAttrs(nil)
	}
	in.MoveBefore(t.last)
	return in
}
