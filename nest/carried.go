package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// A Role is how a vector loop keeps a scalar that outlives its trips.
type Role uint8

// The roles.
const (
	// Reduced: each lane has a partial result, and they combine in any order.
	Reduced Role = iota
	// Chosen: each lane keeps what it set last, and when. The latest wins, or that with the best Leader.
	Chosen
	// Overwritten: every trip sets it, and none reads it.
	Overwritten
	// Recurrent: every trip sets it, and the next reads it.
	Recurrent
	// Serial: its one statement runs lane by lane, in order.
	Serial
)

// A Carry describes a scalar that outlives the trips of a loop.
type Carry struct {
	Scalar *Scalar
	Role   Role
	// Stmt sets it. A reduction may have more.
	Stmt *Stmt
	// Combine is an operation of a reduction.
	Combine Combiner
	// A chosen scalar is set to Choice where When holds.
	When, Choice *Expr
	// Leader, if any, is the running minimum or maximum that decides When: "Choice Better Leader".
	Leader *Carry
	Better ir.Predicate
	// Ahead is the node of the body ahead of which a recurrence's new value is computed.
	Ahead Node
}

// CarryOf returns the carry of a scalar, or nil.
func CarryOf(carries []*Carry, s *Scalar) *Carry {
	for _, c := range carries {
		if c.Scalar == s {
			return c
		}
	}
	return nil
}

// Carries gives a role to each scalar that outlives the trips of a loop. It returns the first that fits none.
func (s *Survey) Carries(l *Loop) (carries []*Carry, misfit *Scalar) {
	outliving := s.Outliving(l)
	for _, scalar := range outliving {
		carries = append(carries, s.carry(scalar, l))
	}
	settled := map[*Carry]bool{}
	for _, c := range carries {
		if !settled[c] {
			for _, member := range s.extremum(c, carries, l) {
				settled[member] = true
			}
		}
	}
	for _, c := range carries {
		if !settled[c] && !s.assignRole(c, l, outliving) {
			return nil, c.Scalar
		}
	}
	for _, c := range carries {
		if c.Role == Recurrent {
			c.Ahead = s.firstReader(carries, l)
		}
	}
	for _, c := range carries {
		if c.Role == Recurrent && !s.isReadyEarly(c, carries, l, len(carries)) {
			return nil, c.Scalar
		}
	}
	return carries, nil
}

// carry finds the scalar's statement, if it has just one outside inner loops, and takes a choice apart.
func (s *Survey) carry(scalar *Scalar, l *Loop) *Carry {
	c := &Carry{Scalar: scalar}
	writes := slices.DeleteFunc(s.UsesIn(scalar, l), func(r *Ref) bool { return !r.Write })
	if len(writes) != 1 || writes[0].Loops[len(writes[0].Loops)-1] != l {
		return c
	}
	c.Stmt = writes[0].Node.(*Stmt)
	value := c.Stmt.Value
	switch {
	case !readsAny(value, scalar):
		c.When, c.Choice = ValueOf(scalar.Type.Context().Bool(true)), value
	case value.Is(ir.OpSelect) && value.Args[2].Reads(scalar) && !readsAny(value.Args[1], scalar):
		c.When, c.Choice = value.Args[0], value.Args[1]
	case value.Is(ir.OpSelect) && value.Args[1].Reads(scalar) && !readsAny(value.Args[2], scalar):
		c.When, c.Choice = Not(value.Args[0]), value.Args[2]
	}
	return c
}

// isUsedOnlyBy reports whether the loop uses a scalar in the carries' statements alone.
func (s *Survey) isUsedOnlyBy(scalar *Scalar, l *Loop, carries ...*Carry) bool {
	return !slices.ContainsFunc(s.UsesIn(scalar, l), func(r *Ref) bool {
		return !slices.ContainsFunc(carries, func(c *Carry) bool { return r.Node == Node(c.Stmt) })
	})
}

func (s *Survey) assignRole(c *Carry, l *Loop, outliving []*Scalar) bool {
	var ok bool
	if c.Combine, ok = s.Reduction(c.Scalar, l); ok {
		c.Role = Reduced
		return true
	}
	if c.Stmt == nil {
		return false
	}
	uses := s.UsesIn(c.Scalar, l)
	last := uses[len(uses)-1]
	isAlwaysSet := c.When != nil && c.When.IsBool(true) && last.Write && s.IsUnconditional(last, l)
	isAlone := s.isUsedOnlyBy(c.Scalar, l, c)
	switch {
	case isAlwaysSet && isAlone:
		c.Role = Overwritten
	case isAlwaysSet:
		c.Role = Recurrent
	case !isAlone:
		return false
	case c.When != nil && !readsAny(c.When, c.Scalar):
		c.Role = Chosen
	default:
		c.Role = Serial
		return !c.Stmt.Value.Contains(func(e *Expr) bool {
			return (e.Kind == Load || e.MayTrap()) && readsAny(e, outliving...)
		})
	}
	return true
}

// extremum recognises a running minimum or maximum with the scalars that are set along with it, such as
// its place. It gives them their roles and returns them, the leader last.
func (s *Survey) extremum(leader *Carry, carries []*Carry, l *Loop) []*Carry {
	if leader.Stmt == nil {
		return nil
	}
	var members []*Carry
	for _, c := range carries {
		if c != leader && c.When != nil && readsAny(c.When, leader.Scalar) {
			members = append(members, c)
		}
	}
	when, choice := leader.When, leader.Choice
	if when == nil && len(members) > 0 {
		when = members[0].When
	}
	better, candidate := comparedWith(when, leader.Scalar)
	if candidate == nil {
		return nil
	}
	isPicked := choice == nil && picks(leader, better, candidate) || choice != nil && choice.Equal(candidate)
	if !isPicked || readsAny(candidate, leader.Scalar) {
		return nil
	}
	at := s.places[leader.Stmt]
	for _, c := range members {
		memberBetter, memberCandidate := comparedWith(c.When, leader.Scalar)
		goesAlong := memberCandidate != nil && memberBetter == better && memberCandidate.Equal(candidate) &&
			!readsAny(c.Choice, leader.Scalar) && s.isUsedOnlyBy(c.Scalar, l, c)
		if !goesAlong || !s.onlyCarriesBetween(s.places[c.Stmt], at, members) {
			return nil
		}
	}
	members = append(members, leader)
	if !s.isUsedOnlyBy(leader.Scalar, l, members...) {
		return nil
	}
	leader.When, leader.Choice = when, candidate
	for _, c := range members {
		c.Role, c.Leader, c.Better = Chosen, leader, better
	}
	return members
}

// onlyCarriesBetween reports whether one statement comes before another, under the same conditions, and
// nothing but the carries is written between them.
func (s *Survey) onlyCarriesBetween(from, to *Place, carries []*Carry) bool {
	isForeignWrite := func(r *Ref) bool { return r.Write && CarryOf(carries, r.Scalar) == nil }
	isUnguarded := len(from.Guards) == len(s.places[from.Loops[len(from.Loops)-1]].Guards)
	return from.Position < to.Position && isUnguarded && slices.Equal(from.Guards, to.Guards) &&
		!slices.ContainsFunc(s.Refs[from.firstRef:to.firstRef], isForeignWrite)
}

// comparedWith takes a condition apart as "candidate better scalar", by an order that no NaN passes.
func comparedWith(cond *Expr, scalar *Scalar) (better ir.Predicate, candidate *Expr) {
	if cond == nil {
		return 0, nil
	}
	isNegated := cond.Negated() != nil
	if isNegated {
		cond = cond.Negated()
	}
	switch {
	case !cond.Is(ir.OpICmp) && !cond.Is(ir.OpFCmp):
		return 0, nil
	case cond.Args[1].Reads(scalar):
		better, candidate = cond.Pred, cond.Args[0]
	case cond.Args[0].Reads(scalar):
		better, candidate = cond.Pred.Swapped(), cond.Args[1]
	}
	if isNegated {
		better = better.Inverse()
	}
	if isOrder := better.IsInt() && !better.IsEquality() || ir.FloatOGT <= better && better <= ir.FloatOLE; !isOrder {
		return 0, nil
	}
	return better, candidate
}

// picks reports whether a statement is the integer minimum or maximum that takes a better candidate.
func picks(c *Carry, better ir.Predicate, candidate *Expr) bool {
	value := c.Stmt.Value
	if !better.IsInt() || value.Intrinsic != match.MinMaxName(better) {
		return false
	}
	x, y := value.Args[0], value.Args[1]
	return x.Reads(c.Scalar) && y.Equal(candidate) || y.Reads(c.Scalar) && x.Equal(candidate)
}

// isReadyEarly reports whether a recurrence's new value can be computed where its old one is first read.
func (s *Survey) isReadyEarly(c *Carry, carries []*Carry, l *Loop, depth int) bool {
	uses := s.UsesIn(c.Scalar, l)
	isInInnerLoop := func(r *Ref) bool { return r.Loops[len(r.Loops)-1] != l }
	if depth == 0 || slices.ContainsFunc(uses, isInInnerLoop) || !l.IsInnermost() {
		return false
	}
	for _, r := range s.In(c.Stmt) {
		switch {
		case r.Write:
		case r.Cell != nil:
			mayChangeIt := func(w *Ref) bool {
				return w.Write && w.Cell != nil && s.Nest.MayOverlap(w.Cell.Array, r.Cell.Array)
			}
			if slices.ContainsFunc(s.In(l), mayChangeIt) {
				return false
			}
		default:
			other := CarryOf(carries, r.Scalar)
			if other != nil && (other.Role != Recurrent || !s.isReadyEarly(other, carries, l, depth-1)) {
				return false
			}
			isSetLate := func(w *Ref) bool { return w.Write && w.Position >= s.places[c.Ahead].Position }
			if other == nil && slices.ContainsFunc(s.UsesIn(r.Scalar, l), isSetLate) {
				return false
			}
		}
	}
	return true
}

// firstReader returns the first node of the loop's body that needs a recurrence.
func (s *Survey) firstReader(carries []*Carry, l *Loop) Node {
	first := s.places[l].End
	for _, c := range carries {
		if c.Role == Recurrent {
			first = min(first, s.UsesIn(c.Scalar, l)[0].Position)
		}
	}
	return l.Body[slices.IndexFunc(l.Body, func(node Node) bool { return first < s.places[node].End })]
}
