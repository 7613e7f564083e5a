package unswitch_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest/looptest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/unswitch"
)

// unswitched returns the function f of a module after the pass.
func unswitched(source string, pass passmgr.Pass) (*ir.Function, error) {
	m, err := text.Parse("input.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		return nil, err
	}
	pipeline, err := passmgr.NewPipeline(nil, pass)
	if err != nil {
		return nil, err
	}
	return m.Func("f"), pipeline.Run(context.Background(), m, passmgr.Config{})
}

func Example() {
	f, err := unswitched(`
		declare void @work()
		define void @f(i1 %flag) {
		entry:
		  br label %loop
		loop:
		  br i1 %flag, label %then, label %latch
		then:
		  call void @work()
		  br label %latch
		latch:
		  br label %loop
		}`, passmgr.With(unswitch.Pass, "nontrivial"))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(cfgtest.Describe(f))
	// Output:
	// entry -> loop.ph.us loop.ph
	// loop.ph.us -> loop.us
	// loop.us -> then.us
	// then.us -> latch.us
	// latch.us -> loop.us
	// loop.ph -> loop
	// loop -> latch
	// latch -> loop
}

func TestTrivialOnRandomPrograms(t *testing.T) { looptest.Check(t, nil, unswitch.Pass) }

func TestNontrivialOnRandomPrograms(t *testing.T) {
	looptest.Check(t, passmgr.Options{"unswitch-threshold": "100", "unswitch-num-initial-unscaled-candidates": "2"},
		passmgr.With(unswitch.Pass, "nontrivial"))
}

// repeat joins n copies of a pattern, in which %[1]d is the copy's number and %[2]d the next one.
func repeat(n int, pattern string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, pattern, i, i+1)
	}
	return all.String()
}

func TestLimitOnTrivialTests(t *testing.T) {
	f, err := unswitched("declare i1 @get()\ndefine void @f() {\n"+
		repeat(300, "%%c%[2]d = call i1 @get()\n")+"br label %b0\n"+
		repeat(300, "b%[1]d: br i1 %%c%[2]d, label %%done, label %%b%[2]d\n")+
		"b300: call i1 @get()\nbr label %b0\ndone: ret void }", unswitch.Pass)
	require.NoError(t, err)
	require.Len(t, loopinfo.New(domtree.New(f)).TopLevel()[0].ExitingBlocks(), 300-256)
}

func TestLimitOnDepth(t *testing.T) {
	for depth, moves := range map[int]bool{100: true, 101: false} {
		f, err := unswitched("declare i1 @get()\ndefine void @f(i1 %stop) {\nbr label %h0\n"+
			repeat(depth-1, "h%[1]d: %%c%[1]d = call i1 @get()\nbr i1 %%c%[1]d, label %%h%[2]d, label %%l%[1]d\nl%[2]d: br label %%h%[1]d\n")+
			fmt.Sprintf("h%[1]d: br i1 %%stop, label %%l%[1]d, label %%body\nbody: call i1 @get()\nbr label %%h%[1]d\n", depth-1)+
			"l0: ret void }", unswitch.Pass)
		require.NoError(t, err)
		endless := func(l *loopinfo.Loop) bool { return l.ExitBlocks() == nil }
		require.Equal(t, moves, slices.ContainsFunc(loopinfo.New(domtree.New(f)).Preorder(), endless), "depth %d", depth)
	}
}
