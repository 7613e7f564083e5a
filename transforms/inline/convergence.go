package inline

import "github.com/loopopt/loopopt/ir"

// convergence says how the convergent calls of some code learn which threads take part. A function has one way.
type convergence uint8

const (
	noConvergentCalls convergence = iota
	withoutTokens
	withTokens
)

func convergenceOf(in *ir.Instr) convergence {
	switch name := in.Intrinsic(); {
	case !in.IsConvergent():
		return noConvergentCalls
	case name == ir.IntrinsicConvergenceEntry, name == ir.IntrinsicConvergenceAnchor,
		bundleOperand(in, "convergencectrl") != nil:
		return withTokens
	}
	return withoutTokens
}

func mayHaveTokens(m *ir.Module) bool {
	return m.Lookup(ir.IntrinsicConvergenceEntry) != nil || m.Lookup(ir.IntrinsicConvergenceAnchor) != nil
}

func checkConvergence(call *ir.Instr, body *summary) error {
	if body.convergence == noConvergentCalls || !mayHaveTokens(call.Func().Module()) {
		return nil
	}
	own := withTokens
	if convergenceOf(call) != withTokens {
		own = nearest(call, func(b *ir.Block) convergence {
			for in := range b.Instrs() {
				if way := convergenceOf(in); way != noConvergentCalls && in != call {
					return way
				}
			}
			return noConvergentCalls
		})
	}
	if own != noConvergentCalls && own != body.convergence {
		return errMixedTokens
	}
	return nil
}

// keepTokenFirst moves ahead of the call a token that must be the first convergent operation of the function or
// of a loop's header.
func keepTokenFirst(call *ir.Instr) {
	for in := call.Next(); in != nil; in = in.Next() {
		if !in.IsConvergent() {
			continue
		}
		if name := in.Intrinsic(); name == ir.IntrinsicConvergenceEntry || name == ir.IntrinsicConvergenceLoop {
			in.MoveBefore(call)
		}
		return
	}
}

// callerMayHaveTokens asks the module once for each caller.
func (s *splicer) callerMayHaveTokens() bool {
	if s.tokensOf != s.caller {
		s.tokensOf, s.hasTokens = s.caller, mayHaveTokens(s.module)
	}
	return s.hasTokens
}
