package littest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopopt/loopopt/filecheck"
)

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// readOperand reads a file, or standard input for "-".
func readOperand(name, dir string, stdin io.Reader) (string, error) {
	if name == "-" {
		data, err := io.ReadAll(stdin)
		return string(data), err
	}
	data, err := os.ReadFile(resolve(dir, name))
	return string(data), err
}

func trouble(stderr io.Writer, command string, err error) int {
	fmt.Fprintf(stderr, "%s: %v\n", command, err)
	return exitTrouble
}

func (sh *shell) fileCheck(_ context.Context, args []string, dir string, stdin io.Reader, _, stderr io.Writer) int {
	inv, err := filecheck.ParseArgs(args)
	if err != nil {
		return trouble(stderr, "FileCheck", err)
	}
	checks, input := filecheck.File{Name: inv.CheckFile}, filecheck.File{}
	if inv.InputFile != "-" {
		input.Name = inv.InputFile
	}
	if input.Text, err = readOperand(inv.InputFile, dir, stdin); err != nil {
		return trouble(stderr, "FileCheck", err)
	}
	if checks.Text, err = readOperand(inv.CheckFile, dir, stdin); err != nil {
		return trouble(stderr, "FileCheck", err)
	}
	if err = filecheck.Check(checks, input, inv.Options); err == nil {
		return 0
	}
	fmt.Fprintln(stderr, err)
	code, prefix := exitTrouble, ""
	if mismatch, ok := errors.AsType[*filecheck.Mismatch](err); ok {
		code, prefix = exitFailure, mismatch.Prefix
	} else if unused, ok := errors.AsType[*filecheck.UnusedPrefixError](err); ok {
		prefix = unused.Prefixes[len(unused.Prefixes)-1]
	}
	if prefix != "" && resolve(dir, inv.CheckFile) == sh.test.path {
		sh.mu.Lock()
		defer sh.mu.Unlock()
		sh.stale = &staleChecks{prefix, input.Text, inv.Options}
	}
	return code
}

// count checks the number of lines on standard input.
func count(_ context.Context, args []string, dir string, stdin io.Reader, _, stderr io.Writer) int {
	want, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil {
		return trouble(stderr, "count", errors.New("expected one number"))
	}
	text, err := readOperand("-", dir, stdin)
	if err != nil {
		return trouble(stderr, "count", err)
	}
	if got := strings.Count(text, "\n"); got != want {
		fmt.Fprintf(stderr, "count: expected %d lines, got %d:\n%s", want, got, text)
		return exitFailure
	}
	return 0
}

func cat(_ context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"-"}
	}
	for _, name := range args {
		text, err := readOperand(name, dir, stdin)
		if err == nil {
			_, err = io.WriteString(stdout, text)
		}
		if err != nil {
			return trouble(stderr, "cat", err)
		}
	}
	return 0
}

// readPair reads the two files that args names, after dropping the given flags.
func readPair(args []string, dir string, stdin io.Reader, flags ...string) (a, b filecheck.File, err error) {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(flags, arg) })
	if len(names) != 2 {
		return a, b, fmt.Errorf("expected two files, and no flag but %s", strings.Join(flags, " or "))
	}
	a.Name, b.Name = names[0], names[1]
	if a.Text, err = readOperand(a.Name, dir, stdin); err == nil {
		b.Text, err = readOperand(b.Name, dir, stdin)
	}
	return a, b, err
}

func diff(_ context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
	const stripCR = "--strip-trailing-cr"
	a, b, err := readPair(args, dir, stdin, "-u", stripCR)
	if err != nil {
		return trouble(stderr, "diff", err)
	}
	if slices.Contains(args, stripCR) {
		a.Text, b.Text = strings.ReplaceAll(a.Text, "\r\n", "\n"), strings.ReplaceAll(b.Text, "\r\n", "\n")
	}
	if a.Text == b.Text {
		return 0
	}
	fmt.Fprint(stdout, udiff.Unified(a.Name, b.Name, a.Text, b.Text))
	return exitFailure
}

// compare is the cmp command.
func compare(_ context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
	a, b, err := readPair(args, dir, stdin, "-s")
	if err != nil {
		return trouble(stderr, "cmp", err)
	}
	if a.Text == b.Text {
		return 0
	}
	same := 0
	for same < min(len(a.Text), len(b.Text)) && a.Text[same] == b.Text[same] {
		same++
	}
	if !slices.Contains(args, "-s") {
		fmt.Fprintf(stdout, "%s %s differ: byte %d, line %d\n", a.Name, b.Name, same+1, strings.Count(a.Text[:same], "\n")+1)
	}
	return exitFailure
}
