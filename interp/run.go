package interp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// The limits of Run, unless its options give others.
const (
	DefaultMaxSteps  = 4_000_000_000
	DefaultMaxMemory = 1 << 29
)

// Options are the surroundings of a program. The zero value gives it no
// arguments and no input, and drops its output.
type Options struct {
	Args      []string // without the program's name
	Stdin     io.Reader
	Stdout    io.Writer
	MaxSteps  uint64 // about one per instruction
	MaxMemory uint64 // bytes that the program has touched and not freed
	// Misaligned, if set, lets the program go on after an access that is less aligned than it claims,
	// as most processors do, and is told of the first. C makes them through pointers into packed structs.
	Misaligned func(*Error)
}

// Run executes a verified module as a C program: constructors, main, exit
// handlers, destructors. It returns the exit status; abort and an uncaught
// exception give 134, and llvm.trap 132. An execution that cannot go on returns
// an *[Error].
func Run(ctx context.Context, module *ir.Module, opts Options) (status int, err error) {
	main := module.Func("main")
	if main == nil || main.IsDeclaration() {
		return 0, errors.New("the module does not define @main")
	}
	if opts.Stdin == nil {
		opts.Stdin = strings.NewReader("")
	}
	if opts.Stdout == nil {
		opts.Stdout = io.Discard
	}
	m := &machine{
		world: newWorld(ctx, module), maxSteps: cmp.Or(opts.MaxSteps, DefaultMaxSteps), maxMemory: cmp.Or(opts.MaxMemory, DefaultMaxMemory),
		host: &host{stdin: bufio.NewReader(opts.Stdin), stdout: bufio.NewWriter(opts.Stdout), misaligned: opts.Misaligned},
	}
	stopped := catch(func() {
		for _, constructor := range m.structors("llvm.global_ctors") {
			m.callBack(constructor)
		}
		result := m.callBack(m.constant(main), m.mainArgs(append([]string{module.Name}, opts.Args...))...)
		if !main.Signature().Result().IsInt() {
			result = value{}
		}
		m.finish(result)
	})
	return stopped.status, cmp.Or(stopped.err, m.host.stdout.Flush())
}

// mainArgs returns argc, argv and an empty environment.
func (m *machine) mainArgs(args []string) []value {
	word := uint64(m.pointerWidth / 8)
	argv := m.calloc([]value{ofCount(len(args) + 1), {bits: word}})
	for i, arg := range args {
		m.storePointer(m.newString(arg), advance(argv, uint64(i)*word))
	}
	return []value{ofCount(len(args)), argv, advance(argv, uint64(len(args))*word)}
}

// callBack calls a function of the program from outside, with as many of the arguments as it takes.
func (m *machine) callBack(pointer value, args ...value) value {
	callee := m.callTarget(pointer).source.(*ir.Function)
	if callee.IsDeclaration() {
		m.fail(Unsupported, "the external function @%s", callee.Name())
	}
	params := callee.Params()
	if len(params) > len(args) || slices.ContainsFunc(params, func(p *ir.Param) bool { return hasElems(p.Type()) || p.Type().Width() > 64 }) {
		m.fail(Undefined, "@%s has parameters that the C library does not pass", callee.Name())
	}
	result := m.call(&request{callee: callee, args: args[:len(params)]}, callee)
	if m.thrown != nil {
		m.exit(statusAbort)
	}
	return result
}

// structors returns the functions of a list of constructors or destructors, by ascending priority.
func (m *machine) structors(list string) []value {
	v, _ := m.module.Lookup(list).(*ir.Variable)
	if v == nil || v.Init == nil {
		return nil
	}
	entries := slices.Clone(m.constant(v.Init).elems())
	slices.SortStableFunc(entries, func(a, b value) int { return cmp.Compare(a.elems()[0].bits, b.elems()[0].bits) })
	var functions []value
	for _, entry := range entries {
		if function := entry.elems()[1]; function.bits != 0 {
			functions = append(functions, function)
		}
	}
	return functions
}

// finish ends the program as exit does.
func (m *machine) finish(status value) {
	code := int(byte(m.known(status, "the exit status")))
	for h := m.host; len(h.atExit) > 0; {
		handler := h.atExit[len(h.atExit)-1]
		h.atExit = h.atExit[:len(h.atExit)-1]
		m.callBack(value{bits: handler.target.base}, handler.args...)
	}
	for _, destructor := range slices.Backward(m.structors("llvm.global_dtors")) {
		m.callBack(destructor)
	}
	m.exit(code)
}

func (m *machine) exit(status int) { panic(stop{exited: true, status: status}) }
