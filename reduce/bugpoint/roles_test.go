package bugpoint_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/reduce/bugpoint"
	"github.com/loopopt/loopopt/reduce/testdata/faulty"
)

// childVariable tells the test binary that it is a child of the tests.
const childVariable = "BUGPOINT_TEST_CHILD"

// TestMain lets the test binary play every program that the tests need, chosen by its first argument.
// Without one it is bugpoint with the faulty passes compiled in.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if filepath.Base(os.Args[0]) == "lli" {
		os.Args = slices.Insert(os.Args, 1, "as:old-lli")
	}
	role, isRole := "", false
	if len(os.Args) > 1 {
		role, isRole = strings.CutPrefix(os.Args[1], "as:")
	}
	if !isRole {
		bugpoint.Main(faulty.Plugin)
	}
	os.Args = slices.Delete(os.Args, 1, 2)
	args := os.Args[1:]
	switch role {
	case "plain-bugpoint":
		bugpoint.Main()
	case "opt":
		driver.Main(faulty.Plugin)
	case "lli":
		os.Args = []string{"opt", "-run", args[0]}
		driver.Main()
	case "old-lli":
		fmt.Fprintln(os.Stderr, "lli: program.ll:1:1: error: expected type")
		os.Exit(1)
	case "grep":
		exitUnless(strings.Contains(textOf(args[1]), args[0]))
	case "grep-bitcode":
		exitUnless(irfile.FormatOf(must(os.ReadFile(args[1]))) == irfile.Bitcode && strings.Contains(textOf(args[1]), args[0]))
	case "stall":
		stall(args[0], args[1])
	case "beat":
		beat(args[0])
	case "llc":
		faultyCompiler(args[0], args[1], args[2], args[4])
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func exitUnless(ok bool) {
	if !ok {
		os.Exit(1)
	}
}

func textOf(path string) string {
	source := irfile.Source{Name: path, Data: must(os.ReadFile(path))}
	return text.String(must(source.Parse()))
}

// stall is a test that wants @smooth's division. On a candidate without it, it starts a child and waits for ever.
func stall(pulse, file string) {
	if !strings.Contains(textOf(file), "%mean") {
		must(os.CreateTemp("", "litter"))
		must(0, exec.Command(self(), "as:beat", pulse).Run())
	}
}

// beat shows in a file that it is alive, for a minute at most.
func beat(pulse string) {
	for i := range 6000 {
		must(0, os.WriteFile(pulse, []byte(strconv.Itoa(i)), 0o666))
		time.Sleep(10 * time.Millisecond)
	}
}

// faultyCompiler runs a faulty pass and then, unless llc is "none", llc.
func faultyCompiler(pass, llc, in, out string) {
	opt := exec.Command(self(), "as:opt", "-S", "-passes="+pass, "-reproducer="+out+".reproducer", in, "-o", out)
	opt.Stderr = os.Stderr
	exitUnless(opt.Run() == nil)
	if llc != "none" {
		compile := exec.Command(llc, "-o", out)
		compile.Stdin = bytes.NewReader(must(os.ReadFile(out)))
		must(0, compile.Run())
	}
}

func self() string { return must(os.Executable()) }

// as returns a COMMAND that is the test binary in a role.
func as(role string, args ...string) string {
	return cli.Quote(append([]string{self(), "as:" + role}, args...)...)
}

// sandbox is a working directory with smooth.ll in it, and a folder for temporary files.
type sandbox struct {
	*testing.T
	dir, temp string
	env       []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Parallel()
	s := &sandbox{T: t, dir: t.TempDir(), temp: t.TempDir()}
	s.env = []string{childVariable + "=1", "TMPDIR=" + s.temp, "TMP=" + s.temp, "GORACE=atexit_sleep_ms=0"}
	s.write("smooth.ll", string(must(os.ReadFile("../testdata/smooth.ll"))))
	t.Cleanup(func() { require.Empty(t, must(os.ReadDir(s.temp)), "temporary files") })
	return s
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s *sandbox) write(name, content string) {
	require.NoError(s, os.WriteFile(s.path(name), []byte(content), 0o666))
}

func (s *sandbox) read(name string) string {
	content, err := os.ReadFile(s.path(name))
	require.NoError(s, err)
	return string(content)
}

func (s *sandbox) command(args ...string) *exec.Cmd {
	cmd := exec.Command(self(), args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

// run runs the test binary, checks its exit status, and returns all that it wrote.
func (s *sandbox) run(status int, args ...string) string {
	s.Helper()
	cmd := s.command(args...)
	output, _ := cmd.CombinedOutput()
	require.Equal(s, status, cmd.ProcessState.ExitCode(), "%s", output)
	return string(output)
}

// replay runs the commands that a report lists under a heading, and returns what the last one prints.
// The test binary stands for opt.
func (s *sandbox) replay(report, heading string) string {
	s.Helper()
	_, commands, found := strings.Cut(report, heading+":\n")
	require.True(s, found, report)
	var output []byte
	for line := range strings.Lines(commands) {
		if !strings.HasPrefix(line, "  ") {
			break
		}
		words, err := shell.Fields(line, nil)
		require.NoError(s, err)
		if words[0] == "opt" {
			words = slices.Replace(words, 0, 1, self(), "as:opt")
		}
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = s.dir, slices.Concat(os.Environ(), s.env, []string{"TMPDIR=" + s.dir, "TMP=" + s.dir})
		output, _ = cmd.CombinedOutput()
	}
	return string(output)
}
