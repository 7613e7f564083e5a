package driver

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
)

func (s *session) verifyOutput(m *ir.Module) error {
	if err := verify.Module(m, verify.Options{Jobs: s.flags.jobs}); err != nil {
		return brokenOutputError{err}
	}
	return nil
}

// canWriteUnverified reports whether the output is all that is left to do, and can be taken back.
func (s *session) canWriteUnverified(w *watch) bool {
	f := &s.flags
	isLast := w.timer == nil && w.report == nil && f.remarksFile == "" && !f.execute.run
	return isLast && parallel.Workers(f.jobs) > 1 && f.writesFile() && f.format() == irfile.Text && safefile.IsAtomic(s.path(f.output))
}

// writeAndVerify does both side by side, and keeps the file only if the module is valid.
func (s *session) writeAndVerify(ctx context.Context, m *ir.Module) (invalid, writeErr error) {
	verdict := sync.OnceValue(func() error { return s.verifyOutput(m) })
	fill := func(out io.Writer) error {
		err := irfile.Write(out, m, irfile.Text, s.flags.jobs)
		return cmp.Or(verdict(), err)
	}
	jobs := []func(){func() { writeErr = s.writeTo(ctx, s.flags.output, fill) }, func() { invalid = verdict() }}
	parallel.For(len(jobs), len(jobs), func(_, i int) { jobs[i]() })
	return invalid, writeErr
}
