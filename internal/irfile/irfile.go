// Package irfile reads and writes modules in either of LLVM's formats, for the commands.
package irfile

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/bitcode"
	"github.com/loopopt/loopopt/ir/strip"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

// Format is a way to store a module.
type Format int

// The formats.
const (
	Bitcode Format = iota
	Text
)

// FormatOf tells the format of a file by its magic number.
func FormatOf(data []byte) Format {
	if bitcode.HasMagic(data) {
		return Bitcode
	}
	return Text
}

// FormatFor returns the format to write to a file of that name, unless the user chooses one.
func FormatFor(name string) Format {
	if filepath.Ext(name) == ".ll" {
		return Text
	}
	return Bitcode
}

// Source is the content of a file. Data must not change while a module read from it is in use.
type Source struct {
	Name string
	Data []byte
	Jobs int
	// Context, unless nil, receives the module's types and constants.
	Context *ir.Context
	// Triple and DataLayout, unless empty, replace the file's.
	Triple, DataLayout string
	// Warn, unless nil, is told of what is dropped from the input.
	Warn func(message string)
}

// TextSize estimates the size of the module as text, to which its size in memory is in proportion.
func (s *Source) TextSize() int {
	const textPerBitcodeByte = 4
	if FormatOf(s.Data) == Bitcode {
		return textPerBitcodeByte * len(s.Data)
	}
	return len(s.Data)
}

func (s *Source) textOptions() text.ParseOptions {
	return text.ParseOptions{Context: s.Context, Jobs: s.Jobs, Triple: s.Triple, DataLayout: s.DataLayout}
}

// Parse returns a new module, which it does not verify.
func (s *Source) Parse() (*ir.Module, error) {
	if FormatOf(s.Data) == Bitcode {
		return bitcode.Read(s.Name, s.Data, bitcode.ReadOptions{
			Context: s.Context, Jobs: s.Jobs, Triple: s.Triple, DataLayout: s.DataLayout, Warn: s.Warn,
		})
	}
	options := s.textOptions()
	options.Warn = s.Warn
	return text.Parse(s.Name, s.Data, options)
}

// Verify checks a module that has just been parsed from s. Where it can, the error shows the place in s.
// Invalid debug information is dropped with a warning, as LLVM does.
func (s *Source) Verify(m *ir.Module) error {
	err := verify.Module(m, verify.Options{Jobs: s.Jobs})
	fault, _ := errors.AsType[*verify.Error](err)
	if fault != nil && fault.DebugInfo {
		if s.Warn != nil {
			s.Warn(fmt.Sprintf("ignoring invalid debug info in %s: %s", s.Name, fault.Message))
		}
		strip.DebugInfo(m)
		err = verify.Module(m, verify.Options{Jobs: s.Jobs})
		fault, _ = errors.AsType[*verify.Error](err)
	}
	if err == nil {
		return nil
	}
	if fault != nil && fault.Value() != nil && FormatOf(s.Data) == Text {
		if located := text.Locate(s.Name, s.Data, s.textOptions(), fault.Value(), fault.Message); located != nil {
			return located
		}
	}
	return fmt.Errorf("%s is not valid IR: %w", s.Name, err)
}

// NamesPlace reports whether an error's text starts with FILE:LINE:COLUMN: error:.
func NamesPlace(err error) bool {
	_, ok := errors.AsType[*text.Error](err)
	return ok
}

// Write writes m in a format.
func Write(w io.Writer, m *ir.Module, format Format, jobs int) error {
	if format == Bitcode {
		return bitcode.Write(w, m, bitcode.WriteOptions{Jobs: jobs})
	}
	return text.Print(w, m, text.PrintOptions{Jobs: jobs})
}
