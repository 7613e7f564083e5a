package sccpass_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// module expands lines such as "internal f: g &h" into functions that call g and pass on h's address.
// A line without a colon is IR. The word $c puts a function into that comdat.
func module(lines ...string) *ir.Module {
	source := "declare void @keep(ptr)\n$c = comdat any\n"
	for _, line := range lines {
		head, uses, isFunction := strings.Cut(line, ":")
		if !isFunction {
			source += line + "\n"
			continue
		}
		head, inComdat := strings.CutPrefix(head, "$c ")
		at := strings.LastIndex(head, " ") + 1
		source += "define " + head[:at] + "void @" + head[at:] + "() " + map[bool]string{true: "comdat($c) "}[inComdat] + "{\n"
		for use := range strings.FieldsSeq(uses) {
			if name, isAddress := strings.CutPrefix(use, "&"); isAddress {
				source += "call void @keep(ptr @" + name + ")\n"
			} else {
				source += "call void @" + name + "()\n"
			}
		}
		source += "ret void\n}\n"
	}
	m, err := text.Parse("calls.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	return m
}

// run runs a pass, and returns what it printed.
func run(t *testing.T, m *ir.Module, jobs int, body sccpass.Func) (string, error) {
	t.Helper()
	pipeline, err := passmgr.NewPipeline(nil, sccpass.Pass{Name: "test", Run: body})
	require.NoError(t, err)
	var out strings.Builder
	err = pipeline.Run(t.Context(), m, passmgr.Config{Jobs: jobs, Out: &out})
	require.NoError(t, verify.Module(m, verify.Options{}))
	return out.String(), err
}

func TestCalleesAreFinishedAtAnyNumberOfWorkers(t *testing.T) {
	var lines []string
	for i := 1; i < 200; i++ {
		lines = append(lines, fmt.Sprintf("f%d: f%d f%d &f%d", i, i/2, i/3, i*7%200))
	}
	lines = append(lines, "f0: f5")
	var outputs []string
	for _, jobs := range []int{1, 8} {
		m := module(lines...)
		out, err := run(t, m, jobs, func(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
			readable := 0
			for f := range c.Module().Functions() {
				if c.CanRead(f) {
					readable++
				}
			}
			for _, f := range scc.Functions() {
				for in := range f.Instrs() {
					callee := in.CalledFunc()
					if callee != nil && c.ComponentOf(callee) != nil && c.ComponentOf(callee) != scc && (!c.CanRead(callee) || !callee.HasAttr(ir.AttrCold)) {
						return passmgr.Unchanged(), fmt.Errorf("%s runs ahead of %s", scc, callee.Name())
					}
					if in.CalledFunc() == c.Module().Func("keep") { // the race detector watches this
						fmt.Fprint(c.Out(), in.Operand(0).(*ir.Function).HasAttr(ir.AttrCold), " ")
					}
				}
				f.AddAttrs(ir.Attr{Kind: ir.AttrCold})
			}
			fmt.Fprintln(c.Out(), scc, readable)
			return passmgr.Changed(), nil
		})
		require.NoError(t, err)
		outputs = append(outputs, out)
	}
	require.Contains(t, outputs[0], "(f1, f2, f5, f0) 4\n")
	require.Equal(t, outputs[0], outputs[1])
}

func TestFunctionsOfALargeComponentRunOnceAndReportInOrder(t *testing.T) {
	const size = 60
	var lines []string
	var want strings.Builder
	for i := range size {
		lines = append(lines, fmt.Sprintf("f%d: f%d", i, (i+1)%size))
		fmt.Fprintf(&want, "f%d\n", i)
	}
	show := passmgr.FunctionPass{Name: "show", Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		fmt.Fprintln(c.Out(), f.Name())
		return passmgr.Changed(), nil
	}}
	idle := sccpass.Pass{Name: "idle", Run: func(*sccpass.Context, *sccpass.SCC) (passmgr.Preserved, error) { return passmgr.Unchanged(), nil }}
	passes, err := passmgr.NewRegistry(passmgr.Plugin{Name: "test", Passes: []passmgr.Pass{show, idle}})
	require.NoError(t, err)
	pipeline, err := passes.Parse("cgscc(function<no-rerun>(show),idle,function<no-rerun>(show))", nil)
	require.NoError(t, err)
	for _, jobs := range []int{1, 8} {
		var out strings.Builder
		require.NoError(t, pipeline.Run(t.Context(), module(lines...), passmgr.Config{Jobs: jobs, Out: &out}))
		require.Equal(t, want.String(), out.String())
	}
}

// dropCalls erases the calls in @main, and asks for their callees to be deleted.
func dropCalls(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
	f := scc.Functions()[0]
	if f.Name() != "main" {
		return passmgr.Unchanged(), nil
	}
	uses := c.Uses()
	for in := range f.Instrs() {
		if callee := in.CalledFunc(); callee != nil && !callee.IsDeclaration() {
			before := uses.Of(callee)
			uses.Remove(in)
			in.Erase()
			uses.DeleteWhenUnused(callee)
			fmt.Fprintln(c.Out(), callee.Name(), before, uses.Of(callee), uses.WillDelete(callee))
		}
	}
	return passmgr.Changed(), nil
}

func TestDeleteWhenUnused(t *testing.T) {
	for name, c := range map[string]struct{ lines, left []string }{
		"local":             {[]string{"main: a", "internal a:"}, []string{"main"}},
		"visible":           {[]string{"main: a", "a:"}, []string{"main", "a"}},
		"address taken":     {[]string{"main: a &a", "internal a:"}, []string{"main", "a"}},
		"in an initialiser": {[]string{"main: a", "internal a:", "@p = global ptr @a"}, []string{"main", "a"}},
		"used by the dead":  {[]string{"main: b a", "internal a: b", "internal b:"}, []string{"main"}},
		"never asked for":   {[]string{"main: a", "internal a: b", "internal b:"}, []string{"main", "b"}},
		"whole comdat":      {[]string{"main: a b", "$c linkonce_odr a:", "$c linkonce_odr b:"}, []string{"main"}},
		"part of a comdat":  {[]string{"main: a &b", "$c linkonce_odr a:", "$c linkonce_odr b:"}, []string{"main", "a", "b"}},
		"comdat with data":  {[]string{"main: a", "$c linkonce_odr a:", "@c = linkonce_odr global i8 0, comdat"}, []string{"main", "a"}},
	} {
		m := module(c.lines...)
		_, err := run(t, m, 2, dropCalls)
		require.NoError(t, err)
		var left []string
		for _, f := range slices.Collect(m.Functions())[1:] {
			left = append(left, f.Name())
		}
		require.Equal(t, c.left, left, name)
	}
}

func TestUsesFollowThePass(t *testing.T) {
	out, err := run(t, module("main: a a b", "internal a: b", "internal b:"), 1, dropCalls)
	require.NoError(t, err)
	require.Equal(t, "a 2 1 false\na 1 0 true\nb 1 0 true\n", out)
}

func TestAnErrorStopsTheCallers(t *testing.T) {
	failure := errors.New("failure")
	out, err := run(t, module("main: a", "a:"), 4, func(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
		fmt.Fprint(c.Out(), scc)
		return passmgr.Unchanged(), failure
	})
	require.ErrorIs(t, err, failure)
	require.Equal(t, "(a)", out)
}

// This pass marks the functions that only call leaves or other such functions.
func ExamplePass() {
	noRecurse := sccpass.Pass{
		Name: "mark-norecurse",
		Run: func(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
			for _, f := range scc.Functions() {
				for in := range f.Instrs() {
					if in.Op().IsCall() && !in.HasFnAttr(ir.AttrNoRecurse) {
						return passmgr.Unchanged(), nil
					}
				}
			}
			scc.Functions()[0].AddAttrs(ir.Attr{Kind: ir.AttrNoRecurse})
			fmt.Fprintln(c.Out(), scc, "does not recurse")
			return passmgr.Changed(passmgr.CFG), nil
		},
	}
	pipeline, err := passmgr.NewPipeline(nil, noRecurse)
	if err == nil {
		m := module("main: helper even", "helper: leaf", "leaf:", "even: odd", "odd: even")
		err = pipeline.Run(context.Background(), m, passmgr.Config{Out: os.Stdout})
	}
	fmt.Println(err)
	// Output:
	// (leaf) does not recurse
	// (helper) does not recurse
	// <nil>
}
