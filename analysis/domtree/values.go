package domtree

import "github.com/loopopt/loopopt/ir"

// An Edge is a branch from one block to another.
type Edge struct{ From, To *ir.Block }

// EdgeDominates reports whether every path from the entry to b takes the edge. One of several parallel
// edges dominates nothing.
func (t *Tree) EdgeDominates(e Edge, b *ir.Block) bool {
	if !t.Reachable(b) {
		return true
	}
	// The only way into a block comes from its immediate dominator. That spares most joins the scan.
	if t.IDom(e.To) != e.From || !t.Dominates(e.To, b) {
		return false
	}
	edges := 0
	for p := range e.To.Preds() {
		if p == e.From {
			edges++
		} else if !t.Dominates(e.To, p) {
			return false
		}
	}
	return edges == 1
}

// edgeDominatesUse reports whether every path to a use takes the edge. A phi uses its operand on the
// edge that the operand comes by.
func (t *Tree) edgeDominatesUse(e Edge, u *ir.Use) bool {
	if user := u.User(); user.Op() == ir.OpPhi && user.Block() == e.To && u.Block() == e.From {
		return true
	}
	return t.EdgeDominates(e, u.Block())
}

// DominatesBlock reports whether def is available at the start of b. Values other than instructions
// are available everywhere, and the result of an invoke only along its normal edge.
func (t *Tree) DominatesBlock(def ir.Value, b *ir.Block) bool {
	in, ok := def.(*ir.Instr)
	switch {
	case !ok || !t.Reachable(b):
		return true
	case in.Block() == b:
		return false
	case in.Op() == ir.OpInvoke:
		return t.EdgeDominates(Edge{in.Block(), in.Succ(0)}, b)
	}
	return t.Dominates(in.Block(), b)
}

// DominatesInstr reports whether def is available just before at. So an instruction does not dominate
// itself, nor a phi the other phis of its block.
func (t *Tree) DominatesInstr(def ir.Value, at *ir.Instr) bool {
	if in, ok := def.(*ir.Instr); ok && in.Block() == at.Block() && at.Op() != ir.OpPhi && in.Before(at) {
		return true
	}
	return t.DominatesBlock(def, at.Block())
}

// DominatesUse reports whether def could be the operand u. A phi uses its operand at the end of the
// block that the operand comes from.
func (t *Tree) DominatesUse(def ir.Value, u *ir.Use) bool {
	in, ok := def.(*ir.Instr)
	switch {
	case !ok:
		return true
	case u.User().Op() != ir.OpPhi:
		return t.DominatesInstr(def, u.User())
	case in.Op() == ir.OpInvoke:
		return t.edgeDominatesUse(Edge{in.Block(), in.Succ(0)}, u)
	}
	return t.Dominates(in.Block(), u.Block())
}
