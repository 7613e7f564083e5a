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

	blocks   []prunedBlock // by the original's ID
	order    []*ir.Block
	stack    []dfsFrame
	loopPhis []Copy
	entries  []phiEntry
	stamp    int32
}

type prunedBlock struct {
	rank      int32 // the place in reverse postorder, from 1; 0 if unreachable
	liveEdges int32
	stamp     int32
	isHeader  bool      // an edge leads here from a block that is not earlier
	inDead    bool      // it lies in a loop that is never entered
	joined    bool      // it continues its predecessor's copy
	lastPred  *ir.Block // the source of a live edge
	copy      *ir.Block
	// jump is the only successor that is taken. The branch to it is put off, and left out if it is
	// joined. records wait for whatever comes next.
	jump    *ir.Block
	records []*ir.DebugRecord
}

type dfsFrame struct {
	block *ir.Block
	left  int // successors still to visit
}

type phiEntry struct {
	value ir.Value
	from  *ir.Block
}

func (p *pruner) of(b *ir.Block) *prunedBlock { return &p.blocks[b.ID()] }

func (p *pruner) run(src *ir.Function) []*ir.Instr {
	p.sortBlocks(src)
	if p.After == nil {
		p.After = p.into.LastBlock()
	}
	for b := range src.Blocks() {
		if b.HasAddressTaken() && p.values.Lookup(b) == nil {
			p.promise(b, p.into, suffixed(b.Name(), p.Suffix))
		}
	}
	p.of(src.Entry()).liveEdges = 1
	for _, b := range p.order {
		if state := p.of(b); state.liveEdges > 0 || state.isHeader && p.hasSideEntry(b) {
			p.copyBlock(b)
		}
	}
	for _, b := range p.order {
		if state := p.of(b); state.jump != nil && !p.of(state.jump).joined {
			p.copyJump(b)
		}
	}
	p.finishLoopPhis()
	p.catchUp()

	var copies []*ir.Block
	for b := range src.Blocks() {
		if state := p.of(b); state.copy != nil && !state.joined {
			p.place(state.copy)
			copies = append(copies, state.copy)
		}
	}
	if p.irreducible {
		p.eraseUnreachable(copies)
	}
	clear(p.blocks)
	clear(p.order)
	return returnsOf(copies)
}

func (p *pruner) sortBlocks(src *ir.Function) {
	p.blocks = slices.Grow(p.blocks[:0], src.BlockIDLimit())[:src.BlockIDLimit()]
	p.order, p.stamp = p.order[:0], 0
	const onStack, done = -1, 1
	push := func(b *ir.Block) {
		p.of(b).rank, p.stack = onStack, append(p.stack, dfsFrame{b, b.NumSuccs()})
	}
	for push(src.Entry()); len(p.stack) > 0; {
		top := &p.stack[len(p.stack)-1]
		if top.left == 0 {
			p.of(top.block).rank, p.order = done, append(p.order, top.block)
			p.stack = p.stack[:len(p.stack)-1]
			continue
		}
		top.left--
		if succ := top.block.Succ(top.left); p.of(succ).rank == 0 {
			push(succ)
		} else if p.of(succ).rank == onStack {
			p.of(succ).isHeader = true
		}
	}
	slices.Reverse(p.order)
	for i, b := range p.order {
		p.of(b).rank = int32(i + 1)
	}
}

// hasSideEntry reports whether a cycle through a header that no live edge has reached yet can be
// entered elsewhere. The header must then be copied, just in case.
func (p *pruner) hasSideEntry(header *ir.Block) bool {
	if p.of(header).inDead {
		return false
	}
	p.stamp++
	p.of(header).stamp = p.stamp
	cycle := []*ir.Block{header}
	for i := 0; i < len(cycle); i++ {
		for pred := range cycle[i].Preds() {
			switch state := p.of(pred); {
			case state.rank == 0, state.stamp == p.stamp:
			case state.rank > p.of(header).rank:
				state.stamp, cycle = p.stamp, append(cycle, pred)
			case i > 0:
				p.irreducible = true
				return true
			}
		}
	}
	for _, b := range cycle {
		p.of(b).inDead = true
	}
	return false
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
	if pred := state.lastPred; state.liveEdges == 1 && pred != nil && p.of(pred).jump == b && !state.isHeader && !b.HasAddressTaken() {
		state.joined, state.copy = true, p.of(pred).copy
		p.records = append(p.records, p.of(pred).records...)
		p.values.Set(b, state.copy)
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
	state.liveEdges++
	state.lastPred = from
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
	if dest := term.SuccFor(p.values.Lookup(term.Cond())); dest != nil {
		return dest
	}
	return cfgedit.KnownSucc(term)
}

func (p *pruner) copyJump(b *ir.Block) {
	state, original := p.of(b), b.Last()
	jump := p.into.NewInstr(ir.OpBr, original.Type(), p.of(state.jump).copy)
	jump.CopyMetadata(original)
	if original.Op() != ir.OpBr {
		jump.KeepMetadata(func(kind string) bool { return kind == "llvm.loop" && p.of(state.jump).isHeader })
	}
	p.remapDetails(jump)
	p.records = state.records
	p.keep(original, jump, state.copy)
}

// liveEntries returns the mapped entries of a phi for the edges that are left, and their common
// value, if they have one apart from the phi's own copy.
func (p *pruner) liveEntries(original, self *ir.Instr) (entries []phiEntry, common ir.Value) {
	p.stamp++
	entries, agree := p.entries[:0], true
	for v, from := range original.Incoming() {
		state := p.of(from)
		if state.copy == nil || state.jump != nil && (state.jump != original.Block() || state.stamp == p.stamp) {
			continue
		}
		state.stamp, v = p.stamp, p.operand(v)
		if entries = append(entries, phiEntry{v, state.copy}); v != ir.Value(self) {
			agree, common = agree && (common == nil || common == v), v
		}
	}
	if p.entries = entries; !agree {
		return entries, nil
	}
	if common == nil {
		common = ir.Poison(original.Type())
	}
	return entries, common
}

func (p *pruner) copyPhi(original *ir.Instr, block *ir.Block) {
	var entries []phiEntry
	inLoop := p.of(original.Block()).isHeader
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
