package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/instrument"
)

func TestDiffIsThatOfTheWholeText(t *testing.T) {
	lines := make([]string, 4*margin)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", i)
	}
	before := strings.Join(lines, "")
	for i := range lines {
		for _, edited := range [][]string{
			slices.Delete(slices.Clone(lines), i, i+1),
			slices.Insert(slices.Clone(lines), i, "new\n"),
			slices.Replace(slices.Clone(lines), i, i+1, "changed "+lines[i]),
			lines[:i],
		} {
			after := strings.Join(edited, "")
			require.Equal(t, instrument.Diff(before, after), diff(before, after))
			require.Equal(t, instrument.Diff(after, before), diff(after, before))
		}
	}
}
