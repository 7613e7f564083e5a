package lower

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// allocateBuffers makes the nest's stack slots, and returns what ends their lives. A function that may recurse
// holds them only while the nest runs, since they would else grow each of its frames.
func (x *emitter) allocateBuffers() (release func()) {
	release = func() {}
	buffers, m := x.Buffers(), x.f.Module()
	if len(buffers) == 0 {
		return release
	}
	b := ir.AtEnd(x.f.Entry())
	if mayRecurse(x.f) {
		b = &x.here().Plain
		pointer := x.ctx.PtrIn(m.DataLayout().AllocaAddrSpace())
		saved := b.Call(m.DeclareIntrinsic(ir.IntrinsicStackSave, pointer))
		release = func() { x.here().Plain.Call(m.DeclareIntrinsic(ir.IntrinsicStackRestore, pointer), saved) }
	} else if first := x.f.Entry().First(); first != nil {
		b = ir.Before(first)
		b.Loc = nil
	}
	for _, a := range buffers {
		slot := b.Alloca(a.Buffer, nil).Named("nest.buffer")
		slot.SetAlign(max(64, m.DataLayout().ABIAlign(a.Buffer)))
		x.buffers[a] = slot
	}
	return release
}

// BurdensRecursion reports whether a nest's buffers may become part of each frame of a recursion. They would
// in the entry block, whose slots last as long as the call.
func BurdensRecursion(n *nest.Nest) bool {
	return n.Entry == n.Func.Entry() && mayRecurse(n.Func) && len(n.Survey().Buffers()) > 0
}

func mayRecurse(f *ir.Function) bool {
	if f.HasAttr(ir.AttrNoRecurse) {
		return false
	}
	for in := range f.Instrs() {
		if in.Op().IsCall() && in.Intrinsic() == "" && !in.HasFnAttr(ir.AttrNoCallback) {
			return true
		}
	}
	return false
}
