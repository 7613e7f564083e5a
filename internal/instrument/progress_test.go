package instrument

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestProgressGivesWayToOtherText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := NewProgress("opt", &terminal, 80, time.Second)
		p.Instrument().Progress("function", 3, 7)
		logf(p, "early\n")
		time.Sleep(time.Second + progressInterval/2)
		logf(p, "half a ")
		time.Sleep(time.Second)
		logf(p, "line\n")
		p.Phase("writing")
		time.Sleep(progressInterval)
		p.Stop()
		require.Equal(t, "early\n|opt: 1 s: function passes, 3 of 7 done|half a line\n|opt: 2 s: writing|",
			strings.ReplaceAll(terminal.String(), eraseLine, "|"))
	})
}
