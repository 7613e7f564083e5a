// Package tile is a plugin that cuts the two outer loops of each nest into squares.
package tile

import (
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/nestopt"
)

// Plugin offers the pass.
var Plugin = passmgr.Plugin{Name: "tile", Passes: []passmgr.Pass{
	nestopt.Pass{Name: "squares", Doc: "walk through two loops in squares of 32 by 32", Run: run},
}}

func run(_ *passmgr.Context, s *schedule.Schedule) error {
	band := s.Bands()[0]
	if len(band) < 2 {
		return nil
	}
	rows, columns := band[0], band[1]
	return s.ApplyAll( // a refusal becomes a remark that names the two accesses
		schedule.Step{Op: schedule.Tile, Loop: rows, Factor: 32},
		schedule.Step{Op: schedule.Tile, Loop: columns, Factor: 32},
		schedule.Step{Op: schedule.Interchange, Loop: rows, Other: columns + ".tile"})
}
