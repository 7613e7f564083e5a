package verify

import (
	"slices"

	"github.com/loopopt/loopopt/internal/idom"
	"github.com/loopopt/loopopt/ir"
)

// body is the state of checking one function. Its memory serves the next one too.
type body struct {
	fn     *ir.Function
	solver idom.Solver
	blocks []blockState // by ID

	unlistedUses int // operands that hold locals, less the entries of their use lists
	unwinding    []*ir.Instr
	exception    *ir.Type // what landing pads give and resume takes
	localEscapes int
	convergence  convergence
	debug        debugState
}

type blockState struct {
	// The blocks that this one dominates have the places from first to first+size.
	// An unreachable block has size 0.
	first, size, nextChild int32

	onlyWayIn bool // isOnlyWayIn was found to hold for its invoke

	// While the phis of a successor are checked:
	edges, entries int32
	firstEntry     int32
}

func (v *verifier) functionBody(f *ir.Function) {
	v.unlistedUses, v.unwinding, v.exception, v.localEscapes = 0, v.unwinding[:0], nil, 0
	v.convergence = convergence{}
	v.controlFlow(f)
	v.at = Error{Global: f}
	for _, param := range f.Params() {
		v.useList(param, param.FirstUse())
		v.require(!param.HasUses() || !f.HasAttr(ir.AttrNaked), "a naked function cannot use its parameters")
		if param.Attrs().Has(ir.AttrSwiftError) {
			v.swiftErrorUses(param)
		}
	}
	for b := f.Entry(); b != nil; b = b.Next() {
		v.block(b)
	}
	v.at = Error{Global: f}
	v.require(v.unlistedUses == 0, "the use lists do not agree with the operands")
	v.exceptionEdges()
}

func (v *verifier) enter(in *ir.Instr) { v.at.Block, v.at.Instr = in.Block(), in }

// controlFlow checks that the blocks form a graph, and finds its dominators.
func (v *verifier) controlFlow(f *ir.Function) {
	v.solver.Reset(f.BlockIDLimit())
	for b := f.Entry(); b != nil; b = b.Next() {
		v.at.Block, v.at.Instr = b, nil
		end := b.Terminator()
		v.require(end != nil, "the block does not end in a terminator")
		v.at.Instr = end
		v.operandCount(end)
		v.destinations(end)
		for succ := range b.Succs() {
			v.require(succ != nil && succ.Func() == f, "the destination is a block of another function")
			v.require(!succ.IsErased(), "the destination is a block that has been erased")
			v.require(!succ.IsEntry(), "the entry block cannot have predecessors")
			v.solver.AddEdge(int32(b.ID()), int32(succ.ID()))
		}
	}
	v.numberDominatorTree(f)
}

func (v *verifier) numberDominatorTree(f *ir.Function) {
	v.blocks = slices.Grow(v.blocks[:0], f.BlockIDLimit())[:f.BlockIDLimit()]
	clear(v.blocks)
	if f.NumBlocks() == 1 {
		v.blocks[f.Entry().ID()].size = 1
		return
	}
	idoms := v.solver.Solve(int32(f.Entry().ID()))
	order := v.solver.Preorder()
	for _, id := range slices.Backward(order) {
		if v.blocks[id].size++; idoms[id] != idom.None {
			v.blocks[idoms[id]].size += v.blocks[id].size
		}
	}
	for _, id := range order {
		b := &v.blocks[id]
		if idoms[id] != idom.None {
			parent := &v.blocks[idoms[id]]
			b.first = parent.nextChild
			parent.nextChild += b.size
		}
		b.nextChild = b.first + 1
	}
}

func (v *verifier) isReachable(b *ir.Block) bool { return v.blocks[b.ID()].size > 0 }

// dominates holds for every a if b is unreachable.
func (v *verifier) dominates(a, b *ir.Block) bool {
	x, y := &v.blocks[a.ID()], &v.blocks[b.ID()]
	return y.size == 0 || uint32(y.first-x.first) < uint32(x.size)
}

// isAvailable reports whether def has been executed whenever operand i of user is read.
func (v *verifier) isAvailable(def, user *ir.Instr, i int) bool {
	at, isPhi := user.Block(), user.Op() == ir.OpPhi
	if isPhi {
		at = user.IncomingBlock(i)
	}
	if def.Op() == ir.OpInvoke {
		normal := def.Succ(0)
		onTheEdge := isPhi && at == def.Block() && user.Block() == normal
		return onTheEdge || !v.isReachable(at) || v.dominates(normal, at) && v.isOnlyWayIn(def.Block(), normal)
	}
	if def.Block() == at && !isPhi {
		return def.Before(user) || !v.isReachable(at)
	}
	return v.dominates(def.Block(), at)
}

// isOnlyWayIn reports whether every path to an invoke's normal destination first enters it from there.
func (v *verifier) isOnlyWayIn(from, to *ir.Block) bool {
	state := &v.blocks[from.ID()]
	if state.onlyWayIn {
		return true
	}
	for pred := range to.Preds() {
		if pred != from && !v.dominates(to, pred) {
			return false
		}
	}
	state.onlyWayIn = true
	return true
}

func (v *verifier) block(b *ir.Block) {
	v.at.Block, v.at.Instr = b, nil
	v.useList(b, b.FirstUse())
	if b.First().Op() == ir.OpPhi {
		v.phiEntries(b)
	}
	for in := b.First(); in != nil; in = in.Next() {
		v.at.Instr = in
		v.require(in.Op().IsTerminator() == (in.Next() == nil), "a terminator stands in the middle of a block")
		v.instr(in)
		v.useList(in, in.FirstUse())
	}
}

func (v *verifier) useList(value ir.Value, first *ir.Use) {
	for use := first; use != nil; use = use.Next() {
		if user := use.User(); user.Block() == nil {
			v.failf("%s is used by an instruction (%s) that is in no block", value, user.Op())
		}
		v.unlistedUses--
	}
}

// phiEntries checks that each phi of a block has one entry per edge.
func (v *verifier) phiEntries(b *ir.Block) {
	edges := 0
	for pred := range b.Preds() {
		v.blocks[pred.ID()].edges++
		edges++
	}
	for phi := b.First(); phi.Op() == ir.OpPhi; phi = phi.Next() {
		v.at.Instr = phi
		if phi.NumOperands() != edges {
			v.failf("a phi needs one entry per edge into its block: it has %d for %d", phi.NumOperands(), edges)
		}
		for i := range edges {
			v.phiEntry(phi, i)
		}
		for i := range edges {
			v.blocks[phi.IncomingBlock(i).ID()].entries = 0
		}
	}
	for pred := range b.Preds() {
		v.blocks[pred.ID()].edges = 0
	}
}

func (v *verifier) phiEntry(phi *ir.Instr, i int) {
	from := phi.IncomingBlock(i)
	v.require(from != nil && from.Func() == v.fn, "the phi has an entry for a block of another function")
	switch state := &v.blocks[from.ID()]; {
	case state.edges == 0:
		v.failf("the phi has an entry for %s, which is no predecessor", from)
	case state.entries == state.edges:
		v.failf("the phi has more entries for %s than there are edges from it", from)
	case state.entries == 0:
		state.entries, state.firstEntry = 1, int32(i)
	case phi.Operand(i) != phi.Operand(int(state.firstEntry)):
		v.failf("the phi has different values for %s", from)
	default:
		state.entries++
	}
}

// operands checks that each operand may be used here.
func (v *verifier) operands(in *ir.Instr) {
	for i := range in.NumOperands() {
		switch operand := in.Operand(i).(type) {
		case *ir.Instr:
			v.unlistedUses++
			v.localInstr(operand)
			if !v.isAvailable(operand, in, i) && !isMetadataArg(in, i) {
				v.failf("the definition of %s does not dominate this use", operand)
			}
		case *ir.Const:
			v.require(operand != nil, "an operand is missing")
			if operand.Kind() >= ir.ConstAggregate {
				v.constant(operand)
			}
		case *ir.Param:
			v.unlistedUses++
			v.require(operand != nil && operand.Func() == v.fn, "an operand is a parameter of another function")
		case *ir.Block:
			v.unlistedUses++
			v.require(operand != nil && operand.Func() == v.fn, "an operand is a block of another function")
		case *ir.Function:
			v.require(operand != nil, "an operand is missing")
			if isCallee(in, i) || in.NumBundles() > 0 && i >= in.NumArgs() {
				v.globalRef(operand)
			} else {
				v.constant(operand)
			}
		case *ir.InlineAsm:
			v.require(isCallee(in, i), "inline assembly can only be called")
		case ir.MetadataOperand:
			v.require(in.Op().IsCall() && operand.Metadata() != nil, "metadata can only be passed to intrinsics")
			v.metadata(operand.Metadata())
		case ir.Global:
			v.globalRef(operand)
		default:
			v.fail("an operand is missing")
		}
	}
}

// isMetadataArg reports whether an operand is only mentioned, as metadata, and so need not be computed yet.
func isMetadataArg(in *ir.Instr, i int) bool {
	if !in.Op().IsCall() || in.Signature() == nil {
		return false
	}
	params := in.Signature().Params()
	return i < len(params) && params[i].Kind() == ir.TypeMetadata
}

func isCallee(in *ir.Instr, i int) bool { return in.Op().IsCall() && i == in.NumOperands()-1 }

func (v *verifier) localInstr(def *ir.Instr) {
	v.require(def != nil, "an operand is missing")
	v.require(def.Func() == v.fn, "an operand is an instruction of another function")
	if def.Block() == nil {
		v.failf("an operand is an instruction (%s %q) that has been erased or was never inserted", def.Op(), def.Name())
	}
	v.require(def.Type() != nil && !def.Type().IsVoid(), "an operand is an instruction without a result")
}
