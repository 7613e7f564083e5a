// Package extract moves a region of a function into a new function, and leaves a call in its place:
//
//	define i32 @f(i32 %n) {                 define i32 @f(i32 %n) {
//	entry:                                  entry:
//	  br label %body                          br label %codeRepl
//	body:                           =>      codeRepl:
//	  %sq = mul i32 %n, %n                    %sq = call i32 @f.body(i32 %n)
//	  br label %done                          br label %done
//	done:                                   done:
//	  ret i32 %sq                             ret i32 %sq
//	}                                       }
//
// A region is a list of blocks that is entered only at the first, its header. The values that it
// takes from outside become parameters. With one exit, the new function returns the first value that
// is used outside; with several, the number of the exit taken. Other values come back through stack
// slots. Returns stay in the old function, and slots that only the region needs move to the new one.
package extract

import (
	"cmp"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Options configure an [Extractor].
type Options struct {
	// NoLifetimeMarkers leaves out the markers that let the slots for results be shared.
	NoLifetimeMarkers bool
	// VarArgs allows va_start in a region behind which the function only returns. The new function is
	// then variadic, and its call passes no variable arguments: the caller must add them, as the
	// inliner's option ForwardVarArgsTo does.
	VarArgs bool
}

// Result describes an extraction.
type Result struct {
	// Func is the new function: internal, and named after the old one and the header. It is not yet
	// listed in the module, so that passes that run in parallel can extract: call Module.Add.
	Func *ir.Function
	// Call stands for the region. Its block leads to the region's exits.
	Call *ir.Instr
	// Outputs counts the values that the region hands back.
	Outputs int
}

// An Extractor takes regions out of one function. Making one costs the size of the function, and each
// extraction that of its region and of the phis at its exits. In between, nothing else may change the
// function's blocks or edges.
type Extractor struct {
	opts    Options
	fn      *ir.Function
	facts   facts
	counts  blockfreq.Frequencies // only of a function with an entry count
	values  cloning.Map
	members membership

	reentered bool // by a longjmp
}

// New returns an extractor for f, which has a body.
func New(f *ir.Function, opts Options) *Extractor {
	e := &Extractor{opts: opts, fn: f, facts: survey(f), reentered: f.HasHiddenEntries()}
	if entryCount(f) != nil {
		e.counts = blockfreq.New(f)
	}
	return e
}

// CanExtract returns nil if the blocks can move to a function of their own, and else the reason why
// not, as in "it is entered at more than one block".
func (e *Extractor) CanExtract(blocks ...*ir.Block) error {
	_, err := e.check(blocks)
	return err
}

// Extract moves the blocks to a new function, and calls that. If [Extractor.CanExtract] refuses, it
// returns that error and changes nothing. Other blocks remain, but no analysis is preserved.
func (e *Extractor) Extract(blocks ...*ir.Block) (Result, error) {
	r, err := e.check(blocks)
	if err != nil {
		return Result{}, err
	}
	e.values.Reset()
	x := extraction{Extractor: e, region: r, name: e.fn.Name() + "." + cmp.Or(r.header().Name(), "extracted")}
	x.headerRuns = e.counts.Of(r.header())
	x.isolate()
	x.sortSlots()
	x.findInterface()
	x.declare()
	x.call()
	if err := x.moveBody(); err != nil {
		return Result{}, err
	}
	x.finishExits()
	x.carryProfile()
	return Result{Func: x.callee, Call: x.site, Outputs: len(x.outputs)}, nil
}

// extraction is the state of one [Extractor.Extract].
type extraction struct {
	*Extractor
	*region
	name       string
	headerRuns float32

	replacement *ir.Block   // the only predecessor of the header from outside; it gets the call
	stubs       []*ir.Block // the region's last blocks, each the only way to one exit
	inputs      []ir.Local
	outputs     []*ir.Instr
	slots       []*ir.Instr // the allocas that move with the region

	callee *ir.Function
	site   *ir.Instr
}
