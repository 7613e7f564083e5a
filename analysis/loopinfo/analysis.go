package loopinfo

import (
	"io"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Analysis gives the loops of a function.
var Analysis = &passmgr.FunctionAnalysis[*Info]{
	Name:    "loops",
	Doc:     "the nest of natural loops",
	CFGOnly: true,
	Run:     func(c *passmgr.Context, f *ir.Function) *Info { return New(domtree.Analysis.Get(c, f)) },
	Verify:  func(_ *ir.Function, li *Info) error { return li.Verify() },
	Print:   func(w io.Writer, _ *ir.Function, li *Info) error { return li.Print(w) },
	Release: (*Info).Release,
}

// Site returns the place for remarks about l. Take it before a transform takes the loop apart.
func (l *Loop) Site() passmgr.Site {
	return passmgr.Site{Function: l.Func(), Loc: l.Loc(), Block: l.header}
}
