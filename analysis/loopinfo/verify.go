package loopinfo

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// Verify compares the nest with one computed afresh, and describes the first difference.
func (li *Info) Verify() error {
	fresh := New(domtree.New(li.fn))
	name := func(b *ir.Block) string { return ir.NewLocalNames(li.fn).Of(b) }
	members := 0
	for b := range li.fn.Blocks() {
		got, want := li.LoopOf(b), fresh.LoopOf(b)
		switch {
		case headerOf(got) != headerOf(want):
			return fmt.Errorf("%s is recorded in %s, but is in %s", name(b), describe(got), describe(want))
		case got == nil:
			continue
		case headerOf(got.Parent()) != headerOf(want.Parent()) || got.depth != want.depth:
			return fmt.Errorf("%s is recorded at depth %d in %s, but is at depth %d in %s",
				got, got.depth, describe(got.Parent()), want.depth, describe(want.Parent()))
		case got != li.LoopOf(got.header):
			return fmt.Errorf("%s is recorded twice", got)
		}
		members++
	}
	for _, l := range li.Preorder() {
		if li.LoopOf(l.header) != l || l.header.IsErased() {
			return fmt.Errorf("%s is recorded, but is no loop", l)
		}
		for b := range l.OwnBlocks() {
			if members--; b.IsErased() {
				return fmt.Errorf("%s holds the erased block '%s'", l, b.Name())
			}
		}
	}
	if members != 0 {
		return fmt.Errorf("%d blocks are in loops that are not part of the nest", members)
	}
	return nil
}

func headerOf(l *Loop) *ir.Block {
	if l == nil {
		return nil
	}
	return l.header
}

func describe(l *Loop) string {
	if l == nil {
		return "no loop"
	}
	return l.String()
}
