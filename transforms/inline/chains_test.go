package inline_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// inlineChain inlines a chain of local functions that each have this body, and returns the module and the remarks.
func inlineChain(t *testing.T, links int, body string) (*ir.Module, string) {
	source := fmt.Sprintf("declare void @g%d(ptr, ptr)\ndefine void @f(ptr %%p, ptr %%q) { call void @g0(ptr %%p, ptr %%q) ret void }\n", links)
	for i := range links {
		source += fmt.Sprintf("define internal void @g%d(ptr noalias %%p, ptr noalias %%q) { %s call void @g%d(ptr %%p, ptr %%q) ret void }\n", i, body, i+1)
	}
	var out, remarks strings.Builder
	command := driver.Command{Args: []string{"-S", "-passes=inline", "-pass-remarks-missed=inline"}, Stdin: strings.NewReader(source), Stdout: &out, Stderr: &remarks}
	require.Zero(t, command.Run(context.Background()), remarks.String())
	m, err := text.Parse("out.ll", []byte(out.String()), text.ParseOptions{})
	require.NoError(t, err)
	return m, remarks.String()
}

func TestLargeCalleesOfAChainWaitForItsHead(t *testing.T) {
	const links, stores = 100, 10
	m, remarks := inlineChain(t, links, strings.Repeat("store volatile i8 0, ptr %p ", stores))
	require.Regexp(t, `'g\d+' not inlined into 'g\d+'`, remarks)
	require.Nil(t, m.Func("g50"))
	require.Equal(t, links*stores+2, m.Func("f").NumInstrs())
}

func TestScopesOfAChainAreBounded(t *testing.T) {
	m, _ := inlineChain(t, 200, "%v = load i8, ptr %q store i8 %v, ptr %p")
	most := 0
	for in := range m.Func("f").Instrs() {
		most = max(most, len(in.Metadata("alias.scope").Refs()), len(in.Metadata("noalias").Refs()))
	}
	require.Equal(t, 64, most)
}
