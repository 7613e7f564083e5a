package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
)

// executedTable prints how many instructions the programs execute after our pipelines and after LLVM's.
func (b *benchmark) executedTable(ctx context.Context, w io.Writer) error {
	all := pipelines()[slices.IndexFunc(pipelines(), func(p pipeline) bool { return p.name == "all" })].passes
	runs := [][2]string{{b.llvmOpt, all}, {b.opt, all}, {b.llvmOpt, "default<O3>"}, {b.opt, "default<O3>"}}
	printHead(w, "program", []string{"LLVM all", "our all", "LLVM -O3", "our -O3"})
	var same, best []float64
	for _, program := range b.programs {
		var counts [4]float64
		var outputs [4][]byte
		for i, run := range runs {
			executable, err := b.build(ctx, program, run[0], run[1])
			if err != nil {
				return err
			}
			if counts[i], outputs[i], err = b.countInstructions(ctx, executable); err != nil {
				return err
			}
			if !bytes.Equal(outputs[i], outputs[0]) {
				return fmt.Errorf("%s prints something else after %s -passes=%s", program, run[0], run[1])
			}
		}
		same, best = append(same, counts[1]/counts[0]), append(best, counts[3]/counts[2])
		printRow(w, program, []string{
			number("%.1f M", counts[0]/1e6), number("%.3fx", counts[1]/counts[0]), number("%.1f M", counts[2]/1e6), number("%.3fx", counts[3]/counts[2]),
		})
	}
	printRow(w, "geometric mean", []string{"", number("%.3fx", geometricMean(same)), "", number("%.3fx", geometricMean(best))})
	return nil
}

// build optimises a program, and makes an executable of it with LLVM's back end alone.
func (b *benchmark) build(ctx context.Context, program, opt, passes string) (executable string, err error) {
	input, err := b.corpus.Module(ctx, program, workload.Raw, workload.Text)
	if err != nil {
		return "", err
	}
	tools, err := llvmtools.BinDir()
	if err != nil {
		return "", err
	}
	listing, err := exec.CommandContext(ctx, opt, "-S", "-passes="+passes, input).Output()
	if err != nil {
		return "", fmt.Errorf("%s on %s: %w", opt, input, err)
	}
	// libstdc++ ships no code for its always_inline members, so those that were not inlined need a body.
	listing = bytes.ReplaceAll(listing, []byte("define available_externally "), []byte("define linkonce_odr "))
	executable = filepath.Join(b.scratch, program)
	if err := os.WriteFile(executable+".ll", listing, 0o666); err != nil {
		return "", err
	}
	if _, err := execute(ctx, filepath.Join(tools, "llc"), "-O2", "-relocation-model=pic", "-filetype=obj", executable+".ll", "-o", executable+".o"); err != nil {
		return "", err
	}
	return executable, toolchain{llvm: tools}.link(ctx, executable, bytes.Contains(listing, []byte("rust_eh_personality")))
}

var instructionCount = regexp.MustCompile(`(?m)^summary: (\d+)`)

func (b *benchmark) countInstructions(ctx context.Context, executable string) (count float64, output []byte, err error) {
	profile := filepath.Join(b.scratch, "profile")
	output, err = exec.CommandContext(ctx, "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file="+profile, executable).Output()
	if err != nil {
		return 0, nil, fmt.Errorf("valgrind %s: %w", executable, err)
	}
	text, err := os.ReadFile(profile)
	match := instructionCount.FindSubmatch(text)
	if match == nil {
		return 0, nil, fmt.Errorf("valgrind gave no count for %s: %v", executable, err)
	}
	count, err = strconv.ParseFloat(string(match[1]), 64)
	return count, output, err
}
