package interp

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// standardCall executes, in a comparison, a call that passes may replace or erase because a standard says what it does.
// As any external function it would have to stay.
func (m *machine) standardCall(name string, r *request) (value, bool) {
	if r.hasAttr(ir.AttrNoBuiltin) && !r.site.Attrs().Fn().Has(ir.AttrBuiltin) {
		return value{}, false
	}
	if result, ok := m.allocator(name, r); ok || !r.callee.IsDeclaration() {
		return result, ok
	}
	switch name {
	case "abs", "labs", "llabs", "isdigit", "puts", "putchar", "printf":
		if !r.site.Type().IsInt() || name == "printf" && !m.isPlainFormat(r) {
			return value{}, false
		}
		f, _ := processFunction(name, r)
		return m.runLibrary(f, r)
	}
	return m.quietMath(name, r)
}

// isPlainFormat reports whether puts or putchar could do the work of a call of printf.
func (m *machine) isPlainFormat(r *request) bool {
	if !r.fits("p") || !r.args[0].defined() {
		return false
	}
	if o := m.objectAt(r.args[0].bits); o == nil || !o.readOnly {
		return false
	}
	format := m.text(r.args[0], math.MaxUint64)
	return !strings.Contains(format, "%") || format == "%c" && r.fits("pi") || format == "%s\n" && r.fits("pp")
}

// observeOutput makes an effect of printing some text, whichever function does it.
func (m *machine) observeOutput(text string) {
	if text != "" {
		m.record(&event{name: "the output " + strconv.Quote(text)})
	}
}

// quietMath executes a function of math.h, unless it may have to set errno. What the library rounds gets one of
// the possible results, since no pass folds it.
func (m *machine) quietMath(name string, r *request) (value, bool) {
	t, x := r.site.Type(), r.args
	if t.Kind() != ir.TypeFloat && t.Kind() != ir.TypeDouble || len(x) == 0 || r.argType(0) != t {
		return value{}, false
	}
	plain := strings.TrimSuffix(name, "f")
	rounded := roundedFunctions[plain]
	switch {
	case plain == "fabs" || exactFunctions[plain] != nil:
		return m.mathLibrary(name, r)
	case plain != "pow" || len(x) != 2 || r.argType(1) != t || !x[1].defined():
	case x[1].float(t) == 1:
		return x[0], true
	case x[1].float(t) == 2:
		return m.floatBinary(ir.OpFMul, r.site.Flags(), t, x[0], x[0]), true
	case x[1].float(t) == -1:
		return m.floatBinary(ir.OpFDiv, r.site.Flags(), t, ofFloat(t, 1), x[0]), true
	default:
		rounded = func(base float64) float64 { return math.Pow(base, x[1].float(t)) }
	}
	if rounded == nil || !x[0].defined() {
		return value{}, false
	}
	result := rounded(x[0].float(t))
	isInRange := 0x1p-126 <= math.Abs(result) && math.Abs(result) <= 0x1p127
	return ofFloat(t, result), isInRange || result == 0 && (x[0].float(t) == 0 || x[0].float(t) == 1)
}

// The names of C++'s new and delete.
var (
	newName    = regexp.MustCompile(`^_Zn[wa][mj](St11align_val_t)?$`)
	deleteName = regexp.MustCompile(`^_Zd[la]Pv[mj]?(St11align_val_t)?$`)
)

// allocator executes a call that only allocates or frees memory.
func (m *machine) allocator(name string, r *request) (value, bool) {
	kind, sizes := r.site.AllocKind(), r.site.AllocSizeArgs()
	isNew := newName.MatchString(name) && r.fits("i")
	switch {
	case r.site.Type().IsVoid() && r.fits("p") &&
		(deleteName.MatchString(name) || kind&ir.AllocFree != 0 && r.hasArgAttr(0, ir.AttrAllocPtr)):
		m.free(r.args[0])
		return value{}, true
	case !r.site.Type().IsPointer() || !isNew && (kind&ir.AllocAlloc == 0 || len(sizes) != 1):
		return value{}, false
	case isNew:
		sizes = []int{0}
	}
	stated, _ := r.site.RetAttr(ir.AttrAlign)
	align := max(heapAlign, stated.Int)
	for i, arg := range r.args {
		if r.hasArgAttr(i, ir.AttrAllocAlign) || isNew && i == 1 {
			align = max(align, m.known(arg, "the alignment of an allocation"))
		}
	}
	if align&(align-1) != 0 {
		m.fail(Unsupported, "an alignment that is no power of two")
	}
	o := m.newLocal(onHeap, m.known(r.args[sizes[0]], "the size of an allocation"), align, nil)
	if kind&ir.AllocZeroed != 0 {
		o.fill = cell{}
	}
	return value{bits: o.base}, true
}
