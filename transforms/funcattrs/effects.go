package funcattrs

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// effects is all that the functions of a group may do.
type effects struct {
	memory ir.MemoryEffects
	// viaCalls is the memory that calls within the group are handed, should arguments be accessed at all.
	viaCalls                     ir.MemoryEffects
	unwinds, frees, synchronizes bool
}

var (
	anyAccess   = ir.Everywhere(ir.ReadsWrites)
	hiddenState = only(ir.InaccessibleMemory)
	arguments   = only(ir.ArgMemory)
	nonLocal    = only(ir.OtherMemory) | only(ir.ErrnoMemory)
)

func only(kind ir.MemoryKind) ir.MemoryEffects { return ir.MemoryEffects(0).With(kind, ir.ReadsWrites) }

func (g *group) deduceEffects() {
	var e effects
	for _, f := range g.functions {
		if slices.ContainsFunc(f.Params(), isCallersMemory) {
			e.memory |= arguments
		}
		for in := range f.Instrs() {
			if g.callsMember(in) {
				e.addRecursion(in)
			} else {
				e.add(in)
			}
			if e.memory == anyAccess && e.unwinds && e.frees && e.synchronizes {
				return
			}
		}
	}
	e.memory |= e.viaCalls & ir.Everywhere(e.memory.On(ir.ArgMemory))
	for _, f := range g.functions {
		limitMemory(f, e.memory)
		if !e.unwinds {
			add(f, ir.AttrNoUnwind)
		}
		if !e.frees {
			add(f, ir.AttrNoFree)
		}
		if !e.synchronizes {
			add(f, ir.AttrNoSync)
		}
	}
}

// isCallersMemory reports whether a parameter lies in memory that the call itself uses up.
func isCallersMemory(p *ir.Param) bool {
	return p.Attrs().Has(ir.AttrInAlloca) || p.Attrs().Has(ir.AttrPreallocated)
}

func limitMemory(f *ir.Function, memory ir.MemoryEffects) {
	old := f.Attrs.Fn().MemoryEffects()
	memory &= old
	if memory == old {
		return
	}
	f.AddAttrs(ir.Attr{Kind: ir.AttrMemory, Int: uint64(memory)})
	for i, attrs := range f.Attrs.Params() {
		if attrs.Has(ir.AttrWritable) && memory.On(ir.ArgMemory)&ir.Writes == 0 {
			f.Attrs = f.Attrs.WithParam(f.Context(), i, attrs.Without(ir.AttrWritable))
		}
	}
}

func (e *effects) addRecursion(call *ir.Instr) {
	for i := range call.NumArgs() {
		if arg := call.Operand(i); call.HasArgAttr(i, ir.AttrByVal) {
			e.access(arg, ir.Reads)
		} else if arg.Type().Scalar().IsPointer() {
			e.viaCalls |= memoryBehind(arg)
		}
	}
}

func (e *effects) add(in *ir.Instr) {
	e.unwinds = e.unwinds || isSeenToThrow(in)
	switch op := in.Op(); {
	case op.IsCall():
		e.addCall(in)
	case in.Access() == ir.NoAccess:
	case in.Synchronizes() || in.Address() == nil:
		e.memory, e.synchronizes = anyAccess, e.synchronizes || in.Synchronizes()
	default:
		e.access(in.Address(), in.Access())
	}
	if in.IsVolatile() || in.Ordering() > ir.Unordered {
		e.memory, e.synchronizes = e.memory|hiddenState, true
	}
}

// isSeenToThrow reports whether the search for a handler may pass from an instruction to the caller. It does pass
// through a mere cleanup, although the exception then stops there.
func isSeenToThrow(in *ir.Instr) bool {
	if in.Op() != ir.OpInvoke || !in.MayThrow() {
		return in.MayThrow()
	}
	pad := in.UnwindDest().FirstNonPhi()
	for _, clause := range pad.Operands() {
		catchesAll := clause.Type().IsPointer() && ir.IsZero(clause)
		permitsNone := clause.Type().Kind() == ir.TypeArray && clause.Type().Len() == 0
		if pad.Op() == ir.OpLandingPad && (catchesAll || permitsNone) {
			return false
		}
	}
	return true
}

func (e *effects) addCall(call *ir.Instr) {
	memory := call.MemoryEffects()
	if call.HasTrait(ir.Marker) && !call.MakesProgress() {
		memory &^= hiddenState // which only keeps it in place
	}
	if hasUnstatedEffects(call) {
		memory |= hiddenState
	}
	isSilent := call.HasFnAttr(ir.AttrNoSync) || call.HasTrait(ir.Copies|ir.Fills) || memory == 0 && !call.IsConvergent()
	e.synchronizes = e.synchronizes || !isSilent
	e.frees = e.frees || !call.HasFnAttr(ir.AttrNoFree) && memory.Overall()&ir.Writes != 0

	// The callee's other memory may be what our own arguments point to, if a copy of them has been stored.
	e.memory |= memory&^arguments | arguments&ir.Everywhere(memory.On(ir.OtherMemory))
	for i := range call.NumArgs() {
		if arg := call.Operand(i); arg.Type().Scalar().IsPointer() {
			e.access(arg, call.ArgAccess(i))
		}
	}
}

// hasUnstatedEffects reports whether a call depends on more than its attributes say.
func hasUnstatedEffects(call *ir.Instr) bool {
	if asm, ok := call.Callee().(*ir.InlineAsm); ok && asm.Asm().SideEffect {
		return true
	}
	hidesConvergence := call.IsConvergent() && !call.Func().HasAttr(ir.AttrConvergent)
	return hidesConvergence || call.HasFnAttr(ir.AttrStrictFP) || call.HasTrait(ir.FrameBound)
}

func (e *effects) access(ptr ir.Value, access ir.ModRef) {
	if most := (arguments | nonLocal) & ir.Everywhere(access); e.memory&most != most {
		e.memory |= memoryBehind(ptr) & most
	}
}

// memoryBehind returns the classes of memory, as callers see them, that a pointer may lead to.
func memoryBehind(ptr ir.Value) (classes ir.MemoryEffects) {
	known := eachObject(ptr, func(object ir.Value) bool {
		switch object := object.(type) {
		case *ir.Param:
			classes |= arguments
		case *ir.Variable:
			if !object.IsConstant && object.IsDeclaration() {
				classes |= nonLocal
			} else if !object.IsConstant {
				classes |= only(ir.OtherMemory)
			}
		default:
			return ir.AsInstr(object, ir.OpAlloca) != nil
		}
		return true
	})
	if !known {
		return arguments | nonLocal
	}
	return classes
}

// eachObject reports whether accept holds for all objects that a pointer may point into, through phis and selects.
func eachObject(ptr ir.Value, accept func(object ir.Value) bool) bool {
	var seen [16]ir.Value
	objects := append(seen[:0], valuefacts.UnderlyingObject(ptr))
	for i := 0; i < len(objects); i++ {
		merge, _ := objects[i].(*ir.Instr)
		if merge == nil || merge.Op() != ir.OpPhi && merge.Op() != ir.OpSelect {
			if !accept(objects[i]) {
				return false
			}
			continue
		}
		if len(objects)+merge.NumOperands() > len(seen) {
			return false
		}
		for _, v := range merge.Operands() {
			if object := valuefacts.UnderlyingObject(v); v.Type() == merge.Type() && !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
		}
	}
	return true
}
