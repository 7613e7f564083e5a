package interp

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// Front ends lower va_arg to reads of the target's va_list. All variadic
// arguments lie in memory here, and the list says that no register is left.

type vaList struct {
	size, cursor uint64            // the list's bytes, and where it holds the address of the next argument
	counters     map[uint64]uint64 // 32-bit fields by offset
}

func (m *machine) vaList() vaList {
	triple := m.module.Triple
	switch windows := strings.Contains(triple, "windows"); {
	case strings.HasPrefix(triple, "x86_64") && !windows:
		return vaList{24, 8, map[uint64]uint64{0: 48, 4: 176}}
	case strings.HasPrefix(triple, "aarch64") && !windows && !strings.Contains(triple, "apple"):
		return vaList{32, 0, map[uint64]uint64{24: 0, 28: 0}}
	}
	return vaList{size: uint64(m.pointerWidth / 8)}
}

// varargPlace returns where the next argument of a type starts, and the one after it.
func (m *machine) varargPlace(at uint64, t *ir.Type) (start, next uint64) {
	if m.layout.IsBigEndian() {
		m.fail(Unsupported, "variadic arguments on a big-endian target")
	}
	word := uint64(m.pointerWidth / 8)
	align := max(word, m.layout.ABIAlign(t))
	start = (at + align - 1) / align * align
	return start, start + (m.sizeOf(t, m.layout.AllocSize)+word-1)/word*word
}

func (m *machine) packVarargs(r *request, fixed int) *object {
	const align = 64
	area := m.newLocal(onStack, 0, align, nil)
	for i := fixed; i < len(r.args); i++ {
		t := r.argType(i)
		byVal, copied := r.site.ArgAttr(i, ir.AttrByVal)
		if copied {
			t = byVal.Type
		}
		var start uint64
		start, area.size = m.varargPlace(area.size, t)
		if to := (value{bits: area.base + start}); copied {
			m.copyMemory(to, r.args[i], m.layout.AllocSize(t), false)
		} else {
			m.store(t, m.layout.StoreSize(t), r.args[i], to, 1)
		}
	}
	return area
}

func (m *machine) startVarargs(f *frame, list value) {
	if f.varargs == nil {
		m.fail(Undefined, "va_start in a function that is not variadic")
	}
	shape, ctx := m.vaList(), m.module.Context()
	m.setMemory(list, value{}, shape.size)
	for offset, count := range shape.counters {
		m.store(ctx.Int(32), 4, value{bits: count}, advance(list, offset), 1)
	}
	m.storePointer(value{bits: f.varargs.base}, advance(list, shape.cursor))
}

func (m *machine) nextVararg(t *ir.Type, list value) value {
	cursor := advance(list, m.vaList().cursor)
	at := m.known(m.load(m.module.Context().Ptr(), uint64(m.pointerWidth/8), cursor, 1), "the va_list")
	start, next := m.varargPlace(at, t)
	m.storePointer(value{bits: next}, cursor)
	return m.load(t, m.layout.StoreSize(t), value{bits: start}, 1)
}

func (m *machine) storePointer(pointer, at value) {
	m.store(m.module.Context().Ptr(), uint64(m.pointerWidth/8), pointer, at, 1)
}
