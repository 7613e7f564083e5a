package driver

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// flags holds the command line, apart from the options of passes.
type flags struct {
	input, output          string
	text, force, noOutput  bool
	triple, dataLayout     string
	passes, level          string
	jobs                   int
	noVerify, verifyEach   bool
	verifyAnalyses         []string
	remarks                instrument.RemarkFilter
	remarksFile            string
	remarksFileFilter      *regexp.Regexp
	dumps                  instrument.DumpOptions
	debugPassManager       string
	timePasses, stats      bool
	bisect                 []instrument.Interval
	disabled               []string
	report, reproducer     string
	newPlugin              string
	help, version          bool
	printPasses            bool
	printPipeline          bool
	cpuProfile, memProfile string
	execute                executeFlags
	aim                    aimFlags
	schedule               scheduleFlags
	machine                machineFlags
	aliasing               aliasFlags
	wantsHotness           bool
}

func (s *session) passNames(p *[]string) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			name, err := s.registry.PassName(name)
			if err != nil {
				return err
			}
			*p = append(*p, name)
		}
		return nil
	}
}

func (s *session) defineFlags() (*flagSet, error) {
	set := &flagSet{FlagSet: flag.NewFlagSet("opt", flag.ContinueOnError)}
	set.SetOutput(io.Discard)
	s.flags.defineBasics(set)
	s.flags.aim.define(set)
	s.flags.aliasing.define(set)
	s.flags.schedule.define(set)
	s.flags.defineChecks(set)
	s.flags.execute.define(set)
	s.defineViews(set)

	set.section("Plugins")
	set.value(pluginhost.Flag, "add the plugin in the Go package at `DIR`; may be repeated", func(string) error {
		return errors.New("this opt cannot load plugins here")
	})
	set.text(&s.flags.newPlugin, "new-plugin", "write a module with a pass and a test to `DIR`")

	set.section("About opt")
	set.toggle(&s.flags.help, "help", "show this text")
	set.toggle(&s.flags.printPasses, "print-passes", "list the passes, analyses and pipelines, with their parameters")
	set.toggle(&s.flags.version, "version", "show the version")
	set.text(&s.flags.cpuProfile, "cpuprofile", "write a Go CPU profile to `FILE`")
	set.text(&s.flags.memProfile, "memprofile", "write a Go allocation profile to `FILE`")

	set.section("") // not shown
	set.toggle(&s.flags.help, "h", "")
	set.toggle(&s.flags.help, "help-hidden", "")
	set.text(&s.flags.passes, "p", "")

	set.section("Options of passes")
	for _, option := range s.registry.Options() {
		if set.Lookup(option.Name) != nil {
			return nil, fmt.Errorf("a pass declares the option -%s, which is a flag of opt itself", option.Name)
		}
		s.defineOption(set, option)
	}

	s.flags.defineCompatible(set)
	return set, nil
}

// defineCompatible defines flags that LLVM's RUN lines carry. Each is refused where it would make a difference.
func (f *flags) defineCompatible(set *flagSet) {
	set.section("")
	for _, name := range []string{"preserve-bc-uselistorder", "preserve-ll-uselistorder", "verify-memoryssa"} {
		if set.Lookup(name) == nil {
			set.action(name, "", func(bool) {})
		}
	}
	set.toggle(&f.wantsHotness, "pass-remarks-with-hotness", "")
	set.value("pass-remarks-hotness-threshold", "", func(v string) error {
		if v != "0" {
			return errors.New("remarks have no hotness here, so the only threshold is 0")
		}
		return nil
	})
}

func (f *flags) defineBasics(set *flagSet) {
	set.section("Input and output")
	set.text(&f.output, "o", "write to `FILE`, which is replaced only on success (default: standard output)")
	set.toggle(&f.text, "S", "write text; implied by -o NAME.ll")
	set.toggle(&f.force, "f", "write bitcode even to a terminal")
	set.toggle(&f.noOutput, "disable-output", "write no module")
	set.text(&f.triple, "mtriple", "replace the module's target `TRIPLE`")
	set.value("data-layout", "replace the module's data `LAYOUT`", func(v string) error {
		f.dataLayout = v
		_, err := ir.ParseDataLayout(v)
		return err
	})

	f.machine.define(set)

	set.section("Pipeline")
	set.text(&f.passes, "passes", "run the `PIPELINE`, as in 'mem2reg,loop-unroll<O3>'; -p for short")
	for _, level := range []string{"O0", "O1", "O2", "O3", "Os", "Oz"} {
		set.action(level, "the same as -passes='default<"+level+">'", func(on bool) {
			if on {
				f.level = level
			}
		})
	}
	set.value("j", "use `N` workers (default: one for each core); the output is the same for any N", func(v string) (err error) {
		f.jobs, err = cli.ParseJobs(v)
		return err
	})
	set.toggle(&f.printPipeline, "print-pipeline-passes", "show the pipeline with its nesting written out, and stop")
}

func (f *flags) defineChecks(set *flagSet) {
	set.section("Checks")
	set.toggle(&f.noVerify, "disable-verify", "do not verify the input and the output")
	set.toggle(&f.verifyEach, "verify-each", "after each pass, verify the IR and the analyses that the pass claims to preserve")
	analyses := func(name, what string, names ...string) {
		set.action(name, "after each pass, compare the "+what+" with the IR", func(on bool) {
			if on {
				f.verifyAnalyses = append(f.verifyAnalyses, names...)
			}
		})
	}
	analyses("verify-dom-info", "cached dominators", "domtree", "domfrontier")
	analyses("verify-loop-info", "cached loop info", "loops")
	analyses("verify-loop-lcssa", "claim that loops keep their forms", "lcssa")
	analyses("verify-scev", "cached scalar evolution", "scalar-evolution")
	set.text(&f.reproducer, "reproducer", "if a pass crashes or breaks the IR, write its input to `FILE` (default: a temporary file)")
}

func (s *session) defineViews(set *flagSet) {
	f := &s.flags
	set.section("Remarks")
	set.pattern(&f.remarks.Passed, "pass-remarks", "show what the passes matching `REGEX` did")
	set.pattern(&f.remarks.Missed, "pass-remarks-missed", "show what the passes matching `REGEX` did not do, and why")
	set.pattern(&f.remarks.Analysis, "pass-remarks-analysis", "show what the passes matching `REGEX` found out")
	set.text(&f.remarksFile, "pass-remarks-output", "write all remarks to `FILE` as YAML")
	set.pattern(&f.remarksFileFilter, "pass-remarks-filter", "write only the remarks of passes matching `REGEX`")
	set.value("pass-remarks-format", "the `FORMAT` of that file; only yaml", func(v string) error {
		if v != "yaml" {
			return errors.New("the only format is yaml")
		}
		return nil
	})

	set.section("Seeing what passes do")
	set.text(&f.report, "report", "write a web page with each function's changes, loops and remarks to `FILE`")
	set.value("print-before", "print the IR before each of the `PASSES`", s.passNames(&f.dumps.Before))
	set.value("print-after", "print the IR after each of the `PASSES`", s.passNames(&f.dumps.After))
	set.toggle(&f.dumps.BeforeAll, "print-before-all", "print the IR before every pass")
	set.toggle(&f.dumps.AfterAll, "print-after-all", "print the IR after every pass")
	set.mode(&f.dumps.Changed, "print-changed", "print the IR after each pass that changes it; =quiet, =diff, =cdiff, =diff-quiet or =cdiff-quiet",
		"quiet", "diff", "diff-quiet", "cdiff", "cdiff-quiet")
	set.value("filter-print-funcs", "limit those dumps and the report to the `FUNCTIONS`", func(v string) error {
		f.dumps.Functions = append(f.dumps.Functions, strings.Split(v, ",")...)
		return nil
	})
	set.mode(&f.debugPassManager, "debug-pass-manager", "log passes and analyses as they run; =quiet omits analyses", "quiet", "verbose")
	set.toggle(&f.timePasses, "time-passes", "show the time that each pass and analysis took")
	set.toggle(&f.stats, "stats", "show the statistics of the passes")
	set.value("opt-bisect-limit", "number the executions of optional passes, and skip those after `N`; -1 skips none", func(v string) (err error) {
		f.bisect, err = instrument.ParseLimit(v)
		return err
	})
	set.value("opt-bisect", "likewise, running only the `INTERVALS`, as in 1-10,20", func(v string) (err error) {
		f.bisect, err = instrument.ParseIntervals(v)
		return err
	})
	set.value("opt-disable", "skip the `PASSES` wherever the pipeline names them", s.passNames(&f.disabled))
}

func (s *session) defineOption(set *flagSet, option passmgr.Setting) {
	assign := func(v string) error { s.options[option.Name] = v; return nil }
	if option.Type == "bool" {
		set.optional(option.Name, option.Doc, assign)
	} else {
		set.value(option.Name, option.Doc, assign)
	}
}

func (s *session) parseFlags() (*flagSet, error) {
	set, err := s.defineFlags()
	if err != nil {
		return nil, err
	}
	files, err := cli.Parse(set.FlagSet, s.Args)
	if unknown, ok := errors.AsType[*cli.UnknownFlagError](err); ok {
		if _, notPass := s.registry.PassName(unknown.Name); notPass == nil {
			return nil, fmt.Errorf("unknown flag '-%s'; to run that pass, write -passes=%[1]s", unknown.Name)
		}
	}
	if err != nil {
		return nil, err
	}
	f := &s.flags
	if len(files) > 1 {
		return nil, fmt.Errorf("opt takes one input file, but got '%s' and '%s'; the output is named with -o", files[0], files[1])
	}
	if len(files) == 1 && files[0] != "-" {
		f.input = files[0]
	}
	if f.level != "" {
		if f.passes != "" {
			return nil, fmt.Errorf("-%s and -passes exclude each other; write -passes='default<%[1]s>,...'", f.level)
		}
		f.passes = "default<" + f.level + ">"
	}
	return set, nil
}
