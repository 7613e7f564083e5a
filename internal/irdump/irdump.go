// Package irdump tidies the text of a function for pictures and reports.
package irdump

import "strings"

// WithoutDebugInfo removes debug records and locations from a function's text.
// Their numbers shift at every edit, and would bury the edit in a diff.
func WithoutDebugInfo(function string) string {
	if !strings.Contains(function, "!dbg") {
		return function
	}
	var b strings.Builder
	for line := range strings.Lines(function) {
		if strings.HasPrefix(line, "    #dbg_") {
			continue
		}
		if at := strings.LastIndex(line, " !dbg !"); at >= 0 && !strings.Contains(line[at:], `"`) {
			line = strings.TrimSuffix(line[:at], ",") + strings.TrimLeft(line[at+len(" !dbg !"):], "0123456789")
		}
		b.WriteString(line)
	}
	return b.String()
}
