package reduce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/reduce/internal/process"
)

// Script is a [Test] that is a program, as llvm-reduce takes it.
type Script struct {
	// Command is the program with its arguments. The name of a file with the module is added.
	Command []string
	// Bitcode makes that file bitcode, and not text.
	Bitcode bool
}

// Test runs the script. Exit status 0 means that the module is interesting.
func (s Script) Test(ctx context.Context, m *ir.Module) (interesting bool, err error) {
	err = inFolder(func(dir folder) error {
		name := "in.ll"
		if s.Bitcode {
			name = "in.bc"
		}
		file, err := dir.write(name, m)
		if err != nil {
			return err
		}
		status, _, err := dir.run(ctx, process.Command{Words: words(s.Command, file)})
		interesting = status == 0 && err == nil
		return err
	})
	return interesting, err
}

// OptCommand is an [Optimizer] that is a program with its arguments, such as LLVM's opt.
// It is called as PROGRAM ARGUMENTS -S -passes=PIPELINE FILE -o FILE.
type OptCommand []string

// preset matches the names that LLVM has for whole pipelines.
var preset = regexp.MustCompile(`(default|lto|pre-link)<`)

// Expand implements [Optimizer]. It tries the pipeline on an empty module, where a plain error means
// a bad command line, and asks for -print-pipeline-passes only if there is a preset.
func (c OptCommand) Expand(ctx context.Context, passes string) (string, error) {
	err := inFolder(func(dir folder) error {
		file, err := dir.write("empty.ll", ir.NewModule(ir.NewContext(), "empty"))
		if err != nil {
			return err
		}
		command := process.Command{Words: words(c, "-S", "-passes="+passes, file, "-o", dir.path("out.ll"))}
		status, stderr, err := dir.run(ctx, command)
		if err == nil && status == 1 {
			return fmt.Errorf("%s fails even on an empty module: %s", c[0], stderr)
		}
		if err != nil || !preset.MatchString(passes) {
			return err
		}
		var printed bytes.Buffer
		command.Words, command.Stdout = words(c, "-disable-output", "-passes="+passes, "-print-pipeline-passes", file), &printed
		if status, _, err = dir.run(ctx, command); status == 0 && printed.Len() > 0 {
			passes = firstLine(printed.String())
		}
		return err
	})
	return passes, err
}

// Optimize implements [Optimizer].
func (c OptCommand) Optimize(ctx context.Context, m *ir.Module, passes string) (optimised *ir.Module, err error) {
	err = inFolder(func(dir folder) error {
		in, err := dir.write("in.ll", m)
		if err != nil {
			return err
		}
		if err := dir.runTool(ctx, words(c, "-S", "-passes="+passes, in, "-o", dir.path("out.ll"))); err != nil {
			return err
		}
		source := irfile.Source{Name: m.Name, Jobs: 1}
		if source.Data, err = os.ReadFile(dir.path("out.ll")); err != nil {
			return &Failure{Kind: InvalidIR, Signature: "no output", Detail: c[0] + " reported success and wrote no output"}
		}
		if optimised, err = source.Parse(); err != nil {
			failure := &Failure{Kind: InvalidIR, Detail: err.Error()}
			if syntax, ok := errors.AsType[*text.Error](err); ok {
				failure.Signature = generalise(syntax.Message)
			}
			return failure
		}
		optimised.SourceFilename = m.SourceFilename // which may have become the temporary file's name
		return checkOutput(optimised)
	})
	if err != nil {
		return nil, err
	}
	return optimised, nil
}

func words(command []string, more ...string) []string { return slices.Concat(command, more) }

// folder holds the files of one run.
type folder string

// inFolder calls work with a new temporary folder, and removes that.
func inFolder(work func(folder) error) error {
	dir, err := os.MkdirTemp("", "bugpoint-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a file that stays does not spoil the trial
	return work(folder(dir))
}

func (dir folder) path(name string) string { return filepath.Join(string(dir), name) }

// write stores a module in the format that the name stands for, and returns the path.
func (dir folder) write(name string, m *ir.Module) (string, error) {
	var data bytes.Buffer
	if err := irfile.Write(&data, m, irfile.FormatFor(name), 1); err != nil {
		return "", err
	}
	return dir.path(name), os.WriteFile(dir.path(name), data.Bytes(), 0o666)
}

// run runs a command whose own temporary files go to the folder too. In what it wrote to standard
// error, the folder's name is left out.
func (dir folder) run(ctx context.Context, c process.Command) (status int, stderr string, err error) {
	var messages excerpt
	c.Stderr = &messages
	// A crashing LLVM tool would spend seconds on naming its frames.
	c.Env = []string{"TMPDIR=" + string(dir), "TMP=" + string(dir), "LLVM_DISABLE_SYMBOLIZATION=1"}
	if status, err = c.Run(ctx); err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot run %s: %w", strings.Join(c.Words[:min(1, len(c.Words))], ""), err)
	}
	return status, strings.TrimSpace(strings.ReplaceAll(messages.String(), string(dir)+string(filepath.Separator), "")), err
}

// runTool runs a command that should succeed, and returns a failure if it does not.
func (dir folder) runTool(ctx context.Context, command []string) error {
	status, stderr, err := dir.run(ctx, process.Command{Words: command})
	if err != nil || status == 0 {
		return err
	}
	failure := &Failure{
		Kind:      Crash,
		Signature: fmt.Sprintf("%s\n%s", describeStatus(status), crashSignature(stderr)),
		Detail:    strings.TrimSpace(fmt.Sprintf("%s ended with %s\n%s", command[0], describeStatus(status), stderr)),
	}
	if isBrokenModule(stderr) {
		failure.Kind = InvalidIR
	}
	return failure
}

func describeStatus(status int) string {
	const signals = 64
	if signal := status - process.SignalBase; signal > 0 && signal <= signals {
		return fmt.Sprintf("exit status %d (signal %d)", status, signal)
	}
	return fmt.Sprintf("exit status %d", status)
}

// excerpt keeps the start and the end of a stream of any length.
type excerpt struct{ head, tail []byte }

const excerptSize = 1 << 16

func (e *excerpt) Write(p []byte) (int, error) {
	n := min(len(p), excerptSize-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) > 2*excerptSize {
		e.tail = slices.Clone(e.tail[len(e.tail)-excerptSize:])
	}
	return len(p), nil
}

func (e *excerpt) String() string { return string(e.head) + string(e.tail) }
