// Package dot draws control flow, dominators and calls in Graphviz's language.
package dot

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLine is the number of characters at which a label's line is cut.
const maxLine = 120

const clusterStyle = `labeljust=l; style="rounded,filled"; color="#1f5fbf"; fillcolor="#1f5fbf18";`

// graph is a directed graph being written.
type graph struct{ strings.Builder }

func newGraph(title string) *graph {
	g := &graph{}
	g.printf("digraph %s {\n  label=%[1]s;\n  labelloc=t;\n", quote(title))
	g.printf("  node [shape=box, fontname=\"Courier\", fontsize=10, style=filled, fillcolor=white];\n  edge [fontsize=10];\n")
	return g
}

func (g *graph) printf(format string, args ...any) { fmt.Fprintf(&g.Builder, format, args...) }

func (g *graph) finish() string { return g.String() + "}\n" }

// quote makes a string that Graphviz shows as it is. Lines that end in a newline are set flush left.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for line := range strings.Lines(text) {
		line, isWhole := strings.CutSuffix(line, "\n")
		if utf8.RuneCountInString(line) > maxLine {
			line = string([]rune(line)[:maxLine]) + "..."
		}
		for _, r := range line {
			switch {
			case r == '"' || r == '\\':
				b.WriteString(`\` + string(r))
			case r == '&':
				b.WriteString("&amp;")
			case !unicode.IsGraphic(r):
				b.WriteRune(utf8.RuneError)
			default:
				b.WriteRune(r)
			}
		}
		if isWhole {
			b.WriteString(`\l`)
		}
	}
	return b.String() + `"`
}
