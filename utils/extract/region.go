package extract

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// region is a set of blocks, with the header first.
type region struct {
	blocks []*ir.Block
	*membership
	// final says that behind the region the function returns without a look at memory.
	final                                     bool
	startsVarArgs, hasPads                    bool
	convergent, noDuplicate, hasBranchWeights bool
	// isEnclosed says that the region mentions what only its function's comdat may.
	isEnclosed bool
}

func (r *region) header() *ir.Block { return r.blocks[0] }

// membership marks the blocks of one region after another.
type membership struct {
	marks   []uint32 // by block ID
	current uint32
}

func (m *membership) has(b *ir.Block) bool {
	return b != nil && b.ID() < len(m.marks) && m.marks[b.ID()] == m.current
}

func (r *region) add(b *ir.Block) {
	if !r.has(b) {
		r.marks = append(r.marks, make([]uint32, max(0, b.Func().BlockIDLimit()-len(r.marks)))...)
		r.blocks, r.marks[b.ID()] = append(r.blocks, b), r.current
	}
}

func (r *region) instrs(yield func(*ir.Instr) bool) {
	for _, b := range r.blocks {
		for in := range b.Instrs() {
			if !yield(in) {
				return
			}
		}
	}
}

// defines reports whether an instruction moves with the region: static allocas stay in the entry block.
func (r *region) defines(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && r.has(in.Block()) && !in.IsStaticAlloca()
}

// leaks reports whether the old function needs a value of the region.
func (r *region) leaks(in *ir.Instr) bool {
	for use := range in.Uses() {
		if user := use.User(); !r.has(user.Block()) || !r.has(use.Block()) || user.Op() == ir.OpRet {
			return true
		}
	}
	return false
}

// exit is a block outside the region, with those inside that lead to it.
type exit struct {
	to   *ir.Block
	from []*ir.Block
}

func (r *region) exits() []exit {
	var exits []exit
	index := map[*ir.Block]int{}
	for _, b := range r.blocks {
		for succ := range b.Succs() {
			if r.has(succ) {
				continue
			}
			if index[succ] == 0 {
				exits = append(exits, exit{to: succ})
				index[succ] = len(exits)
			}
			e := &exits[index[succ]-1]
			e.from = append(e.from, b)
		}
	}
	return exits
}

// onlyReturns reports whether the way from b is a short one to a return, and uses no memory.
func onlyReturns(b *ir.Block) bool {
	const maxSteps = 64
	in := b.FirstNonPhi()
	for range maxSteps {
		switch {
		case in.Op() == ir.OpRet:
			return true
		case in.Op() == ir.OpBr:
			in = in.Succ(0).FirstNonPhi()
		case in.Op().IsTerminator(), in.Access() != ir.NoAccess && !in.HasTrait(ir.Lifetime):
			return false
		default:
			in = in.Next()
		}
	}
	return false
}

// isolate gives the region one edge in, from the replacement block, and one edge to each exit, from
// a stub. Phis at the border are split so that each of these edges carries one value.
func (x *extraction) isolate() {
	var edit cfgedit.Editor
	header := x.header()
	if header.IsEntry() {
		x.replacement = x.fn.AddBlock("")
		ir.AtEnd(x.replacement).Br(header)
		for in := range header.Instrs() {
			if in.IsStaticAlloca() {
				in.MoveBefore(x.replacement.Last())
			}
		}
		x.replacement.MoveBefore(header)
	} else {
		var entering []*ir.Block
		for pred := range header.Preds() {
			if !x.has(pred) {
				entering = append(entering, pred)
			}
		}
		x.replacement = edit.SplitPreds(header, entering, "")
	}
	x.replacement.SetName("codeRepl")

	x.moveReturnsOut()
	for _, e := range x.exits() {
		x.stubs = append(x.stubs, edit.SplitPreds(e.to, e.from, ".exitStub"))
	}
	for _, stub := range x.stubs {
		x.add(stub)
	}
}

// moveReturnsOut leads the region's returns to one block outside it.
func (x *extraction) moveReturnsOut() {
	var merged *ir.Block
	var result *ir.Instr
	for _, b := range x.blocks {
		ret := b.Last()
		if ret.Op() != ir.OpRet {
			continue
		}
		if merged == nil {
			merged = x.fn.AddBlock(cfgedit.Suffixed(b, ".ret"))
			merged.MoveAfter(b)
			build := ir.AtEnd(merged)
			if build.Loc = ret.Loc(); ret.NumOperands() == 0 {
				build.Ret(nil)
			} else {
				result = build.Phi(ret.Operand(0).Type()).Named("retval")
				build.Ret(result)
			}
		}
		if result != nil {
			result.AddIncoming(ret.Operand(0), b)
		}
		ir.Before(ret).Br(merged).TakeDebugRecords(ret)
		ret.Erase()
	}
}

// findInterface lists the values that cross the border, in the order of their first mention.
func (x *extraction) findInterface() {
	known := map[ir.Local]bool{}
	for _, slot := range x.slots {
		known[slot] = true
	}
	for in := range x.instrs {
		for _, v := range in.Operands() {
			local, ok := v.(ir.Local)
			if _, isBlock := v.(*ir.Block); ok && !isBlock && !x.defines(v) && !known[local] {
				x.inputs, known[local] = append(x.inputs, local), true
			}
		}
		for use := range in.Uses() {
			if x.facts.has(use.Block(), dead) { // the value need not reach any exit
				use.Set(ir.Poison(in.Type()))
			}
		}
		if x.leaks(in) {
			x.outputs = append(x.outputs, in)
		}
	}
}
