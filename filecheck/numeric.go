package filecheck

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// A numberFormat is a specifier such as %#.8x. The zero value means "not given".
type numberFormat struct {
	verb      byte // one of u, d, x, X
	precision int
	prefixed  bool // with 0x
}

func (f numberFormat) base() int {
	if f.verb == 'x' || f.verb == 'X' {
		return 16
	}
	return 10
}

// regex returns an expression for any number in this format.
func (f numberFormat) regex() string {
	lead, letters := "", ""
	switch f.verb {
	case 'd':
		lead = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.prefixed {
		lead = "0x"
	}
	if f.precision == 0 {
		return lead + "[0-9" + letters + "]+"
	}
	return fmt.Sprintf("%s(?:[1-9%[2]s][0-9%[2]s]*)?[0-9%[2]s]{%d}", lead, letters, f.precision)
}

func (f numberFormat) render(n *big.Int) (string, error) {
	digits, negative := strings.CutPrefix(n.Text(f.base()), "-")
	lead := ""
	switch {
	case negative && f.verb != 'd':
		return "", fmt.Errorf("%v is negative, but its format is unsigned", n)
	case negative:
		lead = "-"
	case f.prefixed:
		lead = "0x"
	}
	if f.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return lead + strings.Repeat("0", max(0, f.precision-len(digits))) + digits, nil
}

// parse reads text that f.regex matched.
func (f numberFormat) parse(text string) *big.Int {
	if f.prefixed {
		text = text[len("0x"):]
	}
	n, _ := new(big.Int).SetString(text, f.base())
	return n
}

// An expression is a literal, a variable or a function of two operands.
type expression struct {
	literal     *big.Int
	variable    string
	function    string
	left, right *expression
}

var functions = map[string]func(z, x, y *big.Int) *big.Int{
	"add": (*big.Int).Add, "sub": (*big.Int).Sub, "mul": (*big.Int).Mul, "div": (*big.Int).Quo,
	"min": func(_, x, y *big.Int) *big.Int { return pick(x.Cmp(y) < 0, x, y) },
	"max": func(_, x, y *big.Int) *big.Int { return pick(x.Cmp(y) > 0, x, y) },
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// maxValueBits keeps repeated multiplication from exhausting memory.
const maxValueBits = 1 << 16

func (e *expression) eval(vars *variables) (*big.Int, error) {
	if e.literal != nil {
		return e.literal, nil
	}
	if e.variable != "" {
		if n := vars.numbers[e.variable]; n != nil {
			return n, nil
		}
		return nil, fmt.Errorf("undefined variable: %s", e.variable)
	}
	x, err := e.left.eval(vars)
	if err != nil {
		return nil, err
	}
	y, err := e.right.eval(vars)
	if err != nil {
		return nil, err
	}
	if e.function == "div" && y.Sign() == 0 {
		return nil, errors.New("division by zero")
	}
	n := functions[e.function](new(big.Int), x, y)
	if n.BitLen() > maxValueBits {
		return nil, fmt.Errorf("a value has more than %d bits", maxValueBits)
	}
	return n, nil
}

var formatSyntax = regexp.MustCompile(`^\s*(?:%(#?)(?:\.(\d{1,3}))?([udxX]?)\s*,)?`)

// parseNumericBlock parses "%fmt, NAME: == expression", of which every part is optional.
func (p *parser) parseNumericBlock(body string, line int, defined map[string]int) (piece, error) {
	block := piece{kind: pieceNumber}
	spec := formatSyntax.FindStringSubmatch(body)
	body = body[len(spec[0]):]
	if name, rest, ok := strings.Cut(body, ":"); ok {
		block.defines, body = strings.TrimSpace(name), rest
		if !variableName.MatchString(block.defines) || p.stringNames[block.defines] {
			return block, fmt.Errorf("%q cannot name a numeric variable", block.defines)
		}
	}
	e := &expressionParser{rest: body, line: line, formats: p.formats, sameLine: defined}
	if constrained := e.accept("=="); constrained || e.rest != "" {
		var err error
		if block.value, err = e.sum(); err != nil {
			return block, err
		}
		if e.rest != "" {
			return block, fmt.Errorf("unexpected %q in a numeric expression", e.rest)
		}
	}
	precision, _ := strconv.Atoi(spec[2])
	switch {
	case spec[3] != "":
		block.format = numberFormat{spec[3][0], precision, spec[1] != ""}
	case e.conflict:
		return block, errors.New("the variables' formats differ: give one, such as %u")
	default:
		block.format = cmp.Or(e.format, numberFormat{verb: 'u', precision: precision})
	}
	if spec[1] != "" && !strings.EqualFold(spec[3], "x") {
		return block, errors.New("'#' is for hexadecimal formats only")
	}
	if block.defines != "" {
		if old, ok := p.formats[block.defines]; ok && old != block.format {
			return block, fmt.Errorf("the format of %s differs from its earlier definition", block.defines)
		}
		p.formats[block.defines] = block.format
	}
	return block, nil
}

const maxOperands = 1000

type expressionParser struct {
	rest     string
	line     int
	formats  map[string]numberFormat
	sameLine map[string]int // the variables that this directive has defined
	operands int
	format   numberFormat // implied by the variables used
	conflict bool
}

func (e *expressionParser) accept(token string) (ok bool) {
	e.rest, ok = strings.CutPrefix(strings.TrimLeft(e.rest, " \t"), token)
	return ok
}

func (e *expressionParser) sum() (*expression, error) {
	left, err := e.operand()
	for err == nil {
		plus := e.accept("+")
		if !plus && !e.accept("-") {
			break
		}
		left = &expression{function: pick(plus, "add", "sub"), left: left}
		left.right, err = e.operand()
	}
	return left, err
}

func (e *expressionParser) sumBefore(token string) (*expression, error) {
	value, err := e.sum()
	if err == nil && !e.accept(token) {
		err = fmt.Errorf("expected %q in a numeric expression", token)
	}
	return value, err
}

var operandSyntax = regexp.MustCompile(`^[-@$]?\w+`)

func (e *expressionParser) operand() (*expression, error) {
	if e.operands++; e.operands > maxOperands {
		return nil, fmt.Errorf("a numeric expression has more than %d operands", maxOperands)
	}
	if e.accept("(") {
		return e.sumBefore(")")
	}
	word := operandSyntax.FindString(e.rest)
	e.rest = e.rest[len(word):]
	if n, ok := new(big.Int).SetString(word, 0); ok {
		return &expression{literal: n}, nil
	}
	switch {
	case word == "@LINE":
		e.imply(numberFormat{verb: 'u'})
		return &expression{literal: big.NewInt(int64(e.line))}, nil
	case !variableName.MatchString(word):
		return nil, fmt.Errorf("expected a number or a variable at %q", word+e.rest)
	case e.accept("("):
		return e.call(word)
	}
	if _, ok := e.sameLine[word]; ok {
		return nil, fmt.Errorf("numeric variable %s is defined earlier in the same directive", word)
	}
	e.imply(cmp.Or(e.formats[word], numberFormat{verb: 'u'}))
	return &expression{variable: word}, nil
}

func (e *expressionParser) call(name string) (*expression, error) {
	if functions[name] == nil {
		return nil, fmt.Errorf("unknown function %q: there are add, sub, mul, div, min and max", name)
	}
	left, err := e.sumBefore(",")
	if err != nil {
		return nil, err
	}
	right, err := e.sumBefore(")")
	return &expression{function: name, left: left, right: right}, err
}

func (e *expressionParser) imply(f numberFormat) {
	e.conflict = e.conflict || e.format.verb != 0 && e.format != f
	e.format = f
}
