// Package lowering resolves the intrinsics that a front end leaves to the optimiser: those of __builtin_expect,
// __builtin_constant_p and __builtin_object_size.
//
//	%hint = call i1 @llvm.expect.i1(i1 %failed, i1 false)
//	br i1 %hint, label %report, label %next         =>    br i1 %failed, label %report, label %next, !prof !0
package lowering

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// ExpectPass is lower-expect. It turns llvm.expect into the weights of the branches that depend on it.
var ExpectPass = passmgr.FunctionPass{
	Name:  "lower-expect",
	Doc:   "turn llvm.expect into branch weights",
	Setup: setupExpect,
}

// odds are the weights of the expected outcome and of each other one.
type odds struct{ likely, unlikely uint64 }

func setupExpect(s *passmgr.Setup) passmgr.FunctionFunc {
	usual := odds{
		uint64(min(s.Options.Uint("likely-branch-weight", 2000, "weight of an expected branch"), math.MaxInt32)),
		uint64(min(s.Options.Uint("unlikely-branch-weight", 1, "weight of an unexpected branch"), math.MaxInt32)),
	}
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		lowered := 0
		for in := range f.Instrs() {
			if in.Op() != ir.OpCall || !in.HasTrait(ir.Expects) {
				continue
			}
			if expected, ok := in.Operand(1).(*ir.Const); ok && expected.Kind() == ir.ConstInt {
				h := hint{call: in, usual: usual}
				h.weighUsers(in, expected, 0)
				h.weighSources(expected)
				if h.weighed > 0 {
					c.Passed(passmgr.At(in), "Weighed", "the expected value gives weights to {Count} branches", h.weighed)
				}
			}
			value := in.Operand(0)
			if value == ir.Value(in) { // in unreachable code
				value = ir.Poison(in.Type())
			}
			in.ReplaceWith(value)
			lowered++
		}
		c.Count("hints lowered", lowered)
		return passmgr.ChangedIf(lowered > 0, passmgr.CFG), nil
	}
}

// maxSteps is how many conversions and compares may stand between a hint and a branch.
const maxSteps = 4

type hint struct {
	call    *ir.Instr
	usual   odds
	weighed int
}

// weighUsers gives weights to what chooses by v, which is likely to have a certain value.
func (h *hint) weighUsers(v *ir.Instr, expected *ir.Const, steps int) {
	for u := range v.Uses() {
		user := u.User()
		switch op := user.Op(); {
		case u.Index() != 0:
		case op == ir.OpCondBr, op == ir.OpSwitch:
			h.weigh(user, user.NumSuccs(), user.EdgeFor(expected))
		case op == ir.OpSelect:
			h.weigh(user, 2, 1-int(expected.Bits().Uint64()))
		case steps < maxSteps:
			if result := resultFor(user, expected); result != nil {
				h.weighUsers(user, result, steps+1)
			}
		}
	}
}

// resultFor returns what a cast, a negation or a compare with a constant gives for a first operand, or nil.
func resultFor(in *ir.Instr, first *ir.Const) *ir.Const {
	operands := []ir.Value{first}
	switch {
	case in.Op() == ir.OpICmp && in.Predicate().IsEquality(), match.Not(in) != nil:
		operands = append(operands, in.Operand(1))
	case !in.Op().IsCast():
		return nil
	}
	result, ok := fold.SimplifyWith(in, operands).(*ir.Const)
	if !ok || result.Kind() != ir.ConstInt {
		return nil
	}
	return result
}

// weighSources makes the branches unlikely that lead to another value than expected, as in expect(a && b, 1).
func (h *hint) weighSources(expected *ir.Const) {
	var steps []*ir.Instr
	source, _ := h.call.Operand(0).(*ir.Instr)
	for source != nil && source.Op() != ir.OpPhi && source.NumOperands() > 0 && len(steps) < maxSteps {
		steps = append(steps, source)
		source, _ = source.Operand(0).(*ir.Instr)
	}
	if source == nil || source.Op() != ir.OpPhi {
		return
	}
	for v, from := range source.Incoming() {
		result, _ := v.(*ir.Const)
		for i := len(steps) - 1; i >= 0 && result != nil; i-- {
			result = resultFor(steps[i], result)
		}
		if result == nil || result.Kind() != ir.ConstInt || result == expected {
			continue
		}
		to := source.Block()
		if from.Terminator().Op() == ir.OpBr && from.SinglePred() != nil {
			from, to = from.SinglePred(), from
		}
		switch br := from.Terminator(); {
		case br.Op() != ir.OpCondBr:
		case br.Succ(0) != to:
			h.weigh(br, 2, 0)
		case br.Succ(1) != to:
			h.weigh(br, 2, 1)
		}
	}
}

// weigh marks one of the outcomes of a terminator or select as expected.
func (h *hint) weigh(in *ir.Instr, outcomes, likely int) {
	weights, m := h.odds(outcomes), in.Func().Module()
	refs := []*ir.Metadata{m.MetadataString("branch_weights"), m.MetadataString("expected")}
	for i := range outcomes {
		weight := weights.unlikely
		if i == likely {
			weight = weights.likely
		}
		refs = append(refs, m.MetadataValue(ir.NewInt(m.Context().Int(32), int64(weight))))
	}
	in.SetMetadata("prof", m.Tuple(refs...))
	h.weighed++
}

// odds returns the usual weights, or those for the probability that the call states.
func (h *hint) odds(outcomes int) odds {
	if h.call.NumArgs() < 3 {
		return h.usual
	}
	probability, _ := match.Float(h.call.Operand(2))
	if !(0 <= probability && probability <= 1) {
		return h.usual
	}
	scale := func(share float64) uint64 { return uint64(math.Ceil(share*(math.MaxInt32-1))) + 1 }
	return odds{scale(probability), scale((1 - probability) / float64(max(1, outcomes-1)))}
}
