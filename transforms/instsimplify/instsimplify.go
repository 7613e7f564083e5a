// Package instsimplify replaces instructions by constants or by values that exist already:
//
//	%sum = add i32 %x, %y
//	%back = sub i32 %sum, %y    =>    ret i32 %x
//	ret i32 %back
//
// The rules are those of package fold. It makes no instruction and leaves the CFG alone.
package instsimplify

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is instsimplify.
var Pass = passmgr.FunctionPass{
	Name: "instsimplify",
	Doc:  "replace instructions by constants or existing values",
	Run:  runPass,
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	var folder fold.Folder
	order := passmgr.Scratch[blockOrder](c)
	if f.NumBlocks() == 1 {
		*order = append((*order)[:0], f.Entry())
	} else {
		folder.Dom = domtree.Analysis.Get(c, f)
		*order = slices.AppendSeq((*order)[:0], folder.Dom.Preorder(f.Entry()))
	}
	before := f.NumInstrs()
	changed := folder.Blocks(*order...)
	c.Count("instructions erased", before-f.NumInstrs())
	return passmgr.ChangedIf(changed, passmgr.CFG), nil
}

type blockOrder []*ir.Block
