package filecheck

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// translateRegex turns a POSIX extended expression into Go's syntax, without capture groups.
// In POSIX a backslash makes any character literal, and is itself literal within brackets.
func translateRegex(posix string, ignoreCase bool) (string, error) {
	if posix == "" {
		return "", errors.New("the regular expression is empty")
	}
	var b strings.Builder
	for i := 0; i < len(posix); i++ {
		switch c := posix[i]; {
		case c == '[':
			end := bracketEnd(posix, i)
			b.WriteString(strings.ReplaceAll(posix[i:end], `\`, `\\`))
			i = end - 1
		case c == '\\' && i+1 < len(posix):
			if i++; '1' <= posix[i] && posix[i] <= '9' {
				return "", errors.New("numbered back-references are not supported: use [[NAME:...]] and [[NAME]]")
			}
			b.WriteString(regexp.QuoteMeta(posix[i : i+1]))
		default:
			b.WriteByte(c)
		}
	}
	re, err := syntax.Parse(b.String(), pick(ignoreCase, syntax.FoldCase, syntax.POSIX))
	if err != nil {
		return "", fmt.Errorf("invalid regular expression: %w", err)
	}
	return withoutCaptures(re).String(), nil
}

var bracketSyntax = regexp.MustCompile(`^\[\^?\]?(?:\[:\w+:\]|[^\]])*\]?`)

func bracketEnd(s string, open int) int {
	return open + len(bracketSyntax.FindString(s[open:]))
}

func withoutCaptures(re *syntax.Regexp) *syntax.Regexp {
	for re.Op == syntax.OpCapture {
		re = re.Sub[0]
	}
	for i, sub := range re.Sub {
		re.Sub[i] = withoutCaptures(sub)
	}
	return re
}

// A searcher finds the leftmost, longest match in text. It returns nil, or the bounds of the match
// followed by those of each piece.
type searcher func(text string) ([]int, error)

// compile builds the search for a directive under the current values of the variables.
func (m *matcher) compile(d *directive) (searcher, error) {
	if d.kind == kindEmpty {
		return findEmptyLine, nil
	}
	fullLine := m.opts.MatchFullLines && d.kind != kindNot
	plain := !fullLine && !m.opts.IgnoreCase
	var whole, expr strings.Builder
	backrefs := map[int]int{}
	for i, pc := range d.pieces {
		text, fixed, err := pc.fixedText(m.vars)
		if err != nil {
			return nil, err
		}
		plain = plain && fixed && pc.defines == ""
		whole.WriteString(text)
		switch {
		case fixed:
			text = regexp.QuoteMeta(text)
		case pc.kind == pieceNumber:
			text = pc.format.regex()
		case pc.kind == pieceBackref:
			backrefs[i+1] = pc.target + 1
		default:
			text = pc.text
		}
		expr.WriteString("(" + text + ")")
	}
	if plain {
		return findText(whole.String()), nil
	}
	full := expr.String()
	if fullLine {
		margin := pick(m.opts.StrictWhitespace, "", " *")
		full = "^" + margin + full + margin + "$"
	}
	full = pick(m.opts.IgnoreCase, "(?mi)", "(?m)") + full
	if len(backrefs) > 0 {
		return compileBacktracker(full, backrefs)
	}
	re, err := regexp.Compile(full)
	if err != nil {
		return nil, err
	}
	re.Longest()
	return func(text string) ([]int, error) { return re.FindStringSubmatchIndex(text), nil }, nil
}

func findText(want string) searcher {
	return func(text string) ([]int, error) {
		if i := strings.Index(text, want); i >= 0 {
			return []int{i, i + len(want)}, nil
		}
		return nil, nil
	}
}

func findEmptyLine(text string) ([]int, error) {
	if i := strings.Index(text, "\n\n"); i >= 0 {
		return []int{i + 1, i + 1}, nil
	}
	if strings.HasSuffix(text, "\n") {
		return []int{len(text), len(text)}, nil
	}
	return nil, nil
}
