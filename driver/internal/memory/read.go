package memory

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/loopopt/loopopt/internal/parallel"
)

var errChanged = errors.New("it changed while it was being read")

// ReadAll reads an input into memory that may last as long as the process, with the collector held off
// until [Tune]. What happens to a file afterwards does not touch the result.
func ReadAll(r io.Reader) ([]byte, error) {
	if !keepsPace() {
		debug.SetGCPercent(-1)
	}
	var buffer bytes.Buffer
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if offset, _ := f.Seek(0, io.SeekCurrent); offset == 0 && info.Size() >= largeInput {
				return readLarge(f, info)
			}
			buffer.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}

// readLarge reads a regular file on several cores.
func readLarge(f *os.File, before fs.FileInfo) ([]byte, error) {
	const piece, readers = 4 << 20, 4
	data := newBuffer(int(before.Size()))
	faults := make([]error, len(data)/piece+1)
	parallel.Chunks(readers, len(data), piece, func(_, start, end int) {
		_, faults[start/piece] = f.ReadAt(data[start:end], int64(start))
	})
	after, statErr := f.Stat()
	if statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, errChanged
	}
	return data, cmp.Or(faults...)
}
