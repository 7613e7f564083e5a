package cloning

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// CloneAndPruneFunctionInto copies the part of src's body that can run given the values in the
// map, and returns the new return instructions. It simplifies as it goes, with opts.Fold if that is
// set, and joins blocks that follow each other; so an instruction may map to any value, and one that
// cannot run to none. The debug records of what is folded away are kept.
//
// The copy of the entry block comes first, behind opts.After or else at the end of dst, and nothing
// branches to it. Parameters are mapped as by [CloneFunctionInto]. Attributes are not copied, and
// locations remain those of src. If only dst is strictfp, floating-point operations become
// constrained intrinsics.
func CloneAndPruneFunctionInto(dst, src *ir.Function, values *Map, opts Options) ([]*ir.Instr, error) {
	if src.IsDeclaration() {
		return nil, fmt.Errorf("cannot clone @%s: %w", src.Name(), errNoBody)
	}
	values = values.orNew()
	mp, err := functionMapper(dst, src, values)
	if err != nil {
		return nil, err
	}
	if values.pruner == nil {
		values.pruner = new(pruner)
	}
	p := values.pruner
	if opts.Fold == nil {
		opts.Fold = fold.Simplify
	}
	p.mapper = mp
	p.copier = copier{Mapper: &p.mapper, Options: opts, into: dst}
	p.constrain = dst.HasAttr(ir.AttrStrictFP) && !src.HasAttr(ir.AttrStrictFP)
	returns := p.run(src)
	return returns, p.finishFunction(src)
}

// pruner copies blocks in reverse postorder. So on reaching a block it knows which edges to it can
// be taken, but for those of loops. It lives in the Map, to reuse its memory.
type pruner struct {
	copier
	mapper    Mapper
	constrain bool

	blocks   []prunedBlock // by rank
	waiting  rankQueue
	live     []int32 // the ranks of the blocks that have been copied
	edges    []liveEdge
	copies   []*ir.Block
	loopPhis []Copy
	entries  []phiEntry
	stamp    int32
}

type prunedBlock struct {
	liveEdges int32
	lastEdge  int32 // the index of one in edges, plus one
	stamp     int32
	queued    bool
	joined    bool // it continues its predecessor's copy
	copy      *ir.Block
	// jump is the only successor that is taken. The branch to it is put off, and left out if it is
	// joined. records wait for whatever comes next.
	jump    *ir.Block
	records []*ir.DebugRecord
}

// liveEdge is a link in the list of a block's edges that can be taken.
type liveEdge struct {
	from     *ir.Block
	previous int32 // as prunedBlock.lastEdge
}

type phiEntry struct {
	value ir.Value
	from  *ir.Block
}

// of returns the state of a block that the entry leads to.
func (p *pruner) of(b *ir.Block) *prunedBlock { return &p.blocks[p.Source.rank(b)] }

func (p *pruner) isHeader(b *ir.Block) bool { return p.Source.blocks[p.Source.rank(b)].isHeader }

func (p *pruner) run(src *ir.Function) []*ir.Instr {
	p.start(src)
	order := p.Source.blocks
	for len(p.waiting) > 0 {
		rank := p.waiting.pop()
		p.live = append(p.live, rank)
		p.copyBlock(order[rank].Block)
	}
	for _, rank := range p.live {
		if state := &p.blocks[rank]; state.jump != nil && !p.of(state.jump).joined {
			p.copyJump(order[rank].Block)
		}
	}
	p.finishLoopPhis()
	p.catchUp()

	slices.SortFunc(p.live, func(a, b int32) int { return int(order[a].position - order[b].position) })
	for _, rank := range p.live {
		if state := &p.blocks[rank]; !state.joined {
			p.place(state.copy)
			p.copies = append(p.copies, state.copy)
		}
		p.blocks[rank] = prunedBlock{}
	}
	if p.irreducible {
		p.eraseUnreachable(p.copies)
	}
	return returnsOf(p.copies)
}

func (p *pruner) start(src *ir.Function) {
	if p.Source == nil {
		p.Source = Study(src)
	}
	if p.After == nil {
		p.After = p.into.LastBlock()
	}
	p.blocks = append(p.blocks, make([]prunedBlock, max(0, len(p.Source.blocks)-len(p.blocks)))...)
	p.live, p.edges, p.copies, p.stamp = p.live[:0], p.edges[:0], p.copies[:0], 0
	for b := src.Entry(); b != nil && p.Source.hasAddresses; b = b.Next() {
		if b.HasAddressTaken() && p.values.Lookup(b) == nil {
			p.promise(b, p.into, suffixed(b.Name(), p.Suffix))
		}
	}
	p.enqueue(src.Entry())
	// A cycle may be entered behind its header, so all headers are copied just in case.
	p.irreducible = p.Source.irreducible
	for i := 0; p.irreducible && i < len(p.Source.blocks); i++ {
		if b := p.Source.blocks[i]; b.isHeader {
			p.enqueue(b.Block)
		}
	}
}

func (p *pruner) enqueue(b *ir.Block) {
	if state := p.of(b); !state.queued {
		state.queued = true
		p.waiting.push(p.Source.rank(b))
	}
}

func (p *pruner) blockFor(b *ir.Block) *ir.Block {
	state := p.of(b)
	if state.copy == nil {
		state.copy = p.newBlock(b)
	}
	return state.copy
}

func (p *pruner) copyBlock(b *ir.Block) {
	state := p.of(b)
	if state.liveEdges == 1 && !p.isHeader(b) && !b.HasAddressTaken() {
		if pred := p.of(p.edges[state.lastEdge-1].from); pred.jump == b {
			state.joined, state.copy = true, pred.copy
			p.records = append(p.records, pred.records...)
			p.values.Set(b, state.copy)
		}
	}
	block := p.blockFor(b)
	original := b.First()
	for ; original.Op() == ir.OpPhi; original = original.Next() {
		p.copyPhi(original, block)
	}
	for ; original != b.Last(); original = original.Next() {
		p.copyRecords(original)
		p.copyOperation(original, block)
	}
	p.copyRecords(original)

	if state.jump = p.knownSucc(original); state.jump != nil {
		state.records, p.records = p.records, nil
		p.takeEdge(b, state.jump)
		return
	}
	for succ := range b.Succs() {
		p.takeEdge(b, succ)
		p.blockFor(succ)
	}
	p.copyOperation(original, block)
}

func (p *pruner) copyOperation(original *ir.Instr, block *ir.Block) {
	if p.constrain {
		p.keep(original, constrained(p.newInstr(original)), block)
	} else {
		p.copyInstr(original, block)
	}
}

func (p *pruner) takeEdge(from, to *ir.Block) {
	state := p.of(to)
	p.edges = append(p.edges, liveEdge{from, state.lastEdge})
	state.liveEdges, state.lastEdge = state.liveEdges+1, int32(len(p.edges))
	p.enqueue(to)
}

// knownSucc returns the block that a branch or switch always goes to in the copy, or nil.
func (p *pruner) knownSucc(term *ir.Instr) *ir.Block {
	switch term.Op() {
	case ir.OpBr:
		return term.Succ(0)
	case ir.OpCondBr, ir.OpSwitch:
	default:
		return nil
	}
	cond, _ := p.values.Value(term.Cond()).(ir.Constant)
	if dest := p.Source.cases.SuccFor(term, cond); dest != nil {
		return dest
	}
	return cfgedit.KnownSucc(term)
}

func (p *pruner) copyJump(b *ir.Block) {
	state, original := p.of(b), b.Last()
	jump := p.into.NewInstr(ir.OpBr, original.Type(), p.of(state.jump).copy)
	jump.CopyMetadata(original)
	if original.Op() != ir.OpBr {
		jump.KeepMetadata(func(kind string) bool { return kind == ir.LoopIDKind && p.isHeader(state.jump) })
	}
	p.remapDetails(jump)
	p.records = state.records
	p.keep(original, jump, state.copy)
}

// fewEntries is the size up to which a phi is searched for its live entries, and not its block's edges.
const fewEntries = 64

// claimEdge reports whether the copy has an edge for an entry of the phi that has the current stamp.
func (p *pruner) claimEdge(from, to *ir.Block) bool {
	if p.Source.rank(from) < 0 {
		return false
	}
	state := p.of(from)
	isClaimed := state.stamp == p.stamp
	if state.copy == nil || state.jump != nil && (state.jump != to || isClaimed) {
		return false
	}
	state.stamp = p.stamp
	return true
}

// liveEntries returns the mapped entries of a phi for the edges that are left, and their common
// value, if they have one apart from the phi's own copy.
func (p *pruner) liveEntries(original, self *ir.Instr) (entries []phiEntry, common ir.Value) {
	entries = p.entries[:0]
	if to := p.of(original.Block()); original.NumOperands() > fewEntries+2*int(to.liveEdges) {
		for at := to.lastEdge; at != 0; at = p.edges[at-1].previous {
			from := p.edges[at-1].from
			entries = append(entries, phiEntry{p.operand(original.IncomingFor(from)), p.of(from).copy})
		}
		slices.Reverse(entries)
	} else {
		p.stamp++
		for v, from := range original.Incoming() {
			if p.claimEdge(from, original.Block()) {
				entries = append(entries, phiEntry{p.operand(v), p.of(from).copy})
			}
		}
	}
	p.entries = entries
	for _, entry := range entries {
		if entry.value == ir.Value(self) {
			continue
		}
		if common != nil && common != entry.value {
			return entries, nil
		}
		common = entry.value
	}
	if common == nil {
		common = ir.Poison(original.Type())
	}
	return entries, common
}

func (p *pruner) copyPhi(original *ir.Instr, block *ir.Block) {
	var entries []phiEntry
	inLoop := p.isHeader(original.Block())
	if !inLoop {
		var common ir.Value
		if entries, common = p.liveEntries(original, nil); common != nil {
			p.values.Set(original, common)
			return
		}
	}
	phi := p.into.NewInstr(ir.OpPhi, original.Type()).With(original.Flags())
	phi.CopyMetadata(original)
	p.remapDetails(phi)
	p.keep(original, phi, block)
	if addEntries(phi, entries); inLoop {
		p.loopPhis = append(p.loopPhis, Copy{original, phi})
	}
}

func addEntries(phi *ir.Instr, entries []phiEntry) {
	phi.ReserveOperands(len(entries))
	for _, entry := range entries {
		phi.AddIncoming(entry.value, entry.from)
	}
}

// finishLoopPhis fills the phis of headers, and removes those that turn out to have one value.
func (p *pruner) finishLoopPhis() {
	var trivial []*ir.Instr
	for _, pair := range p.loopPhis {
		entries, common := p.liveEntries(pair.Original, pair.Instr)
		if addEntries(pair.Instr, entries); common != nil && !p.irreducible {
			trivial = append(trivial, pair.Instr)
		}
	}
	clear(p.loopPhis)
	if p.loopPhis = p.loopPhis[:0]; len(trivial) == 0 {
		return
	}
	replaced := map[ir.Value]ir.Value{}
	for _, phi := range trivial {
		for _, v := range phi.Operands() {
			if v != ir.Value(phi) {
				replaced[phi] = v
			}
		}
		phi.ReplaceWith(replaced[phi])
	}
	for i := range p.values.locals.entries {
		for e := &p.values.locals.entries[i]; replaced[e.value] != nil; {
			e.value = replaced[e.value]
		}
	}
}

// eraseUnreachable removes what was copied just in case, and not needed.
func (p *pruner) eraseUnreachable(copies []*ir.Block) {
	reached := map[*ir.Block]bool{copies[0]: true}
	for queue := copies[:1:1]; len(queue) > 0; queue = queue[1:] {
		for succ := range queue[0].Succs() {
			if !reached[succ] {
				reached[succ], queue = true, append(queue, succ)
			}
		}
	}
	for _, b := range copies {
		for phi := range b.Phis() {
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return !reached[from] })
		}
	}
	for _, b := range copies {
		if !reached[b] {
			b.Erase()
		}
	}
	if s := p.Summary; s != nil {
		erased := func(in *ir.Instr) bool { return in.Block() == nil }
		s.Calls, s.BundleSites = slices.DeleteFunc(s.Calls, erased), slices.DeleteFunc(s.BundleSites, erased)
	}
}
