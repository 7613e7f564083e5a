package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/loopopt/loopopt/internal/testkit/workload"
)

// buildTable prints what a whole compilation of each C and C++ program costs with clang -O3 and in both
// modes of loopcc, and how many instructions the programs then execute.
func (b *benchmark) buildTable(ctx context.Context, w io.Writer) error {
	t := toolchain{llvm: filepath.Dir(b.llvmOpt)}
	clang := t.tool("clang")
	compilers := [][]string{{clang}, {b.loopcc, clang}, {b.loopcc, "--alone", clang}}
	fmt.Fprintln(w, "\nOne compilation at -O3, and the instructions executed; our columns are relative to clang's, so below 1 is better")
	printHead(w, "program", []string{"clang time", "loopcc", "--alone", "clang executes", "loopcc", "--alone"})
	var timeRatios, countRatios [3][]float64
	for _, name := range b.programs {
		source := b.corpus.Source(name)
		if source == "" || isRust(source) {
			continue
		}
		var times, counts [3]float64
		var outputs [3][]byte
		program := filepath.Join(b.scratch, name)
		for i, compiler := range compilers {
			arguments := append([]string{"-w", "-O3", "-c", source, "-o", program + ".o"}, workload.IncludeFlags...)
			c, err := execute(ctx, compiler[0], append(compiler[1:], arguments...)...)
			if err != nil {
				return err
			}
			if err := t.link(ctx, program, false); err != nil {
				return err
			}
			if counts[i], outputs[i], err = b.countInstructions(ctx, program); err != nil {
				return err
			}
			if !bytes.Equal(outputs[i], outputs[0]) {
				return fmt.Errorf("%s prints something else when built by %s", name, compiler)
			}
			times[i] = c.wall
			timeRatios[i] = append(timeRatios[i], times[i]/times[0])
			countRatios[i] = append(countRatios[i], counts[i]/counts[0])
		}
		printRow(w, name, []string{
			number("%.1f s", times[0]), number("%.2fx", times[1]/times[0]), number("%.2fx", times[2]/times[0]),
			number("%.1f M", counts[0]/1e6), number("%.3fx", counts[1]/counts[0]), number("%.3fx", counts[2]/counts[0]),
		})
	}
	printRow(w, "geometric mean", []string{
		"", number("%.2fx", geometricMean(timeRatios[1])), number("%.2fx", geometricMean(timeRatios[2])),
		"", number("%.3fx", geometricMean(countRatios[1])), number("%.3fx", geometricMean(countRatios[2])),
	})
	return nil
}
