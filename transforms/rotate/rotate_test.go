package rotate_test

import (
	"fmt"
	"testing"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest/looptest"
	"github.com/loopopt/loopopt/transforms/rotate"
)

func ExampleLoop() {
	f, b := cfgtest.Parse("entry -> test; test -> body exit; body -> test; exit ->")
	dom := domtree.New(f)
	loop := loopinfo.New(dom).LoopOf(b["test"])

	fmt.Println(rotate.Loop(dom, loop, rotate.Options{MaxHeaderSize: 0}))
	fmt.Println(rotate.Loop(dom, loop, rotate.Options{MaxHeaderSize: 16}))
	fmt.Print(cfgtest.Describe(f))
	// Output:
	// its header has size 1, over the limit of 0
	// <nil>
	// entry -> body.lr.ph exit
	// body.lr.ph -> body
	// body -> body test.exit_crit_edge
	// test.exit_crit_edge -> exit
	// exit ->
}

func TestOnRandomPrograms(t *testing.T) { looptest.Check(t, nil, rotate.Pass) }
