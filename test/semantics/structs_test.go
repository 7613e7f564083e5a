package semantics

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/interp"
)

// A writer puts together a random function about structs, of a shape that irgen rarely makes.
type writer struct {
	strings.Builder
	*rand.Rand
	names int
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) value(format string, args ...any) string {
	w.names++
	w.line("%%v%d = %s", w.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.names)
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// checkWritten runs a pipeline on random functions, of which it must change a tenth at least.
func checkWritten(t *testing.T, list string, write func(*writer)) {
	passes, err := registry()
	require.NoError(t, err)
	pipeline, err := passes.Parse(list, nil)
	require.NoError(t, err)
	checked := 0
	for i := range uint64(*programs) {
		w := writer{Rand: rand.New(rand.NewPCG(*firstSeed+i, 2))}
		w.line(`target triple = "x86_64-unknown-linux-gnu"`)
		write(&w)
		m, err := parse(w.String())
		require.NoError(t, err, w.String())
		summary, err := runChecked(t, m, pipeline, interp.CompareOptions{Seed: i, Trials: 8, MaxSteps: 2000})
		require.NoError(t, err, w.String())
		yes, _, _ := summary.Counts()
		checked += yes
	}
	require.Greater(t, checked, *programs/10)
}

func TestCopiesOfStructsKeepTheMeaning(t *testing.T) { checkWritten(t, "memcpyopt", writeCopies) }

// writeCopies moves 16 bytes about between slots and parameters, in a loop with a branch.
func writeCopies(w *writer) {
	w.line("declare void @take(ptr byval([16 x i8]) align 8)\ndeclare void @use(i64)")
	w.line("define void @f(ptr noalias writable align 8 dereferenceable(16) %s %%out, ptr align 8 dereferenceable(24) %%any, i1 %%c, i64 %%x) {",
		w.pick("", "dead_on_unwind"))
	w.line("entry:\n%%a = alloca [16 x i8], align 8\n%%b = alloca [16 x i8], align 8\n%%big = alloca [32 x i8], align 8")
	w.line("%%part = getelementptr i8, ptr %%big, i64 8\n%%next = getelementptr i8, ptr %%any, i64 8")
	place := func() string { return w.pick("%a", "%a", "%b", "%b", "%part", "%big", "%out", "%any", "%next") }
	word := func() string { return w.value("getelementptr i64, ptr %s, i64 %d", place(), w.IntN(2)) }
	steps := func() {
		for range w.IntN(4) {
			switch w.IntN(8) {
			case 0, 1:
				w.line("store i64 %s, ptr %s", w.pick("%x", "1", "2", "3"), word())
			case 2:
				w.line("call void @use(i64 %s)", w.value("load i64, ptr %s", word()))
			case 3:
				w.line("call void @take(ptr byval([16 x i8]) align 8 %s)", place())
			case 4:
				w.line("call void @llvm.memset.p0.i64(ptr %s, i8 %d, i64 16, i1 false)", place(), w.IntN(9))
			default:
				w.line("call void @llvm.%s.p0.p0.i64(ptr align 8 %s, ptr align 8 %s, i64 16, i1 false)", w.pick("memcpy", "memcpy", "memmove"), place(), place())
			}
		}
	}
	for _, edge := range []string{
		"br label %loop\nloop:\n%again = phi i1 [ true, %entry ], [ false, %join ]",
		"br i1 %c, label %then, label %join\nthen:", "br label %join\njoin:", "br i1 %again, label %loop, label %done\ndone:", "ret void\n}",
	} {
		steps()
		w.line("%s", edge)
	}
}

func TestLanesOfStructsKeepTheMeaning(t *testing.T) { checkWritten(t, "slp-vectorizer", writeLanes) }

// writeLanes stores nearly the same expression to neighbouring fields, which may overlap those that it reads.
func writeLanes(w *writer) {
	t := w.pick("i16", "i32", "i64", "float", "double")
	w.line("declare void @use(%s)", t)
	w.line("define void @f(ptr %s align 8 dereferenceable(128) %%p, ptr align 8 dereferenceable(128) %%q, %s %%x) {", w.pick("", "noalias", "noalias"), t)
	operations, compare, intrinsic := []string{"add", "sub", "mul", "xor", "add nsw"}, "icmp slt", "smin"
	if t[0] != 'i' {
		operations, compare, intrinsic = []string{"fadd", "fsub", "fmul", "fdiv"}, "fcmp olt", "copysign"
	}
	var expression func(shape *rand.Rand, lane, depth int) string
	expression = func(shape *rand.Rand, lane, depth int) string {
		kind := shape.IntN(8)
		if depth == 0 || kind < 2 {
			base, field := []string{"%p", "%q"}[shape.IntN(2)], shape.IntN(3)+(lane^shape.IntN(4)/3)
			if shape.IntN(5) == 0 || w.IntN(30) == 0 {
				return "%x"
			}
			return w.value("load %s, ptr %s", t, w.value("getelementptr %s, ptr %s, i64 %d", t, base, field))
		}
		operation := operations[shape.IntN(len(operations))]
		x, y := expression(shape, lane, depth-1), expression(shape, lane, depth-1)
		switch w.IntN(30) {
		case 0, 1, 2:
			x, y = y, x
		case 3:
			operation = w.pick(operations...)
		case 4:
			w.line("call void @use(%s %s)", t, x)
		}
		switch kind {
		case 2:
			return w.value("select i1 %s, %s %s, %[2]s %[4]s", w.value("%s %s %s, %%x", compare, t, x), t, x, y)
		case 3:
			return w.value("call %s @llvm.%s(%[1]s %[3]s, %[1]s %[4]s)", t, intrinsic, x, y)
		}
		return w.value("%s %s %s, %s", operation, t, x, y)
	}
	shape, storesLast := w.Uint64(), w.IntN(2) == 0
	var stores strings.Builder
	for _, lane := range w.Perm(2 + w.IntN(7)) {
		v := expression(rand.New(rand.NewPCG(shape, 0)), lane, 2)
		fmt.Fprintf(&stores, "store %s %s, ptr %s\n", t, v, w.value("getelementptr %s, ptr %%p, i64 %d", t, lane))
		if !storesLast {
			w.line("%s", &stores)
			stores.Reset()
		}
	}
	w.line("%sret void\n}", &stores)
}
