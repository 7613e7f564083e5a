package text

import (
	"slices"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// moduleNumbers holds the order and the numbers of all that a module's text defines apart from
// its globals. They are LLVM's, which numbers things as a walk over the module meets them.
type moduleNumbers struct {
	structs       []*ir.Type
	structNumbers map[*ir.Type]int // of those without a name
	globalNumbers map[ir.Global]int
	comdats       []*ir.Comdat
	groups        []*ir.AttrSet
	groupSlots    []int32 // by ID: the number plus one
	nodes         []*ir.Metadata
	nodeSlots     []int32 // likewise

	pending         []*ir.Metadata
	typesInMetadata bool // some node wraps a constant that may mention a struct
}

func numberModule(m *ir.Module, batches [][]*ir.Function, jobs int) *moduleNumbers {
	n := &moduleNumbers{
		groupSlots: make([]int32, m.Context().AttrSetIDLimit()),
		nodeSlots:  make([]int32, m.MetadataIDLimit()),
		nodes:      make([]*ir.Metadata, 0, m.MetadataIDLimit()),
	}
	// A worker takes its parts in ascending order, so it need not report anything twice.
	parts := make([]mentions, 1+len(batches))
	surveys := make([]*survey, parallel.Workers(jobs))
	parallel.For(jobs, len(parts), func(worker, i int) {
		if surveys[worker] == nil {
			surveys[worker] = newSurvey(m)
		}
		s := surveys[worker]
		if i == 0 {
			s.globals()
			n.globalNumbers, n.comdats = numberGlobals(m), listComdats(m)
			for _, md := range s.nodes { // these come first, and lead to much of the debug info
				n.addNode(md)
			}
		} else {
			s.functions(batches[i-1])
		}
		parts[i], s.mentions = s.mentions, mentions{nodes: s.nodes[:0]}
		parts[i].nodes = slices.Clone(parts[i].nodes)
	})

	var types []*ir.Type
	for _, part := range parts {
		types = append(types, part.types...)
		for _, md := range part.nodes {
			n.addNode(md)
		}
	}
	n.addGroups(m, parts)
	if n.typesInMetadata {
		types = surveyTypesWithMetadata(m, batches, n.nodes)
	}
	n.addStructs(m, types)
	return n
}

func numberGlobals(m *ir.Module) map[ir.Global]int {
	numbers := map[ir.Global]int{}
	for g := range m.Globals() {
		if g.Name() == "" {
			numbers[g] = len(numbers)
		}
	}
	return numbers
}

func listComdats(m *ir.Module) (comdats []*ir.Comdat) {
	seen := map[*ir.Comdat]bool{nil: true}
	add := func(c *ir.Comdat) {
		if !seen[c] {
			seen[c], comdats = true, append(comdats, c)
		}
	}
	for f := range m.Functions() {
		add(f.Comdat)
	}
	for v := range m.Variables() {
		add(v.Comdat)
	}
	return comdats
}

func (n *moduleNumbers) addGroups(m *ir.Module, parts []mentions) {
	add := func(set *ir.AttrSet) {
		if set != nil && n.groupSlots[set.ID()] == 0 {
			n.groups = append(n.groups, set)
			n.groupSlots[set.ID()] = int32(len(n.groups))
		}
	}
	for v := range m.Variables() {
		add(v.Attrs)
	}
	for f := range m.Functions() {
		add(f.Attrs.Fn())
	}
	for _, part := range parts {
		for _, set := range part.callAttrs {
			add(set)
		}
	}
}

// addNode numbers the nodes that root leads to, in preorder.
func (n *moduleNumbers) addNode(root *ir.Metadata) {
	stack := append(n.pending, root)
	for len(stack) > 0 {
		md := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.nodeSlots[md.ID()] != 0 {
			continue
		}
		n.nodes = append(n.nodes, md)
		n.nodeSlots[md.ID()] = int32(len(n.nodes))
		for _, ref := range slices.Backward(md.Refs()) {
			switch {
			case isNumbered(ref):
				if n.nodeSlots[ref.ID()] == 0 {
					stack = append(stack, ref)
				}
			case ref.Is(ir.MetadataValue):
				c, ok := ref.Value().(*ir.Const)
				n.typesInMetadata = n.typesInMetadata || ok && (mayHoldStruct(c.Type()) || len(c.Operands()) > 0)
			}
		}
	}
	n.pending = stack
}

// isNumbered reports whether metadata is defined on a line of its own rather than where it is used.
func isNumbered(md *ir.Metadata) bool { return md.IsNode() && md.Kind() != ir.DIExpression }

func mayHoldStruct(t *ir.Type) bool {
	return t != nil && t.Kind() >= ir.TypeArray && t.Kind() != ir.TypeVector
}

// addStructs lists the identified structs within the types: first those without a name.
func (n *moduleNumbers) addStructs(m *ir.Module, types []*ir.Type) {
	n.structNumbers = map[*ir.Type]int{}
	seen := newIDSet(m.Context().TypeIDLimit())
	var named, stack []*ir.Type
	push := func(t *ir.Type) {
		if t != nil && seen.add(t.ID()) {
			stack = append(stack, t)
		}
	}
	for _, root := range types {
		for push(root); len(stack) > 0; {
			t := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if t.IsIdentified() && t.Name() != "" {
				named = append(named, t)
			} else if t.IsIdentified() {
				n.structNumbers[t] = len(n.structs)
				n.structs = append(n.structs, t)
			}
			for _, member := range slices.Backward(t.Fields()) {
				push(member)
			}
			push(t.Elem())
		}
	}
	n.structs = append(n.structs, named...)
}

// excerptNumbers numbers things in the order in which excerpts mention them.
type excerptNumbers struct {
	structs map[*ir.Type]int
	groups  map[*ir.AttrSet]int
	nodes   map[*ir.Metadata]int
	globals map[ir.Global]int
}

func numberOnSight[T comparable](numbers *map[T]int, item T) int {
	number, ok := (*numbers)[item]
	if !ok {
		if *numbers == nil {
			*numbers = map[T]int{}
		}
		number = len(*numbers)
		(*numbers)[item] = number
	}
	return number
}

func (p *printer) structNumber(t *ir.Type) int {
	if p.excerpt != nil {
		return numberOnSight(&p.excerpt.structs, t)
	}
	return p.numbers.structNumbers[t]
}

func (p *printer) groupNumber(set *ir.AttrSet) int {
	if p.excerpt != nil {
		return numberOnSight(&p.excerpt.groups, set)
	}
	return int(p.numbers.groupSlots[set.ID()]) - 1
}

func (p *printer) nodeNumber(md *ir.Metadata) int {
	if p.excerpt != nil {
		return numberOnSight(&p.excerpt.nodes, md)
	}
	return int(p.numbers.nodeSlots[md.ID()]) - 1
}

func (p *printer) globalNumber(g ir.Global) (number int, ok bool) {
	if p.excerpt == nil {
		number, ok = p.numbers.globalNumbers[g]
		return number, ok
	}
	if p.excerpt.globals == nil {
		p.excerpt.globals = numberGlobals(g.Module())
	}
	number, ok = p.excerpt.globals[g]
	return number, ok
}

// idSet is a set of dense IDs.
type idSet []uint64

func newIDSet(limit int) idSet { return make(idSet, limit/64+1) }

// add reports whether the ID is new.
func (s idSet) add(id int) bool {
	word, bit := &s[id>>6], uint64(1)<<(id&63)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}
