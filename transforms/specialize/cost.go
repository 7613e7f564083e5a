package specialize

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/blockfreq"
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
	// maxOperands bounds the instructions that are folded: each operand that changes costs a look at all.
	maxOperands = 16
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

// estimator follows constants from the parameters through their users, and touches nothing else.
type estimator struct {
	*model
	gain
	known    map[ir.Value]ir.Constant
	gone     map[*ir.Instr]bool
	taken    map[*ir.Block]*ir.Block // the only successor left; nil for a dead block
	edgesIn  map[*ir.Block]int       // the live edges, but for back edges, of a block that lost some
	work     []*ir.Instr
	lost     []domtree.Edge
	rewarded []*ir.Use
}

func (m *model) estimate(args []ir.Constant) gain {
	e := estimator{
		model: m, known: map[ir.Value]ir.Constant{}, gone: map[*ir.Instr]bool{},
		taken: map[*ir.Block]*ir.Block{}, edgesIn: map[*ir.Block]int{},
	}
	for i, arg := range args {
		if arg != nil {
			e.learn(m.fn.Params()[i], arg)
		}
	}
	for len(e.work)+len(e.lost) > 0 {
		if n := len(e.lost); n > 0 {
			edge := e.lost[n-1]
			e.lost = e.lost[:n-1]
			e.loseEdge(edge)
			continue
		}
		in := e.work[len(e.work)-1]
		if e.work = e.work[:len(e.work)-1]; !e.gone[in] && m.dom.Reachable(in.Block()) {
			e.visit(in)
		}
	}
	for _, use := range e.rewarded {
		if call := use.User(); !e.gone[call] {
			e.bonus += float64(float64(m.runs.Of(call.Block())) * bonusFor(e.known[use.Value()].(*ir.Function)))
		}
	}
	return e.gain
}

func bonusFor(target *ir.Function) float64 {
	if target.IsDeclaration() || target.IsInterposable() || target.HasAttr(ir.AttrNoInline) {
		return directCallBonus
	}
	return float64(max(inlineBonus-instrWeight*target.NumInstrs(), directCallBonus))
}

func (e *estimator) learn(v ir.Local, value ir.Constant) {
	e.known[v] = value
	_, isFunction := value.(*ir.Function)
	for use := range v.Uses() {
		if isFunction && (isCalleeUse(use) || passesCallback(use)) {
			e.rewarded = append(e.rewarded, use)
		}
		e.work = append(e.work, use.User())
	}
}

func (e *estimator) valueOf(v ir.Value) ir.Value {
	if c := e.known[v]; c != nil {
		return c
	}
	return v
}

func (e *estimator) remove(in *ir.Instr) {
	if !e.gone[in] {
		size, time := e.price(in)
		e.gone[in], e.gain.size, e.gain.time = true, e.gain.size+size, e.gain.time+time
	}
}

func (e *estimator) visit(in *ir.Instr) {
	var result ir.Value
	switch {
	case in.Op() == ir.OpCondBr, in.Op() == ir.OpSwitch:
		e.visitBranch(in)
	case in.Op() == ir.OpPhi:
		result = e.phiValue(in)
	case !in.Op().IsTerminator() && !in.Type().IsVoid() && in.NumOperands() <= maxOperands:
		operands := make([]ir.Value, in.NumOperands())
		for i, v := range in.Operands() {
			operands[i] = e.valueOf(v)
		}
		result = fold.SimplifyWith(in, operands)
	}
	if c, ok := result.(ir.Constant); ok {
		e.remove(in)
		e.learn(in, c)
	}
}

func (e *estimator) phiValue(phi *ir.Instr) (only ir.Value) {
	if phi.NumOperands() > maxOperands {
		return nil
	}
	for v, from := range phi.Incoming() {
		if to, decided := e.taken[from]; decided && to != phi.Block() || v == ir.Value(phi) {
			continue
		}
		if only != nil && only != e.valueOf(v) {
			return nil
		}
		only = e.valueOf(v)
	}
	return only
}

func (e *estimator) visitBranch(term *ir.Instr) {
	cond := e.valueOf(term.Cond())
	value, ok := ir.IntValue(cond)
	if !ok {
		return
	}
	taken := term.Succ(0)
	if term.Op() == ir.OpCondBr && value.IsZero() {
		taken = term.Succ(1)
	}
	for i := 0; term.Op() == ir.OpSwitch && i < term.NumCases(); i++ {
		if label, dest := term.Case(i); cond == ir.Value(label) {
			taken = dest
		}
	}
	e.remove(term)
	e.leaveOnly(term.Block(), taken)
}

// leaveOnly drops the edges from b that are still live, but for those to keep.
func (e *estimator) leaveOnly(b, keep *ir.Block) {
	before, decided := e.taken[b]
	e.taken[b] = keep
	for succ := range b.Succs() {
		if succ != keep && (!decided || succ == before) {
			e.lost = append(e.lost, domtree.Edge{From: b, To: succ})
		}
	}
}

func (e *estimator) loseEdge(edge domtree.Edge) {
	b := edge.To
	for phi := range b.Phis() {
		e.work = append(e.work, phi)
	}
	if e.dom.Dominates(b, edge.From) {
		return
	}
	if _, counted := e.edgesIn[b]; !counted {
		for pred := range b.Preds() {
			if !e.dom.Dominates(b, pred) {
				e.edgesIn[b]++
			}
		}
	}
	if e.edgesIn[b]--; e.edgesIn[b] == 0 {
		for in := range b.Instrs() {
			e.remove(in)
		}
		e.leaveOnly(b, nil)
	}
}
