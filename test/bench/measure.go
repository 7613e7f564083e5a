package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A cost is what one process used, or the ratio of two such.
type cost struct {
	wall, cpu float64 // seconds
	peak      float64 // bytes; NaN where the system does not tell
}

// execute runs a command to its end and measures it.
func execute(ctx context.Context, name string, args ...string) (cost, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, strings.TrimSpace(string(output)))
	}
	if bytes.Contains(output, []byte("loopcc: warning: ")) { // it has gone on without our passes
		return cost{}, fmt.Errorf("%s: %.2000s", cmd, output)
	}
	state := cmd.ProcessState
	return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakBytes(state)}, nil
}

func (c cost) over(other cost) cost {
	return cost{c.wall / other.wall, c.cpu / other.cpu, c.peak / other.peak}
}

// serialShare returns the share of the CPU time that, by Amdahl's law, ran on one of so many cores.
func (c cost) serialShare(cores int) float64 {
	return (float64(cores)*c.wall - c.cpu) / float64(cores-1) / c.cpu
}

// summarise applies a statistic to each kind of cost.
func summarise(costs []cost, statistic func([]float64) float64) cost {
	var wall, cpu, peak []float64
	for _, c := range costs {
		wall, cpu, peak = append(wall, c.wall), append(cpu, c.cpu), append(peak, c.peak)
	}
	return cost{statistic(wall), statistic(cpu), statistic(peak)}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
