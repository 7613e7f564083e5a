// Package prefetch is a plugin that fetches ahead for the loads that take a new cache line in each trip.
package prefetch

import (
	"github.com/loopopt/loopopt/analysis/induction"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/fold"
)

// Plugin offers the pass.
var Plugin = passmgr.Plugin{Name: "prefetch", Passes: []passmgr.Pass{
	looppass.Pass{Name: "prefetch", Doc: "fetch ahead for loads with a long stride", Run: run},
}}

func run(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
	const tripsAhead, forReading, allLevels, asData = 16, 0, 3, 1
	s, line := scev.Analysis.Get(c, l.Func()), int64(target.Of(l.Func()).Caches.Line)
	i32, changed := l.Func().Context().Int(32), false
	for block := range l.OwnBlocks() {
		for load := range block.Instrs() {
			if load.Op() != ir.OpLoad || !load.IsPlainAccess() {
				continue
			}
			if stride, ok := induction.Stride(s, l, load.Address()); ok && max(stride, -stride) >= line {
				b := fold.Before(load)
				ahead := b.Offset(0, load.Address(), tripsAhead*stride) // not inbounds: it may lie past the end
				b.Intrinsic("llvm.prefetch", ahead, ir.NewInt(i32, forReading), ir.NewInt(i32, allLevels), ir.NewInt(i32, asData))
				c.Passed(passmgr.At(load), "Prefetched", "prefetched a load with a stride of {Bytes} bytes", stride)
				changed = true
			}
		}
	}
	return passmgr.ChangedIf(changed, passmgr.CFG), nil
}
