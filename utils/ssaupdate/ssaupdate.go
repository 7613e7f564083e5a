// Package ssaupdate rebuilds SSA form for a variable that has several definitions, as a value has after
// the code that computes it was copied, or a stack slot has in its stores.
//
// Phis can only be needed in the iterated dominance frontier of the definitions, and are made there when
// a use asks for them. The cost follows the definitions and uses, not the blocks between them.
package ssaupdate

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// An Updater handles one variable at a time. Call Reset, then Define for each definition, then ask for
// values or rewrite uses. Where no definition reaches, the variable is poison.
//
// The tree must match the CFG, and neither may change between Define and the last query.
type Updater struct {
	dom   *domtree.Tree
	typ   *ir.Type
	name  string
	top   *ir.Block // see Within
	sites []site    // in preorder of the tree once placed
	index map[*ir.Block]int32
	// placed tells that sites holds the joins too.
	placed   bool
	unfilled []int32
	phis     []*ir.Instr
	live     *liveness // unless nil, the joins are placed only for these blocks
}

// A site is a block that defines the variable, or a join where different definitions may meet.
type site struct {
	block *ir.Block
	out   ir.Value // the last definition in the block
	in    ir.Value // the value at the start of a join, once asked for
	join  bool
	// The sites form a tree by dominance, with skew-binary jumps for searches up long chains.
	parent, jump, depth int32
}

const (
	none = -1
	// Clearing a map costs its greatest size, so one that grew beyond this is dropped instead.
	reusableIndex = 64
)

// New returns an updater for the function that dom describes.
func New(dom *domtree.Tree) *Updater { return &Updater{dom: dom} }

// Reset starts a variable of the given type. New phis get the name.
func (u *Updater) Reset(typ *ir.Type, name string) {
	if u.index == nil || len(u.index) > reusableIndex {
		u.index = map[*ir.Block]int32{}
	}
	clear(u.index)
	u.typ, u.name, u.top, u.sites, u.phis, u.placed = typ, name, nil, u.sites[:0], nil, false
	u.live = nil
}

// Within promises that top dominates all definitions and queries of this variable, and that each path from
// top to a query passes a definition. The search for joins then stays below top.
func (u *Updater) Within(top *ir.Block) { u.top = top }

// Define says that the variable holds v at the end of b.
func (u *Updater) Define(b *ir.Block, v ir.Value) {
	if u.placed {
		panic("ssaupdate: Define must come before the first query")
	}
	if u.dom.Reachable(b) {
		u.site(b).out = v
	}
}

func (u *Updater) site(b *ir.Block) *site {
	i, ok := u.index[b]
	if !ok {
		i = int32(len(u.sites))
		u.index[b] = i
		u.sites = append(u.sites, site{block: b})
	}
	return &u.sites[i]
}

// place adds the joins and links the sites into their tree. The first time, it gets the block whose start is
// asked about, or nil.
func (u *Updater) place(asked *ir.Block) {
	for i, defs := 0, len(u.sites); i < len(u.sites); i++ {
		if !u.placed && i == defs+manyJoins {
			u.live = &liveness{blocks: map[*ir.Block]bool{}}
			u.need(asked)
		}
		for _, b := range u.dom.Frontier().Of(u.sites[i].block) {
			if u.mayJoin(b) {
				u.site(b).join = true
			}
		}
	}
	u.placed = true
	slices.SortFunc(u.sites, func(a, b site) int { return u.dom.Compare(a.block, b.block) })
	for i := range u.sites {
		s := &u.sites[i]
		if u.live != nil {
			u.index[s.block] = int32(i)
		}
		s.parent, s.jump, s.depth = u.climb(int32(i)-1, s.block), int32(i), 0
		if s.parent == none {
			continue
		}
		parent := &u.sites[s.parent]
		s.depth, s.jump = parent.depth+1, s.parent
		if j := &u.sites[parent.jump]; parent.depth-j.depth == j.depth-u.sites[j.jump].depth {
			s.jump = j.jump
		}
	}
}

// climb returns the nearest of site i and its ancestors that dominates b, or none.
func (u *Updater) climb(i int32, b *ir.Block) int32 {
	for i != none && !u.dom.Dominates(u.sites[i].block, b) {
		if s := &u.sites[i]; s.jump != i && !u.dom.Dominates(u.sites[s.jump].block, b) {
			i = s.jump
		} else {
			i = s.parent
		}
	}
	return i
}

// reaching returns the definition that reaches the start or end of b, or else the join that does.
func (u *Updater) reaching(b *ir.Block, atEnd bool) (def ir.Value, join int32) {
	if !u.dom.Reachable(b) {
		return ir.Poison(u.typ), none
	}
	u.prepare(b, atEnd)
	at, own := slices.BinarySearchFunc(u.sites, b, func(s site, b *ir.Block) int { return u.dom.Compare(s.block, b) })
	i := int32(at)
	switch {
	case !own:
		i = u.climb(i-1, b)
	case atEnd:
	case u.sites[i].join:
		return nil, i
	default:
		i = u.sites[i].parent
	}
	switch {
	case i == none:
		return ir.Poison(u.typ), none
	case u.sites[i].out != nil:
		return u.sites[i].out, none
	}
	return nil, i
}

// AtEnd returns the variable's value at the end of b, and makes the phis that this takes.
func (u *Updater) AtEnd(b *ir.Block) ir.Value { return u.value(b, true) }

// AtStart returns the variable's value in b ahead of the definition there, if b has one.
func (u *Updater) AtStart(b *ir.Block) ir.Value { return u.value(b, false) }

func (u *Updater) value(b *ir.Block, atEnd bool) ir.Value {
	def, join := u.reaching(b, atEnd)
	if def != nil {
		return def
	}
	if u.sites[join].in == nil {
		u.makePhis(join)
	}
	return u.sites[join].in
}

// phiAt returns the value of a join. If that is a new phi, it is queued to get its entries.
func (u *Updater) phiAt(join int32) ir.Value {
	s := &u.sites[join]
	if s.in == nil {
		phi := s.block.Func().NewInstr(ir.OpPhi, u.typ).Named(u.name)
		phi.MoveBefore(s.block.First())
		s.in, u.unfilled = phi, append(u.unfilled, join)
	}
	return s.in
}

// makePhis makes the phi of a join and those that it needs in turn.
func (u *Updater) makePhis(join int32) {
	u.unfilled = u.unfilled[:0]
	u.phiAt(join)
	var buffer [8]*ir.Block
	preds := buffer[:0]
	for i := 0; i < len(u.unfilled); i++ {
		phi := u.sites[u.unfilled[i]].in.(*ir.Instr)
		preds = preds[:0]
		for p := range phi.Block().Preds() {
			preds = append(preds, p)
		}
		phi.ReserveOperands(len(preds))
		for _, p := range slices.Backward(preds) {
			v, from := u.reaching(p, true)
			if v == nil {
				v = u.phiAt(from)
			}
			phi.AddIncoming(v, p)
		}
	}
	u.dropTrivialPhis()
}

// dropTrivialPhis replaces the newest phis that merge one value only.
func (u *Updater) dropTrivialPhis() {
	var replaced map[ir.Value]ir.Value
	for _, join := range slices.Backward(u.unfilled) {
		phi := u.sites[join].in.(*ir.Instr)
		if v := onlyValue(phi); v != nil && u.dom.DominatesInstr(v, phi) {
			if replaced == nil {
				replaced = map[ir.Value]ir.Value{}
			}
			replaced[phi] = v
			phi.ReplaceWith(v)
		}
	}
	for _, join := range u.unfilled {
		s := &u.sites[join]
		phi := s.in.(*ir.Instr)
		if phi.Block() != nil {
			u.phis = append(u.phis, phi)
			continue
		}
		for replaced[s.in] != nil {
			s.in = replaced[s.in]
		}
		replaced[phi] = s.in
	}
}

func onlyValue(phi *ir.Instr) ir.Value {
	var only ir.Value
	for _, v := range phi.Operands() {
		if v != only && v != ir.Value(phi) {
			if only != nil {
				return nil
			}
			only = v
		}
	}
	return only
}

// Phis returns the phis made since Reset.
func (u *Updater) Phis() []*ir.Instr { return u.phis }

// definedBefore reports whether the definition in the block of at is an instruction that precedes at.
// Any other definition takes effect at the end of its block.
func (u *Updater) definedBefore(at *ir.Instr) bool {
	def, _ := u.reaching(at.Block(), true)
	in, ok := def.(*ir.Instr)
	return ok && in.Block() == at.Block() && in.Before(at)
}

// RewriteUse sets an operand to the variable's value there.
func (u *Updater) RewriteUse(use *ir.Use) {
	use.Set(u.value(use.Block(), use.User().Op() == ir.OpPhi || u.definedBefore(use.User())))
}

// RewriteAllUses sets each operand and debug record that holds old to the variable's value there.
// Usually old is one of the definitions. Debug information never causes a phi: where one would be
// needed, the record gets poison.
func (u *Updater) RewriteAllUses(old ir.Local) {
	for _, use := range slices.Collect(old.Uses()) {
		u.RewriteUse(use)
	}
	for record := range old.DebugUsers() {
		var v ir.Value
		if at := record.Instr(); at != nil {
			v = u.Known(at)
		}
		if v == nil {
			v = ir.Poison(u.typ)
		}
		record.ReplaceOperand(old, v)
	}
}

// Known returns the variable's value just before at if that takes no new phi, or else nil.
func (u *Updater) Known(at *ir.Instr) ir.Value {
	def, join := u.reaching(at.Block(), u.definedBefore(at))
	if def != nil {
		return def
	}
	return u.sites[join].in
}
