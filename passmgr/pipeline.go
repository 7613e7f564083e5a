package passmgr

import (
	"errors"
	"fmt"
	"strings"
)

// Pipeline is a list of passes with their settings, nested and ready to run.
type Pipeline struct{ nodes []*node }

// node is a pass with its settings, or an adaptor with its passes.
type node struct {
	name     string
	level    *level // of the pass, or of the adaptor's children
	step     int
	implicit bool // the user did not write it

	def    *Definition // nil for an adaptor
	params string
	run    any // the level's Func

	prepare, children []*node
}

// item is a pass or an adaptor as the user wrote it, before nesting.
type item struct {
	defs   []*Definition // one for each level at which the name exists; empty for an adaptor
	params string

	name     string
	adaptor  *level
	children []item
}

// NewPipeline builds a pipeline from Go values. It nests them as [Registry.Parse] nests names;
// see also [With] and [Group].
func NewPipeline(options Options, passes ...Pass) (*Pipeline, error) {
	return build(itemsOf(passes), options)
}

func itemsOf(passes []Pass) []item {
	items := make([]item, len(passes))
	for i, p := range passes {
		if d := p.Define(); d.group != nil {
			items[i] = item{name: d.level.name, adaptor: d.level, children: itemsOf(d.group)}
		} else {
			items[i] = item{defs: []*Definition{&d}, params: d.params}
		}
	}
	return items
}

// String returns the pipeline in -passes syntax, with all nesting written out.
func (p *Pipeline) String() string { return listString(p.nodes) }

func listString(nodes []*node) string {
	parts := make([]string, len(nodes))
	for i, n := range nodes {
		parts[i] = n.String()
	}
	return strings.Join(parts, ",")
}

func (n *node) String() string {
	switch {
	case n.def == nil && n.params != "":
		return n.name + "<" + n.params + ">(" + listString(n.children) + ")"
	case n.def == nil:
		return n.name + "(" + listString(n.children) + ")"
	case n.params != "":
		return n.name + "<" + n.params + ">"
	}
	return n.name
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, list := range [...][]*node{n.prepare, n.children} {
		for _, child := range list {
			child.walk(visit)
		}
	}
}

func build(items []item, options Options) (*Pipeline, error) {
	nodes, err := nest(groupLeading(items), moduleLevel, options)
	if err != nil {
		return nil, err
	}
	step := 0
	for _, top := range nodes {
		top.walk(func(n *node) {
			if n.def != nil {
				step++
				n.step = step
			}
		})
	}
	return &Pipeline{nodes}, nil
}

// groupLeading gives a list the level of its first pass, as LLVM does. Where LLVM would then
// refuse a coarser pass, the group ends.
func groupLeading(items []item) []item {
	if len(items) == 0 {
		return nil
	}
	l := items[0].levelIn(moduleLevel)
	if items[0].adaptor != nil {
		l = l.parent
	}
	if l == nil || l == moduleLevel {
		return items
	}
	n := 1
	for n < len(items) && l.holds(items[n].levelIn(l)) {
		n++
	}
	grouped := append([]item{{name: l.name, adaptor: l, children: items[:n]}}, items[n:]...)
	if l.parent == functionLevel {
		return groupLeading(grouped)
	}
	return grouped
}

// defIn picks, of the passes with the item's name, the coarsest that fits a list of level outer.
func (it item) defIn(outer *level) *Definition {
	best := it.defs[0]
	for _, d := range it.defs[1:] {
		if outer.holds(d.level) && (!outer.holds(best.level) || d.level.depth() < best.level.depth()) {
			best = d
		}
	}
	return best
}

func (it item) levelIn(outer *level) *level {
	if it.adaptor != nil {
		return it.adaptor
	}
	return it.defIn(outer).level
}

// nest makes a list of level outer, adding the adaptors that finer passes need.
func nest(items []item, outer *level, options Options) ([]*node, error) {
	var list []*node
	for _, it := range items {
		l := it.levelIn(outer)
		if !outer.holds(l) {
			if it.adaptor != nil {
				return nil, fmt.Errorf("%s(...) cannot stand inside %s(...)", it.name, outer.name)
			}
			return nil, fmt.Errorf("'%s' is a %s pass and cannot run inside %s(...)", it.defIn(outer).name, l.name, outer.name)
		}
		nodes, err := it.nodes(outer, options)
		if err != nil {
			return nil, err
		}
		if l == outer || len(nodes) == 0 {
			list = append(list, nodes...)
			continue
		}
		n := &node{name: it.name, level: l, children: nodes}
		if it.adaptor == nil {
			n.name, n.implicit = l.name, true
		} else {
			n.params = it.params
		}
		if n.prepare, err = nest(itemsOf(l.prepare), functionLevel, options); err != nil {
			return nil, err
		}
		for _, added := range n.prepare {
			added.implicit = true
		}
		if l.parent == functionLevel && outer != functionLevel {
			n = &node{name: functionLevel.name, level: functionLevel, implicit: true, children: []*node{n}}
		}
		if last := len(list) - 1; last >= 0 && list[last].canTakeIn(n) {
			list[last].children = append(list[last].children, n.children...)
		} else {
			list = append(list, n)
		}
	}
	return list, nil
}

// canTakeIn reports whether two function adaptors that the user did not write can be one, which
// saves a sweep over the module and keeps the analyses.
func (n *node) canTakeIn(next *node) bool {
	ok := n.def == nil && n.implicit && next.implicit && n.level == functionLevel && next.level == functionLevel
	next.walk(func(child *node) { ok = ok && (child.def == nil || len(child.def.uses) == 0) })
	return ok
}

func (it item) nodes(outer *level, options Options) ([]*node, error) {
	if it.adaptor != nil {
		return nest(it.children, it.adaptor, options)
	}
	d := it.defIn(outer)
	setup := newSetup(it.params, options)
	run, err := d.instantiate(setup)
	if err == nil {
		err = setup.finish()
	}
	if err == nil && run == nil {
		err = errors.New("its Setup returned no function")
	}
	if err != nil {
		return nil, fmt.Errorf("pass '%s': %w", d.name, err)
	}
	return []*node{{name: d.name, level: d.level, def: d, params: strings.Join(setup.Params.words, ";"), run: run}}, nil
}

func (d *Definition) instantiate(s *Setup) (run any, err error) {
	if d.setup == nil {
		return nil, errors.New("it must have either Run or Setup")
	}
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("its Setup panicked: %v", value)
		}
	}()
	return d.setup(s), nil
}
