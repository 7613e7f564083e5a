package littest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/interp"
)

// exitTimeout is the status of a command that timeout has stopped.
const exitTimeout = 124

// external runs a program that is not built in. Ours live in this process, so no program can start them:
// timeout and env are interpreted, and any other would run whichever opt is on PATH.
func (sh *shell) external(ctx context.Context, args []string, inner, program interp.ExecHandlerFunc) error {
	if !startsBuiltIn(args) {
		return program(ctx, args)
	}
	switch args[0] {
	case "timeout":
		return timeout(ctx, args[1:], inner)
	case "env":
		// No built-in command reads the environment, which in this process all tests share.
		start := slices.IndexFunc(args[1:], func(word string) bool { return !isAssignment(word) })
		if command := args[1+start:]; !strings.HasPrefix(command[0], "-") {
			return inner(ctx, command)
		}
	}
	return fmt.Errorf("%s cannot start opt or FileCheck, which run inside the test; "+
		"only 'not', 'timeout DURATION' and 'env NAME=VALUE' can", args[0])
}

var builtInAsCommand = regexp.MustCompile(`(^|[;|&(]|\bexec|\bnot)\s*(opt|FileCheck)(\s|$)`)

// startsBuiltIn reports whether a command line would have its program start opt or FileCheck.
func startsBuiltIn(args []string) bool {
	switch args[0] {
	case "grep", "sed", "awk": // for them it is a pattern
		return false
	case "sh", "bash":
		return slices.ContainsFunc(args, builtInAsCommand.MatchString)
	}
	return slices.Contains(args, "opt") || slices.Contains(args, "FileCheck")
}

func isAssignment(word string) bool { return strings.Index(word, "=") > 0 && word[0] != '-' }

// timeout runs a command for a number of seconds at most, or of the unit that follows the number.
func timeout(ctx context.Context, args []string, run interp.ExecHandlerFunc) error {
	text := args[0]
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || len(args) < 2 {
		return errors.New("timeout: expected a duration and a command")
	}
	if limit == 0 {
		return run(ctx, args[1:])
	}
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- run(limited, args[1:]) }() // a pass that hangs may never look at its context
	select {
	case err = <-done:
	case <-limited.Done():
	}
	if limited.Err() != nil {
		return interp.ExitStatus(exitTimeout)
	}
	return err
}
