package interp

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// processFunction returns a function of the C library that deals with the world outside memory.
func processFunction(name string, r *request) (libraryFunction, bool) {
	type f = libraryFunction
	switch name {
	case "printf":
		return f{"p", func(m *machine, _ []value) value { return m.output(m.format(r, 0)) }}, true
	case "sprintf":
		return f{"pp", func(m *machine, x []value) value { return m.putText(x[0], m.format(r, 1), math.MaxUint64) }}, true
	case "snprintf":
		return f{"pip", func(m *machine, x []value) value { return m.putText(x[0], m.format(r, 2), m.length(x[1])) }}, true
	case "puts":
		return f{"p", func(m *machine, x []value) value { return m.output(m.text(x[0], math.MaxUint64) + "\n") }}, true
	case "putchar":
		return f{"i", func(m *machine, x []value) value {
			c := byte(m.known(x[0], "the character"))
			m.output(string([]byte{c}))
			return ofCount(int(c))
		}}, true
	case "getchar":
		return f{"", func(m *machine, _ []value) value {
			if c, err := m.host.stdin.ReadByte(); err == nil {
				return ofCount(int(c))
			}
			return ofCount(-1)
		}}, true
	case "atoi", "atol":
		return f{"p", func(m *machine, x []value) value {
			n, _ := strconv.ParseInt(strings.TrimSpace(leadingNumber().FindString(m.text(x[0], math.MaxUint64))), 10, 64)
			return value{bits: uint64(n)}
		}}, true
	case "abs", "labs", "llabs":
		return f{"i", func(m *machine, x []value) value {
			m.known(x[0], "the argument of abs")
			return ofInt(x[0].int(r.argType(0).Width()).Abs())
		}}, true
	case "isdigit":
		return f{"i", func(m *machine, x []value) value { return ofBool(m.known(x[0], "the character")-'0' < 10) }}, true
	case "exit":
		return f{"i", func(m *machine, x []value) value { m.finish(x[0]); return value{} }}, true
	case "_exit", "_Exit":
		return f{"i", func(m *machine, x []value) value { m.exit(int(byte(m.known(x[0], "the status")))); return value{} }}, true
	case "abort", "__assert_fail":
		return f{"", func(m *machine, _ []value) value { m.exit(statusAbort); return value{} }}, true
	case "atexit", "__cxa_atexit":
		return f{"p", func(m *machine, x []value) value {
			m.host.atExit = append(m.host.atExit, request{target: m.callTarget(x[0]), args: slices.Clone(x[1:])})
			return value{}
		}}, true
	}
	return f{}, false
}

var leadingNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*[-+]?\d+`)
})

func (m *machine) output(text string) value {
	if m.trial != nil {
		m.observeOutput(text)
	} else if _, err := m.host.stdout.WriteString(text); err != nil {
		panic(stop{err: err})
	}
	return ofCount(len(text))
}

func (m *machine) putText(to value, text string, room uint64) value {
	if room > 0 {
		m.putBytes(to, text[:min(uint64(len(text)), room-1)]+"\x00")
	}
	return ofCount(len(text))
}

// conversion is one % directive of printf.
type conversion struct {
	flags            string
	width, precision int // the precision is negative if none is given
	size             string
	verb             byte
}

var conversionSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%([-+ #0]*)(\*|\d{0,6})(\.(?:\*|\d{0,6}))?(hh|h|ll|l|j|z|t)?([diuoxXcspeEfFgG%])`)
})

// format executes printf's format string, which is argument at.
func (m *machine) format(r *request, at int) string {
	rest := m.text(r.args[at], math.MaxUint64)
	next := func() value {
		if at++; at >= len(r.args) {
			m.fail(Undefined, "printf has too few arguments")
		}
		return value{bits: m.known(r.args[at], "an argument of printf")}
	}
	number := func(digits string) int {
		const limit = 1 << 20
		if digits == "*" {
			return max(-limit, min(limit, int(int32(next().bits))))
		}
		n, _ := strconv.Atoi(digits)
		return n
	}
	var out strings.Builder
	for {
		percent := strings.IndexByte(rest, '%')
		if percent < 0 {
			return out.String() + rest
		}
		out.WriteString(rest[:percent])
		parts := conversionSyntax().FindStringSubmatch(rest[percent:])
		if parts == nil || parts[4] != "" && strings.Contains("cs", parts[5]) { // wide characters
			m.fail(Unsupported, "the printf conversion at %.8q", rest[percent:])
		}
		rest = rest[percent+len(parts[0]):]
		c := conversion{flags: parts[1], width: number(parts[2]), precision: -1, size: parts[4], verb: parts[5][0]}
		if parts[3] != "" {
			c.precision = number(parts[3][1:])
		}
		if c.width < 0 {
			c.flags, c.width = c.flags+"-", -c.width
		}
		if c.verb == '%' {
			out.WriteByte('%')
			continue
		}
		arg := next()
		out.WriteString(m.convert(c, arg, m.width(r.argType(at))))
	}
}

func (c conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func (m *machine) convert(c conversion, arg value, width int) string {
	switch c.verb {
	case 'c':
		return c.pad("", string([]byte{byte(arg.bits)}), false)
	case 's':
		return c.pad("", m.text(arg, uint64(c.precision)), false)
	case 'p':
		if arg.bits == 0 {
			return c.pad("", "(nil)", false)
		}
		return c.pad("0x", strconv.FormatUint(arg.bits, 16), false)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return c.float(math.Float64frombits(arg.bits))
	}
	switch c.size {
	case "hh":
		width = 8
	case "h":
		width = 16
	case "":
		width = 32
	}
	return c.integer(arg, min(width, 64))
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (c conversion) integer(arg value, width int) string {
	n, prefix, verb := arg.int(width), "", "%"+string(c.verb)
	switch c.verb {
	case 'd', 'i':
		n, prefix, verb = n.Abs(), c.sign(n.IsNegative()), "%d"
	case 'u':
		verb = "%d"
	}
	digits := fmt.Sprintf(verb, n.Uint64())
	if n.IsZero() && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	switch {
	case !c.has('#'):
	case c.verb == 'o' && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case (c.verb == 'x' || c.verb == 'X') && !n.IsZero():
		prefix = "0" + string(c.verb)
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c conversion) float(x float64) string {
	precision, finite := c.precision, !math.IsNaN(x) && !math.IsInf(x, 0)
	if precision < 0 {
		precision = 6
	}
	verb, alternate := c.verb|0x20, ""
	if verb == 'g' {
		precision = max(precision, 1)
	}
	if c.has('#') {
		alternate = "#"
	}
	digits := fmt.Sprintf("%"+alternate+".*"+string(verb), precision, math.Abs(x))
	if !finite {
		digits = strings.ToLower(strings.TrimPrefix(digits, "+"))
	}
	if c.verb != verb {
		digits = strings.ToUpper(digits)
	}
	return c.pad(c.sign(math.Signbit(x)), digits, finite)
}

func (c conversion) pad(prefix, body string, mayUseZeros bool) string {
	missing := max(0, c.width-len(prefix)-len(body))
	switch {
	case c.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case c.has('0') && mayUseZeros:
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}
