// Package cli holds what the commands share: LLVM's flag syntax, and the life of a process.
package cli

import (
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
)

// UnknownFlagError reports a flag that is not defined.
type UnknownFlagError struct {
	Name string // without dashes
	hint string
}

func (e *UnknownFlagError) Error() string {
	return fmt.Sprintf("unknown flag '-%.200s'%s", e.Name, e.hint)
}

// Parse sets the flags from args and returns the other arguments. Flags have one dash or two and
// may stand anywhere before "--". A value follows "=" or is the next argument, and -j4 means -j=4.
func Parse(flags *flag.FlagSet, args []string) (rest []string, err error) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return append(rest, args[i+1:]...), nil
		}
		name, value, hasValue := Split(args[i])
		if name == "" {
			rest = append(rest, args[i])
			continue
		}
		if strings.TrimRight(name, "0123456789") == "j" && name != "j" && !hasValue {
			name, value, hasValue = "j", name[1:], true
		}
		f := flags.Lookup(name)
		switch {
		case f == nil:
			return nil, unknown(flags, name)
		case hasValue:
		case IsSwitch(f):
			value = "true"
		case i+1 < len(args):
			i++
			value = args[i]
		default:
			return nil, fmt.Errorf("flag -%s needs a value", name)
		}
		if err := flags.Set(name, value); err != nil {
			return nil, fmt.Errorf("invalid value '%.200s' for flag -%s: %w", value, name, err)
		}
	}
	return rest, nil
}

// Split takes -NAME, --NAME or -NAME=VALUE apart. The name is empty if arg is no flag.
func Split(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
}

// IsSwitch reports whether a flag can stand without a value.
func IsSwitch(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

func unknown(flags *flag.FlagSet, name string) error {
	var known []string
	flags.VisitAll(func(f *flag.Flag) { known = append(known, "-"+f.Name) })
	hint := suggest.Hint("-"+name, known)
	if hint == "" {
		hint = "; -help lists the flags"
	}
	return &UnknownFlagError{name, hint}
}

// ParseJobs reads the value of -j.
func ParseJobs(value string) (int, error) {
	const limit = 1024
	jobs, err := strconv.Atoi(value)
	if err != nil || jobs < 0 || jobs > limit {
		return 0, fmt.Errorf("it takes a number of workers up to the limit of %d, or 0 for all cores", limit)
	}
	return jobs, nil
}

// Quote writes a command so that a POSIX shell reads the same words back.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, plainCharacters) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'" // the shell of RUN lines keeps a \ in a redirection
		}
	}
	return strings.Join(quoted, " ")
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,/:@%"
