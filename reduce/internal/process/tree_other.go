//go:build !unix

package process

import (
	"os"
	"os/exec"
	"strconv"
)

// runTree runs cmd, and has Windows end its descendants too when it is cancelled.
func runTree(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}

func statusOf(state *os.ProcessState) int { return state.ExitCode() }
