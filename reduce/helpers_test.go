package reduce_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/reduce"
	"github.com/loopopt/loopopt/reduce/testdata/faulty"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/linker"
)

func load(t *testing.T, name string) *ir.Module {
	t.Helper()
	source, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return irtest.Parse(t, string(source))
}

// body returns the lines of a module that are neither blank nor comments.
func body(m *ir.Module) string {
	return strings.TrimSpace(regexp.MustCompile(`(?m)^(;.*)?\n| +; .*`).ReplaceAllString(text.String(m), ""))
}

// matching is the test that a module's text matches a regular expression.
func matching(pattern string) reduce.Test {
	re := regexp.MustCompile(pattern)
	return func(_ context.Context, m *ir.Module) (bool, error) { return re.MatchString(text.String(m)), nil }
}

func withFaults(t *testing.T, more ...passmgr.Pass) reduce.InProcess {
	t.Helper()
	registry, err := passmgr.NewRegistry(driver.Builtins(), faulty.Plugin, passmgr.Plugin{Name: "test", Passes: more})
	require.NoError(t, err)
	return reduce.InProcess{Registry: registry}
}

// output interprets the program that the modules of one context make.
func output(t *testing.T, first *ir.Module, rest ...*ir.Module) string {
	t.Helper()
	program := cloning.CloneModule(first, nil, cloning.ModuleOptions{})
	for _, m := range rest {
		own, err := text.Parse(m.Name, []byte(text.String(m)), text.ParseOptions{Context: program.Context()})
		require.NoError(t, err)
		require.NoError(t, linker.Link(program, own, linker.Options{}))
	}
	var stdout strings.Builder
	_, err := interp.Run(t.Context(), program, interp.Options{Stdout: &stdout})
	require.NoError(t, err)
	return stdout.String()
}

func definedFunctions(m *ir.Module) (names []string) {
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			names = append(names, f.Name())
		}
	}
	return names
}
