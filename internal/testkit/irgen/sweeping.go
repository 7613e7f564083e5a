package irgen

import (
	"math/rand/v2"
	"strconv"
)

// Sweeping returns a module whose function @f is a loop that fills and copies arrays, upwards or downwards, with
// overlaps, gaps and other accesses in the way.
func Sweeping(seed uint64) string {
	g := &sweepingLoop{byteCode{Rand: rand.New(rand.NewPCG(seed, 4))}}
	start, step, pred, bound := "0", "1", g.pick("slt", "ult", "ne"), "%count"
	if g.IntN(3) == 0 {
		start, step, pred, bound = "%count", "-1", g.pick("sgt", "ne"), "0"
	}
	g.line("define i8 @f(i8 %%n, i8 %%byte, ptr %s %%p, ptr %%q) {", g.pick("noalias", "noalias", ""))
	g.label("entry")
	g.line("%%count = zext i8 %s to i64", g.value("and i8 %%n, 15"))
	g.line("br i1 %s, label %%loop, label %%exit", g.value("icmp ne i64 %%count, 0"))
	g.label("loop")
	g.line("%%i = phi i64 [ %s, %%entry ], [ %%next, %%latch ]", start)
	g.line("%%next = add i64 %%i, %s", step)
	result, before := "0", g.IntN(3)
	for range before {
		result = g.statement(result)
	}
	isRotated := before > 0 && g.IntN(2) == 0
	if isRotated {
		g.line("br label %%latch")
	} else {
		g.branchOn(pred, "i64", g.pick("%i", "%next"), bound, "latch", "exit")
	}
	g.label("latch")
	from := "loop"
	if isRotated {
		from = "latch"
		g.branchOn(pred, "i64", "%next", bound, "loop", "exit")
	} else {
		g.statement("")
		g.line("br label %%loop")
	}
	g.label("exit")
	g.line("ret i8 %s\n}", g.value("phi i8 [ 7, %%entry ], [ %s, %%%s ]", result, from))
	return g.text.String()
}

type sweepingLoop struct{ byteCode }

// row returns the address of one of the rows of some bytes that the counter runs over.
func (g *sweepingLoop) row(base string, bytes int) string {
	first := g.value("getelementptr i8, ptr %s, i64 %d", base, 4+g.IntN(5))
	return g.value("getelementptr [%d x i8], ptr %s, i64 %%i", bytes, first)
}

// statement accesses memory, and returns a byte that it has read, or else old.
func (g *sweepingLoop) statement(old string) string {
	size, fields := 1+g.IntN(2), 1+g.IntN(4)/3
	t, bytes := "i"+strconv.Itoa(8*size), size*fields+g.IntN(10)/9
	dest, source := g.row(g.pick("%p", "%p", "%q"), bytes), g.row(g.pick("%p", "%q"), bytes)
	kind, fill := g.IntN(8), g.pick("0", "-1", "5")
	if size == 1 {
		fill = g.pick(fill, "%byte")
	}
	for _, field := range g.Perm(fields) {
		to, from := g.value("getelementptr %s, ptr %s, i64 %d", t, dest, field), g.value("getelementptr %s, ptr %s, i64 %d", t, source, field)
		switch kind {
		case 0, 1:
			g.line("store %s %s, ptr %s, align 1", t, fill, to)
		case 2:
			g.line("call void @llvm.memset.p0.i64(ptr %s, i8 %%byte, i64 %d, i1 false)", to, size)
		case 3:
			g.line("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)", to, from, size)
		case 4:
			old = g.value("load i8, ptr %s", from)
		default:
			loaded := g.value("load %s, ptr %s, align 1", t, from)
			g.line("store %s %s, ptr %s, align 1", t, loaded, to)
			if size == 1 && g.IntN(3) == 0 {
				old = loaded
			}
		}
	}
	return old
}
