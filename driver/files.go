package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/loopopt/loopopt/driver/internal/memory"
	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
)

// source reads the input file.
func (s *session) source() (source *irfile.Source, err error) {
	f := &s.flags
	source = &irfile.Source{Name: cmp.Or(f.input, "<stdin>"), Jobs: f.jobs, Triple: f.triple, DataLayout: f.dataLayout}
	source.Data, err = s.readInput()
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", source.Name, err)
	}
	return source, nil
}

func (s *session) parse(source *irfile.Source) (*ir.Module, error) {
	if !s.ownsProcess {
		return source.Parse()
	}
	parsed := memory.Tune(source.TextSize(), s.flags.hasPreset())
	m, err := source.Parse()
	parsed(err == nil && m.NamedNodes("llvm.dbg.cu") != nil)
	return m, err
}

func (s *session) readInput() ([]byte, error) {
	in := s.Stdin
	if s.flags.input != "" {
		file, err := os.Open(s.path(s.flags.input))
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // nothing was written
		in = file
	} else if file, ok := in.(*os.File); ok && cli.Columns(file) > 0 {
		s.say("reading IR from the terminal; end it with Ctrl-D, or see opt -help")
	}
	if s.ownsProcess {
		return memory.ReadAll(in, s.flags.hasPreset())
	}
	return io.ReadAll(in)
}

func (f *flags) hasPreset() bool {
	return strings.Contains(f.passes, "default<") || strings.Contains(f.passes, "ahead<")
}

func (f *flags) writesFile() bool { return !f.noOutput && f.output != "" && f.output != "-" }

func (f *flags) format() irfile.Format {
	if f.text {
		return irfile.Text
	}
	return irfile.FormatFor(f.output)
}

// writeTo fills the named file, or standard output for "" and "-".
func (s *session) writeTo(ctx context.Context, name string, fill func(io.Writer) error) error {
	switch {
	case name == "" || name == "-":
	case s.isInput(name):
		return safefile.WriteOver(ctx, s.path(name), fill)
	default:
		return safefile.Write(ctx, s.path(name), fill)
	}
	if err := fill(s.Stdout); err != nil {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return nil
}

func (s *session) write(ctx context.Context, m *ir.Module, w *watch) error {
	f := &s.flags
	if f.noOutput {
		return nil
	}
	if !f.writesFile() && cli.Columns(s.Stdout) > 0 {
		w.progress.Stop()
		if f.format() == irfile.Bitcode && !f.force {
			s.say("warning: not writing bitcode to a terminal; use -S for text, -o for a file, or -f to force it")
			return nil
		}
	}
	return s.writeTo(ctx, f.output, func(out io.Writer) error { return irfile.Write(out, m, f.format(), f.jobs) })
}
