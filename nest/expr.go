package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Kind tells which fields of an [Expr] count.
type Kind uint8

// The kinds of expression.
const (
	Outer Kind = iota // Value, which is there ahead of the nest
	Index             // Poly, wrapped to Type
	Test              // whether Poly >= 0
	Read              // Scalar
	Load              // Cell
	Early             // what the guard loads from Args[0], once it has seen that Args[1] holds
	Apply             // Op on Args. A getelementptr adds bytes; a call has its callee in Value, or none
)

// An Expr is a value without effects. It is immutable, and may be shared.
type Expr struct {
	Kind   Kind
	Op     ir.Opcode
	Pred   ir.Predicate
	Flags  ir.Flags
	Type   *ir.Type
	Args   []*Expr
	Value  ir.Value
	Poly   affine.Poly
	Scalar *Scalar
	Cell   *Access
	// Intrinsic is the name of the intrinsic that a call is of, or "".
	Intrinsic string
	// Origin is the instruction that the expression stands for, or nil.
	Origin *ir.Instr
}

// ValueOf returns the expression for a constant, or for a value from ahead of the nest.
func ValueOf(v ir.Value) *Expr { return &Expr{Kind: Outer, Type: v.Type(), Value: v} }

// IndexOf returns a polynomial as an integer of a type.
func IndexOf(p affine.Poly, t *ir.Type) *Expr { return &Expr{Kind: Index, Type: t, Poly: p} }

// IsNarrowedIndex reports whether e truncates an [Index], and so can be computed in its own type throughout.
func (e *Expr) IsNarrowedIndex() bool { return e.Is(ir.OpTrunc) && e.Args[0].Kind == Index }

// TestOf returns the condition p >= 0.
func TestOf(c *ir.Context, p affine.Poly) *Expr {
	if value, ok := p.Constant(); ok {
		return ValueOf(c.Bool(value >= 0))
	}
	return &Expr{Kind: Test, Type: c.Int(1), Poly: p.Tightened()}
}

// TestAll returns the condition that all constraints hold.
func TestAll(c *ir.Context, constraints []affine.Poly) *Expr {
	all := ValueOf(c.Bool(true))
	for _, p := range constraints {
		all = And(all, TestOf(c, p))
	}
	return all
}

// ReadOf returns the value of a scalar.
func ReadOf(s *Scalar) *Expr { return &Expr{Kind: Read, Type: s.Type, Scalar: s} }

// LoadOf returns the value of a cell.
func LoadOf(cell *Access) *Expr { return &Expr{Kind: Load, Type: cell.Type, Cell: cell} }

// Operation returns an opcode applied to arguments, with a result of type t.
func Operation(op ir.Opcode, t *ir.Type, args ...*Expr) *Expr {
	return &Expr{Kind: Apply, Op: op, Type: t, Args: args}
}

// Call returns a call of an intrinsic that is overloaded on the type of its first argument, and of its result.
func Call(intrinsic string, args ...*Expr) *Expr {
	return &Expr{Kind: Apply, Op: ir.OpCall, Intrinsic: intrinsic, Type: args[0].Type, Args: args}
}

// Compare returns an icmp or an fcmp, by the predicate.
func Compare(p ir.Predicate, x, y *Expr) *Expr {
	e := &Expr{Kind: Apply, Op: ir.OpFCmp, Pred: p, Type: x.Type.Context().Int(1), Args: []*Expr{x, y}}
	if p.IsInt() {
		e.Op = ir.OpICmp
	}
	return e
}

// Number returns an integer constant.
func Number(t *ir.Type, value int64) *Expr { return ValueOf(ir.NewInt(t, value)) }

// Select returns x where cond holds, and else y.
func Select(cond, x, y *Expr) *Expr {
	switch {
	case cond.IsBool(true), x.Equal(y):
		return x
	case cond.IsBool(false):
		return y
	case x.IsBool(true) && y.IsBool(false):
		return cond
	}
	return Operation(ir.OpSelect, x.Type, cond, x, y)
}

// And returns the conjunction. If x is false, y may be poison.
func And(x, y *Expr) *Expr { return Select(x, y, ValueOf(x.Type.Context().Bool(false))) }

// Or returns the disjunction. If x is true, y may be poison.
func Or(x, y *Expr) *Expr { return Select(x, ValueOf(x.Type.Context().Bool(true)), y) }

// Not returns the negation of a condition.
func Not(x *Expr) *Expr {
	c := x.Type.Context()
	switch {
	case x.IsBool(true), x.IsBool(false):
		return ValueOf(c.Bool(x.IsBool(false)))
	case x.Kind == Test:
		return TestOf(c, x.Poly.Not())
	case x.Negated() != nil:
		return x.Negated()
	}
	return Operation(ir.OpXor, x.Type, x, ValueOf(c.Bool(true)))
}

// Is reports whether e applies an opcode.
func (e *Expr) Is(op ir.Opcode) bool { return e.Kind == Apply && e.Op == op }

// Reads reports whether e is the value of a scalar.
func (e *Expr) Reads(s *Scalar) bool { return e.Kind == Read && e.Scalar == s }

// Int returns the value of an integer constant that fits in 64 bits, taken as signed.
func (e *Expr) Int() (int64, bool) {
	if e.Kind != Outer {
		return 0, false
	}
	n, ok := ir.IntValue(e.Value)
	if !ok || !n.IsInt64() {
		return 0, false
	}
	return n.Int64(), true
}

// IsBool reports whether e is the constant true, or false.
func (e *Expr) IsBool(value bool) bool {
	n, ok := e.Int()
	return ok && e.Type.IsBool() && (n != 0) == value
}

// Negated returns x if e is "not x", and else nil.
func (e *Expr) Negated() *Expr {
	if e.Is(ir.OpXor) && e.Args[1].IsBool(true) {
		return e.Args[0]
	}
	return nil
}

// Logical takes apart a conjunction or a disjunction. For anything else, op is OpInvalid.
func (e *Expr) Logical() (op ir.Opcode, x, y *Expr) {
	switch {
	case !e.Type.IsBool():
	case e.Is(ir.OpAnd), e.Is(ir.OpOr):
		return e.Op, e.Args[0], e.Args[1]
	case e.Is(ir.OpSelect) && e.Args[2].IsBool(false):
		return ir.OpAnd, e.Args[0], e.Args[1]
	case e.Is(ir.OpSelect) && e.Args[1].IsBool(true):
		return ir.OpOr, e.Args[0], e.Args[2]
	}
	return ir.OpInvalid, nil, nil
}

// Implied returns the affine constraints that follow from a condition having a value.
func (e *Expr) Implied(holds bool) []affine.Poly {
	var implied []affine.Poly
	budget := 64
	var collect func(e *Expr, holds bool)
	collect = func(e *Expr, holds bool) {
		op, x, y := e.Logical()
		switch budget--; {
		case budget < 0:
		case e.Kind == Test && holds:
			implied = append(implied, e.Poly)
		case e.Kind == Test:
			implied = append(implied, e.Poly.Not())
		case e.Negated() != nil:
			collect(e.Negated(), !holds)
		case op == ir.OpAnd && holds, op == ir.OpOr && !holds:
			collect(x, holds)
			collect(y, holds)
		}
	}
	collect(e, holds)
	return implied
}

// MayTrap reports whether the operation itself must not run unless the old nest would have run it.
func (e *Expr) MayTrap() bool { return e.Kind == Apply && e.Origin != nil && !e.Origin.CanRunEarly() }

// Equal reports whether two expressions are sure to have the same value at one place.
func (e *Expr) Equal(other *Expr) bool {
	budget := 256
	return e.equal(other, &budget)
}

func (e *Expr) equal(other *Expr, budget *int) bool {
	if e == other {
		return true
	}
	*budget--
	switch {
	case *budget < 0 || e.Kind != other.Kind || e.Type != other.Type:
		return false
	case e.Kind == Load:
		return e.Cell.SameCell(other.Cell)
	case e.Kind == Early, e.Is(ir.OpFreeze), e.Is(ir.OpExtractValue), e.Is(ir.OpInsertValue):
		return false
	}
	sameHead := e.Op == other.Op && e.Pred == other.Pred && e.Flags == other.Flags && e.Value == other.Value &&
		e.Scalar == other.Scalar && e.Intrinsic == other.Intrinsic && e.Poly.Equal(other.Poly)
	return sameHead && e.promisesAs(other) &&
		slices.EqualFunc(e.Args, other.Args, func(x, y *Expr) bool { return x.equal(y, budget) })
}

// promisesAs reports whether two expressions with one head agree in what lowering takes from their instructions.
func (e *Expr) promisesAs(other *Expr) bool {
	if e.Is(ir.OpCall) && e.Intrinsic == "" && !e.Origin.SameOperation(other.Origin) {
		return false
	}
	return e.accuracy() == other.accuracy()
}

func (e *Expr) accuracy() *ir.Metadata {
	if e.Origin == nil {
		return nil
	}
	return e.Origin.Metadata("fpmath")
}

// Operands returns the expressions that are computed along with e, ahead of it.
func (e *Expr) Operands() []*Expr {
	switch {
	case e.Kind == Apply:
		return e.Args
	case e.Kind == Load && e.Cell.Address != nil:
		return []*Expr{e.Cell.Address}
	}
	return nil
}

// Walk calls visit once for each part of the expressions, operands first.
func Walk(visit func(*Expr), roots ...*Expr) {
	var w walker
	for _, root := range roots {
		w.walk(root, visit)
	}
}

// A walker remembers the parts that it has seen. Most expressions are too small for a map to pay.
type walker struct {
	few   [24]*Expr
	count int
	more  map[*Expr]bool
}

func (w *walker) walk(e *Expr, visit func(*Expr)) {
	switch {
	case slices.Contains(w.few[:w.count], e) || w.more[e]:
		return
	case w.count < len(w.few):
		w.few[w.count] = e
		w.count++
	case w.more == nil:
		w.more = map[*Expr]bool{e: true}
	default:
		w.more[e] = true
	}
	for _, operand := range e.Operands() {
		w.walk(operand, visit)
	}
	visit(e)
}

// Contains reports whether any part of e passes a test.
func (e *Expr) Contains(test func(*Expr) bool) bool {
	found := false
	Walk(func(part *Expr) { found = found || test(part) }, e)
	return found
}

// IsFixed reports whether e depends on counters and parameters alone, and on nothing that the nest sets.
func (e *Expr) IsFixed() bool {
	return !e.Contains(func(part *Expr) bool { return part.Kind == Load || part.Kind == Read })
}

// Roots returns the expressions that a node itself computes.
func Roots(node Node) []*Expr {
	switch node := node.(type) {
	case *If:
		return []*Expr{node.Cond}
	case *Stmt:
		if node.Cell != nil && node.Cell.Address != nil {
			return []*Expr{node.Value, node.Cell.Address}
		}
		return []*Expr{node.Value}
	}
	return nil
}
