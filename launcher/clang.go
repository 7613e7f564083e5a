package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
)

// clangRun is one command of clang's driver.
type clangRun struct {
	*launcher
	command []string
	plan    plan
	// stdin is the source, if that comes from standard input.
	stdin []byte
	// said is what clang has printed so far, and ours what we have to add.
	said transcript
	ours []byte
}

// runClang carries out clang's plan, with our passes inside each compilation.
func (l *launcher) runClang(ctx context.Context, command []string) (err error) {
	words, readable := spelledOut(command)
	if !readable || words.has("-###", "-fdriver-only") || l.makeScratch() != nil {
		return l.become(ctx, command...)
	}
	r := &clangRun{launcher: l, command: command}
	plan, ok := l.ask(ctx, command)
	if !ok || !slices.ContainsFunc(plan.jobs, r.takesPart) {
		return l.become(ctx, command...)
	}
	r.plan = plan
	if slices.ContainsFunc(plan.jobs, func(j job) bool { return j[len(j)-1] == "-" }) {
		if r.stdin, err = io.ReadAll(os.Stdin); err != nil {
			return err
		}
	}
	if wantsColour(words) {
		for i, j := range plan.jobs {
			if j.isCompilation() {
				plan.jobs[i] = slices.Insert(j, 2, colourFlag)
			}
		}
	}
	// These flags make the driver itself write something, which it does not when it only plans.
	needsDriver := words.has("-MJ*", "-gen-cdb-fragment-path", "-fproc-stat-report*", "-time")
	if needsDriver || slices.ContainsFunc(plan.jobs, func(j job) bool { return j.has(wholeRun...) }) {
		return r.afterDriver(ctx)
	}
	return r.insteadOfDriver(ctx)
}

// spelledOut returns the command with the words of its response files, well enough to look for a flag.
// It returns false if one is a pipe, which only clang may read.
func spelledOut(command []string) (words job, readable bool) {
	words = slices.Clone(command)
	for _, word := range command {
		name, isFile := strings.CutPrefix(word, "@")
		info, err := os.Stat(name)
		if !isFile || err != nil {
			continue
		}
		if !info.Mode().IsRegular() {
			return nil, false
		}
		text, _ := os.ReadFile(name) // clang reports a fault
		words = append(words, strings.Fields(strings.ReplaceAll(string(text), `"`, " "))...)
	}
	return words, true
}

// wantsColour reports whether clang would choose colours if it saw our standard error, not a pipe.
func wantsColour(words job) bool {
	refused := words.has("-fno-color-diagnostics", "-fno-diagnostics-color", "-fdiagnostics-color=never")
	terminal := os.Getenv("TERM")
	return !refused && cli.Columns(os.Stderr) > 0 && os.Getenv("NO_COLOR") == "" && terminal != "" && terminal != "dumb"
}

func (r *clangRun) takesPart(j job) bool {
	level := j.level()
	return level != "" && (schedules(level) || r.customised() || r.alone && !j.has(needLLVM...))
}

func (r *clangRun) runJobs(ctx context.Context) (failed job, err error) {
	for _, j := range r.plan.jobs {
		if r.takesPart(j) {
			err = (&compilation{clangRun: r, job: j}).run(ctx)
		} else {
			err = r.runWhole(ctx, j)
		}
		if err != nil {
			return j, err
		}
	}
	return nil, nil
}

// runWhole runs a job as clang planned it.
func (r *clangRun) runWhole(ctx context.Context, j job) error {
	said, err := capture(newChild(ctx, j...), r.stdin)
	r.said.add(said)
	return err
}

func (r *clangRun) insteadOfDriver(ctx context.Context) error {
	r.said.stderr = []byte(r.plan.messages)
	failed, err := r.runJobs(ctx)
	_, isUsage := errors.AsType[usageError](err)
	isSourceError := err == exitError(1) && len(r.plan.jobs) == 1
	if err != nil {
		removeOutput(failed)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil, isUsage, isSourceError:
		r.said.stderr = append(r.said.stderr, r.ours...)
		return errors.Join(r.said.show(), err)
	}
	// What else goes on after a failure, and how that is reported, is for the driver to say.
	if err := attach(newChild(ctx, r.command...), r.stdin); err != nil {
		return err
	}
	r.warnOfFailure(failed)
	return nil
}

// afterDriver lets the driver run and speak as usual, and then replaces its outputs.
func (r *clangRun) afterDriver(ctx context.Context) error {
	first, err := capture(newChild(ctx, r.command...), r.stdin)
	if err != nil {
		return errors.Join(first.show(), err)
	}
	failed, err := r.runJobs(ctx)
	if err != nil {
		removeOutput(failed)
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage || ctx.Err() != nil {
		return err
	}
	if err != nil {
		r.warnOfFailure(failed)
		return attach(newChild(ctx, r.command...), r.stdin)
	}
	if slices.ContainsFunc(r.plan.jobs, func(j job) bool { return j.value("-o") == "-" }) {
		first.stdout = r.said.stdout
	}
	first.stderr = append(first.stderr, r.ours...)
	return first.show()
}

func (r *clangRun) warnOfFailure(failed job) {
	fmt.Fprintf(os.Stderr, "loopcc: warning: %s failed after our passes, so clang has built this alone; to reproduce it: %s\n",
		programName(failed[0]), cli.Quote(slices.Concat([]string{r.self}, r.words(), r.command)...))
}

// removeOutput leaves no stale or partial file for a build tool to take as fresh.
func removeOutput(j job) {
	if path := j.value("-o"); isRegular(path) && path != "-" {
		_ = os.Remove(path) // the failure that led here is reported
	}
}
