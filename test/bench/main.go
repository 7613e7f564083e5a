// Bench times our opt beside LLVM 22's on the real programs in test/programs and prints the ratios.
// With -kernels it times the code that we make of loops, and with -builds whole compilations through loopcc.
//
// Run it from the checkout, on a quiet machine:
//
//	go run ./test/bench [flags]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
)

const module = "github.com/loopopt/loopopt"

// A pipeline is a -passes value that both tools accept, and the stages that it is timed on.
type pipeline struct {
	name, passes string
	stages       []string
}

func pipelines() []pipeline {
	const (
		clean    = "instsimplify,simplifycfg,dce"
		unroll   = "loop-unroll<O3;partial;runtime>"
		unswitch = "simple-loop-unswitch<nontrivial>"
	)
	ssa := []string{workload.SSA, workload.SSADebug}
	return []pipeline{
		{"copy", "verify", ssa},
		{"unroll-full", "function(loop(loop-unroll-full))", ssa},
		{"unroll", "function(" + unroll + ")", ssa},
		{"unswitch", "function(loop-mssa(" + unswitch + "))", ssa},
		{"inline", "cgscc(inline)", ssa},
		{"partial", "partial-inliner", ssa},
		{"all", "function(mem2reg," + clean + "),cgscc(inline,function(mem2reg," + clean + "))," +
			"function(loop-mssa(loop-rotate,licm," + unswitch + ")," + unroll + "," + clean + "),globaldce", []string{workload.Raw}},
		{"O3", "default<O3>", []string{workload.Raw}},
	}
}

// settings holds the command line.
type settings struct {
	pipelines, programs, stages, formats, jobs []string
	runs                                       int
	opt                                        string
	executed, kernels, builds                  bool
	suites                                     []string
	cpu                                        string
}

// choiceFlag defines a flag that narrows all to a comma-separated subset.
func choiceFlag(chosen *[]string, name string, all ...string) {
	*chosen = all
	flag.Func(name, "a comma-separated `list` out of "+strings.Join(all, ",")+" (default: each)", func(value string) error {
		*chosen = strings.Split(value, ",")
		for _, item := range *chosen {
			if !slices.Contains(all, item) {
				return fmt.Errorf("%q is not one of %s", item, strings.Join(all, ", "))
			}
		}
		return nil
	})
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags(programs []string) (settings, error) {
	var s settings
	var names []string
	for _, p := range pipelines() {
		names = append(names, p.name)
	}
	choiceFlag(&s.pipelines, "pipelines", names...)
	choiceFlag(&s.programs, "programs", programs...)
	flag.BoolFunc(large, "measure one module of copies of the programs instead", func(string) error {
		s.programs = []string{large}
		return nil
	})
	choiceFlag(&s.stages, "stages", workload.Raw, workload.SSA, workload.SSADebug)
	choiceFlag(&s.formats, "formats", workload.Text, workload.Bitcode)
	jobs := flag.String("j", "1,all", "our opt's worker counts, a comma-separated `list` of numbers and \"all\"")
	flag.IntVar(&s.runs, "runs", 3, "runs of each command; the median counts")
	flag.StringVar(&s.opt, "opt", "", "time this `binary` instead of building cmd/opt")
	flag.BoolVar(&s.executed, "executed", false, "instead of timing, count the instructions that the optimised programs execute")
	flag.BoolVar(&s.kernels, "kernels", false, "instead, time the loop kernels beside clang, Polly, GCC and OpenBLAS")
	choiceFlag(&s.suites, "suites", suites...)
	flag.StringVar(&s.cpu, "march", "native", "the `processor` to compile the kernels for")
	flag.BoolVar(&s.builds, "builds", false, "instead, time whole compilations in both modes of loopcc, beside clang's")
	flag.Parse()
	s.jobs = strings.Split(*jobs, ",")
	for _, j := range s.jobs {
		if n, _ := strconv.Atoi(j); n < 1 && j != "all" {
			return s, fmt.Errorf("-j: %q is neither a positive number nor \"all\"", j)
		}
	}
	if s.runs < 1 {
		return s, errors.New("-runs must be at least 1")
	}
	if flag.NArg() > 0 {
		return s, fmt.Errorf("unexpected argument %q: see -help", flag.Arg(0))
	}
	return s, nil
}

func run(ctx context.Context) (err error) {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("run this inside the checkout of %s: %w", module, err)
	}
	tests := filepath.Join(strings.TrimSpace(string(root)), "test")
	corpus, err := workload.Open(filepath.Join(tests, "programs"))
	if err != nil {
		return err
	}
	s, err := parseFlags(corpus.Names())
	if err != nil {
		return err
	}
	llvmOpt, err := llvmtools.Find("opt")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "loopopt-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if s.opt == "" {
		s.opt = filepath.Join(scratch, "opt.exe") // Windows needs the suffix, and others ignore it
		if _, err := execute(ctx, "go", "build", "-o", s.opt, module+"/cmd/opt"); err != nil {
			return err
		}
	}
	b := &benchmark{settings: s, corpus: corpus, llvmOpt: llvmOpt, scratch: scratch}
	if s.kernels || s.builds {
		b.kernelRoot = filepath.Join(tests, "bench", "kernels")
		return b.programTables(ctx)
	}
	if s.executed {
		return b.executedTable(ctx, os.Stdout)
	}
	fmt.Printf("%s/%s, %d cores; medians of %d runs; ratios are LLVM's cost over ours, so above 1 is better\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.runs)
	return b.run(ctx, os.Stdout)
}

// programTables serves -kernels and -builds.
func (b *benchmark) programTables(ctx context.Context) error {
	b.loopcc = filepath.Join(b.scratch, "loopcc.exe")
	if _, err := execute(ctx, "go", "build", "-o", b.loopcc, module+"/cmd/loopcc"); err != nil {
		return err
	}
	if b.kernels {
		if err := b.kernelTables(ctx, os.Stdout); err != nil {
			return err
		}
	}
	if b.builds {
		return b.buildTable(ctx, os.Stdout)
	}
	return nil
}
