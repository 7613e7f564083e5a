package text

import (
	"iter"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// Locate returns an error with a message at the place where v is written, or nil if it has none.
// v is an instruction, block, parameter, global or numbered node (as an [ir.MetadataOperand]) of a module
// that Parse made from the same arguments and that has not changed since. Parse keeps no positions, so Locate reads the source again.
func Locate(name string, src []byte, opts ParseOptions, v ir.Value, message string) *Error {
	opts.Context, opts.Warn = nil, nil
	r, err := read(name, src, opts, map[ir.Value]int{})
	if err != nil {
		return nil
	}
	pos, found := r.places[counterpart(v, r.module)]
	if node, ok := v.(ir.MetadataOperand); ok {
		pos, found = r.nodePlace(node.Metadata())
	}
	if !found {
		return nil
	}
	return newError(name, r.source, pos, message)
}

// nodePlace finds a node of another reading. Numbered nodes are a module's first metadata, so their IDs
// follow the file; of equal ones, the first counts.
func (r *reader) nodePlace(md *ir.Metadata) (pos int, found bool) {
	spans := slices.Concat(r.outline.nodes...)
	if md == nil || md.ID() >= len(spans) {
		return 0, false
	}
	same := r.nodes.get(spans[md.ID()].id)
	return spans[slices.IndexFunc(spans, func(s nodeSpan) bool { return r.nodes.get(s.id) == same })].start, true
}

// counterpart returns the value that stands in m where v stands in its own module, or nil.
// For a parameter that is its function.
func counterpart(v ir.Value, m *ir.Module) ir.Value {
	switch v := v.(type) {
	case ir.Global:
		return sameRank(v, v.Module().Globals(), m.Globals())
	case ir.Local:
		f, _ := counterpart(v.Func(), m).(*ir.Function)
		if f == nil {
			return nil
		}
		switch v := v.(type) {
		case *ir.Instr:
			return sameRank(v, v.Func().Instrs(), f.Instrs())
		case *ir.Block:
			return sameRank(v, v.Func().Blocks(), f.Blocks())
		}
		return f
	}
	return nil
}

// sameRank returns the element of others that has the position of v in own, or nil.
func sameRank[T interface {
	comparable
	ir.Value
}](v T, own, others iter.Seq[T]) ir.Value {
	candidates := slices.Collect(others)
	if i := slices.Index(slices.Collect(own), v); i >= 0 && i < len(candidates) {
		return candidates[i]
	}
	return nil
}

func (r *reader) place(v ir.Value, pos int) {
	if r.places != nil {
		r.places[v] = pos
	}
}

// movePlace gives what an upgrade made the position of what it replaces.
func (r *reader) movePlace(old, with ir.Value) {
	if pos, found := r.places[old]; found {
		r.places[with] = pos
	}
}
