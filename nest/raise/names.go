package raise

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/internal/suggest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// nameLoops labels the loops L1, L2, ... in the order of their headers, outer ones first, and names
// each after its counter. A name that is taken gets _2, _3, ...
func (f *Function) nameLoops() {
	loops := f.loops.Preorder()
	taken := map[string]int{}
	for i := range loops {
		taken["L"+strconv.Itoa(i+1)] = 1
	}
	for i, l := range loops {
		label := "L" + strconv.Itoa(i+1)
		name := label
		if counter := counterName(l); counter != "" {
			name = unique(taken, counter)
		}
		f.labels[l.Header()] = [2]string{name, label}
	}
}

// Name returns the name of a loop: that of its counter if there is one, and else its label.
func (f *Function) Name(l *loopinfo.Loop) string { return f.labels[l.Header()][0] }

// Label returns L1, L2, ..., which name the same loops with and without debug information.
func (f *Function) Label(l *loopinfo.Loop) string { return f.labels[l.Header()][1] }

// Loop returns the loop that has a name or a label.
func (f *Function) Loop(name string) (*loopinfo.Loop, error) {
	var names []string
	for _, l := range f.loops.Preorder() {
		if f.Name(l) == name || f.Label(l) == name {
			return l, nil
		}
		names = append(names, f.Name(l))
	}
	if names == nil {
		return nil, errors.New("the function has no loop left")
	}
	return nil, fmt.Errorf("the function has the loops %s, but no loop %s%s",
		strings.Join(names, ", "), name, suggest.Hint(name, names))
}

func counterName(l *loopinfo.Loop) string {
	latch := l.Latch()
	if latch == nil {
		return ""
	}
	// The source's names are better than the IR's.
	var fromIR string
	for phi := range l.Header().Phis() {
		if increments(l, phi) == nil {
			continue
		}
		next := phi.IncomingFor(latch).(*ir.Instr)
		if name := cmp.Or(nest.SourceName(phi), nest.SourceName(next)); name != "" {
			return identifier(name)
		}
		for use := range phi.Uses() {
			if user := use.User(); user.Op().IsCast() && nest.SourceName(user) != "" {
				return identifier(nest.SourceName(user))
			}
		}
		if phi.Name() != "" && fromIR == "" {
			fromIR = identifier(nest.NameOf(phi))
		}
	}
	return fromIR
}

// identifier makes a name that a schedule file can spell.
func identifier(name string) string {
	name = strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return '_'
	}, name)
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

func unique(taken map[string]int, name string) string {
	candidate := name
	for taken[candidate] > 0 {
		taken[name]++
		candidate = name + "_" + strconv.Itoa(taken[name])
	}
	taken[candidate] = 1
	return candidate
}

// nameOf returns a name, unique in the nest, for the parameter or the array that an expression gives.
func (r *raiser) nameOf(e *nest.Expr) string {
	for e.Kind == nest.Apply && len(e.Args) > 0 {
		e = e.Args[0]
	}
	name := "t"
	if e.Kind == nest.Outer {
		name = nameOrField(e.Value)
	} else if e.Origin != nil {
		name = nameOrField(e.Origin)
	}
	return unique(r.names, identifier(name))
}

// nameOrField calls a load without a name of its own after the object and the field that it reads.
func nameOrField(v ir.Value) string {
	name, load := nest.NameOf(v), ir.AsInstr(v, ir.OpLoad)
	if load == nil || name != "t" {
		return name
	}
	object := valuefacts.UnderlyingObject(load.Address())
	if object == load.Address() {
		return nest.NameOf(object) + "_0"
	}
	return nest.NameOf(object) + "_" + strings.Trim(nest.NameOf(load.Address()), "_")
}

func (r *raiser) newScalar(in *ir.Instr) *nest.Scalar {
	return &nest.Scalar{Name: unique(r.names, identifier(nest.NameOf(in))), Type: in.Type()}
}
