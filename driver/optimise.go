package driver

import (
	"context"
	"errors"
	"strings"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/driver/internal/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/nestopt"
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

	if err := s.prepare(m, source.Warn); err != nil {
		return err
	}
	source.Warn = nil // a replay reads it again

	w.phase("running passes")
	m.ReuseErased()
	err = w.run(ctx, pipeline, m)
	if inScript, ok := errors.AsType[nestopt.ScriptError](err); ok {
		return inScript
	}
	if err == nil {
		removeMarks(m)
		err = s.finishScript(ctx)
	}
	if err == nil && s.ownsProcess && w.report == nil && !s.flags.execute.run {
		memory.StopCollecting()
	}
	if err == nil && !s.flags.noVerify && !endsInVerify(pipeline) {
		w.phase("verifying the output")
		var writeErr error
		if !s.canWriteUnverified(w) {
			err = s.verifyOutput(m)
		} else if err, writeErr = s.writeAndVerify(ctx, m); err == nil {
			return writeErr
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

// prepare applies the flags that act on the module before the first pass.
func (s *session) prepare(m *ir.Module, warn func(message string)) error {
	if s.flags.wantsHotness && m.Flag("ProfileSummary") != nil {
		return errors.New("-pass-remarks-with-hotness: the input has a profile, but remarks have no hotness here")
	}
	if err := s.flags.machine.apply(m, warn); err != nil {
		return err
	}
	if err := s.startScript(m); err != nil {
		return err
	}
	alias.Disable(m, s.flags.aliasing.disabled...)
	return s.flags.aim.apply(m)
}

// removeMarks takes out of the module what prepare put there for the passes alone.
func removeMarks(m *ir.Module) {
	alias.EnableAll(m)
	if looppass.HasSelection(m) {
		looppass.Unselect(m)
	}
}

// endsInVerify reports whether the pipeline's last step has just verified the module.
func endsInVerify(pipeline *passmgr.Pipeline) bool {
	return strings.HasSuffix(","+pipeline.String(), ",verify")
}
