package unroll

import (
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
)

// editor copies trips of a loop and wires them up. The analyses describe the function as it
// was until finish is called.
type editor struct {
	*body
	copies *cloning.Map // of the latest copy
	exits  []exitEntry
	cursor *ir.Block        // new blocks go behind this one
	added  []*ir.Block      // the new blocks
	made   []*loopinfo.Loop // the new loops

	firstNewID int
	testLoc    *ir.Metadata
	exitBlocks []*ir.Block
	ancestors  []*loopinfo.Loop // innermost first
	debugUses  []debugUse       // of the loop's values, outside it
	operands   []ir.Value       // scratch
	jumps      []*ir.Block      // per block of the latest copy, where it was found to always go
}

// exitEntry is an entry of a phi outside the loop for an edge from inside.
type exitEntry struct {
	phi      *ir.Instr
	value    ir.Value
	from     int  // an index into body.blocks
	parallel bool // an earlier entry of the phi is for the same block
}

type debugUse struct {
	record *ir.DebugRecord
	value  *ir.Instr
}

func (b *body) startEditing() *editor {
	e := &editor{body: b, cursor: b.header.Prev(), exitBlocks: b.loop.ExitBlocks(), jumps: make([]*ir.Block, len(b.blocks))}
	e.firstNewID, e.testLoc = b.header.Func().BlockIDLimit(), b.latch.Terminator().Loc()
	if e.copies = b.scratch; e.copies == nil {
		e.copies = new(cloning.Map)
	}
	for l := b.loop.Parent(); l != nil; l = l.Parent() {
		e.ancestors = append(e.ancestors, l)
	}
	e.findExitEntries()
	for _, block := range b.blocks {
		for in := range block.Instrs() {
			for record := range in.DebugUsers() {
				if !b.loop.Contains(record.Block()) {
					e.debugUses = append(e.debugUses, debugUse{record, in})
				}
			}
		}
	}
	return e
}

func (e *editor) findExitEntries() {
	var index map[*ir.Block]int
	var lastPhi []*ir.Instr
	for _, exit := range e.exitBlocks {
		for phi := range exit.Phis() {
			if index == nil {
				index, lastPhi = make(map[*ir.Block]int, len(e.blocks)), make([]*ir.Instr, len(e.blocks))
				for i, block := range e.blocks {
					index[block] = i
				}
			}
			for value, from := range phi.Incoming() {
				if i, inside := index[from]; inside {
					e.exits = append(e.exits, exitEntry{phi, value, i, lastPhi[i] == phi})
					lastPhi[i] = phi
				}
			}
		}
	}
}

// numbered returns the suffix of copy n, as in ".peel2". The first has no number.
func numbered(suffix string, n int) string {
	switch {
	case n == 0:
		return suffix
	case suffix == "":
		suffix = "."
	}
	return suffix + strconv.Itoa(n)
}

// newBlock adds an empty block, named after another, at the cursor.
func (e *editor) newBlock(like *ir.Block, suffix string) *ir.Block {
	block := like.Func().AddBlock(cfgedit.Suffixed(like, suffix))
	block.MoveAfter(e.cursor)
	e.cursor, e.added = block, append(e.added, block)
	return block
}

// builder returns a builder for the end of a block, at the source location of the loop's test.
func (e *editor) builder(block *ir.Block) *ir.Builder {
	at := ir.AtEnd(block)
	at.Loc = e.testLoc
	return at
}

// newPhis returns a phi without entries, and in no block yet, for each phi of the header.
func (e *editor) newPhis(suffix string) []*ir.Instr {
	phis := make([]*ir.Instr, len(e.phis))
	for i, like := range e.phis {
		phis[i] = like.Func().NewInstr(ir.OpPhi, like.Type()).Named(cfgedit.Suffixed(like, suffix))
	}
	return phis
}

// prepend puts phis at the start of a block.
func prepend(block *ir.Block, phis []*ir.Instr) {
	first := block.First()
	for _, phi := range phis {
		if first == nil {
			block.Append(phi)
		} else {
			phi.MoveBefore(first)
		}
	}
}

func values(phis []*ir.Instr) []ir.Value {
	result := make([]ir.Value, len(phis))
	for i, phi := range phis {
		result[i] = phi
	}
	return result
}

// addEntries gives each phi its input from a block.
func addEntries(phis []*ir.Instr, inputs []ir.Value, from *ir.Block) {
	for i, phi := range phis {
		phi.AddIncoming(inputs[i], from)
	}
}

// copyTrip copies the body for one trip that starts with inputs in the header's phis, and
// replaces those with the inputs of the trip after it. The empty block entry becomes the copy
// of the header. The back edge leads to a new empty block, which is returned; nil if it is never taken.
func (e *editor) copyTrip(entry *ir.Block, inputs []ir.Value, suffix string, decide func(exiting int) verdict) *ir.Block {
	e.copies.Reset()
	for i, phi := range e.phis {
		e.copies.Set(phi, inputs[i])
	}
	if slices.ContainsFunc(inputs, ir.IsConstant) {
		e.foldConstants()
	}
	entry.SetName(cfgedit.Suffixed(e.header, suffix))
	e.copies.Set(e.header, entry)
	copies := cloning.CloneBlocks(e.blocks, e.copies, cloning.Options{Suffix: suffix, After: e.cursor})
	e.cursor, e.added = copies[len(copies)-1], append(e.added, copies[1:]...)
	for i, phi := range e.phis {
		inputs[i] = e.copies.Value(phi.IncomingFor(e.latch))
	}
	for i, block := range copies {
		e.jumps[i] = e.settleBranch(i, block, decide(i))
	}
	for _, exit := range e.exits {
		if jump := e.jumps[exit.from]; jump == nil || jump == exit.phi.Block() && !exit.parallel {
			exit.phi.AddIncoming(e.copies.Value(exit.value), copies[exit.from])
		}
	}
	backEdge := copies[e.latchIndex].Terminator()
	backEdge.SetMetadata(ir.LoopIDKind, nil)
	if jump := e.jumps[e.latchIndex]; jump != nil && jump != entry {
		return nil
	}
	next := e.newBlock(e.header, "")
	backEdge.ReplaceSucc(entry, next)
	return next
}

// settleBranch makes a copy of block i jump straight to where it is known to go, and returns that
// block; nil if it is unknown. The phis of exits must not have entries for the copy yet.
func (e *editor) settleBranch(i int, block *ir.Block, known verdict) *ir.Block {
	term := block.Terminator()
	dest := cfgedit.KnownSucc(term)
	if original, stay, leave := e.exitBranch(e.blocks[i]); original != nil {
		switch known {
		case stays:
			dest = e.copies.Block(stay)
		case leaves:
			dest = leave
		}
		if dest != nil && dest != leave {
			term.ReplaceSucc(leave, dest) // spares a search of the exit's phis, which grow with each copy
		}
	}
	if dest != nil {
		cfgedit.BranchTo(block, dest)
	}
	return dest
}

// atLatch returns a verdict that applies to the latch alone.
func (e *editor) atLatch(exiting int, v verdict) verdict {
	if exiting == e.latchIndex {
		return v
	}
	return undecided
}

// chain appends count-1 copies to the body, which is copy 0, and takes its back edge out of the
// header's phis. It returns what [editor.copyTrip] made of the last.
func (e *editor) chain(count int, decide func(copyIndex, exiting int) verdict) (next *ir.Block, outputs []ir.Value) {
	e.cursor, outputs = e.latch, e.inputsFrom(e.latch)
	second := e.newBlock(e.header, "")
	next = second
	for i := 1; i < count && next != nil; i++ {
		next = e.copyTrip(next, outputs, numbered("", i), func(exiting int) verdict { return decide(i, exiting) })
	}
	for i, block := range e.blocks {
		if branch, stay, _ := e.exitBranch(block); branch != nil && decide(0, i) == stays {
			cfgedit.BranchTo(block, stay)
		}
	}
	e.latch.Terminator().ReplaceSucc(e.header, second)
	e.latch.Terminator().SetMetadata(ir.LoopIDKind, nil)
	for _, phi := range e.phis {
		phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return from == e.latch })
	}
	return next, outputs
}

// repeat makes the body count copies long, and returns the terminator of the new latch, if there is one.
func (e *editor) repeat(count int, decide func(copyIndex, exiting int) verdict) *ir.Instr {
	next, outputs := e.chain(count, decide)
	if next == nil {
		return nil
	}
	return closeLoop(next, e.header, e.phis, outputs)
}

// closeLoop leads the edges to the empty block next back to a header, and returns the terminator that has them.
func closeLoop(next, header *ir.Block, phis []*ir.Instr, outputs []ir.Value) *ir.Instr {
	latch := next.UniquePred()
	for range next.Preds() {
		addEntries(phis, outputs, latch)
	}
	next.ReplaceAllUses(header)
	next.Erase()
	return latch.Terminator()
}

// guardLoop makes the preheader go to bypass if cond holds, and returns the loop's new preheader.
func (e *editor) guardLoop(cond ir.Value, bypass *ir.Block) *ir.Block {
	entry := cfgedit.Editor{}.SplitBlock(e.preheader.Terminator(), cfgedit.Suffixed(e.preheader, ".new"))
	entry.MoveAfter(e.header.Prev())
	e.cursor, e.added = entry, append(e.added, entry)
	branch := e.preheader.Terminator()
	ir.Before(branch).CondBr(cond, bypass, entry).TakeDebugRecords(entry.Terminator())
	branch.Erase()
	return entry
}

// handOverDebugUses lets debug records after the loop describe the latest copy, if the loop
// can be left from no other.
func (e *editor) handOverDebugUses() {
	if len(e.debugUses) == 0 || len(e.exitBlocks) != 1 || len(e.loop.ExitingBlocks()) != 1 {
		return
	}
	leaving := 0
	for from := range e.exitBlocks[0].Preds() {
		if !e.loop.Contains(from) {
			leaving++
		}
	}
	if leaving == 1 {
		for _, use := range e.debugUses {
			use.record.ReplaceOperand(use.value, e.copies.Value(use.value))
		}
	}
}
