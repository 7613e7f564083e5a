package driver

import (
	"cmp"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/passmgr"
)

const usage = `opt reads LLVM IR, runs a pipeline of passes on it, and writes the result.

Usage: opt [FLAGS] [FILE]

  opt -S -O3 in.ll -o out.ll
  opt -S -passes='mem2reg,loop-rotate,loop-unroll<runtime>' -pass-remarks=unroll in.ll

Without FILE it reads standard input. Flags have one dash or two, before or after FILE.
`

func version() string {
	return fmt.Sprintf("loopopt opt %s for LLVM 22 IR (%s, %s/%s)\n", pluginhost.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// row writes a name and its description in two columns.
func row(b *strings.Builder, indent int, name, doc string) {
	const column = 34
	name = strings.Repeat(" ", indent) + name
	if len(name) >= column-1 && doc != "" {
		b.WriteString(name + "\n")
		name = ""
	}
	b.WriteString(strings.TrimRight(fmt.Sprintf("%-*s%s", column, name, doc), " ") + "\n")
}

// settingDoc describes a parameter or an option, with its default unless that is the zero value.
func settingDoc(s passmgr.Setting) string {
	if s.Default == "" || s.Default == "false" || s.Default == "0" {
		return s.Doc
	}
	return s.Doc + " (default " + s.Default + ")"
}

func optionSyntax(s passmgr.Setting) string {
	switch s.Type {
	case "bool":
		return "-" + s.Name
	case "choice":
		return "-" + s.Name + "=" + s.Syntax()
	}
	return "-" + s.Syntax()
}

func (s *session) help(set *flagSet) string {
	options := map[string]passmgr.Setting{}
	for _, option := range s.registry.Options() {
		options[option.Name] = option
	}
	var b strings.Builder
	b.WriteString(usage)
	for _, section := range set.sections {
		if section.title == "" || len(section.flags) == 0 {
			continue
		}
		b.WriteString("\n" + section.title + ":\n")
		for _, name := range section.flags {
			f := set.Lookup(name)
			value, doc := flag.UnquoteUsage(f)
			if option, ok := options[name]; ok {
				if option.Doc != "" {
					row(&b, 2, optionSyntax(option), settingDoc(option))
				}
			} else if cli.IsSwitch(f) {
				row(&b, 2, "-"+name, doc)
			} else {
				row(&b, 2, "-"+name+"="+value, doc)
			}
		}
	}
	title := "\nPasses of plugins (-print-passes has the details):\n"
	for _, e := range s.registry.Entries() {
		if e.Kind != "analysis" && isFromPlugin(e) {
			b.WriteString(title)
			title = ""
			row(&b, 2, e.Name, e.Doc)
		}
	}
	return b.String()
}

func isFromPlugin(e passmgr.Entry) bool { return e.Plugin != builtInName && e.Plugin != "passmgr" }

// passList is the text of -print-passes.
func (s *session) passList() string {
	entries := s.registry.Entries()
	slices.SortStableFunc(entries, func(a, b passmgr.Entry) int { return cmp.Compare(a.Name, b.Name) })
	var b strings.Builder
	listedUnder := map[string]string{}
	for _, section := range []struct{ title, kind, level string }{
		{"Pipelines", "pipeline", ""},
		{"Module passes", "pass", "module"}, {"CGSCC passes", "pass", "cgscc"},
		{"Function passes", "pass", "function"}, {"Loop passes", "pass", "loop"},
		{"Module analyses", "analysis", "module"}, {"Function analyses", "analysis", "function"},
	} {
		title := section.title + ":\n"
		for _, e := range entries {
			if e.Kind == section.kind && e.Level == section.level {
				b.WriteString(title)
				title = ""
				describe(&b, e, listedUnder)
			}
		}
	}
	return b.String()
}

// describe writes one entry. listedUnder maps each option that has been shown to its pass.
func describe(b *strings.Builder, e passmgr.Entry, listedUnder map[string]string) {
	if isFromPlugin(e) {
		e.Doc += " [plugin " + e.Plugin + "]"
	}
	row(b, 2, e.Name, e.Doc)
	if e.Kind == "analysis" {
		row(b, 6, "", "passes: "+strings.Join(e.Aliases, ", "))
	} else if len(e.Aliases) > 0 {
		row(b, 6, "", "also as "+strings.Join(e.Aliases, ", "))
	}
	for _, p := range e.Params {
		row(b, 6, "<"+p.Syntax()+">", settingDoc(p))
	}
	var sharesWith []string
	for _, o := range e.Options {
		if other, ok := listedUnder[o.Name]; !ok {
			listedUnder[o.Name] = e.Name
			if o.Doc != "" {
				row(b, 6, optionSyntax(o), settingDoc(o))
			}
		} else if !slices.Contains(sharesWith, other) {
			sharesWith = append(sharesWith, other)
		}
	}
	if sharesWith != nil {
		row(b, 6, "", "shares options with "+strings.Join(sharesWith, " and "))
	}
}
