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
	// Nearly all that reading allocates stays alive, so collecting early only costs time.
	// The first collection waits until the heap has grown by this much beyond the input.
	firstHeapBase    = 46 << 20
	firstHeapPerByte = 2
	laterGCPercent   = 50

	// runtimeLeastHeap is the least live heap that the runtime reckons its next goal from.
	runtimeLeastHeap = 4 << 20

	// Below hugeFrom bytes of input, setting up huge pages costs more than it saves.
	hugeFrom = 256 << 10
	hugeMost = 1 << 30
)

// ReadAll reads an input, with the collector held off until [Tune].
func ReadAll(r io.Reader) ([]byte, error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
	}
	f, ok := r.(*os.File)
	if !ok {
		return io.ReadAll(r)
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return io.ReadAll(r)
	}
	space := make([]byte, info.Size()+bytes.MinRead)
	if len(space) >= hugeFrom {
		preferHugePages(space)
	}
	buffer := bytes.NewBuffer(space[:0])
	_, err = buffer.ReadFrom(f)
	return buffer.Bytes(), err
}

// Tune prepares the heap for a module of textSize bytes as text, of which inputSize bytes have been read.
// If the user has set GOGC, that stays in force.
func Tune(inputSize, textSize int) {
	firstHeap, live := firstHeapBase+firstHeapPerByte*int64(textSize), runtimeLeastHeap
	if hasHugePages && textSize >= hugeFrom {
		// Page faults are much of a short run. The heap reuses this range once it is collected,
		// and none of it takes memory before that.
		preferHugePages(make([]byte, min(2*firstHeap, hugeMost)))
		runtime.GC()
		live = max(live, inputSize)
	}
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(int(firstHeap * 100 / int64(live)))
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, laterGCPercent)
}
