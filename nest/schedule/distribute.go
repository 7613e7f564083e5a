package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
)

// maxParts is the most nodes of a body that are told apart.
const maxParts = 64

func (e *editor) distribute(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	l.Body = splitGuards(l.Body)
	if len(l.Body) == 1 {
		return errors.New("its body is one statement or loop")
	}
	if len(l.Body) > maxParts {
		return errors.New("its body has too many statements")
	}
	needs, witness := partNeeds(depend.New(e.n), l)
	groups := groupsInOrder(needs)
	if len(groups) == 1 {
		return witness
	}
	taken := e.names()
	var loops []nest.Node
	for i, group := range groups {
		part := *l
		part.Body, part.Bounds = nil, slices.Clone(l.Bounds)
		for j, node := range l.Body {
			if group&(1<<j) != 0 {
				part.Body = append(part.Body, node)
			}
		}
		if i > 0 {
			e.makeNew(&part, taken)
		}
		loops = append(loops, &part)
	}
	e.n.Replace(l, loops...)
	return nil
}

// splitGuards gives each node under an If on counters and parameters an If of its own.
func splitGuards(nodes []nest.Node) []nest.Node {
	var parts []nest.Node
	for _, node := range nodes {
		guard, ok := node.(*nest.If)
		if !ok || !guard.Cond.IsFixed() {
			parts = append(parts, node)
			continue
		}
		for i, arm := range guard.Lists() {
			for _, inner := range splitGuards(*arm) {
				cond := guard.Cond
				if i > 0 {
					cond = nest.Not(cond)
				}
				parts = append(parts, &nest.If{Cond: cond, Then: []nest.Node{inner}})
			}
		}
	}
	return parts
}

// partNeeds returns for each node of a body the set of those that must not come after it, with the
// reason for one need that points backwards.
func partNeeds(d *depend.Info, l *nest.Loop) (needs []uint64, witness error) {
	around := d.Place(l.Body[0]).Loops
	needs = make([]uint64, len(l.Body))
	for j, later := range l.Body {
		needs[j] |= 1 << j
		for i, earlier := range l.Body {
			if i == j {
				continue
			}
			for dep := range d.Among(d.In(earlier), d.In(later)) {
				var reason error
				if scalar := dep.From.Scalar; scalar != nil && len(d.Scope(scalar)) == len(around) {
					reason = fmt.Errorf("the scalar %s ties its statements together: tile it, and expand that", scalar.Name)
				} else if carried := dep.CarriedBy(l); carried != nil {
					reason = Conflict{carried}
				} else if i > j || dep.Where(depend.Same(around)...) == nil {
					continue
				}
				needs[j] |= 1 << i
				if i > j {
					witness = reason
				}
				break
			}
		}
	}
	return needs, witness
}

// groupsInOrder returns the sets of nodes that need one another, each after those that it needs.
func groupsInOrder(needs []uint64) []uint64 {
	for via := range needs {
		for i := range needs {
			if needs[i]&(1<<via) != 0 {
				needs[i] |= needs[via]
			}
		}
	}
	var groups []uint64
	var done uint64
	for i := 0; i < len(needs); i++ {
		var group uint64
		for j := range needs {
			if needs[j] == needs[i] {
				group |= 1 << j
			}
		}
		if done&group == 0 && needs[i]&^done == group {
			groups, done, i = append(groups, group), done|group, -1
		}
	}
	return groups
}
