package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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
	isAbsent := func(section *schedule.Section) bool {
		function := m.Func(section.Function)
		return function == nil || function.IsDeclaration()
	}
	if i := slices.IndexFunc(file.Nests, isAbsent); i >= 0 && !f.skipsAbsent {
		return file.ErrorAt(file.Nests[i].FunctionLine, noSuchFunction(m, file.Nests[i].Function))
	}
	file.Nests = slices.DeleteFunc(file.Nests, isAbsent)
	f.script.Start(file)
	return nil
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
