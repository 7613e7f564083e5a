package filecheck

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	contextLines  = 4    // input lines shown on each side of a note
	nearMissLines = 2000 // lines searched for the nearest miss
	nearMissWidth = 120  // bytes of the pattern compared
)

// A place is a position with the text of its line. Line 0 stands for the command line.
type place struct {
	file         string
	line, column int // column is an offset into text
	text         string
}

func (p place) format(message string) string {
	where := p.file
	if p.line > 0 {
		where = fmt.Sprintf("%s:%d:%d", p.file, p.line, p.column+1)
	}
	return fmt.Sprintf("%s: %s\n%s\n%s^", where, message, p.text, strings.Repeat(" ", utf8.RuneCountInString(p.text[:p.column])))
}

func (s *source) placeOf(offset int) place {
	start := strings.LastIndexByte(s.text[:offset], '\n') + 1
	text, _, _ := strings.Cut(s.text[start:], "\n")
	return place{s.name, strings.Count(s.text[:start], "\n") + 1, offset - start, text}
}

func (d *directive) describe(problem string) string {
	return d.place.format("error: " + d.name + ": " + problem)
}

// A note points at an offset in the input.
type note struct {
	offset  int
	message string
}

func (m *matcher) mismatch(d *directive, problem string, notes ...note) *Mismatch {
	var b strings.Builder
	b.WriteString(d.describe(problem))
	for _, pc := range d.pieces {
		if text, fixed, err := pc.fixedText(m.vars); fixed && err == nil && pc.kind != pieceText {
			fmt.Fprintf(&b, "\nnote: with %s equal to %q", pick(pc.kind == pieceUse, pc.text, "a numeric expression"), text)
		}
	}
	var marked []int
	for _, n := range notes {
		at := m.input.placeOf(n.offset)
		marked = append(marked, at.line)
		b.WriteString("\n" + at.format("note: "+n.message))
	}
	b.WriteString("\nInput:")
	number, lastShown := 0, 0
	for line := range strings.Lines(m.input.text) {
		number++
		if !slices.ContainsFunc(marked, func(n int) bool { return max(n-number, number-n) <= contextLines }) {
			continue
		}
		if lastShown != number-1 {
			b.WriteString("\n    ...")
		}
		lastShown = number
		fmt.Fprintf(&b, "\n%s%6d | %s", pick(slices.Contains(marked, number), ">", " "), number, strings.TrimSuffix(line, "\n"))
	}
	return &Mismatch{Prefix: d.prefix, Line: d.place.line, report: b.String()}
}

func (m *matcher) notFound(d *directive, within span, matched int) error {
	problem := "expected string not found in input"
	if d.count > 1 {
		problem += fmt.Sprintf(" (found %d of %d)", matched, d.count)
	}
	notes := []note{{within.start, "scanning from here"}}
	if offset, ok := m.nearestMiss(d, within); ok {
		notes = append(notes, note{offset, "nearest miss"})
	}
	return m.mismatch(d, problem, notes...)
}

func (m *matcher) wrongLine(d *directive, gap span, lines int) error {
	problem := pick(d.kind == kindSame, "is not on the same line as", "is not on the line after") + " the previous match"
	notes := []note{{gap.end, "it matched here"}, {gap.start, "the previous match ended here"}}
	if d.kind != kindSame && lines > 1 {
		notes = append(notes, note{gap.start + strings.IndexByte(m.input.text[gap.start:], '\n') + 1, "the next line is this"})
	}
	return m.mismatch(d, problem, notes...)
}

// nearestMiss finds the word at which the input is most like the fixed parts of d's pattern.
func (m *matcher) nearestMiss(d *directive, within span) (offset int, ok bool) {
	var b strings.Builder
	for _, pc := range d.pieces {
		text, _, _ := pc.fixedText(m.vars) // a piece without a fixed text adds nothing
		b.WriteString(text)
	}
	want := b.String()[:min(b.Len(), nearMissWidth)]
	best, start, lines := len(want), within.start, 0
	for line := range strings.Lines(m.input.text[within.start:within.end]) {
		if lines++; lines > nearMissLines {
			break
		}
		for i := range min(len(line), 2*nearMissWidth) {
			if line[i] <= ' ' || i > 0 && line[i-1] != ' ' {
				continue
			}
			candidate := strings.TrimSuffix(line[i:min(len(line), i+len(want))], "\n")
			if distance := levenshtein.ComputeDistance(want, candidate); distance < best {
				best, offset, ok = distance, start+i, true
			}
		}
		start += len(line)
	}
	return offset, ok
}
