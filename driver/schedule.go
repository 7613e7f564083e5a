package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/transforms/nestopt"
)

// scheduleFlags read and write schedule files.
type scheduleFlags struct {
	input, output string
	prints        bool
	skipsAbsent   bool
	script        nestopt.Script
}

func (f *scheduleFlags) define(set *flagSet) {
	set.section("Schedules")
	set.text(&f.input, "schedule", "take the steps in `FILE` for the nests that it names; with no passes, implies -O3")
	set.toggle(&f.skipsAbsent, "schedule-skip-absent", "skip the functions of the schedule file that the input does not define")
	set.optional("print-schedule", "write the steps that were taken as a schedule file, to standard error or to `FILE`", func(v string) error {
		if f.prints, f.output = v != "false", v; v == "true" || v == "false" {
			f.output = ""
		}
		return nil
	})
}

// replayWords returns the flags that a reproducer needs.
func (f *scheduleFlags) replayWords() []string {
	if f.input == "" {
		return nil
	}
	return []string{"-schedule=" + f.input, "-schedule-skip-absent"}
}

// startScript reads the schedule file, and checks that the module has its functions.
func (s *session) startScript(m *ir.Module) error {
	f := &s.flags.schedule
	if f.input == "" {
		return nil
	}
	data, err := os.ReadFile(s.path(f.input))
	if err != nil {
		return fmt.Errorf("cannot read the schedule: %w", err)
	}
	file, err := schedule.ParseFile(f.input, string(data))
	if err != nil {
		return err
	}
	var sections []*schedule.Section
	for _, section := range file.Nests {
		symbols := definitionsOf(m, section.Function)
		if len(symbols) == 0 && !f.skipsAbsent {
			return file.ErrorAt(section.FunctionLine, noSuchFunction(m, section.Function))
		}
		for _, symbol := range symbols {
			own := *section
			own.Function = symbol
			sections = append(sections, &own)
		}
	}
	file.Nests = sections
	f.script.Start(file)
	return nil
}

// definitionsOf returns the defined function with a symbol, or else all that C++ or Rust source calls by a name.
func definitionsOf(m *ir.Module, name string) (symbols []string) {
	if f := m.Func(name); f != nil && !f.IsDeclaration() {
		return []string{name}
	}
	for f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		path := demangle.Filter(f.Name(), demangle.NoParams, demangle.NoTemplateParams)
		if path == name || strings.HasSuffix(path, "::"+name) {
			symbols = append(symbols, f.Name())
		}
	}
	return symbols
}

// finishScript writes the steps that were taken.
func (s *session) finishScript(ctx context.Context) error {
	f := &s.flags.schedule
	if err := f.script.Finish(); err != nil || !f.prints {
		return err
	}
	var sections []string
	for _, section := range f.script.Chosen {
		sections = append(sections, section.String())
	}
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(sections, "\n"))
		return err
	}
	switch f.output {
	case "":
		return write(s.Stderr)
	case "-":
		return write(s.Stdout)
	}
	return safefile.Write(ctx, s.path(f.output), write)
}
