// Package passmgr defines passes and analyses, and runs pipelines of them on all cores.
//
// A pass is a value:
//
//	var CountBlocks = passmgr.FunctionPass{
//		Name: "count-blocks",
//		Doc:  "report the size of each function",
//		Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
//			c.Note(passmgr.In(f), "Size", "{Count} instructions", f.NumInstrs())
//			return passmgr.Unchanged(), nil
//		},
//	}
//
// [ModulePass] and [FunctionPass] are defined here; the packages looppass and sccpass add the
// other two levels. A [Plugin] lists passes, analyses and named pipelines, a [Registry] made of
// plugins parses LLVM's -passes syntax, and [Pipeline.Run] runs the result.
//
// [Level], [Body] and [Task] are how those two packages add their levels; a pass needs none of them.
//
// # Isolation
//
// Functions are optimised in parallel, so one pass value runs on many goroutines at once.
// A function or loop pass changes only its own function. It may read the signatures and
// attributes of other functions, never their bodies. Whatever it sends through its [Context]
// comes out in module order, so results do not depend on the number of workers.
package passmgr
