package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// brokenOutputError is the verifier's verdict on the result of the whole pipeline.
type brokenOutputError struct{ error }

func (e brokenOutputError) Error() string { return "the pipeline left invalid IR: " + e.error.Error() }

// explain adds to the failure of a pass its stack, and a reproducer with the command that replays it.
func (s *session) explain(ctx context.Context, source *irfile.Source, pipeline *passmgr.Pipeline, err error) error {
	failure, _ := errors.AsType[*passmgr.Error](err)
	if _, broken := err.(brokenOutputError); broken {
		s.flags.verifyEach = true // a second run then finds the pass
	} else if failure == nil || failure.Stack == nil && !failure.Caught {
		return err
	}

	data, passes := source.Data, s.flags.passes
	replayed, executions := s.replay(ctx, source, pipeline, nil)
	if replayed != nil {
		if failure == nil || failure.Step == replayed.Step {
			failure, err = replayed, replayed
		}
		if smaller := s.isolate(ctx, source, pipeline, replayed, executions); smaller != nil {
			data, passes = smaller, replayed.Pipeline
		}
	}
	if failure != nil && failure.Stack != nil {
		err = fmt.Errorf("%w\n%s", err, instrument.PassFrames(failure.Stack))
	}
	path, writeErr := s.saveReproducer(ctx, data)
	if writeErr != nil {
		return errors.Join(err, writeErr)
	}
	return fmt.Errorf("%w\nopt: note: wrote a reproducer; replay it with\n  %s", err, s.replayCommand(passes, path))
}

// replay runs a pipeline on a fresh copy of the source, in silence and on one worker, and counts
// the executions of passes. If before is not nil it sees each, and ends the run by returning false.
func (s *session) replay(ctx context.Context, source *irfile.Source, pipeline *passmgr.Pipeline,
	before func(number int, x passmgr.Execution) bool,
) (failure *passmgr.Error, executions int) {
	m, err := source.Parse()
	if err != nil || !s.flags.noVerify && source.Verify(m) != nil || s.prepare(m, func(string) {}) != nil {
		return nil, 0
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	config := s.checks()
	s.flags.execute.addChecker(ctx, &config)
	config.Instruments = append(config.Instruments, passmgr.Instrument{
		Serial: true,
		Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
			if executions++; before != nil && !before(executions, x) {
				stop()
			}
			return nil
		},
	})
	failure, _ = errors.AsType[*passmgr.Error](pipeline.Run(ctx, m, config))
	return failure, executions
}

// isolate returns the module as the failing pass found it, if that pass alone fails on it.
// Where it can, it drops the bodies of the other functions.
func (s *session) isolate(ctx context.Context, source *irfile.Source, pipeline *passmgr.Pipeline, failure *passmgr.Error, failing int) []byte {
	var candidates [][]byte
	_, _ = s.replay(ctx, source, pipeline, func(number int, x passmgr.Execution) bool {
		if number < failing {
			return true
		}
		if x.Level() == "loop" {
			failure.Unit = x.Unit.String() // afterwards, a numbered header has another number or none
		}
		m := x.Context.Module()
		whole := printed(m)
		keepOnly(m, x.Unit.Functions())
		candidates = [][]byte{printed(m), whole}
		return false
	})
	alone, err := s.registry.Parse(failure.Pipeline, s.options)
	if err != nil {
		return nil
	}
	// The numbers of executions are those of the whole pipeline, and the snapshots hold what prepare has marked.
	f := &s.flags
	bisect, aim, machine, aliasing := f.bisect, f.aim, f.machine, f.aliasing
	f.bisect, f.aim, f.machine, f.aliasing = nil, aimFlags{}, machineFlags{}, aliasFlags{}
	for _, data := range candidates {
		again, _ := s.replay(ctx, &irfile.Source{Name: source.Name, Data: data, Jobs: source.Jobs}, alone, nil)
		if again != nil && again.Pass == failure.Pass && again.Caught == failure.Caught {
			return data
		}
	}
	f.bisect, f.aim, f.machine, f.aliasing = bisect, aim, machine, aliasing
	return nil
}

func printed(m *ir.Module) []byte {
	var b bytes.Buffer
	_ = irfile.Write(&b, m, irfile.Text, 1) // a copy that is cut short does not replay, and is dropped
	return b.Bytes()
}

// keepOnly turns all other definitions into declarations.
func keepOnly(m *ir.Module, functions []*ir.Function) {
	keep := map[*ir.Function]bool{}
	for _, f := range functions {
		keep[f] = true
	}
	for alias := range m.Aliases() {
		if f, ok := alias.Aliasee.(*ir.Function); ok {
			keep[f] = true
		}
	}
	for f := range m.Functions() {
		if keep[f] || f.IsDeclaration() {
			continue
		}
		f.DeleteBody()
		f.Linkage, f.Comdat, f.Personality = ir.LinkageExternal, nil, nil
		f.SetMetadata("dbg", nil)
		f.SetMetadata("prof", nil)
	}
}

func (s *session) saveReproducer(ctx context.Context, data []byte) (path string, err error) {
	if path = s.flags.reproducer; path == "" {
		f, err := os.CreateTemp("", "opt-reproducer-*.ll")
		if err != nil {
			return "", err
		}
		path = f.Name()
		_ = f.Close() // it only reserves the name
	}
	return path, safefile.WriteBytes(ctx, s.path(path), data)
}

func (s *session) replayCommand(passes, path string) string {
	f := &s.flags
	words := []string{"-disable-output", "-passes=" + passes}
	for _, name := range slices.Sorted(maps.Keys(s.options)) {
		words = append(words, "-"+name+"="+s.options[name])
	}
	words = append(words, f.execute.replayWords()...)
	words = slices.Concat(words, f.aim.replayWords(), f.machine.replayWords(), f.aliasing.replayWords(), f.schedule.replayWords())
	if f.verifyEach {
		words = append(words, "-verify-each")
	}
	for i, arg := range s.Args {
		name, _, hasValue := cli.Split(arg)
		switch name {
		case "verify-dom-info", "verify-loop-info", "verify-loop-lcssa", "verify-scev", "disable-verify":
			words = append(words, arg)
		case "opt-bisect", "opt-bisect-limit", "opt-disable", "mtriple", "data-layout":
			if f.bisect == nil && strings.HasPrefix(name, "opt-bisect") {
				continue
			}
			if words = append(words, arg); !hasValue {
				words = append(words, s.Args[i+1])
			}
		}
	}
	return s.program() + " " + cli.Quote(append(words, path)...)
}

// program is how the user called this command, quoted, with the plugins that it loaded.
func (s *session) program() string {
	if !s.ownsProcess {
		return "opt"
	}
	if outer := os.Getenv(pluginhost.CallerVariable); outer != "" {
		return outer
	}
	return cli.Quote(os.Args[0])
}
