// Package memory tunes the heap of a command that reads a module and works on it. It changes the
// whole process, so libraries must not use it.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

const (
	// Nearly all that reading allocates stays alive, so collecting early only costs time. The first
	// collection waits for a heap of baseHeap and a multiple of the text's size: while reading, more than
	// the densest text needs, and then what compilers' output needs for a pipeline.
	baseHeap       = 46 << 20
	readingPerByte = 24
	workingPerByte = 2
	// Inlining copies debug locations and records, and they stay alive too.
	describedPerByte, mostDescribed = 5, 100 << 20
	// A heap seldom outgrows these multiples of the input file: the first in a short run, the second in a long one.
	reachedPerByte, longRunPerByte = 16, 96
	// Dense text whose loops are all copied needs more. A range costs a thousandth of its size, so this one is bounded.
	copiedPerByte, mostCopied = 64, 320 << 20
	// A module that is denser than that may grow by firstGCPercent.
	firstGCPercent = 60
	laterGCPercent = 30
	// In a long run, such as that of a preset, time is dearer than memory.
	longRunGCPercent = 150
	// Beyond largeText bytes, memory is dearer than time.
	largeText, largeGCPercent = 100 << 20, 15

	// runtimeLeastHeap is the least live heap that the runtime reckons its next goal from.
	runtimeLeastHeap = 4 << 20

	// Below largeInput bytes, setting up huge pages costs more than it saves.
	largeInput = 256 << 10
	hugeMost   = 1<<31 - 1
)

// reserve gives the heap a range of huge pages for an input of so many bytes, since page faults are much of a
// short run. The heap gets the range by a collection.
func reserve(inputSize int, isLongRun bool) {
	if !wantsHugePages() || inputSize < largeInput {
		return
	}
	perByte := uint64(reachedPerByte)
	if isLongRun {
		perByte = longRunPerByte
	}
	size := min(baseHeap+max(perByte*uint64(inputSize), min(copiedPerByte*uint64(inputSize), mostCopied)), hugeMost)
	populate := preferHugePages(make([]byte, size), inputSize) // a module takes at least the size of its file
	collectBelow(size)
	go populate()
}

// Tune paces the collector for reading a module of textSize bytes as text. Call parsed once that is done.
// Where the user has set GOGC or limited the address space, the collector keeps its pace.
func Tune(textSize int, isLongRun bool) (parsed func(hasDebugInfo bool)) {
	reading := baseHeap + readingPerByte*uint64(textSize)
	var before runtime.MemStats
	if keepsPace() {
		return func(bool) {}
	}
	runtime.ReadMemStats(&before)
	collectAt := func(heap uint64) { debug.SetGCPercent(int(heap * 100 / max(before.HeapAlloc, runtimeLeastHeap))) }
	collectAt(reading)
	later := laterGCPercent
	if textSize > largeText {
		later = largeGCPercent
	} else if isLongRun {
		later = longRunGCPercent
	}
	runtime.AddCleanup(new([32]byte), func(percent int) {
		if !isStopped.Load() {
			debug.SetGCPercent(percent)
		}
	}, later)
	return func(hasDebugInfo bool) {
		working := workingPerByte * uint64(textSize)
		if hasDebugInfo {
			working = max(working, min(describedPerByte*uint64(textSize), mostDescribed))
		}
		var now runtime.MemStats
		runtime.ReadMemStats(&now)
		if now.NumGC == before.NumGC {
			collectAt(max(baseHeap+working, now.HeapAlloc/100*(100+firstGCPercent)))
		}
	}
}

var isStopped atomic.Bool

// StopCollecting is for the end of a run, where the module is only verified and written. That leaves little
// garbage, and a collection would mark the whole module for nothing.
func StopCollecting() {
	if !keepsPace() {
		isStopped.Store(true)
		debug.SetGCPercent(-1)
	}
}

func keepsPace() bool { return os.Getenv("GOGC") != "" || isAddressSpaceLimited() }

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
