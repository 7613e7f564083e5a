package loopform

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// IsLCSSA reports whether l and its subloops are in LCSSA form. Tokens and unreachable uses do not count.
func IsLCSSA(dom *domtree.Tree, l *loopinfo.Loop) bool {
	for b := range l.AllBlocks() {
		own := l.Info().LoopOf(b)
		for in := range b.Instrs() {
			for use := range in.Uses() {
				if at := use.Block(); at != b && !own.Contains(at) && dom.Reachable(at) && !in.Type().IsTokenLike() {
					return false
				}
			}
		}
	}
	return true
}

// FormLCSSA gives l and its subloops LCSSA form, and reports whether that changed the IR. It adds phis
// and leaves the CFG alone.
func FormLCSSA(dom *domtree.Tree, l *loopinfo.Loop) bool {
	c := closer{dom: dom, loops: l.Info()}
	c.scan(l)
	return c.run()
}

// FormAllLCSSA is [FormLCSSA] for all loops of a function.
func FormAllLCSSA(dom *domtree.Tree, loops *loopinfo.Info) bool {
	c := closer{dom: dom, loops: loops}
	for _, l := range loops.TopLevel() {
		c.scan(l)
	}
	return c.run()
}

// CloseValues restores LCSSA form after the given instructions gained uses outside their loops, without
// looking at the rest of those loops. It reports whether that changed the IR.
func CloseValues(dom *domtree.Tree, loops *loopinfo.Info, values ...*ir.Instr) bool {
	c := closer{dom: dom, loops: loops, work: slices.Clone(values)}
	return c.run()
}

type closer struct {
	dom     *domtree.Tree
	loops   *loopinfo.Info
	work    []*ir.Instr
	exitsOf map[*loopinfo.Loop][]exit
	updater *ssaupdate.Updater
	changed bool

	// The value being closed:
	def     *ir.Instr
	loop    *loopinfo.Loop
	exits   []exit
	outside []*ir.Use
	phis    []*ir.Instr
	merging bool // the updater holds its exit phis
}

// An exit is an exit block with the last phi made in it.
type exit struct {
	block    *ir.Block
	def, phi *ir.Instr
}

func (c *closer) scan(nest *loopinfo.Loop) {
	for b := range nest.AllBlocks() {
		l := c.loops.LoopOf(b)
		for in := b.First(); in != nil; in = in.Next() {
			for use := in.FirstUse(); use != nil; use = use.Next() {
				if at := use.Block(); at != b && !l.Contains(at) {
					c.work = append(c.work, in)
					break
				}
			}
		}
	}
}

// run closes each value at its innermost loop. The new phis join the work, as they may be in loops too.
func (c *closer) run() bool {
	for i := 0; i < len(c.work); i++ {
		def := c.work[i]
		if def.Block() == nil || def.Type().IsTokenLike() {
			continue
		}
		if l := c.loops.LoopOf(def.Block()); l != nil {
			c.close(def, l)
		}
	}
	return c.changed
}

func (c *closer) close(def *ir.Instr, l *loopinfo.Loop) {
	c.def, c.loop, c.outside, c.phis, c.merging = def, l, c.outside[:0], c.phis[:0], false
	if def.Op() == ir.OpAlloca {
		c.dropEscapingMarkers()
	}
	for use := range def.Uses() {
		switch at := use.Block(); {
		case at == nil || l.Contains(at):
			continue
		case !c.dom.Reachable(at):
			use.Set(ir.Poison(def.Type()))
		default:
			c.outside = append(c.outside, use)
		}
		c.changed = true
	}
	if len(c.outside) == 0 {
		return
	}
	c.exits = c.findExits(l)
	for i := 0; i < len(c.outside); i++ {
		use := c.outside[i]
		if e := c.exitAbove(use.Block()); e != nil {
			use.Set(c.phiIn(e))
		} else {
			c.startMerging()
			c.updater.RewriteUse(use)
		}
	}
	if c.merging {
		c.work = append(c.work, c.updater.Phis()...)
	}
	c.rewriteDebugUses()
	for _, phi := range c.phis {
		if phi.HasUses() {
			c.work = append(c.work, phi)
		} else {
			phi.ReplaceWith(def)
		}
	}
}

// dropEscapingMarkers erases the lifetime markers of an alloca if one is outside the loop, as that cannot
// take a phi. Erasing only some might leave the memory dead where it is used.
func (c *closer) dropEscapingMarkers() {
	var markers []*ir.Instr
	for use := range c.def.Uses() {
		if use.User().HasTrait(ir.Lifetime) {
			markers = append(markers, use.User())
		}
	}
	if slices.ContainsFunc(markers, func(in *ir.Instr) bool { return !c.loop.Contains(in.Block()) }) {
		for _, in := range markers {
			in.Erase()
		}
		c.changed = true
	}
}

// findExits returns the exits of l in the order of the tree. It builds on those of the subloops, so that a deep
// nest is not walked once for each level.
func (c *closer) findExits(l *loopinfo.Loop) []exit {
	exits, known := c.exitsOf[l]
	if known {
		return exits
	}
	add := func(b *ir.Block) {
		if !l.Contains(b) {
			exits = append(exits, exit{block: b})
		}
	}
	for b := range l.OwnBlocks() {
		for succ := range b.Succs() {
			add(succ)
		}
	}
	for _, inner := range l.SubLoops() {
		for _, e := range c.findExits(inner) {
			add(e.block)
		}
	}
	slices.SortFunc(exits, func(a, b exit) int { return c.dom.Compare(a.block, b.block) })
	if c.exitsOf == nil {
		c.exitsOf = map[*loopinfo.Loop][]exit{}
	}
	c.exitsOf[l] = slices.Compact(exits)
	return c.exitsOf[l]
}

// exitAbove returns an exit block that lies between the definition and b on all paths, if one is at hand.
func (c *closer) exitAbove(b *ir.Block) *exit {
	i, found := slices.BinarySearchFunc(c.exits, b, func(e exit, b *ir.Block) int { return c.dom.Compare(e.block, b) })
	if !found {
		i--
	}
	if i < 0 || !c.dom.Dominates(c.exits[i].block, b) || !c.dom.DominatesBlock(c.def, c.exits[i].block) {
		return nil
	}
	return &c.exits[i]
}

func (c *closer) phiIn(e *exit) *ir.Instr {
	if e.def == c.def {
		return e.phi
	}
	phi := c.def.Func().NewInstr(ir.OpPhi, c.def.Type()).Named(cfgedit.Suffixed(c.def, ".lcssa"))
	phi.SetLoc(c.def.Loc())
	phi.MoveBefore(e.block.First())
	phi.ReserveOperands(e.block.NumPreds())
	for p := range e.block.Preds() {
		phi.AddIncoming(c.def, p)
		if !c.loop.Contains(p) { // an exit that is not dedicated
			if use := phi.OperandUse(phi.NumOperands() - 1); c.dom.Reachable(p) {
				c.outside = append(c.outside, use)
			} else {
				use.Set(ir.Poison(phi.Type()))
			}
		}
	}
	e.def, e.phi, c.phis = c.def, phi, append(c.phis, phi)
	return phi
}

// startMerging hands the updater a phi in each exit block that the value reaches.
func (c *closer) startMerging() {
	if c.merging {
		return
	}
	if c.updater == nil {
		c.updater = ssaupdate.New(c.dom)
	}
	c.merging = true
	c.updater.Reset(c.def.Type(), c.def.Name())
	c.updater.Within(c.def.Block())
	for i := range c.exits {
		if e := &c.exits[i]; c.dom.DominatesBlock(c.def, e.block) {
			c.updater.Define(e.block, c.phiIn(e))
		}
	}
}

// rewriteDebugUses points the debug records outside the loop at the new phis, where one serves.
func (c *closer) rewriteDebugUses() {
	for record := range c.def.DebugUsers() {
		at := record.Instr()
		if at == nil || c.loop.Contains(at.Block()) || !c.dom.Reachable(at.Block()) {
			continue
		}
		if e := c.exitAbove(at.Block()); e != nil && e.def == c.def {
			record.ReplaceOperand(c.def, e.phi)
		} else if c.merging {
			if v, ok := c.updater.Known(at).(*ir.Instr); ok {
				record.ReplaceOperand(c.def, v)
			}
		}
	}
}
