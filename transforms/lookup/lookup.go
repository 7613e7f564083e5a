// Package lookup turns a switch that only chooses constants into a load from a table:
//
//	switch (day) {                       static const int table[] = {9, 4, 7};
//	case 1: hours = 9; break;      =>    hours = day - 1u <= 2 ? table[day - 1] : 0;
//	case 2: hours = 4; break;
//	case 3: hours = 7; break;
//	default: hours = 0; }
//
// LLVM does that in simplifycfg. Here it is a module pass, since function passes run at once and add no variables.
package lookup

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is switch-to-lookup.
var Pass = passmgr.ModulePass{
	Name: "switch-to-lookup",
	Doc:  "turn switches that only choose constants into loads from tables",
	Run:  runPass,
}

const (
	minCases = 3
	// A table has at most so many entries for each case, and a switch so many tables.
	maxEntriesPerCase, maxTables = 3, 4
	// maxOtherEdges bounds the edges into the join that do not come from the switch, since each switch walks its phis.
	maxOtherEdges = 64
)

func runPass(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	if arch := target.ArchOf(m.Triple); arch == target.OtherArch || arch == target.GPU {
		return passmgr.Unchanged(), nil // constants may lie in memory of another kind
	}
	total := 0
	for f := range m.Functions() {
		noTables, _ := f.Attrs.Fn().Lookup("no-jump-tables")
		if noTables == "true" || f.HasAttr(ir.AttrOptNone) || f.HasAttr(ir.AttrOptForFuzzing) {
			continue
		}
		before := total
		for b := range f.Blocks() {
			if t, ok := tabulate(b.Terminator()); ok {
				c.Passed(passmgr.At(t.sw), "Table", "switch of {Cases} cases replaced by a table of {Entries} entries",
					t.sw.NumCases(), t.entries)
				t.replace()
				total++
			}
		}
		if total > before {
			cfgedit.Editor{}.DeleteUnreachable(f)
		}
	}
	c.Count("switches replaced", total)
	return passmgr.ChangedIf(total > 0), nil
}

// A table holds what the phis of a join get for each value of a switch, from the lowest case on.
type table struct {
	sw      *ir.Instr
	join    *ir.Block
	lowest  apint.Int
	entries int
	columns [][]ir.Constant // one for each phi
}

// follow returns the block that an edge of a switch leads to, past an empty one, and the block that it comes from.
func follow(sw *ir.Instr, dest *ir.Block) (join, from *ir.Block) {
	if dest.First().Op() == ir.OpBr {
		return dest.Succ(0), dest
	}
	return dest, sw.Block()
}

func tabulate(sw *ir.Instr) (t table, ok bool) {
	if sw.Op() != ir.OpSwitch || sw.NumCases() < minCases || sw.Cond().Type().Width() > 64 {
		return t, false
	}
	value, dest := sw.Case(0)
	t.sw, t.lowest = sw, value.Bits()
	t.join, _ = follow(sw, dest)
	highest := t.lowest
	for i := range sw.NumCases() {
		value, dest = sw.Case(i)
		if join, _ := follow(sw, dest); join != t.join {
			return t, false
		}
		if value.Bits().SCmp(t.lowest) < 0 {
			t.lowest = value.Bits()
		} else if value.Bits().SCmp(highest) > 0 {
			highest = value.Bits()
		}
	}
	most := maxEntriesPerCase * sw.NumCases()
	t.entries = int(highest.Sub(t.lowest).Limited(uint64(most))) + 1
	first := t.join.First()
	if t.entries > most || first.Op() != ir.OpPhi || first.NumOperands() > sw.NumSuccs()+maxOtherEdges {
		return t, false
	}
	for phi := range t.join.Phis() {
		column := t.columnOf(phi)
		if column == nil || len(t.columns) == maxTables {
			return t, false
		}
		t.columns = append(t.columns, column)
	}
	return t, true
}

// columnOf returns the entries for a phi, or nil if one of them is no constant that a table can hold.
func (t *table) columnOf(phi *ir.Instr) []ir.Constant {
	incoming := make(map[*ir.Block]ir.Constant, phi.NumOperands())
	for v, from := range phi.Incoming() {
		if isEntry(v) {
			incoming[from] = v.(ir.Constant)
		}
	}
	var hole ir.Constant // for the values that have no case
	if t.isExhaustive() {
		hole = ir.Poison(phi.Type())
	} else if join, from := follow(t.sw, t.sw.Succ(0)); join == t.join {
		hole = incoming[from]
	}
	column := slices.Repeat([]ir.Constant{hole}, t.entries)
	for i := range t.sw.NumCases() {
		value, dest := t.sw.Case(i)
		_, from := follow(t.sw, dest)
		column[value.Bits().Sub(t.lowest).Uint64()] = incoming[from]
	}
	if slices.Contains(column, nil) {
		return nil
	}
	return column
}

// isEntry reports whether a value is a scalar that is known when the program is linked, from any section.
func isEntry(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const:
		t := v.Type()
		return !v.MentionsGlobal() && (t.IsInt() && t.Width() <= 64 || t.IsFloat() || t.IsPointer() && v.IsZero())
	case ir.Global:
		props := v.Props()
		return props.ThreadLocal == ir.TLSNone && props.DLLStorage == 0 && (props.Comdat == nil || !props.Linkage.IsLocal())
	}
	return false
}

func (t *table) isExhaustive() bool { return t.sw.Succ(0).First().Op() == ir.OpUnreachable }

// replace ends the switch's block with a test of the range, behind which the tables are read.
func (t *table) replace() {
	home, cond, otherwise := t.sw.Block(), t.sw.Cond(), t.sw.Succ(0)
	load := home.Func().AddBlock(cfgedit.Suffixed(home, ".lookup"))
	load.MoveAfter(home)
	ir.AtEnd(load).Br(t.join).SetLoc(t.sw.Loc())
	ahead := fold.Before(t.sw)
	index, i := ahead.Sub(cond, ir.NewBits(cond.Type(), t.lowest)), 0
	for phi := range t.join.Phis() {
		phi.AddIncoming(read(load.Last(), t.columns[i], index), load)
		i++
	}
	var inRange ir.Value = cond.Type().Context().Bool(true)
	if !t.isExhaustive() {
		inRange = ahead.Cmp(ir.ULE, index, ir.NewBits(cond.Type(), apint.New(cond.Type().Width(), uint64(t.entries-1))))
	}
	for phi := range t.join.Phis() {
		keepOne := otherwise == t.join
		phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool {
			if from == home && keepOne {
				keepOne = false
				return false
			}
			return from == home
		})
	}
	ahead.Plain.CondBr(inRange, load, otherwise)
	t.sw.Erase()
}

// read returns an entry of a column: by arithmetic where the entries are evenly spaced, and else from memory.
func read(at *ir.Instr, column []ir.Constant, index ir.Value) ir.Value {
	b, f := fold.Before(at), at.Func()
	first, t := column[0], column[0].Type()
	if !slices.ContainsFunc(column, func(entry ir.Constant) bool { return entry != first }) {
		return first
	}
	if step, ok := spacing(column); ok {
		return b.Add(b.Mul(b.Resize(ir.OpZExt, index, t), ir.NewBits(t, step)), first)
	}
	m := f.Module()
	v := m.AddVariable("switch.table."+f.Name(), ir.NewAggregate(m.Context().Array(uint64(len(column)), t), column...))
	v.Linkage, v.UnnamedAddr, v.IsConstant = ir.LinkagePrivate, ir.UnnamedAddrGlobal, true
	v.Align = m.DataLayout().ABIAlign(t)
	return b.Plain.Load(t, b.GEP(ir.InBounds, t, v, b.Resize(ir.OpZExt, index, m.DataLayout().IndexType(v.Type()))))
}

// spacing returns the difference between neighbours in a column of integers, if that is always the same.
func spacing(column []ir.Constant) (step apint.Int, ok bool) {
	for i := 1; i < len(column); i++ {
		before, okBefore := ir.IntValue(column[i-1])
		entry, okEntry := ir.IntValue(column[i])
		if !okBefore || !okEntry || i > 1 && entry.Sub(before) != step {
			return step, false
		}
		step = entry.Sub(before)
	}
	return step, true
}
