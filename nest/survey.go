package nest

import (
	"slices"

	"github.com/loopopt/loopopt/nest/affine"
)

// A Place is where a node stands.
type Place struct {
	// Loops are those around the node, the outermost first.
	Loops []*Loop
	// Context holds their bounds, and what the Ifs around the node imply.
	Context []affine.Poly
	// Guards are the Ifs around the node, the outermost first.
	Guards []*If
	// Position numbers the nodes in order; those below this one lie before End.
	Position, End int
	// Segment numbers the runs of nodes without loops. Jammed copies take turns at each run.
	Segment int

	firstRef, endRef int
}

// Contains reports whether another place is this one or lies below it.
func (p *Place) Contains(other *Place) bool {
	return p.Position <= other.Position && other.Position < p.End
}

// Shared returns how many loops lie around both places.
func (p *Place) Shared(other *Place) int { return sharedLoops(p.Loops, other.Loops) }

func sharedLoops(a, b []*Loop) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// A Ref is one read or write of a cell or a scalar. A node reads before it writes.
type Ref struct {
	*Place
	// Node is nil for a read by the nest's results.
	Node   Node
	Cell   *Access
	Scalar *Scalar
	Write  bool
}

// A Survey lists the places and references of a nest as it is now.
type Survey struct {
	Nest *Nest
	// Refs are in program order.
	Refs []*Ref

	places   map[Node]*Place
	uses     map[*Scalar][]*Ref
	position int
	segment  int
}

// Survey walks the nest. The result is stale once the nest changes.
func (n *Nest) Survey() *Survey {
	s := &Survey{Nest: n, places: map[Node]*Place{}, uses: map[*Scalar][]*Ref{}}
	s.list(n.Body, Place{})
	end := &Place{Position: s.position, End: s.position + 1, Segment: s.segment + 1}
	for _, r := range slices.Concat(n.Results, n.Resume) {
		s.reads(nil, end, r.Value)
	}
	return s
}

func (s *Survey) list(nodes []Node, at Place) {
	for _, node := range nodes {
		endsSegment := HasLoop(node)
		if endsSegment {
			s.segment++
		}
		here := &Place{Loops: at.Loops, Context: at.Context, Guards: at.Guards, Position: s.position, Segment: s.segment}
		here.firstRef = len(s.Refs)
		s.places[node] = here
		s.position++
		s.reads(node, here, Roots(node)...)
		switch node := node.(type) {
		case *Stmt:
			if node.Cell != nil || node.Scalar != nil {
				s.add(&Ref{here, node, node.Cell, node.Scalar, true})
			}
		case *Loop:
			loops := append(slices.Clip(at.Loops), node)
			s.list(node.Body, Place{Loops: loops, Context: slices.Concat(at.Context, node.Bounds), Guards: at.Guards})
		case *If:
			for i, arm := range node.Lists() {
				if endsSegment {
					s.segment++
				}
				if len(*arm) == 0 {
					continue
				}
				context := append(slices.Clip(at.Context), node.Cond.Implied(i == 0)...)
				s.list(*arm, Place{Loops: at.Loops, Context: context, Guards: append(slices.Clip(at.Guards), node)})
			}
		}
		here.End, here.endRef = s.position, len(s.Refs)
		if endsSegment {
			s.segment++
		}
	}
}

func (s *Survey) reads(node Node, at *Place, roots ...*Expr) {
	Walk(func(e *Expr) {
		if e.Kind == Read || e.Kind == Load {
			s.add(&Ref{at, node, e.Cell, e.Scalar, false})
		}
	}, roots...)
}

func (s *Survey) add(r *Ref) {
	s.Refs = append(s.Refs, r)
	if r.Scalar != nil {
		s.uses[r.Scalar] = append(s.uses[r.Scalar], r)
	}
}

// Place returns where a node stands.
func (s *Survey) Place(node Node) *Place { return s.places[node] }

// In returns the references of a node and of all below it.
func (s *Survey) In(node Node) []*Ref {
	at := s.places[node]
	return s.Refs[at.firstRef:at.endRef:at.endRef]
}

// Uses returns the references to a scalar.
func (s *Survey) Uses(scalar *Scalar) []*Ref { return s.uses[scalar] }

// UsesIn returns the references to a scalar in and below a node.
func (s *Survey) UsesIn(scalar *Scalar, node Node) []*Ref {
	at := s.places[node]
	return slices.DeleteFunc(slices.Clone(s.uses[scalar]), func(r *Ref) bool { return !at.Contains(r.Place) })
}

// Scope returns the loops that lie around all uses of a scalar. Each of their trips has its own copy.
func (s *Survey) Scope(scalar *Scalar) []*Loop {
	uses := s.uses[scalar]
	if len(uses) == 0 {
		return nil
	}
	return uses[0].Loops[:uses[0].Shared(uses[len(uses)-1].Place)]
}

// Definition returns the one write of a scalar that is set at most once in a trip of its scope, or nil.
func (s *Survey) Definition(scalar *Scalar) *Ref {
	uses := s.uses[scalar]
	if len(uses) == 0 || !uses[0].Write || len(uses[0].Loops) != len(s.Scope(scalar)) {
		return nil
	}
	if slices.ContainsFunc(uses[1:], func(r *Ref) bool { return r.Write }) {
		return nil
	}
	return uses[0]
}

// Outliving returns the scalars that a node sets and that are not private to loops in it, in order.
func (s *Survey) Outliving(node Node) []*Scalar {
	var scalars []*Scalar
	depth := len(s.places[node].Loops)
	for _, r := range s.In(node) {
		if r.Write && r.Scalar != nil && len(s.Scope(r.Scalar)) <= depth && !slices.Contains(scalars, r.Scalar) {
			scalars = append(scalars, r.Scalar)
		}
	}
	return scalars
}

// IsUnconditional reports whether a reference runs once in every trip of a loop.
func (s *Survey) IsUnconditional(r *Ref, l *Loop) bool {
	at := s.places[l]
	return len(r.Loops) == len(at.Loops)+1 && len(r.Guards) == len(at.Guards)
}

// Buffers returns the arrays that are stack slots of the nest's own.
func (s *Survey) Buffers() []*Array {
	var buffers []*Array
	for _, r := range s.Refs {
		if r.Cell != nil && r.Cell.Array.Buffer != nil && !slices.Contains(buffers, r.Cell.Array) {
			buffers = append(buffers, r.Cell.Array)
		}
	}
	return buffers
}
