package interp

import (
	"context"

	"github.com/loopopt/loopopt/ir"
)

// world is what the executions of one program or one comparison share: the
// objects of globals and inputs, which have the same addresses in all of them.
type world struct {
	ctx    context.Context
	module *ir.Module
	layout *ir.DataLayout
	addressSpace
	shared     []*object // by slot; nil where free
	freeShared []uint64
	globals    map[ir.Value]*object // by global or by block
	code       map[*ir.Function]*code
	registers  []value // of the execution under way
	promises   map[*ir.AttrSet]*promise
}

func newWorld(ctx context.Context, module *ir.Module) *world {
	layout := module.DataLayout()
	return &world{
		ctx: ctx, module: module, layout: layout, addressSpace: newAddressSpace(layout.PointerWidth(0)),
		globals: map[ir.Value]*object{}, code: map[*ir.Function]*code{}, promises: map[*ir.AttrSet]*promise{},
	}
}

// machine is one execution.
type machine struct {
	*world
	at *ir.Instr

	steps, maxSteps, nextPoll uint64
	memory, maxMemory         uint64
	depth                     int

	locals    []*object // stack and heap, by slot
	freeSlots []*object
	stack     []*object
	born      uint64 // counts the local objects made
	scratch   []value
	requests  []*request // by depth
	thrown    *exception // set while unwinding

	host  *host  // the C library's state, in Run
	trial *trial // the input, in Compare
	watch
}

const (
	maxDepth     = 100_000
	pollInterval = 1 << 20
)

// spend counts steps, and now and then looks whether to stop.
func (m *machine) spend(steps uint64) {
	if m.steps += steps; m.steps >= m.nextPoll {
		m.poll()
	}
}

func (m *machine) poll() {
	if m.steps > m.maxSteps {
		m.fail(Limit, "more than %d steps", m.maxSteps)
	}
	if err := m.ctx.Err(); err != nil {
		panic(stop{err: err})
	}
	m.nextPoll = min(m.steps+pollInterval, m.maxSteps+1)
}

// known returns the bits of a scalar that the program is about to depend on.
func (m *machine) known(v value, use string) uint64 {
	if v.poison {
		m.fail(Undefined, "%s is poison", use)
	}
	if v.undef != 0 {
		m.fail(Undefined, "%s is undef", use)
	}
	if v.more != nil {
		return v.more.bits.Limited(1 << 63)
	}
	return v.bits
}

// open is for a result that the language leaves open. The reference execution of
// a comparison stands for every choice, so there it is undefined.
func (m *machine) open(t *ir.Type, choice value) value {
	if m.isReference {
		return m.undefOf(t)
	}
	return choice
}
