package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// Interrupted is the exit status after Ctrl-C.
const Interrupted = 130

// Main exits with the status that run returns. Ctrl-C, SIGTERM or a hang-up cancels the context; if
// run has not returned when the grace period is over, the process exits without it.
func Main(grace time.Duration, run func(ctx context.Context) int) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		os.Exit(Interrupted)
	})
	os.Exit(run(ctx))
}

// Columns returns the width of the terminal that a stream is attached to, or 0 if it is not.
func Columns(stream io.Writer) int {
	f, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
