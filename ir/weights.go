package ir

import "math/bits"

// BranchWeights returns a copy of the !prof weights of a terminator or select, one for each successor or
// choice. It returns nil if there are none, or not as many as that.
func (in *Instr) BranchWeights() []uint64 {
	prof := in.Metadata("prof")
	if prof.Ref(0).Text() != "branch_weights" {
		return nil
	}
	refs := prof.Refs()[1:]
	if prof.Ref(1).Is(MetadataString) { // their origin, as "expected"
		refs = refs[1:]
	}
	if len(refs) != in.NumSuccs() && (in.op != OpSelect || len(refs) != 2) {
		return nil
	}
	weights := make([]uint64, len(refs))
	for i, ref := range refs {
		weights[i], _ = ref.Uint()
	}
	return weights
}

// SetBranchWeights replaces the !prof weights, scaled down to fit in 32 bits. With none, or only zeros,
// it removes them.
func (in *Instr) SetBranchWeights(weights ...uint64) {
	var all uint64
	for _, w := range weights {
		all |= w
	}
	if all == 0 {
		in.SetMetadata("prof", nil)
		return
	}
	m, excess := in.fn.module, max(0, bits.Len64(all)-32)
	refs := append(make([]*Metadata, 0, 1+len(weights)), m.MetadataString("branch_weights"))
	for _, w := range weights {
		refs = append(refs, m.MetadataValue(NewInt(in.typ.ctx.Int(32), int64(w>>excess))))
	}
	in.SetMetadata("prof", m.Tuple(refs...))
}
