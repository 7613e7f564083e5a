package lowering

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// ConstantPass is lower-constant-intrinsics. It answers llvm.is.constant and llvm.objectsize with what is known
// by now, so it belongs behind inlining. The code that the answers rule out goes too: it often calls a function
// that does not exist, so that a wrong use fails to link.
var ConstantPass = passmgr.FunctionPass{
	Name: "lower-constant-intrinsics",
	Doc:  "answer llvm.is.constant and llvm.objectsize, and remove the code that this rules out",
	Run:  runConstant,
}

func runConstant(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	var sizes, tests []*ir.Instr
	for in := range f.Instrs() {
		switch {
		case in.Op() != ir.OpCall:
		case in.Intrinsic() == ir.IntrinsicObjectSize:
			sizes = append(sizes, in)
		case in.Intrinsic() == ir.IntrinsicIsConstant:
			tests = append(tests, in)
		}
	}
	if len(sizes)+len(tests) == 0 {
		return passmgr.Unchanged(), nil
	}
	c.Count("intrinsics lowered", len(sizes)+len(tests))
	cfgedit.Editor{}.DeleteUnreachable(f)
	// Sizes go first, as fortified headers ask whether a size is constant.
	answerAll(f, sizes, func(in *ir.Instr) ir.Value {
		size, known := objectSize(in)
		if !known {
			c.Missed(passmgr.At(in), "UnknownSize", "the size of the object is not known here")
		}
		return size
	})
	answerAll(f, tests, func(in *ir.Instr) ir.Value {
		k, ok := in.Operand(0).(*ir.Const)
		return f.Context().Bool(ok && !k.MentionsGlobal())
	})
	return passmgr.Changed(), nil
}

// answerAll replaces some calls, and folds what follows from that.
func answerAll(f *ir.Function, calls []*ir.Instr, answer func(*ir.Instr) ir.Value) {
	if len(calls) == 0 {
		return
	}
	for _, in := range calls {
		if in.Block() != nil {
			in.ReplaceWith(answer(in))
		}
	}
	blocks := slices.Collect(f.Blocks())
	fold.Folder{}.Blocks(blocks...)
	cfgedit.Editor{}.FoldTerminator(blocks...)
}
