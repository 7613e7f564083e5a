package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/memory"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
)

// optimise is the main job: read, verify, run the pipeline, verify, write.
func (s *session) optimise(ctx context.Context, pipeline *passmgr.Pipeline) (err error) {
	if err := s.checkOutputs(); err != nil {
		return err
	}
	stopProfiles, err := s.startProfiles(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopProfiles()) }()

	source, err := s.source()
	if err != nil {
		return err
	}
	w := s.newWatch()
	defer w.close()

	w.phase("reading")
	source.Warn = func(message string) { s.say("warning: %s", message) }
	m, err := s.parse(source)
	if err != nil {
		return err
	}
	if !s.flags.noVerify {
		w.phase("verifying the input")
		if err := source.Verify(m); err != nil {
			return err
		}
	}

	source.Warn = nil // a replay reads it again

	w.phase("running passes")
	m.ReuseErased()
	err = w.run(ctx, pipeline, m)
	if err == nil && !s.flags.noVerify && !endsInVerify(pipeline) {
		w.phase("verifying the output")
		if err = verify.Module(m, verify.Options{Jobs: s.flags.jobs}); err != nil {
			err = brokenOutputError{err}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// The report and the remarks are most wanted when a pass has failed.
	filesErr := w.writeFiles(ctx, m, err)
	if err != nil {
		w.phase("making a reproducer")
		return errors.Join(s.explain(ctx, source, pipeline, err), filesErr)
	}
	if filesErr != nil {
		return filesErr
	}
	if !s.flags.execute.run || s.flags.output != "" {
		w.phase("writing")
		if err := s.write(ctx, m, w); err != nil || !s.flags.execute.run {
			return err
		}
	}
	w.phase("executing")
	w.progress.Stop()
	return s.runMain(ctx, m, s.flags.execute.program)
}

// endsInVerify reports whether the pipeline's last step has just verified the module.
func endsInVerify(pipeline *passmgr.Pipeline) bool {
	return strings.HasSuffix(","+pipeline.String(), ",verify")
}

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
	if s.ownsProcess {
		parsed := memory.Tune(source.TextSize())
		defer parsed()
	}
	return source.Parse()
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
		return memory.ReadAll(in)
	}
	return io.ReadAll(in)
}

func (f *flags) writesFile() bool { return !f.noOutput && f.output != "" && f.output != "-" }

func (f *flags) format() irfile.Format {
	if f.text {
		return irfile.Text
	}
	return irfile.FormatFor(f.output)
}

// checkOutputs refuses at once what would fail after the run.
func (s *session) checkOutputs() error {
	f := &s.flags
	if f.noOutput && f.output != "" {
		s.say("warning: -o is ignored because of -disable-output")
	}
	paths := []string{f.report, f.remarksFile}
	if f.writesFile() {
		paths = append(paths, f.output)
	}
	for _, path := range paths {
		if path == "" || path == "-" {
			continue
		}
		if err := safefile.Check(s.path(path)); err != nil {
			return err
		}
	}
	return nil
}

// writeTo fills the named file, or standard output for "" and "-".
func (s *session) writeTo(ctx context.Context, name string, fill func(io.Writer) error) error {
	if name != "" && name != "-" {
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
