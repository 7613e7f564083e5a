package loopopt

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSourceHoldsEveryLibrary(t *testing.T) {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, e := range entries {
		if e.IsDir() && !strings.HasPrefix(e.Name(), ".") && !slices.Contains([]string{"api", "cmd", "docs", "examples", "test"}, e.Name()) {
			_, err := fs.Stat(Source(), e.Name())
			require.NoError(t, err, "add the folder to the go:embed line of source.go")
		}
	}
}
