package trips

import (
	"fmt"
	"io"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Site is a loop in which counters can be put.
type Site struct {
	Loop *loopinfo.Loop
	// Label names the loop for people: by its place in the source if that is known.
	Label string
}

// Sites lists the countable loops of a function, outer ones first.
// It gets loop info through the context, so it is dropped whenever that is.
var Sites = &passmgr.FunctionAnalysis[[]Site]{
	Name: "trip-sites",
	Doc:  "the loops whose trips can be counted",
	Run: func(c *passmgr.Context, f *ir.Function) (sites []Site) {
		names := ir.NewLocalNames(f)
		for _, l := range loopinfo.Analysis.Get(c, f).Preorder() {
			if l.Preheader() == nil || l.Header().InsertionPoint() == nil {
				continue
			}
			place := names.Of(l.Header())
			if l.Loc() != nil {
				place = l.Site().Position().String()
			}
			sites = append(sites, Site{l, f.Name() + " " + place})
		}
		return sites
	},
	Print: func(w io.Writer, _ *ir.Function, sites []Site) error {
		for _, s := range sites {
			if _, err := fmt.Fprintf(w, "%s at depth %d\n", s.Label, s.Loop.Depth()); err != nil {
				return err
			}
		}
		return nil
	},
}
