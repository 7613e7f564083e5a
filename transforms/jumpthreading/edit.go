package jumpthreading

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// carryOut threads the planned edges. Until SSA form is repaired, a twin has one instruction for each of its
// block, in the same order, and nothing is simplified.
func (t *threader) carryOut(f *ir.Function) {
	for _, p := range t.plans {
		moved := map[*ir.Block]bool{}
		for i := range p.ways {
			w := &p.ways[i]
			w.twin = copyFor(p.block, w)
			for _, edge := range w.in {
				moved[edge.User().Block()] = true
				edge.Set(w.twin)
			}
		}
		for phi := range p.block.Phis() {
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return moved[from] })
		}
	}
	t.dom = domtree.New(f)
	t.repair()
	cfgedit.Editor{}.DeleteUnreachable(f)
	var touched []*ir.Block
	for _, p := range t.plans {
		for _, w := range p.ways {
			touched = append(touched, w.twin)
		}
		touched = append(touched, p.block)
	}
	fold.Folder{Dom: t.dom}.Blocks(touched...)
}

// copyFor makes the copy of a block for one way through it.
func copyFor(b *ir.Block, w *way) *ir.Block {
	f, dest := b.Func(), b.Succ(w.out)
	twin := f.AddBlock(cfgedit.Suffixed(b, ".thread"))
	twin.MoveAfter(w.in[0].User().Block())
	copies := make(map[ir.Value]ir.Value, b.Len())
	remap := func(v ir.Value) ir.Value {
		if copied, ok := copies[v]; ok {
			return copied
		}
		return v
	}
	for in := range b.Instrs() {
		var copied *ir.Instr
		switch {
		case in.Op() == ir.OpPhi:
			copied = ir.AtEnd(twin).Phi(in.Type())
			for _, edge := range w.in {
				pred := edge.User().Block()
				copied.AddIncoming(in.IncomingFor(pred), pred)
			}
		case in == b.Last():
			copied = ir.AtEnd(twin).Br(dest)
		default:
			copied = ir.AtEnd(twin).Insert(f.CloneInstr(in, remap))
		}
		copied.Named(in.Name()).SetLoc(in.Loc())
		for record := range in.DebugRecords() {
			copied.AddDebugRecord(f.CloneDebugRecord(record, remap))
		}
		copies[in] = copied
	}
	for phi := range dest.Phis() {
		phi.AddIncoming(remap(phi.IncomingFor(b)), twin)
	}
	return twin
}

// repair lets the users of each copied value choose between it and its copies.
func (t *threader) repair() {
	var variables [][]*ir.Instr // each an original and its copies
	for _, p := range t.plans {
		next := make([]*ir.Instr, len(p.ways))
		for i, w := range p.ways {
			next[i] = w.twin.First()
		}
		for in := range p.block.Instrs() {
			if isSeenElsewhere(in) {
				variables = append(variables, append([]*ir.Instr{in}, next...))
			}
			for i := range next {
				next[i] = next[i].Next()
			}
		}
	}
	updater := ssaupdate.New(t.dom)
	for _, defs := range variables {
		updater.Reset(defs[0].Type(), defs[0].Name())
		for _, def := range defs {
			if t.dom.Reachable(def.Block()) {
				updater.Define(def.Block(), def)
			}
		}
		updater.RewriteAllUses(defs[0])
	}
}

func isSeenElsewhere(in *ir.Instr) bool {
	for u := range in.Uses() {
		if u.Block() != in.Block() {
			return true
		}
	}
	return in.HasDebugUsers()
}
