package ir_test

import (
	"iter"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopopt/loopopt/ir"
)

func globalNames(m *ir.Module) (names []string) {
	for g := range m.Globals() {
		names = append(names, g.Name())
	}
	return names
}

func TestNamesOfGlobalsStayUnique(t *testing.T) {
	m := function("declare void @f()\n@v = global i8 0").Module()
	f := m.Func("f")
	twin := m.AddFunction("f", f.Signature())
	assert.Equal(t, "f.1", twin.Name())

	m.Remove(f)
	assert.Nil(t, m.Lookup("f"))
	twin.SetName("f")
	assert.Same(t, twin, m.Func("f"))
	assert.Nil(t, m.Lookup("f.1"))

	m.Add(f)
	assert.Equal(t, []string{"v", "f", "f.2"}, globalNames(m))
	assert.Nil(t, m.Declare("v", f.Signature(), nil))
}

func TestDeclarationsDoNotDependOnWhoAsksFirst(t *testing.T) {
	f := function("declare void @f()")
	var group sync.WaitGroup
	for _, name := range []string{"c", "a", "f", "b", "a", "c"} {
		group.Go(func() { assert.Equal(t, name, f.Module().Declare(name, f.Signature(), nil).Name()) })
	}
	group.Wait()
	assert.Equal(t, []string{"f", "a", "b", "c"}, globalNames(f.Module()))
}

func TestGlobalsCanBeRemovedInALoop(t *testing.T) {
	m := function("declare void @f() declare void @g() declare void @h() declare void @kept()").Module()
	for f := range m.Functions() {
		if f.Name() != "kept" {
			m.Remove(f)
		}
	}
	assert.Equal(t, []string{"kept"}, globalNames(m))
}

func listAttachments(attachments iter.Seq2[string, *ir.Metadata]) (list []string) {
	for kind, node := range attachments {
		list = append(list, kind+"="+node.Ref(0).Text())
	}
	return list
}

func TestAttachmentsKeepLLVMsOrder(t *testing.T) {
	f := function("define void @f() {\n ret void\n}")
	node := func(text string) *ir.Metadata { return f.Module().Tuple(f.Module().MetadataString(text)) }
	ret := f.Entry().First()
	for _, pair := range [][2]string{{"own", "1"}, {"type", "2"}, {"prof", "3"}, {"type", "4"}} {
		f.AddMetadata(pair[0], node(pair[1]))
		ret.SetMetadata(pair[0], node(pair[1]))
	}
	assert.Equal(t, []string{"prof=3", "type=2", "type=4", "own=1"}, listAttachments(f.Attachments()))
	assert.Equal(t, []string{"prof=3", "type=4", "own=1"}, listAttachments(ret.Attachments()))

	f.SetMetadata("type", node("5"))
	assert.Equal(t, []string{"prof=3", "type=5", "own=1"}, listAttachments(f.Attachments()))
	for kind := range f.Attachments() {
		f.SetMetadata(kind, nil)
	}
	assert.False(t, f.HasAttachments())
}

func TestDraftsMergeEqualNodesAndKeepCycles(t *testing.T) {
	m := ir.NewModule(ir.NewContext(), "")
	leaf := m.Tuple()
	draft := m.NewMetadataDraft()
	outer, inner, a, b, self := draft.New(), draft.New(), draft.New(), draft.New(), draft.New()
	for node, refs := range map[*ir.Metadata][]*ir.Metadata{outer: {inner}, inner: nil, a: {b, inner}, b: {a}, self: {self}} {
		draft.Define(node, ir.MetadataTuple, false, refs, nil)
	}
	wrapped := m.Tuple(leaf)
	replaced := m.CommitMetadata(2, draft)
	assert.Len(t, replaced, 2)
	assert.Same(t, wrapped, replaced[outer])
	assert.Same(t, a, m.Tuple(b, leaf))
	assert.True(t, self.IsDistinct())
	assert.Panics(t, func() { a.SetRef(0, nil) })
}
