// Package mem2reg turns stack slots that are only loaded and stored into SSA values:
//
//	%slot = alloca i32
//	store i32 %x, ptr %slot      =>    ret i32 %x
//	%v = load i32, ptr %slot
//	ret i32 %v
//
// Phis are made only where a load needs them.
package mem2reg

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// Pass is mem2reg.
var Pass = passmgr.FunctionPass{
	Name: "mem2reg",
	Doc:  "turn stack slots that are only loaded and stored into SSA values",
	Run:  runPass,
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	promoted := newPromoter(c, f).run()
	c.Count("stack slots promoted", promoted)
	return passmgr.ChangedIf(promoted > 0, passmgr.CFG), nil
}

type promoter struct {
	c *passmgr.Context
	f *ir.Function
	// These are made for the first slot that needs them.
	dom *domtree.Tree
	ssa *ssaupdate.Updater

	queue   []*ir.Instr
	refused []bool // by value ID: the slots that have been looked at, and are not in the queue

	// What is known of the slot at hand.
	slot     *ir.Instr
	typ      *ir.Type    // of all its loads and stores; nil if there are none
	accesses []*ir.Instr // loads, stores and lifetime markers
	stores   []*ir.Instr
	exposed  []*ir.Instr // loads that no store precedes in their block
	homes    []*ir.DebugRecord
}

func newPromoter(c *passmgr.Context, f *ir.Function) *promoter {
	p := passmgr.Scratch[promoter](c)
	p.c, p.f, p.ssa = c, f, nil
	return p
}

func (p *promoter) run() (promoted int) {
	p.queue = p.queue[:0]
	limit := 0
	for in := p.f.Entry().First(); in != nil; in = in.Next() {
		if in.Op() == ir.OpAlloca {
			p.queue, limit = append(p.queue, in), max(limit, in.ID()+1)
		}
	}
	p.refused = append(p.refused[:0], make([]bool, limit)...)
	for i := 0; i < len(p.queue); i++ {
		if slot := p.queue[i]; p.survey(slot) {
			p.promote()
			promoted++
		} else {
			p.refused[slot.ID()] = true
		}
	}
	return promoted
}

// survey collects the accesses of a slot, and reports whether it can be promoted.
func (p *promoter) survey(slot *ir.Instr) bool {
	p.slot, p.typ, p.accesses, p.stores = slot, nil, p.accesses[:0], p.stores[:0]
	for u := slot.FirstUse(); u != nil; u = u.Next() {
		user, t := u.User(), p.typ
		switch {
		case user.Op() == ir.OpLoad:
			t = user.Type()
		case user.Op() == ir.OpStore && u.Index() == 1:
			t, p.stores = user.Operand(0).Type(), append(p.stores, user)
		case !user.HasTrait(ir.Lifetime):
			return false
		}
		if user.Has(ir.Volatile) || p.typ != nil && t != p.typ {
			return false
		}
		p.typ, p.accesses = t, append(p.accesses, user)
	}
	mayNeedPhi := len(p.stores) != 1 || !p.stores[0].Block().IsEntry()
	if !slot.IsStaticAlloca() || p.typ != nil && p.typ.IsTokenLike() && mayNeedPhi {
		return false
	}
	if p.typ == nil || p.typ == slot.ElemType() {
		return true
	}
	layout := p.f.Module().DataLayout()
	size, ok := valuefacts.ObjectSize(layout, slot)
	return ok && layout.HasFixedSize(p.typ) && layout.StoreSize(p.typ) <= size
}

func (p *promoter) promote() {
	var phis []*ir.Instr
	if p.typ != nil && !p.forwardOnlyStore() {
		phis = p.resolveLoads()
	}
	if p.slot.HasDebugUsers() {
		p.describeValues(phis)
	}
	// By now each load holds its value in the place of its address, where replacements keep it current.
	for _, in := range p.accesses {
		switch v := in.Operand(0); {
		case in.Op() == ir.OpStore:
			p.reconsider(v)
		case in.Op() != ir.OpLoad:
		case v == ir.Value(in): // in unreachable code
			in.ReplaceAllUses(ir.Poison(p.typ))
		default:
			in.ReplaceAllUses(v)
		}
		in.Erase()
	}
	p.slot.Erase()
}

// reconsider queues a slot again, as a store of its address is going away.
func (p *promoter) reconsider(v ir.Value) {
	if slot := ir.AsInstr(v, ir.OpAlloca); slot != nil && slot.ID() < len(p.refused) && p.refused[slot.ID()] {
		p.queue, p.refused[slot.ID()] = append(p.queue, slot), false
	}
}

// forwardOnlyStore handles the commonest slot: one that is set once, in the entry block, before any load.
func (p *promoter) forwardOnlyStore() bool {
	if len(p.stores) != 1 || !p.stores[0].Block().IsEntry() {
		return false
	}
	store := p.stores[0]
	for _, in := range p.accesses {
		if in.Op() == ir.OpLoad && in.Block() == store.Block() && in.Before(store) {
			return false
		}
	}
	for _, in := range p.accesses {
		if in.Op() == ir.OpLoad {
			in.SetOperand(0, store.Operand(0))
		}
	}
	return true
}

// resolveLoads finds the value of each load, and returns the phis that this took.
func (p *promoter) resolveLoads() []*ir.Instr {
	slices.Reverse(p.accesses) // they were found newest first
	slices.SortFunc(p.accesses, byPosition)
	p.exposed = p.exposed[:0]
	var block *ir.Block
	var held ir.Value
	for _, in := range p.accesses {
		if in.Block() != block {
			block, held = in.Block(), nil
		}
		switch {
		case in.Op() != ir.OpLoad:
			held = p.written(in, held)
		case held != nil:
			in.SetOperand(0, held)
		case block.IsEntry():
			in.SetOperand(0, ir.Undef(p.typ))
		default:
			p.exposed = append(p.exposed, in)
		}
	}
	if len(p.exposed) == 0 {
		return nil
	}
	p.defineVariable()
	for _, load := range p.exposed {
		load.SetOperand(0, p.ssa.AtStart(load.Block()))
	}
	return p.ssa.Phis()
}

func (p *promoter) defineVariable() {
	if p.ssa == nil {
		p.dom = domtree.Analysis.Get(p.c, p.f)
		p.ssa = ssaupdate.New(p.dom)
	}
	top := p.lastCommonWrite()
	p.ssa.Reset(p.typ, p.slot.Name())
	p.ssa.Within(top)
	p.ssa.Define(top, ir.Undef(p.typ))
	for _, in := range p.accesses {
		if v := p.written(in, nil); v != nil && p.dom.Dominates(top, in.Block()) {
			p.ssa.Define(in.Block(), v)
		}
	}
}

// lastCommonWrite returns the last block that writes the slot on every path to the exposed loads, or else the entry.
// Nothing that it does not dominate bears on them.
func (p *promoter) lastCommonWrite() *ir.Block {
	var first, last *ir.Block // in the order of the tree
	for _, load := range p.exposed {
		if b := load.Block(); p.dom.Reachable(b) {
			if first == nil || p.dom.Compare(b, first) < 0 {
				first = b
			}
			if last == nil || p.dom.Compare(b, last) > 0 {
				last = b
			}
		}
	}
	top := p.f.Entry()
	for _, in := range p.accesses {
		b := in.Block()
		if first != nil && in.Op() != ir.OpLoad && p.dom.StrictlyDominates(b, first) && p.dom.Dominates(b, last) &&
			p.dom.Dominates(top, b) && p.written(in, nil) != nil {
			top = b
		}
	}
	return top
}

// written returns what the slot holds after an access, given what it held before.
func (p *promoter) written(access *ir.Instr, before ir.Value) ir.Value {
	switch {
	case access.Op() == ir.OpStore:
		return access.Operand(0)
	case access.HasTrait(ir.StartsLifetime):
		return ir.Undef(p.typ)
	}
	return before
}

func byPosition(a, b *ir.Instr) int {
	switch {
	case a.Block() != b.Block():
		return cmp.Compare(a.Block().ID(), b.Block().ID())
	case a.Before(b):
		return -1
	}
	return 1
}
