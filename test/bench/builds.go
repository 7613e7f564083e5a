package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/loopopt/loopopt/internal/testkit/workload"
)

// A build is one way to compile a program, and what that comes to.
type build struct {
	compiler []string
	costs    []cost
	executed float64
}

// buildTable prints what a whole compilation of each C and C++ program costs with clang -O3 and in both
// modes of loopcc, and how many instructions the programs then execute.
func (b *benchmark) buildTable(ctx context.Context, w io.Writer) error {
	fmt.Fprintf(w, "\nCPU time of whole compilations at -O3 (medians of %d runs), and the instructions that the programs execute; "+
		"our columns are relative to clang's, so below 1 is better\n", b.runs)
	printHead(w, "program", []string{"clang time", "loopcc", "--alone", "clang executes", "loopcc", "--alone"})
	var times, counts [2][]float64
	for _, name := range b.programs {
		source := b.corpus.Source(name)
		if source == "" || isRust(source) {
			continue
		}
		builds, err := b.buildEachWay(ctx, source)
		if err != nil {
			return err
		}
		seconds := summarise(builds[0].costs, median).cpu
		timeCells, countCells := []string{number("%.1f s", seconds)}, []string{number("%.1f M", builds[0].executed/1e6)}
		for i, ours := range builds[1:] {
			time, count := summarise(ours.costs, median).cpu/seconds, ours.executed/builds[0].executed
			times[i], counts[i] = append(times[i], time), append(counts[i], count)
			timeCells, countCells = append(timeCells, number("%.2fx", time)), append(countCells, number("%.3fx", count))
		}
		printRow(w, name, append(timeCells, countCells...))
	}
	printRow(w, "geometric mean", []string{
		"", number("%.2fx", geometricMean(times[0])), number("%.2fx", geometricMean(times[1])),
		"", number("%.3fx", geometricMean(counts[0])), number("%.3fx", geometricMean(counts[1])),
	})
	return nil
}

// buildEachWay compiles a source with clang, loopcc and loopcc --alone in turn. The programs must print the same.
func (b *benchmark) buildEachWay(ctx context.Context, source string) ([]*build, error) {
	t := toolchain{llvm: filepath.Dir(b.llvmOpt)}
	clang, program := t.tool("clang"), filepath.Join(b.scratch, "program")
	builds := []*build{{compiler: []string{clang}}, {compiler: []string{b.loopcc, clang}}, {compiler: []string{b.loopcc, "--alone", clang}}}
	var want []byte
	for run := range b.runs {
		for i, way := range builds {
			command := slices.Concat(way.compiler, workload.IncludeFlags, []string{"-w", "-O3", "-c", source, "-o", program + ".o"})
			c, err := execute(ctx, command[0], command[1:]...)
			if err != nil {
				return nil, err
			}
			way.costs = append(way.costs, c)
			if run > 0 {
				continue
			}
			if err := t.link(ctx, program, false); err != nil {
				return nil, err
			}
			var output []byte
			if way.executed, output, err = b.countInstructions(ctx, program); err != nil {
				return nil, err
			}
			if i == 0 {
				want = output
			} else if !bytes.Equal(output, want) {
				return nil, fmt.Errorf("%s prints something else when built by %s", source, way.compiler)
			}
		}
	}
	return builds, nil
}
