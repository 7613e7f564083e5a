package partial

import (
	"errors"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/extract"
)

// callee is a function with the ways in which it can be split.
type callee struct {
	fn       *ir.Function
	onlyCall bool // it is dead once its one call is gone
	splits   []*split
	refusals []refusal
}

// refusal is a remark that waits for its turn.
type refusal struct {
	name, message string
	args          []any
}

func (c *callee) refuse(name, message string, args ...any) {
	c.refusals = append(c.refusals, refusal{name, message, args})
}

// split is a copy of a function in pieces, none of them in the module until it is used.
type split struct {
	head     *ir.Function // what gets inlined
	outlined []*ir.Function
	overhead int // the average cost, per call of the head, of going through the outlined functions
	// Of the outlined functions: the budget has paid for them, and the module has them.
	charged, listed bool
}

// variadic returns the outlined function that needs the call's variable arguments, or nil.
func (s *split) variadic() *ir.Function {
	if f := s.outlined[0]; f.Signature().IsVariadic() {
		return f
	}
	return nil
}

// growth is how many instructions the next inlining adds to the module.
func (s *split) growth() int {
	n := s.head.NumInstrs()
	for i := 0; !s.charged && i < len(s.outlined); i++ {
		n += s.outlined[i].NumInstrs()
	}
	return n
}

var (
	errInterposable = errors.New("the linker may replace it")
	errNoInline     = errors.New("it is noinline")
	errAlwaysInline = errors.New("it is alwaysinline")
	errCold         = errors.New("it is cold")
)

func canSplit(f *ir.Function) error {
	calls, counted := f.Metadata("prof").Ref(1).Uint()
	switch {
	case f.IsInterposable():
		return errInterposable
	case f.HasAttr(ir.AttrNoInline):
		return errNoInline
	case f.HasAttr(ir.AttrAlwaysInline):
		return errAlwaysInline
	case f.HasAttr(ir.AttrCold), counted && calls == 0:
		return errCold
	}
	return cloning.CanCloneFunction(f)
}

// study returns the splits of f, the one by cold regions first, or nil if f has no shape for any.
func (config *config) study(f *ir.Function, onlyCall bool, values *cloning.Map) *callee {
	var cold [][]*ir.Block
	if !config.noColdRegions {
		cold = config.findColdRegions(f)
	}
	g := findGuard(f, config.maxBlocks)
	if g == nil && cold == nil {
		return nil
	}
	c := &callee{fn: f, onlyCall: onlyCall}
	if err := canSplit(f); err != nil {
		c.refuse("NotSplit", "{Function} not partially inlined into callers because {Reason}", f, err)
		return c
	}
	if config.maxSize > 0 && f.NumInstrs() > config.maxSize {
		c.refuse("TooCostly", "{Function} not partially inlined into callers because it is too large to copy (size={Size}, limit={Limit})",
			f, f.NumInstrs(), config.maxSize)
		return c
	}
	if cold != nil && config.worthCopying(c, cold) {
		config.addSplit(c, cold, false, values)
	}
	if g != nil && config.worthGuarding(c, g) {
		config.addSplit(c, [][]*ir.Block{g.behind()}, true, values)
	}
	return c
}

// addSplit takes the regions out of a copy of the function, and keeps the result if that may pay.
func (config *config) addSplit(c *callee, regions [][]*ir.Block, guarded bool, values *cloning.Map) {
	values.Reset()
	s := &split{head: cloning.Snapshot(c.fn, values)}
	s.head.SetName(c.fn.Name() + ".1")
	cfgedit.Editor{}.DeleteUnreachable(s.head)
	extractor := extract.New(s.head, extract.Options{NoLifetimeMarkers: true, VarArgs: guarded})
	var pieces []piece
	for _, blocks := range regions {
		weight, start := weightOf(blocks...), blocks[0].Name()
		for i, b := range blocks {
			blocks[i] = values.Block(b)
		}
		result, err := extractor.Extract(blocks...)
		if err != nil {
			c.refuse("ExtractFailed", "Failed to extract region at block {Block} of {Function} because {Reason}", start, c.fn, err)
			continue
		}
		if config.coldConvention && !result.Func.Signature().IsVariadic() {
			result.Func.CallConv = ir.CallConvCold
			result.Call.SetCallConv(ir.CallConvCold)
		}
		s.outlined, pieces = append(s.outlined, result.Func), append(pieces, piece{result, weight})
	}
	if len(pieces) > 0 && config.price(c, s, pieces) {
		c.splits = append(c.splits, s)
	}
}
