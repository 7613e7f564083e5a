package inline

import "github.com/loopopt/loopopt/ir"

// An Inliner does the work of [EstimateCost] and [InlineFunction] faster, for many calls of callees
// that do not change meanwhile: it reuses its memory, and studies each callee once. The zero value is
// ready. Each goroutine needs its own.
type Inliner struct {
	// Exact asks for the figures of each [Cost]. Without it only the verdict is right, and comes sooner.
	Exact bool

	splicer splicer
	walker  walker
	known   map[*ir.Function]*summary
}

func (in *Inliner) summaryOf(f *ir.Function) *summary {
	body := in.known[f]
	if body == nil {
		if in.known == nil {
			in.known = map[*ir.Function]*summary{}
		}
		body = summarize(f)
		in.known[f] = body
	}
	return body
}

// EstimateCost is like the function [EstimateCost].
func (in *Inliner) EstimateCost(site Site, params Params) Cost {
	in.walker.Params, in.walker.exact = params, in.Exact
	cost, _ := in.walker.judge(site, in.summaryOf)
	return cost
}

// MergeAttributes gives a caller the attributes that inlining the callee would. Inlining anywhere may
// read those, so merge for all calls first, and then inline into different callers in parallel.
func (in *Inliner) MergeAttributes(caller, callee *ir.Function) {
	in.splicer.merged.apply(caller, callee)
}

// Inline is like [InlineFunction], without a description of the result.
func (in *Inliner) Inline(call *ir.Instr, opts Options) error {
	body, err := checkAll(call, in.summaryOf)
	if err != nil {
		return err
	}
	in.splicer.Options, in.walker.checkedCaller = opts, nil
	return in.splicer.inline(call, body)
}
