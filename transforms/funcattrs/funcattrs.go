// Package funcattrs gives functions the attributes that their callers can rely on, from their bodies or from what
// the C library is known to do:
//
//	define i32 @first(ptr %p) {         define i32 @first(ptr readonly captures(none) %p)
//	  %v = load i32, ptr %p                 nofree norecurse nosync nounwind willreturn memory(argmem: read) {
//	  ret i32 %v
//	}
package funcattrs

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// Pass is function-attrs.
var Pass = sccpass.Pass{
	Name: "function-attrs",
	Doc:  "deduce what functions do to memory and to their arguments, and whether they return or unwind",
	Run:  runPass,
}

// A group holds those functions of a component whose bodies tell what they do. What holds for all of them, if their
// calls of each other are left aside, holds for each.
type group struct {
	functions []*ir.Function
	// firstParam numbers the parameters of all functions in one row.
	firstParam map[*ir.Function]int
	numParams  int
}

// callsMember reports whether an instruction is a call within the group, and no more than that.
func (g *group) callsMember(in *ir.Instr) bool {
	callee := in.CalledFunc()
	if callee == nil || in.NumBundles() > 0 {
		return false
	}
	_, isMember := g.firstParam[callee]
	return isMember
}

func runPass(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
	g := group{firstParam: map[*ir.Function]int{}}
	var before []*ir.AttrList
	for _, f := range scc.Functions() {
		if why := obstacle(f); why != "" {
			c.Missed(passmgr.In(f), "NotDeduced", "no attributes deduced, because {Reason}", why)
			continue
		}
		g.functions, before = append(g.functions, f), append(before, f.Attrs)
		g.firstParam[f], g.numParams = g.numParams, g.numParams+len(f.Params())
	}
	g.deduceParams()
	g.deduceEffects()
	changed := 0
	for i, f := range g.functions {
		deduceControl(f, len(scc.Functions()) > 1)
		deduceResult(f)
		if f.Attrs != before[i] {
			c.Passed(passmgr.In(f), "Deduced", "deduced attributes; its access to memory is {Access}",
				f.Attrs.Fn().MemoryEffects().Overall().String())
			changed++
		}
	}
	c.Count("functions given attributes", changed)
	return passmgr.ChangedIf(changed > 0, passmgr.CFG), nil
}

// obstacle returns why the body of a function does not tell what a call of it does, or "".
func obstacle(f *ir.Function) string {
	switch {
	case !f.HasExactDefinition():
		return "the linker may choose another definition"
	case f.HasAttr(ir.AttrOptNone):
		return "it is optnone"
	case f.HasAttr(ir.AttrNaked) || f.Prologue != nil:
		return "it holds code that is not IR"
	case f.HasAttr(ir.AttrPresplitCoroutine):
		return "it is a coroutine"
	}
	return ""
}

func add(f *ir.Function, kind ir.AttrKind) {
	if !f.HasAttr(kind) {
		f.AddAttrs(ir.Attr{Kind: kind})
	}
}
