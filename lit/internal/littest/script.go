package littest

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A script is what a test's keyword lines say.
type script struct {
	runs                         []runLine
	requires, unsupported, xfail []condition
}

// A runLine is a RUN line joined with its continuations.
type runLine struct {
	line int
	text string
}

var keywordLine = regexp.MustCompile(`(RUN:|REQUIRES:|UNSUPPORTED:|XFAIL:|END\.\s*$)(.*)`)

func decodeText(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return string(text), err
}

func readScript(path string) (*script, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := decodeText(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s, continued := &script{}, false
	lists := map[string]*[]condition{"REQUIRES:": &s.requires, "UNSUPPORTED:": &s.unsupported, "XFAIL:": &s.xfail}
	for i, line := range strings.Split(text, "\n") {
		match := keywordLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		keyword, rest := match[1], strings.TrimSpace(match[2])
		if strings.HasPrefix(keyword, "END") {
			break
		}
		if keyword == "RUN:" {
			if !continued {
				s.runs = append(s.runs, runLine{line: i + 1})
			}
			rest, continued = strings.CutSuffix(rest, `\`)
			last := &s.runs[len(s.runs)-1]
			last.text = strings.TrimSpace(last.text + " " + rest)
			continue
		}
		for item := range strings.SplitSeq(rest, ",") {
			c, err := parseCondition(strings.TrimSpace(item), keyword == "XFAIL:")
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %s %s: %w", path, i+1, keyword, item, err)
			}
			*lists[keyword] = append(*lists[keyword], c)
		}
	}
	if len(s.runs) == 0 {
		return nil, fmt.Errorf("%s: the test has no RUN line (other files belong in a folder named Inputs)", path)
	}
	if continued {
		return nil, fmt.Errorf("%s:%d: the last RUN line ends in a backslash", path, s.runs[len(s.runs)-1].line)
	}
	return s, nil
}

// skipReason is empty if the test runs with these features.
func (s *script) skipReason(features []string) string {
	for _, c := range s.requires {
		if !c.holds(features) {
			return "REQUIRES: " + c.text
		}
	}
	for _, c := range s.unsupported {
		if c.holds(features) {
			return "UNSUPPORTED: " + c.text
		}
	}
	return ""
}

// A condition is a well-formed expression of features, !, &&, || and parentheses.
type condition struct {
	text   string
	tokens []string
}

var (
	conditionToken = regexp.MustCompile(`&&|\|\||[-+=.\w]+|\S`)
	featureName    = regexp.MustCompile(`^[-+=.\w]+$`)
)

func parseCondition(text string, allowStar bool) (condition, error) {
	if allowStar && text == "*" {
		return condition{text, []string{"true"}}, nil
	}
	c := condition{text, conditionToken.FindAllString(text, -1)}
	e := evaluator{tokens: c.tokens}
	if e.or(); e.malformed || len(e.tokens) > 0 {
		return c, errors.New("expected features joined by !, &&, || and parentheses")
	}
	return c, nil
}

func (c condition) holds(features []string) bool {
	e := evaluator{tokens: c.tokens, features: features}
	return e.or()
}

type evaluator struct {
	tokens, features []string
	malformed        bool
}

func (e *evaluator) accept(token string) bool {
	ok := len(e.tokens) > 0 && e.tokens[0] == token
	if ok {
		e.tokens = e.tokens[1:]
	}
	return ok
}

func (e *evaluator) or() bool {
	value := e.and()
	for e.accept("||") {
		value = e.and() || value
	}
	return value
}

func (e *evaluator) and() bool {
	value := e.operand()
	for e.accept("&&") {
		value = e.operand() && value
	}
	return value
}

func (e *evaluator) operand() bool {
	switch {
	case e.accept("!"):
		return !e.operand()
	case e.accept("("):
		value := e.or()
		e.malformed = !e.accept(")") || e.malformed
		return value
	case len(e.tokens) == 0 || !featureName.MatchString(e.tokens[0]):
		e.malformed = true
		return false
	}
	name := e.tokens[0]
	e.tokens = e.tokens[1:]
	return slices.Contains(e.features, name)
}
