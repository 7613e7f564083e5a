package loopopt

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func filesOf(t *testing.T, files fs.FS) (names []string) {
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	}))
	return names
}

func TestSourceHoldsTheLibrariesAlone(t *testing.T) {
	notNeeded := regexp.MustCompile(`^(cmd|docs|examples|test|internal/testkit)/|/testdata/|_test\.go$|\.md$|(^|/)\.`)
	want := slices.DeleteFunc(filesOf(t, os.DirFS(".")), func(name string) bool {
		return notNeeded.MatchString(name) && !strings.Contains(name, "/template/") || path.Dir(name) == "."
	})
	want = append(want, "source.go", "go.mod", "go.sum", "internal/testkit/llvmtools/llvmtools.go") // package lit needs that
	got := filesOf(t, Source())
	for _, name := range want {
		assert.True(t, slices.Contains(got, name), "the go:embed lines of source.go miss %s", name)
	}
	for _, name := range got {
		assert.True(t, slices.Contains(want, name), "the go:embed lines of source.go take in %s", name)
	}
}
