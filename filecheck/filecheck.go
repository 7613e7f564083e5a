// Package filecheck verifies text against CHECK directives, in the language of LLVM's FileCheck.
//
// It knows CHECK with the suffixes -NEXT, -SAME, -EMPTY, -NOT, -DAG, -LABEL and -COUNT-n, the
// {LITERAL} modifier, {{regular expressions}}, [[STRING:variables]] and [[#NUMERIC:]] ones.
// [Check] is the library call and [ParseArgs] reads FileCheck's command line.
package filecheck

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is a text with the name that messages give it.
type File struct {
	Name string
	Text string
}

// Options mirrors FileCheck's flags. The zero value gives FileCheck's defaults.
type Options struct {
	Prefixes            []string // default CHECK
	CommentPrefixes     []string // default COM and RUN
	ImplicitCheckNot    []string // patterns forbidden between all positive matches
	Defines             []string // as after -D: "NAME=text" or "#NAME=expression"
	MatchFullLines      bool     // positive matches cover whole lines
	StrictWhitespace    bool     // runs of spaces and tabs match only themselves
	IgnoreCase          bool
	EnableVarScope      bool // CHECK-LABEL forgets variables whose names lack a leading $
	AllowEmpty          bool // the input may be empty
	AllowUnusedPrefixes bool
	AllowDAGOverlap     bool // matches in a CHECK-DAG group may overlap
}

// A Mismatch is a directive that the input does not satisfy.
type Mismatch struct {
	Prefix string // the directive's prefix; empty for an implicit CHECK-NOT
	Line   int    // the directive's line in the check file; 0 for an implicit CHECK-NOT
	report string
}

// Error shows the directive, the nearest miss and the input around it.
func (m *Mismatch) Error() string { return m.report }

// Check verifies input against the directives in checks. If it fails them, the error joins one
// [*Mismatch] for each failing CHECK-LABEL block. Any other error means that the directives or
// options are malformed, or that the input is empty.
func Check(checks, input File, opts Options) error {
	checkSource, err := newSource(checks, opts.StrictWhitespace)
	if err != nil {
		return err
	}
	inputSource, err := newSource(input, opts.StrictWhitespace)
	if err != nil {
		return err
	}
	p := &parser{opts: opts, formats: map[string]numberFormat{}, stringNames: map[string]bool{}}
	vars := newVariables()
	for _, definition := range opts.Defines {
		if err := p.define(definition, vars); err != nil {
			return fmt.Errorf("error: -D%s: %w", definition, err)
		}
	}
	steps, err := p.parseFile(checkSource)
	if err != nil {
		return err
	}
	if input.Text == "" && !opts.AllowEmpty {
		return fmt.Errorf("%s: error: the input is empty (--allow-empty permits that)", inputSource.name)
	}
	m := &matcher{opts: opts, input: inputSource, vars: vars}
	return errors.Join(m.run(steps)...)
}

// A source is a file with canonical line ends and, unless strict, canonical spacing.
type source struct {
	name, text string
}

func newSource(f File, strict bool) (*source, error) {
	name := cmp.Or(f.Name, "<stdin>")
	text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), f.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: error: %w", name, err)
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !strict {
		text = collapseBlanks(text)
	}
	return &source{name, text}, nil
}

func collapseBlanks(text string) string {
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\t' {
			out = append(out, c)
		} else if len(out) == 0 || out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return string(out)
}
