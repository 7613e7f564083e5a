package filecheck

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

type pieceKind uint8

const (
	pieceText    pieceKind = iota
	pieceRegex             // {{re}} or [[NAME:re]]
	pieceUse               // [[NAME]]
	pieceBackref           // [[NAME]] after its definition in the same pattern
	pieceNumber            // [[#...]]
)

// A piece is one part of a pattern.
type piece struct {
	kind    pieceKind
	text    string // the text, the regular expression in Go's syntax, or the variable used
	defines string // the variable that takes the matched text, if any
	target  int    // for a back-reference, the index of the defining piece
	format  numberFormat
	value   *expression // nil matches any number
}

// variables holds the values captured so far.
type variables struct {
	strings map[string]string
	numbers map[string]*big.Int
}

func newVariables() *variables {
	return &variables{map[string]string{}, map[string]*big.Int{}}
}

var variableName = regexp.MustCompile(`^\$?[A-Za-z_]\w*$`)

// parsePattern fills d.pieces from d.text.
func (p *parser) parsePattern(d *directive) error {
	if !p.opts.StrictWhitespace || !p.opts.MatchFullLines {
		d.text = strings.Trim(d.text, " \t")
	}
	switch {
	case d.kind == kindEmpty && d.text != "":
		return errors.New("this directive takes no pattern")
	case d.kind != kindEmpty && d.text == "":
		return errors.New("the pattern is empty")
	case d.literal:
		d.pieces = []piece{{text: d.text}}
		return nil
	}
	defined := map[string]int{}
	for rest := d.text; rest != ""; {
		next, length, err := p.parsePiece(rest, d.place.line, defined)
		if err != nil {
			return err
		}
		if d.kind == kindLabel && (next.kind == pieceRegex && next.defines != "" || next.kind == pieceUse || next.value != nil) {
			return errors.New("a label cannot define or use a variable")
		}
		if next.defines != "" {
			defined[next.defines] = len(d.pieces)
		}
		d.pieces, rest = append(d.pieces, next), rest[length:]
	}
	return nil
}

func opensBlock(s string) bool {
	return strings.HasPrefix(s, "[[") && !strings.HasPrefix(s, "[[[")
}

// parsePiece parses the piece at the start of s and returns its length.
func (p *parser) parsePiece(s string, line int, defined map[string]int) (piece, int, error) {
	switch {
	case strings.HasPrefix(s, "{{"):
		body, _, ok := strings.Cut(s[2:], "}}")
		if !ok {
			return piece{}, 0, errors.New("'{{' has no closing '}}'")
		}
		re, err := translateRegex(body, p.opts.IgnoreCase)
		return piece{kind: pieceRegex, text: re}, len(body) + 4, err
	case opensBlock(s):
		body, err := blockBody(s[2:])
		if err != nil {
			return piece{}, 0, err
		}
		block, err := p.parseBlock(body, line, defined)
		return block, len(body) + 4, err
	}
	end := 1
	for end < len(s) && !strings.HasPrefix(s[end:], "{{") && !opensBlock(s[end:]) {
		end++
	}
	return piece{text: s[:end]}, end, nil
}

// blockBody returns s up to the "]]" that is outside all brackets.
func blockBody(s string) (string, error) {
	for i, depth := 0, 0; i < len(s); i++ {
		switch {
		case depth == 0 && strings.HasPrefix(s[i:], "]]"):
			return s[:i], nil
		case s[i] == '\\':
			i++
		case s[i] == '[':
			depth++
		case s[i] == ']':
			if depth--; depth < 0 {
				return "", errors.New("unbalanced ']' after '[['")
			}
		}
	}
	return "", errors.New("'[[' has no closing ']]'")
}

var legacyLine = regexp.MustCompile(`^@LINE([-+]\d+)?$`)

func (p *parser) parseBlock(body string, line int, defined map[string]int) (piece, error) {
	if strings.HasPrefix(body, "#") || legacyLine.MatchString(body) {
		return p.parseNumericBlock(strings.TrimPrefix(body, "#"), line, defined)
	}
	name, regex, isDefinition := strings.Cut(body, ":")
	if !variableName.MatchString(name) {
		return piece{}, fmt.Errorf("invalid variable name %q", name)
	}
	if !isDefinition {
		if target, ok := defined[name]; ok && p.stringNames[name] {
			return piece{kind: pieceBackref, text: name, target: target}, nil
		}
		return piece{kind: pieceUse, text: name}, nil
	}
	if _, clash := p.formats[name]; clash {
		return piece{}, fmt.Errorf("%s is already a numeric variable", name)
	}
	p.stringNames[name] = true
	if regex == "" {
		return piece{kind: pieceRegex, defines: name}, nil
	}
	re, err := translateRegex(regex, p.opts.IgnoreCase)
	return piece{kind: pieceRegex, text: re, defines: name}, err
}

// define applies one -D option.
func (p *parser) define(definition string, vars *variables) error {
	name, value, ok := strings.Cut(definition, "=")
	if !ok {
		return errors.New("expected NAME=VALUE")
	}
	if head, numeric := strings.CutPrefix(name, "#"); numeric {
		block, err := p.parseNumericBlock(head+":"+value, 0, nil)
		if err != nil {
			return err
		}
		if block.value == nil {
			return errors.New("expected an expression")
		}
		vars.numbers[block.defines], err = block.value.eval(vars)
		return err
	}
	if _, clash := p.formats[name]; clash || !variableName.MatchString(name) {
		return fmt.Errorf("%q cannot name a string variable", name)
	}
	p.stringNames[name], vars.strings[name] = true, value
	return nil
}

// fixedText returns the one text that the piece matches, if that is known before matching.
func (pc *piece) fixedText(vars *variables) (text string, fixed bool, err error) {
	switch {
	case pc.kind == pieceText:
		return pc.text, true, nil
	case pc.kind == pieceUse:
		text, ok := vars.strings[pc.text]
		if !ok {
			return "", false, fmt.Errorf("undefined variable: %s", pc.text)
		}
		return text, true, nil
	case pc.value != nil:
		n, err := pc.value.eval(vars)
		if err != nil {
			return "", false, err
		}
		text, err = pc.format.render(n)
		return text, true, err
	}
	return "", false, nil
}
