// Package licm moves work out of loops.
//
//	loop:                                  entry:
//	  %k = mul i32 %a, %b                    %k = mul i32 %a, %b
//	  %old = load i32, ptr @sum              %sum.promoted = load i32, ptr @sum
//	  %new = add i32 %old, %k              loop:
//	  store i32 %new, ptr @sum               %old = phi i32 [ %sum.promoted, %entry ], [ %new, %loop ]
//	  br i1 %more, label %loop, label %exit  %new = add i32 %old, %k
//	exit:                                    br i1 %more, label %loop, label %exit
//	                                       exit:
//	                                         store i32 %new, ptr @sum
//
// It sinks what only the exits use, hoists what is the same in every iteration, and keeps memory at an
// invariant address in a register.
package licm

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuenum"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// maxNesting is the most levels of subloops in a loop that is worked on. It bounds how often an
// instruction is read and moved.
const maxNesting = 32

// Pass is licm.
var Pass = looppass.Pass{
	Name:  "licm",
	Doc:   "hoist and sink loop-invariant code, and keep memory in registers across loops",
	Setup: setup,
}

func setup(s *passmgr.Setup) looppass.Func {
	speculate := s.Params.Bool("allowspeculation", true, "also hoist harmless code that the loop might not have run")
	promote := !s.Options.Bool("disable-licm-promotion", false, "never keep memory in registers across a loop")
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		if l.NestsDeeperThan(maxNesting) {
			c.Missed(l.Site(), "TooDeep", "nothing moved: the loop holds more than {Levels} levels of loops", maxNesting)
			return passmgr.Unchanged(), nil
		}
		if l.Flag("llvm.licm.disable") {
			c.Missed(l.Site(), "Disabled", "nothing moved: the loop's metadata forbids it")
			return passmgr.Unchanged(), nil
		}
		preheader := l.Preheader()
		if preheader == nil {
			c.Missed(l.Site(), "NoPreheader", "nothing moved: the loop cannot be given a preheader")
			return passmgr.Unchanged(), nil
		}
		m := mover{Context: c, loop: l, entry: preheader.Terminator(), speculate: speculate}
		blocks := slices.SortedFunc(l.OwnBlocks(), c.Dom.Compare)
		m.sinkFrom(blocks)
		m.hoistFrom(blocks)
		if promote {
			m.promoteAll()
		}
		return passmgr.ChangedIf(m.changed), nil
	}
}

// A mover works on one loop. It moves only the loop's own instructions: what could leave a subloop has
// done so already.
type mover struct {
	*looppass.Context
	loop      *loopinfo.Loop
	entry     *ir.Instr // the preheader's terminator
	speculate bool
	changed   bool

	hoisted     valuenum.Table
	closed      map[exitValue]*ir.Instr // the phis made for operands of sunk instructions
	wholeExits  map[*ir.Block]bool      // exits whose edges cannot be split
	knownMemory *memory.Region
	knownStart  *start
}

// memory returns the loop's accesses, which are collected when first needed.
func (m *mover) memory() *memory.Region {
	if m.knownMemory == nil {
		m.knownMemory = memory.InLoop(m.loop)
	}
	return m.knownMemory
}

// alwaysRuns reports whether in is sure to run once the loop has been entered.
func (m *mover) alwaysRuns(in *ir.Instr) bool {
	if m.knownStart == nil {
		m.knownStart = traceStart(m.Dom, m.loop, m.entry)
	}
	return m.knownStart.includes(in)
}

// inCoroutine reports whether the function may yet be split at its suspension points, across which
// neither the thread nor the frame need stay the same.
func (m *mover) inCoroutine() bool { return m.loop.Func().HasAttr(ir.AttrPresplitCoroutine) }

// relocate strips from an instruction that has left the loop what was only true inside.
func (m *mover) relocate(in *ir.Instr) {
	in.DropLoc()
	if in.HasAttachments() && in.Access() != ir.NoAccess && m.memory().DeclaresScopes() {
		in.KeepMetadata(func(kind string) bool { return kind != "alias.scope" && kind != "noalias" })
	}
	m.changed = true
}
