// Package slp turns like computations that end in neighbouring stores into vector code:
//
//	p->x += p->vx * dt;    =>    <p->x, p->y> += <p->vx, p->vy> * <dt, dt>;
//	p->y += p->vy * dt;
//
// It works within a block, and so takes what the nest optimiser leaves: the fields of a struct, and loops that were
// unrolled. Each lane computes what its scalar did, so no result changes.
package slp

import (
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
)

// Pass is slp-vectorizer.
var Pass = passmgr.FunctionPass{
	Name:  "slp-vectorizer",
	Doc:   "turn like computations that end in neighbouring stores into vector code",
	Setup: setup,
}

const (
	// window is how many of the stores behind one are searched for its neighbours.
	window = 32
	// maxDistance is how many instructions an access may move past.
	maxDistance = 256
	maxNodes    = 64
	maxDepth    = 12
	maxLanes    = 16
	// leastBits is the size of the shortest vector worth storing.
	leastBits = 64
)

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	threshold := s.Options.Int("slp-threshold", 0, "vectorise only where that saves more than so many micro-operations")
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		if f.CatchesFaults() {
			return passmgr.Unchanged(), nil
		}
		v := passmgr.Scratch[vectorizer](c)
		*v = vectorizer{c: c, f: f, layout: f.Module().DataLayout(), threshold: float64(threshold), stores: v.stores}
		for b := range f.Blocks() {
			v.visit(b)
		}
		c.Count("groups of stores vectorised", v.groups)
		return passmgr.ChangedIf(v.groups > 0, passmgr.CFG), nil
	}
}

type vectorizer struct {
	c         *passmgr.Context
	f         *ir.Function
	layout    *ir.DataLayout
	machine   *target.Machine // nil until two stores are neighbours, as is aliases
	aliases   *alias.Info
	threshold float64
	stores    []store
	groups    int
}

type store struct {
	in      *ir.Instr // nil once it is part of a run
	address alias.Address
}

func (v *vectorizer) visit(b *ir.Block) {
	v.stores = v.stores[:0]
	for in := b.First(); in != nil; in = in.Next() {
		if in.Op() == ir.OpStore && in.IsPlainAccess() && v.isLane(in.AccessType()) && !ir.IsConstant(in.Operand(0)) {
			v.stores = append(v.stores, store{in, alias.AddressOf(v.layout, in.Address())})
		}
	}
	var runs [][]*ir.Instr
	for i := range v.stores {
		if run := v.takeRun(v.stores[i:min(i+window, len(v.stores))]); run != nil {
			runs = append(runs, run)
		}
	}
	for _, run := range runs {
		v.vectorizeRun(run)
	}
}

// isLane reports whether values of a type lie in a vector as they do in an array.
func (v *vectorizer) isLane(t *ir.Type) bool {
	isScalar := t.IsInt() || t.IsFloat() || t.IsPointer() && t.AddrSpace() == 0 && !v.layout.HasNonIntegralPointers()
	return isScalar && v.layout.SizeInBits(t) == 8*v.layout.AllocSize(t)
}

// takeRun returns the first of some stores with those that adjoin it, by address, or nil if there are none.
func (v *vectorizer) takeRun(stores []store) []*ir.Instr {
	first := &stores[0]
	if first.in == nil {
		return nil
	}
	t := first.in.AccessType()
	size := int64(v.layout.AllocSize(t))
	var around [2 * window]*store // by distance from the first
	for i := range slices.Backward(stores) {
		if s := &stores[i]; s.in != nil && s.in.AccessType() == t {
			distance, ok := s.address.From(&first.address)
			if ok && distance%size == 0 && -window < distance/size && distance/size < window {
				around[window+distance/size] = s
			}
		}
	}
	low, end := window, window+1
	for around[low-1] != nil {
		low--
	}
	for end < len(around) && around[end] != nil {
		end++
	}
	if end-low < 2 {
		return nil
	}
	run := make([]*ir.Instr, end-low)
	for i, s := range around[low:end] {
		run[i], s.in = s.in, nil
	}
	return run
}

// vectorizeRun cuts a run of stores into the longest vectors that pay.
func (v *vectorizer) vectorizeRun(run []*ir.Instr) {
	if v.machine == nil {
		v.machine, v.aliases = target.Of(v.f), alias.New(v.f)
	}
	t := run[0].AccessType()
	most, least := min(v.machine.Lanes(t), maxLanes), max(2, leastBits/int(v.layout.SizeInBits(t)))
	for len(run) >= least {
		lanes := 1 << (bits.Len(uint(min(most, len(run)))) - 1)
		for lanes >= least && !v.vectorize(run[:lanes]) {
			lanes /= 2
		}
		if lanes < least {
			lanes = 1
		}
		run = run[lanes:]
	}
}

// vectorize replaces some neighbouring stores, and what feeds them, if that is legal and pays.
func (v *vectorizer) vectorize(stores []*ir.Instr) bool {
	t := tree{vectorizer: v, stores: stores, last: lastOf(stores)}
	root := t.grow(operandsOf(stores, 0), 0)
	if root.kind == gathered {
		return false
	}
	gain, site := t.gain(), passmgr.At(stores[0])
	if gain <= v.threshold {
		v.c.Missed(site, "NotBeneficial", "{Count} stores not vectorised: it would save {Gain} micro-operations",
			len(stores), int(gain))
		return false
	}
	if obstacle := t.obstacleToSinking(stores); obstacle.Exists() {
		v.c.Missed(site, "NotPossible", "{Count} stores not vectorised: {Reason}", len(stores), obstacle)
		return false
	}
	v.c.Passed(site, "StoresVectorized", "{Count} stores vectorised, which saves {Gain} micro-operations",
		len(stores), int(gain))
	t.emit(root)
	v.groups++
	return true
}
