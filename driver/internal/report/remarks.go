package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/summary"
	"github.com/loopopt/loopopt/passmgr"
)

type remark struct {
	Kind     string `json:"kind"`
	Pass     string `json:"pass"`
	Position string `json:"position,omitempty"`
	Message  string `json:"message"`
	// Times counts the copies of a remark, such as those for the copies of a loop.
	Times int `json:"times"`

	// isVerdict tells that it says what became of a nest, and why.
	isVerdict bool
}

// heard is a remark as a pass has made it.
type heard struct {
	passmgr.Remark
	// isAboutNests tells that the pass is one of the nest optimiser's, which describe a nest before they speak of it.
	isAboutNests bool
}

// Remark fits passmgr.Config.Remark.
func (r *Recorder) Remark(m passmgr.Remark) {
	if _, ok := m.Details.(*summary.Nest); ok {
		r.nestPasses[m.Pass] = true
	}
	r.remarks[m.Function] = append(r.remarks[m.Function], heard{m, r.nestPasses[m.Pass]})
}

// present returns remarks as the page shows them: the obstacles first, and each text once.
func present(remarks []heard) []remark {
	rank := map[passmgr.RemarkKind]int{
		passmgr.RemarkWarning: 0, passmgr.RemarkMissed: 2, passmgr.RemarkPassed: 4, passmgr.RemarkAnalysis: 6,
	}
	rankOf := func(m heard) int {
		if m.isAboutNests {
			return rank[m.Kind]
		}
		return rank[m.Kind] + 1
	}
	shown, index := []remark{}, map[remark]int{}
	byRank := func(a, b heard) int { return cmp.Compare(rankOf(a), rankOf(b)) }
	for _, m := range slices.SortedStableFunc(slices.Values(remarks), byRank) {
		key := remark{
			Kind: m.Kind.String(), Pass: m.Pass, Position: position(m.Position), Message: strings.TrimSpace(brief(m.Message())),
			isVerdict: m.Kind == passmgr.RemarkWarning || m.isAboutNests,
		}
		if _, seen := index[key]; !seen {
			index[key] = len(shown)
			shown = append(shown, key)
		}
		shown[index[key]].Times++
	}
	return shown
}

func argument(m heard, key string) string {
	for _, arg := range m.Args {
		if arg.Key == key {
			return arg.Value
		}
	}
	return ""
}

// A subject is what a pass has made a remark on. A source position names it in all its copies.
type subject struct {
	pass, callee string
	loc          *ir.Metadata
	instr        *ir.Instr
	block        *ir.Block
}

func subjectOf(m heard) subject {
	s := subject{pass: m.Pass, callee: argument(m, "Callee")}
	switch at := m.Site; {
	case at.Loc != nil && at.Loc.Line() > 0:
		s.loc = at.Loc
	case at.Instr != nil:
		s.instr = at.Instr
	default:
		s.block = at.Block
	}
	return s
}

// stillTrue drops the missed remarks that a later step has made untrue: the pass has since succeeded
// in the same place, or the call, the loop or the instruction in it is gone.
func stillTrue(remarks []heard, end *remains) []heard {
	var kept []heard
	succeeded := map[subject]bool{}
	for _, m := range slices.Backward(remarks) {
		s := subjectOf(m)
		if m.Kind == passmgr.RemarkPassed {
			succeeded[s] = true
		}
		// The nest optimiser reports on a nest once, and may schedule a part of what it has refused as a whole.
		isUntrue := m.Kind == passmgr.RemarkMissed && !m.isAboutNests && (succeeded[s] || !end.holds(m))
		if !isUntrue {
			kept = append(kept, m)
		}
	}
	slices.Reverse(kept)
	return kept
}

// remains is what a function still has at the end of a run. A nil one holds everything.
type remains struct {
	callees          map[string]bool
	anywhere, inLoop places
	// loopBlocks stand for their loops, since rotation makes another block the header.
	loopBlocks map[*ir.Block]bool
	// loopPasses have run on loops, so they speak of what lies in one.
	loopPasses map[string]bool
}

type places struct {
	locs   map[*ir.Metadata]bool
	instrs map[*ir.Instr]bool
}

func newPlaces() places { return places{map[*ir.Metadata]bool{}, map[*ir.Instr]bool{}} }

func (p places) add(in *ir.Instr) { p.instrs[in], p.locs[in.Loc()] = true, in.Loc() != nil }

func (p places) has(at passmgr.Site) bool { return p.instrs[at.Instr] || p.locs[at.Loc] }

func remainsOf(f *ir.Function, loops *loopinfo.Info, loopPasses map[string]bool) *remains {
	end := &remains{map[string]bool{}, newPlaces(), newPlaces(), map[*ir.Block]bool{}, loopPasses}
	for in := range f.Instrs() {
		end.anywhere.add(in)
		if in.Op() == ir.OpCall || in.Op() == ir.OpInvoke {
			if callee := in.CalledFunc(); callee != nil {
				end.callees[callee.Name()] = true
			}
		}
	}
	for _, l := range loops.Preorder() {
		end.inLoop.locs[l.Loc()] = l.Loc() != nil
		for b := range l.OwnBlocks() {
			end.loopBlocks[b] = true
			for in := range b.Instrs() {
				end.inLoop.add(in)
			}
		}
	}
	return end
}

// holds reports whether the subject of a remark may still be there.
func (end *remains) holds(m heard) bool {
	at, callee := m.Site, argument(m, "Callee")
	switch {
	case end == nil:
		return true
	case callee != "" && callee != m.Function:
		return end.callees[callee]
	case at.Block == nil: // it is about the function
		return true
	case at.Instr == nil:
		return end.inLoop.locs[at.Loc] || end.loopBlocks[at.Block]
	case end.loopPasses[m.Pass]:
		return end.inLoop.has(at)
	}
	return end.anywhere.has(at)
}
