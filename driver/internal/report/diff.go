package report

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/instrument"
)

// margin is how many of the equal lines at either end a diff gets to see: its context, and room to align a change.
const margin = 8

var lineNumber = regexp.MustCompile(`[-+]\d+`)

// diff is [instrument.Diff] at the cost of the part that differs. Most steps change one loop of a long function.
func diff(before, after string) string {
	head := equalHead(before, after)
	skipped := strings.Count(before[:head], "\n")
	before, after = before[head:], after[head:]
	tail := equalTail(before, after)

	var b strings.Builder
	for line := range strings.Lines(instrument.Diff(before[:len(before)-tail], after[:len(after)-tail])) {
		if strings.HasPrefix(line, "@@") {
			line = lineNumber.ReplaceAllStringFunc(line, func(signed string) string {
				n, _ := strconv.Atoi(signed[1:]) // the pattern admits only digits
				return signed[:1] + strconv.Itoa(n+skipped)
			})
		}
		b.WriteString(line)
	}
	return b.String()
}

// equalHead returns the length of the whole lines that two texts start with, less the margin.
func equalHead(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	n = strings.LastIndexByte(a[:n], '\n') + 1
	for i := 0; i < margin && n > 0; i++ {
		n = strings.LastIndexByte(a[:n-1], '\n') + 1
	}
	return n
}

// equalTail is equalHead for the lines that they end with.
func equalTail(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	rest := a[len(a)-n:]
	for range margin + 1 { // the first line may be equal only in part
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return len(rest)
}
