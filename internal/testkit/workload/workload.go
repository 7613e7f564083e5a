// Package workload compiles the programs in test/programs to IR, for the benchmark and for tests.
package workload

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// The stages and the formats in which a program is offered.
const (
	Raw      = "raw"   // the front end's output
	SSA      = "ssa"   // what a loop pass sees
	SSADebug = "ssa-g" // the same with debug information

	Text    = "text"
	Bitcode = "bitcode"
)

const toSSA = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm))"

// IncludeFlags find the libraries that the programs include.
var IncludeFlags = []string{"-I/usr/share/duktape", "-I/usr/include/eigen3"}

// A Corpus compiles programs to IR on demand and keeps the results in the user's cache folder.
type Corpus struct {
	sources map[string]string // by the program's name
	cache   string
}

// Open lists the programs in a folder.
func Open(dir string) (*Corpus, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	c := &Corpus{map[string]string{}, filepath.Join(cache, "loopopt", "bench")}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext == ".c" || ext == ".cpp" || ext == ".rs" {
			c.sources[strings.TrimSuffix(entry.Name(), ext)] = filepath.Join(dir, entry.Name())
		}
	}
	return c, nil
}

// Names returns the names of the programs, sorted.
func (c *Corpus) Names() []string { return slices.Sorted(maps.Keys(c.sources)) }

// Source returns the path of a program's source, or "" if there is no such program.
func (c *Corpus) Source(program string) string { return c.sources[program] }

// Module returns the path of a program's IR, compiling it unless this source has been before.
func (c *Corpus) Module(ctx context.Context, program, stage, format string) (path string, err error) {
	source, err := os.ReadFile(c.sources[program])
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(append(source, toSSA...))
	ext := map[string]string{Text: "ll", Bitcode: "bc"}[format]
	path = filepath.Join(c.cache, fmt.Sprintf("%s-%x.%s.%s", program, digest[:4], stage, ext))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(c.cache, 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(c.cache, "build")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	built := filepath.Join(scratch, program+"."+ext)
	if format == Text {
		err = compile(ctx, c.sources[program], stage, built)
	} else {
		var text string
		if text, err = c.Module(ctx, program, stage, Text); err == nil {
			err = runLLVM(ctx, "llvm-as", text, "-o", built)
		}
	}
	if err != nil {
		return "", err
	}
	return path, os.Rename(built, path)
}

func compile(ctx context.Context, source, stage, out string) error {
	fmt.Fprintf(os.Stderr, "compiling %s (%s)\n", filepath.Base(source), stage)
	raw := out
	if stage != Raw {
		raw += ".raw"
	}
	args := []string{source, "-o", raw}
	if stage == SSADebug {
		args = append(args, "-g")
	}
	var err error
	if filepath.Ext(source) == ".rs" {
		err = run(ctx, "rustc", append(args, "-O", "-Cprefer-dynamic", "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir")...)
	} else {
		err = runLLVM(ctx, "clang", slices.Concat(args, IncludeFlags,
			[]string{"-w", "-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"})...)
	}
	if err != nil || stage == Raw {
		return err
	}
	return runLLVM(ctx, "opt", "-S", "-passes="+toSSA, raw, "-o", out)
}

func runLLVM(ctx context.Context, tool string, args ...string) error {
	path, err := llvmtools.Find(tool)
	if err == nil {
		err = run(ctx, path, args...)
	}
	return err
}

func run(ctx context.Context, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%.2000s", cmd, err, output)
	}
	return nil
}
