package raise

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A source is what the first stage knows of a loop.
type source struct {
	*loopinfo.Loop
	node *nest.Loop
	// goesOn is the condition of the main exit under which the loop is not left.
	goesOn     *nest.Expr
	isRotated  bool
	inductions []*induction
	variables  []*carried

	// The second stage sets these: the counter's first value, and its value when the loop is left.
	first, last affine.Poly
	hasLast     bool
}

// A carried variable is any other header phi.
type carried struct {
	phi   *ir.Instr
	loop  *nest.Loop
	start *nest.Stmt
	// read takes its value at the top of a trip, and update sets it at the bottom.
	read, update *nest.Stmt
	path         *path
	// first and next are the values of start and update as they were read. isOpen says that they are being looked at.
	first, next *nest.Expr
	isOpen      bool
	// guard is the If that start has been moved out of.
	guard *nest.If
}

// exitOf returns where a conditional branch leaves a loop, and whether it does so on true.
func exitOf(l *loopinfo.Loop, exiting *ir.Block) (exit *ir.Block, onTrue bool) {
	if l.Contains(exiting.Succ(0)) {
		return exiting.Succ(1), false
	}
	return exiting.Succ(0), true
}

// chooseExit returns the block whose branch ends the loop's count: of those that every trip passes and
// that test a counter, the last one that does not lead straight to a panic.
func (f *Function) chooseExit(l *loopinfo.Loop) *ir.Block {
	var fallback *ir.Block
	for b := l.Latch(); b != nil && l.Contains(b); b = f.dom.IDom(b) {
		term := b.Terminator()
		if f.loops.LoopOf(b) != l || term.Op() != ir.OpCondBr || !l.IsExiting(b) {
			continue
		}
		budget := 32
		if counts, _ := testsCounter(l, term.Cond(), &budget); !counts {
			continue
		}
		if exit, _ := exitOf(l, b); exit.Terminator().Op() != ir.OpUnreachable {
			return b
		}
		fallback = cmp.Or(fallback, b)
	}
	return fallback
}

// testsCounter reports whether a value depends on an induction, and whether it may be affine.
func testsCounter(l *loopinfo.Loop, v ir.Value, budget *int) (counts, plain bool) {
	in, ok := v.(*ir.Instr)
	if !ok || l.IsInvariant(v) {
		return false, true
	}
	if *budget--; *budget < 0 {
		return false, false
	}
	if in.Op() == ir.OpPhi {
		isInduction := in.Block() == l.Header() && increments(l, in) != nil
		return isInduction, isInduction || in.Block() != l.Header()
	}
	for _, operand := range in.Operands() {
		operandCounts, operandPlain := testsCounter(l, operand, budget)
		if !operandPlain || operandCounts && in.Op() == ir.OpLoad {
			return false, false
		}
		counts = counts || operandCounts
	}
	return counts, true
}

func (r *raiser) findMainExit(l *loopinfo.Loop) *ir.Block {
	exiting, ok := r.mainExits[l]
	if !ok {
		exiting = r.chooseExit(l)
		r.mainExits[l] = exiting
	}
	return exiting
}

func (r *raiser) mainExit(l *loopinfo.Loop) *ir.Block {
	exiting := r.findMainExit(l)
	if exiting == nil {
		fail(l.Header().Terminator(), "the number of trips is not known when the loop starts")
	}
	return exiting
}

// loop reads a loop, and gives the values that leave it their expressions after it.
func (r *raiser) loop(l *loopinfo.Loop, at *path) {
	if !l.IsSimplified() || r.Name(l) == "" {
		fail(nil, "an inner loop has been rewritten, or lacks a preheader, one latch or exits of its own")
	}
	exiting := r.mainExit(l)
	node := &nest.Loop{
		Name: unique(r.loopNames, r.Name(l)), Label: r.Label(l), Counter: r.n.NewCounter(), Marks: nest.Plain,
		ID: l.ID(), Loc: l.Loc(), Independent: isDeclaredParallel(l),
	}
	loop := &source{Loop: l, node: node, isRotated: exiting == l.Latch()}
	r.sources[node] = loop
	body := newPath(&node.Body, at)
	body.loop = loop
	variables := r.headerPhis(loop, at, body)
	loop.variables = variables
	at.add(node)

	head := r.between(l.Header(), exiting, l)
	r.region(head, l, body)
	loop.goesOn = r.value(exiting.Terminator().Cond())
	if _, onTrue := exitOf(l, exiting); onTrue {
		loop.goesOn = nest.Not(loop.goesOn)
	}
	if loop.isRotated {
		leaving := r.leavingValues(loop, variables, body)
		r.updateVariables(l, variables, body)
		maps.Copy(r.values, leaving)
		return
	}
	r.restOfTrip(loop, body)
	r.updateVariables(l, variables, body)
	// The blocks up to the exit run once more than the others.
	for _, ind := range loop.inductions {
		r.values[ind.phi] = ind.after
	}
	for _, v := range variables {
		r.values[v.phi] = nest.ReadOf(v.start.Scalar)
	}
	r.region(head, l, at)
}

func (r *raiser) headerPhis(loop *source, at, body *path) []*carried {
	var variables []*carried
	for phi := range loop.Header().Phis() {
		resume := nest.Result{Of: phi}
		if ind := r.newInduction(loop, phi); ind != nil {
			loop.inductions = append(loop.inductions, ind)
			r.values[phi], resume.Value = ind.during, ind.during
		} else {
			v := &carried{phi: phi, loop: loop.node, path: at}
			v.start = &nest.Stmt{Scalar: r.newScalar(phi), Value: r.value(phi.IncomingFor(loop.Preheader()))}
			at.add(v.start)
			resume.Value = nest.ReadOf(v.start.Scalar)
			r.values[phi] = r.pin(phi, resume.Value, body)
			v.read = (*body.list)[len(*body.list)-1].(*nest.Stmt)
			r.carried[v.start.Scalar], variables = v, append(variables, v)
			r.variables[v.start.Scalar], r.variables[v.read.Scalar], v.first = v, v, v.start.Value
		}
		if r.isSingle {
			r.n.Resumable, r.n.Resume = true, append(r.n.Resume, resume)
		}
	}
	return variables
}

// restOfTrip reads the blocks from a main exit that is not the latch on to the latch.
func (r *raiser) restOfTrip(loop *source, body *path) {
	exiting, passed := r.mainExit(loop.Loop), len(r.exits)
	r.exits = append(r.exits, nest.Not(loop.goesOn))
	next := exiting.Succ(0)
	if !loop.Contains(next) {
		next = exiting.Succ(1)
	}
	for phi := range next.Phis() {
		r.values[phi] = r.value(phi.IncomingFor(exiting))
	}
	r.region(r.between(next, loop.Latch(), loop.Loop), loop.Loop, body)
	r.branch(loop.Latch(), body, []*ir.Block{loop.Header()}, map[*ir.Block][]arrival{})
	r.exits = slices.Delete(r.exits, passed, passed+1)
}

// updateVariables ends a trip. Where it can, it sets a variable after those that need its old value.
func (r *raiser) updateVariables(l *loopinfo.Loop, variables []*carried, body *path) {
	left := slices.Clone(variables)
	for _, v := range left {
		v.next = r.value(v.phi.IncomingFor(l.Latch()))
		v.update = &nest.Stmt{Scalar: v.start.Scalar, Value: v.next}
	}
	needs := map[*carried][]*nest.Scalar{}
	for _, v := range left {
		nest.Walk(func(e *nest.Expr) {
			if e.Kind == nest.Read {
				needs[v] = append(needs[v], e.Scalar)
			}
		}, v.update.Value)
	}
	for len(left) > 0 {
		next := max(0, slices.IndexFunc(left, func(v *carried) bool {
			needsOldValue := func(w *carried) bool { return w != v && slices.Contains(needs[w], v.read.Scalar) }
			return !slices.ContainsFunc(left, needsOldValue)
		}))
		body.add(left[next].update)
		left = slices.Delete(left, next, next+1)
	}
}

// leavingValues returns the expressions, after a rotated loop, of the values that leave it.
func (r *raiser) leavingValues(loop *source, variables []*carried, body *path) map[ir.Value]*nest.Expr {
	final := map[*nest.Scalar]*nest.Expr{}
	for _, ind := range loop.inductions {
		final[ind.during.Scalar] = ind.after
	}
	isData := func(e *nest.Expr) bool { return e.Kind == nest.Read && r.inductions[e.Scalar] == nil }
	isInner := func(e *nest.Expr) bool {
		ind := r.inductions[e.Scalar]
		return ind != nil && ind.loop != loop && loop.ContainsLoop(ind.loop.Loop)
	}
	leaving := map[ir.Value]*nest.Expr{}
	exit, _ := exitOf(loop.Loop, loop.Latch())
	for phi := range exit.Phis() {
		v := phi.IncomingFor(loop.Latch())
		if loop.IsInvariant(v) || leaving[v] != nil {
			continue
		}
		e := r.value(v)
		i := slices.IndexFunc(variables, func(c *carried) bool { return c.phi.IncomingFor(loop.Latch()) == v })
		switch {
		case i >= 0:
			leaving[v] = nest.ReadOf(variables[i].start.Scalar)
		case !e.Contains(isData) && !e.Contains(isInner):
			leaving[v] = nest.Replacing(final).Rewrite(e)
		default:
			leaving[v] = r.pin(v.(*ir.Instr), e, body)
		}
	}
	return leaving
}

// isDeclaredParallel reports whether the loop's metadata covers all its accesses.
func isDeclaredParallel(l *loopinfo.Loop) bool {
	parallel := l.Property(loopinfo.ParallelAccesses)
	if parallel == nil {
		return false
	}
	isListed := func(group *ir.Metadata) bool { return slices.Contains(parallel.Refs(), group) }
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			groups := in.Metadata(ir.AccessGroupKind)
			isCovered := groups != nil && (isListed(groups) || slices.ContainsFunc(groups.Refs(), isListed))
			if (in.Op() == ir.OpLoad || in.Op() == ir.OpStore) && !isCovered {
				return false
			}
		}
	}
	return true
}
