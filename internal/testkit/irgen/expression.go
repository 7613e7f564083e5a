package irgen

import (
	"fmt"
	"strconv"
)

var predicates = []string{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"}

func (f *function) constant() string {
	if f.oneIn(8) {
		return pick(f.program, "-1", "255", "127", "-128", "2147483647", "-2147483648", "65535")
	}
	return strconv.Itoa(f.IntN(9))
}

func (f *function) variable() string { return fmt.Sprintf("%%v%d", f.IntN(variables)) }

// operand returns an i32 that takes no arithmetic.
func (f *function) operand() string {
	switch n := f.IntN(10); {
	case f.hasRecords && f.oneIn(5):
		return f.readRecord()
	case n < 3 && len(f.loops) > 0:
		return f.count(pick(f.program, f.loops...))
	case n < 6:
		return f.value("load i32, ptr %s", f.variable())
	case n < 7:
		return f.value("load i32, ptr %s", f.address())
	case n < 9:
		return pick(f.program, "%a", "%n")
	}
	return f.constant()
}

// address returns a pointer to an i32 that may be written.
func (f *function) address() string {
	base := pick(f.program, "%p", "%p", "%q", "@array", "@g0", "@g1")
	if base[1] == 'g' || f.oneIn(3) {
		return base
	}
	return f.element(base, 15)
}

func (f *function) element(base string, mask int) string {
	index := strconv.Itoa(f.IntN(4))
	if !f.oneIn(4) {
		index = f.value("and i32 %s, %d", f.operand(), mask)
	}
	return f.value("getelementptr %si32, ptr %s, i32 %s", f.sometimes(2, "inbounds "), base, index)
}

// expression returns an i32.
func (f *function) expression(depth int) string {
	if depth == 0 || f.oneIn(5) {
		return f.operand()
	}
	x := f.expression(depth - 1)
	switch f.IntN(16) {
	case 0:
		return f.value("select i1 %s, i32 %s, i32 %s", f.condition(), x, f.expression(depth-1))
	case 1:
		divisor := f.operand()
		if !f.oneIn(3) {
			divisor = f.value("or i32 %s, 1", divisor)
		}
		return f.value("%s i32 %s, %s", pick(f.program, "udiv", "sdiv", "urem", "srem"), x, divisor)
	case 2:
		by := f.value("and i32 %s, %d", f.operand(), pick(f.program, 3, 7, 31, 63))
		return f.value("%s i32 %s, %s", pick(f.program, "shl", "lshr", "ashr", "shl", "lshr", "ashr", "shl nuw", "ashr exact"), x, by)
	case 3:
		narrow := pick(f.program, "i1", "i8", "i16")
		return f.value("%s %s %s to i32", pick(f.program, "sext", "zext"), narrow, f.value("trunc i32 %s to %s", x, narrow))
	case 4:
		return f.value("call i32 @llvm.%s.i32(i32 %s, i32 %s)", pick(f.program, "smin", "smax", "umin", "umax"), x, f.operand())
	case 5:
		return f.value("%s", fmt.Sprintf(pick(f.program, "call i32 @pure(i32 %s)", "freeze i32 %s"), x))
	case 6:
		return f.value("add i32 %s, %s", x, f.value("load i32, ptr %s", f.element("@table", 7)))
	case 7, 8, 9:
		return f.value("%s i32 %s, %s", pick(f.program, "and", "or", "xor", "xor"), x, f.expression(depth-1))
	}
	return f.value("%s%s i32 %s, %s", pick(f.program, "add", "add", "sub", "mul"), f.sometimes(4, " nsw"), x, f.expression(depth-1))
}

// condition returns an i1 that is invariant, partly so, or not at all.
func (f *function) condition() string {
	switch n := f.IntN(12); {
	case n < 3:
		return pick(f.program, f.invariants...)
	case n < 5:
		form := pick(f.program, "and i1 %s, %s", "or i1 %s, %s", "xor i1 %s, %s", "select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s")
		return f.value(form, f.condition(), f.condition())
	case n < 6:
		return f.value("icmp %s i32 %s, %s", pick(f.program, predicates...), f.value("load i32, ptr %s", pick(f.program, "@g0", "@g1", "%q")), f.constant())
	case n < 8 && len(f.loops) > 0:
		l := f.loops[len(f.loops)-1]
		return f.value("icmp %s i32 %s, %s", pick(f.program, predicates...), f.count(l), pick(f.program, "0", "1", "2", "3", "%a"))
	}
	return f.value("icmp %s i32 %s, %s", pick(f.program, predicates...), f.expression(1), f.operand())
}
