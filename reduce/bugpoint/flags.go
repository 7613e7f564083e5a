package bugpoint

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/reduce"
)

const usage = `bugpoint reduces a crash or a miscompilation to the passes and the code that cause it.

Usage:
  bugpoint -test=SCRIPT in.ll -o out.ll
  bugpoint -passes=PIPELINE [-opt-command=PROGRAM] in.ll -o bug.ll
  bugpoint -suspect-command='llc -O2' -trusted-command='llc -O0' in.ll -o bug.ll

Flags have one dash or two. The options of passes, such as -unroll-count, are those of opt.
A COMMAND is split into words as a shell would.

`

// flags holds the command line.
type flags struct {
	reduce.Options
	input, output string
	text, quiet   bool

	test     string
	testArgs []string

	passes              string
	passOptions         passmgr.Options
	optCommand          []string
	verifyEach          bool
	verifySemantics     bool
	compare             interp.CompareOptions
	isolate, worker     bool
	runCommand          []string
	interpret           bool
	toolchain           reduce.Toolchain
	program             reduce.Input
	programInputFile    string
	help, versionWanted bool
}

func appendTo(list *[]string) func(string) error {
	return func(v string) error { *list = append(*list, v); return nil }
}

// commandInto splits a command into words, unless it is the path of a file as it stands.
func commandInto(command *[]string) func(string) error {
	return func(v string) (err error) {
		if *command = []string{v}; !isFile(v) {
			*command, err = shell.Fields(v, nil)
		}
		if err == nil && len(*command) == 0 {
			return errors.New("the command is empty")
		}
		if err == nil {
			(*command)[0] = localProgram((*command)[0])
		}
		return err
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// localProgram lets a bare name stand for a file in the working directory, if PATH has no such program.
func localProgram(name string) string {
	if _, err := exec.LookPath(name); err != nil {
		return inWorkingDirectory(name)
	}
	return name
}

// inWorkingDirectory makes a bare name a path, if there is such a file.
func inWorkingDirectory(name string) string {
	if filepath.Base(name) == name && isFile(name) {
		return "." + string(filepath.Separator) + name
	}
	return name
}

func (f *flags) define() *flag.FlagSet {
	set := flag.NewFlagSet("bugpoint", flag.ContinueOnError)
	set.StringVar(&f.output, "o", "", "write the result to `FILE` (default: reduced.ll with -test, else bug.ll)")
	set.BoolVar(&f.text, "S", false, "write text; implied by -o NAME.ll")
	set.BoolVar(&f.quiet, "quiet", false, "do not list the improvements")
	set.Func("j", "run `N` trials at a time (default: one for each core); the result is the same for any N", f.setJobs)
	set.Func("timeout", "give each run of a tool or the program `SECONDS`, or a time such as 500ms (default 60)", f.setTimeout)

	set.StringVar(&f.test, "test", "", "keep the modules for which `SCRIPT` exits with status 0")
	set.Func("test-arg", "pass `ARG` to the script, ahead of the file; may be repeated", appendTo(&f.testArgs))

	set.StringVar(&f.passes, "passes", "", "find what goes wrong with the `PIPELINE`")
	set.Func("opt-command", "run the passes with `COMMAND` instead of in this process", commandInto(&f.optCommand))
	set.BoolVar(&f.verifyEach, "verify-each", false, "verify the IR after each pass")
	set.BoolVar(&f.verifySemantics, "verify-semantics", false, "compare each changed function with its old body; needs no main")
	set.Uint64Var(&f.compare.Seed, "verify-semantics-seed", 0, "choose the inputs by `SEED`")
	set.IntVar(&f.compare.Trials, "verify-semantics-trials", 0, "compare each change on `N` inputs (default 16)")
	set.Uint64Var(&f.compare.MaxSteps, "verify-semantics-max-steps", 0, "give up an input after `N` instructions (default 1000000)")
	set.BoolVar(&f.isolate, "isolate", false, "run the passes in a child process at every trial")
	set.String(pluginhost.Flag, "", "add the plugin in the Go package at `DIR`; may be repeated")

	set.Func("run-command", "run programs as `COMMAND` FILE ARGS (default: lli if it is on PATH, else the interpreter)", commandInto(&f.runCommand))
	set.BoolVar(&f.interpret, "interpret", false, "run programs in the interpreter even if lli is on PATH")
	set.Func("run-arg", "pass `ARG` to the program; may be repeated", appendTo(&f.program.Args))
	set.StringVar(&f.programInputFile, "run-input", "", "give the program `FILE` as its standard input")

	set.Func("suspect-command", "find what goes wrong with the code generator `COMMAND`", commandInto(&f.toolchain.Suspect))
	set.Func("trusted-command", "compare it with the code generator `COMMAND`", commandInto(&f.toolchain.Trusted))
	set.Func("link-command", "link their output with `COMMAND` (default: cc, on Linux with -no-pie)", commandInto(&f.toolchain.Linker))
	set.Func("link-arg", "pass `ARG` to the linker, behind the files; may be repeated (default: -lm for cc)", appendTo(&f.toolchain.Libraries))

	set.BoolVar(&f.help, "help", false, "show this text")
	set.BoolVar(&f.versionWanted, "version", false, "show the version")
	return set
}

func (f *flags) setJobs(v string) (err error) {
	f.Jobs, err = cli.ParseJobs(v)
	return err
}

func (f *flags) setTimeout(v string) (err error) {
	if strings.Trim(v, "0123456789.") == "" {
		v += "s"
	}
	if f.Timeout, err = time.ParseDuration(v); err != nil || f.Timeout <= 0 {
		return errors.New("it takes a positive number of seconds, or a time such as 500ms or 2m")
	}
	return nil
}

// parse reads the command line, and reports whether it has dealt with it.
func (f *flags) parse(args []string, passOptions []passmgr.Setting) (done bool, err error) {
	set := f.define()
	var help strings.Builder
	set.SetOutput(&help)
	set.PrintDefaults()

	set.BoolVar(&f.help, "h", false, "")
	set.StringVar(&f.output, "output", "", "") // as llvm-reduce also spells it
	set.BoolVar(&f.worker, workerFlag, false, "")
	f.passOptions = passmgr.Options{}
	for _, option := range passOptions {
		assign := func(v string) error { f.passOptions[option.Name] = v; return nil }
		switch {
		case set.Lookup(option.Name) != nil:
			return true, fmt.Errorf("a pass declares the option -%s, which is a flag of bugpoint itself", option.Name)
		case option.Type == "bool":
			set.BoolFunc(option.Name, "", assign)
		default:
			set.Func(option.Name, "", assign)
		}
	}
	files, err := cli.Parse(set, args)
	switch {
	case err != nil:
	case f.help:
		_, err = fmt.Print(usage, &help)
	case f.versionWanted:
		_, err = fmt.Printf("loopopt bugpoint %s for LLVM 22 IR\n", pluginhost.Version())
	default:
		return false, f.complete(set, files)
	}
	return true, err
}

// modesOf gives the flags that belong to some modes only, each mode by the flag that selects it.
func modesOf(name string) []string {
	switch name {
	case "test-arg":
		return []string{"test"}
	case "opt-command", "verify-each", "verify-semantics", "isolate", "run-command", "interpret":
		return []string{"passes"}
	case "verify-semantics-seed", "verify-semantics-trials", "verify-semantics-max-steps":
		return []string{"verify-semantics"}
	case "trusted-command", "link-command", "link-arg":
		return []string{"suspect-command"}
	case "run-arg", "run-input":
		return []string{"passes", "suspect-command"}
	}
	return nil
}

// complete checks the flags against each other, and fills in the defaults.
func (f *flags) complete(set *flag.FlagSet, files []string) (err error) {
	chosen := map[string]bool{"test": f.test != "", "passes": strings.TrimSpace(f.passes) != "", "suspect-command": f.toolchain.Suspect != nil}
	maps.DeleteFunc(chosen, func(_ string, on bool) bool { return !on })
	if len(chosen) != 1 {
		return errors.New("give one of -test, -passes and -suspect-command; see bugpoint -help")
	}
	chosen["verify-semantics"] = f.verifySemantics
	set.Visit(func(given *flag.Flag) {
		modes := modesOf(given.Name)
		if _, isOption := f.passOptions[given.Name]; isOption {
			modes = []string{"passes"}
		}
		if modes != nil && !slices.ContainsFunc(modes, func(mode string) bool { return chosen[mode] }) {
			err = fmt.Errorf("-%s has no meaning without -%s", given.Name, strings.Join(modes, " or -"))
		}
	})
	switch {
	case err != nil:
		return err
	case len(files) != 1:
		return fmt.Errorf("bugpoint takes one input file, but got %d; the output is named with -o", len(files))
	case f.interpret && f.runCommand != nil:
		return errors.New("-interpret and -run-command exclude each other")
	case f.toolchain.Suspect != nil && f.toolchain.Trusted == nil:
		return errors.New("-suspect-command needs a -trusted-command to compare with, such as 'llc -O0'")
	}
	f.input = files[0]
	if f.toolchain.Linker == nil {
		f.toolchain.Linker, f.toolchain.Libraries = []string{"cc"}, append(f.toolchain.Libraries, "-lm")
		if runtime.GOOS == "linux" { // llc's code is not position independent unless asked
			f.toolchain.Linker = append(f.toolchain.Linker, "-no-pie")
		}
	}
	if f.programInputFile != "" {
		if f.program.Stdin, err = os.ReadFile(f.programInputFile); err != nil {
			return fmt.Errorf("cannot read the program's input: %w", err)
		}
	}
	return nil
}

// optFlags returns the flags that an optimiser must be given besides the pipeline.
func (f *flags) optFlags() (words []string) {
	for _, name := range slices.Sorted(maps.Keys(f.passOptions)) {
		words = append(words, "-"+name+"="+f.passOptions[name])
	}
	if f.verifyEach {
		words = append(words, "-verify-each")
	}
	if f.verifySemantics {
		words = append(words, semantics.Flags(f.compare)...)
	}
	return words
}
