package bitcode

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir/text"
)

func runLLVM(t *testing.T, input []byte, tool string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.Command(llvmtools.Path(t, tool), args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s: %s", tool, &stderr)
	require.Empty(t, stderr.String())
	return out
}

var incidental = regexp.MustCompile(`(?m)^(;|source_filename).*\n| +; preds = .*`)

func essentials[T string | []byte](listing T) string {
	return incidental.ReplaceAllString(string(listing), "")
}

func TestAgreesWithLLVM(t *testing.T) {
	for _, path := range syntaxFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source := []byte(text.String(parse(t, text.String(parse(t, load(t, path))))))
			theirs, ours := runLLVM(t, source, "opt", "-f"), write(t, parse(t, source), 0)
			want := essentials(runLLVM(t, theirs, "opt", "-S"))
			requireSameText(t, want, essentials(text.String(readValid(t, theirs, 0))))
			requireSameText(t, want, essentials(runLLVM(t, ours, "opt", "-S")))
			require.LessOrEqual(t, len(ours), len(theirs)*12/10)
			require.NotEmpty(t, runLLVM(t, ours, "llvm-dis"))
		})
	}
}

func TestLazyLoading(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.bc")
	require.NoError(t, os.WriteFile(path, write(t, parse(t, manyFunctions(10)), 0), 0o666))
	require.Equal(t, 10, bytes.Count(runLLVM(t, nil, "llvm-link", "-S", path), []byte("ret ptr blockaddress(")))
}

func TestSamplesStillRun(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the samples are for x86-64 Linux")
	}
	paths, _ := filepath.Glob("testdata/releases/c*.bc")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			want, program := "71 3 42 8 0 0\n9 2 9 4 1.50\n", filepath.Join(t.TempDir(), "program")
			if strings.Contains(path, "cpp") {
				want = "left\nleft\n211\n"
			}
			runLLVM(t, write(t, readValid(t, load(t, path), 0), 0), "clang++", "-x", "ir", "-", "-o", program)
			got, err := exec.Command(program).Output()
			require.NoError(t, err)
			require.Equal(t, want, string(got))
		})
	}
}
