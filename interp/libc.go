package interp

import (
	"bufio"
	"cmp"
	"math"
	"strings"

	"github.com/loopopt/loopopt/ir/apint"
)

// host is the state of the C library in a whole program.
type host struct {
	stdin  *bufio.Reader
	stdout *bufio.Writer
	atExit []request
	caught []*exception

	misaligned    func(*Error)
	hasMisaligned bool
}

// The statuses that a shell reports for the signals of abort and llvm.trap.
const (
	statusAbort = 134
	statusTrap  = 132
)

// libraryFunction takes arguments that have the kinds of its shape: p for a pointer, i for an integer.
type libraryFunction struct {
	shape string
	run   func(m *machine, x []value) value
}

// library executes a function of the C library. In a comparison most of those with an
// effect outside memory are external like any other.
func (m *machine) library(r *request) (value, bool) {
	name := r.callee.Name()
	f, ok := memoryFunction(name)
	if !ok && m.trial != nil {
		return m.standardCall(name, r)
	}
	if !ok {
		if result, ok := m.mathLibrary(name, r); ok {
			return result, true
		}
		if result, ok := m.exceptionRuntime(name, r.args); ok {
			return result, true
		}
		f, ok = processFunction(name, r)
	}
	if !ok {
		return value{}, false
	}
	return m.runLibrary(f, r)
}

func (m *machine) runLibrary(f libraryFunction, r *request) (value, bool) {
	if !r.fits(f.shape) || hasElems(r.site.Type()) || r.site.Type().IsFloat() {
		return value{}, false
	}
	result := f.run(m, r.args)
	if t := r.site.Type(); t.IsInt() {
		result = ofInt(apint.NewSigned(t.Width(), int64(result.bits)))
	}
	return result, true
}

func (r *request) fits(shape string) bool {
	for i, kind := range shape {
		if i >= len(r.args) || kind == 'p' && !r.argType(i).IsPointer() || kind == 'i' && !r.argType(i).IsInt() {
			return false
		}
	}
	return true
}

func ofCount(n int) value { return value{bits: uint64(n)} }

func memoryFunction(name string) (libraryFunction, bool) {
	type f = libraryFunction
	const whole = math.MaxUint64
	switch name {
	case "malloc":
		return f{"i", func(m *machine, x []value) value { return m.malloc(x[0]) }}, true
	case "calloc":
		return f{"ii", (*machine).calloc}, true
	case "realloc":
		return f{"pi", (*machine).realloc}, true
	case "free":
		return f{"p", func(m *machine, x []value) value { m.free(x[0]); return value{} }}, true
	case "memcpy", "memmove":
		return f{"ppi", func(m *machine, x []value) value {
			m.copyMemory(x[0], x[1], m.length(x[2]), name == "memmove")
			return x[0]
		}}, true
	case "memset":
		return f{"pii", func(m *machine, x []value) value { m.setMemory(x[0], x[1], m.length(x[2])); return x[0] }}, true
	case "memcmp", "bcmp":
		return f{"ppi", func(m *machine, x []value) value { return m.compareBytes(x[0], x[1], m.length(x[2]), false) }}, true
	case "strcmp":
		return f{"pp", func(m *machine, x []value) value { return m.compareBytes(x[0], x[1], whole, true) }}, true
	case "strncmp":
		return f{"ppi", func(m *machine, x []value) value { return m.compareBytes(x[0], x[1], m.length(x[2]), true) }}, true
	case "memchr":
		return f{"pii", (*machine).memchr}, true
	case "strlen":
		return f{"p", func(m *machine, x []value) value { return ofCount(len(m.text(x[0], whole))) }}, true
	case "strnlen":
		return f{"pi", func(m *machine, x []value) value { return ofCount(len(m.text(x[0], m.length(x[1])))) }}, true
	case "strcpy":
		return f{"pp", func(m *machine, x []value) value { m.putBytes(x[0], m.text(x[1], whole)+"\x00"); return x[0] }}, true
	case "strncpy":
		return f{"ppi", func(m *machine, x []value) value {
			text := m.text(x[1], m.length(x[2]))
			m.setMemory(x[0], value{}, m.length(x[2]))
			m.putBytes(x[0], text)
			return x[0]
		}}, true
	case "strcat":
		return f{"pp", func(m *machine, x []value) value { return m.concatenate(x[0], x[1], whole) }}, true
	case "strncat":
		return f{"ppi", func(m *machine, x []value) value { return m.concatenate(x[0], x[1], m.length(x[2])) }}, true
	case "strdup":
		return f{"p", func(m *machine, x []value) value { return m.newString(m.text(x[0], whole)) }}, true
	case "strchr", "strrchr":
		return f{"pi", func(m *machine, x []value) value {
			text, c := m.text(x[0], whole)+"\x00", byte(m.known(x[1], "the character"))
			if name == "strrchr" {
				return pointerAt(x[0], strings.LastIndexByte(text, c))
			}
			return pointerAt(x[0], strings.IndexByte(text, c))
		}}, true
	case "strstr":
		return f{"pp", func(m *machine, x []value) value {
			return pointerAt(x[0], strings.Index(m.text(x[0], whole), m.text(x[1], whole)))
		}}, true
	}
	return f{}, false
}

func pointerAt(start value, index int) value {
	if index < 0 {
		return value{}
	}
	return advance(start, uint64(index))
}

func (m *machine) length(v value) uint64 { return m.known(v, "the length") }

func (m *machine) byteAt(pointer value, offset uint64) byte {
	m.spend(1)
	return byte(m.known(m.decode(m.module.Context().Int(8), m.readCells(advance(pointer, offset), 1)), "a byte that the C library reads"))
}

// text reads a C string of at most limit bytes.
func (m *machine) text(pointer value, limit uint64) string {
	var text []byte
	for i := range limit {
		c := m.byteAt(pointer, i)
		if c == 0 {
			break
		}
		text = append(text, c)
	}
	return string(text)
}

func (m *machine) putBytes(pointer value, bytes string) {
	cells := m.writeCells(pointer, uint64(len(bytes)))
	for i := range cells {
		cells[i] = cell{data: bytes[i]}
	}
}

func (m *machine) newString(text string) value {
	pointer := m.malloc(ofCount(len(text) + 1))
	m.putBytes(pointer, text+"\x00")
	return pointer
}

func (m *machine) concatenate(to, from value, limit uint64) value {
	m.putBytes(advance(to, uint64(len(m.text(to, math.MaxUint64)))), m.text(from, limit)+"\x00")
	return to
}

func (m *machine) compareBytes(a, b value, limit uint64, stopAtZero bool) value {
	for i := range limit {
		if x, y := m.byteAt(a, i), m.byteAt(b, i); x != y || stopAtZero && x == 0 {
			return ofCount(cmp.Compare(x, y))
		}
	}
	return value{}
}

func (m *machine) memchr(x []value) value {
	for i := range m.length(x[2]) {
		if m.byteAt(x[0], i) == byte(m.known(x[1], "the character")) {
			return advance(x[0], i)
		}
	}
	return value{}
}

// heapAlign is the alignment of what malloc returns.
const heapAlign = 16

func (m *machine) malloc(size value) value {
	return value{bits: m.newLocal(onHeap, m.known(size, "the size of an allocation"), heapAlign, nil).base}
}

func (m *machine) calloc(x []value) value {
	size, overflows := apint.New(64, m.length(x[0])).UMulOverflow(apint.New(64, m.length(x[1])))
	if overflows {
		return value{}
	}
	pointer := m.malloc(ofInt(size))
	m.objectAt(pointer.bits).fill = cell{}
	return pointer
}

// allocation returns the object that free or realloc is given, and nil for null.
func (m *machine) allocation(pointer value) *object {
	address := m.known(pointer, "the pointer to free")
	if address == 0 {
		return nil
	}
	o := m.objectAt(address)
	if o == nil || o.freed || o.readOnly || (o.kind != onHeap || o.base != address) && o.kind != isInput {
		m.fail(Undefined, "free of memory that malloc did not give, or that is freed already")
	}
	return o
}

func (m *machine) free(pointer value) {
	if o := m.allocation(pointer); o != nil {
		if m.trial != nil {
			m.noteAccess(o, 0, 0, true)
		}
		m.release(o)
	}
}

func (m *machine) realloc(x []value) value {
	old, moved := m.allocation(x[0]), m.malloc(x[1])
	if old != nil {
		m.copyMemory(moved, x[0], min(old.size-(x[0].bits-old.base), x[1].bits), false)
		m.free(x[0])
	}
	return moved
}
