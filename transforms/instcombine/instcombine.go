// Package instcombine rewrites short sequences of instructions into fewer or plainer ones:
//
//	%less = icmp slt i32 %x, 255
//	%low = select i1 %less, i32 %x, i32 255    =>    %low = call i32 @llvm.smin.i32(i32 %x, i32 255)
//	%a = add nsw i32 %low, 3                         %b = add nsw i32 %low, 2
//	%b = sub nsw i32 %a, 1
//
// It applies the rules of package fold, and its own, which may make instructions, until none applies. It
// leaves the CFG alone. No rule hides an affine form: a sum stays a sum, and keeps the flags that hold.
//
// A rule is a method that returns nil if it does not apply, the instruction itself if it changed or erased
// that, and else the value to take its place. It makes no instruction unless it applies.
package instcombine

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is instcombine.
var Pass = passmgr.FunctionPass{
	Name:  "instcombine",
	Doc:   "rewrite short sequences of instructions into fewer or plainer ones",
	Setup: setup,
}

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	s.Params.Bool("verify-fixpoint", false, "accepted for LLVM's pipelines; it changes no result")
	s.Params.Uint("max-iterations", 1, "accepted for LLVM's pipelines; the rules run until none applies")
	return func(context *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		if _, ok := combined.Cached(context, f); ok {
			return passmgr.Unchanged(), nil
		}
		c := passmgr.Scratch[combiner](context)
		c.start(context, f)
		c.run()
		context.Count("instructions rewritten", c.rewritten)
		context.Count("instructions erased", c.erased)
		combined.Get(context, f)
		return passmgr.ChangedIf(c.rewritten+c.erased > 0, passmgr.CFG, combined), nil
	}
}

// combined is cached for a function that has not changed since the rules ran out on it.
var combined = passmgr.NewMark("combined")

const (
	// A function may take this many visits for each instruction, and some more. Real code needs two or three.
	visitsPerInstr, spareVisits = 32, 1000
	// wide is the number of operands from which an instruction waits until all others are done, so that one
	// visit serves many changes.
	wide = 16
	// maxRounds bounds how often the rules and the search for decided selects take turns.
	maxRounds = 4
)

type combiner struct {
	context *passmgr.Context
	f       *ir.Function
	layout  *ir.DataLayout
	dom     *domtree.Tree // nil in a function of one block

	work, waiting []*ir.Instr
	queued        []bool      // by ID
	selects       []*ir.Instr // those that a branch may decide
	made          func(*ir.Instr)

	visitsLeft, rewritten, erased int
	hasDeadCode, hasScopes        bool // at the start

	// These stand just ahead of the instruction at hand.
	b     fold.Builder
	facts valuefacts.Query
}

func (c *combiner) start(context *passmgr.Context, f *ir.Function) {
	c.context, c.f, c.layout, c.dom = context, f, f.Module().DataLayout(), nil
	c.work, c.waiting, c.selects = slices.Grow(c.work[:0], f.NumInstrs()), c.waiting[:0], c.selects[:0]
	c.hasDeadCode, c.hasScopes = false, false
	c.queued = append(c.queued[:0], make([]bool, f.ValueIDLimit())...)
	c.visitsLeft, c.rewritten, c.erased = spareVisits+visitsPerInstr*f.NumInstrs(), 0, 0
	if c.made == nil {
		c.made = c.push
	}
	if f.NumBlocks() == 1 {
		c.pushBlock(f.Entry())
	} else {
		c.dom = domtree.Analysis.Get(context, f)
		for b := range c.dom.Preorder(f.Entry()) {
			c.pushBlock(b)
		}
	}
	slices.Reverse(c.work)
	// Dead code goes first, lest it make a value seem to have several uses.
	if c.hasDeadCode {
		for _, in := range c.work {
			if fold.IsDead(in) {
				c.erase(in)
			}
		}
	}
	if c.hasScopes {
		c.dropIdleScopes()
	}
}

func (c *combiner) pushBlock(b *ir.Block) {
	for in := b.First(); in != nil; in = in.Next() {
		if in.Op() != ir.OpBr && in.Op() != ir.OpCondBr {
			c.push(in)
			c.hasDeadCode = c.hasDeadCode || fold.IsDead(in)
			c.hasScopes = c.hasScopes || in.Intrinsic() == ir.IntrinsicScopeDeclaration
		}
	}
}

func (c *combiner) run() {
	for round := 0; round < maxRounds && len(c.work)+len(c.waiting) > 0; round++ {
		for in := c.pop(); in != nil; in = c.pop() {
			c.visitsLeft -= 1 + in.NumOperands()/wide
			if c.visitsLeft < 0 {
				c.context.Missed(passmgr.In(c.f), "Budget", "stopped early: the function's budget of visits is spent")
				return
			}
			c.visit(in)
		}
		c.bypassDecidedSelects()
	}
}

func (c *combiner) push(in *ir.Instr) {
	id := in.ID()
	if id >= len(c.queued) {
		c.queued = append(c.queued, make([]bool, id+1-len(c.queued))...)
	}
	switch {
	case c.queued[id]:
	case in.NumOperands() >= wide:
		c.waiting = append(c.waiting, in)
	default:
		c.work = append(c.work, in)
	}
	c.queued[id] = true
}

// pop returns the next instruction to visit, or nil.
func (c *combiner) pop() *ir.Instr {
	for {
		if len(c.work) == 0 {
			c.work, c.waiting = c.waiting, c.work
		}
		last := len(c.work) - 1
		if last < 0 {
			return nil
		}
		in := c.work[last]
		c.work, c.queued[in.ID()] = c.work[:last], false
		if in.Block() != nil && (c.dom == nil || c.dom.Reachable(in.Block())) {
			return in
		}
	}
}

func (c *combiner) visit(in *ir.Instr) {
	if fold.IsDead(in) {
		c.erase(in)
		return
	}
	var v ir.Value
	if in.HasUses() {
		v = fold.Folder{Dom: c.dom}.Simplify(in)
	}
	if v == nil {
		firstNew := c.f.ValueIDLimit()
		c.b, c.facts = c.before(in), valuefacts.At(in, c.dom)
		v = c.rewrite(in)
		if made, ok := v.(*ir.Instr); ok && made.ID() >= firstNew && made.Name() == "" {
			made.Named(in.Name())
		}
	}
	switch {
	case v == nil:
		return
	case v != ir.Value(in):
		c.replace(in, v)
	case in.Block() != nil:
		c.pushUsers(in)
		c.push(in)
	}
	c.rewritten++
}

// rewrite tries the rules for an instruction.
func (c *combiner) rewrite(in *ir.Instr) ir.Value {
	switch op := in.Op(); op {
	case ir.OpICmp:
		return c.intCompare(in)
	case ir.OpFCmp:
		return c.floatCompare(in)
	case ir.OpSelect:
		return c.choice(in)
	case ir.OpPhi:
		return c.phi(in)
	case ir.OpGEP:
		return c.address(in)
	case ir.OpLoad:
		return c.load(in)
	case ir.OpStore:
		return c.store(in)
	case ir.OpAlloca:
		return c.unreadAllocation(in)
	case ir.OpExtractValue:
		return c.extractValue(in)
	case ir.OpInsertValue:
		return c.reuseAggregate(in)
	case ir.OpCall, ir.OpInvoke:
		if allocates(in) {
			return c.unreadAllocation(in)
		} else if op == ir.OpCall {
			return c.call(in)
		}
	case ir.OpSwitch:
		return c.dispatch(in)
	default:
		if op.IsBinary() {
			return c.binary(in)
		} else if op.IsCast() {
			return c.cast(in)
		}
	}
	return nil
}

// before returns a builder whose instructions will be visited.
func (c *combiner) before(in *ir.Instr) fold.Builder {
	b := *fold.Before(in)
	b.Made = c.made
	return b
}

func (c *combiner) pushUsers(in *ir.Instr) {
	for u := in.FirstUse(); u != nil; u = u.Next() {
		c.push(u.User())
		c.visitsLeft--
	}
}

// replace hands the uses of an instruction to a value, and erases it unless it has an effect.
func (c *combiner) replace(in *ir.Instr, v ir.Value) {
	c.pushUsers(in)
	in.ReplaceAllUses(v)
	if fold.Removable(in) {
		c.erase(in)
	}
}

// erase erases an unused instruction. As a rule's result, it says that the rule applied.
func (c *combiner) erase(in *ir.Instr) ir.Value {
	var few [4]ir.Value
	operands := few[:0]
	for i := range in.NumOperands() {
		operands = append(operands, in.Operand(i))
	}
	fold.Erase(in)
	for _, v := range operands {
		c.released(v)
	}
	c.erased++
	return in
}

// released notes that a value has lost a use: it may be dead now, or free to be merged into its last user.
func (c *combiner) released(v ir.Value) {
	in, ok := v.(*ir.Instr)
	switch {
	case !ok:
	case in.HasOneUse():
		c.push(in.FirstUse().User())
		if in.Op() == ir.OpPhi || in.Op() == ir.OpAlloca || in.Op().IsCall() {
			c.push(in)
		}
	case !in.HasUses() || in.Op() == ir.OpAlloca:
		c.push(in)
	}
}

// setOperand changes an operand in place. As a rule's result, it says that the rule applied.
func (c *combiner) setOperand(in *ir.Instr, i int, v ir.Value) ir.Value {
	old := in.Operand(i)
	in.SetOperand(i, v)
	c.released(old)
	return in
}

// swapOperands exchanges two operands in place.
func swapOperands(in *ir.Instr, i, j int) ir.Value {
	x, y := in.Operand(i), in.Operand(j)
	in.SetOperand(i, y)
	in.SetOperand(j, x)
	return in
}
