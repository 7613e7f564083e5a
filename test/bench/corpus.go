package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/llvmtools"
)

const (
	stageRaw      = "raw"   // the front end's output
	stageSSA      = "ssa"   // what a loop pass sees
	stageSSADebug = "ssa-g" // the same with debug information

	formatText    = "text"
	formatBitcode = "bitcode"

	toSSA = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm))"
)

// A corpus compiles programs to IR on demand and keeps the results in the user's cache folder.
type corpus struct {
	sources map[string]string // by the program's name
	cache   string
}

func openCorpus(dir string) (*corpus, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	c := &corpus{map[string]string{}, filepath.Join(cache, "loopopt", "bench")}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext == ".c" || ext == ".cpp" || ext == ".rs" {
			c.sources[strings.TrimSuffix(entry.Name(), ext)] = filepath.Join(dir, entry.Name())
		}
	}
	return c, nil
}

func (c *corpus) names() []string { return slices.Sorted(maps.Keys(c.sources)) }

// module returns the path of a program's IR, compiling it unless this source has been before.
func (c *corpus) module(ctx context.Context, program, stage, format string) (path string, err error) {
	source, err := os.ReadFile(c.sources[program])
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(append(source, toSSA...))
	ext := map[string]string{formatText: "ll", formatBitcode: "bc"}[format]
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
	if format == formatText {
		err = compile(ctx, c.sources[program], stage, built)
	} else {
		var text string
		if text, err = c.module(ctx, program, stage, formatText); err == nil {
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
	if stage != stageRaw {
		raw += ".raw"
	}
	args := []string{source, "-o", raw}
	if stage == stageSSADebug {
		args = append(args, "-g")
	}
	var err error
	if filepath.Ext(source) == ".rs" {
		_, err = execute(ctx, "rustc", append(args, "-O", "-Cprefer-dynamic", "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir")...)
	} else {
		err = runLLVM(ctx, "clang", append(args, "-w", "-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
			"-I/usr/share/duktape", "-I/usr/include/eigen3")...)
	}
	if err != nil || stage == stageRaw {
		return err
	}
	return runLLVM(ctx, "opt", "-S", "-passes="+toSSA, raw, "-o", out)
}

func runLLVM(ctx context.Context, tool string, args ...string) error {
	path, err := llvmtools.Find(tool)
	if err == nil {
		_, err = execute(ctx, path, args...)
	}
	return err
}
