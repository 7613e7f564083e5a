package filecheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	kindPlain kind = iota
	kindNext
	kindSame
	kindEmpty
	kindNot
	kindDAG
	kindLabel
)

var kindOfSuffix = map[string]kind{
	"": kindPlain, "-NEXT": kindNext, "-SAME": kindSame, "-EMPTY": kindEmpty,
	"-NOT": kindNot, "-DAG": kindDAG, "-LABEL": kindLabel,
}

// A directive is one CHECK line.
type directive struct {
	kind    kind
	count   int
	literal bool
	prefix  string
	name    string // as written, such as CHECK-NEXT
	text    string // the pattern as written
	pieces  []piece
	place   place
}

// A step is a positive directive with the -DAG and -NOT directives before it.
// The last step has no positive directive and stands for the end of the input.
type step struct {
	before   []*directive
	positive *directive
}

// A parser holds what is known of variables before any matching.
type parser struct {
	opts        Options
	formats     map[string]numberFormat // of the numeric variables defined so far
	stringNames map[string]bool
}

var (
	validPrefix = regexp.MustCompile(`^[\w-]+$`)
	// suffixSyntax also matches near misses, so that they are reported and not ignored.
	suffixSyntax = regexp.MustCompile(`^((?:[-_](?:NEXT|SAME|EMPTY|NOT|DAG|LABEL))*|[-_]COUNT-[^:{\s]*)(\{ *LITERAL *(?:, *LITERAL *)*\})?:`)
)

func (p *parser) prefixes() (checks, comments []string, err error) {
	checks, comments = p.opts.Prefixes, p.opts.CommentPrefixes
	if len(checks) == 0 {
		checks = []string{"CHECK"}
	}
	if len(comments) == 0 {
		comments = []string{"COM", "RUN"}
	}
	seen := map[string]bool{}
	for _, prefix := range slices.Concat(checks, comments) {
		if !validPrefix.MatchString(prefix) {
			return nil, nil, fmt.Errorf("error: prefix %q must consist of letters, digits, hyphens and underscores", prefix)
		}
		if seen[prefix] {
			return nil, nil, fmt.Errorf("error: prefix %q is given twice among the check and comment prefixes", prefix)
		}
		seen[prefix] = true
	}
	return checks, comments, nil
}

func (p *parser) parseFile(src *source) ([]step, error) {
	checks, comments, err := p.prefixes()
	if err != nil {
		return nil, err
	}
	implicit, err := p.implicitNots()
	if err != nil {
		return nil, err
	}
	var steps []step
	before, used := slices.Clone(implicit), map[string]bool{}
	for i, line := range strings.Split(src.text, "\n") {
		d, err := findDirective(line, checks, comments)
		if d == nil {
			continue
		}
		d.place.file, d.place.line = src.name, i+1
		if err == nil {
			err = p.parsePattern(d)
		}
		if err == nil && len(steps) == 0 && d.followsPrevious() {
			err = fmt.Errorf("there is no earlier %s: line to follow", d.prefix)
		}
		if err != nil {
			return nil, errors.New(d.describe(err.Error()))
		}
		used[d.prefix] = true
		if d.kind == kindDAG || d.kind == kindNot {
			before = append(before, d)
			continue
		}
		steps = append(steps, step{before, d})
		before = slices.Clone(implicit)
	}
	unused := slices.DeleteFunc(slices.Clone(checks), func(prefix string) bool { return used[prefix] })
	excused := p.opts.AllowUnusedPrefixes && len(used) > 0 || len(implicit) > 0 && len(p.opts.Prefixes) == 0
	if len(unused) > 0 && !excused {
		return nil, &UnusedPrefixError{File: src.name, Prefixes: unused}
	}
	return append(steps, step{before: before}), nil
}

// An UnusedPrefixError reports check prefixes that no directive has.
type UnusedPrefixError struct {
	File     string
	Prefixes []string
}

func (e *UnusedPrefixError) Error() string {
	return fmt.Sprintf("%s: error: no check strings found with prefix '%s:'", e.File, strings.Join(e.Prefixes, ":', '"))
}

func (p *parser) implicitNots() ([]*directive, error) {
	const flagName = "--implicit-check-not"
	var nots []*directive
	for _, text := range p.opts.ImplicitCheckNot {
		d := &directive{kind: kindNot, name: flagName, text: text}
		d.place = place{file: "command line", text: flagName + "=" + text, column: len(flagName) + 1}
		if err := p.parsePattern(d); err != nil {
			return nil, errors.New(d.describe(err.Error()))
		}
		nots = append(nots, d)
	}
	return nots, nil
}

// findDirective returns the line's first directive, or nil if it has none or a comment comes first.
func findDirective(line string, checks, comments []string) (*directive, error) {
	for i := range len(line) {
		if i > 0 && (isNameByte(line[i-1]) || line[i-1] == '-') {
			continue
		}
		for _, prefix := range comments {
			if rest, ok := strings.CutPrefix(line[i:], prefix); ok && strings.HasPrefix(rest, ":") {
				return nil, nil
			}
		}
		// Of the prefixes A and A-NOT, the longer one owns "A-NOT:".
		var prefix string
		var match []string
		for _, candidate := range checks {
			if rest, ok := strings.CutPrefix(line[i:], candidate); ok && len(candidate) > len(prefix) {
				if m := suffixSyntax.FindStringSubmatch(rest); m != nil && !isProse(m[1]) {
					prefix, match = candidate, m
				}
			}
		}
		if match != nil {
			start := i + len(prefix) + len(match[0])
			d := &directive{count: 1, prefix: prefix, name: prefix + match[1], literal: match[2] != "", text: line[start:]}
			d.place = place{text: line, column: len(line) - len(strings.TrimLeft(d.text, " \t"))}
			return d, d.setKind(match[1])
		}
	}
	return nil, nil
}

// isProse reports whether a chain of suffixes is mere text: only pairs with -NOT are errors.
func isProse(suffix string) bool {
	n := strings.Count(suffix, "-") + strings.Count(suffix, "_")
	return n > 1 && !strings.Contains(suffix, "COUNT") && (n > 2 || !strings.Contains(suffix, "NOT"))
}

func (d *directive) setKind(suffix string) error {
	if digits, ok := strings.CutPrefix(suffix, "-COUNT-"); ok {
		n, err := strconv.ParseUint(digits, 10, 31)
		if err != nil || n == 0 {
			return errors.New("the count must be a positive number")
		}
		d.count = int(n)
		return nil
	}
	var ok bool
	if d.kind, ok = kindOfSuffix[suffix]; ok {
		return nil
	}
	if strings.Contains(suffix, "_") {
		return errors.New("misspelled directive: a suffix starts with a hyphen")
	}
	return errors.New("-NOT cannot be combined with another suffix")
}

func (d *directive) followsPrevious() bool {
	return d.kind == kindNext || d.kind == kindSame || d.kind == kindEmpty
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
