package report

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/irdump"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// shape is a function's size and its loop nest.
type shape struct {
	Blocks int    `json:"blocks"`
	Instrs int    `json:"instrs"`
	Loops  []loop `json:"loops"` // each before its subloops
}

// loop has sizes that include its subloops.
type loop struct {
	Header   string `json:"header"`
	Position string `json:"position,omitempty"`
	Depth    int    `json:"depth"`
	Blocks   int    `json:"blocks"`
	Instrs   int    `json:"instrs"`
	Exits    int    `json:"exits"`
}

func shapeOf(f *ir.Function, view *irdump.View) shape {
	s := shape{Blocks: f.NumBlocks(), Instrs: f.NumInstrs(), Loops: []loop{}}
	if !loopinfo.MayHaveLoops(f) {
		return s
	}
	for _, l := range loopinfo.New(domtree.New(f)).Preorder() {
		entry := loop{Header: view.Name(l.Header()), Depth: l.Depth(), Exits: len(l.ExitingBlocks())}
		if loc := l.Loc(); loc != nil {
			entry.Position = position(passmgr.Site{Loc: loc}.Position())
		}
		for b := range l.AllBlocks() {
			entry.Blocks++
			entry.Instrs += b.Len()
		}
		s.Loops = append(s.Loops, entry)
	}
	return s
}
