package driver

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// flagSet is a flag.FlagSet that remembers the order and the headings for -help.
type flagSet struct {
	*flag.FlagSet
	sections []flagSection
}

type flagSection struct {
	title string
	flags []string
}

func (set *flagSet) section(title string) {
	set.sections = append(set.sections, flagSection{title: title})
}

// value defines a flag that takes a value. A word in back quotes in doc names the value.
func (set *flagSet) value(name, doc string, assign func(string) error) {
	set.Func(name, doc, assign)
	set.list(name)
}

// optional defines a flag that may stand alone, and then has the value "true".
func (set *flagSet) optional(name, doc string, assign func(string) error) {
	set.BoolFunc(name, doc, assign)
	set.list(name)
}

func (set *flagSet) list(name string) {
	last := &set.sections[len(set.sections)-1]
	last.flags = append(last.flags, name)
}

func (set *flagSet) text(p *string, name, doc string) {
	set.value(name, doc, func(v string) error { *p = v; return nil })
}

func (set *flagSet) action(name, doc string, assign func(on bool)) {
	set.optional(name, doc, func(v string) error {
		on, err := strconv.ParseBool(v)
		if err != nil {
			return errors.New("it takes true or false")
		}
		assign(on)
		return nil
	})
}

func (set *flagSet) toggle(p *bool, name, doc string) {
	set.action(name, doc, func(on bool) { *p = on })
}

func (set *flagSet) pattern(p **regexp.Regexp, name, doc string) {
	set.value(name, doc, func(v string) (err error) { *p, err = regexp.Compile(v); return err })
}

func (set *flagSet) mode(p *string, name, doc string, modes ...string) {
	set.optional(name, doc, func(v string) error {
		if v != "true" && !slices.Contains(modes, v) {
			return fmt.Errorf("it takes no value, or one of %s", strings.Join(modes, ", "))
		}
		*p = v
		return nil
	})
}

func (set *flagSet) count(name, doc string, assign func(uint64)) {
	set.value(name, doc, func(v string) error {
		n, err := strconv.ParseUint(v, 10, 62)
		if err != nil {
			return errors.New("it takes a whole number that is not negative")
		}
		assign(n)
		return nil
	})
}
