package report

import (
	"regexp"

	"github.com/ianlancetaylor/demangle"
)

// longestName is the binary logarithm of the length at which a name is cut. Demangling can grow one exponentially.
const longestName = 11

// readable returns a C++ or Rust symbol as the source spells it, and any other text as it is.
func readable(symbol string) string { return demangle.Filter(symbol, demangle.MaxLength(longestName)) }

var mangled = regexp.MustCompile(`\b_[ZR][\w$]+(\.+[\w$]+)*`)

// brief makes the symbols in a text [readable], but without parameters and template arguments.
func brief(text string) string {
	return mangled.ReplaceAllStringFunc(text, func(symbol string) string {
		return demangle.Filter(symbol, demangle.MaxLength(longestName), demangle.NoParams, demangle.NoTemplateParams)
	})
}
