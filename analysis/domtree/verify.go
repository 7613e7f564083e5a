package domtree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// Verify compares the tree, and the frontier if it is cached, with those computed afresh, and describes
// the first difference.
func (t *Tree) Verify() error {
	fresh := New(t.fn)
	for _, n := range t.nodes {
		if n.block != nil && n.block.IsErased() {
			return fmt.Errorf("the erased block '%s' is still in the dominator tree", n.block.Name())
		}
	}
	for b := range t.fn.Blocks() {
		if got, want := t.IDom(b), fresh.IDom(b); got != want {
			return fmt.Errorf("the immediate dominator of %s is recorded as %s, but is %s", t.describe(b), t.describe(got), t.describe(want))
		}
	}
	if err := t.verifyTour(); err != nil || t.frontier == nil {
		return err
	}
	for b := range t.fn.Blocks() {
		if got, want := t.frontier.Of(b), fresh.Frontier().Of(b); !slices.Equal(got, want) {
			return fmt.Errorf("the dominance frontier of %s is recorded as {%s}, but is {%s}", t.describe(b), t.describe(got...), t.describe(want...))
		}
	}
	return nil
}

// verifyTour checks that the tour, which answers the queries, agrees with the parents.
func (t *Tree) verifyTour() error {
	if t.root == none {
		return nil
	}
	open := none
	for at := enter(t.root); at != none; at = t.tour[at].next {
		v, next := owner(at), t.tour[at].next
		switch {
		case next != none && (t.tour[next].label <= t.tour[at].label || t.tour[next].prev != at):
			return errors.New("the dominator tree's labels are out of order")
		case at == enter(v) && t.has(v) && t.nodes[v].parent == open:
			open = v
		case at == leave(v) && v == open:
			open = t.nodes[v].parent
		default:
			return errors.New("the dominator tree's labels do not match its shape")
		}
	}
	return nil
}

func (t *Tree) describe(blocks ...*ir.Block) string {
	names, texts := ir.NewLocalNames(t.fn), make([]string, len(blocks))
	for i, b := range blocks {
		if texts[i] = "none"; b != nil {
			texts[i] = names.Of(b)
		}
	}
	return strings.Join(texts, ", ")
}
