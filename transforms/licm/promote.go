package licm

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopform"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// maxPromotedDepth is the deepest loop in which memory is promoted. Placing phis takes the dominance
// frontier, whose size is the square of a nest's depth.
const maxPromotedDepth = 256

// A promoter keeps the cells of one loop in registers.
type promoter struct {
	*mover
	tried      map[*ir.Instr]bool
	knownExits *exits
	exitStores int                // how many may still be added
	spread     []*ir.Instr        // values with new uses, which may lie outside their loops
	isSpread   map[*ir.Instr]bool // the same as a set
}

func (m *mover) promoteAll() {
	if m.inCoroutine() || m.loop.Func().CatchesFaults() || m.loop.Depth() > maxPromotedDepth {
		return
	}
	writers := m.memory().Writers()
	p := promoter{mover: m, exitStores: baseExitStores + exitStoresPerWriter*len(writers)}
	for _, store := range writers {
		if store.Block() == nil || !m.loop.Contains(store.Block()) || p.tried[store] || !p.isCandidate(store) {
			continue
		}
		if p.tried == nil {
			p.tried, p.isSpread = map[*ir.Instr]bool{}, map[*ir.Instr]bool{}
		}
		p.promote(store)
	}
	loopform.CloseValues(m.Dom, m.Loops, p.spread...)
}

// promote keeps what a store writes in a register, as far as that is safe.
func (p *promoter) promote(store *ir.Instr) {
	const missed, message = "NotPromoted", "memory at an invariant address not kept in a register: {Reason}"
	site, layout := passmgr.At(store), p.Module().DataLayout()
	if t := store.AccessType(); !layout.HasFixedSize(t) || store.Ordering() != ir.NotAtomic && store.Align() < layout.StoreSize(t) {
		return
	}
	c, o := p.gather(store)
	if o.Exists() {
		p.Missed(site, missed, message, o)
		return
	}
	slices.SortFunc(c.members, p.programOrder)
	plan, isRead := promotion{cell: c}, slices.ContainsFunc(c.members, isLoad)
	if p.planLoad(&plan); isRead && plan.load == nil {
		p.Missed(site, missed, message, "the loop may not reach it, and it is not safe to read early")
		return
	}
	switch whyNot := p.planStore(&plan); {
	case plan.store != nil:
		p.Passed(site, "PromoteLoopAccessesToScalar", "keeping memory in a register across the loop, in place of {Accesses} accesses", len(c.members))
		p.Count("locations kept in registers", 1)
	case isRead:
		p.Passed(site, "PromoteLoopLoadsToScalar", "keeping memory in a register across the loop; the stores stay, as {Reason}", whyNot)
		p.Count("locations read from registers", 1)
	default:
		p.Missed(site, missed, message, whyNot)
		return
	}
	p.rewrite(plan)
	p.changed = true
}

func (p *promoter) programOrder(a, b *ir.Instr) int {
	switch {
	case a.Block() != b.Block() || a == b:
		return p.Dom.Compare(a.Block(), b.Block())
	case a.Before(b):
		return -1
	}
	return 1
}

// rewrite carries out a promotion whose members are in program order.
func (p *promoter) rewrite(plan promotion) {
	first := plan.members[0]
	register := ssaupdate.New(p.Dom)
	register.Reset(first.AccessType(), nameAfter(first.Address(), ""))
	var initial *ir.Instr
	if plan.load != nil {
		initial = p.ahead().Load(first.AccessType(), plan.load.Address()).Named(nameAfter(plan.load.Address(), ".promoted"))
		p.imitate(initial, plan.load, !plan.guessedLoad)
		register.Define(p.entry.Block(), initial)
	}
	for _, in := range plan.members {
		if !isLoad(in) {
			register.Define(in.Block(), in.Operand(0))
		}
	}
	if plan.store != nil {
		p.storeInExits(plan, register)
	}
	p.replaceLoads(plan.members, register)
	for _, phi := range register.Phis() {
		p.noteSpread(phi)
	}
	for _, in := range plan.members {
		if in.Block() != nil {
			if p.noteSpread(in.Operand(0)); plan.store != nil {
				in.Erase()
			}
		}
	}
	if initial != nil && !initial.HasUses() {
		fold.Erase(initial)
	} else if initial != nil {
		p.noteSpread(initial)
	}
}

func nameAfter(address ir.Value, suffix string) string {
	switch v := address.(type) {
	case ir.Local:
		return cfgedit.Suffixed(v, suffix)
	case ir.Global:
		return v.Name() + suffix
	}
	return ""
}

// imitate gives a new access the alignment and ordering of a member, and its type and scopes if that is sure to run.
func (p *promoter) imitate(access, member *ir.Instr, isSure bool) {
	access.SetAlign(member.Align())
	if member.Ordering() != ir.NotAtomic {
		access.SetOrdering(member.Ordering())
		access.SetSyncScope(member.SyncScope())
	}
	if isSure {
		for _, kind := range []string{"tbaa", "alias.scope", "noalias"} {
			access.SetMetadata(kind, member.Metadata(kind))
		}
		p.relocate(access)
	}
}

func (p *promoter) storeInExits(plan promotion, register *ssaupdate.Updater) {
	stores := slices.DeleteFunc(slices.Clone(plan.members), isLoad)
	var model *ir.Instr
	for _, exit := range p.exits().blocks {
		store := p.ahead().Store(register.AtStart(exit), plan.store.Address())
		store.MoveBefore(exit.InsertionPoint())
		p.imitate(store, plan.store, !plan.guessedStore && len(plan.locations) == 1)
		if model == nil {
			model = store
			model.SetLoc(stores[0].Loc())
			for _, other := range stores[1:] {
				model.MergeLoc(other.Loc())
			}
		}
		store.SetLoc(model.Loc())
		store.SetMetadata("DIAssignID", stores[0].Metadata("DIAssignID"))
	}
	p.exitStores -= len(p.exits().blocks)
	p.noteSpread(plan.store.Address())
}

func (p *promoter) replaceLoads(members []*ir.Instr, register *ssaupdate.Updater) {
	// All values are asked for before any load goes, since the updater may hold that load as a definition.
	values := make(map[ir.Value]ir.Value)
	var block *ir.Block
	var current ir.Value
	for _, in := range members {
		if in.Block() != block {
			block, current = in.Block(), nil
		}
		if !isLoad(in) {
			current = in.Operand(0)
			continue
		}
		if current == nil {
			current = register.AtStart(block)
		}
		if earlier, ok := values[current]; ok {
			current = earlier
		}
		values[in] = current
	}
	for _, in := range members {
		if isLoad(in) {
			in.ReplaceWith(values[in])
		}
	}
}

func (p *promoter) noteSpread(v ir.Value) {
	if in, ok := v.(*ir.Instr); ok && !p.isSpread[in] {
		p.isSpread[in], p.spread = true, append(p.spread, in)
	}
}
