package passmgr

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir/verify"
)

// Verifies reports whether the run checks, after each pass, the analysis or the claim of that name.
func (c *Context) Verifies(name string) bool {
	return c.run.VerifyEach || slices.Contains(c.run.VerifyAnalyses, name)
}

// Claim has check called once the running pass has returned and its IR has been verified. An error counts as a
// fault of the pass. Call it only where [Context.Verifies] says that the run checks something.
func (c *Context) Claim(check func() error) { c.claims = append(c.claims, check) }

// verify runs the checks that the configuration asks for after a pass on unit.
func (c *Context) verify(unit Unit, p Preserved, before uint64, claims []func() error) error {
	if c.run.VerifyEach {
		if err := c.verifyIR(unit); err != nil {
			return fmt.Errorf("it left invalid IR: %w", err)
		}
	}
	if p.unchanged && c.fingerprint(unit) != before {
		return errors.New("it changed the IR, but returned Unchanged")
	}
	if err := c.verifyAnalyses(unit); err != nil {
		return err
	}
	for _, check := range claims {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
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
			if err != nil || !c.Verifies(name) {
				continue
			}
			if fault := e.key.verify(store.unit, e.result); fault != nil {
				err = fmt.Errorf("it claims to preserve the analysis '%s' of %s, but broke it: %w", name, store.unit, fault)
			}
		}
	})
	return err
}
