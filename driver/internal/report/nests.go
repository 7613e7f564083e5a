package report

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/summary"
	"github.com/loopopt/loopopt/passmgr"
)

// card is all that the page says of one nest.
type card struct {
	Source      excerpt         `json:"source"`
	Loops       []loopRow       `json:"loops"`
	Accesses    []accessRow     `json:"accesses"`
	Dependences []dependenceRow `json:"dependences"`
	IsCut       bool            `json:"isCut,omitempty"`
	Assumed     string          `json:"assumed,omitempty"`
	Before      string          `json:"before,omitempty"`
	After       string          `json:"after,omitempty"`
	Steps       []string        `json:"steps,omitempty"`
	Gain        float64         `json:"gain,omitempty"`
	Remarks     []remark        `json:"remarks"`

	nest *summary.Nest
}

type loopRow struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	Line  int    `json:"line,omitempty"`
	Trips string `json:"trips"`
}

type accessRow struct {
	Text    string `json:"text"`
	IsStore bool   `json:"isStore,omitempty"`
	Line    int    `json:"line,omitempty"`
	// Strides has an entry for each loop, which is empty if that is not around the access.
	Strides []string `json:"strides"`
}

type dependenceRow struct {
	From      string `json:"from"`
	To        string `json:"to"`
	CarriedBy string `json:"carriedBy"`
	Distance  string `json:"distance"`
	IsVague   bool   `json:"isVague,omitempty"`
}

// headline is a nest's row in the overview.
type headline struct {
	File        string  `json:"file,omitempty"`
	Line        int     `json:"line,omitempty"`
	Depth       int     `json:"depth"`
	IsScheduled bool    `json:"isScheduled,omitempty"`
	Gain        float64 `json:"gain,omitempty"`
	// Reason tells why a nest is not scheduled.
	Reason string `json:"reason,omitempty"`
}

func (r *Recorder) newCard(n *summary.Nest) *card {
	c := &card{
		Source: r.sources.excerptOf(n.Locs), Loops: []loopRow{}, Accesses: []accessRow{}, Dependences: []dependenceRow{},
		IsCut: n.IsCut, Assumed: brief(strings.Join(n.Assumed, "; ")), Before: brief(n.Before), After: brief(n.After),
		Steps: n.Steps, Gain: n.Gain, nest: n,
	}
	for _, l := range n.Loops {
		c.Loops = append(c.Loops, loopRow{l.Name, l.Depth, c.Source.lineOf(l.Loc), brief(l.Trips)})
	}
	for _, a := range n.Accesses {
		row := accessRow{brief(a.Text), a.IsStore, c.Source.lineOf(a.Loc), make([]string, len(n.Loops))}
		for _, stride := range a.Strides {
			row.Strides[stride.Loop] = brief(stride.Text)
		}
		c.Accesses = append(c.Accesses, row)
	}
	for _, d := range n.Dependences {
		d.From, d.To = brief(d.From), brief(d.To)
		c.Dependences = append(c.Dependences, dependenceRow(d))
	}
	return c
}

func (c *card) isScheduled() bool { return c.After != "" }

func (c *card) headline() headline {
	h := headline{File: c.Source.File, Line: c.Source.First, IsScheduled: c.isScheduled(), Gain: c.Gain}
	for _, l := range c.Loops {
		h.Depth = max(h.Depth, l.Depth)
	}
	if i := slices.IndexFunc(c.Remarks, func(r remark) bool { return r.isVerdict }); i >= 0 && !h.IsScheduled {
		h.Reason = c.Remarks[i].Message
	}
	return h
}

// explain returns a function's nests, and the remarks that are about none of them. The nests are those that
// the nest optimiser has met, or else the loops that are left. Facts is nil if there is no valid body.
func (r *Recorder) explain(f *ir.Function, facts *scev.Info) (cards []*card, others []remark) {
	h := r.histories[f]
	var remarks []heard
	for _, m := range withoutFallbacks(r.remarks[h.name]) {
		if n, ok := m.Details.(*summary.Nest); ok {
			cards = append(cards, r.newCard(n))
		} else if !h.isRestored || m.isAboutNests { // what the others did has been undone
			remarks = append(remarks, m)
		}
	}
	var end *remains
	if facts != nil {
		end = remainsOf(f, facts.Loops(), r.loopPasses)
	}
	if facts != nil && len(cards) == 0 && !h.isRestored {
		name := func(l *loopinfo.Loop) string { return h.view.Name(l.Header()) }
		for _, l := range facts.Loops().Preorder() {
			if l.Parent() == nil {
				cards = append(cards, r.newCard(summary.OfLoops([]*loopinfo.Loop{l}, facts, name)))
			}
		}
	}
	return cards, deal(stillTrue(remarks, end), cards)
}

// withoutFallbacks drops what the nest optimiser says of the old loops of a scheduled nest. They run only if its guard fails.
func withoutFallbacks(remarks []heard) []heard {
	var kept []heard
	// replacedAt holds the header of the scheduled nest that an old block belongs to.
	replacedAt := map[*ir.Block]*ir.Block{}
	for _, m := range remarks {
		if header := replacedAt[m.Site.Block]; header != nil && header != m.Site.Block && m.isAboutNests {
			continue
		}
		if n, ok := m.Details.(*summary.Nest); ok && n.After != "" {
			for _, b := range n.Blocks {
				replacedAt[b] = m.Site.Block
			}
		}
		kept = append(kept, m)
	}
	return kept
}

// deal gives each remark to the smallest nest that it is about, and returns the rest.
// What other passes missed in a scheduled nest is untrue of the code that now runs.
func deal(remarks []heard, cards []*card) []remark {
	byBlock, byLoc := map[*ir.Block]*card{}, map[*ir.Metadata]*card{}
	largestFirst := func(a, b *card) int { return len(b.nest.Blocks) - len(a.nest.Blocks) }
	for _, c := range slices.SortedStableFunc(slices.Values(cards), largestFirst) {
		for _, b := range c.nest.Blocks {
			byBlock[b] = c
		}
		for _, loc := range c.nest.Locs {
			byLoc[loc] = c
		}
	}
	dealt := map[*card][]heard{}
	for _, m := range remarks {
		c := byBlock[m.Site.Block]
		if c == nil {
			c = byLoc[m.Site.Loc]
		}
		if c == nil || !c.isScheduled() || m.Kind != passmgr.RemarkMissed || m.isAboutNests {
			dealt[c] = append(dealt[c], m)
		}
	}
	for _, c := range cards {
		c.Remarks = present(dealt[c])
	}
	return present(dealt[nil])
}
