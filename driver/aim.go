package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// aimFlags narrow a pipeline to some functions or loops.
type aimFlags struct{ functions, loops []string }

func (f *aimFlags) define(set *flagSet) {
	set.value("only-function", "run passes below the module level on these `FUNCTIONS` alone", func(v string) error {
		for name := range strings.SplitSeq(v, ",") {
			f.functions = append(f.functions, strings.TrimPrefix(name, "@"))
		}
		return nil
	})
	set.value("only-loop", "transform only the `LOOP` at FILE:LINE or FUNCTION:HEADER; may be repeated", func(v string) error {
		f.loops = append(f.loops, v)
		return nil
	})
}

func (f *aimFlags) isSet() bool { return f.functions != nil || f.loops != nil }

// apply refuses a selector that matches nothing in m, and selects the loops.
func (f *aimFlags) apply(m *ir.Module) error {
	for _, name := range f.functions {
		if function := m.Func(name); function == nil || function.IsDeclaration() {
			return fmt.Errorf("-only-function: %w", noSuchFunction(m, name))
		}
	}
	if f.loops == nil {
		return nil
	}
	if err := looppass.Select(m, f.loops...); err != nil {
		return fmt.Errorf("-only-loop: %w", err)
	}
	return nil
}

func noSuchFunction(m *ir.Module, name string) error {
	var names []string
	for f := range m.Functions() {
		if f.Name() == name {
			return fmt.Errorf("the input declares '%s', but has no body for it", name)
		}
		names = append(names, f.Name())
	}
	return fmt.Errorf("the input has no function '%s'%s", name, suggest.Hint(name, names))
}

// instrument skips the passes on other functions. It also spares the functions without a selected loop
// the canonical form that no pass will use.
func (f *aimFlags) instrument() passmgr.Instrument {
	isNamed := func(function *ir.Function) bool { return slices.Contains(f.functions, function.Name()) }
	return passmgr.Instrument{Allow: func(x passmgr.Execution) bool {
		if x.Level() == "module" {
			return true
		}
		functions := x.Unit.Functions()
		if x.Implicit() && !slices.ContainsFunc(functions, looppass.HoldsSelected) {
			return false
		}
		return f.functions == nil || slices.ContainsFunc(functions, isNamed)
	}}
}

// replayWords returns the flags that a reproducer needs.
func (f *aimFlags) replayWords() (words []string) {
	for _, name := range f.functions {
		words = append(words, "-only-function="+name)
	}
	for _, selector := range f.loops {
		words = append(words, "-only-loop="+selector)
	}
	return words
}
