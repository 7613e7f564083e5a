package rotate

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/fold"
)

// Loop rotates l once, or leaves it alone and returns the reason. The loop must be in LCSSA form. The tree,
// loop info and the loop's forms are kept up to date, and l keeps its identity under the new header.
func Loop(dom *domtree.Tree, l *loopinfo.Loop, opts Options) error {
	_, err := checkHeader(l, opts)
	if err == nil {
		rotate(cfgedit.Editor{Dom: dom, Loops: l.Info()}, l)
	}
	return err
}

// A rotation copies the header into the preheader as a guard. The original becomes the bottom test, and
// the body's first block the header.
type rotation struct {
	cfgedit.Editor
	loop                          *loopinfo.Loop
	preheader, header, body, exit *ir.Block
	values                        cloning.Map // the header's values on entry
}

func rotate(edit cfgedit.Editor, l *loopinfo.Loop) {
	r := rotation{Editor: edit, loop: l, preheader: l.Preheader(), header: l.Header()}
	r.body, r.exit = sides(l)
	id := l.ID()
	l.SetID(nil)
	for phi := range r.body.Phis() {
		phi.ReplaceWith(phi.Operand(0))
	}

	guard := r.copyHeader()
	r.hoistInvariants()
	r.splitScopes()
	r.leaveAccessGroups()
	r.enterThrough(guard)
	r.repairSSA(guard)
	r.MergeIntoPred(guard)
	r.restoreForm()
	r.MergeIntoPred(r.header)
	l.SetID(id)
}

func (r *rotation) copyHeader() *ir.Block {
	for phi := range r.header.Phis() {
		r.values.Set(phi, phi.IncomingFor(r.preheader))
	}
	simplify := func(in *ir.Instr) ir.Value {
		if v := fold.Simplify(in); r.Loops.IsVisibleIn(v, r.preheader) {
			return v
		}
		return nil // it would leave an earlier loop without a phi
	}
	return cloning.CloneBlocks([]*ir.Block{r.header}, &r.values, cloning.Options{After: r.preheader, Fold: simplify})[0]
}

// hoistInvariants lets the copies stand for those instructions of the header that give the same each time.
func (r *rotation) hoistInvariants() {
	for in := range r.header.Instrs() {
		invariant := in.IsPure()
		for i := 0; invariant && i < in.NumOperands(); i++ {
			invariant = r.loop.IsInvariant(in.Operand(i))
		}
		if invariant {
			in.ReplaceWith(r.values.Value(in))
		}
	}
}

// splitScopes gives the header alias scopes apart from the body's. A scope that the header declares holds
// for one iteration, and after rotation the header runs with the body of the iteration before.
func (r *rotation) splitScopes() {
	declares, start := false, r.body.InsertionPoint()
	for in := range r.header.Instrs() {
		if in.Intrinsic() == ir.IntrinsicScopeDeclaration {
			in.Func().CloneInstr(in, nil).MoveBefore(start)
			declares = true
		}
	}
	if declares {
		var scopes cloning.Map
		cloning.FreshScopes([]*ir.Block{r.header}, &scopes, "rot")
		for in := range r.header.Instrs() {
			cloning.RemapInstruction(in, &scopes)
		}
	}
}

// leaveAccessGroups takes back the promise that the header's accesses depend on no other iteration. They now run
// in the iteration before the body that may depend on them.
func (r *rotation) leaveAccessGroups() {
	for in := range r.header.Instrs() {
		in.SetMetadata(ir.AccessGroupKind, nil)
		in.SetMetadata(ir.ParallelAccessKind, nil)
	}
}

// enterThrough makes the preheader lead to the guard instead of the header.
func (r *rotation) enterThrough(guard *ir.Block) {
	r.preheader.Terminator().SetSucc(0, guard)
	for phi := range r.header.Phis() {
		phi.RemoveIncoming(phi.IncomingIndex(r.preheader))
	}
	for phi := range r.exit.Phis() {
		phi.AddIncoming(r.values.Value(phi.IncomingFor(r.header)), guard)
	}
	if test := guard.Terminator(); cfgedit.KnownSucc(test) == r.body {
		cfgedit.BranchTo(guard, r.body)
		r.shareWeights(nil)
	} else {
		r.shareWeights(test)
	}
	// No cycle has come or gone, so loop info is spared a search of the whole nest.
	r.loop.SetHeader(r.body)
	r.Loops.SetLoop(guard, r.loop.Parent())
	r.Dom.Update(r.preheader)
}

// Where a loop mostly repeats, one entry in this many is taken to skip it.
const entriesPerSkip = 128

// shareWeights divides the weights of the header's test between it and the guard's, if there is one.
func (r *rotation) shareWeights(guard *ir.Instr) {
	test := r.header.Terminator()
	weights := test.BranchWeights()
	if weights == nil || weights[0] == 0 || weights[1] == 0 {
		return
	}
	in, out := 0, 1
	if test.Succ(0) == r.exit {
		in, out = 1, 0
	}
	runs, entries, skips := weights[in], weights[out], uint64(0)
	switch {
	case guard == nil:
		runs = max(runs, entries)
	case runs < entries:
		skips = entries - runs
	default:
		runs, entries, skips = runs*entriesPerSkip, entries*entriesPerSkip, entries
	}
	if guard != nil {
		weights[in], weights[out] = entries-skips, skips
		guard.SetBranchWeights(weights...)
	}
	weights[in], weights[out] = runs-(entries-skips), entries-skips
	test.SetBranchWeights(weights...)
}

// repairSSA merges each value of the old header with its copy, for the uses in the body. The new header
// is the only place where the two meet, as in LCSSA form all other uses are phis in exit blocks.
func (r *rotation) repairSSA(guard *ir.Block) {
	start := r.body.First()
	r.describeAgain()
	for in := range r.header.Instrs() {
		var merge *ir.Instr
		for use := range in.Uses() {
			if use.Block() == r.header {
				continue
			}
			if merge == nil {
				merge = in.Func().NewInstr(ir.OpPhi, in.Type()).Named(in.Name())
				merge.MoveBefore(start)
			}
			use.Set(merge)
		}
		if merge != nil {
			merge.AddIncoming(r.values.Value(in), guard)
			merge.AddIncoming(in, r.header)
		}
		r.repairDebugUses(in, merge, guard)
	}
}

// describeAgain repeats at the start of the body what the header says of variables. Otherwise the guard and the
// bottom test would disagree there, and a debugger would show no value throughout the loop.
func (r *rotation) describeAgain() {
	var records []*ir.DebugRecord
	for in := range r.header.Instrs() {
		for record := range in.DebugRecords() {
			if record.Kind == ir.RecordValue || record.Kind == ir.RecordAssign {
				records = append(records, record)
			}
		}
	}
	// An assignment is tied to its store, and cannot be repeated. It overrides what came before it.
	assigned := map[*ir.Metadata]bool{}
	start := r.body.InsertionPoint()
	for _, record := range slices.Backward(records) {
		if record.Kind == ir.RecordAssign {
			assigned[record.Variable] = true
		} else if !assigned[record.Variable] {
			start.PrependDebugRecord(start.Func().CloneDebugRecord(record, nil))
		}
	}
}

// repairDebugUses points the records that lost sight of in at its merge, which may be nil.
func (r *rotation) repairDebugUses(in, merge *ir.Instr, guard *ir.Block) {
	for record := range in.DebugUsers() {
		switch at := record.Block(); {
		case at == nil || r.Dom.Dominates(r.header, at):
		case merge != nil && (r.loop.Contains(at) || guard.NumSuccs() == 2 && r.Dom.Dominates(r.body, at)):
			record.ReplaceOperand(in, merge)
		default:
			record.ReplaceOperand(in, ir.Poison(in.Type()))
		}
	}
}

// restoreForm gives the loop a preheader and a dedicated exit again, where the guard took them.
func (r *rotation) restoreForm() {
	if r.preheader.NumSuccs() == 1 {
		return
	}
	r.SplitEdge(r.preheader, r.body).SetName(cfgedit.Suffixed(r.body, ".lr.ph"))
	exiting := slices.DeleteFunc(slices.Collect(r.exit.Preds()), func(p *ir.Block) bool { return p == r.preheader })
	if len(exiting) == 1 {
		r.SplitEdge(r.header, r.exit).MoveBefore(r.exit)
	} else {
		r.SplitPreds(r.exit, exiting, ".loopexit")
	}
	if outer := r.loop.Parent(); outer != nil && !outer.Contains(r.exit) {
		r.SplitEdge(r.preheader, r.exit)
	}
}
