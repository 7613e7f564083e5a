package passmgr

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir/verify"
)

// verify runs the checks that the configuration asks for after a pass on unit.
func (c *Context) verify(unit Unit) error {
	if c.run.VerifyEach {
		if err := c.verifyIR(unit); err != nil {
			return fmt.Errorf("it left invalid IR: %w", err)
		}
	}
	return c.verifyAnalyses(unit)
}

func (c *Context) verifyIR(unit Unit) error {
	if !c.inTask {
		return verify.Module(c.run.module, verify.Options{Jobs: c.run.Jobs})
	}
	for _, f := range unit.Functions() {
		if err := verify.Function(f); err != nil {
			return err
		}
	}
	return nil
}

// verifyAnalyses compares the cached results that the configuration names with the IR.
func (c *Context) verifyAnalyses(unit Unit) (err error) {
	c.eachCache(unit, func(store *cache) {
		for _, e := range store.entries {
			name, _, _ := e.key.describe()
			if err != nil || !c.run.VerifyEach && !slices.Contains(c.run.VerifyAnalyses, name) {
				continue
			}
			if fault := e.key.verify(store.unit, e.result); fault != nil {
				err = fmt.Errorf("it claims to preserve the analysis '%s' of %s, but broke it: %w", name, store.unit, fault)
			}
		}
	})
	return err
}
