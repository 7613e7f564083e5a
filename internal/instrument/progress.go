package instrument

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/loopopt/loopopt/passmgr"
)

// Progress shows a status line on a terminal once a run has lasted a while.
// All other text for that terminal must go through its Write.
type Progress struct {
	command  string
	terminal io.Writer
	columns  int
	start    time.Time

	mu          sync.Mutex
	timer       *time.Timer
	phase       string
	done, total int
	shown       bool
	midLine     bool
	stopped     bool
}

const (
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// NewProgress starts the clock. The line appears after the delay, and Stop removes it.
func NewProgress(command string, terminal io.Writer, columns int, delay time.Duration) *Progress {
	p := &Progress{command: command, terminal: terminal, columns: columns, start: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(delay, p.draw)
	return p
}

// Phase names what the command is doing. A nil Progress ignores it.
func (p *Progress) Phase(name string) {
	if p != nil {
		p.set(name, 0, 0)
	}
}

func (p *Progress) set(phase string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase, p.done, p.total = phase, done, total
}

// Instrument follows the pipeline.
func (p *Progress) Instrument() passmgr.Instrument {
	return passmgr.Instrument{
		Progress: func(adaptor string, done, total int) { p.set(adaptor+" passes", done, total) },
		Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
			if x.Level() == "module" {
				p.Phase(x.Pass())
			}
			return nil
		},
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	p.timer.Reset(progressInterval)
	if p.midLine {
		return
	}
	line := fmt.Sprintf("%s: %.0f s: %s", p.command, time.Since(p.start).Seconds(), p.phase)
	if p.total > 0 {
		line += fmt.Sprintf(", %d of %d done", p.done, p.total)
	}
	logf(p.terminal, "%s%.*s", eraseLine, p.columns-1, line)
	p.shown = true
}

func (p *Progress) erase() {
	if p.shown {
		logf(p.terminal, eraseLine)
		p.shown = false
	}
}

// Write passes text to the terminal, in place of the status line.
func (p *Progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	return p.terminal.Write(text)
}

// Stop removes the status line for good. A nil Progress ignores it.
func (p *Progress) Stop() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.stopped = true
	p.timer.Stop()
}
