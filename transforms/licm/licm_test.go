package licm_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/cfgtest/looptest"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/licm"
)

// remarks runs licm on a module, and returns what it says.
func remarks(source string) (messages []string, err error) {
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		return nil, err
	}
	pipeline, err := passmgr.NewPipeline(nil, licm.Pass)
	if err != nil {
		return nil, err
	}
	err = pipeline.Run(context.Background(), m, passmgr.Config{
		Remark: func(r passmgr.Remark) { messages = append(messages, r.Message()) },
	})
	return messages, err
}

func TestOnRandomPrograms(t *testing.T) { looptest.Check(t, nil, licm.Pass) }

func TestOnlyTheInnermostLevelsOfANestAreWorkedOn(t *testing.T) {
	const depth = 40
	var f strings.Builder
	f.WriteString("declare void @use(i32)\ndefine void @f(i32 %x, i1 %c) {\n br label %h0\n")
	for i := range depth {
		fmt.Fprintf(&f, "h%d:\n br label %%h%d\n", i, i+1)
	}
	fmt.Fprintf(&f, "h%d:\n %%y = mul i32 %%x, %%x\n call void @use(i32 %%y)\n br label %%l%d\n", depth, depth)
	for i := depth; i > 0; i-- {
		fmt.Fprintf(&f, "l%d:\n br i1 %%c, label %%h%d, label %%l%d\n", i, i-1, i-1)
	}
	f.WriteString("l0:\n ret void\n}")

	messages, err := remarks(f.String())
	require.NoError(t, err)
	require.Len(t, messages, depth)
	require.Equal(t, []string{"hoisting mul", "nothing moved: the loop holds more than 32 levels of loops"}, messages[32:34])
}

// counters returns a loop that increments n counters, whose addresses an instruction computes from their numbers.
func counters(n int, global, address string) string {
	var globals, body strings.Builder
	for i := range n {
		number := strings.NewReplacer("#", fmt.Sprint(i))
		globals.WriteString(number.Replace(global + "\n"))
		body.WriteString(number.Replace("%p# = " + address + "\n%old# = load i32, ptr %p#\n%new# = add i32 %old#, 1\nstore i32 %new#, ptr %p#\n"))
	}
	return globals.String() + "define void @f(ptr %p, i1 %c) {\n br label %loop\nloop:\n" + body.String() +
		" br i1 %c, label %loop, label %exit\nexit:\n ret void\n}"
}

func TestAliasQueriesAreSpentOnOneObjectOnly(t *testing.T) {
	const n, kept = 1000, "keeping memory in a register across the loop, in place of 2 accesses"
	messages, err := remarks(counters(n, "@g# = global [2 x i32] zeroinitializer", "getelementptr i32, ptr @g#, i64 1"))
	require.NoError(t, err)
	require.Equal(t, n, strings.Count(strings.Join(messages, "\n"), kept))

	messages, err = remarks(counters(n, "", "getelementptr i32, ptr %p, i64 #"))
	require.NoError(t, err)
	require.Contains(t, messages, "memory at an invariant address not kept in a register: there are too many accesses to compare")
}
