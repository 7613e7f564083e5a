package nest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Printer writes the parts of one nest as C-like text.
type Printer struct {
	nest  *Nest
	loops map[affine.Var]*Loop
	// hasColumns tells arrays of rows from those that are only walked with a stride.
	hasColumns map[*Array]bool
	left       int
}

// maxParts is how many parts of an expression are written before the rest is left out.
const maxParts = 80

// Printer returns a printer for the nest as it is now.
func (n *Nest) Printer() *Printer {
	p := &Printer{nest: n, loops: map[affine.Var]*Loop{}, hasColumns: map[*Array]bool{}}
	for l := range Loops(n.Body) {
		p.loops[l.Counter] = l
	}
	for _, r := range n.Survey().Refs {
		if r.Cell != nil && r.Cell.Address == nil && r.Cell.Subscripts[len(r.Cell.Subscripts)-1].HasCounter() {
			p.hasColumns[r.Cell.Array] = true
		}
	}
	return p
}

// String returns the nest's loops and statements, a line each.
func (n *Nest) String() string {
	var text strings.Builder
	n.Printer().list(&text, n.Body, "")
	return text.String()
}

func (p *Printer) list(w *strings.Builder, nodes []Node, indent string) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *Stmt:
			fmt.Fprintf(w, "%s%s\n", indent, p.Stmt(node))
		case *Loop:
			fmt.Fprintf(w, "%s%s\n", indent, p.Header(node))
			p.list(w, node.Body, indent+"  ")
		case *If:
			fmt.Fprintf(w, "%sif (%s)\n", indent, p.Expr(node.Cond))
			p.list(w, node.Then, indent+"  ")
			if len(node.Else) > 0 {
				fmt.Fprintf(w, "%selse\n", indent)
				p.list(w, node.Else, indent+"  ")
			}
		}
	}
}

// Header returns the first line of a loop, with its marks.
func (p *Printer) Header(l *Loop) string {
	first, last := p.Range(l)
	text := fmt.Sprintf("for %s = %s to %s", l.Name, first, last)
	if l.Down {
		text = fmt.Sprintf("for %s = %s down to %s", l.Name, first, last)
	}
	for i, factor := range []int{l.Width, l.Jam, l.Unroll} {
		if factor > 1 {
			text += fmt.Sprintf(", %s %d", []string{"vectorize", "jam", "unroll"}[i], factor)
		}
	}
	return text
}

// Range returns the first and the last value of a loop's variable.
func (p *Printer) Range(l *Loop) (first, last string) { return p.limit(l, 1), p.limit(l, -1) }

func (p *Printer) limit(l *Loop, sign int64) string {
	direction := int64(1)
	if l.Down {
		direction = -1
	}
	round, extreme := "floor", "min"
	if sign == direction {
		round, extreme = "ceil", "max"
	}
	var limits []string
	for _, bound := range l.Side(sign) {
		_, rest := bound.Split(l.Counter)
		text := p.Poly(rest.Scale(-sign * direction))
		if divisor := sign * bound.Slope(l.Counter); divisor > 1 {
			text = fmt.Sprintf("%s((%s) / %d)", round, text, divisor)
		}
		limits = append(limits, text)
	}
	if len(limits) == 1 {
		return limits[0]
	}
	return extreme + "(" + strings.Join(limits, ", ") + ")"
}

// Stmt returns the line of a statement.
func (p *Printer) Stmt(s *Stmt) string {
	switch {
	case s.Cell != nil:
		return p.Access(s.Cell) + " = " + p.Expr(s.Value)
	case s.Scalar != nil:
		return s.Scalar.Name + " = " + p.Expr(s.Value)
	case s.Leaves:
		return "if (" + p.Expr(s.Value) + ") break"
	}
	return p.Expr(s.Value)
}

func (p *Printer) name(v affine.Var) string {
	if l := p.loops[v]; l != nil {
		return l.Name
	}
	if v.IsCounter() {
		return "?"
	}
	return p.nest.Params[v.Index()].Name
}

// inSourceTerms turns the counters of loops that count down into their variables.
func (p *Printer) inSourceTerms(poly affine.Poly) affine.Poly {
	for _, v := range slices.Compact(slices.Sorted(poly.Vars())) {
		if l := p.loops[v]; l != nil && l.Down {
			poly = poly.Substitute(v, affine.Of(v).Neg())
		}
	}
	return poly
}

// Poly writes a polynomial.
func (p *Printer) Poly(poly affine.Poly) string { return p.inSourceTerms(poly).Format(p.name) }

// constraint writes poly >= 0.
func (p *Printer) constraint(poly affine.Poly) string {
	return p.inSourceTerms(poly).FormatConstraint(p.name)
}

// Access writes a cell: "a[i][j + 1]".
func (p *Printer) Access(a *Access) string {
	if row, offset, ok := a.InRow(); ok && row.Kind == Load && offset.HasCounter() {
		return p.Access(row.Cell) + "[" + p.Cells(offset, a.Size) + "]"
	}
	if a.Address != nil {
		return a.Array.Name + "[?]"
	}
	text, last := a.Array.Name, len(a.Subscripts)-1
	if !p.hasColumns[a.Array] {
		return text + "[" + p.Cells(a.Offset, a.Size) + "]"
	}
	for _, subscript := range a.Subscripts[:last] {
		text += "[" + p.Poly(subscript) + "]"
	}
	return text + "[" + p.Cells(a.Subscripts[last], a.Size) + "]"
}

// Cells writes a number of bytes as a number of cells of a size, if it is a whole one.
func (p *Printer) Cells(bytes affine.Poly, size int64) string {
	if cells, rest := bytes.Divide(affine.Const(size)); rest.Is(0) {
		return p.Poly(cells)
	}
	return p.Poly(bytes) + " bytes"
}

// Ref describes a reference, with its place in the source: "the store to a[i] at file.c:3:9".
func (p *Printer) Ref(r *Ref) string {
	switch {
	case r.Cell == nil && r.Write:
		return "the assignment to " + r.Scalar.Name + where(r.Node)
	case r.Cell == nil:
		return "the use of " + r.Scalar.Name + where(r.Node)
	case r.Write:
		return "the store to " + p.Access(r.Cell) + Where(r.Cell.Origin)
	}
	return "the load of " + p.Access(r.Cell) + Where(r.Cell.Origin)
}

func where(node Node) string {
	if roots := Roots(node); len(roots) > 0 {
		return Where(roots[0].Origin)
	}
	return ""
}

// Expr writes an expression.
func (p *Printer) Expr(e *Expr) string {
	p.left = maxParts
	text, _ := p.expr(e)
	return text
}

var operators = map[ir.Opcode]string{
	ir.OpAdd: "+", ir.OpFAdd: "+", ir.OpGEP: "+", ir.OpSub: "-", ir.OpFSub: "-", ir.OpMul: "*", ir.OpFMul: "*",
	ir.OpUDiv: "/", ir.OpSDiv: "/", ir.OpFDiv: "/", ir.OpURem: "%", ir.OpSRem: "%", ir.OpFRem: "%",
	ir.OpShl: "<<", ir.OpLShr: ">>", ir.OpAShr: ">>", ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^",
}

var relations = map[string]string{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

// operand writes an expression in parentheses, unless it needs none.
func (p *Printer) operand(e *Expr) string {
	text, isAtom := p.expr(e)
	if isAtom {
		return text
	}
	return "(" + text + ")"
}

func (p *Printer) expr(e *Expr) (text string, isAtom bool) {
	if p.left--; p.left < 0 {
		return "...", true
	}
	switch e.Kind {
	case Outer:
		return NameOf(e.Value), true
	case Index:
		return p.Poly(e.Poly), len(e.Poly.Terms()) <= 1
	case Test:
		return p.constraint(e.Poly), false
	case Read:
		return e.Scalar.Name, true
	case Load:
		return p.Access(e.Cell), true
	case Early:
		return "*" + p.operand(e.Args[0]), true
	}
	return p.operation(e)
}

func (p *Printer) operation(e *Expr) (text string, isAtom bool) {
	logical, x, y := e.Logical()
	name := e.Op.String()
	switch {
	case logical != ir.OpInvalid:
		return p.operand(x) + " " + strings.Repeat(operators[logical], 2) + " " + p.operand(y), false
	case e.Negated() != nil:
		return "!" + p.operand(e.Negated()), true
	case operators[e.Op] != "":
		return p.operand(e.Args[0]) + " " + operators[e.Op] + " " + p.operand(e.Args[1]), false
	case e.Op == ir.OpICmp || e.Op == ir.OpFCmp:
		name = e.Pred.String()
		if relation := relations[name[len(name)-2:]]; relation != "" {
			return p.operand(e.Args[0]) + " " + relation + " " + p.operand(e.Args[1]), false
		}
	case e.Op == ir.OpSelect:
		return p.operand(e.Args[0]) + " ? " + p.operand(e.Args[1]) + " : " + p.operand(e.Args[2]), false
	case e.Op == ir.OpFNeg:
		return "-" + p.operand(e.Args[0]), true
	case e.Op.IsCast():
		return "(" + e.Type.String() + ")" + p.operand(e.Args[0]), true
	case e.Intrinsic != "":
		name = strings.TrimPrefix(e.Intrinsic, "llvm.")
	case e.Op == ir.OpCall:
		name = NameOf(e.Value)
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i], _ = p.expr(arg)
	}
	return name + "(" + strings.Join(args, ", ") + ")", true
}

// Assumptions lists in words what the guard checks.
func (p *Printer) Assumptions() []string {
	var lines []string
	for _, assumed := range p.nest.Assumed {
		if abs := max(assumed.Offset(), -assumed.Offset()); abs < 1<<30 {
			lines = append(lines, p.constraint(assumed))
		} else if !slices.Contains(lines, "no index wraps") {
			lines = append(lines, "no index wraps")
		}
	}
	for _, check := range p.nest.Checks {
		lines = append(lines, p.Expr(check))
	}
	for _, pair := range p.nest.Apart {
		other := pair.B.Name
		if pair.B.Table != nil {
			other = "the rows of " + pair.B.Table.Cell.Array.Name
		}
		lines = append(lines, pair.A.Name+" and "+other+" do not overlap")
	}
	return lines
}
