package driver_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

var faultyPasses = []passmgr.Pass{
	looppass.Pass{Name: "crash", Setup: func(s *passmgr.Setup) looppass.Func {
		operand := s.Params.Int("operand", 0, "") + s.Options.Int("crash-offset", 0, "")
		return func(_ *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			return passmgr.ChangedIf(l.Header().First().Operand(operand) == nil), nil
		}
	}},
	looppass.Pass{Name: "disorder", Run: func(_ *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		l.Header().FirstNonPhi().MoveBefore(l.Header().Terminator())
		return passmgr.Changed(passmgr.CFG), nil
	}},
	passmgr.FunctionPass{Name: "liar", Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		domtree.Analysis.Get(c, f)
		cfgedit.Editor{}.SplitBlock(f.Entry().Terminator(), "tail")
		return passmgr.Changed(passmgr.CFG), nil
	}},
	passmgr.FunctionPass{Name: "refuse", Run: func(*passmgr.Context, *ir.Function) (passmgr.Preserved, error) {
		return passmgr.Unchanged(), errors.New("not today")
	}},
}

func TestReproducersReplay(t *testing.T) {
	const broke = "pass 'disorder' went wrong on loop %loop in function count"
	for _, c := range []struct {
		want string
		args []string
	}{
		{"pass 'crash' panicked on loop %loop in function count", []string{"-passes=lcssa,crash<operand=1>", "-crash-offset=1"}},
		{broke, []string{"-passes=disorder,no-op-module", "-verify-each"}},
		{broke, []string{"-passes=disorder,no-op-module"}},
		{"pass 'liar' went wrong on function first: it claims to preserve the analysis 'domtree'", []string{"-passes=liar", "-verify-dom-info"}},
	} {
		s := newSandbox(t, faultyPasses...)
		message := s.fails(c.want, append(c.args, "-S", "in.ll", "-reproducer=my bug.ll")...)
		require.Equal(t, 1, strings.Count(s.read("my bug.ll"), "define"))
		require.NotContains(t, message, "passmgr.(*Context)")

		lines := strings.Split(strings.TrimSpace(message), "\n")
		command, err := shell.Fields(lines[len(lines)-1], nil)
		require.NoError(t, err)
		s.fails(c.want, append(command[1:], "-reproducer=again.ll")...)
	}
}

// bugpoint has none of these flags.
func TestReproducerHoldsWhatTheFlagsSaid(t *testing.T) {
	s := newSandbox(t, faultyPasses...)
	message := s.fails("went wrong", "-passes=disorder", "-disable-output", "-reproducer=bug.ll",
		"-mtriple=x86_64-linux-gnu", "-mcpu=skylake", "-aa-pipeline=basic-aa", "-only-loop=count:loop")
	require.NotRegexp(t, "-mcpu|-aa-pipeline|-only-loop", message)
	require.Contains(t, s.read("bug.ll"), `"target-cpu"="skylake"`)
	require.Contains(t, s.read("bug.ll"), `!"tbaa"`)
}

func TestAnErrorIsNoCrash(t *testing.T) {
	_, message := newSandbox(t, faultyPasses...).opt(1, "-S", "-passes=refuse")
	require.Equal(t, "opt: error: pass 'refuse' failed on function first: not today\n", message)
}

func TestInvalidOutputReachesNoFile(t *testing.T) {
	malformed := passmgr.FunctionPass{Name: "malformed", Run: func(_ *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		other := f.Module().NewFunction("other", f.Signature(), 0)
		for range 100 {
			other.AddBlock("")
		}
		f.AddBlock("").Append(f.NewInstr(ir.OpBr, f.Context().Void(), other.LastBlock()))
		f.AddBlock("").Append(f.NewInstr(ir.OpCall, f.Context().Void(), other))
		return passmgr.Changed(), nil
	}}
	for _, pass := range []string{"disorder", "malformed"} {
		for _, jobs := range []string{"-j=1", "-j=2"} {
			s := newSandbox(t, append(faultyPasses, malformed)...)
			s.opt(0, "-S", "in.ll", "-o", "out.ll")
			before := s.read("out.ll")
			s.fails("pass '"+pass+"' went wrong", "-S", "in.ll", "-o", "out.ll", jobs, "-passes="+pass, "-reproducer=bug.ll")
			require.Equal(t, before, s.read("out.ll"))
		}
	}
}
