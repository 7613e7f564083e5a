package looppass

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// A selection lives in the IR, so that it follows a loop whose header is renamed, replaced or inlined:
// as named metadata of the module, and as a property of each selected loop.
const selectedMark = "loopopt.selected"

// Selected reports whether passes may work on l. That is so for every loop, unless [Select] has chosen some.
// The adaptor asks for its passes; a function pass that works loop by loop asks by itself.
func Selected(l *loopinfo.Loop) bool {
	return !HasSelection(l.Func().Module()) || l.Flag(selectedMark)
}

// HasSelection reports whether [Select] has chosen loops of m.
func HasSelection(m *ir.Module) bool { return m.NamedNodes(selectedMark) != nil }

// HoldsSelected reports whether f may have a loop that is [Selected].
func HoldsSelected(f *ir.Function) bool {
	if !HasSelection(f.Module()) {
		return true
	}
	for b := range f.Blocks() {
		if isMarked(b.Terminator()) {
			return true
		}
	}
	return false
}

func isMarked(latch *ir.Instr) bool {
	return slices.ContainsFunc(latch.Metadata(ir.LoopIDKind).Refs(), func(entry *ir.Metadata) bool {
		return entry.Is(ir.MetadataTuple) && entry.Ref(0).Text() == selectedMark
	})
}

// Select aims loop passes at some loops of m, and at the copies that are made of them, until [Unselect].
// A selector is FILE:LINE, where a loop starts in the source, or FUNCTION:HEADER. Any other block of a loop
// that lies in none of its subloops serves as well as the header. A selector that matches no loop is an error.
func Select(m *ir.Module, selectors ...string) error {
	var all, chosen []*loopinfo.Loop
	loopsOf := map[*ir.Function]*loopinfo.Info{}
	for f := range m.Functions() {
		if !f.IsDeclaration() && loopinfo.MayHaveLoops(f) {
			loopsOf[f] = loopinfo.New(domtree.New(f))
			all = append(all, loopsOf[f].Preorder()...)
		}
	}
	for _, selector := range selectors {
		colon := strings.LastIndexByte(selector, ':')
		if colon <= 0 || colon == len(selector)-1 {
			return fmt.Errorf("'%s' is neither FILE:LINE nor FUNCTION:HEADER", selector)
		}
		where, what, before := selector[:colon], selector[colon+1:], len(chosen)
		for f := range m.Functions() {
			if loops := loopsOf[f]; loops != nil {
				chosen = append(chosen, matching(f, loops, where, what)...)
			}
		}
		if len(chosen) == before {
			return fmt.Errorf("no loop matches '%s': %w", selector, alternatives(all, where))
		}
	}
	for _, l := range chosen {
		l.SetProperty(selectedMark)
	}
	m.AddNamedNodes(selectedMark, m.Tuple())
	return nil
}

// Unselect removes every trace of [Select].
func Unselect(m *ir.Module) {
	m.Named = slices.DeleteFunc(m.Named, func(n *ir.NamedMetadata) bool { return n.Name == selectedMark })
	unmarked := map[*ir.Metadata]*ir.Metadata{} // the latches of a loop share one ID
	for f := range m.Functions() {
		for b := range f.Blocks() {
			latch := b.Terminator()
			if latch == nil || !isMarked(latch) {
				continue
			}
			id := latch.Metadata(ir.LoopIDKind)
			if unmarked[id] == nil {
				unmarked[id] = loopinfo.NewID(m, id, selectedMark)
			}
			latch.SetMetadata(ir.LoopIDKind, unmarked[id])
		}
	}
}

func isNamed(f *ir.Function, name string) bool { return f.Name() == strings.TrimPrefix(name, "@") }

// isInFile reports whether one of the two paths ends with the other, folder for folder.
func isInFile(l *loopinfo.Loop, file string) bool {
	if l.Loc() == nil {
		return false
	}
	own, given := path.Clean("/"+filepath.ToSlash(l.Loc().Filename())), path.Clean("/"+filepath.ToSlash(file))
	return strings.HasSuffix(own, given) || strings.HasSuffix(given, own)
}

// label returns the name or number of a block, without the percent sign.
func label(b *ir.Block, numbers *ir.LocalNames) string {
	return cmp.Or(b.Name(), strings.TrimPrefix(numbers.Of(b), "%"))
}

// matching returns the loops of a function that one selector names.
func matching(f *ir.Function, loops *loopinfo.Info, where, what string) (found []*loopinfo.Loop) {
	for _, l := range loops.Preorder() {
		if isInFile(l, where) && strconv.Itoa(l.Site().Position().Line) == what {
			found = append(found, l)
		}
	}
	if !isNamed(f, where) {
		return found
	}
	numbers := ir.NewLocalNames(f)
	for b := range f.Blocks() {
		if l := loops.LoopOf(b); l != nil && label(b, numbers) == strings.TrimPrefix(what, "%") {
			found = append(found, l)
		}
	}
	return found
}

// alternatives says which loops there are in a function or a file, or else in the module.
func alternatives(all []*loopinfo.Loop, where string) error {
	const most = 12
	near := slices.DeleteFunc(slices.Clone(all), func(l *loopinfo.Loop) bool {
		return !isNamed(l.Func(), where) && !isInFile(l, where)
	})
	if len(near) == 0 {
		near = all
	}
	if len(near) == 0 {
		return errors.New("the module has no loops")
	}
	var names []string
	for _, l := range near[:min(most, len(near))] {
		name := fmt.Sprintf("%.200s:%s", l.Func().Name(), label(l.Header(), ir.NewLocalNames(l.Func())))
		if at := l.Site().Position(); l.Loc() != nil {
			name += fmt.Sprintf(" (%s:%d)", at.File, at.Line)
		}
		names = append(names, name)
	}
	if len(near) > most {
		names = append(names, fmt.Sprintf("and %d more", len(near)-most))
	}
	if !slices.ContainsFunc(all, func(l *loopinfo.Loop) bool { return l.Loc() != nil }) {
		return fmt.Errorf("there are %s; FILE:LINE needs an input compiled with -g", strings.Join(names, ", "))
	}
	return fmt.Errorf("there are %s", strings.Join(names, ", "))
}
