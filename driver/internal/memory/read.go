package memory

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"sync"

	"github.com/loopopt/loopopt/internal/parallel"
)

var errChanged = errors.New("it changed while it was being read")

// ReadAll reads an input into memory that may last as long as the process, and makes room in the heap
// for its module. It holds off the collector until [Tune]. What happens to a file afterwards does not touch the result.
func ReadAll(r io.Reader, isLongRun bool) ([]byte, error) {
	if !keepsPace() {
		debug.SetGCPercent(-1)
	}
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			var reserving sync.WaitGroup
			reserving.Go(func() { reserve(int(info.Size()), isLongRun) })
			defer reserving.Wait()
			return readRegular(f, info)
		}
	}
	data, err := io.ReadAll(r)
	reserve(len(data), isLongRun)
	return data, err
}

// readRegular reads the rest of a regular file, and refuses it if it is no longer as it was before.
func readRegular(f *os.File, before fs.FileInfo) (data []byte, err error) {
	if offset, _ := f.Seek(0, io.SeekCurrent); offset == 0 && before.Size() >= largeInput {
		data, err = readLarge(f, int(before.Size()))
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, before.Size()+bytes.MinRead))
		_, err = buffer.ReadFrom(f)
		data = buffer.Bytes()
	}
	after, statErr := f.Stat()
	if statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, errChanged
	}
	return data, err
}

// readLarge reads the first size bytes of a file on several cores.
func readLarge(f *os.File, size int) ([]byte, error) {
	const piece, readers = 4 << 20, 4
	data := newBuffer(size)
	faults := make([]error, size/piece+1)
	parallel.Chunks(readers, size, piece, func(_, start, end int) {
		_, faults[start/piece] = f.ReadAt(data[start:end], int64(start))
	})
	return data, cmp.Or(faults...)
}
