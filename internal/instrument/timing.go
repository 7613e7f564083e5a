package instrument

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopopt/loopopt/passmgr"
)

// Timer is -time-passes. An analysis's time is not counted for the pass that asked for it.
type Timer struct {
	mu                       sync.Mutex
	passes, analyses, phases timeTable
	nested                   map[*passmgr.Context]time.Duration // time spent inside each worker's innermost open timing
}

type timeTable map[string]timing

type timing struct {
	spent time.Duration
	runs  int
}

func (t timeTable) add(name string, spent time.Duration) {
	t[name] = timing{t[name].spent + spent, t[name].runs + 1}
}

// NewTimer returns a timer with nothing recorded.
func NewTimer() *Timer {
	return &Timer{passes: timeTable{}, analyses: timeTable{}, phases: timeTable{}, nested: map[*passmgr.Context]time.Duration{}}
}

// Phase times a stage of the command until stop is called. A nil timer does nothing.
func (t *Timer) Phase(name string) (stop func()) {
	if t == nil {
		return func() {}
	}
	start := time.Now()
	return func() { t.phases.add(name, time.Since(start)) }
}

// Instrument times passes and analyses.
func (t *Timer) Instrument() passmgr.Instrument {
	return passmgr.Instrument{
		Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
			stop := t.start(x.Context, t.passes, x.Pass())
			return func(passmgr.Preserved, error) error { stop(); return nil }
		},
		Analysis: func(c *passmgr.Context, name string, _ passmgr.Unit) func() { return t.start(c, t.analyses, name) },
	}
}

func (t *Timer) start(c *passmgr.Context, table timeTable, name string) (stop func()) {
	t.mu.Lock()
	outer := t.nested[c]
	t.nested[c] = 0
	t.mu.Unlock()
	start := time.Now()
	return func() {
		spent := time.Since(start)
		t.mu.Lock()
		defer t.mu.Unlock()
		table.add(name, spent-t.nested[c])
		t.nested[c] = outer + spent
	}
}

// String returns the three tables.
func (t *Timer) String() string {
	var b strings.Builder
	t.analyses.write(&b, "Analysis execution timing report", "summed over the workers")
	t.passes.write(&b, "Pass execution timing report", "summed over the workers")
	t.phases.write(&b, "Phases of the command", "wall clock")
	return b.String()
}

func (t timeTable) write(b *strings.Builder, title, clock string) {
	var total timing
	for _, row := range t {
		total = timing{total.spent + row.spent, total.runs + row.runs}
	}
	heading(b, title)
	logf(b, "  Total Execution Time: %.4f seconds (%s)\n\n   ---Wall Time---   ---Runs---  --- Name ---\n", total.spent.Seconds(), clock)
	line := func(name string, row timing) {
		logf(b, "%9.4f (%5.1f%%) %12d  %s\n", row.spent.Seconds(), 100*float64(row.spent)/float64(max(total.spent, 1)), row.runs, name)
	}
	for _, name := range slices.SortedFunc(maps.Keys(t), func(x, y string) int {
		return cmp.Or(cmp.Compare(t[y].spent, t[x].spent), cmp.Compare(x, y))
	}) {
		line(name, t[name])
	}
	line("Total", total)
	b.WriteString("\n")
}
