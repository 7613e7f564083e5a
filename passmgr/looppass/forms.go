package looppass

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/utils/loopform"
)

// formsCheck is the name by which [passmgr.Config.VerifyAnalyses] asks to check KeepsForms alone.
const formsCheck = "lcssa"

// watchForms returns a check, for after a pass, of its call of KeepsForms.
func (c *Context) watchForms() func() error {
	forms := []struct {
		name  string
		holds func(*loopinfo.Loop) bool
	}{
		{"LCSSA", func(l *loopinfo.Loop) bool { return loopform.IsLCSSA(c.Dom, l) }},
		{"simplified", (*loopinfo.Loop).IsSimplified},
	}
	// A loop that lacks a form may be copied, so then only the loops that are there now must keep it.
	had, allHad := map[*loopinfo.Loop][2]bool{}, [2]bool{true, true}
	for _, l := range c.Loops.Preorder() {
		var has [2]bool
		for i, form := range forms {
			has[i] = form.holds(l)
			allHad[i] = allHad[i] && has[i]
		}
		had[l] = has
	}
	return func() error {
		if !c.keeps {
			return nil
		}
		for _, l := range c.Loops.Preorder() {
			for i, form := range forms {
				if (allHad[i] || had[l][i]) && !form.holds(l) {
					return fmt.Errorf("it calls KeepsForms, but %s is not in %s form", l, form.name)
				}
			}
		}
		return nil
	}
}
