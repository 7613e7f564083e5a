package jumpthreading_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/jumpthreading"
)

func TestValuesThatLiveAcrossManyCopiesTakeFewPhis(t *testing.T) {
	const joins = 600
	var tests, uses strings.Builder
	for i := range joins {
		fmt.Fprintf(&tests, "br i1 %%c, label %%then%[1]d, label %%join%[1]d\nthen%[1]d: call void @use(i32 0) br label %%join%[1]d\n", i)
		fmt.Fprintf(&tests, "join%[1]d: %%v%[1]d = phi i32 [ %[1]d, %%then%[1]d ], [ %%x, %%join%[2]d ]\n", i, i-1)
		fmt.Fprintf(&uses, "call void @use(i32 %%v%d)\n", i)
	}
	m := irtest.Parse(t, "declare void @use(i32)\ndefine void @f(i1 %c, i32 %x) {\njoin-1:\n"+tests.String()+uses.String()+"ret void }")
	pipeline, err := passmgr.NewPipeline(nil, jumpthreading.Pass)
	require.NoError(t, err)
	remarks := map[string]int{}
	require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{VerifyEach: true, Remark: func(r passmgr.Remark) { remarks[r.Name]++ }}))
	require.Greater(t, remarks["Threaded"], 50)
	require.Positive(t, remarks["Budget"])
	for f := range m.Functions() {
		require.Less(t, f.ValueIDLimit(), 50*joins)
	}
}
