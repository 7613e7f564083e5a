package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// suites are the folders of kernels/.
var suites = []string{"dense", "everyday", "simple"}

func suiteSources(root, suite string) []string {
	sources, _ := filepath.Glob(filepath.Join(root, suite, "*.*")) // the pattern is valid
	return sources
}

func isRust(source string) bool { return filepath.Ext(source) == ".rs" }

// A toolchain turns a source file into a program.
type toolchain struct {
	// llvm is the folder of LLVM's tools.
	llvm string
	// flags go to each C compiler, rustFlags to rustc and linkFlags to the linker.
	flags, rustFlags, linkFlags []string
}

func (t toolchain) tool(name string) string { return filepath.Join(t.llvm, name) }

// compileWith builds a program with a command that takes a C compiler's flags.
func (t toolchain) compileWith(ctx context.Context, compiler []string, source, program string) error {
	if err := runAll(ctx, compiler, t.flags, []string{"-w", "-c", source, "-o", program + ".o"}); err != nil {
		return err
	}
	return t.link(ctx, program, false)
}

// compileRust builds a program with a command that takes rustc's flags.
func (t toolchain) compileRust(ctx context.Context, compiler []string, source, program string) error {
	return runAll(ctx, compiler, t.rustFlags, []string{source, "-o", program})
}

// compileThrough builds a program with a front end, optimise, and LLVM's back end alone. The IR stays in program.ll.
func (t toolchain) compileThrough(ctx context.Context, optimise func(in, out string) error, source, program string) (err error) {
	raw := program + ".raw.ll"
	if isRust(source) {
		err = t.compileRust(ctx, []string{"rustc", "-Cprefer-dynamic", "-Cno-prepopulate-passes", "--emit=llvm-ir"}, source, raw)
	} else {
		err = runAll(ctx, []string{t.tool("clang"), "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", source, "-o", raw}, t.flags)
	}
	if err != nil {
		return err
	}
	if err := optimise(raw, program+".ll"); err != nil {
		return err
	}
	err = runAll(ctx, []string{t.tool("llc"), "-O3", "-relocation-model=pic", "-filetype=obj", program + ".ll", "-o", program + ".o"})
	if err != nil {
		return err
	}
	return t.link(ctx, program, isRust(source))
}

// link makes a program of program.o.
func (t toolchain) link(ctx context.Context, program string, withRust bool) error {
	command := []string{t.tool("clang++"), program + ".o", "-lm", "-o", program}
	if withRust {
		out, err := exec.CommandContext(ctx, "rustc", "--print", "target-libdir").Output()
		if err != nil {
			return err
		}
		folder := strings.TrimSpace(string(out))
		std, _ := filepath.Glob(filepath.Join(folder, "libstd-*.so"))
		command = append(append(command, std...), "-Wl,-rpath,"+folder)
	}
	return runAll(ctx, command, t.linkFlags)
}

// runAll runs the command that the parts make up.
func runAll(ctx context.Context, parts ...[]string) error {
	command := slices.Concat(parts...)
	_, err := execute(ctx, command[0], command[1:]...)
	return err
}

// A timing is one line of a program's output.
type timing struct {
	kernel       string
	milliseconds float64
	checksum     string
}

var timingLine = regexp.MustCompile(`(?m)^(\S+) (\d+\.\d+) (\S+)$`)

func runKernels(ctx context.Context, command ...string) ([]timing, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1") // its idle threads would count as CPU time
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	var timings []timing
	for _, line := range timingLine.FindAllStringSubmatch(string(out), -1) {
		milliseconds, _ := strconv.ParseFloat(line[2], 64) // the pattern admits only numbers
		timings = append(timings, timing{line[1], milliseconds, line[3]})
	}
	if len(timings) == 0 {
		return nil, fmt.Errorf("%s timed no kernel", cmd)
	}
	return timings, nil
}
