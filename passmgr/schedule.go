package passmgr

import (
	"cmp"
	"container/heap"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/ir"
)

// schedule hands the tasks of one adaptor to the workers, and puts their output back in order.
type schedule struct {
	root    *Context
	adaptor *node
	tasks   []Task
	work    func(*Context, int) (Preserved, error)

	mu        sync.Mutex
	wake      sync.Cond
	byRank    []int32   // tasks, those that head the most work first
	rank      []int32   // the inverse
	next      int       // ranks below this have been started, or passed over because they had to wait
	released  rankHeap  // ranks that were passed over and are now ready
	waitsFor  []int32   // the number of unfinished tasks in After
	unblocks  [][]int32 // the inverse of After
	running   int
	finished  int
	outputs   []*output // non-nil once the task is done
	flushed   int
	preserved Preserved
	failedAt  int // the lowest task that failed, or len(tasks)
	err       error
}

func (c *Context) parallel(adaptor *node, tasks []Task, work func(*Context, int) (Preserved, error)) (Preserved, error) {
	adaptor.walk(func(n *node) {
		if n.def == nil {
			return
		}
		for _, key := range n.def.uses {
			if a, ok := key.(AnyAnalysis); ok {
				a.prepare(c)
			}
		}
	})
	// Function analyses live for one task: recomputing them costs less than holding a module's worth.
	clear(c.caches)
	defer c.run.sharedCaches.Clear()

	s := &schedule{root: c, adaptor: adaptor, tasks: tasks, work: work, preserved: Unchanged(), failedAt: len(tasks)}
	s.run()
	edits := c.out.edits
	c.out.edits = nil
	if s.err != nil || len(edits) == 0 {
		return s.preserved, s.err
	}
	for _, edit := range edits {
		edit(c.run.module)
	}
	return Changed(), nil
}

// handOut has other workers run an adaptor on functions of the task at hand. They start without its analyses.
func (c *Context) handOut(adaptor *node, functions []*ir.Function) (Preserved, error) {
	for _, f := range functions {
		c.Invalidate(f, Changed())
	}
	tasks, work := tasksFor(adaptor, functions)
	s := &schedule{root: c, adaptor: adaptor, tasks: tasks, work: work, preserved: Unchanged(), failedAt: len(tasks)}
	s.run()
	for _, f := range functions {
		c.arena.Lend(f)
	}
	return s.preserved, s.err
}

func (s *schedule) run() {
	if workers := min(s.root.run.Jobs, len(s.tasks)); workers > 1 {
		s.runParallel(workers)
	} else {
		s.runSerial()
	}
}

func (s *schedule) newWorker(out *output) *Context {
	return &Context{run: s.root.run, out: out, inTask: true, caches: map[*ir.Function]*cache{}}
}

func (s *schedule) runSerial() {
	c := s.newWorker(s.root.out)
	for i := range s.tasks {
		p, err := s.runTask(c, i)
		if err != nil {
			s.err = err
			return
		}
		s.record(p)
	}
}

func (s *schedule) runTask(c *Context, i int) (Preserved, error) {
	c.pass, c.function, c.current = s.adaptor, nil, nil
	for _, f := range s.tasks[i].Functions {
		c.own(f)
		c.arena.Lend(f)
	}
	p, err := c.guard(s.adaptor, moduleUnit{c.run.module}, func(*node) (Preserved, error) { return s.work(c, i) })
	if err == nil {
		c.releaseAll(s.tasks[i].Functions)
	}
	if len(c.caches) > 8 { // clearing a map costs its greatest size so far
		c.caches = map[*ir.Function]*cache{}
	}
	clear(c.caches)
	// Instruments, deferred edits and module analyses outlive the task, and may point to what it erased.
	// So do the passes of an outer task.
	c.arena.Release(err == nil && !s.root.inTask && !c.run.watchesPasses && len(c.out.edits) == 0 && len(c.run.moduleCache.entries) == 0)
	return p, err
}

func (s *schedule) record(p Preserved) {
	s.preserved = s.preserved.Intersect(p)
	s.finished++
	for i := range s.root.run.Instruments {
		if progress := s.root.run.Instruments[i].Progress; progress != nil && !s.root.inTask {
			progress(s.adaptor.name, s.finished, len(s.tasks))
		}
	}
}

func (s *schedule) runParallel(workers int) {
	s.wake.L = &s.mu
	s.outputs = make([]*output, len(s.tasks))
	s.plan()
	var group sync.WaitGroup
	for range workers {
		group.Go(s.serve)
	}
	group.Wait()
}

// plan ranks each task by the longest chain of work that starts with it.
func (s *schedule) plan() {
	n := len(s.tasks)
	weight := make([]int, n)
	s.byRank, s.rank, s.waitsFor = make([]int32, n), make([]int32, n), make([]int32, n)
	for i := n - 1; i >= 0; i-- {
		task := s.tasks[i]
		for _, f := range task.Functions {
			weight[i] += f.NumInstrs() + 1
		}
		s.byRank[i], s.waitsFor[i] = int32(i), int32(len(task.After))
		for _, earlier := range task.After {
			if s.unblocks == nil {
				s.unblocks = make([][]int32, n)
			}
			s.unblocks[earlier] = append(s.unblocks[earlier], int32(i))
			weight[earlier] = max(weight[earlier], weight[i])
		}
	}
	slices.SortFunc(s.byRank, func(a, b int32) int { return cmp.Or(weight[b]-weight[a], int(a-b)) })
	for rank, task := range s.byRank {
		s.rank[task] = int32(rank)
	}
}

// serve is a worker's loop.
func (s *schedule) serve() {
	c, silence := s.newWorker(new(output)), new(output)
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		i, ok := s.take()
		if !ok {
			s.wake.Broadcast()
			return
		}
		if i > s.failedAt { // earlier tasks go on, so that the error is that of a serial run
			continue
		}
		s.running++
		s.mu.Unlock()
		p, err := s.runTask(c, i)
		out := silence
		if !c.out.isEmpty() {
			out, c.out = c.out, new(output)
		}
		s.mu.Lock()
		s.running--
		s.finish(i, out, p, err)
	}
}

// take waits for the ready task of the best rank. It fails when there will be none.
func (s *schedule) take() (task int, ok bool) {
	for {
		if len(s.released) > 0 {
			return int(s.byRank[heap.Pop(&s.released).(int32)]), true
		}
		for s.next < len(s.byRank) {
			i := s.byRank[s.next]
			s.next++
			if s.waitsFor[i] == 0 {
				return int(i), true
			}
		}
		if s.running == 0 {
			return 0, false
		}
		s.wake.Wait()
	}
}

func (s *schedule) finish(i int, out *output, p Preserved, err error) {
	s.outputs[i] = out
	if err != nil && i < s.failedAt {
		s.failedAt, s.err = i, err
	}
	for ; s.flushed < len(s.tasks) && s.flushed <= s.failedAt && s.outputs[s.flushed] != nil; s.flushed++ {
		s.outputs[s.flushed].flushTo(s.root.out)
		s.outputs[s.flushed] = nil
	}
	if err != nil {
		return
	}
	s.record(p)
	if s.unblocks == nil {
		return
	}
	for _, later := range s.unblocks[i] {
		if s.waitsFor[later]--; s.waitsFor[later] == 0 && int(s.rank[later]) < s.next {
			heap.Push(&s.released, s.rank[later])
		}
	}
	// This worker takes one task itself; a chain of tasks then stays on one core.
	for range min(len(s.released)-1, s.root.run.Jobs) {
		s.wake.Signal()
	}
}

type rankHeap []int32

func (h rankHeap) Len() int           { return len(h) }
func (h rankHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h rankHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *rankHeap) Push(x any)        { *h = append(*h, x.(int32)) }

func (h *rankHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
