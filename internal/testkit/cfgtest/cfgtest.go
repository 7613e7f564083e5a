// Package cfgtest makes random functions for property tests of CFG analyses and edits, and runs them.
package cfgtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/ir"
)

// Source draws a generator. Graphs take many small choices, which are cheaper from a seed.
func Source(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

// Graph returns void f(i32, i1, i1) with n blocks that hold only terminators. Most edges go a short
// way, which gives deep trees and nests; some go anywhere, which gives irreducible and dead regions.
func Graph(r *rand.Rand, n int) *ir.Function {
	c := ir.NewContext()
	f := ir.NewModule(c, "random").AddFunction("f", c.Func(c.Void(), c.Int(32), c.Int(1), c.Int(1)))
	blocks := make([]*ir.Block, max(n, 2))
	for i := range blocks {
		blocks[i] = f.AddBlock(fmt.Sprint("b", i))
	}
	wild := r.IntN(4)
	for i, b := range blocks {
		var succs []*ir.Block
		if i+1 < len(blocks) && (i == 0 || r.IntN(12) > 0) {
			succs = append(succs, blocks[i+1])
		}
		for range []int{0, 0, 1, 1, 1, 1, 2, 3}[r.IntN(8)] {
			to := i + r.IntN(8) - 4
			if r.IntN(12) < wild {
				to = r.IntN(len(blocks))
			}
			succs = append(succs, blocks[min(max(to, 1), len(blocks)-1)])
		}
		r.Shuffle(len(succs), func(i, j int) { succs[i], succs[j] = succs[j], succs[i] })
		SetSuccs(b, succs...)
	}
	return f
}

// SetSuccs gives a block of a [Graph] a terminator with these successors.
func SetSuccs(b *ir.Block, succs ...*ir.Block) {
	if old := b.Terminator(); old != nil {
		old.Erase()
	}
	params := b.Func().Params()
	switch build := ir.AtEnd(b); len(succs) {
	case 0:
		build.Ret(nil)
	case 1:
		build.Br(succs[0])
	case 2:
		build.CondBr(params[1], succs[0], succs[1])
	default:
		choice := build.Switch(params[0], succs[0])
		for i, s := range succs[1:] {
			choice.AddCase(ir.NewInt(params[0].Type(), int64(i)), s)
		}
	}
}

// Pick returns a random element.
func Pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// Rewire adds a few blocks to a [Graph], and adds, removes and retargets a few edges near one place. It
// returns the old blocks that it changed.
func Rewire(r *rand.Rand, f *ir.Function) []*ir.Block {
	blocks := slices.Collect(f.Blocks())
	if at := r.IntN(len(blocks)); r.IntN(4) > 0 {
		blocks = blocks[max(0, at-3):min(len(blocks), at+4)]
	}
	old := len(blocks)
	for range max(0, r.IntN(5)-2) {
		b := f.AddBlock(fmt.Sprint("b", f.BlockIDLimit()))
		b.MoveAfter(blocks[r.IntN(old)])
		blocks = append(blocks, b)
	}
	targets := slices.DeleteFunc(slices.Clone(blocks), (*ir.Block).IsEntry)
	if len(targets) == 0 {
		return nil
	}
	for _, b := range blocks[old:] {
		SetSuccs(b, []*ir.Block{Pick(r, targets), Pick(r, targets)}[r.IntN(2):]...)
	}
	var rewired []*ir.Block
	for range 1 + r.IntN(3) {
		b := blocks[r.IntN(old)]
		succs := slices.Collect(b.Succs())
		if r.IntN(3) > 0 && len(succs) > 0 {
			at := r.IntN(len(succs))
			succs = slices.Delete(succs, at, at+1)
		}
		if r.IntN(3) > 0 || len(succs) == 0 {
			succs = append(succs, Pick(r, targets))
		}
		SetSuccs(b, succs...)
		rewired = append(rewired, b)
	}
	return rewired
}

// Describe lists the edges of f, for the message of a failed test.
func Describe(f *ir.Function) string {
	var text strings.Builder
	for b := range f.Blocks() {
		text.WriteString(b.Name() + " ->")
		for s := range b.Succs() {
			text.WriteString(" " + s.Name())
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Parse returns a [Graph] with the edges of a text as [Describe] gives it; ";" may stand for a line break.
func Parse(text string) (*ir.Function, map[string]*ir.Block) {
	c := ir.NewContext()
	f := ir.NewModule(c, "given").AddFunction("f", c.Func(c.Void(), c.Int(32), c.Int(1), c.Int(1)))
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == '\n' })
	blocks := map[string]*ir.Block{}
	for _, line := range lines {
		name := strings.Fields(line)[0]
		blocks[name] = f.AddBlock(name)
	}
	for _, line := range lines {
		words := strings.Fields(line)
		var succs []*ir.Block
		for _, name := range words[2:] {
			succs = append(succs, blocks[name])
		}
		SetSuccs(blocks[words[0]], succs...)
	}
	return f, blocks
}
