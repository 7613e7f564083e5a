package specialize

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// The reasons that lie in the budget. Each completes "not specialised because".
var (
	errTooManyCopies   = errors.New("it has reached the limit of -funcspec-max-clones")
	errGrowth          = errors.New("it has reached the limit of -funcspec-max-codesize-growth")
	errTooDeep         = errors.New("the call lies beyond the limit of -funcspec-max-iters")
	errIsCopy          = errors.New("it is a specialised copy itself")
	errTooManyVariants = errors.New("it gets too many different constants")
)

const (
	// directCallBonus is for a call that becomes direct, and inlineBonus for one that can then be
	// inlined, less the target's size.
	directCallBonus, inlineBonus = 50, 250
	instrWeight                  = 5
)

// model holds what the estimates for one function share.
type model struct {
	fn   *ir.Function
	dom  *domtree.Tree
	runs blockfreq.Frequencies
	size int
	time float64 // the size, with each block counted as often as it runs
}

func newModel(f *ir.Function) *model {
	m := &model{fn: f, dom: domtree.New(f), runs: blockfreq.New(f)}
	for in := range f.Instrs() {
		size, time := m.price(in)
		m.size, m.time = m.size+size, m.time+time
	}
	return m
}

func (m *model) price(in *ir.Instr) (size int, time float64) {
	size = cost.Instr(in)
	return size, float64(float64(size) * float64(m.runs.Of(in.Block())))
}

// gain is what constant arguments save.
type gain struct {
	size        int
	time, bonus float64
}

// objection returns why a gain is too small, or nil.
func (config *config) objection(c *callee, g gain) error {
	m := c.model()
	bonus := int(min(100*g.bonus/float64(max(m.size, 1)), 1<<30))
	sizeSavings, timeSavings := 100*g.size/max(m.size, 1), int(100*g.time/max(m.time, 1))
	switch {
	case config.force, g.bonus > 0 && bonus >= config.minInlineReward:
		return nil
	case c.fn.NumInstrs() < config.minSize && !c.fn.HasAttr(ir.AttrNoInline):
		return fmt.Errorf("it is small (instructions=%d, least=%d) and gains little by direct calls (bonus=%d%%, least=%d%%)",
			c.fn.NumInstrs(), config.minSize, bonus, config.minInlineReward)
	case sizeSavings < config.minSizeSavings:
		return fmt.Errorf("too little code folds away (savings=%d%%, least=%d%%)", sizeSavings, config.minSizeSavings)
	case timeSavings < config.minTimeSavings:
		return fmt.Errorf("too little time is saved (savings=%d%%, least=%d%%)", timeSavings, config.minTimeSavings)
	}
	return nil
}

// estimate follows constants from the parameters through their users, and touches nothing else.
func (m *model) estimate(trial *constprop.Trial, args []ir.Constant) (g gain) {
	trial.Fold = fold.SimplifyWith
	trial.Start(m.fn)
	var known []ir.Local
	for i, arg := range args {
		if arg != nil {
			trial.Assume(m.fn.Params()[i], arg)
			known = append(known, m.fn.Params()[i])
		}
	}
	trial.Spread(m.dom, func(in *ir.Instr) {
		size, time := m.price(in)
		g.size, g.time = g.size+size, g.time+time
		if in.Type().IsPointer() {
			known = append(known, in)
		}
	})
	for _, v := range known {
		target, ok := trial.Constant(v).(*ir.Function)
		for use := v.FirstUse(); ok && use != nil; use = use.Next() {
			if call := use.User(); !trial.IsGone(call) && (isCalleeUse(use) || passesCallback(use)) {
				g.bonus += float64(float64(m.runs.Of(call.Block())) * bonusFor(target))
			}
		}
	}
	return g
}

func bonusFor(target *ir.Function) float64 {
	if target.IsDeclaration() || target.IsInterposable() || target.HasAttr(ir.AttrNoInline) {
		return directCallBonus
	}
	return float64(max(inlineBonus-instrWeight*target.NumInstrs(), directCallBonus))
}
