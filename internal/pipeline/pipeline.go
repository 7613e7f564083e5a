// Package pipeline reads and writes the syntax of -passes, with no knowledge of which passes exist.
package pipeline

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxDepth is the limit on nested parentheses.
const MaxDepth = 100

// Element is NAME, NAME<PARAMS>, or either of them followed by (ELEMENTS).
type Element struct {
	Name     string
	Params   string
	Children []Element
}

// Head returns the element without its children.
func (e Element) Head() string {
	if e.Params == "" {
		return e.Name
	}
	return e.Name + "<" + e.Params + ">"
}

// String writes a list of elements as [Parse] reads it.
func String(list []Element) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = e.Head()
		if len(e.Children) > 0 {
			parts[i] += "(" + String(e.Children) + ")"
		}
	}
	return strings.Join(parts, ",")
}

// Parse reads a comma-separated list, which may be empty. White space around names is ignored.
func Parse(text string) ([]Element, error) {
	p := parser{text: text}
	if p.peek() == end {
		return nil, nil
	}
	list, err := p.list(0)
	if err == nil && p.peek() != end {
		return nil, p.errorf("expected ',' but found %s", p.found())
	}
	return list, err
}

const (
	end    = -1
	spaces = " \t\r\n"
)

type parser struct {
	text string
	at   int
}

// peek skips white space and returns the next byte, or end.
func (p *parser) peek() int {
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], spaces))
	if p.at == len(p.text) {
		return end
	}
	return int(p.text[p.at])
}

func (p *parser) found() string {
	if p.peek() == end {
		return "the end"
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return fmt.Sprintf("%q", r)
}

func (p *parser) errorf(format string, args ...any) error {
	return fmt.Errorf("invalid pipeline at column %d: %s", p.at+1, fmt.Sprintf(format, args...))
}

func (p *parser) list(depth int) ([]Element, error) {
	if depth > MaxDepth {
		return nil, p.errorf("the nesting is deeper than the limit of %d", MaxDepth)
	}
	var list []Element
	for {
		e, err := p.element(depth)
		if err != nil {
			return nil, err
		}
		list = append(list, e)
		if p.peek() != ',' {
			return list, nil
		}
		p.at++
	}
}

func (p *parser) element(depth int) (e Element, err error) {
	p.peek()
	e.Name = p.text[p.at:]
	if n := strings.IndexAny(e.Name, ",()<>"+spaces); n >= 0 {
		e.Name = e.Name[:n]
	}
	if e.Name == "" {
		return e, p.errorf("expected a pass name but found %s", p.found())
	}
	p.at += len(e.Name)
	if p.peek() == '<' {
		if e.Params, err = p.params(); err != nil {
			return e, err
		}
	}
	if p.peek() != '(' {
		return e, nil
	}
	p.at++
	if e.Children, err = p.list(depth + 1); err != nil {
		return e, err
	}
	if p.peek() != ')' {
		return e, p.errorf("expected ')' to close '%s(' but found %s", e.Name, p.found())
	}
	p.at++
	return e, nil
}

func (p *parser) params() (string, error) {
	open := 0
	for i := p.at; i < len(p.text); i++ {
		switch p.text[i] {
		case '<':
			open++
		case '>':
			if open--; open == 0 {
				params := p.text[p.at+1 : i]
				p.at = i + 1
				return strings.Trim(params, spaces), nil
			}
		}
	}
	return "", p.errorf("no '>' closes this '<'")
}
