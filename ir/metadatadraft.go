package ir

import (
	"slices"

	"github.com/loopopt/loopopt/internal/parallel"
)

// MetadataDraft builds nodes that refer to each other in any order, cycles
// included, as readers and cloners must. Each goroutine uses a draft of its own;
// a node from one draft may be defined in another and referred to from all.
type MetadataDraft struct {
	module  *Module
	free    []Metadata
	made    int
	refs    []*Metadata
	nums    []uint64
	count   int           // of the nodes defined
	defined [][]*Metadata // in runs, each a fair piece of work
}

// NewMetadataDraft returns an empty draft.
func (m *Module) NewMetadataDraft() *MetadataDraft { return &MetadataDraft{module: m} }

// New returns a node to be defined later. Until then it is an empty tuple.
func (d *MetadataDraft) New() *Metadata {
	if len(d.free) == 0 {
		d.free = make([]Metadata, min(4+d.made/2, 1024))
		first := d.module.metadataIDs(uint32(len(d.free)))
		for i := range d.free {
			d.free[i].id, d.free[i].kind = first+uint32(i), MetadataTuple
		}
	}
	md := &d.free[0]
	d.free = d.free[1:]
	d.made++
	return md
}

// Define gives a node from New its contents, which are copied. A node that
// refers to itself becomes distinct.
func (d *MetadataDraft) Define(md *Metadata, kind MetadataKind, distinct bool, refs []*Metadata, nums []uint64) {
	chunk := min(16+2*d.count, 4096)
	md.fill(kind, carve(&d.refs, refs, chunk), carve(&d.nums, nums, chunk))
	md.distinct = distinct || slices.Contains(refs, md)
	last := len(d.defined) - 1
	if last < 0 || len(d.defined[last]) == cap(d.defined[last]) {
		d.defined, last = append(d.defined, make([]*Metadata, 0, chunk/2)), last+1
	}
	d.defined[last] = append(d.defined[last], md)
	d.count++
}

// carve copies values into the spare room of *free.
func carve[T any](free *[]T, values []T, chunk int) []T {
	if len(values) > len(*free) {
		if len(values) > chunk/4 {
			return append([]T(nil), values...)
		}
		*free = make([]T, chunk)
	}
	own := (*free)[:copy(*free, values)]
	*free = (*free)[len(own):]
	return own
}

// CommitMetadata uniques the nodes that the drafts defined, on up to jobs
// goroutines, and empties the drafts. A node that turns out to equal another is
// replaced by it within the drafts, and is a key of the result, so that the
// caller can replace the pointers that it holds. The result is mostly empty.
func (m *Module) CommitMetadata(jobs int, drafts ...*MetadataDraft) map[*Metadata]*Metadata {
	var runs [][]*Metadata
	count := 0
	for _, d := range drafts {
		runs, count = append(runs, d.defined...), count+d.count
		d.defined, d.count = nil, 0
	}
	m.metadata.Reserve(count)
	twins := make([][]*Metadata, parallel.Workers(jobs))
	parallel.For(jobs, len(runs), func(worker, i int) {
		for _, md := range runs[i] {
			if !md.distinct && m.unique(md) != md {
				twins[worker] = append(twins[worker], md)
			}
		}
	})
	if merged := slices.Concat(twins...); len(merged) > 0 {
		return m.mergeTwins(slices.Concat(runs...), merged)
	}
	return nil
}

func (m *Module) unique(md *Metadata) *Metadata {
	refs, nums := md.Refs(), md.Nums()
	return m.metadata.Intern(hashNode(md.kind, refs, nums),
		func(other *Metadata) bool { return other.holds(md.kind, refs, nums) },
		func() *Metadata { return md })
}

// mergeTwins replaces each twin in the nodes that refer to it, which can make
// those equal to others in turn. A changed node's old table entry stays behind,
// under a hash that nothing asks for again.
func (m *Module) mergeTwins(nodes, twins []*Metadata) map[*Metadata]*Metadata {
	type slot struct {
		user  *Metadata
		index int32
		next  int32 // the previous slot with the same target, plus one
	}
	low, high := nodes[0].id, nodes[0].id
	for _, md := range nodes {
		low, high = min(low, md.id), max(high, md.id)
	}
	var slots []slot
	heads := make([]int32, high-low+1)
	record := func(user *Metadata, index int32) {
		if ref := user.Refs()[index]; ref.IsNode() && low <= ref.id && ref.id <= high {
			slots = append(slots, slot{user, index, heads[ref.id-low]})
			heads[ref.id-low] = int32(len(slots))
		}
	}
	for _, md := range nodes {
		for i := range int32(md.numRefs) {
			record(md, i)
		}
	}

	replaced := map[*Metadata]*Metadata{}
	resolve := func(md *Metadata) *Metadata {
		for replaced[md] != nil {
			md = replaced[md]
		}
		return md
	}
	for changed := twins; len(changed) > 0; {
		twins = nil
		for _, md := range changed {
			if md.distinct || replaced[md] != nil {
				continue
			}
			if first := resolve(m.unique(md)); first != md {
				replaced[md] = first
				twins = append(twins, md)
			}
		}
		changed = nil
		seen := map[*Metadata]bool{}
		for _, twin := range twins {
			for at := heads[twin.id-low]; at != 0; at = slots[at-1].next {
				s := slots[at-1]
				s.user.Refs()[s.index] = resolve(twin)
				record(s.user, s.index)
				if !seen[s.user] {
					seen[s.user] = true
					changed = append(changed, s.user)
				}
			}
		}
	}
	for twin := range replaced {
		replaced[twin] = resolve(twin)
	}
	return replaced
}
