package driver_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

func loopPass(name string, run func(c *looppass.Context, l *loopinfo.Loop) passmgr.Preserved) passmgr.Pass {
	return looppass.Pass{Name: name, Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		return run(c, l), nil
	}}
}

func exitTest(l *loopinfo.Loop) *ir.Instr { return l.Header().Terminator().Cond().(*ir.Instr) }

var falseClaims = []passmgr.Pass{
	loopPass("opens", func(c *looppass.Context, l *loopinfo.Loop) passmgr.Preserved {
		phi := l.Header().Succ(1).First()
		phi.ReplaceWith(phi.Operand(0))
		c.KeepsForms()
		return passmgr.Changed(passmgr.CFG)
	}),
	loopPass("quiet", func(_ *looppass.Context, l *loopinfo.Loop) passmgr.Preserved {
		exitTest(l).SetPredicate(ir.SLT)
		return passmgr.Unchanged()
	}),
	passmgr.ModulePass{Name: "quiet-module", Run: func(_ *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		m.Func("first").Linkage = ir.LinkageInternal
		return passmgr.Unchanged(), nil
	}},
	loopPass("stale", func(c *looppass.Context, l *loopinfo.Loop) passmgr.Preserved {
		scev.Analysis.Get(c, l.Func()).BackedgeCount(l)
		test := exitTest(l)
		test.SetOperand(1, ir.Before(l.Preheader().Terminator()).Binary(ir.OpAdd, test.Operand(1), ir.NewInt(test.Operand(1).Type(), 1)))
		return passmgr.Changed(passmgr.CFG, scev.Analysis)
	}),
}

func TestFalseClaimsAreCaught(t *testing.T) {
	for _, c := range [][3]string{
		{"opens", "-verify-each", "it calls KeepsForms, but loop %loop is not in LCSSA form"},
		{"opens", "-verify-loop-lcssa", "it calls KeepsForms"},
		{"quiet", "-verify-each", "it changed the IR, but returned Unchanged"},
		{"quiet-module", "-verify-each", "it changed the IR, but returned Unchanged"},
		{"stale", "-verify-each", "it claims to preserve the analysis 'scalar-evolution'"},
	} {
		t.Run(c[0]+c[1], func(t *testing.T) {
			s := newSandbox(t, falseClaims...)
			s.opt(0, "-disable-output", "-passes="+c[0])
			message := s.fails(c[2], "-disable-output", "-passes="+c[0], c[1], "-reproducer=bug.ll")
			require.Contains(t, message, "went wrong")
			require.Contains(t, message, c[1]+" bug.ll", "the command that replays it")
		})
	}
}

func TestStrictSemanticsNeedAVerdict(t *testing.T) {
	s := newSandbox(t)
	args := []string{"-disable-output", "-passes=dce", "-verify-semantics", "-verify-semantics-strict"}
	s.opt(0, args...)
	args = append(args, "-verify-semantics-max-steps=1")
	s.fails("compared nothing", args...)
	s.opt(0, append(args, "-verify-semantics-strict=false")...)
}
