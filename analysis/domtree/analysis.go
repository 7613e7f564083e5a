package domtree

import (
	"io"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Analysis gives the dominator tree of a function.
var Analysis = &passmgr.FunctionAnalysis[*Tree]{
	Name:    "domtree",
	Doc:     "the dominator tree",
	CFGOnly: true,
	Run:     func(_ *passmgr.Context, f *ir.Function) *Tree { return New(f) },
	Verify:  func(_ *ir.Function, t *Tree) error { return t.Verify() },
	Print:   func(w io.Writer, _ *ir.Function, t *Tree) error { return t.Print(w) },
	Release: (*Tree).Release,
}

// FrontierAnalysis gives the dominance frontier of a function. That is part of the tree, so a pass that
// preserves [Analysis] keeps it too.
var FrontierAnalysis = &passmgr.FunctionAnalysis[*Frontier]{
	Name:    "domfrontier",
	Doc:     "the dominance frontier of each block",
	CFGOnly: true,
	Run:     func(c *passmgr.Context, f *ir.Function) *Frontier { return Analysis.Get(c, f).Frontier() },
	Verify:  func(_ *ir.Function, frontier *Frontier) error { return frontier.t.Verify() },
	Print:   func(w io.Writer, _ *ir.Function, frontier *Frontier) error { return frontier.Print(w) },
}

// PostAnalysis gives the post-dominator tree of a function.
var PostAnalysis = &passmgr.FunctionAnalysis[*PostTree]{
	Name:    "postdomtree",
	Doc:     "the post-dominator tree",
	CFGOnly: true,
	Run:     func(_ *passmgr.Context, f *ir.Function) *PostTree { return NewPost(f) },
	Verify:  func(_ *ir.Function, t *PostTree) error { return t.Verify() },
	Print:   func(w io.Writer, _ *ir.Function, t *PostTree) error { return t.Print(w) },
}
