package driver_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
)

// onTerminal runs opt with a terminal as standard output, and returns what that shows.
func onTerminal(t *testing.T, args ...string) (screen, stderr string) {
	control, terminal, err := pty.Open()
	if err != nil {
		t.Skipf("no terminal can be made: %v", err)
	}
	defer func() { require.NoError(t, control.Close()) }()
	shown := make(chan []byte)
	go func() {
		data, _ := io.ReadAll(control) // closing the other end shows as an error
		shown <- data
	}()
	var messages strings.Builder
	status := driver.Command{Args: args, Stdin: strings.NewReader(input), Stdout: terminal, Stderr: &messages}.Run(t.Context())
	require.NoError(t, terminal.Close())
	require.Zero(t, status, messages.String())
	return string(<-shown), messages.String()
}

func TestBitcodeOnTerminal(t *testing.T) {
	screen, stderr := onTerminal(t)
	require.Empty(t, screen)
	require.Contains(t, stderr, "not writing bitcode to a terminal")

	screen, stderr = onTerminal(t, "-f")
	require.True(t, strings.HasPrefix(screen, "BC\xc0\xde"))
	require.Empty(t, stderr)

	screen, _ = onTerminal(t, "-S")
	require.Contains(t, screen, "define i32 @first")
}
