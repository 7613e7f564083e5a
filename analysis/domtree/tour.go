package domtree

// A tour is the Euler tour of the tree: a linked list with one token for entering each node and one
// for leaving it. Labels rise along the list, so a node's descendants are an interval of labels.
//
// Labels leave gaps for insertions. When a gap runs out, the smallest aligned range of labels around
// it that is sparse enough is spread out again, at an amortised O(log n) per insertion (Bender, Cole,
// Demaine, Farach-Colton and Zito, "Two simplified algorithms for maintaining order in a list").
type tour []token

type token struct {
	label      uint64
	prev, next int32
}

const (
	labelSpace = 1 << 62
	// A range of twice the size may hold this many times the tokens before it counts as crowded.
	capacityGrowth = 1.45
)

func enter(v int32) int32  { return 2 * v }
func leave(v int32) int32  { return 2*v + 1 }
func owner(at int32) int32 { return at / 2 }

func (t tour) start(root int32) {
	t[enter(root)] = token{prev: none, next: leave(root)}
	t[leave(root)] = token{prev: enter(root), next: none}
}

// link puts a token after another, which is not the last, without labelling it.
func (t tour) link(after, at int32) {
	next := t[after].next
	t[at].prev, t[at].next = after, next
	t[after].next, t[next].prev = at, at
}

// cut takes the tokens from first to last out of the list. They stay linked to each other.
func (t tour) cut(first, last int32) {
	prev, next := t[first].prev, t[last].next
	t[prev].next, t[next].prev = next, prev
}

// spread labels count tokens, starting at first, evenly over the size labels from low.
func (t tour) spread(first int32, count int, low, size uint64) {
	step := size / uint64(count)
	for ; count > 0; count-- {
		t[first].label = low
		first, low = t[first].next, low+step
	}
}

// insert links and labels a run of tokens after another.
func (t tour) insert(after int32, run ...int32) {
	last := after
	for _, at := range run {
		t.link(last, at)
		last = at
	}
	low, count := t[after].label, len(run)+1
	if gap := t[t[last].next].label - low; gap >= uint64(count) {
		t.spread(after, count, low, gap)
		return
	}
	first, capacity := after, 1.0
	for size := uint64(2); ; size *= 2 {
		capacity *= capacityGrowth
		low &^= size - 1
		for p := t[first].prev; p != none && t[p].label >= low; p = t[p].prev {
			first = p
			count++
		}
		for n := t[last].next; n != none && t[n].label < low+size; n = t[n].next {
			last = n
			count++
		}
		if float64(count) <= capacity || size == labelSpace {
			t.spread(first, count, low, size)
			return
		}
	}
}
