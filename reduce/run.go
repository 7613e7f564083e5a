package reduce

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/reduce/internal/process"
)

// Runner executes a whole program, which it only reads, and returns its exit status. It is called on
// several goroutines at once, and returns soon after ctx ends. The error is a *[Failure] of the kind
// [Miscompilation] if the program has undefined behaviour, [Hang] if it exceeds a limit, and [Crash]
// if the runner cannot handle it. Any other, unless ctx has ended, stops the reduction.
type Runner func(ctx context.Context, m *ir.Module, stdout io.Writer) (status int, err error)

// Input is what a program is given at each run.
type Input struct {
	// Args are the arguments, without the program's name.
	Args  []string
	Stdin []byte
}

// Interpreter returns a runner that uses package interp.
func Interpreter(input Input) Runner {
	return func(ctx context.Context, m *ir.Module, stdout io.Writer) (int, error) {
		status, err := interp.Run(ctx, m, interp.Options{Args: input.Args, Stdin: bytes.NewReader(input.Stdin), Stdout: stdout, Misaligned: func(*interp.Error) {}})
		if err == nil || ctx.Err() != nil {
			return status, ctx.Err()
		}
		failure := &Failure{Kind: Crash, Detail: err.Error()}
		if stop, ok := errors.AsType[*interp.Error](err); ok {
			failure.Kind = map[interp.Cause]Kind{interp.Undefined: Miscompilation, interp.Limit: Hang, interp.Unsupported: Crash}[stop.Cause]
		}
		return 0, failure
	}
}

// RunCommand returns a runner that calls a program such as lli, as COMMAND FILE ARGUMENTS.
// A complaint of lli itself is not taken for the program's behaviour.
func RunCommand(command []string, input Input) Runner {
	return func(ctx context.Context, m *ir.Module, stdout io.Writer) (status int, err error) {
		err = inFolder(func(dir folder) error {
			file, err := dir.write("program.ll", m)
			if err != nil {
				return err
			}
			var stderr string
			status, stderr, err = dir.run(ctx, input.command(words(command, file), stdout))
			if err == nil && status != 0 && isRunnerError(command[0], stderr) {
				return &Failure{Kind: Crash, Detail: stderr}
			}
			return err
		})
		return status, err
	}
}

func (in Input) command(program []string, stdout io.Writer) process.Command {
	return process.Command{Words: words(program, in.Args...), Stdin: bytes.NewReader(in.Stdin), Stdout: stdout}
}

func isRunnerError(runner, stderr string) bool {
	for line := range strings.Lines(stderr) {
		speaker, message, _ := strings.Cut(line, ": ")
		isRunner := filepath.Base(speaker) == filepath.Base(runner) || filepath.Base(speaker) == "lli"
		if isRunner && strings.Contains(message, "error: ") || speaker == "JIT session error" || speaker == "LLVM ERROR" {
			return true
		}
	}
	return false
}

// behaviour is what one run of a program did.
type behaviour struct {
	status int
	output digest
	start  string // of the output
	took   time.Duration
	// failure is why it did not get to an exit status, as a [Runner] reports it.
	failure *Failure
}

// observe runs a program under a time limit.
func (s *session) observe(limit time.Duration, run func(ctx context.Context, stdout io.Writer) (int, error)) (b behaviour) {
	hash, began := sha256.New(), time.Now()
	var output excerpt
	b.failure = s.limited(limit, func(ctx context.Context) (err error) {
		b.status, err = run(ctx, io.MultiWriter(hash, &output))
		return err
	})
	b.output, b.start, b.took = digest(hash.Sum(nil)), string(output.head), time.Since(began)
	return b
}

// differenceFrom says how b departs from the reference, or returns "".
func (b behaviour) differenceFrom(reference behaviour) string {
	switch {
	case b.failure != nil:
		return "the program does not finish: " + b.failure.Detail
	case b.status != reference.status:
		return fmt.Sprintf("the program ends with %s instead of %s", describeStatus(b.status), describeStatus(reference.status))
	case b.output == reference.output:
		return ""
	}
	got, want := append(strings.SplitAfter(b.start, "\n"), ""), append(strings.SplitAfter(reference.start, "\n"), "")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("line %d of the output is %.200q instead of %.200q", i+1, got[i], want[i])
		}
	}
	return fmt.Sprintf("the output differs after its first %d bytes", excerptSize)
}
