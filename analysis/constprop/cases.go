package constprop

import "github.com/loopopt/loopopt/ir"

// Cases indexes the large switches of a function, for when many trials run on it. It is good until the function
// changes, and goroutines may share it.
type Cases map[*ir.Instr]map[ir.Value]*ir.Block

// IndexCases returns the index for f, which is nil for most functions.
func IndexCases(f *ir.Function) Cases {
	const manyCases = 32
	var index Cases
	for b := range f.Blocks() {
		term := b.Terminator()
		if term.Op() != ir.OpSwitch || term.NumCases() < manyCases {
			continue
		}
		if index == nil {
			index = Cases{}
		}
		dests := make(map[ir.Value]*ir.Block, term.NumCases())
		for i := range term.NumCases() {
			value, dest := term.Case(i)
			dests[value] = dest
		}
		index[term] = dests
	}
	return index
}

// SuccFor is [ir.Instr.SuccFor], in constant time for an indexed switch.
func (c Cases) SuccFor(term *ir.Instr, cond ir.Value) *ir.Block {
	dests := c[term]
	if _, isInt := ir.IntValue(cond); !isInt || dests == nil {
		return term.SuccFor(cond)
	}
	if dest := dests[cond]; dest != nil {
		return dest
	}
	return term.Succ(0)
}
