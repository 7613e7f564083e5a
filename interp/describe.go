package interp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func describeAt(in *ir.Instr) string {
	if in == nil {
		return ""
	}
	return fmt.Sprintf("\n  in @%s: %s", in.Func().Name(), strings.TrimSpace(text.NewFormatter(in.Func()).Instr(in)))
}

func (m *machine) describe(t *ir.Type, v value) string {
	switch {
	case hasElems(t):
		elems := make([]string, len(v.elems()))
		for i, elem := range v.elems() {
			elems[i] = m.describe(t.At(uint64(i)), elem)
		}
		return "{" + strings.Join(elems, ", ") + "}"
	case v.poison:
		return "poison"
	case v.undef != 0:
		return "undef"
	case t.IsPointer():
		return m.describeAddress(v.bits)
	case t.IsBool():
		return strconv.FormatBool(v.bits != 0)
	case t.Kind() == ir.TypeFloat || t.Kind() == ir.TypeDouble:
		return strconv.FormatFloat(v.float(t), 'g', -1, t.Width())
	}
	return v.int(max(1, t.Width())).String()
}

func (m *machine) describeAddress(address uint64) string {
	o := m.objectAt(address)
	switch {
	case address == 0:
		return "null"
	case o == nil:
		return fmt.Sprintf("%#x", address)
	case address == o.base+o.lead:
		return o.String()
	}
	return fmt.Sprintf("%s%+d", o, int64(address-o.base-o.lead))
}

func describeCells(cells []cell) string {
	bytes := make([]string, len(cells))
	for i, c := range cells {
		switch {
		case c.state == poisoned:
			bytes[i] = "poison"
		case c.state == unread:
			bytes[i] = "untouched"
		case c.undef != 0:
			bytes[i] = "undef"
		default:
			bytes[i] = fmt.Sprintf("%02x", c.data)
		}
	}
	return "[" + strings.Join(bytes, " ") + "]"
}

// describeInput lists the arguments, then the first of the choices made on the way.
func (m *machine) describeInput(f *ir.Function) []string {
	const maxChoices = 16
	var lines []string
	names := ir.NewLocalNames(f)
	for i, p := range f.Params() {
		lines = append(lines, fmt.Sprintf("%s %s = %s", p.Type(), names.Of(p), m.describe(p.Type(), m.trial.args[i])))
	}
	for i, c := range m.trial.choices {
		if i == maxChoices {
			return append(lines, fmt.Sprintf("and %d more", len(m.trial.choices)-i))
		}
		place := "at " + m.describeAddress(c.address)
		if c.callee != "" {
			place = "from " + c.callee
		}
		lines = append(lines, fmt.Sprintf("%s %s = %s", c.typ, place, m.describe(c.typ, c.value)))
	}
	return lines
}
