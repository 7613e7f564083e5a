package test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
)

func optOutput(t *testing.T, args ...string) string {
	var out strings.Builder
	require.Zero(t, driver.Command{Args: args, Stdout: &out}.Run(t.Context()))
	return out.String()
}

// Each line of released.txt is a command and a flag, or "pass", a name and perhaps a parameter or an option.
func TestReleasedFlagsAndPassesStay(t *testing.T) {
	bugpointHelp, err := exec.Command("go", "run", "-pgo=off", "../cmd/bugpoint", "-help").Output()
	require.NoError(t, err)
	present := map[string]bool{}
	for command, help := range map[string]string{"opt": optOutput(t, "-help"), "bugpoint": string(bugpointHelp)} {
		for _, flag := range regexp.MustCompile(`(?m)^  (-[-\w]+)`).FindAllStringSubmatch(help, -1) {
			present[command+" "+flag[1]] = true
		}
	}
	pass := ""
	for _, line := range regexp.MustCompile(`(?m)^  ([a-z]\S*)|^      ([-<]\S*)`).FindAllStringSubmatch(optOutput(t, "-print-passes"), -1) {
		if line[1] != "" {
			pass = "pass " + line[1]
		}
		present[strings.TrimSpace(pass+" "+line[2])] = true
	}
	released, err := os.ReadFile("testdata/released.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(released)) {
		assert.True(t, present[strings.TrimSpace(line)], "this has been released, and is gone: %s", line)
	}
}
