// Package lower writes a [nest.Nest] back as IR: a guard that checks its assumptions, the new loops
// behind that, and the old ones for when it fails.
//
// A loop with marks becomes a series of stages, each of which takes fewer trips at a time. All copies
// of a jammed body go through one emitter, which shares their addresses and loads.
package lower

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopedit"
	"github.com/loopopt/loopopt/utils/loopform"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// An Outcome tells what lowering has made.
type Outcome struct {
	// VectorBits is the size of the widest vector that fits a register, or 0.
	VectorBits int
	// Resumes says that the old loop now runs the last few trips.
	Resumes bool
}

type emitter struct {
	*nest.Survey
	n       *nest.Nest
	f       *ir.Function
	ctx     *ir.Context
	i64     *ir.Type
	machine *target.Machine
	facts   valuefacts.Query
	outcome Outcome

	numbering
	memory
	// loc is the place in the source for what is made next.
	loc *ir.Metadata
	// noWrap holds the flags for arithmetic on counters and parameters, once the guard has passed.
	noWrap ir.Flags
	// numbers holds the parameters, and the counters of the first copies of the loops at hand.
	numbers map[affine.Var]ir.Value
	// defined tells the parameters that cannot be poison.
	defined map[affine.Var]bool
	early   map[*nest.Expr]ir.Value
	buffers map[*nest.Array]ir.Value
	// variables holds the scalars' values here.
	variables variables
	// lanes is set within a vector stage.
	lanes *lanes

	// old is the way into the old nest, and resumed the loop whose last trips it runs, if any.
	old     *ir.Block
	resumed *nest.Loop
	// isSearch says that data may end that loop early.
	isSearch bool
	// resumePhis give the old loop its start, and stoppedAt is the first trip that is left to it.
	resumePhis []*ir.Instr
	stoppedAt  ir.Value
	blocks     []*ir.Block
}

// Nest puts a nest in front of the loops that it was raised from. The IR must not have changed since.
// It keeps the editor's analyses, which must both be there, and LCSSA form.
func Nest(n *nest.Nest, edit cfgedit.Editor) Outcome {
	dependences := depend.New(n)
	x := &emitter{
		Survey: dependences.Survey, n: n, f: n.Func, ctx: n.Func.Context(), i64: n.Func.Context().Int(64),
		machine: target.Of(n.Func), loc: n.Loc, resumed: Resumed(n), isSearch: n.IsSearch(), variables: variables{},
		numbers: map[affine.Var]ir.Value{}, early: map[*nest.Expr]ir.Value{}, buffers: map[*nest.Array]ir.Value{},
	}
	x.picks, x.turned = map[ir.Value]pick{}, map[ir.Value]ir.Value{}
	x.dependences, x.meetings = dependences, map[[2]*nest.Access]bool{}
	var old []*loopinfo.Loop
	for _, b := range n.Blocks {
		if l := edit.Loops.LoopOf(b); l != nil && l.Header() == b && l.Parent() == edit.Loops.LoopOf(n.Entry) {
			old = append(old, l)
		}
	}
	x.old = edit.SplitBlock(n.Entry.Terminator(), "nest.old")
	x.facts = valuefacts.At(x.old.Terminator(), edit.Dom)
	x.addResumePhis()
	x.readParams()
	n.Entry.Terminator().Erase()
	x.start(n.Entry)
	x.guard()
	passed := x.block()
	x.noWrap = ir.NSW
	release := x.allocateBuffers()
	x.list(n.Body, []copyOf{{}})
	release()
	results := x.finish()

	edit.Update(n.Entry)
	x.connect(results, edit)
	x.sweep()
	for _, l := range old {
		loopedit.EndVariables(l, passed.FirstNonPhi())
	}
	edit.FoldTerminator(append(x.blocks, n.Entry)...)
	x.outcome.Resumes = x.resumed != nil
	return x.outcome
}

// Resumed returns the loop whose last trips are left to the old one, or nil.
func Resumed(n *nest.Nest) *nest.Loop {
	if !n.Resumable {
		return nil
	}
	l := nest.Outermost(n.Body)[0]
	if slices.Contains(n.Body, nest.Node(l)) && (l.Width > 1 || n.IsSearch()) {
		return l
	}
	return nil
}

func (x *emitter) addResumePhis() {
	if x.resumed == nil {
		return
	}
	for _, r := range x.n.Resume {
		x.resumePhis = append(x.resumePhis, ir.Before(x.old.Terminator()).Phi(r.Of.Type()))
	}
}

// leaveUnless goes on where a condition holds, and else to the start of the old nest.
func (x *emitter) leaveUnless(cond ir.Value) {
	for i, phi := range x.resumePhis {
		phi.AddIncoming(x.n.Resume[i].Of.IncomingFor(x.old), x.block())
	}
	x.goOnIf(cond)
}

// resumeUnless goes on where a condition holds, and else to a trip of the old loop. Without a condition it ends the block.
func (x *emitter) resumeUnless(cond, counter ir.Value) {
	running := x.numbers[x.resumed.Counter]
	x.numbers[x.resumed.Counter] = counter
	inLanes := x.lanes
	x.lanes = nil
	for i, phi := range x.resumePhis {
		phi.AddIncoming(x.evaluator(copyOf{}).value(x.n.Resume[i].Value), x.block())
	}
	x.numbers[x.resumed.Counter], x.lanes = running, inLanes
	if cond == nil {
		x.here().Plain.Br(x.old)
		return
	}
	x.goOnIf(cond)
}

func (x *emitter) goOnIf(cond ir.Value) {
	next := x.newBlock("nest.next")
	x.here().Plain.CondBr(cond, next, x.old)
	x.enter(next)
}

// finish ends the new nest, and returns the values of its results, if it reaches the exit.
func (x *emitter) finish() (results []ir.Value) {
	if x.isSearch {
		x.resumeUnless(nil, x.stoppedAt)
		return nil
	}
	if x.resumed != nil {
		x.resumeUnless(x.compare(ir.SGT, x.stoppedAt, x.limit(x.resumed, -1, nil, nil)), x.stoppedAt)
	}
	results = []ir.Value{}
	for _, r := range x.n.Results {
		results = append(results, x.evaluator(copyOf{}).value(r.Value))
	}
	x.here().Plain.Br(x.n.Exit)
	return results
}

// connect lets the code after the nest use the new values, and the old loop its new start.
func (x *emitter) connect(results []ir.Value, edit cfgedit.Editor) {
	for i, phi := range x.resumePhis {
		old := x.n.Resume[i].Of
		old.SetOperand(old.IncomingIndex(x.old), phi)
	}
	var inner []int
	for i, value := range results {
		if old := x.n.Results[i].Of; old.Block() == x.n.Exit {
			old.AddIncoming(value, x.block())
		} else {
			inner = append(inner, i)
		}
	}
	update := ssaupdate.New(edit.Dom)
	var made []*ir.Instr
	for _, i := range inner {
		old := x.n.Results[i].Of
		update.Reset(old.Type(), old.Name())
		update.Define(old.Block(), old)
		update.Define(x.block(), results[i])
		update.RewriteAllUses(old)
		made = append(made, update.Phis()...)
	}
	for _, b := range x.blocks {
		made = slices.AppendSeq(made, b.Instrs())
	}
	loopform.CloseValues(edit.Dom, edit.Loops, made...)
}

// sweep erases what has been made and is not needed, such as the phis of scalars that nothing reads later.
func (x *emitter) sweep() {
	isNew := map[*ir.Block]bool{}
	for _, b := range x.blocks {
		isNew[b] = true
	}
	live := map[*ir.Instr]bool{}
	var all, work []*ir.Instr
	for _, b := range x.blocks {
		for in := range b.Instrs() {
			all = append(all, in)
			isRoot := in == b.Terminator() || in.HasSideEffects()
			for use := range in.Uses() {
				isRoot = isRoot || !isNew[use.User().Block()]
			}
			if isRoot {
				live[in], work = true, append(work, in)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		for _, operand := range work[i].Operands() {
			if in, ok := operand.(*ir.Instr); ok && isNew[in.Block()] && !live[in] {
				live[in], work = true, append(work, in)
			}
		}
	}
	for _, in := range all {
		if !live[in] {
			in.ReplaceWith(ir.Poison(in.Type()))
		}
	}
}
