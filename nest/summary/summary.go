// Package summary puts what is known of a loop nest into words: its trip counts, the stride of each access,
// its dependences and its schedule. A pass hands a [Nest] to [passmgr.Context.Describe], and opt's -report shows it.
package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// maxRows is how many loops, accesses and dependences of one nest are listed.
const maxRows = 64

// A Nest describes a run of sibling loops. It stays valid when the IR changes.
type Nest struct {
	// Loops has each loop before those in it.
	Loops    []Loop
	Accesses []Access
	// IsCut tells that a list has been cut short.
	IsCut bool

	// Before is the nest as a tree, and is empty if it could not be raised. Then its dependences are not known.
	Before      string
	Dependences []Dependence
	// Assumed is what a guard must check for all this to hold.
	Assumed []string

	// After is the tree that Steps have made, or empty. Gain is the expected speed-up, or 0 if the steps were not priced.
	After string
	Steps []string
	Gain  float64

	// Blocks are those of the loops. They may since have been erased: compare them, but do not follow them.
	Blocks []*ir.Block
	// Locs are the source positions of the loops and their instructions.
	Locs []*ir.Metadata
}

// A Loop is one loop of a nest.
type Loop struct {
	Name string
	// Depth is 1 for the nest's outermost loops.
	Depth int
	Trips string
	Loc   *ir.Metadata
}

// An Access is a load or a store.
type Access struct {
	Text    string
	IsStore bool
	// Strides has an entry for each loop around the access, the outermost first.
	Strides []Stride
	Loc     *ir.Metadata
}

// A Stride is how far an access moves with each trip of a loop.
type Stride struct {
	// Loop is an index of [Nest.Loops].
	Loop int
	// Text counts cells of the access's size, unless it says "bytes". It is [Irregular] if there is no fixed step.
	Text string
}

// Irregular is the stride of an address that depends on data.
const Irregular = "irregular"

// A Dependence is a pair of references that a loop's trips must make in order.
type Dependence struct {
	From, To, CarriedBy string
	// Distance gives the trips between the two along each loop around both.
	Distance string
	// IsVague tells that the pair could not be proved apart.
	IsVague bool
}

// outline returns a summary that tells only where the loops are.
func outline(loops []*loopinfo.Loop) *Nest {
	n, seen := &Nest{}, map[*ir.Metadata]bool{nil: true}
	addLoc := func(loc *ir.Metadata) {
		if !seen[loc] && loc.Line() > 0 {
			seen[loc], n.Locs = true, append(n.Locs, loc)
		}
	}
	for _, outer := range loops {
		for _, l := range outer.Preorder() {
			addLoc(l.Loc())
			for b := range l.OwnBlocks() {
				n.Blocks = append(n.Blocks, b)
				for in := range b.Instrs() {
					if in.Op() != ir.OpPhi { // it may have the position of a declaration far away
						addLoc(in.Loc())
					}
				}
			}
		}
	}
	return n
}

// hasRoom reports whether a list of some length may grow, and else marks the summary as cut.
func (n *Nest) hasRoom(length int) bool {
	n.IsCut = n.IsCut || length >= maxRows
	return length < maxRows
}

// list adds an access, unless one that reads the same is listed.
func (n *Nest) list(a Access) {
	isSame := func(b Access) bool {
		return a.Text == b.Text && a.IsStore == b.IsStore && slices.Equal(a.Strides, b.Strides)
	}
	if !slices.ContainsFunc(n.Accesses, isSame) && n.hasRoom(len(n.Accesses)) {
		n.Accesses = append(n.Accesses, a)
	}
}

// String returns the loops, accesses and dependences, a line each.
func (n *Nest) String() string {
	lines := []string{"facts about the nest:"}
	for _, l := range n.Loops {
		lines = append(lines, fmt.Sprintf("loop %s: %s trips", l.Name, l.Trips))
	}
	for _, a := range n.Accesses {
		verb, strides := "load of", make([]string, len(a.Strides))
		if a.IsStore {
			verb = "store to"
		}
		for i, s := range a.Strides {
			strides[i] = n.Loops[s.Loop].Name + ": " + s.Text
		}
		lines = append(lines, fmt.Sprintf("%s %s: strides (%s)", verb, a.Text, strings.Join(strides, ", ")))
	}
	for _, d := range n.Dependences {
		verb := "carries"
		if d.IsVague {
			verb = "may carry"
		}
		lines = append(lines, fmt.Sprintf("%s %s %s before %s, at distance (%s)",
			d.CarriedBy, verb, d.From, d.To, d.Distance))
	}
	return strings.Join(lines, "\n  ")
}
