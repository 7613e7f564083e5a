//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// runTree runs cmd in a process group of its own, and kills what is left of that.
func runTree(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // as a rule the group is empty by now
	return err
}

func statusOf(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return SignalBase + int(status.Signal())
	}
	return state.ExitCode()
}
