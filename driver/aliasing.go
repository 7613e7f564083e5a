package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/internal/suggest"
)

// aliasFlags say which rules of alias analysis the passes may not use.
type aliasFlags struct{ disabled []alias.Rule }

var aliasRules = []alias.Rule{alias.ByObject, alias.ByType, alias.ByScope}

// otherAliasAnalyses are LLVM's, and add no rule here.
var otherAliasAnalyses = []string{"globals-aa", "scev-aa", "objc-arc-aa"}

func (f *aliasFlags) define(set *flagSet) {
	set.value("aa-pipeline", "tell accesses apart only by these `RULES`: basic-aa, tbaa, scoped-noalias-aa (default: all)", f.choose)
}

func (f *aliasFlags) choose(list string) error {
	f.disabled = nil
	if list == "default" {
		return nil
	}
	known := slices.Clone(otherAliasAnalyses)
	names := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for _, rule := range aliasRules {
		known = append(known, string(rule))
		if !slices.Contains(names, string(rule)) {
			f.disabled = append(f.disabled, rule)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown alias analysis '%s'%s", name, suggest.Hint(name, known))
		}
	}
	return nil
}

// replayWords returns the flags that a reproducer needs.
func (f *aliasFlags) replayWords() []string {
	if f.disabled == nil {
		return nil
	}
	var names []string
	for _, rule := range aliasRules {
		if !slices.Contains(f.disabled, rule) {
			names = append(names, string(rule))
		}
	}
	return []string{"-aa-pipeline=" + strings.Join(names, ",")}
}
