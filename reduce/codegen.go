package reduce

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/loopopt/loopopt/ir"
)

// Toolchain is the commands that build a program from IR. Each is a program with its arguments.
type Toolchain struct {
	// Suspect and Trusted are called as COMMAND FILE -o FILE, and write assembly or an object file.
	Suspect, Trusted []string
	// Linker is called as COMMAND FILES -o FILE LIBRARIES, as a C compiler is.
	Linker, Libraries []string
}

// CodeGenerator reduces a fault of the suspect compiler. If that crashes or hangs, it shrinks the
// module as [Module] does. If the program behaves differently than when the trusted compiler builds
// it, it splits the module into a half for each.
func CodeGenerator(ctx context.Context, m *ir.Module, tools Toolchain, input Input, opts Options) (*Result, error) {
	return runSession(ctx, opts, func(s *session) {
		failureOf := func(m *ir.Module) *Failure {
			return s.limited(s.Timeout, func(ctx context.Context) error {
				return inFolder(func(dir folder) error {
					_, err := dir.compile(ctx, tools.Suspect, "suspect", m)
					return err
				})
			})
		}
		failure := s.examine(func() *Failure { return failureOf(m) })
		switch {
		case s.stopped():
		case failure != nil:
			if err := s.checkSuspect(failureOf, failure); err != nil {
				s.abort(err)
				return
			}
			fails := func(m *ir.Module) *Failure { return s.same(failureOf(m)) }
			s.improve(Result{Module: m, Failure: failure})
			s.shrinkModule(fails)
			s.confirm(func() *Failure { return fails(s.best.Module) })
		case !hasMain(m):
			s.abort(fmt.Errorf("%w: it compiles, and there is no program to run", ErrNoFailure))
		default:
			if r := (&miscompilation{session: s, tools: &compilingTools{s, tools, input}}); r.start(m, "") {
				r.narrow()
				r.finish()
			}
		}
	})
}

// checkSuspect tells a bad command line from a fault that depends on the module.
func (s *session) checkSuspect(failureOf func(*ir.Module) *Failure, failure *Failure) error {
	if s.trial(func() *Failure { return failureOf(ir.NewModule(ir.NewContext(), "empty")) }).is(failure) {
		return fmt.Errorf("the suspect command fails even on an empty module: %s", failure.Detail)
	}
	return nil
}

// compile returns the path of the compiler's output, with the extension that a linker expects.
func (dir folder) compile(ctx context.Context, command []string, name string, m *ir.Module) (string, error) {
	in, err := dir.write(name+".ll", m)
	if err != nil {
		return "", err
	}
	assembly, object := dir.path(name+".s"), dir.path(name+".o")
	if err := dir.runTool(ctx, words(command, in, "-o", object)); err != nil {
		return "", err
	}
	code, err := os.ReadFile(object)
	if err != nil {
		return "", &Failure{Kind: Crash, Signature: "no output", Detail: command[0] + " reported success and wrote no output"}
	}
	if bytes.IndexByte(code, 0) >= 0 {
		return object, nil
	}
	return assembly, os.Rename(object, assembly)
}

// compilingTools builds each half of a program with its own compiler.
type compilingTools struct {
	*session
	Toolchain
	input Input
}

func (t *compilingTools) behave(b build) (result behaviour) {
	err := inFolder(func(dir folder) error {
		program := dir.path("program.exe")
		if failure := t.limited(t.Timeout, func(ctx context.Context) error { return t.link(ctx, dir, b, program) }); failure != nil {
			result = unbuilt(failure)
			return nil
		}
		result = t.observe(b.limit, func(ctx context.Context, stdout io.Writer) (int, error) {
			status, _, err := dir.run(ctx, t.input.command([]string{program}, stdout))
			return status, err
		})
		return nil
	})
	if err != nil {
		t.abort(err)
	}
	return result
}

func (t *compilingTools) link(ctx context.Context, dir folder, b build, program string) error {
	var files []string
	if b.safe != nil {
		file, err := dir.compile(ctx, t.Trusted, "safe", b.safe)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	compiler := t.Suspect
	if b.trusted {
		compiler = t.Trusted
	}
	file, err := dir.compile(ctx, compiler, "suspect", b.suspect)
	if err != nil {
		return err
	}
	return dir.runTool(ctx, words(words(t.Linker, append(files, file, "-o", program)...), t.Libraries...))
}
