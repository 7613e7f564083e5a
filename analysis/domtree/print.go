package domtree

import (
	"bufio"
	"fmt"
	"io"

	"github.com/loopopt/loopopt/ir"
)

// Deeper levels are not indented further, or the text for a long chain would be quadratic.
const maxIndentedLevel = 256

// Print writes the tree in the shape of LLVM's print<domtree>. Each line has the level counted from 1,
// the block, its numbers on entering and leaving in a walk of the tree, and the level counted from 0.
func (t *Tree) Print(w io.Writer) error {
	left, step := make([]int, len(t.nodes)), 0
	for b, entering := range t.Walk(t.Root()) {
		if !entering {
			left[b.ID()] = step
		}
		step++
	}
	out, names := bufio.NewWriter(w), ir.NewLocalNames(t.fn)
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format, args...) } // Flush reports errors
	printf("DominatorTree for function: %s\n", t.fn.Name())
	printf("=============================--------------------------------\nInorder Dominator Tree: \n")
	level, step := 0, 0
	for b, entering := range t.Walk(t.Root()) {
		if entering {
			level++
			printf("%*s[%d] %s {%d,%d} [%d]\n", 2*min(level, maxIndentedLevel), "", level, names.Of(b), step, left[b.ID()], level-1)
		} else {
			level--
		}
		step++
	}
	if t.root != none {
		printf("Roots: %s \n", names.Of(t.Root()))
	}
	return out.Flush()
}

// Print writes the frontier in the shape of LLVM's print<domfrontier>, in the order of the function.
func (f *Frontier) Print(w io.Writer) error {
	out, names := bufio.NewWriter(w), ir.NewLocalNames(f.t.fn)
	line := fmt.Appendf(nil, "DominanceFrontier for function: %s\n", f.t.fn.Name())
	_, _ = out.Write(line) // Flush reports errors
	for b := range f.t.fn.Blocks() {
		if !f.t.Reachable(b) {
			continue
		}
		line = append(names.Append(append(line[:0], "  DomFrontier for BB "...), b), " is:\t"...)
		for _, member := range f.Of(b) {
			line = names.Append(append(line, ' '), member)
		}
		_, _ = out.Write(append(line, '\n'))
	}
	return out.Flush()
}
