package passmgr

import "slices"

// Key names something that a pass can preserve: an [Analysis], or [CFG].
type Key interface {
	isKey()
}

type keySet int

// CFG stands for every analysis that depends only on a function's blocks and the edges between them.
const CFG keySet = 0

func (keySet) isKey() {}

// Preserved tells which cached analyses are still right after a pass.
// The zero value says that the IR changed and that none is.
type Preserved struct {
	unchanged bool
	keys      []Key
}

// Unchanged reports that the pass left the IR as it was.
func Unchanged() Preserved { return Preserved{unchanged: true} }

// Changed reports that the pass changed the IR, and lists the analyses that it kept right:
//
//	passmgr.Changed()                                    // none
//	passmgr.Changed(passmgr.CFG)                         // no block or edge was touched
//	passmgr.Changed(domtree.Analysis, loopinfo.Analysis) // it updated these
func Changed(preserved ...Key) Preserved { return Preserved{keys: preserved} }

// ChangedIf is [Changed] if changed is true, and [Unchanged] otherwise.
func ChangedIf(changed bool, preserved ...Key) Preserved {
	if !changed {
		return Unchanged()
	}
	return Changed(slices.Clone(preserved)...) // the copy keeps the common case off the heap
}

// IsUnchanged reports whether the IR was left as it was.
func (p Preserved) IsUnchanged() bool { return p.unchanged }

// Keeps reports whether k is preserved.
func (p Preserved) Keeps(k Key) bool {
	if p.unchanged || slices.Contains(p.keys, k) {
		return true
	}
	a, ok := k.(AnyAnalysis)
	return ok && a.cfgOnly() && slices.Contains(p.keys, Key(CFG))
}

// With returns p with further analyses preserved.
func (p Preserved) With(preserved ...Key) Preserved {
	if p.unchanged {
		return p
	}
	return Preserved{keys: slices.Concat(p.keys, preserved)}
}

// Intersect returns what is preserved after both p and q.
func (p Preserved) Intersect(q Preserved) Preserved {
	switch {
	case p.unchanged:
		return q
	case q.unchanged, slices.Equal(p.keys, q.keys):
		return p
	}
	var both []Key
	for _, keys := range [...][]Key{p.keys, q.keys} {
		for _, k := range keys {
			if p.Keeps(k) && q.Keeps(k) && !slices.Contains(both, k) {
				both = append(both, k)
			}
		}
	}
	return Preserved{keys: both}
}
