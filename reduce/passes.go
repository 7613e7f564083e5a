package reduce

import (
	"strings"

	"github.com/loopopt/loopopt/internal/pipeline"
)

// withPasses returns the best result with another pipeline, if that fails too.
func (s *session) withPasses(passes string, fails func(string) *Failure) *Result {
	r := *s.best
	if r.Passes, r.Failure = passes, fails(passes); r.Failure == nil {
		return nil
	}
	return &r
}

// expand goes on with the pipeline as the optimiser spells it out, if that has more passes to choose from.
func (s *session) expand(expanded string, fails func(passes string) *Failure) {
	s.step("writing out the pipeline")
	short, _ := pipeline.Parse(s.best.Passes)
	if long, err := pipeline.Parse(expanded); err == nil && countPasses(long) > countPasses(short) {
		if r := s.withPasses(expanded, fails); r != nil {
			s.improve(*r)
		}
	}
}

// shrinkPipeline removes passes and then their parameters, and reports whether it could.
func (s *session) shrinkPipeline(fails func(passes string) *Failure) (shrunk bool) {
	shrink := func(step string, count func([]pipeline.Element) int, without func([]pipeline.Element, int, int) string) bool {
		s.step(step)
		return minimise(s, func() parts[Result] {
			list, _ := pipeline.Parse(s.best.Passes) // it has been parsed before
			return parts[Result]{count(list), func(lo, hi int) *Result {
				if passes := without(list, lo, hi); passes != "" {
					return s.withPasses(passes, fails)
				}
				return nil
			}}
		}, func(r *Result) { s.improve(*r) })
	}
	for shrink("passes", countPasses, withoutPasses) || shrink("parameters of passes", countParams, withoutParams) {
		shrunk = true
	}
	return shrunk
}

// rewrite returns the pipeline after change has seen each element, outer ones first. It leaves out
// the elements that change refuses, and the adaptors that end up empty.
func rewrite(list []pipeline.Element, change func(*pipeline.Element) (keep bool)) (kept []pipeline.Element) {
	for _, e := range list {
		if !change(&e) {
			continue
		}
		if len(e.Children) > 0 {
			if e.Children = rewrite(e.Children, change); len(e.Children) == 0 {
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept
}

func countPasses(list []pipeline.Element) (n int) {
	for _, e := range list {
		n += max(1, countPasses(e.Children))
	}
	return n
}

// withoutPasses leaves out the passes lo to hi-1, counted through all nesting.
func withoutPasses(list []pipeline.Element, lo, hi int) string {
	at := -1
	return pipeline.String(rewrite(list, func(e *pipeline.Element) bool {
		if len(e.Children) > 0 {
			return true
		}
		at++
		return at < lo || at >= hi
	}))
}

func paramsOf(e *pipeline.Element) []string {
	return strings.FieldsFunc(e.Params, func(r rune) bool { return r == ';' })
}

func countParams(list []pipeline.Element) (n int) {
	for _, e := range list {
		n += len(paramsOf(&e)) + countParams(e.Children)
	}
	return n
}

// withoutParams leaves out the parameters lo to hi-1, counted through all passes and adaptors.
func withoutParams(list []pipeline.Element, lo, hi int) string {
	at := -1
	return pipeline.String(rewrite(list, func(e *pipeline.Element) bool {
		var kept []string
		for _, param := range paramsOf(e) {
			if at++; at < lo || at >= hi {
				kept = append(kept, param)
			}
		}
		e.Params = strings.Join(kept, ";")
		return true
	}))
}
