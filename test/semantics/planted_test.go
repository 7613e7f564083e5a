package semantics

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	checker "github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
)

//go:embed testdata/subjects.txt
var subjects string

// A fault wraps a real transform. It misleads it beforehand, and returns the
// undoing of that, or it spoils the result, or both.
type fault struct {
	name, function, passes string
	options                passmgr.Options
	mislead                func(f *ir.Function) (undo func())
	spoil                  func(f *ir.Function)
}

func all(f *ir.Function, op ir.Opcode, namePrefix string) []*ir.Instr {
	return slices.DeleteFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool {
		return in.Op() != op || !strings.HasPrefix(in.Name(), namePrefix)
	})
}

func first(f *ir.Function, op ir.Opcode, namePrefix string) *ir.Instr {
	return all(f, op, namePrefix)[0]
}

func last(f *ir.Function, op ir.Opcode, namePrefix string) *ir.Instr {
	found := all(f, op, namePrefix)
	return found[len(found)-1]
}

func branchOn(cond ir.Value, f *ir.Function) *ir.Instr {
	branches := all(f, ir.OpCondBr, "")
	return branches[slices.IndexFunc(branches, func(in *ir.Instr) bool { return in.Cond() == cond })]
}

func dropFreeze(f *ir.Function) {
	freeze := first(f, ir.OpFreeze, "")
	freeze.ReplaceWith(freeze.Operand(0))
}

func hoist(op ir.Opcode) func(*ir.Function) {
	return func(f *ir.Function) { first(f, op, "").MoveBefore(f.Entry().Terminator()) }
}

// borrowAttrs gives a function, for a while, the attributes of a declaration.
func borrowAttrs(name, declaration string) func(*ir.Function) func() {
	return func(f *ir.Function) func() {
		m := f.Module()
		borrower, own := m.Func(name), m.Func(name).Attrs
		borrower.Attrs = m.Func(declaration).Attrs
		return func() { borrower.Attrs = own }
	}
}

const lenders = `
declare void @harmless(i32) nounwind willreturn memory(none)
declare void @quiet(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @distinct(ptr noalias, ptr noalias, i32)
`

var byFour = passmgr.Options{"unroll-count": "4", "unroll-runtime": "true", "unroll-runtime-multi-exit": "true"}

const (
	unroll   = "loop-unroll"
	unswitch = "simple-loop-unswitch<nontrivial>"
)

var faults = []fault{
	{name: "remainder off by one", function: "sum", passes: unroll, options: byFour, spoil: func(f *ir.Function) {
		test := first(f, ir.OpICmp, "lcmp.mod")
		test.SetPredicate(ir.UGT)
		test.SetOperand(1, ir.NewInt(test.Operand(0).Type(), 1))
	}},
	{name: "remainder of the wrong factor", function: "sum", passes: unroll, options: byFour, spoil: func(f *ir.Function) {
		remainder := first(f, ir.OpAnd, "xtraiter")
		remainder.SetOperand(1, ir.NewInt(remainder.Type(), 1))
	}},
	{name: "trip count not frozen", function: "find", passes: unroll, options: byFour, spoil: dropFreeze},
	{name: "stale phi between copies", function: "sum", passes: unroll, options: byFour, spoil: func(f *ir.Function) {
		first(f, ir.OpAdd, "add.2").SetOperand(0, first(f, ir.OpAdd, "add"))
	}},
	{name: "exit test lost in one copy", function: "find", passes: unroll, options: byFour, spoil: func(f *ir.Function) {
		first(f, ir.OpICmp, "found.3").ReplaceWith(ir.NewInt(first(f, ir.OpICmp, "found").Type(), 0))
	}},
	{name: "last iteration lost", function: "clear4", passes: "loop-unroll-full", spoil: func(f *ir.Function) { last(f, ir.OpStore, "").Erase() }},
	{name: "nsw on a counter that wraps", function: "wrap", passes: unroll, options: byFour, spoil: func(f *ir.Function) {
		first(f, ir.OpAdd, "next").SetFlags(ir.NSW)
	}},
	{name: "peeled iteration runs again", function: "wrap", passes: unroll, options: passmgr.Options{"unroll-peel-count": "1"}, spoil: func(f *ir.Function) {
		counter := first(f, ir.OpPhi, "i")
		for i, v := range counter.Operands() {
			if strings.HasSuffix(v.(*ir.Instr).Name(), ".peel") {
				counter.SetOperand(i, f.Params()[0])
				return
			}
		}
	}},
	{name: "condition not frozen", function: "either", passes: unswitch, spoil: dropFreeze},
	{name: "versions swapped", function: "either", passes: unswitch, spoil: func(f *ir.Function) {
		branch := branchOn(first(f, ir.OpFreeze, ""), f)
		ifTrue := branch.Succ(0)
		branch.SetSucc(0, branch.Succ(1))
		branch.SetSucc(1, ifTrue)
	}},
	{name: "rare case goes to the default version", function: "modes", passes: unswitch, spoil: func(f *ir.Function) {
		choice := first(f, ir.OpSwitch, "")
		choice.SetSucc(choice.NumSuccs()-1, choice.Succ(0))
	}},
	{name: "exit hoisted past a call", function: "logfirst", passes: "simple-loop-unswitch", mislead: borrowAttrs("log", "harmless")},
	{name: "guard of a rotated loop lost", function: "either", passes: "loop-rotate", spoil: func(f *ir.Function) {
		guard := f.Entry().Terminator()
		guard.SetOperand(0, ir.NewInt(guard.Cond().Type(), 1))
	}},
	{name: "rotated test sees the old counter", function: "either", passes: "loop-rotate", spoil: func(f *ir.Function) {
		last(f, ir.OpICmp, "more").SetOperand(0, first(f, ir.OpAdd, "next").Operand(0))
	}},
	{name: "load hoisted past a store that may alias", function: "addto", passes: "licm", mislead: borrowAttrs("addto", "distinct")},
	{name: "global promoted across a call", function: "tally", passes: "licm", mislead: borrowAttrs("log", "quiet")},
	{name: "division speculated", function: "guarded", passes: "licm", spoil: hoist(ir.OpSDiv)},
	{name: "load speculated", function: "guarded", passes: "licm", spoil: hoist(ir.OpLoad)},
	{name: "byval copy lost", function: "byvalue", passes: "inline", spoil: func(f *ir.Function) {
		for _, call := range all(f, ir.OpCall, "") {
			call.Erase()
		}
		first(f, ir.OpAlloca, "").ReplaceWith(f.Params()[0])
	}},
	{name: "call does not become an invoke", function: "catching", passes: "inline", mislead: borrowAttrs("log", "quiet")},
	{name: "resume not forwarded", function: "cleaning", passes: "inline", spoil: func(f *ir.Function) {
		clean := first(f, ir.OpStore, "").Block()
		jump := clean.Terminator()
		for phi := range jump.Succ(0).Phis() {
			phi.RemoveIncoming(phi.IncomingIndex(clean))
		}
		ir.Before(jump).Resume(clean.FirstNonPhi())
		jump.Erase()
	}},
	{name: "select becomes and", function: "both", passes: "instsimplify", spoil: func(f *ir.Function) {
		both := first(f, ir.OpSelect, "")
		both.ReplaceWith(ir.Before(both).Binary(ir.OpAnd, both.Operand(0), both.Operand(1)))
	}},
	{name: "nsw kept when arms merge", function: "arms", passes: "simplifycfg", spoil: func(f *ir.Function) {
		for _, add := range all(f, ir.OpAdd, "") {
			add.SetFlags(ir.NSW)
		}
	}},
	{name: "sign of zero ignored", function: "pluszero", passes: "instsimplify", spoil: func(f *ir.Function) {
		first(f, ir.OpFAdd, "").ReplaceWith(f.Params()[0])
	}},
	{name: "signed division becomes a shift", function: "half", passes: "instsimplify", spoil: func(f *ir.Function) {
		half := first(f, ir.OpSDiv, "")
		half.ReplaceWith(ir.Before(half).Binary(ir.OpAShr, half.Operand(0), ir.NewInt(half.Type(), 1)))
	}},
	{name: "store missed on one path", function: "maximum", passes: "mem2reg", spoil: func(f *ir.Function) {
		first(f, ir.OpPhi, "").ReplaceWith(f.Params()[0])
	}},
	{name: "volatile load erased", function: "poll", passes: "dce", spoil: func(f *ir.Function) { first(f, ir.OpLoad, "").Erase() }},
}

// run checks the wrapper as one pass, with the fault or without.
func (x fault) run(t *testing.T, planted bool) error {
	passes, err := registry()
	require.NoError(t, err)
	transform, err := passes.Parse(x.passes, x.options)
	require.NoError(t, err)
	m, err := parse(subjects + lenders)
	require.NoError(t, err)
	pipeline, err := passmgr.NewPipeline(nil, passmgr.ModulePass{Name: "wrapper", Run: func(*passmgr.Context, *ir.Module) (passmgr.Preserved, error) {
		f := m.Func(x.function)
		if planted && x.mislead != nil {
			defer x.mislead(f)()
		}
		onlyF := passmgr.Instrument{Allow: func(e passmgr.Execution) bool { return slices.Contains(e.Unit.Functions(), f) }}
		require.NoError(t, transform.Run(t.Context(), m, passmgr.Config{Jobs: 1, Instruments: []passmgr.Instrument{onlyF}}))
		if planted && x.spoil != nil {
			x.spoil(f)
		}
		require.NoError(t, verify.Function(f), "the verifier alone would catch this fault")
		return passmgr.Changed(), nil
	}})
	require.NoError(t, err)
	_, err = runChecked(t, m, pipeline, interp.CompareOptions{Seed: *firstSeed})
	return err
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	for _, x := range faults {
		t.Run(x.name, func(t *testing.T) {
			require.NoError(t, x.run(t, false), "a false alarm")
			err := x.run(t, true)
			mismatch, caught := errors.AsType[*checker.MismatchError](err)
			require.True(t, caught, "missed; the run gave: %v", err)
			require.Equal(t, x.function, mismatch.Function)
			t.Log(err)
		})
	}
}
