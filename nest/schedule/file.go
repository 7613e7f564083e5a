package schedule

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is a schedule file:
//
//	# A comment.
//	function matmul
//	nest i            # the loop, or the first and last of a run of siblings; may be left out
//	interchange i j
//	vectorize j 8
type File struct {
	Name  string
	Nests []*Section
}

// A Section is the steps for one nest.
type Section struct {
	Function string
	// First and Last name the nest's outermost loops. They are empty if the steps are to tell.
	First, Last string
	Steps       []Step
	// FunctionLine, Line and Lines are those of the function, of the section's start and of each step.
	FunctionLine, Line int
	Lines              []int
}

// Loops yields the names of the function's loops that make up the nest, each with its line: those that
// the section starts with, or else all that its steps speak of.
func (s *Section) Loops() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if s.First != "" {
			_ = yield(s.Line, s.First) && yield(s.Line, s.Last)
			return
		}
		for i, step := range s.Steps {
			for _, name := range []string{step.Loop, step.Other} {
				if stem, _, _ := strings.Cut(name, "."); stem != "" && !yield(s.Lines[i], stem) {
					return
				}
			}
		}
	}
}

// ErrorAt returns an error with the place of a line.
func (f *File) ErrorAt(line int, err error) error { return fmt.Errorf("%s:%d: %w", f.Name, line, err) }

// ParseFile reads a schedule file. The name is for messages.
func ParseFile(name, text string) (*File, error) {
	p := fileParser{file: &File{Name: name}}
	text, _, err := transform.String(encoding.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for line := range strings.Lines(text) {
		p.line++
		if err := p.parseLine(strings.TrimSpace(line)); err != nil {
			return nil, p.file.ErrorAt(p.line, err)
		}
	}
	return p.file, nil
}

type fileParser struct {
	file               *File
	section            *Section
	function           string
	line, functionLine int
}

func (p *fileParser) parseLine(line string) error {
	plain, _, _ := strings.Cut(line, "#")
	words := strings.Fields(plain)
	switch {
	case len(words) == 0:
		return nil
	case words[0] == "function":
		return p.parseFunction(strings.TrimSpace(strings.TrimPrefix(line, "function")))
	case p.functionLine == 0:
		if _, err := ParseStep(plain); err != nil && words[0] != "nest" {
			return err
		}
		return errors.New("expected \"function NAME\" first")
	case words[0] == "nest" && (len(words) == 2 || len(words) == 3):
		p.startSection(words[1], words[len(words)-1])
		return nil
	case words[0] == "nest":
		return errors.New("expected: nest LOOP [LOOP]")
	}
	step, err := ParseStep(plain)
	if err != nil {
		return err
	}
	if p.section == nil {
		p.startSection("", "")
	}
	p.section.Steps, p.section.Lines = append(p.section.Steps, step), append(p.section.Lines, p.line)
	return nil
}

// parseFunction reads a name, which is quoted as in Go if it holds a # or the like.
func (p *fileParser) parseFunction(rest string) error {
	name, _, _ := strings.Cut(rest, "#")
	name = strings.TrimSpace(name)
	if strings.HasPrefix(rest, `"`) {
		quoted, err := strconv.QuotedPrefix(rest)
		after := strings.TrimSpace(rest[len(quoted):])
		if err != nil || after != "" && after[0] != '#' {
			return errors.New("expected: function \"NAME\"")
		}
		name, _ = strconv.Unquote(quoted)
	} else if name == "" {
		return errors.New("expected: function NAME")
	}
	p.function, p.functionLine, p.section = name, p.line, nil
	return nil
}

func (p *fileParser) startSection(first, last string) {
	p.section = &Section{Function: p.function, First: first, Last: last, FunctionLine: p.functionLine, Line: p.line}
	p.file.Nests = append(p.file.Nests, p.section)
}

// String returns the section as the lines of a file.
func (s *Section) String() string {
	name := s.Function
	needsQuotes := func(c rune) bool { return c == '#' || c == '"' || c > unicode.MaxASCII || c <= ' ' }
	if name == "" || strings.ContainsFunc(name, needsQuotes) {
		name = strconv.Quote(name)
	}
	text := "function " + name + "\n"
	if s.First != s.Last {
		text += "nest " + s.First + " " + s.Last + "\n"
	} else if s.First != "" {
		text += "nest " + s.First + "\n"
	}
	for _, step := range s.Steps {
		text += "  " + step.String() + "\n"
	}
	return text
}
