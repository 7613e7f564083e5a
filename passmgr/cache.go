package passmgr

import (
	"fmt"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/ir"
)

// cache holds the analysis results of one function or module. Dependencies come before their users.
type cache struct {
	unit    Unit
	entries []*entry
	shared  bool // several workers reach it, under mu
	mu      sync.Mutex
}

type entry struct {
	key     AnyAnalysis
	result  any
	store   *cache
	needs   []*entry
	outer   *entry // while it is being computed: the analysis that asked for it
	dropped bool
}

func (s *cache) find(key AnyAnalysis) *entry {
	if s.shared {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	return s.search(key)
}

func (s *cache) search(key AnyAnalysis) *entry {
	for _, e := range s.entries {
		if e.key == key {
			return e
		}
	}
	return nil
}

// add stores e, unless another worker has got there first, and returns the stored entry.
func (s *cache) add(e *entry) *entry {
	if s.shared {
		s.mu.Lock()
		defer s.mu.Unlock()
		if first := s.search(e.key); first != nil {
			return first
		}
	}
	s.entries = append(s.entries, e)
	return e
}

func cacheFor[U *ir.Module | *ir.Function](c *Context, unit U) *cache {
	f, ok := any(unit).(*ir.Function)
	if !ok {
		return &c.run.moduleCache
	}
	return c.cacheOf(f)
}

func (c *Context) cacheOf(f *ir.Function) *cache {
	if c.function != nil {
		if f != c.function {
			panic(fmt.Sprintf("a pass on function '%s' asked for an analysis of '%s'; that takes an SCC or module pass", c.function.Name(), f.Name()))
		}
		return c.current
	}
	if store := c.caches[f]; store != nil {
		return store
	}
	if c.inTask {
		store, ok := c.run.sharedCaches.Load(f)
		if !ok {
			store, _ = c.run.sharedCaches.LoadOrStore(f, &cache{unit: functionUnit{f}, shared: true})
		}
		return store.(*cache)
	}
	return c.own(f)
}

func (c *Context) own(f *ir.Function) *cache {
	store := &cache{unit: functionUnit{f}}
	c.caches[f] = store
	return store
}

// dependOn records that the analysis being computed, if any, has used e.
func (c *Context) dependOn(store *cache, e *entry) {
	if user := c.computing; user != nil && !slices.Contains(user.needs, e) && (store == user.store || user.store != &c.run.moduleCache) {
		user.needs = append(user.needs, e)
	}
}

// drop removes the stale results of a cache, and those that were computed from them.
func (c *Context) drop(store *cache, stale func(AnyAnalysis) bool) {
	if store.shared {
		store.mu.Lock()
		defer store.mu.Unlock()
	}
	store.entries = slices.DeleteFunc(store.entries, func(e *entry) bool {
		e.dropped = stale(e.key) || slices.ContainsFunc(e.needs, func(need *entry) bool { return need.dropped })
		if e.dropped && c.run.watchesAnalyses && !store.shared {
			c.analysisDropped(e.key, store.unit)
		}
		if e.dropped && c.releases() && !store.shared {
			c.dropped = append(c.dropped, e)
		}
		return e.dropped
	})
}

// releases reports whether results are handed to [Analysis.Release]. An instrument may hold on to them.
func (c *Context) releases() bool {
	return c.inTask && c.run.module.ReusesErased() && !c.run.watchesPasses
}

// releaseDropped releases the results that have been dropped. No pass may be running.
func (c *Context) releaseDropped() {
	if len(c.out.edits)+len(c.out.calls) == 0 { // what is put off may still read them
		for _, e := range c.dropped {
			e.key.release(e.result)
		}
	}
	clear(c.dropped)
	c.dropped = c.dropped[:0]
}

// releaseAll is for the end of a task.
func (c *Context) releaseAll(functions []*ir.Function) {
	if c.releases() {
		for _, f := range functions {
			c.dropped = append(c.dropped, c.caches[f].entries...)
		}
	}
	c.releaseDropped()
}

func (c *Context) keepOnly(store *cache, p Preserved) {
	if len(store.entries) > 0 && !p.unchanged {
		c.drop(store, func(k AnyAnalysis) bool { return !p.Keeps(k) })
	}
}

// Invalidate drops the analyses of f that p does not keep. The pass manager does so after every
// pass; a pass calls it when it has changed f and needs fresh results before it returns.
func (c *Context) Invalidate(f *ir.Function, p Preserved) { c.keepOnly(c.cacheOf(f), p) }

// eachCache visits the caches that a pass on unit can make stale, in module order.
func (c *Context) eachCache(unit Unit, visit func(*cache)) {
	if c.function != nil {
		visit(c.current)
		return
	}
	if !c.inTask {
		visit(&c.run.moduleCache)
	}
	if len(c.caches) == 0 {
		return
	}
	for _, f := range unit.Functions() {
		if store := c.caches[f]; store != nil {
			visit(store)
		}
	}
}
