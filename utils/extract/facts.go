package extract

import "github.com/loopopt/loopopt/ir"

// facts holds, by block ID, what a look at a region alone cannot tell.
type facts []fact

type fact uint8

const (
	dead fact = 1 << iota // no path from the entry reaches the block
	// unwinding blocks go on with an exception whose landing pad lies before them.
	unwinding
	inFunclet
)

func (fs facts) has(b *ir.Block, oneOf fact) bool { return b.ID() < len(fs) && fs[b.ID()]&oneOf != 0 }

func survey(f *ir.Function) facts {
	fs := make(facts, f.BlockIDLimit())
	succs := func(b *ir.Block, visit func(*ir.Block)) {
		for succ := range b.Succs() {
			visit(succ)
		}
	}
	fs.flood(dead, []*ir.Block{f.Entry()}, succs)
	for i := range fs {
		fs[i] ^= dead
	}
	if f.Personality == nil {
		return fs
	}

	var resuming, funclets []*ir.Block
	for in := range f.Instrs() {
		switch {
		case in.Op() == ir.OpResume, in.Intrinsic() == ir.IntrinsicTypeIDFor:
			resuming = append(resuming, in.Block())
		case in.Op().IsPad() && in.Op() != ir.OpLandingPad:
			funclets = append(funclets, in.Block())
		}
	}
	fs.flood(unwinding, resuming, func(b *ir.Block, visit func(*ir.Block)) {
		if !b.IsPad() {
			for pred := range b.Preds() {
				visit(pred)
			}
		}
	})
	fs.flood(inFunclet, funclets, func(b *ir.Block, visit func(*ir.Block)) {
		if !leavesAllFunclets(b.Last()) {
			succs(b, visit)
		}
	})
	return fs
}

// flood sets a fact for the blocks in work, and for all that next leads to from them.
func (fs facts) flood(set fact, work []*ir.Block, next func(b *ir.Block, visit func(*ir.Block))) {
	visit := func(b *ir.Block) { work = append(work, b) }
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !fs.has(b, set) {
			fs[b.ID()] |= set
			next(b, visit)
		}
	}
}

func leavesAllFunclets(term *ir.Instr) bool {
	if term.Op() != ir.OpCatchRet {
		return false
	}
	dispatch := term.Operand(0).(*ir.Instr).ParentPad().(*ir.Instr)
	_, nested := dispatch.ParentPad().(*ir.Instr)
	return !nested
}
