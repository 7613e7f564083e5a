package bugpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/reduce"
)

const (
	// detailLines limits what is shown of a tool's message.
	detailLines = 20
	// checkSteps limits the search for undefined behaviour to a few seconds.
	checkSteps = 50_000_000
)

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// describe gives the size of a result in one line.
func describe(r *reduce.Result) string {
	functions, blocks, instrs := 0, 0, 0
	for f := range r.Module.Functions() {
		if !f.IsDeclaration() {
			functions, blocks, instrs = functions+1, blocks+f.NumBlocks(), instrs+f.NumInstrs()
		}
	}
	size := plural(functions, "function") + ", " + plural(blocks, "block") + ", " + plural(instrs, "instruction")
	const longPipeline = 60
	switch {
	case r.Passes == "":
		return size
	case len(r.Passes) > longPipeline:
		return fmt.Sprintf("%s; %d passes", size, strings.Count(r.Passes, ",")+1)
	}
	return size + "; " + r.Passes
}

// report says what was found, where it is, and how to see it again.
func (c *command) report(r *reduce.Result, out outputs, finished bool) error {
	if out.module == "-" {
		return irfile.Write(os.Stdout, r.Module, out.format, c.Jobs)
	}
	var b strings.Builder
	if r.Failure != nil {
		lines := strings.Split(r.Failure.Error(), "\n")
		fmt.Fprintf(&b, "Found %s\n\n", strings.Join(lines[:min(len(lines), detailLines)], "\n  "))
	}
	if finished {
		b.WriteString("Reduced to:\n")
	} else {
		b.WriteString("The best result so far:\n")
	}
	size, _, _ := strings.Cut(describe(r), ";")
	fmt.Fprintf(&b, "  %s: %s\n", out.module, size)
	if r.Safe != nil {
		fmt.Fprintf(&b, "  %s: the rest of the program\n", out.safe)
	}
	if out.passes != "" {
		fmt.Fprintf(&b, "  %s: %s\n", out.passes, r.Passes)
	}
	b.WriteString(c.reproduction(r, out))
	_, err := fmt.Print(&b)
	return err
}

// reproduction returns the commands that show the fault.
func (c *command) reproduction(r *reduce.Result, out outputs) string {
	var wrong, right []string
	switch {
	case c.test != "":
		return ""
	case c.passes == "":
		wrong, right = c.compileCommands(r, out, c.toolchain.Suspect), c.compileCommands(r, out, c.toolchain.Trusted)
	default:
		optimised := out.stem + ".opt.ll"
		wrong = []string{c.opt() + " " + cli.Quote(append(c.optFlags(), "-S", "-passes="+r.Passes, out.module, "-o", optimised)...)}
		if showsInARun(r.Failure) {
			wrong, right = append(wrong, c.runCommands(r, out, optimised)...), c.runCommands(r, out, out.module)
		}
	}
	text := "\nTo reproduce it:\n  " + strings.Join(wrong, "\n  ") + "\n"
	if showsInARun(r.Failure) {
		text += "For the right behaviour:\n  " + strings.Join(right, "\n  ") + "\n"
	}
	return text
}

// showsInARun reports whether the program must run to show f. What -verify-semantics finds has its
// pass as signature, and opt alone shows it.
func showsInARun(f *reduce.Failure) bool { return f.Kind == reduce.Miscompilation && f.Signature == "" }

// opt is the command that runs the same passes as this one did.
func (c *command) opt() string {
	if c.optCommand != nil {
		return cli.Quote(c.optCommand...)
	}
	return cmp.Or(os.Getenv(pluginhost.CallerVariable), "opt")
}

// runCommands links the suspect half in a file to the safe one, and runs the program.
func (c *command) runCommands(r *reduce.Result, out outputs, file string) (commands []string) {
	if c.interpret {
		words := []string{"opt", "-run", file}
		if r.Safe != nil {
			words = append(words, "-run-link="+out.safe)
		}
		for _, arg := range c.program.Args {
			words = append(words, "-run-arg="+arg)
		}
		return []string{c.withInput(words)}
	}
	if r.Safe != nil {
		linked := out.stem + ".linked.ll"
		commands, file = []string{cli.Quote("llvm-link", "-S", out.safe, file, "-o", linked)}, linked
	}
	return append(commands, c.withInput(slices.Concat(c.runCommand, []string{file}, c.program.Args)))
}

// compileCommands builds the suspect half with a compiler, and for a miscompilation links and runs the program.
func (c *command) compileCommands(r *reduce.Result, out outputs, compiler []string) (commands []string) {
	var files []string
	compile := func(compiler []string, source, stem string) {
		code := stem + ".s"
		if slices.ContainsFunc(compiler, func(word string) bool { return word == "-c" || strings.HasSuffix(word, "-filetype=obj") }) {
			code = stem + ".o"
		}
		commands, files = append(commands, cli.Quote(slices.Concat(compiler, []string{source, "-o", code})...)), append(files, code)
	}
	if r.Safe != nil {
		compile(c.toolchain.Trusted, out.safe, out.stem+".safe")
	}
	if compile(compiler, out.module, out.stem); r.Failure.Kind != reduce.Miscompilation {
		return commands
	}
	program := out.stem + ".exe"
	if filepath.Base(program) == program {
		program = "./" + program
	}
	link := cli.Quote(slices.Concat(c.toolchain.Linker, files, []string{"-o", program}, c.toolchain.Libraries)...)
	return append(commands, link, c.withInput(append([]string{program}, c.program.Args...)))
}

func (c *command) withInput(words []string) string {
	if c.programInputFile == "" {
		return cli.Quote(words...)
	}
	return cli.Quote(words...) + " < " + cli.Quote(c.programInputFile)
}

// warnOfUndefinedBehaviour looks for the usual cause of a false alarm, which machine code does not show.
func (c *command) warnOfUndefinedBehaviour(ctx context.Context, m *ir.Module) {
	_, err := interp.Run(ctx, m, interp.Options{Args: c.program.Args, Stdin: bytes.NewReader(c.program.Stdin), MaxSteps: checkSteps})
	if stop, ok := errors.AsType[*interp.Error](err); ok && stop.Cause == interp.Undefined {
		c.say("warning: the fault may be the input's own, in which the interpreter finds %v", stop)
	}
}
