package echo

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

var folder = flag.String("folder", "../..", "the tree whose .ll files are rebuilt")

func read(t *testing.T, path string) (*ir.Module, error) {
	src, err := os.ReadFile(path)
	require.NoError(t, err)
	m, err := text.Parse(path, src, text.ParseOptions{})
	if err != nil {
		return nil, err
	}
	return m, verify.Module(m, verify.Options{})
}

func requireEcho(t *testing.T, src *ir.Module) {
	m, err := rebuild(src)
	require.NoError(t, err)
	require.NoError(t, verify.Module(m, verify.Options{}))
	want, got := strings.Split(text.String(src), "\n"), strings.Split(text.String(m), "\n")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			t.Fatalf("line %d is\n%s\nand should be\n%s", i+1, got[i], want[i])
		}
	}
	require.Equal(t, len(want), len(got), "lines")
}

func TestFiles(t *testing.T) {
	rebuilt := 0
	require.NoError(t, filepath.WalkDir(*folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".ll" {
			t.Run(filepath.Base(path), func(t *testing.T) {
				m, err := read(t, path)
				if err != nil {
					t.Skipf("a test of invalid input: %v", err)
				}
				requireEcho(t, m)
				rebuilt++
			})
		}
		return err
	}))
	require.Positive(t, rebuilt)
}

func TestPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the programs takes a minute or two the first time")
	}
	corpus, err := workload.Open("../programs")
	require.NoError(t, err)
	for _, name := range corpus.Names() {
		for _, stage := range []string{workload.Raw, workload.SSADebug} {
			t.Run(name+"/"+stage, func(t *testing.T) {
				path, err := corpus.Module(t.Context(), name, stage, workload.Text)
				if err != nil {
					llvmtools.Unavailable(t, err)
				}
				m, err := read(t, path)
				require.NoError(t, err)
				requireEcho(t, m)
			})
		}
	}
}
