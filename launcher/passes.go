package launcher

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/transforms/tentative"
)

// unit is a module as a front end wrote it.
type unit struct {
	bitcode string
	// source names it in messages, and output is what {} stands for.
	source, output string
	// level is O1, O2, O3, Os or Oz.
	level string
	// needsLLVM tells that a flag is carried out by LLVM's middle end.
	needsLLVM bool
	// remarkFilter matches the passes whose remarks are wanted, unless it is empty.
	remarkFilter string
}

// outcome is what our passes made of a unit.
type outcome struct {
	// bitcode is the unit's own unless changed is set.
	bitcode string
	changed bool
	// final tells that only code generation is left to do.
	final   bool
	remarks []remark
	// text is what opt printed, or the warning that it failed.
	text []byte
	// arguments are those of opt, but for its files.
	arguments []string
}

// usageError is a fault in what the user gave to our passes. It fails the build.
type usageError struct{ error }

// schedules reports whether there is an ahead preset for a level.
func schedules(level string) bool { return level == "O2" || level == "O3" }

// customised reports whether passes run of which we do not know what they change.
func (l *launcher) customised() bool {
	return l.choosesPipeline() || l.hasPlugins || l.has(pluginhost.Flag, tentative.KeepAllOption)
}

// lowerOnlyInLLVM are the starts of the intrinsics that no code generator takes. Bitcode holds names as plain text.
var lowerOnlyInLLVM = []string{
	"llvm.coro.", "llvm.instrprof.", "llvm.matrix.", "llvm.type.", "llvm.public.type.", "llvm.allow.", "llvm.alloc.token.",
}

// optimise runs our passes. If they fail, the outcome is the unit as it was, and a warning.
func (l *launcher) optimise(ctx context.Context, u unit) (outcome, error) {
	result := outcome{bitcode: u.bitcode}
	data, err := os.ReadFile(u.bitcode)
	if err != nil {
		return result, err
	}
	needsLLVM := u.needsLLVM || slices.ContainsFunc(lowerOnlyInLLVM, func(name string) bool {
		return bytes.Contains(data, []byte(name))
	})
	final := l.alone && !needsLLVM
	if !final && !schedules(u.level) && !l.customised() {
		return result, nil
	}
	o := l.forOutput(u.output)
	result.arguments = l.optArguments(o, u.level, final)

	optimised := l.scratchFile("ours.bc")
	remarksFile, remarkFlags := l.remarksFile(o, u)
	// A compiler keeps one core busy, and the build's engine counts on that. A later -j overrides ours.
	said, err := l.runOpt(ctx, slices.Concat([]string{"-j=1", "-reproducer=" + l.scratchFile("reproducer.ll")},
		result.arguments, remarkFlags, []string{"-o", optimised, u.bitcode}))
	if err != nil {
		return l.failure(ctx, u, result, said.stderr)
	}
	if final && failedPragma.Match(said.stderr) { // LLVM may carry it out, or else warns as the user's flags say
		u.needsLLVM = true
		return l.optimise(ctx, u)
	}
	if result.remarks, err = readRemarks(remarksFile); err != nil {
		return result, err
	}
	result.text, result.final, result.changed = append(said.stdout, said.stderr...), final, true
	if !final && !l.customised() && !o.has("pass-remarks-filter") {
		result.remarks, result.changed = afterRestoring(result.remarks)
	}
	if result.changed {
		result.bitcode = optimised
	}
	return result, nil
}

func (l *launcher) optArguments(o options, level string, final bool) []string {
	arguments := slices.Clone(o.flags)
	if o.has("schedule") {
		arguments = append(arguments, "-schedule-skip-absent") // one file serves the whole build
	}
	switch {
	case o.choosesPipeline():
		return arguments
	case final:
		return append(arguments, "-passes=default<"+level+">")
	case !schedules(level):
		level = "O2"
	}
	if l.customised() {
		arguments = append(arguments, "-"+tentative.KeepAllOption) // a plugin may improve any function
	}
	return append(arguments, "-passes=ahead<"+level+">")
}

// remarksFile returns where opt will write its remarks, and the flags that this takes.
func (l *launcher) remarksFile(o options, u unit) (path string, flags []string) {
	if own := o.values("pass-remarks-output"); len(own) > 0 && own[len(own)-1] != "-" {
		return own[len(own)-1], nil
	}
	filter := "^" + tentative.RestorePass.Name + "$"
	if u.remarkFilter != "" {
		filter += "|" + u.remarkFilter
	}
	path = l.scratchFile("remarks.yaml")
	return path, []string{"-pass-remarks-output=" + path, "-pass-remarks-filter=" + filter}
}

// runOpt runs our passes in a process of their own, so that no fault in them can stop the build.
func (l *launcher) runOpt(ctx context.Context, arguments []string) (transcript, error) {
	cmd := newChild(ctx, append([]string{l.self, asOpt}, arguments...)...)
	cmd.Env = os.Environ()
	if !l.has("j") && os.Getenv("GOMAXPROCS") == "" {
		cmd.Env = append(cmd.Env, "GOMAXPROCS=1") // for the collector, and for the compiler of plugins
	}
	return capture(cmd, nil)
}

// failure tells the user's faults from ours.
func (l *launcher) failure(ctx context.Context, u unit, result outcome, message []byte) (outcome, error) {
	inSchedule := slices.ContainsFunc(l.forOutput(u.output).values("schedule"), func(file string) bool {
		return bytes.Contains(message, []byte(file+":")) && !bytes.Contains(message, []byte("wrote a reproducer"))
	})
	_, flagsErr := l.runOpt(ctx, append([]string{"-print-pipeline-passes"}, result.arguments...))
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	if inSchedule || flagsErr != nil {
		text := strings.NewReplacer("opt: error: ", "", "opt: ", "").Replace(string(bytes.TrimSpace(message)))
		return result, usageError{errors.New(text)}
	}
	result.text = l.blame(u, result.arguments, strings.TrimPrefix(firstLine(message), "opt: error: "))
	return result, nil
}

// blame keeps a unit on which our passes failed, and returns the warning.
func (l *launcher) blame(u unit, arguments []string, cause string) []byte {
	warning := fmt.Sprintf("loopcc: warning: %s is compiled without our passes, which failed (%s)", u.source, cause)
	path, err := keepCopy(u.bitcode)
	if err != nil {
		return fmt.Appendf(nil, "%s; no reproducer: %v\n", warning, err)
	}
	replay := slices.Concat([]string{l.self, asOpt}, arguments, []string{path, "-o", path + ".out"})
	return fmt.Appendf(nil, "%s; to reproduce it: %s\n", warning, cli.Quote(replay...))
}

func keepCopy(bitcode string) (path string, err error) {
	data, err := os.ReadFile(bitcode)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "loopcc-reproducer-*.bc")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

// firstLine returns the first line of a message that is no warning or remark.
func firstLine(message []byte) string {
	for line := range strings.Lines(string(message)) {
		if !strings.Contains(line, "warning: ") && !strings.Contains(line, "remark: ") {
			return strings.TrimSpace(line)
		}
	}
	return "no message"
}
