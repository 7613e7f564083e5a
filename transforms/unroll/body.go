package unroll

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// body is a loop that may be copied, as it was before any edit.
type body struct {
	evolution *scev.Info
	loop      *loopinfo.Loop
	scratch   *cloning.Map // to reuse; may be nil

	preheader, header, latch *ir.Block
	blocks                   []*ir.Block // in reverse postorder
	latchIndex               int
	phis                     []*ir.Instr // of the header
	instrs                   int
}

// newBody describes l, or says why its body cannot be copied.
func newBody(evolution *scev.Info, l *loopinfo.Loop) (*body, error) {
	if !l.IsSimplified() {
		return nil, errors.New("it cannot be given a preheader, one latch and exits of its own")
	}
	b := &body{evolution: evolution, loop: l, preheader: l.Preheader(), header: l.Header(), latch: l.Latch(), blocks: l.BlocksRPO()}
	if b.header.IsPad() {
		return nil, errors.New("its header is an exception pad")
	}
	for i, block := range b.blocks {
		if block == b.latch {
			b.latchIndex = i
		}
		if block.HasAddressTaken() {
			return nil, errors.New("the address of one of its blocks is taken")
		}
		b.instrs += block.Len()
	}
	if err := cloning.CanDuplicate(b.blocks...); err != nil {
		return nil, err
	}
	if b.contains(func(in *ir.Instr) bool { return in.Intrinsic() == ir.IntrinsicConvergenceLoop }) {
		return nil, errors.New("its trips are counted by a convergence token")
	}
	for phi := range b.header.Phis() {
		b.phis = append(b.phis, phi)
	}
	return b, nil
}

func (b *body) module() *ir.Module { return b.header.Func().Module() }

// inputsFrom returns what the header's phis take from a predecessor.
func (b *body) inputsFrom(pred *ir.Block) []ir.Value {
	inputs := make([]ir.Value, len(b.phis))
	for i, phi := range b.phis {
		inputs[i] = phi.IncomingFor(pred)
	}
	return inputs
}

// contains reports whether match holds for an instruction of the loop.
func (b *body) contains(match func(*ir.Instr) bool) bool {
	for _, block := range b.blocks {
		for in := range block.Instrs() {
			if match(in) {
				return true
			}
		}
	}
	return false
}

// checkGrowth refuses a number of copies that would break a limit.
func (b *body) checkGrowth(copies int) error {
	if copies > MaxInstrs/b.instrs {
		return fmt.Errorf("%d copies of %d instructions exceed the %w of %d instructions per loop", copies, b.instrs, ErrLimit, MaxInstrs)
	}
	if b.header.Func().ValueIDLimit()+copies*b.instrs > MaxFunctionInstrs {
		return fmt.Errorf("the function would exceed the %w of %d instructions", ErrLimit, MaxFunctionInstrs)
	}
	return nil
}

// exitBranch returns the terminator of a block if it is a conditional branch with one edge out of the loop.
func (b *body) exitBranch(block *ir.Block) (branch *ir.Instr, stay, leave *ir.Block) {
	if branch = block.Terminator(); branch.Op() != ir.OpCondBr {
		return nil, nil, nil
	}
	if stay, leave = branch.Succ(0), branch.Succ(1); !b.loop.Contains(stay) {
		stay, leave = leave, stay
	}
	if b.loop.Contains(leave) {
		return nil, nil, nil
	}
	return branch, stay, leave
}

// constantTrips returns the fewest trips after which some exit is sure to be taken, or 0.
func (b *body) constantTrips() int {
	fewest := 0
	for _, block := range b.blocks {
		if trips := b.evolution.ExitCount(b.loop, block).Trips(); trips != 0 && (fewest == 0 || trips < fewest) {
			fewest = trips
		}
	}
	return fewest
}

// tripMultiple returns a divisor of the trip count of the latch, or else of the only exit.
func (b *body) tripMultiple() int {
	count := b.evolution.ExitCount(b.loop, b.latch).Exact
	if count == nil {
		count = b.evolution.BackedgeCount(b.loop).Exact
	}
	return b.evolution.TripMultiple(b.loop, count)
}

// verdict is what is known about an exit test in one copy.
type verdict uint8

const (
	undecided verdict = iota
	stays
	leaves
)

// knownExit says on which trips an exit can be taken.
type knownExit struct {
	trips    int // exactly on this one, unless zero
	multiple int // only on multiples of this, unless zero
}

// knownExits returns what is known about the exit of each block.
func (b *body) knownExits() []knownExit {
	exits := make([]knownExit, len(b.blocks))
	for i, block := range b.blocks {
		if branch, _, _ := b.exitBranch(block); branch != nil {
			count := b.evolution.ExitCount(b.loop, block)
			exits[i] = knownExit{count.Trips(), b.evolution.TripMultiple(b.loop, count.Exact)}
		}
	}
	return exits
}

// onTrip decides the exit test of one trip, counted from 0.
func (k knownExit) onTrip(trip int) verdict {
	switch {
	case trip+1 == k.trips:
		return leaves
	case k.multiple != 0 && (trip+1)%k.multiple != 0:
		return stays
	}
	return undecided
}

// inCopy decides the exit test of the copy that makes trips index, index+count and so on.
func (k knownExit) inCopy(index, count int) verdict {
	if k.trips != 0 && (k.trips-1)%count != index || k.multiple != 0 && (index+1)%gcd(k.multiple, count) != 0 {
		return stays
	}
	return undecided
}

// staysInSomeCopy reports whether unrolling by count removes any of the exit's tests.
func (k knownExit) staysInSomeCopy(count int) bool {
	return k.inCopy(0, count) == stays || k.inCopy(1, count) == stays
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
