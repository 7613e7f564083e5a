package licm

import (
	"iter"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// A loop may make baseQueries alias queries, and queriesPerAccess more for each access in it.
const (
	baseQueries      = 100_000
	queriesPerAccess = 64
)

// memory lists the instructions of a loop and its subloops that access memory.
type memory struct {
	loop           *loopinfo.Loop
	aliases        *alias.Info
	readers        accesses // those that only read
	writers        accesses
	opaqueCall     *ir.Instr // the first that may write memory without being handed it
	queries        int       // how many are left
	declaresScopes bool      // noalias scopes may begin inside the loop
	verdicts       map[alias.Location]obstacle
}

// accesses are sorted by the object that they touch, so that a query skips other objects.
type accesses struct {
	all      []*ir.Instr
	byObject map[ir.Value][]*ir.Instr
	anywhere []*ir.Instr // those that are not tied to one identified object
}

func (a *accesses) add(in *ir.Instr) {
	a.all = append(a.all, in)
	object := identifiedObject(onlyAddress(in))
	if object == nil || in.Synchronizes() {
		a.anywhere = append(a.anywhere, in)
		return
	}
	if a.byObject == nil {
		a.byObject = map[ir.Value][]*ir.Instr{}
	}
	a.byObject[object] = append(a.byObject[object], in)
}

// onlyAddress returns the one pointer through which an instruction accesses memory, or nil.
func onlyAddress(in *ir.Instr) (address ir.Value) {
	if in.Op() != ir.OpCall || !usesOnlyArguments(in) {
		return in.Address()
	}
	for i := range in.NumArgs() {
		if arg := in.Operand(i); arg.Type().Scalar().IsPointer() {
			if address != nil {
				return nil
			}
			address = arg
		}
	}
	return address
}

func usesOnlyArguments(call *ir.Instr) bool {
	return call.MemoryEffects().With(ir.ArgMemory, ir.NoAccess).Overall() == ir.NoAccess
}

func identifiedObject(ptr ir.Value) ir.Value {
	if ptr != nil {
		if object := valuefacts.UnderlyingObject(ptr); alias.IsIdentified(object) {
			return object
		}
	}
	return nil
}

func collectMemory(l *loopinfo.Loop) *memory {
	m := &memory{loop: l, aliases: alias.Across(l)}
	for b := range l.AllBlocks() {
		for in := b.First(); in != nil; in = in.Next() {
			switch access := in.Access(); {
			case access == ir.NoAccess:
			case access == ir.Reads:
				m.readers.add(in)
			case in.Intrinsic() == "llvm.experimental.noalias.scope.decl":
				m.declaresScopes = true
			case in.Intrinsic() != "llvm.assume":
				m.writers.add(in)
				if m.opaqueCall == nil && in.Op().IsCall() && in.MemoryEffects().On(ir.OtherMemory)&ir.Writes != 0 {
					m.opaqueCall = in
				}
			}
		}
	}
	m.queries = baseQueries + queriesPerAccess*(len(m.readers.all)+len(m.writers.all))
	return m
}

// An obstacle is why an access cannot move. The zero value is none.
type obstacle struct {
	by     *ir.Instr // the access in the way
	tooBig bool
}

func (o obstacle) exists() bool { return o != obstacle{} }

func (o obstacle) String() string {
	switch {
	case o.tooBig:
		return "the loop has too many accesses to compare"
	case o.by.CalledFunc() != nil:
		return "a call of " + o.by.CalledFunc().Name() + " may touch the same memory"
	}
	return "another access (" + o.by.Op().String() + ") may touch the same memory"
}

// near yields those of some accesses that are still in the loop and could touch what ptr points into; all
// of them for nil. It stops early when the queries are used up, so ask isSpent before trusting its silence.
func (m *memory) near(among *accesses, ptr ir.Value) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		lists := [2][]*ir.Instr{among.all}
		if object := identifiedObject(ptr); object != nil {
			lists = [2][]*ir.Instr{among.byObject[object], among.anywhere}
		}
		for _, list := range lists {
			for _, in := range list {
				if m.queries--; m.isSpent() || in.Block() != nil && m.loop.Contains(in.Block()) && !yield(in) {
					return
				}
			}
		}
	}
}

func (m *memory) isSpent() bool { return m.queries <= 0 }

// find returns the first of some accesses near ptr that is in the way.
func (m *memory) find(among *accesses, ptr ir.Value, inTheWay func(*ir.Instr) bool) obstacle {
	for in := range m.near(among, ptr) {
		if inTheWay(in) {
			return obstacle{by: in}
		}
	}
	return obstacle{tooBig: m.isSpent()}
}

// usualWriterOf is a quick test that finds most obstacles: it asks only about the opaque call.
func (m *memory) usualWriterOf(loc alias.Location) obstacle {
	if m.opaqueCall != nil && m.aliases.ModRef(m.opaqueCall, loc)&ir.Writes != 0 {
		return obstacle{by: m.opaqueCall}
	}
	return obstacle{}
}

// writerOf finds something in the loop that may write a location.
func (m *memory) writerOf(loc alias.Location) obstacle {
	if len(m.writers.all) == 0 || alias.IsConstant(loc) {
		return obstacle{}
	}
	if o := m.usualWriterOf(loc); o.exists() {
		return o
	}
	verdict, known := m.verdicts[loc]
	if !known {
		verdict = m.find(&m.writers, loc.Ptr, func(in *ir.Instr) bool { return m.aliases.ModRef(in, loc)&ir.Writes != 0 })
		if m.verdicts == nil {
			m.verdicts = map[alias.Location]obstacle{}
		}
		m.verdicts[loc] = verdict
	}
	return verdict
}

// disturbance finds something in the loop that may change what a mobile instruction reads.
func (m *mover) disturbance(in *ir.Instr) obstacle {
	switch {
	case in.Access() == ir.NoAccess, in.Metadata("invariant.load") != nil:
		return obstacle{}
	case in.Op() == ir.OpLoad:
		loc := alias.LocationOf(in)
		if o := m.memory().writerOf(loc); o.exists() && !m.isDeclaredInvariant(loc) {
			return o
		}
		return obstacle{}
	case !usesOnlyArguments(in):
		mem := m.memory()
		return mem.find(&mem.writers, nil, func(writer *ir.Instr) bool {
			return writer.Op() != ir.OpStore || !writer.IsUnordered() || mem.aliases.ModRef(in, alias.LocationOf(writer)) != ir.NoAccess
		})
	}
	for _, arg := range in.Args() {
		if t := arg.Type(); !t.Scalar().IsPointer() {
			continue
		} else if t.IsVector() {
			return m.memory().find(&m.memory().writers, nil, func(*ir.Instr) bool { return true })
		}
		if o := m.memory().writerOf(alias.Location{Ptr: arg, Size: alias.Anywhere}); o.exists() {
			return o
		}
	}
	return obstacle{}
}

// isDeclaredInvariant reports whether an llvm.invariant.start that never ends covers a location before the loop.
func (m *mover) isDeclaredInvariant(loc alias.Location) bool {
	const maxUses = 8
	ptr, ok := loc.Ptr.(ir.Local)
	if !ok {
		return false
	}
	for u, n := ptr.FirstUse(), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		if marker := u.User(); marker.Intrinsic() == "llvm.invariant.start" && !marker.HasUses() {
			size, _ := ir.IntValue(marker.Operand(0))
			if size.IsPositive() && size.Uint64() >= loc.Size && m.Dom.DominatesInstr(marker, m.entry) {
				return true
			}
		}
	}
	return false
}
