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
	"strings"

	"github.com/loopopt/loopopt/internal/testkit/workload"
)

type benchmark struct {
	settings
	corpus  *workload.Corpus
	llvmOpt string
	// scratch and kernelRoot are folders.
	scratch, kernelRoot string
	loopcc              string

	inputs, failures int
}

// run prints one Markdown table for each pipeline and format. An input that fails is reported in
// its place and does not stop the others.
func (b *benchmark) run(ctx context.Context, w io.Writer) error {
	for _, p := range pipelines() {
		p.stages = slices.DeleteFunc(slices.Clone(p.stages), func(stage string) bool { return !slices.Contains(b.stages, stage) })
		if !slices.Contains(b.pipelines, p.name) || len(p.stages) == 0 {
			continue
		}
		for _, format := range b.formats {
			if err := b.table(ctx, w, p, format); err != nil {
				return err
			}
		}
	}
	switch {
	case b.inputs == 0:
		return errors.New("none of these pipelines runs on these stages")
	case b.failures > 0:
		return fmt.Errorf("%d of %d inputs failed", b.failures, b.inputs)
	}
	return nil
}

func (b *benchmark) table(ctx context.Context, w io.Writer, p pipeline, format string) error {
	fmt.Fprintf(w, "\n%s, %s to %[2]s: -passes='%s'\n", p.name, format, p.passes)
	head := []string{"LLVM s", "LLVM MB"}
	for _, j := range b.jobs {
		head = append(head, "wall j="+j, "CPU j="+j, "mem j="+j)
	}
	everyCore := slices.Index(b.jobs, "all")
	var serial []float64
	if everyCore >= 0 {
		head = append(head, "serial")
	}
	printHead(w, "input", head)
	ratios := make([][]cost, len(b.jobs))
	var failures []error
	for _, program := range b.programs {
		for _, stage := range p.stages {
			b.inputs++
			costs, err := b.measure(ctx, p, program, stage, format)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err != nil {
				failures = append(failures, err)
				printRow(w, program+"."+stage, []string{"failed"})
				continue
			}
			theirs := costs[0]
			cells := []string{number("%.2f", theirs.wall), number("%.0f", theirs.peak/(1<<20))}
			for i, ours := range costs[1:] {
				ratios[i] = append(ratios[i], theirs.over(ours))
				cells = append(cells, ratioCells(theirs.over(ours))...)
			}
			if everyCore >= 0 {
				serial = append(serial, costs[1+everyCore].serialShare(runtime.NumCPU()))
				cells = append(cells, number("%.0f%%", 100*serial[len(serial)-1]))
			}
			printRow(w, program+"."+stage, cells)
		}
	}
	means := []string{"", ""}
	for _, column := range ratios {
		means = append(means, ratioCells(summarise(column, geometricMean))...)
	}
	if len(serial) > 0 {
		means = append(means, number("%.0f%%", 100*median(serial)))
	}
	printRow(w, "geometric mean", means)
	for _, err := range failures {
		fmt.Fprintf(w, "\n%v\n", err)
	}
	b.failures += len(failures)
	return nil
}

// measure returns the median cost of LLVM's opt, then of ours at each worker count.
// The commands take turns, so that a drift in the machine's speed falls on all alike.
func (b *benchmark) measure(ctx context.Context, p pipeline, program, stage, format string) ([]cost, error) {
	input, err := b.input(ctx, program, stage, format)
	if err != nil {
		return nil, err
	}
	args := []string{"-passes=" + p.passes, input, "-o", filepath.Join(b.scratch, "out")}
	if format == workload.Text {
		args = append(args, "-S")
	}
	commands := [][]string{append([]string{b.llvmOpt}, args...)}
	for _, j := range b.jobs {
		command := append([]string{b.opt}, args...)
		if j != "all" {
			command = append(command, "-j="+j)
		}
		commands = append(commands, command)
	}
	samples := make([][]cost, len(commands))
	for range b.runs {
		for i, command := range commands {
			c, err := execute(ctx, command[0], command[1:]...)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	medians := make([]cost, len(commands))
	for i := range samples {
		medians[i] = summarise(samples[i], median)
	}
	return medians, nil
}

func ratioCells(ratio cost) []string {
	return []string{number("%.2fx", ratio.wall), number("%.2fx", ratio.cpu), number("%.2fx", ratio.peak)}
}

func number(format string, value float64) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return "n/a"
	}
	return fmt.Sprintf(format, value)
}

// printHead starts a table.
func printHead(w io.Writer, name string, cells []string) {
	fmt.Fprintln(w)
	printRow(w, name, cells)
	printRow(w, "---", slices.Repeat([]string{"---:"}, len(cells)))
}

func printRow(w io.Writer, name string, cells []string) {
	var row strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&row, " %10s |", cell)
	}
	fmt.Fprintf(w, "| %-18s |%s\n", name, row.String())
}
