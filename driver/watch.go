package driver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loopopt/loopopt/driver/internal/report"
	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// progressDelay is how long a run lasts before it shows progress.
const progressDelay = time.Second

// watch holds what the flags ask to see of one run. Parts that are not asked for are nil.
type watch struct {
	*session
	progress  *instrument.Progress
	timer     *instrument.Timer
	stopPhase func()
	stats     instrument.Stats
	report    *report.Recorder
	yaml      bytes.Buffer
	yamlErr   error
}

func (s *session) newWatch() *watch {
	w := &watch{session: s, stopPhase: func() {}}
	if columns := cli.Columns(s.Stderr); columns > 0 {
		w.progress = instrument.NewProgress("opt", s.Stderr, columns, progressDelay)
		s.Stderr = w.progress
	}
	if s.flags.timePasses {
		w.timer = instrument.NewTimer()
	}
	return w
}

func (w *watch) phase(name string) {
	w.stopPhase()
	w.stopPhase = w.timer.Phase(name)
	w.progress.Phase(name)
}

// close removes the status line and prints the summaries.
func (w *watch) close() {
	w.stopPhase()
	w.progress.Stop()
	summary := ""
	if w.stats != nil {
		summary += w.stats.String()
	}
	if w.timer != nil {
		summary += w.timer.String()
	}
	if summary != "" {
		_, _ = io.WriteString(w.Stderr, summary) // there is nowhere left to report a failure
	}
}

// checks returns the part of the configuration that decides whether a run fails.
func (s *session) checks() passmgr.Config {
	f := &s.flags
	config := passmgr.Config{Jobs: f.jobs, VerifyEach: f.verifyEach, VerifyAnalyses: f.verifyAnalyses}
	if f.aim.isSet() {
		config.Instruments = append(config.Instruments, f.aim.instrument())
	}
	if f.bisect != nil {
		config.Instruments = append(config.Instruments, instrument.Bisect(f.bisect))
	}
	if f.disabled != nil {
		config.Instruments = append(config.Instruments, instrument.Disable(f.disabled))
	}
	return config
}

func (w *watch) run(ctx context.Context, pipeline *passmgr.Pipeline, m *ir.Module) error {
	f, config := &w.flags, w.checks()
	w.checkFunctionFilter(m)
	checker := f.execute.addChecker(ctx, &config)
	flush := func() error { return nil }
	config.Out = w.Stderr
	// A user who follows a pass to its hang or its crash needs each line at once.
	if w.progress == nil && f.debugPassManager == "" && f.bisect == nil && !f.dumps.Any() {
		buffered := bufio.NewWriter(w.Stderr)
		config.Out, flush = buffered, buffered.Flush
	}
	if f.stats {
		w.stats = instrument.Stats{}
		config.Statistic = w.stats.Add
	}
	add := func(in passmgr.Instrument) { config.Instruments = append(config.Instruments, in) }
	var skipped atomic.Bool
	add(passmgr.Instrument{Skipped: func(passmgr.Execution) { skipped.Store(true) }})
	if w.progress != nil {
		add(w.progress.Instrument())
	}
	if f.debugPassManager != "" {
		add(instrument.Log(f.debugPassManager != "quiet"))
	}
	if f.dumps.Any() {
		add(instrument.Dump(config.Out, m, f.dumps))
	}
	if f.report != "" {
		w.report = report.NewRecorder(m, f.dumps.Functions, w.Dir, f.jobs)
		add(w.report.Instrument())
	}
	if w.timer != nil {
		add(w.timer.Instrument()) // innermost, so that it does not time the others
	}
	w.routeRemarks(&config)

	allOptNone := isAllOptNone(m)
	err := pipeline.Run(ctx, m, config)
	err = cmp.Or(err, flush())
	if checker != nil && err == nil {
		w.say("verify-semantics: %s", checker.Summary())
		if summary := checker.Summary(); f.execute.needsVerdict && summary.Changes > 0 && summary.Inputs == 0 {
			err = errNoVerdict
		}
	}
	if allOptNone && skipped.Load() {
		w.say("note: passes skipped every function, because all are marked optnone; " +
			"compile with 'clang -O0 -Xclang -disable-O0-optnone' or 'clang -O2 -Xclang -disable-llvm-passes'")
	}
	return err
}

// isAllOptNone overlooks the functions that clang -O0 never marks: those that are alwaysinline,
// and its own helpers, such as static initialisers.
func isAllOptNone(m *ir.Module) bool {
	for f := range m.Functions() {
		isHelper := f.HasAttr(ir.AttrNoInline) && (strings.HasPrefix(f.Name(), "__c") || strings.HasPrefix(f.Name(), "_GLOBAL__"))
		if !f.IsDeclaration() && !f.HasAttr(ir.AttrOptNone) && !f.HasAttr(ir.AttrAlwaysInline) && !isHelper {
			return false
		}
	}
	return true
}

// checkFunctionFilter warns of a name in -filter-print-funcs that the input lacks. A pass may yet make it.
func (w *watch) checkFunctionFilter(m *ir.Module) {
	for _, name := range w.flags.dumps.Functions {
		if name == "*" || m.Func(name) != nil {
			continue
		}
		w.say("warning: -filter-print-funcs: %v", noSuchFunction(m, name))
	}
}

func (w *watch) routeRemarks(config *passmgr.Config) {
	f, out := &w.flags, config.Out
	filed := func(pass string) bool {
		return f.remarksFile != "" && (f.remarksFileFilter == nil || f.remarksFileFilter.MatchString(pass))
	}
	config.WantRemark = func(kind passmgr.RemarkKind, pass string) bool {
		return w.report != nil || filed(pass) || f.remarks.Shows(kind, pass)
	}
	config.Remark = func(r passmgr.Remark) {
		if f.remarks.Shows(r.Kind, r.Pass) {
			instrument.ShowRemark(out, r)
		}
		if filed(r.Pass) && w.yamlErr == nil {
			w.yamlErr = instrument.AppendYAML(&w.yaml, r)
		}
		if w.report != nil {
			w.report.Remark(r)
		}
	}
}

// writeFiles writes the remarks and the report of a run that ended with runErr.
func (w *watch) writeFiles(ctx context.Context, m *ir.Module, runErr error) (err error) {
	if w.flags.remarksFile != "" {
		err = w.writeTo(ctx, w.flags.remarksFile, func(out io.Writer) error {
			_, err := w.yaml.WriteTo(out)
			return cmp.Or(w.yamlErr, err)
		})
	}
	if w.report != nil {
		w.phase("writing the report")
		err = errors.Join(err, w.writeTo(ctx, w.flags.report, func(out io.Writer) error {
			return w.report.Write(out, m, w.flags.passes, runErr)
		}))
	}
	return err
}
