package launcher

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// childGrace is how long an interrupted child has to remove its files.
const childGrace = time.Second

func newChild(ctx context.Context, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = childGrace
	return cmd
}

// transcript is what a command has printed, held back until it is known to be what the user should see.
type transcript struct{ stdout, stderr []byte }

func (t *transcript) add(more transcript) {
	t.stdout = append(t.stdout, more.stdout...)
	t.stderr = append(t.stderr, more.stderr...)
}

func (t transcript) show() error {
	_, _ = os.Stderr.Write(t.stderr) // there is nowhere left to report a failure
	if len(t.stdout) == 0 {
		return nil
	}
	_, err := os.Stdout.Write(t.stdout)
	return err
}

// capture runs a command to its end. A failure of the command itself is an [exitError].
func capture(cmd *exec.Cmd, stdin []byte) (transcript, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	err := wait(cmd)
	return transcript{stdout.Bytes(), stderr.Bytes()}, err
}

// attach runs a command on our own streams. Unless it is nil, stdin is what has been read from ours.
func attach(cmd *exec.Cmd, stdin []byte) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	return wait(cmd)
}

func wait(cmd *exec.Cmd) error {
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return fmt.Errorf("cannot run %s: %w", cmd.Args[0], err)
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitError(128 + int(status.Signal()))
	}
	if !state.Success() {
		return exitError(state.ExitCode())
	}
	return nil
}

// become hands the process over to a command, so that its signals and status are the command's own.
func (l *launcher) become(ctx context.Context, words ...string) error {
	l.removeScratch()
	if path, err := exec.LookPath(words[0]); err == nil && ctx.Err() == nil {
		signal.Reset()
		_ = syscall.Exec(path, words, os.Environ()) // it returns only where there is no such call, or on a fault
	}
	return attach(newChild(ctx, words...), nil)
}
