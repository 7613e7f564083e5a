// Package littest is the engine of package lit. It takes the opt command as a function, so that it
// does not depend on the driver.
package littest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// UpdateEnv names the variable that, when set to 1, has the CHECK lines of failing tests rewritten.
const UpdateEnv = "LOOPOPT_UPDATE_CHECKS"

// A Command runs in this process and returns its exit code. Args lacks the command's name, and
// relative paths in it start from dir. Calls overlap.
type Command func(ctx context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int

// Config says how tests run.
type Config struct {
	Opt      Command  // what opt and %opt run
	OptArgs  []string // put before the arguments of every opt command
	Features []string // true in REQUIRES, UNSUPPORTED and XFAIL, besides the built-in ones
}

// Run runs each .ll file under dir as a parallel subtest named by its relative path.
// Folders named Inputs hold no tests.
func Run(t *testing.T, dir string, config Config) {
	t.Helper()
	root, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	names, err := discover(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runSubtest(t, filepath.Join(root, name), config)
		})
	}
}

func discover(root string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && entry.Name() == "Inputs":
			return fs.SkipDir
		case !entry.IsDir() && filepath.Ext(name) == ".ll" && !strings.HasPrefix(entry.Name(), "."):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("no .ll tests in %s", root)
	}
	return names, err
}

func runSubtest(t *testing.T, path string, config Config) {
	_, noLLVM := llvmtools.BinDir()
	test := &testFile{path: path, config: config, scratch: t.TempDir(), features: builtinFeatures(noLLVM == nil)}
	err := test.run(t.Context())
	if err != nil && os.Getenv(UpdateEnv) == "1" {
		if err = test.update(t.Context(), err); err == nil {
			t.Logf("rewrote the CHECK lines of %s", path)
		}
	}
	skip, skipped := errors.AsType[*skipError](err)
	switch {
	case skipped && skip.needsLLVM:
		llvmtools.Unavailable(t, fmt.Errorf("%w: %w", skip, noLLVM))
	case skipped:
		t.Skip(skip)
	case err != nil:
		t.Errorf("%v\n\nTo repeat:\n  %s", err, repeatCommand(t.Name()))
	}
}

func repeatCommand(testName string) string {
	parts := strings.Split(testName, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = "."
	}
	return fmt.Sprintf("go test -C %s -run %s", cli.Quote(dir), cli.Quote(strings.Join(parts, "/")))
}

func builtinFeatures(haveLLVM bool) []string {
	features := []string{"true", "system-" + runtime.GOOS}
	switch runtime.GOARCH {
	case "amd64":
		features = append(features, "x86_64")
	case "arm64":
		features = append(features, "aarch64")
	}
	if haveLLVM {
		features = append(features, "llvm")
	}
	return features
}

// A skipError says why a test does not run here.
type skipError struct {
	reason    string
	needsLLVM bool // LLVM alone would make it run
}

func (e *skipError) Error() string { return e.reason }

// A testFile is one test and what it runs with.
type testFile struct {
	path     string
	config   Config
	scratch  string
	features []string
}

// run returns nil if the test passes or fails as expected, a *skipError, or the failure.
func (f *testFile) run(ctx context.Context) error {
	s, err := readScript(f.path)
	if err != nil {
		return err
	}
	features := slices.Concat(f.features, f.config.Features)
	if reason := s.skipReason(features); reason != "" {
		return &skipError{reason, s.skipReason(append(features, "llvm")) == ""}
	}
	err = f.execute(ctx, s)
	if !slices.ContainsFunc(s.xfail, func(c condition) bool { return c.holds(features) }) {
		return err
	}
	if err == nil {
		return fmt.Errorf("%s: the test passes, but is marked XFAIL", f.path)
	}
	if _, failed := errors.AsType[*runError](err); failed {
		return nil
	}
	return err
}
