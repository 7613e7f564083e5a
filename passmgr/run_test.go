package passmgr_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

func TestEverythingComesOutInModuleOrder(t *testing.T) {
	outcome := func(jobs int) (log []string) {
		m := module(200)
		talk := functionPass("talk", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
			_, _ = fmt.Fprintln(c.Out(), f.Name())
			c.Passed(passmgr.In(f), "Seen", "saw {Function}", f)
			c.Count("instructions", f.NumInstrs())
			c.InOrder(func() { log = append(log, "call "+f.Name()) })
			c.Later(func(m *ir.Module) { m.AddVariable("v", ir.NewInt(m.Context().Int(32), int64(f.NumInstrs()))) })
			return passmgr.Unchanged()
		})
		out, err := run(t, m, passmgr.Config{
			Jobs:      jobs,
			Remark:    func(r passmgr.Remark) { log = append(log, r.Message()) },
			Statistic: func(pass, what string, n int) { log = append(log, fmt.Sprint(pass, what, n)) },
		}, talk)
		require.NoError(t, err)
		for v := range m.Variables() {
			log = append(log, fmt.Sprint(v.Name(), " ", v.Init.(*ir.Const).Bits()))
		}
		return append(log, out)
	}
	serial := outcome(1)
	require.Equal(t, []string{"saw f0", "talkinstructions1", "call f0", "saw f1"}, serial[:4])
	require.Len(t, serial, 4*200+1)
	require.Equal(t, serial, outcome(8))
}

func TestTasksWaitForEachOther(t *testing.T) {
	var done sync.Map
	wait := sccPass{Name: "wait", Run: func(_ *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		i := f.NumInstrs() - 1
		if _, ok := done.Load(i / 2); !ok && i > 0 {
			return passmgr.Unchanged(), errors.New("too early")
		}
		done.Store(i, true)
		return passmgr.Unchanged(), nil
	}}
	name := functionPass("name", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
		_, _ = fmt.Fprint(c.Out(), f.Name(), " ")
		return passmgr.Unchanged()
	})
	out, err := run(t, module(300), passmgr.Config{Jobs: 8}, wait, name)
	require.NoError(t, err)
	require.Len(t, strings.Fields(out), 300)
	require.True(t, strings.HasPrefix(out, "f0 f1 f2 f3 "))
}

func TestTheFirstFailureInModuleOrderWins(t *testing.T) {
	crash := functionPass("crash", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
		if _, _ = fmt.Fprint(c.Out(), f.Name()); f.NumInstrs() >= 3 {
			panic("oh no")
		}
		return passmgr.Unchanged()
	})
	for _, jobs := range []int{1, 8} {
		out, err := run(t, module(50), passmgr.Config{Jobs: jobs}, crash)
		require.EqualError(t, err, "pass 'crash' panicked on function f2: oh no")
		require.Equal(t, "f0f1f2", out)
		failure, _ := errors.AsType[*passmgr.Error](err)
		require.Contains(t, string(failure.Stack), "run_test.go")
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runs := 0
	p, err := passmgr.NewPipeline(nil, functionPass("stop", func(*passmgr.Context, *ir.Function) passmgr.Preserved {
		runs++
		cancel()
		return passmgr.Unchanged()
	}))
	require.NoError(t, err)
	require.Equal(t, context.Canceled, p.Run(ctx, module(5), passmgr.Config{Jobs: 1}))
	require.Equal(t, 1, runs)
}

func TestOptNoneSkipsAllButRequiredPasses(t *testing.T) {
	m := module(2)
	m.Func("f0").AddAttrs(ir.Attr{Kind: ir.AttrOptNone})
	say := func(name string) passmgr.FunctionPass {
		return functionPass(name, func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
			_, _ = fmt.Fprint(c.Out(), name, ":", f.Name(), " ")
			return passmgr.Unchanged()
		})
	}
	required := say("required")
	required.Required = true
	out, err := run(t, m, passmgr.Config{}, say("optional"), required)
	require.NoError(t, err)
	require.Equal(t, "required:f0 optional:f1 required:f1 ", out)
}

func TestInstrumentCanFailAPass(t *testing.T) {
	judge := passmgr.Instrument{Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
		before := x.Unit.Functions()[0].NumInstrs()
		return func(passmgr.Preserved, error) error {
			if x.Unit.Functions()[0].NumInstrs() != before {
				return errors.New("it shrank")
			}
			return nil
		}
	}}
	shrink := functionPass("shrink", func(_ *passmgr.Context, f *ir.Function) passmgr.Preserved {
		if f.NumInstrs() > 1 {
			f.Entry().First().Erase()
		}
		return passmgr.Changed()
	})
	_, err := run(t, module(3), passmgr.Config{Instruments: []passmgr.Instrument{judge}}, shrink)
	require.EqualError(t, err, "pass 'shrink' went wrong on function f1: it shrank")
}

func TestRemarkFields(t *testing.T) {
	var got []passmgr.RemarkArg
	m := module(1)
	c := passmgr.NewContext(t.Context(), m, "test", passmgr.Config{Remark: func(r passmgr.Remark) { got = r.Args }})
	c.Missed(passmgr.Site{}, "Name", "{{x} '{Callee}' costs {Cost} of {Missing}", m.Func("f0"), 7)
	require.Equal(t, []passmgr.RemarkArg{
		{Key: "String", Value: "{x} '"}, {Key: "Callee", Value: "f0"}, {Key: "String", Value: "' costs "}, {Key: "Cost", Value: "7"}, {Key: "String", Value: " of {Missing}"},
	}, got)
}
