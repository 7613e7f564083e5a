package filecheck

import (
	"errors"
	"flag"
	"io"
	"strings"
)

// An Invocation is a parsed FileCheck command line.
type Invocation struct {
	CheckFile string
	InputFile string // "-" for standard input
	Options   Options
}

// ParseArgs reads FileCheck's arguments, without the command's name. Flags take one dash or two
// and stand before or after the file. Those that only shape LLVM's messages (-v, -vv, --color and
// --dump-input*) are accepted and have no effect.
func ParseArgs(args []string) (Invocation, error) {
	var inv Invocation
	opts := &inv.Options
	flags := flag.NewFlagSet("FileCheck", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for name, list := range map[string]*[]string{
		"check-prefix": &opts.Prefixes, "check-prefixes": &opts.Prefixes, "comment-prefixes": &opts.CommentPrefixes,
	} {
		flags.Func(name, "", func(s string) error { *list = append(*list, strings.Split(s, ",")...); return nil })
	}
	for name, list := range map[string]*[]string{"implicit-check-not": &opts.ImplicitCheckNot, "D": &opts.Defines} {
		flags.Func(name, "", func(s string) error { *list = append(*list, s); return nil })
	}
	for name, value := range map[string]*bool{
		"match-full-lines": &opts.MatchFullLines, "strict-whitespace": &opts.StrictWhitespace,
		"ignore-case": &opts.IgnoreCase, "enable-var-scope": &opts.EnableVarScope,
		"allow-empty": &opts.AllowEmpty, "allow-unused-prefixes": &opts.AllowUnusedPrefixes,
		"allow-deprecated-dag-overlap": &opts.AllowDAGOverlap, "v": new(bool), "vv": new(bool), "color": new(bool),
	} {
		flags.BoolVar(value, name, false, "")
	}
	for _, name := range []string{"dump-input", "dump-input-context", "dump-input-filter"} {
		flags.String(name, "", "")
	}
	flags.StringVar(&inv.InputFile, "input-file", "-", "")

	var rest, files []string
	for _, arg := range args {
		if len(arg) > 2 && strings.HasPrefix(arg, "-D") {
			arg = "-D=" + arg[2:]
		}
		rest = append(rest, arg)
	}
	for {
		if err := flags.Parse(rest); err != nil {
			return inv, err
		}
		if flags.NArg() == 0 {
			break
		}
		files, rest = append(files, flags.Arg(0)), flags.Args()[1:]
	}
	if len(files) != 1 {
		return inv, errors.New("expected exactly one check file")
	}
	inv.CheckFile = files[0]
	return inv, nil
}
