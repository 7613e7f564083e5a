// Package parallel spreads independent pieces of work over goroutines.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many goroutines a Jobs option stands for: all cores
// unless it is positive.
func Workers(jobs int) int {
	if jobs > 0 {
		return jobs
	}
	return runtime.GOMAXPROCS(0)
}

// For calls work for each index below n, starting them in ascending order.
// The worker number, below Workers(jobs), selects scratch memory that no other
// call uses at the same time. A panic in work is raised again in the caller.
func For(jobs, n int, work func(worker, index int)) {
	workers := min(Workers(jobs), n)
	if workers <= 1 {
		for i := range n {
			work(0, i)
		}
		return
	}
	var (
		next    atomic.Int64
		group   sync.WaitGroup
		rethrow atomic.Pointer[func()]
	)
	run := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				raise := func() { panic(cause) }
				rethrow.Store(&raise)
				next.Store(int64(n))
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(worker, i)
		}
	}
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { run(worker) })
	}
	// The runtime holds the newest goroutine back for the processor that started it, which is about to be busy.
	go func() {}()
	run(0)
	group.Wait()
	if raise := rethrow.Load(); raise != nil {
		(*raise)()
	}
}

// Chunks is For over runs of at most size indices, for work too small to hand
// out one index at a time.
func Chunks(jobs, n, size int, work func(worker, start, end int)) {
	For(jobs, (n+size-1)/size, func(worker, chunk int) {
		work(worker, chunk*size, min(n, (chunk+1)*size))
	})
}
