package passmgr

import "github.com/loopopt/loopopt/internal/parallel"

// ForEach lets a module pass use all workers: it calls work for each index below n, on up to jobs
// goroutines, and returns when all are done. Give it [Context.Jobs]. The worker number lies below
// jobs, and selects scratch memory that no other call uses at the same time.
//
// Each call may change one function that no other call reads. It must not use the pass's context:
// collect results by index, and report them afterwards. A panic in work is raised again in the caller.
func ForEach(jobs, n int, work func(worker, index int)) { parallel.For(jobs, n, work) }

// ForChunks is [ForEach] over runs of at most size indices, for work too small to hand out one index at a time.
func ForChunks(jobs, n, size int, work func(worker, start, end int)) {
	parallel.Chunks(jobs, n, size, work)
}
