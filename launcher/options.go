package launcher

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
)

const (
	flagsVariable = "LOOPCC_FLAGS"
	// outputMark stands for the path of the compiler's output in the value of a flag.
	outputMark = "{}"
)

// options are the words ahead of the compiler.
type options struct {
	alone bool
	// flags go to opt. Each is one word.
	flags []string
}

// parseOptions reads the environment's flags and then those of args, and returns the command after them.
func parseOptions(environment string, args []string) (o options, command []string, err error) {
	words, err := shell.Fields(environment, nil)
	if err != nil {
		return o, nil, fmt.Errorf("%s: %w", flagsVariable, err)
	}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		words, args = append(words, args[0]), args[1:]
	}
	for _, word := range words {
		switch name, _, hasValue := cli.Split(word); {
		case name == "":
			return o, nil, fmt.Errorf("'%s' is no flag; a flag of opt takes its value after '='", word)
		case name == "alone" && !hasValue:
			o.alone = true
		case name == "report" && !hasValue:
			o.flags = append(o.flags, "-report="+outputMark+".html")
		case name == "o", name == "disable-output", name == "run":
			return o, nil, fmt.Errorf("-%s cannot be given to our passes, whose output goes to the compiler", name)
		default:
			o.flags = append(o.flags, word)
		}
	}
	return o, args, nil
}

// words writes the options as parseOptions reads them.
func (o options) words() []string {
	if o.alone {
		return append([]string{"--alone"}, o.flags...)
	}
	return o.flags
}

// values returns the value of each flag that has one of the names.
func (o options) values(names ...string) []string {
	var values []string
	for _, flag := range o.flags {
		if name, value, _ := cli.Split(flag); slices.Contains(names, name) {
			values = append(values, value)
		}
	}
	return values
}

func (o options) has(names ...string) bool { return len(o.values(names...)) > 0 }

// forOutput returns the options with the path of an output filled in.
func (o options) forOutput(path string) options {
	o.flags = slices.Clone(o.flags)
	for i, flag := range o.flags {
		o.flags[i] = strings.ReplaceAll(flag, outputMark, path)
	}
	return o
}

// choosesPipeline reports whether the user has named the passes to run.
func (o options) choosesPipeline() bool {
	return o.has("passes", "p", "O0", "O1", "O2", "O3", "Os", "Oz")
}

// wantsPositions reports whether the user is to see where in the source a loop is.
func (o options) wantsPositions() bool {
	return o.writesFiles() || o.has("schedule", "pass-remarks", "pass-remarks-missed", "pass-remarks-analysis")
}

// writesFiles reports whether our passes write files that no cache or server knows of.
func (o options) writesFiles() bool {
	return o.has("report", "pass-remarks-output", "print-schedule") ||
		slices.ContainsFunc(o.flags, func(flag string) bool { return strings.Contains(flag, outputMark) })
}

// inputFiles returns the files that flags name: a schedule, or whatever a plugin's option reads.
func (o options) inputFiles() []string {
	var files []string
	for _, flag := range o.flags {
		name, value, _ := cli.Split(flag)
		if name == "schedule" || isRegular(value) {
			files = append(files, value)
		}
	}
	return files
}

// readsFiles reports whether the result depends on files that no cache or server knows of.
func (o options) readsFiles() bool { return o.has(pluginhost.Flag) || len(o.inputFiles()) > 0 }

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
