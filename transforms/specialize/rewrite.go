package specialize

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxCleanups bounds the rounds of folding a copy, each of which costs its size.
const maxCleanups = 4

// copyFor returns a folded copy of f without the parameters that args has a constant for.
func copyFor(f *ir.Function, args []ir.Constant) (*ir.Function, error) {
	var values cloning.Map
	for i, arg := range args {
		if arg != nil {
			values.Set(f.Params()[i], arg)
		}
	}
	clone, err := cloning.CloneFunction(f, &values, cloning.Options{})
	if err != nil {
		return nil, err
	}
	clone.GlobalProps = ir.GlobalProps{Linkage: ir.LinkageInternal, Align: f.Align, Section: f.Section}
	clone.Attrs = clone.Attrs.WithFn(f.Context(), withoutArgs(f.Context(), clone.Attrs.Fn(), args))
	for _, kind := range [...]string{"callback", "type", "kcfi_type", "func_sanitize"} { // these describe the signature
		clone.SetMetadata(kind, nil)
	}

	var edit cfgedit.Editor
	edit.DeleteUnreachable(clone)
	for range maxCleanups {
		blocks := slices.Collect(clone.Blocks())
		fold.Folder{}.Blocks(blocks...)
		if !edit.FoldTerminator(blocks...) {
			break
		}
	}
	return clone, nil
}

func nameCopy(clone, original *ir.Function, number int) {
	clone.SetName(fmt.Sprintf("%s.specialized.%d", original.Name(), number))
}

// withoutArgs adapts function attributes to the loss of some parameters. What was reached through one
// of them is no longer argument memory.
func withoutArgs(ctx *ir.Context, set *ir.AttrSet, args []ir.Constant) *ir.AttrSet {
	set = set.Filter(func(a ir.Attr) bool {
		return a.Kind != ir.AttrAllocSize && a.Kind != ir.AttrAllocKind && a.Key != "alloc-family" && a.Key != "modular-format" &&
			a.Kind != ir.AttrJumpTable && a.Key != "wasm-export-name"
	})
	losesPointer := slices.ContainsFunc(args, func(arg ir.Constant) bool { return arg != nil && arg.Type().Scalar().IsPointer() })
	if !losesPointer || !set.Has(ir.AttrMemory) {
		return set
	}
	effects := set.MemoryEffects()
	for _, kind := range [...]ir.MemoryKind{ir.OtherMemory, ir.ErrnoMemory} {
		effects = effects.With(kind, effects.On(kind)|effects.On(ir.ArgMemory))
	}
	return set.With(ctx, ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects)})
}

// redirect makes a call go to the variant's copy, without the arguments that are built into that.
func redirect(call *ir.Instr, v *variant) {
	ctx, attrs := call.Func().Context(), call.Attrs()
	var params []*ir.AttrSet
	for i := range call.NumArgs() {
		if i >= len(v.args) || v.args[i] == nil {
			params = append(params, attrs.Param(i))
		}
	}
	for i, arg := range slices.Backward(v.args) {
		if arg != nil {
			call.RemoveOperand(i)
		}
	}
	call.SetCallee(v.copy)
	call.SetSignature(v.copy.Signature())
	call.SetAttrs(ctx.AttrList(withoutArgs(ctx, attrs.Fn(), v.args), attrs.Ret(), params...))
}
