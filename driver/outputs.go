package driver

import (
	"fmt"
	"os"
	"slices"

	"github.com/loopopt/loopopt/internal/safefile"
)

// namedFile is a file that a flag names.
type namedFile struct{ flag, path string }

// outputs returns the files that the flags have opt write.
func (f *flags) outputs() []namedFile {
	files := []namedFile{
		{"report", f.report}, {"pass-remarks-output", f.remarksFile}, {"reproducer", f.reproducer},
		{"cpuprofile", f.cpuProfile}, {"memprofile", f.memProfile}, {"print-schedule", f.schedule.output},
	}
	if f.writesFile() {
		files = append(files, namedFile{"o", f.output})
	}
	return slices.DeleteFunc(files, func(file namedFile) bool { return file.path == "" || file.path == "-" })
}

// otherInputs returns the files that opt reads besides the module.
func (s *session) otherInputs() []namedFile {
	var files []namedFile
	for _, path := range s.flags.execute.linked {
		files = append(files, namedFile{"run-link", path})
	}
	if path := s.flags.schedule.input; path != "" {
		files = append(files, namedFile{"schedule", path})
	}
	return files
}

// isInput reports whether a path leads to the file that the module is read from, by name or as standard input.
func (s *session) isInput(path string) bool {
	if s.flags.input != "" {
		return safefile.Same(s.path(s.flags.input), s.path(path))
	}
	stdin, isFile := s.Stdin.(*os.File)
	if !isFile {
		return false
	}
	in, errIn := stdin.Stat()
	out, errOut := os.Stat(s.path(path))
	return errIn == nil && errOut == nil && in.Mode().IsRegular() && os.SameFile(in, out)
}

// checkOutputs refuses at once what would fail after the run, or lose a file.
func (s *session) checkOutputs() error {
	if s.flags.noOutput && s.flags.output != "" {
		s.say("warning: -o is ignored because of -disable-output")
	}
	taken := s.otherInputs()
	for _, out := range s.flags.outputs() {
		if err := safefile.Check(s.path(out.path)); err != nil {
			return err
		}
		if out.flag != "o" && s.isInput(out.path) {
			return fmt.Errorf("-%s would overwrite the input, %s; only -o may do that", out.flag, out.path)
		}
		if safefile.IsDescriptor(out.path) { // it is appended to
			continue
		}
		for _, other := range taken {
			if safefile.Same(s.path(other.path), s.path(out.path)) {
				return fmt.Errorf("-%s would overwrite %s, the file of -%s", out.flag, out.path, other.flag)
			}
		}
		taken = append(taken, out)
	}
	return nil
}
