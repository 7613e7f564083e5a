package raise

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

// tidy takes back what earlier passes did to loads and variables, so that statements are as the source
// has them and nests are as perfect.
func (r *raiser) tidy() {
	r.n.Body = r.mergeStores(r.n.Body)
	if !r.isSingle {
		r.demote()
	}
	r.forward()
	r.simplify()
	r.coalesce()
	for stmt := range nest.Stmts(r.n.Body) {
		stmt.AllowReordering()
	}
}

// mergeStores makes one store of two that end both arms of an If and go to the same cell.
func (r *raiser) mergeStores(nodes []nest.Node) []nest.Node {
	var merged []nest.Node
	for _, node := range nodes {
		for _, list := range node.Lists() {
			*list = r.mergeStores(*list)
		}
		merged = append(merged, node)
		branch, ok := node.(*nest.If)
		if !ok {
			continue
		}
		x, y := lastStore(branch.Then), lastStore(branch.Else)
		if x == nil || y == nil || !areInterchangeable(x.Cell, y.Cell) {
			continue
		}
		value := &nest.Scalar{Name: unique(r.names, "t"), Type: x.Cell.Type}
		merged = append(merged, &nest.Stmt{Cell: x.Cell, Value: nest.ReadOf(value)})
		x.Cell, x.Scalar, y.Cell, y.Scalar = nil, value, nil, value
	}
	return merged
}

func lastStore(nodes []nest.Node) *nest.Stmt {
	if len(nodes) > 0 {
		if stmt, ok := nodes[len(nodes)-1].(*nest.Stmt); ok && stmt.Cell != nil {
			return stmt
		}
	}
	return nil
}

// areInterchangeable reports whether two accesses name one cell in the same way, and make the same promises. Each
// one's subscripts are known to stay within their rows only where it stands.
func areInterchangeable(a, b *nest.Access) bool {
	differs := func(kind string) bool { return a.Origin.Metadata(kind) != b.Origin.Metadata(kind) }
	return a.SameCell(b) && slices.EqualFunc(a.Subscripts, b.Subscripts, affine.Poly.Equal) &&
		a.Align == b.Align && !slices.ContainsFunc(nest.AliasMetadata, differs)
}

// dominates reports whether a place has run whenever another is reached, in the same trip of its loops.
func dominates(s *nest.Survey, a, b *nest.Place) bool {
	if a.Position >= b.Position || a.Shared(b) < len(a.Loops) {
		return false
	}
	if len(a.Guards) == 0 {
		return true
	}
	guard := a.Guards[len(a.Guards)-1]
	isInElse := func(p *nest.Place) bool {
		return len(guard.Else) > 0 && p.Position >= s.Place(guard.Else[0]).Position
	}
	return s.Place(guard).Contains(b) && isInElse(a) == isInElse(b)
}

// staysSame reports whether nothing, other than one statement, may write what a read reads between two
// positions. It notes the arrays that must be apart for that.
func (r *raiser) staysSame(d *depend.Info, read *nest.Ref, at *nest.Place, end int, except nest.Node, apart *[]int) bool {
	for _, w := range d.Refs {
		if !w.Write || w.Position <= at.Position || w.Position >= end || w.Node == except || w.Scalar != read.Scalar {
			continue
		}
		if read.Scalar != nil || d.Between(read, w).Where(depend.Same(at.Loops)...) != nil {
			return false
		}
		i := slices.IndexFunc(r.n.Apart, func(p nest.Pair) bool { return p.Is(read.Cell.Array, w.Cell.Array) })
		if i >= 0 && r.isSingle {
			return false
		}
		if i >= 0 {
			*apart = append(*apart, i)
		}
	}
	return true
}

func (r *raiser) relyOn(apart []int) {
	for _, i := range apart {
		r.n.Apart[i].Strict = true
	}
}

// forward moves loads, and reads of variables, into the statements that use them.
func (r *raiser) forward() {
	d := depend.New(r.n)
	values, reads := map[*nest.Scalar]*nest.Expr{}, map[*nest.Scalar][]*nest.Ref{}
	replacer := nest.Replacing(values)
	for stmt := range nest.Stmts(r.n.Body) {
		isMovable := stmt.Value.Kind == nest.Load || stmt.Value.Kind == nest.Read
		if stmt.Scalar == nil || !isMovable || d.Definition(stmt.Scalar) == nil {
			continue
		}
		var sources []*nest.Ref
		for _, ref := range d.In(stmt) {
			if values[ref.Scalar] != nil {
				sources = append(sources, reads[ref.Scalar]...)
			} else if !ref.Write {
				sources = append(sources, ref)
			}
		}
		var apart []int
		if len(sources) <= maxSources && r.reachesUses(d, stmt, sources, &apart) {
			values[stmt.Scalar], reads[stmt.Scalar] = replacer.Rewrite(stmt.Value), sources
			r.relyOn(apart)
		}
	}
	replacer.Nest(r.n)
	r.n.Remove(func(stmt *nest.Stmt) bool { return values[stmt.Scalar] != nil })
}

const maxSources = 16

func (r *raiser) reachesUses(d *depend.Info, stmt *nest.Stmt, sources []*nest.Ref, apart *[]int) bool {
	at, end := d.Place(stmt), 0
	for _, use := range d.Uses(stmt.Scalar)[1:] {
		if use.Node == nil || !dominates(d.Survey, at, use.Place) {
			return false
		}
		end = max(end, use.Position)
		if len(use.Loops) > len(at.Loops) {
			end = max(end, d.Place(use.Loops[len(at.Loops)]).End)
		}
	}
	return !slices.ContainsFunc(sources, func(read *nest.Ref) bool { return !r.staysSame(d, read, at, end, nil, apart) })
}

// demote puts a cell in the place of each variable that only mirrors it.
func (r *raiser) demote() {
	var variables []*carried
	for stmt := range nest.Stmts(r.n.Body) {
		if v := r.carried[stmt.Scalar]; v != nil && v.start == stmt {
			variables = append(variables, v)
		}
	}
	for _, v := range variables {
		i := slices.IndexFunc(v.loop.Body, func(node nest.Node) bool {
			store, ok := node.(*nest.Stmt)
			return ok && store.Cell != nil && !store.Cell.Has(v.loop.Counter) && store.Value.Equal(v.update.Value)
		})
		if i >= 0 && !v.loop.Independent {
			r.demoteTo(v, v.loop.Body[i].(*nest.Stmt))
		}
	}
}

func (r *raiser) demoteTo(v *carried, store *nest.Stmt) {
	d := depend.New(r.n)
	start, loop := d.Place(v.start), d.Place(v.loop)
	if loop == nil || d.Place(v.update) == nil {
		return
	}
	// The variable must start as the cell does: loaded from it, or with the value that was stored there.
	i := slices.IndexFunc(d.Refs, func(ref *nest.Ref) bool {
		if ref.Cell == nil || !ref.Cell.SameCell(store.Cell) || len(ref.Loops) != len(start.Loops) {
			return false
		}
		stmt, ok := ref.Node.(*nest.Stmt)
		mirrors := ok && (ref.Write && stmt.Value.Equal(v.start.Value) ||
			!ref.Write && stmt.Value.Kind == nest.Load && v.start.Value.Reads(stmt.Scalar))
		return mirrors && dominates(d.Survey, ref.Place, start)
	})
	if i < 0 {
		return
	}
	list, _ := r.n.Locate(v.start)
	holder := (*list)[slices.IndexFunc(*list, func(node nest.Node) bool { return d.Place(node).Contains(loop) })]
	isInside := func(ref *nest.Ref) bool {
		return ref.Node != v.read && ref.Node != v.update && d.Place(holder).Contains(ref.Place)
	}
	var apart []int
	source := d.Refs[i]
	if slices.ContainsFunc(d.Uses(v.start.Scalar), isInside) ||
		!r.staysSame(d, source, source.Place, d.Place(holder).End, store, &apart) {
		return
	}
	r.relyOn(apart)
	v.read.Value = nest.LoadOf(store.Cell)
	r.n.Replace(holder, holder, &nest.Stmt{Scalar: v.start.Scalar, Value: nest.LoadOf(source.Cell)})
	r.n.Remove(func(stmt *nest.Stmt) bool { return stmt == v.start || stmt == v.update })
}

// coalesce makes one variable of an inner loop's and the outer one that it is copied from and back to.
func (r *raiser) coalesce() {
	for changed := true; changed; {
		changed = false
		s := r.n.Survey()
		for stmt := range nest.Stmts(r.n.Body) {
			if changed = stmt.Scalar != nil && stmt.Value.Kind == nest.Read && r.coalesceAt(s, stmt); changed {
				break
			}
		}
	}
}

func (r *raiser) coalesceAt(s *nest.Survey, copyIn *nest.Stmt) bool {
	inner, outer := copyIn.Scalar, copyIn.Value.Scalar
	uses := s.Uses(inner)
	copyOut, ok := uses[len(uses)-1].Node.(*nest.Stmt)
	if !ok || uses[0].Node != copyIn || copyOut.Scalar != outer || !copyOut.Value.Reads(inner) {
		return false
	}
	from, to := s.Place(copyIn), s.Place(copyOut)
	list, _ := r.n.Locate(copyIn)
	isBetween := func(ref *nest.Ref) bool { return from.Position < ref.Position && ref.Position < to.Position }
	if !slices.Contains(*list, nest.Node(copyOut)) || slices.ContainsFunc(s.Uses(outer), isBetween) {
		return false
	}
	r.n.Remove(func(stmt *nest.Stmt) bool { return stmt == copyIn || stmt == copyOut })
	nest.Rename(r.n.Body, map[*nest.Scalar]*nest.Scalar{inner: outer})
	return true
}
