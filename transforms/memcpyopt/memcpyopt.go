// Package memcpyopt does away with the copies that front ends make of temporary structs:
//
//	%tmp = alloca [64 x i8]
//	call void @make(ptr sret([64 x i8]) captures(none) %tmp)    =>    call void @make(ptr sret([64 x i8]) captures(none) %out)
//	call void @llvm.memcpy(ptr %out, ptr %tmp, i64 64, ...)
//
// A stack slot moves into the other end of its copy, or else the reader of a copy turns to the original.
// It belongs behind the inliner: a callee's type-based alias tags do not know that a copy has gone.
package memcpyopt

import (
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is memcpyopt.
var Pass = passmgr.FunctionPass{
	Name: "memcpyopt",
	Doc:  "do away with copies of temporary structs",
	Run:  runPass,
}

type optimizer struct {
	c      *passmgr.Context
	f      *ir.Function
	layout *ir.DataLayout
	memory memory.Walker
	copies []*ir.Instr
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	if f.ChecksAccesses() || f.HasAttr(ir.AttrPresplitCoroutine) {
		return passmgr.Unchanged(), nil
	}
	o := passmgr.Scratch[optimizer](c)
	o.c, o.f, o.layout, o.copies = c, f, f.Module().DataLayout(), o.copies[:0]
	o.memory.Reset(f)
	for in := range f.Instrs() {
		if _, ok := plainCopy(in); ok {
			o.copies = append(o.copies, in)
		}
	}
	if len(o.copies) == 0 || f.HasHiddenEntries() {
		return passmgr.Unchanged(), nil
	}
	merged, forwarded := 0, 0
	for _, in := range o.copies {
		if o.merge(in) {
			merged++
		}
	}
	for in := range f.Instrs() {
		if in.Op().IsCall() {
			forwarded += o.forward(in)
		}
	}
	c.Count("stack slots merged", merged)
	c.Count("copies bypassed", forwarded)
	return passmgr.ChangedIf(merged+forwarded > 0, passmgr.CFG), nil
}

// plainCopy returns the length of an ordinary llvm.memcpy or llvm.memmove, if that is a constant.
func plainCopy(in *ir.Instr) (length uint64, ok bool) {
	if in.Op() != ir.OpCall || in.Intrinsic() != ir.IntrinsicMemcpy && in.Intrinsic() != ir.IntrinsicMemmove {
		return 0, false
	}
	bulk, _ := in.BulkAccess()
	n, isConstant := ir.IntValue(bulk.Length)
	isPlain := !bulk.Volatile && in.NumBundles() == 0 && bulk.Dest.Type() == bulk.Source.Type()
	if !isConstant || !isPlain || n.IsZero() || n.BitLen() > 32 {
		return 0, false
	}
	return n.Uint64(), true
}

// forgetPlace takes from an access the metadata that tells its memory from other memory.
func forgetPlace(in *ir.Instr) {
	in.KeepMetadata(func(kind string) bool {
		switch kind {
		case "tbaa", "tbaa.struct", "alias.scope", "noalias", "invariant.load", "invariant.group", ir.AccessGroupKind:
			return false
		}
		return true
	})
}
