package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/loopopt/loopopt/passmgr"
)

// A contender is one way to build the kernels.
type contender struct {
	name string
	// exact tells that its checksums must be the first contender's. GCC contracts other operations.
	exact bool
	// build is nil for a language that it does not take.
	build, buildRust func(source, program string) error
}

// contenders returns the baseline, our two ways, and the peers.
func (b *benchmark) contenders(ctx context.Context, t toolchain) []contender {
	with := func(compiler ...string) func(string, string) error {
		return func(source, program string) error { return t.compileWith(ctx, compiler, source, program) }
	}
	withRust := func(compiler ...string) func(string, string) error {
		return func(source, program string) error { return t.compileRust(ctx, compiler, source, program) }
	}
	ours := func(source, program string) error {
		optimise := func(in, out string) error { return runAll(ctx, []string{b.opt, "-O3", in, "-o", out}) }
		return t.compileThrough(ctx, optimise, source, program)
	}
	clang := t.tool("clang")
	return []contender{
		{"clang", true, with(clang), withRust("rustc")},
		{"opt -O3", true, ours, ours},
		{"loopcc", true, with(b.loopcc, clang), withRust(b.loopcc, "rustc")},
		{"Polly", false, with(clang, "-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine"), nil},
		{"GCC", false, with("gcc"), nil},
	}
}

// A result holds one kernel's best time for each contender, or NaN.
type result struct {
	kernel string
	best   []float64
}

// gain returns a contender's speed over the baseline's.
func (r result) gain(contender int) float64 { return r.best[0] / r.best[contender] }

// kernelTables prints a table for each suite, a summary, and the products beside OpenBLAS.
func (b *benchmark) kernelTables(ctx context.Context, w io.Writer) error {
	t := toolchain{
		llvm:      filepath.Dir(b.llvmOpt),
		flags:     []string{"-O3", "-march=" + b.cpu},
		rustFlags: []string{"-Copt-level=3", "-Ctarget-cpu=" + b.cpu, "-Ccodegen-units=1"},
	}
	contenders := b.contenders(ctx, t)
	var names []string
	for _, c := range contenders[1:] {
		names = append(names, c.name)
	}
	fmt.Fprintf(w, "Speed over clang -O3 -march=%s (rustc for Rust) on one core; the best of %d runs\n", b.cpu, b.runs)
	results := make([][]result, len(b.suites))
	for i, suite := range b.suites {
		printHead(w, suite, append([]string{"clang ms"}, names...))
		for _, source := range suiteSources(b.kernelRoot, suite) {
			found, err := b.race(ctx, contenders, source)
			if err != nil {
				return err
			}
			for _, r := range found {
				cells := []string{number("%.1f", r.best[0])}
				for c := 1; c < len(contenders); c++ {
					cells = append(cells, number("%.2fx", r.gain(c)))
				}
				printRow(w, r.kernel, cells)
			}
			results[i] = append(results[i], found...)
		}
	}
	printHead(w, "suite", slices.Concat([]string{"kernels"}, names, []string{"least of " + names[0], "least of " + names[1]}))
	for i, suite := range b.suites {
		printRow(w, suite, suiteSummary(results[i], len(contenders)))
	}
	return b.productTable(ctx, w, t, names, slices.Concat(results...))
}

// suiteSummary gives geometric means. A peer counts as the baseline on a language that it does not take.
func suiteSummary(results []result, contenders int) []string {
	cells, least := []string{fmt.Sprint(len(results))}, []string{}
	for c := 1; c < contenders; c++ {
		var gains []float64
		for _, r := range results {
			if gain := r.gain(c); math.IsNaN(gain) {
				gains = append(gains, 1)
			} else {
				gains = append(gains, gain)
			}
		}
		cells = append(cells, number("%.2fx", geometricMean(gains)))
		least = append(least, number("%.2fx", slices.Min(gains)))
	}
	return append(cells, least[:2]...)
}

// race builds a source in every way, and runs the programs in turn.
func (b *benchmark) race(ctx context.Context, contenders []contender, source string) ([]result, error) {
	programs, errs := make([]string, len(contenders)), make([]error, len(contenders))
	passmgr.ForEach(runtime.NumCPU(), len(contenders), func(_, i int) {
		build := contenders[i].build
		if isRust(source) {
			build = contenders[i].buildRust
		}
		if build != nil {
			programs[i] = filepath.Join(b.scratch, fmt.Sprint("kernels", i))
			errs[i] = build(source, programs[i])
		}
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	var baseline []timing
	var results []result
	for range b.runs {
		for i, program := range programs {
			if program == "" {
				continue
			}
			timings, err := runKernels(ctx, program)
			if err != nil {
				return nil, fmt.Errorf("%s by %s: %w", source, contenders[i].name, err)
			}
			if baseline == nil {
				baseline = timings
				for _, t := range timings {
					results = append(results, result{t.kernel, slices.Repeat([]float64{math.NaN()}, len(contenders))})
				}
			}
			if len(timings) != len(baseline) {
				return nil, fmt.Errorf("%s by %s runs other kernels", source, contenders[i].name)
			}
			for k, t := range timings {
				if contenders[i].exact && t.checksum != baseline[k].checksum {
					return nil, fmt.Errorf("%s by %s computes another result", t.kernel, contenders[i].name)
				}
				if best := &results[k].best[i]; math.IsNaN(*best) || t.milliseconds < *best {
					*best = t.milliseconds
				}
			}
		}
	}
	return results, nil
}

// productTable sets the plain matrix products beside a library's.
func (b *benchmark) productTable(ctx context.Context, w io.Writer, t toolchain, names []string, results []result) error {
	program := filepath.Join(b.scratch, "openblas")
	t.linkFlags = []string{"-lopenblas"}
	if err := t.compileWith(ctx, []string{t.tool("clang")}, filepath.Join(b.kernelRoot, "openblas.c"), program); err != nil {
		return err
	}
	library := map[string][]float64{}
	for range b.runs {
		timings, err := runKernels(ctx, program)
		if err != nil {
			return err
		}
		for _, t := range timings {
			library[t.kernel] = append(library[t.kernel], t.milliseconds)
		}
	}
	printHead(w, "product, ms", slices.Concat([]string{"clang"}, names, []string{"OpenBLAS"}))
	for _, r := range results {
		if times := library[r.kernel]; times != nil {
			var cells []string
			for _, milliseconds := range append(r.best, slices.Min(times)) {
				cells = append(cells, number("%.1f", milliseconds))
			}
			printRow(w, r.kernel, cells)
		}
	}
	return nil
}
