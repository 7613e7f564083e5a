package verify

import "github.com/loopopt/loopopt/ir"

// metadata checks the nodes that root leads to and that no worker has come to yet.
func (v *verifier) metadata(root *ir.Metadata) {
	if v.whole == nil || !v.claim(root) {
		return
	}
	outer := v.at.Node
	for v.pending = append(v.pending[:0], root); len(v.pending) > 0; {
		md := v.pending[len(v.pending)-1]
		v.pending = v.pending[:len(v.pending)-1]
		v.at.Node = md
		if md.Kind() > ir.MetadataTuple {
			v.debugNode(md)
		} else if md.Kind() == ir.MetadataValue {
			v.metadataConstant(md.Value())
		}
		for _, ref := range md.Refs() {
			if v.claim(ref) {
				v.pending = append(v.pending, ref)
			}
		}
	}
	v.at.Node = outer
}

func (v *verifier) claim(md *ir.Metadata) bool {
	if md == nil || md.Kind() == ir.MetadataString {
		return false
	}
	v.require(md.ID() < len(v.whole.visitors), "metadata belongs to another module")
	visitor := &v.whole.visitors[md.ID()]
	return visitor.Load() == 0 && visitor.CompareAndSwap(0, v.visitor)
}

// metadataConstant allows globals that have left the module: metadata does not keep them alive.
func (v *verifier) metadataConstant(c ir.Constant) {
	if g, ok := c.(ir.Global); ok && g.Module() != v.module {
		v.failf("metadata refers to %s of another module", g)
	}
}
