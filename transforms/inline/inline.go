// Package inline replaces calls by the bodies of the functions that they call:
//
//	define internal i32 @twice(i32 %x) {
//	  %r = shl i32 %x, 1
//	  ret i32 %r
//	}
//	define i32 @f(i32 %a) {                   define i32 @f(i32 %a) {
//	  %v = call i32 @twice(i32 %a)      =>      %r.i = shl i32 %a, 1
//	  ret i32 %v                                ret i32 %r.i
//	}                                         }
//
// [Pass] and [AlwaysPass] do so bottom-up over a module. For a pass of your own, [CanInline] says
// whether a call may be inlined, [EstimateCost] whether that pays, and [InlineFunction] does it.
// An [Inliner] is faster for many calls.
package inline

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Options configure [InlineFunction].
type Options struct {
	// Graph, if set, loses the call and gains the new ones.
	Graph *callgraph.Graph
	// NoLifetimeMarkers leaves out the markers that let the callee's stack slots be shared.
	NoLifetimeMarkers bool
	// NoAliasScopes drops what noalias parameters promise, instead of restating it as metadata.
	NoAliasScopes bool
	// ForwardVarArgsTo is a variadic function whose calls in the callee get the call's variable
	// arguments, as musttail calls always do.
	ForwardVarArgsTo *ir.Function
}

// Result describes the code that took the place of a call.
type Result struct {
	// Calls are the call sites that came from the callee, but for those of intrinsics.
	Calls []*ir.Instr
	// StaticAllocas are the stack slots that were added to the caller's entry block.
	StaticAllocas []*ir.Instr
}

// InlineFunction replaces a call or invoke by the body of its callee, whatever that costs, and
// merges the callee's attributes into the caller's. If [CanInline] refuses, it returns that error
// and changes nothing.
//
// The callee is only read. No analysis of the caller is preserved, and either part of the call's
// block may end up in a new block.
func InlineFunction(call *ir.Instr, opts Options) (Result, error) {
	body, err := checkAll(call, summarize)
	if err != nil {
		return Result{}, err
	}
	s := splicer{Options: opts}
	if err := s.inline(call, body); err != nil {
		return Result{}, err
	}
	result := Result{StaticAllocas: s.allocas}
	for _, site := range s.calls {
		if site.Instr.Intrinsic() == "" {
			result.Calls = append(result.Calls, site.Instr)
		}
	}
	return result, nil
}

// splicer inlines one call after another, reusing its memory.
type splicer struct {
	Options
	values cloning.Map
	cloned cloning.Summary
	merged attributeMerge

	tokensOf  *ir.Function // the caller that hasTokens is about
	hasTokens bool

	call           *ir.Instr
	caller, callee *ir.Function
	module         *ir.Module
	body           *summary

	entry   *ir.Block      // of the inlined code
	end     *ir.Block      // the block behind it, or nil
	returns []*ir.Instr    // those that lead back to the call
	calls   []cloning.Copy // the callee's call sites, as they stand now
	helpers []*ir.Instr    // calls of intrinsics that the splicer made
	allocas []*ir.Instr
	chain   []*ir.Metadata // scratch
}

func (s *splicer) inline(call *ir.Instr, body *summary) error {
	s.call, s.caller, s.callee, s.body = call, call.Func(), call.CalledFunc(), body
	s.module, s.end = s.caller.Module(), call.Block().Next()
	s.values.Reset()
	s.cloned.Reset()
	s.calls, s.helpers, s.allocas = s.calls[:0], s.helpers[:0], s.allocas[:0]

	s.adoptHeader() // first, since folding goes by the caller's attributes
	byval := s.bindArguments()
	var err error
	s.returns, err = cloning.CloneAndPruneFunctionInto(s.caller, s.callee, &s.values,
		cloning.Options{Suffix: ".i", After: call.Block(), Summary: &s.cloned, Source: body.source()})
	if err != nil {
		return err
	}
	s.entry = call.Block().Next()
	s.rewriteDebugInfo()
	s.rewriteAliasInfo()
	s.propagateResultAttributes()
	s.rewriteCalls()
	s.keepFinalReturns()
	s.addNormalJump()
	s.rewriteStack(byval)
	s.rewriteUnwinding()
	s.updateGraph()
	s.splice()
	return nil
}

// copies yields the callee's instructions that have a copy in the caller.
func (s *splicer) copies(yield func(original, in *ir.Instr) bool) {
	for _, pair := range s.cloned.Copies {
		if pair.Instr.Block() != nil && !yield(pair.Original, pair.Instr) {
			return
		}
	}
}

// blocks yields the blocks of the inlined code, until it is spliced in.
func (s *splicer) blocks(yield func(*ir.Block) bool) {
	for b := s.entry; b != s.end && yield(b); b = b.Next() {
	}
}

// intrinsic adds a call of an intrinsic ahead of pos, with the location of the inlined call.
func (s *splicer) intrinsic(pos *ir.Instr, callee *ir.Function, args ...ir.Value) *ir.Instr {
	in := ir.Before(pos).Call(callee, args...)
	in.SetLoc(s.call.Loc())
	if s.caller.HasAttr(ir.AttrStrictFP) {
		addFnAttr(in, ir.AttrStrictFP)
	}
	s.helpers = append(s.helpers, in)
	return in
}

func addFnAttr(call *ir.Instr, kind ir.AttrKind) {
	ctx := call.Func().Context()
	call.SetAttrs(call.Attrs().WithFn(ctx, call.Attrs().Fn().With(ctx, ir.Attr{Kind: kind})))
}

func (s *splicer) updateGraph() {
	if s.Graph == nil {
		return
	}
	s.Graph.RemoveCall(s.call)
	for _, site := range s.calls {
		s.Graph.AddCall(site.Instr)
	}
	for _, in := range s.helpers {
		s.Graph.AddCall(in)
	}
}
