package target

import (
	"strings"
	"sync"

	"github.com/loopopt/loopopt/ir"
)

func plain(t cType) operand { return operand{typ: t} }

func pointer(captures ir.Captures, attrs ...ir.AttrKind) operand {
	return operand{typ: cPointer, captures: captures, attrs: attrs}
}

// The operands of the table.
var (
	void, integer, long, longLong, size = plain(cVoid), plain(cInt), plain(cLong), plain(cLongLong), plain(cSize)

	anyPointer = pointer(ir.CapturesAll)
	source     = pointer(ir.CapturesNone, ir.AttrReadOnly)
	output     = pointer(ir.CapturesNone, ir.AttrWriteOnly)
	handle     = pointer(ir.CapturesNone)
	searched   = pointer(ir.CapturesByReturn, ir.AttrReadOnly) // the result points into it
	parsed     = pointer(ir.CapturesAll, ir.AttrReadOnly)      // a pointer into it is stored
	filled     = pointer(ir.CapturesByReturn, ir.AttrWriteOnly, ir.AttrReturned)
	advanced   = pointer(ir.CapturesByReturn, ir.AttrWriteOnly) // the result points into it
	extended   = pointer(ir.CapturesByReturn, ir.AttrReturned)
	fresh      = pointer(ir.CapturesAll, ir.AttrNoAlias)
	released   = pointer(ir.CapturesNone, ir.AttrAllocPtr)
	alignment  = operand{typ: cSize, attrs: []ir.AttrKind{ir.AttrAllocAlign}}
)

func effects(kind ir.MemoryKind, access ir.ModRef) ir.MemoryEffects {
	return ir.MemoryEffects(0).With(kind, access)
}

// leaf is the behaviour of a function that returns, and neither frees, synchronises nor calls the program.
func leaf(memory ir.MemoryEffects) behaviour {
	attrs := []ir.AttrKind{ir.AttrNoUnwind, ir.AttrWillReturn, ir.AttrNoFree, ir.AttrNoSync, ir.AttrNoCallback}
	return behaviour{memory, attrs}
}

// The behaviours of the table.
var (
	anyMemory = ir.Everywhere(ir.ReadsWrites)
	errno     = effects(ir.ErrnoMemory, ir.Writes)
	arguments = effects(ir.ArgMemory, ir.ReadsWrites)
	heap      = effects(ir.InaccessibleMemory, ir.ReadsWrites)

	pure        = leaf(0)
	setsErrno   = leaf(errno)
	storesParts = leaf(errno | effects(ir.ArgMemory, ir.Writes))
	scans       = leaf(effects(ir.ArgMemory, ir.Reads))
	copies      = leaf(arguments)
	readsLocale = leaf(ir.Everywhere(ir.Reads))
	converts    = leaf(ir.Everywhere(ir.Reads) | arguments | errno)
	allocates   = behaviour{heap | errno, []ir.AttrKind{ir.AttrNoUnwind, ir.AttrWillReturn, ir.AttrNoFree}}
	duplicates  = behaviour{heap | errno | effects(ir.ArgMemory, ir.Reads), allocates.attrs}
	frees       = behaviour{heap | arguments, []ir.AttrKind{ir.AttrNoUnwind, ir.AttrWillReturn}}
	resizes     = behaviour{heap | errno | arguments, frees.attrs}
	// A stream may have callbacks and a buffer of the program's, and a thread may be cancelled while it waits for one.
	anything = behaviour{memory: anyMemory}
	ends     = behaviour{anyMemory, []ir.AttrKind{ir.AttrNoReturn}}
	fails    = behaviour{anyMemory, []ir.AttrKind{ir.AttrNoReturn, ir.AttrCold}}
)

type libraryTable map[string]*libraryFunc

// add enters a row for each of the names, which are separated by spaces.
func (t libraryTable) add(names string, b behaviour, result operand, params ...operand) *libraryFunc {
	row := &libraryFunc{result: result, params: params, behaviour: b}
	for name := range strings.FieldsSeq(names) {
		t[name] = row
	}
	return row
}

func (row *libraryFunc) allocator(family string, kind ir.AllocKind, sizeParams ...uint64) {
	row.family, row.kind, row.size = family, kind, sizeParams
}

var library = sync.OnceValue(newLibrary)

func newLibrary() libraryTable {
	t := libraryTable{}
	t.addStrings()
	t.addHeap()
	t.addStreams()
	t.addUtilities()
	t.addMath("", plain(cDouble))
	t.addMath("f", plain(cFloat))
	t.addMath("l", plain(cLongDouble))
	return t
}

func (t libraryTable) addStrings() {
	t.add("strlen wcslen", scans, size, source)
	t.add("strnlen", scans, size, source, size)
	t.add("strcmp", scans, integer, source, source)
	t.add("strncmp memcmp bcmp", scans, integer, source, source, size)
	t.add("strspn strcspn", scans, size, source, source)
	t.add("strchr strrchr", scans, anyPointer, searched, integer)
	t.add("memchr memrchr", scans, anyPointer, searched, integer, size)
	t.add("strstr strpbrk", scans, anyPointer, searched, source)
	t.add("strcasecmp", readsLocale, integer, source, source)
	t.add("strncasecmp", readsLocale, integer, source, source, size)
	t.add("memcpy memmove strncpy", copies, anyPointer, filled, source, size)
	t.add("mempcpy stpncpy", copies, anyPointer, advanced, source, size)
	t.add("memset", copies, anyPointer, filled, integer, size)
	t.add("bzero", copies, void, output, size)
	t.add("strcpy", copies, anyPointer, filled, source)
	t.add("stpcpy", copies, anyPointer, advanced, source)
	t.add("strcat", copies, anyPointer, extended, source)
	t.add("strncat", copies, anyPointer, extended, source, size)
}

func (t libraryTable) addHeap() {
	const raw = ir.AllocAlloc | ir.AllocUninitialized
	t.add("malloc", allocates, fresh, size).allocator("malloc", raw, 0)
	t.add("calloc", allocates, fresh, size, size).allocator("malloc", ir.AllocAlloc|ir.AllocZeroed, 0, 1)
	t.add("aligned_alloc memalign", allocates, fresh, alignment, size).allocator("malloc", raw|ir.AllocAligned, 1)
	t.add("realloc", resizes, fresh, released, size).allocator("malloc", ir.AllocRealloc, 1)
	t.add("free", frees, void, released).allocator("malloc", ir.AllocFree)
	t.add("strdup", duplicates, fresh, source)
	t.add("strndup", duplicates, fresh, source, size)

	// The program may replace C++'s operators, so only a call that is marked builtin is known.
	t.add("_Znwm _Znam _Znwj _Znaj", anything, anyPointer, size)
	t.add("_ZnwmSt11align_val_t _ZnamSt11align_val_t", anything, anyPointer, size, size)
	t.add("_ZdlPv _ZdaPv", anything, void, anyPointer)
	t.add("_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t", anything, void, anyPointer, size)
	t.add("_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t", anything, void, anyPointer, size, size)
}

func (t libraryTable) addStreams() {
	t.add("printf scanf", anything, integer, source).variadic = true
	t.add("fprintf fscanf", anything, integer, handle, source).variadic = true
	t.add("sprintf", anything, integer, handle, source).variadic = true
	t.add("snprintf", anything, integer, handle, size, source).variadic = true
	t.add("sscanf", anything, integer, source, source).variadic = true
	t.add("puts", anything, integer, source)
	t.add("perror", anything, void, source)
	t.add("putchar", anything, integer, integer)
	t.add("getchar", anything, integer)
	t.add("fputs", anything, integer, source, handle)
	t.add("fputc putc ungetc", anything, integer, integer, handle)
	t.add("fgetc getc fflush fclose feof ferror", anything, integer, handle)
	t.add("fgets", anything, anyPointer, pointer(ir.CapturesByReturn), integer, handle)
	t.add("fwrite", anything, size, source, size, size, handle)
	t.add("fread", anything, size, handle, size, size, handle)
	t.add("fopen", anything, anyPointer, source, source)
}

func (t libraryTable) addUtilities() {
	t.add("abs ffs isdigit isascii toascii", pure, integer, integer)
	t.add("labs", pure, long, long)
	t.add("llabs", pure, longLong, longLong)
	t.add("atoi", converts, integer, source)
	t.add("atol", converts, long, source)
	t.add("atoll", converts, longLong, source)
	t.add("atof", converts, plain(cDouble), source)
	t.add("strtol strtoul __isoc23_strtol __isoc23_strtoul", converts, long, parsed, output, integer)
	t.add("strtoll strtoull __isoc23_strtoll __isoc23_strtoull", converts, longLong, parsed, output, integer)
	t.add("strtod", converts, plain(cDouble), parsed, output)
	t.add("strtof", converts, plain(cFloat), parsed, output)
	t.add("getenv", readsLocale, anyPointer, source)
	t.add("exit _Exit", ends, void, integer)
	t.add("abort _ZSt9terminatev", fails, void)
	t.add("__cxa_throw", fails, void, anyPointer, anyPointer, anyPointer)
}

// addMath enters the functions of one floating-point type, whose names end in the suffix.
func (t libraryTable) addMath(suffix string, number operand) {
	add := func(names string, b behaviour, result operand, params ...operand) {
		t.add(strings.ReplaceAll(names, " ", suffix+" ")+suffix, b, result, params...)
	}
	add("fabs floor ceil trunc round roundeven rint nearbyint", pure, number, number)
	add("copysign fmin fmax", pure, number, number, number)
	add("sqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p logb erf erfc tgamma", setsErrno, number, number)
	add("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", setsErrno, number, number)
	add("pow atan2 fmod remainder hypot fdim nextafter", setsErrno, number, number, number)
	add("fma", setsErrno, number, number, number, number)
	add("ldexp scalbn", setsErrno, number, number, integer)
	add("lround lrint", setsErrno, long, number)
	add("llround llrint", setsErrno, longLong, number)
	add("frexp modf", storesParts, number, number, output)
	add("sincos", storesParts, void, number, output, output)
}
