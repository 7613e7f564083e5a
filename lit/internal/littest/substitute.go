package littest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

var substitution = regexp.MustCompile(`^%(?:%|opt\b|llvm-[a-z]+(?:-[a-z]+)*|clang\+\+|(?:clang|lli|llc)\b|[sSpt])`)

// substitute expands the % forms of a RUN line. Each value stays literal text, whatever it
// contains and whatever quotes it stands in.
func (f *testFile) substitute(line string, s *script) (string, error) {
	var b strings.Builder
	open := "" // the quotation mark in force
	for len(line) > 0 {
		form := substitution.FindString(line)
		if form == "" {
			n := 1
			switch c := line[:1]; {
			case c == `\` && open != "'" && len(line) > 1 && line[1] != '%':
				n = 2
			case c == open:
				open = ""
			case open == "" && (c == "'" || c == `"`):
				open = c
			}
			b.WriteString(line[:n])
			line = line[n:]
			continue
		}
		value, err := f.valueOf(form, s)
		if err != nil {
			return "", err
		}
		if quoted := cli.Quote(value); quoted != value {
			value = open + quoted + open
		}
		b.WriteString(value)
		line = line[len(form):]
	}
	return b.String(), nil
}

func (f *testFile) valueOf(form string, s *script) (string, error) {
	switch form {
	case "%%":
		return "%", nil
	case "%opt":
		return "opt", nil
	case "%s":
		return f.path, nil
	case "%S", "%p":
		return filepath.Dir(f.path), nil
	case "%t":
		return filepath.Join(f.scratch, filepath.Base(f.path)+".tmp"), nil
	}
	withoutLLVM := slices.DeleteFunc(slices.Concat(f.features, f.config.Features), func(name string) bool { return name == "llvm" })
	if s.skipReason(withoutLLVM) == "" {
		return "", fmt.Errorf("%s is one of LLVM's tools: add the line \"; REQUIRES: llvm\"", form)
	}
	if form == "%llvm-opt" {
		form = "%opt"
	}
	return llvmtools.Find(form[1:])
}
