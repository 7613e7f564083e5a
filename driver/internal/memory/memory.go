// Package memory tunes the heap of a command that reads a module and works on it. It changes the
// whole process, so libraries must not use it.
package memory

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// Nearly all that reading allocates stays alive, so collecting early only costs time. The first
	// collection waits for a heap of baseHeap and a multiple of the text's size: while reading, more than
	// the densest text needs, and then what compilers' output needs for a pipeline.
	baseHeap       = 46 << 20
	readingPerByte = 24
	workingPerByte = 2
	// A module that is denser than that may grow by firstGCPercent.
	firstGCPercent = 75
	laterGCPercent = 50

	// runtimeLeastHeap is the least live heap that the runtime reckons its next goal from.
	runtimeLeastHeap = 4 << 20

	// Below largeInput bytes, mapping the file and setting up huge pages cost more than they save.
	largeInput = 256 << 10
	hugeMost   = 1 << 30
)

// ReadAll reads an input, with the collector held off until [Tune]. The result is read-only, and may be a
// mapping of the file that lasts as long as the process.
func ReadAll(r io.Reader) ([]byte, error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
	}
	var buffer bytes.Buffer
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if offset, _ := f.Seek(0, io.SeekCurrent); offset == 0 && info.Size() >= largeInput {
				if data := mapFile(f, int(info.Size())); data != nil {
					return data, nil
				}
			}
			buffer.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}

// Tune prepares the heap for reading a module of textSize bytes as text. Call parsed once that is done.
// If the user has set GOGC, that stays in force.
func Tune(textSize int) (parsed func()) {
	reading := baseHeap + readingPerByte*uint64(textSize)
	var before runtime.MemStats
	if hasHugePages && textSize >= largeInput {
		// Page faults are much of a short run. The heap reuses this range once it is collected,
		// and a module takes at least the size of its text.
		size := min(baseHeap+reading, hugeMost)
		preferHugePages(make([]byte, size), textSize)
		collectBelow(size)
	}
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	runtime.ReadMemStats(&before)
	collectAt := func(heap uint64) { debug.SetGCPercent(int(heap * 100 / max(before.HeapAlloc, runtimeLeastHeap))) }
	collectAt(reading)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, laterGCPercent)
	return func() {
		var now runtime.MemStats
		if runtime.ReadMemStats(&now); now.NumGC == before.NumGC {
			collectAt(max(baseHeap+workingPerByte*uint64(textSize), now.HeapAlloc/100*(100+firstGCPercent)))
		}
	}
}

// collectBelow collects until the heap is smaller than size, a few times at most. Once is not always
// enough: to the collector, any address in the registers of a preempted goroutine is a reference.
func collectBelow(size uint64) {
	const tries = 4
	var stats runtime.MemStats
	for range tries {
		runtime.GC()
		if runtime.ReadMemStats(&stats); stats.HeapAlloc < size {
			return
		}
	}
}
