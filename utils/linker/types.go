package linker

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// typeMap finds the destination's struct for one of the source. A context gives the second struct
// of a name a numeric suffix, so two are taken as one if they agree in all but that.
type typeMap struct {
	into    *ir.Module
	done    map[*ir.Type]*ir.Type
	structs map[string][]*ir.Type // those of the destination, by their names' stems
}

func stem(name string) string {
	if rest, ok := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "."); ok {
		return rest
	}
	return name
}

func (tm *typeMap) remap(t *ir.Type) *ir.Type {
	switch t.Kind() {
	case ir.TypeArray, ir.TypeStruct, ir.TypeFunc:
	default:
		return t
	}
	if tm.done == nil {
		tm.collect()
	}
	to := tm.done[t]
	if to == nil {
		to = tm.rebuild(t)
		tm.done[t] = to
	}
	return to
}

func (tm *typeMap) rebuild(t *ir.Type) *ir.Type {
	ctx := t.Context()
	members := slices.Clone(t.Fields())
	for i, member := range members {
		members[i] = tm.remap(member)
	}
	switch {
	case t.Kind() == ir.TypeArray:
		return ctx.Array(t.Len(), tm.remap(t.Elem()))
	case t.IsVariadic():
		return ctx.VariadicFunc(tm.remap(t.Result()), members...)
	case t.Kind() == ir.TypeFunc:
		return ctx.Func(tm.remap(t.Result()), members...)
	case !t.IsIdentified() && t.IsPacked():
		return ctx.PackedStruct(members...)
	case !t.IsIdentified():
		return ctx.Struct(members...)
	}
	for _, own := range tm.structs[stem(t.Name())] {
		if t.IsOpaque() || !own.IsOpaque() && own.IsPacked() == t.IsPacked() && slices.Equal(own.Fields(), members) {
			return own
		}
	}
	if slices.Equal(members, t.Fields()) {
		return t
	}
	fresh := ctx.NewStruct(t.Name())
	fresh.SetBody(t.IsPacked(), members...)
	return fresh
}

// collect finds the structs that the destination's globals and instructions use.
func (tm *typeMap) collect() {
	tm.done, tm.structs = map[*ir.Type]*ir.Type{}, map[string][]*ir.Type{}
	for g := range tm.into.Globals() {
		tm.note(g.ValueType())
		f, ok := g.(*ir.Function)
		if !ok {
			continue
		}
		for _, set := range f.Attrs.Params() {
			for _, attr := range set.All() {
				tm.note(attr.Type)
			}
		}
		for in := range f.Instrs() {
			tm.note(in.Type())
			tm.note(in.ElemType())
		}
	}
}

func (tm *typeMap) note(t *ir.Type) {
	if t == nil || !t.IsAggregate() && t.Kind() != ir.TypeFunc || tm.done[t] != nil {
		return
	}
	if tm.done[t] = t; t.IsIdentified() {
		tm.structs[stem(t.Name())] = append(tm.structs[stem(t.Name())], t)
	}
	tm.note(t.Elem())
	for _, member := range t.Fields() {
		tm.note(member)
	}
}
