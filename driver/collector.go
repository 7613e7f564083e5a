package driver

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Nearly all that reading allocates stays alive, so collecting early only costs time.
// The first collection waits for a heap in proportion to the input.
const (
	firstHeapBase    = 32 << 20
	firstHeapPerByte = 5
	laterGCPercent   = 60
	// The runtime's first goal is this, scaled by the GC percentage.
	runtimeFirstHeap = 4 << 20
)

// tuneCollector sets the process's garbage collector for an input of the given size.
func tuneCollector(inputBytes int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	firstHeap := firstHeapBase + firstHeapPerByte*int64(inputBytes)
	debug.SetGCPercent(int(firstHeap * 100 / runtimeFirstHeap))
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, laterGCPercent)
}

// pauseCollector holds off the first collection until the size of the input is known.
func pauseCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
	}
}
