package passmgr

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
)

// Setup gives a pass its settings. Reading a setting also declares it, for help and for error messages:
//
//	Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
//		partial := s.Params.Bool("partial", false, "unroll by a factor")  // my-pass<partial>
//		limit := s.Options.Uint("my-limit", 150, "largest unrolled size") // -my-limit=300
//		return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) { ... }
//	}
type Setup struct {
	// Params are written after the pass's name: my-pass<a;no-b;n=3>.
	Params *Settings
	// Options are command-line flags, the same for the whole pipeline. Passes may share one.
	Options *Settings

	err error
}

// Errorf rejects the settings. The pipeline is not built.
func (s *Setup) Errorf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// Options holds the values of command-line options by name, without the dash: {"unroll-count": "4"}.
type Options map[string]string

// Setting describes a parameter or an option.
type Setting struct {
	Name    string   // without a dash
	Type    string   // "bool", "int", "uint", "float", "string" or "choice"
	Default string   // as a user would write it
	Doc     string   // one line
	Choices []string // the words of a choice
}

// Syntax shows how the setting is written as a parameter: "[no-]partial", "max=N" or "O1|O2".
func (s Setting) Syntax() string {
	switch s.Type {
	case "bool":
		return "[no-]" + s.Name
	case "choice":
		return strings.Join(s.Choices, "|")
	case "string":
		return s.Name + "=TEXT"
	}
	return s.Name + "=N"
}

// Settings is a set of typed values. Each method declares one and returns it, or its default.
// A value that does not parse makes building the pipeline fail.
type Settings struct {
	setup    *Setup
	words    []string // the parameters as written
	taken    []bool
	options  Options
	isParams bool
	declared []Setting
	set      []string
}

func newSetup(params string, options Options) *Setup {
	s := &Setup{}
	s.Params = &Settings{setup: s, isParams: true}
	s.Options = &Settings{setup: s, options: options}
	for word := range strings.SplitSeq(params, ";") {
		if word = strings.TrimSpace(word); word != "" {
			s.Params.words = append(s.Params.words, word)
		}
	}
	s.Params.taken = make([]bool, len(s.Params.words))
	return s
}

// IsSet reports whether the user gave a setting that has been read, which tells unset from zero.
func (s *Settings) IsSet(name string) bool { return slices.Contains(s.set, name) }

// Bool reads a switch, written name or no-name as a parameter, and -name or -name=false as an option.
func (s *Settings) Bool(name string, def bool, doc string) bool {
	return read(s, Setting{Name: name, Type: "bool", Default: strconv.FormatBool(def), Doc: doc}, def, "true or false", strconv.ParseBool)
}

// Int reads a whole number.
func (s *Settings) Int(name string, def int, doc string) int {
	return read(s, Setting{Name: name, Type: "int", Default: strconv.Itoa(def), Doc: doc}, def, "a whole number", strconv.Atoi)
}

// Uint reads a whole number from 0 to 4294967295, so that products of two do not overflow unnoticed.
func (s *Settings) Uint(name string, def int, doc string) int {
	setting := Setting{Name: name, Type: "uint", Default: strconv.Itoa(def), Doc: doc}
	return read(s, setting, def, "a whole number from 0 to the limit of 4294967295", func(text string) (int, error) {
		n, err := strconv.ParseUint(text, 10, 32)
		return int(min(n, math.MaxInt)), err
	})
}

// Float reads a number.
func (s *Settings) Float(name string, def float64, doc string) float64 {
	setting := Setting{Name: name, Type: "float", Default: strconv.FormatFloat(def, 'g', -1, 64), Doc: doc}
	return read(s, setting, def, "a number", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

// Text reads a string.
func (s *Settings) Text(name, def, doc string) string {
	setting := Setting{Name: name, Type: "string", Default: def, Doc: doc}
	return read(s, setting, def, "text", func(text string) (string, error) { return text, nil })
}

// Choice reads one of several words. As a parameter the word may stand alone, as in loop-unroll<O3>.
func (s *Settings) Choice(name, def, doc string, choices ...string) string {
	setting := Setting{Name: name, Type: "choice", Default: def, Doc: doc, Choices: choices}
	return read(s, setting, def, "one of "+strings.Join(choices, ", "), func(text string) (string, error) {
		if !slices.Contains(choices, text) {
			return "", strconv.ErrSyntax
		}
		return text, nil
	})
}

func read[T any](s *Settings, setting Setting, def T, want string, parse func(string) (T, error)) T {
	if !slices.ContainsFunc(s.declared, func(d Setting) bool { return d.Name == setting.Name }) {
		s.declared = append(s.declared, setting)
	}
	text, ok := s.lookup(setting)
	if !ok {
		return def
	}
	value, err := parse(text)
	if err != nil {
		what := "option -" + setting.Name
		if s.isParams {
			what = "parameter '" + setting.Name + "'"
		}
		s.setup.Errorf("%s takes %s, not '%s'", what, want, text)
		return def
	}
	s.set = append(s.set, setting.Name)
	return value
}

// lookup finds the text of a setting. Of several mentions the last wins.
func (s *Settings) lookup(setting Setting) (text string, found bool) {
	if !s.isParams {
		text, found = s.options[setting.Name]
		return text, found
	}
	for i, word := range s.words {
		name, value, hasValue := strings.Cut(word, "=")
		switch isBool := setting.Type == "bool"; {
		case name == setting.Name && isBool && !hasValue:
			text = "true"
		case name == setting.Name:
			text = value
		case isBool && word == "no-"+setting.Name:
			text = "false"
		case slices.Contains(setting.Choices, word):
			text = word
		default:
			continue
		}
		s.taken[i], found = true, true
	}
	return text, found
}

// finish reports the first fault in the settings, including a parameter that the pass did not read.
func (s *Setup) finish() error {
	at := slices.Index(s.Params.taken, false)
	if at < 0 {
		return s.err
	}
	word := s.Params.words[at]
	if len(s.Params.declared) == 0 {
		return fmt.Errorf("unknown parameter '%s'; the pass takes none", word)
	}
	var names, forms []string
	for _, d := range s.Params.declared {
		names = append(append(names, d.Name), d.Choices...)
		if d.Type == "bool" {
			names = append(names, "no-"+d.Name)
		}
		forms = append(forms, d.Syntax())
	}
	name, _, _ := strings.Cut(word, "=")
	return fmt.Errorf("unknown parameter '%s' (the pass takes %s)%s", word, strings.Join(forms, "; "), suggest.Hint(name, names))
}

// check reports whether the option's value parses.
func (s Setting) check(options Options) error {
	setup := newSetup("", options)
	switch o := setup.Options; s.Type {
	case "bool":
		o.Bool(s.Name, false, "")
	case "int":
		o.Int(s.Name, 0, "")
	case "uint":
		o.Uint(s.Name, 0, "")
	case "float":
		o.Float(s.Name, 0, "")
	case "choice":
		o.Choice(s.Name, "", "", s.Choices...)
	}
	return setup.err
}
