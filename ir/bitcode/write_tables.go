package bitcode

import (
	"slices"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// numbering numbers items from 1, in the order in which they are added. 0 stands for any other.
type numbering[T comparable] struct {
	items   []T
	numbers map[T]uint64
}

// add reports whether the item is new.
func (n *numbering[T]) add(item T) bool {
	if n.numbers[item] != 0 {
		return false
	}
	if n.numbers == nil {
		n.numbers = map[T]uint64{}
	}
	n.items = append(n.items, item)
	n.numbers[item] = uint64(len(n.items))
	return true
}

// addSet adds an item unless it is the zero value.
func (n *numbering[T]) addSet(item T) bool {
	var unset T
	return item != unset && n.add(item)
}

func (n *numbering[T]) addAll(items []T) {
	for _, item := range items {
		n.add(item)
	}
}

// The order of metadata in a file. With distinct nodes ahead of uniqued ones, and those after their
// operands, LLVM's reader needs the fewest temporary nodes.
const (
	orderStrings = iota
	orderValues
	orderDistinct
	orderUniqued
	orders
)

// tables numbers all that function bodies share. Workers only read it.
type tables struct {
	module *ir.Module

	types       []*ir.Type
	typeNumbers []uint32 // by ID: the position plus one

	attrLists  numbering[*ir.AttrList]
	attrGroups numbering[attrGroup]
	comdats    numbering[*ir.Comdat]

	sections, collectors, kinds, bundleTags, syncScopes numbering[string]

	globals      []ir.Global
	globalIDs    map[*ir.GlobalProps]uint64
	constants    numbering[*ir.Const]            // their IDs follow those of the globals
	blockNumbers map[*ir.Block]uint64            // in the functions whose blocks have their address taken
	addressUsers map[*ir.Function][]*ir.Function // the other functions that use those addresses

	metadata      [orders][]*ir.Metadata
	metadataSlots []uint32 // by ID: the position plus one, times orders, plus the order; or slotOpen
	firstMetadata [orders + 1]uint64
	path          []metadataStep
}

func numberModule(m *ir.Module, batches [][]*ir.Function, jobs int) *tables {
	t := &tables{
		module: m, metadataSlots: make([]uint32, m.MetadataIDLimit()), blockNumbers: map[*ir.Block]uint64{},
		addressUsers: map[*ir.Function][]*ir.Function{},
	}
	t.metadata[orderUniqued] = make([]*ir.Metadata, 0, m.MetadataIDLimit()/2)
	t.syncScopes.addAll([]string{"singlethread", ""})
	parts := make([]mentions, len(batches))
	surveys := make([]*survey, parallel.Workers(jobs))
	parallel.For(jobs, 1+len(batches), func(worker, i int) {
		if i == 0 {
			t.addGlobals()
			return
		}
		if surveys[worker] == nil {
			surveys[worker] = newSurvey(m)
		}
		s := surveys[worker]
		for _, f := range batches[i-1] {
			s.function(f)
		}
		parts[i-1], s.mentions = s.mentions, mentions{}
	})
	for _, part := range parts {
		t.addMentions(part)
	}
	for order, class := range t.metadata {
		t.firstMetadata[order+1] = t.firstMetadata[order] + uint64(len(class))
	}
	return t
}

func (t *tables) addMentions(part mentions) {
	for _, typ := range part.types {
		t.addType(typ)
	}
	for _, list := range part.attrLists {
		t.addAttrs(list)
	}
	for _, md := range part.metadata {
		t.addMetadata(md)
	}
	for _, use := range part.addresses {
		t.addBlocks(use.owner)
		if users := t.addressUsers[use.owner]; use.user != use.owner && (users == nil || users[len(users)-1] != use.user) {
			t.addressUsers[use.owner] = append(users, use.user)
		}
	}
	t.kinds.addAll(part.kinds)
	t.bundleTags.addAll(part.bundleTags)
	t.syncScopes.addAll(part.syncScopes)
}

func appendGlobals[T ir.Global](globals []ir.Global, more func(func(T) bool)) []ir.Global {
	for g := range more {
		globals = append(globals, g)
	}
	return globals
}

func (t *tables) addGlobals() {
	m := t.module
	t.globals = appendGlobals(appendGlobals(nil, m.Variables()), m.Functions())
	t.globals = appendGlobals(appendGlobals(t.globals, m.Aliases()), m.IFuncs())
	t.globalIDs = make(map[*ir.GlobalProps]uint64, len(t.globals))
	for id, g := range t.globals {
		t.globalIDs[g.Props()] = uint64(id)
		t.addGlobal(g)
	}
	for _, named := range m.Named {
		for _, md := range named.Nodes {
			t.addMetadata(md)
		}
	}
}

func (t *tables) addGlobal(g ir.Global) {
	t.addType(g.ValueType())
	t.addType(g.Type())
	t.comdats.addSet(g.Props().Comdat)
	t.sections.addSet(g.Props().Section)
	switch g := g.(type) {
	case *ir.Variable:
		t.addConstant(g.Init)
		t.addAttrs(variableAttrs(g))
	case *ir.Function:
		t.addConstant(g.Personality)
		t.addConstant(g.Prefix)
		t.addConstant(g.Prologue)
		t.addAttrs(g.Attrs)
		t.collectors.addSet(g.GC)
	case *ir.Alias:
		t.addConstant(g.Aliasee)
	case *ir.IFunc:
		t.addConstant(g.Resolver)
	}
	for kind, md := range g.Attachments() {
		if t.addMetadata(md); !hasBody(g) { // kinds go in the order of the text, which decides how LLVM prints them
			t.kinds.add(kind)
		}
	}
}

func hasBody(g ir.Global) bool {
	f, ok := g.(*ir.Function)
	return ok && !f.IsDeclaration()
}

func variableAttrs(v *ir.Variable) *ir.AttrList { return v.Context().AttrList(v.Attrs, nil) }

// addType numbers a type after its parts.
func (t *tables) addType(root *ir.Type) {
	isNew := func(typ *ir.Type) bool {
		t.typeNumbers = reach(t.typeNumbers, typ.ID())
		return t.typeNumbers[typ.ID()] == 0
	}
	if !isNew(root) {
		return
	}
	type step struct {
		typ  *ir.Type
		done bool // its parts are
	}
	const open = 1<<32 - 1
	for stack := append(make([]step, 0, 16), step{typ: root}); len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case top.done:
			t.types = append(t.types, top.typ)
			t.typeNumbers[top.typ.ID()] = uint32(len(t.types))
		case isNew(top.typ):
			t.typeNumbers[top.typ.ID()], stack = open, append(stack, step{top.typ, true})
			for _, member := range slices.Backward(top.typ.Fields()) {
				stack = append(stack, step{typ: member})
			}
			if elem := top.typ.Elem(); elem != nil {
				stack = append(stack, step{typ: elem})
			}
		}
	}
}

func (t *tables) typeID(typ *ir.Type) uint64 { return uint64(t.typeNumbers[typ.ID()] - 1) }

// groupsOf returns the sets of a list that are not empty.
func groupsOf(list *ir.AttrList, groups []attrGroup) []attrGroup {
	groups = append(groups, attrGroup{attrOnFunction, list.Fn()}, attrGroup{0, list.Ret()})
	for i, set := range list.Params() {
		groups = append(groups, attrGroup{uint32(i + 1), set})
	}
	return slices.DeleteFunc(groups, func(g attrGroup) bool { return g.set == nil })
}

func (t *tables) addAttrs(list *ir.AttrList) {
	if !t.attrLists.addSet(list) {
		return
	}
	for _, group := range groupsOf(list, make([]attrGroup, 0, 16)) {
		if !t.attrGroups.add(group) {
			continue
		}
		for _, attr := range group.set.All() {
			if attr.Type != nil {
				t.addType(attr.Type)
			}
		}
	}
}

// addConstant numbers a constant after its parts. Globals and nil need no number.
func (t *tables) addConstant(v ir.Constant) {
	c, ok := v.(*ir.Const)
	if !ok || t.constants.numbers[c] != 0 {
		return
	}
	stored := storable(c)
	for _, part := range partsOf(stored) {
		t.addConstant(part)
	}
	if t.addType(c.Type()); c.Op() == ir.OpGEP {
		t.addType(c.Expr().ElemType)
	}
	if b := stored.Block(); b != nil {
		t.addBlocks(b.Func())
	}
	t.constants.add(c)
}

func (t *tables) addBlocks(f *ir.Function) {
	if _, known := t.blockNumbers[f.Entry()]; known {
		return
	}
	var number uint64
	for b := range f.Blocks() {
		t.blockNumbers[b] = number
		number++
	}
}

func (t *tables) valueCount() uint64 { return uint64(len(t.globals) + len(t.constants.items)) }

// sharedID returns the ID of a global or of a constant of the module.
func (t *tables) sharedID(v ir.Constant) uint64 {
	if c, ok := v.(*ir.Const); ok {
		return uint64(len(t.globals)) + t.constants.numbers[c] - 1
	}
	g := v.(ir.Global)
	id, listed := t.globalIDs[g.Props()]
	if !listed {
		refuse("@%s is used but is not in the module", g.Name())
	}
	return id
}

type metadataStep struct {
	md   *ir.Metadata
	refs []*ir.Metadata // those yet to be visited
}

// slotOpen marks a uniqued node whose operands are being numbered.
const slotOpen = 1

var enumeratorName = ir.DIEnumerator.FieldByName("name").Index

// addMetadata numbers all that root leads to.
func (t *tables) addMetadata(root *ir.Metadata) {
	next := len(t.metadata[orderDistinct])
	t.addUniqued([]*ir.Metadata{root})
	for ; next < len(t.metadata[orderDistinct]); next++ {
		t.addUniqued(t.metadata[orderDistinct][next].Refs())
	}
}

// addUniqued numbers all that refs lead to, short of the operands of distinct nodes.
func (t *tables) addUniqued(refs []*ir.Metadata) {
	var current *ir.Metadata
	for {
		for len(refs) > 0 {
			md := refs[0]
			switch refs = refs[1:]; {
			case md == nil || t.metadataSlots[md.ID()] != 0:
			case md.Kind() == ir.MetadataString:
				t.place(md, orderStrings)
			case md.Kind() == ir.MetadataValue:
				t.addConstant(md.Value())
				t.place(md, orderValues)
			case md.IsDistinct():
				t.place(md, orderDistinct)
			default:
				t.metadataSlots[md.ID()], t.path = slotOpen, append(t.path, metadataStep{current, refs})
				if current, refs = md, md.Refs(); md.Kind() == ir.DIEnumerator { // its value is part of its record
					refs = refs[enumeratorName : enumeratorName+1]
				}
			}
		}
		if current == nil {
			return
		}
		t.place(current, orderUniqued)
		last := t.path[len(t.path)-1]
		current, refs, t.path = last.md, last.refs, t.path[:len(t.path)-1]
	}
}

func (t *tables) place(md *ir.Metadata, order uint32) {
	t.metadata[order] = append(t.metadata[order], md)
	t.metadataSlots[md.ID()] = uint32(len(t.metadata[order]))*orders + order
}

// ref returns the ID of metadata plus one, and 0 for nil.
func (t *tables) ref(md *ir.Metadata) uint64 {
	if md == nil {
		return 0
	}
	slot := t.metadataSlots[md.ID()]
	return t.firstMetadata[slot%orders] + uint64(slot/orders)
}

func (t *tables) metadataID(md *ir.Metadata) uint64 { return t.ref(md) - 1 }
