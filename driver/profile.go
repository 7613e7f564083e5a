package driver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"runtime/pprof"

	"github.com/loopopt/loopopt/internal/safefile"
)

// startProfiles serves -cpuprofile and -memprofile. stop writes the files.
func (s *session) startProfiles(ctx context.Context) (stop func() error, err error) {
	f := &s.flags
	if f.memProfile == "" && s.ownsProcess {
		runtime.MemProfileRate = 0
	}
	var cpu bytes.Buffer
	if f.cpuProfile != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return nil, err
		}
	}
	return func() (err error) {
		if f.cpuProfile != "" {
			pprof.StopCPUProfile()
			err = safefile.WriteBytes(ctx, s.path(f.cpuProfile), cpu.Bytes())
		}
		if f.memProfile != "" {
			runtime.GC() // the profile is as of the last collection
			err = errors.Join(err, s.writeTo(ctx, f.memProfile, func(w io.Writer) error { return pprof.Lookup("allocs").WriteTo(w, 0) }))
		}
		return err
	}, nil
}
