package funcattrs

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
)

// LibraryPass is inferattrs.
var LibraryPass = passmgr.ModulePass{
	Name: "inferattrs",
	Doc:  "give the declarations of C library functions their attributes",
	Run: func(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		changed := 0
		for f := range m.Functions() {
			if attrs := target.LibraryAttrs(f); attrs != f.Attrs {
				f.Attrs = attrs
				changed++
			}
		}
		c.Count("declarations given attributes", changed)
		return passmgr.ChangedIf(changed > 0, passmgr.CFG), nil
	},
}
