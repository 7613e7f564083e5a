// Package process runs a program so that nothing it starts outlives it.
package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

// Command is a program to run.
type Command struct {
	// Words are the program and its arguments.
	Words []string
	// Env comes on top of this process's environment.
	Env []string
	// A nil Stdin is empty, and a nil Stdout or Stderr discards.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// SignalBase plus the number of a signal is the status of a program that the signal ended, as in a shell.
const SignalBase = 128

// pipeDelay is how long a finished program's descendants may hold its output open.
const pipeDelay = time.Second

// Run returns the exit status. If ctx ends first it kills the program with its descendants, and
// returns the error of ctx. Any other error means that the program could not be started.
func (c Command) Run(ctx context.Context) (status int, err error) {
	if len(c.Words) == 0 {
		return 0, errors.New("the command is empty")
	}
	cmd := exec.CommandContext(ctx, c.Words[0], c.Words[1:]...)
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.WaitDelay = pipeDelay
	err = runTree(cmd)
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case cmd.ProcessState == nil:
		return 0, err
	}
	return statusOf(cmd.ProcessState), nil
}
