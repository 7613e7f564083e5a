// Package valuefacts answers questions about single values: their range and known bits, whether they
// can be null or poison, what a pointer points into, and whether an instruction may run speculatively.
//
// Nothing is cached and nothing is written. Each query looks a bounded distance into the definitions
// and uses of a value, so it takes constant time, and "unknown" is always a possible answer. A fact
// about a vector holds for each lane. Except for [Query.NotPoison], a fact holds unless the value is
// poison.
package valuefacts

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

const (
	maxDepth    = 6  // definitions followed from one value
	maxUses     = 24 // uses of one value searched for conditions
	maxIncoming = 8  // entries of a phi that is looked into
)

// A Query is the place from which questions are asked. Make one with [In], [At] or [Unfinished].
type Query struct {
	fn         *ir.Function
	at         *ir.Instr
	dom        *domtree.Tree
	unfinished bool
}

// In asks what holds everywhere in f.
func In(f *ir.Function) Query { return Query{fn: f} }

// At asks what holds just before an instruction, given the branches and assumptions that lead to it.
// dom may be nil; then only a short chain of single predecessors is seen.
func At(in *ir.Instr, dom *domtree.Tree) Query { return Query{fn: in.Func(), at: in, dom: dom} }

// Unfinished is [In] for a function whose phis and edges may still be incomplete, as while cloning.
func Unfinished(f *ir.Function) Query { return Query{fn: f, unfinished: true} }

func (q Query) layout() *ir.DataLayout { return q.fn.Module().DataLayout() }

// entersPhi reports whether a query at this depth looks at the entries of a phi.
func (q Query) entersPhi(phi *ir.Instr, depth int) bool {
	return !q.unfinished && depth < maxDepth-2 && phi.NumOperands() > 0 && phi.NumOperands() <= maxIncoming
}

// from moves the query to the end of a phi's incoming block: the entry may be from an earlier
// iteration, of which the conditions at the old place say nothing.
func (q Query) from(b *ir.Block) Query {
	if q.at != nil {
		q.at = b.Terminator()
	}
	return q
}

// valueAttr finds an attribute of a parameter or of a call's result.
func valueAttr(v ir.Value, kind ir.AttrKind) (ir.Attr, bool) {
	switch v := v.(type) {
	case *ir.Param:
		return v.Attrs().Get(kind)
	case *ir.Instr:
		if v.Op().IsCall() {
			return v.RetAttr(kind)
		}
	}
	return ir.Attr{}, false
}

func hasValueAttr(v ir.Value, kind ir.AttrKind) bool {
	_, ok := valueAttr(v, kind)
	return ok
}

// stated returns the number that an attribute gives for v, or metadata of the same name; else 0.
func stated(v ir.Value, kind ir.AttrKind) uint64 {
	if attr, ok := valueAttr(v, kind); ok {
		return attr.Int
	}
	if load := ir.AsInstr(v, ir.OpLoad); load != nil && load.HasAttachments() {
		n, _ := load.Metadata(kind.String()).Ref(0).Uint()
		return n
	}
	return 0
}
