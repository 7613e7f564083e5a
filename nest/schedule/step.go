package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
)

// An Op is a kind of step, spelled as in a schedule file. The methods of [Schedule] describe them.
type Op string

// The kinds of step.
const (
	Assume      Op = "assume"
	Distribute  Op = "distribute"
	Expand      Op = "expand"
	Fuse        Op = "fuse"
	Interchange Op = "interchange"
	Jam         Op = "jam"
	Require     Op = "require"
	Reverse     Op = "reverse"
	Skew        Op = "skew"
	Split       Op = "split"
	Tile        Op = "tile"
	Unroll      Op = "unroll"
	Vectorize   Op = "vectorize"
)

func (op Op) isMark() bool { return op == Jam || op == Unroll || op == Vectorize }

// A Step is one change to a nest. Its kind decides which fields count.
type Step struct {
	Op          Op
	Loop, Other string
	Factor      int
	// At is the point of a split, the parameter of an assumption, or the sum of a requirement.
	At string
}

// A form is how a kind of step is written and taken.
type form struct {
	op Op
	// words follow the kind. Those in capitals are fields; a number in brackets may be left out.
	words       string
	least, most int
	usual       int
	// reorders says that the step changes the tree, not only marks.
	reorders bool
	apply    func(*editor, Step) error
}

var forms = []form{
	{Assume, "NAME = NUMBER", -MaxFactor, MaxFactor, 0, false, (*editor).assume},
	{Distribute, "LOOP", 0, 0, 0, true, (*editor).distribute},
	{Expand, "LOOP", 0, 0, 0, true, (*editor).expand},
	{Fuse, "LOOP OTHER [NUMBER]", -MaxFactor, MaxFactor, 0, true, (*editor).fuse},
	{Interchange, "LOOP OTHER", 0, 0, 0, true, (*editor).interchange},
	{Jam, "LOOP NUMBER", 1, MaxLanes, 0, false, (*editor).mark},
	{Require, "SUM >= NUMBER", -MaxFactor, MaxFactor, 0, false, (*editor).require},
	{Reverse, "LOOP", 0, 0, 0, true, (*editor).reverse},
	{Skew, "LOOP OTHER [NUMBER]", -MaxFactor, MaxFactor, 1, true, (*editor).skew},
	{Split, "LOOP at POINT", 0, 0, 0, true, (*editor).split},
	{Tile, "LOOP NUMBER", 2, MaxFactor, 0, true, (*editor).tile},
	{Unroll, "LOOP NUMBER", 1, MaxLanes, 0, false, (*editor).mark},
	{Vectorize, "LOOP NUMBER", 1, MaxLanes, 0, false, (*editor).mark},
}

func formOf(op Op) *form {
	if i := slices.IndexFunc(forms, func(f form) bool { return f.op == op }); i >= 0 {
		return &forms[i]
	}
	return nil
}

// String returns the step as a line of a schedule file.
func (s Step) String() string {
	words := []string{string(s.Op)}
	f := formOf(s.Op)
	if f == nil {
		return words[0]
	}
	for word := range strings.FieldsSeq(f.words) {
		switch word {
		case "LOOP":
			word = s.Loop
		case "OTHER":
			word = s.Other
		case "NAME", "POINT", "SUM":
			word = s.At
		case "NUMBER", "[NUMBER]":
			if word != "NUMBER" && s.Factor == f.usual {
				continue
			}
			word = strconv.Itoa(s.Factor)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// ParseStep reads a step such as "tile i 32", "interchange i j" or "split k at n - 1".
func ParseStep(line string) (Step, error) {
	given := strings.Fields(strings.NewReplacer(">=", " >= ", "=", " = ").Replace(line))
	if len(given) == 0 {
		return Step{}, errors.New("a step is missing")
	}
	f := formOf(Op(given[0]))
	if f == nil {
		known := []string{"function", "nest"}
		for _, f := range forms {
			known = append(known, string(f.op))
		}
		return Step{}, fmt.Errorf("unknown step %q%s", given[0], suggest.Hint(given[0], known))
	}
	step, ok := f.parse(given[1:])
	if !ok {
		return Step{}, fmt.Errorf("expected: %s %s", f.op, strings.ReplaceAll(f.words, "OTHER", "LOOP"))
	}
	return step, nil
}

func (f *form) parse(given []string) (step Step, ok bool) {
	step = Step{Op: f.op, Factor: f.usual}
	for word := range strings.FieldsSeq(f.words) {
		if len(given) == 0 {
			return step, word == "[NUMBER]"
		}
		var err error
		switch word {
		case "LOOP":
			step.Loop = given[0]
		case "OTHER":
			step.Other = given[0]
		case "NAME":
			step.At = given[0]
		case "POINT":
			step.At = strings.Join(given, " ")
			return step, true
		case "SUM":
			end := max(slices.Index(given, ">="), 1)
			step.At, given = strings.Join(given[:end], " "), given[end-1:]
		case "NUMBER", "[NUMBER]":
			step.Factor, err = strconv.Atoi(given[0])
		default:
			if given[0] != word {
				return step, false
			}
		}
		if err != nil {
			return step, false
		}
		given = given[1:]
	}
	return step, len(given) == 0
}
