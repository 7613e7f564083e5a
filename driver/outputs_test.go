package driver_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
)

func TestNoOutputButOReplacesAnInput(t *testing.T) {
	s := newSandbox(t)
	for _, flag := range []string{"report", "pass-remarks-output", "reproducer", "cpuprofile", "memprofile"} {
		s.fails("-"+flag+" would overwrite the input, ./in.ll", "-S", "in.ll", "-"+flag+"=./in.ll")
	}
	s.fails("-o would overwrite ./out, the file of -report", "in.ll", "-report=out", "-o=./out")
	s.fails("-o would overwrite in.ll, the file of -run-link", "-run", "-run-link=in.ll", "-o=in.ll")
	s.write("x.callgraph.dot", input)
	s.fails("would overwrite the input", "-S", "-passes=dot-callgraph", "-callgraph-dot-filename-prefix=x", "x.callgraph.dot")
	s.opt(0, "in.ll", "-o", os.DevNull, "-pass-remarks-output", os.DevNull)

	stdin, err := os.Open(filepath.Join(s.dir, "in.ll"))
	require.NoError(t, err)
	require.Equal(t, 1, driver.Command{Args: []string{"-report=in.ll"}, Stdin: stdin, Dir: s.dir}.Run(t.Context()))
	require.NoError(t, stdin.Close())

	if os.Symlink("in.ll", filepath.Join(s.dir, "link")) == nil {
		s.fails("would overwrite the input", "in.ll", "-report=link")
	}
	require.Equal(t, input, s.read("in.ll"))
}
