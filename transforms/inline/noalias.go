package inline

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// rewriteAliasInfo restates for the inlined code what was promised about memory for one call.
func (s *splicer) rewriteAliasInfo() {
	if s.body.hasScopes {
		s.refreshScopes()
	}
	if !s.NoAliasScopes && slices.ContainsFunc(s.callee.Params(), isNoAlias) {
		s.addParameterScopes(s.body.noAlias())
	}
	for kind, node := range s.call.Attachments() {
		switch kind {
		case ir.AccessGroupKind, ir.ParallelAccessKind:
			if s.body.hasAllocas || len(s.allocas) > 0 { // all iterations will share these slots
				continue
			}
			fallthrough
		case "alias.scope", "noalias":
			for _, in := range s.copies {
				if in.Access() != ir.NoAccess {
					s.extendList(in, kind, members(node))
				}
			}
		}
	}
}

// members returns the items of a list. An access group, which is empty and distinct, stands for a list of itself.
func members(list *ir.Metadata) []*ir.Metadata {
	if list.IsDistinct() && len(list.Refs()) == 0 {
		return []*ir.Metadata{list}
	}
	return list.Refs()
}

// maxScopes bounds the lists of scopes. Of those that an access is apart from, any may be left out. Of those that it
// is within, only whole domains may; and what is added never shares a domain with the list.
const maxScopes = 64

func (s *splicer) extendList(in *ir.Instr, kind string, more []*ir.Metadata) {
	list := append(s.chain[:0], members(in.Metadata(kind))...)
	known := len(list)
	if kind == "alias.scope" && known+len(more) > maxScopes {
		return
	}
	for _, item := range more {
		if !slices.Contains(list[:known], item) && (kind != "noalias" || len(list) < maxScopes) {
			list = append(list, item)
		}
	}
	if s.chain = list; len(list) > known {
		in.SetMetadata(kind, s.module.Tuple(list...))
	}
}

// refreshScopes replaces the callee's own scopes, which hold within one call only.
func (s *splicer) refreshScopes() {
	for _, in := range s.copies {
		for kind, list := range in.Attachments() {
			if kind == "alias.scope" || kind == "noalias" {
				in.SetMetadata(kind, s.freshList(list))
			}
		}
		if in.Intrinsic() != ir.IntrinsicScopeDeclaration {
			continue
		}
		if list, ok := in.Operand(0).(ir.MetadataOperand); ok {
			in.SetOperand(0, s.module.Context().MetadataOperand(s.freshList(list.Metadata())))
		}
	}
}

func (s *splicer) freshList(list *ir.Metadata) *ir.Metadata {
	fresh, ok := s.values.LookupMetadata(list)
	if !ok {
		scopes := make([]*ir.Metadata, len(list.Refs()))
		for i, scope := range list.Refs() {
			scopes[i] = s.freshScope(scope, true)
		}
		fresh = s.module.Tuple(scopes...)
		s.values.SetMetadata(list, fresh)
	}
	return fresh
}

// freshScope copies a scope, !{itself, domain, name}, or a domain, !{itself, name}.
func (s *splicer) freshScope(node *ir.Metadata, hasDomain bool) *ir.Metadata {
	fresh, ok := s.values.LookupMetadata(node)
	if ok || len(node.Refs()) == 0 {
		return fresh
	}
	fresh = s.selfReferential(node.Refs()[1:]...)
	if hasDomain && node.Ref(1) != nil {
		fresh.SetRef(1, s.freshScope(node.Ref(1), false))
	}
	s.values.SetMetadata(node, fresh)
	return fresh
}

func (s *splicer) selfReferential(rest ...*ir.Metadata) *ir.Metadata {
	node := s.module.DistinctNode(ir.MetadataTuple, append(make([]*ir.Metadata, 1, 4), rest...), nil)
	node.SetRef(0, node)
	return node
}

func isNoAlias(p *ir.Param) bool {
	return p.Attrs().Has(ir.AttrNoAlias) && !p.Attrs().Has(ir.AttrByVal) && p.HasUses()
}

// paramSet has a bit for each of a function's first 64 noalias parameters.
type paramSet uint64

// noAliasFacts relates a function's memory accesses to its noalias parameters.
type noAliasFacts struct {
	params   []*ir.Param
	useful   paramSet // some access is within the parameter's scope, and another apart from it
	accesses []access // by value ID
}

type access struct {
	within paramSet // if not empty, all that it touches is based on these
	apart  paramSet // nothing that it touches is based on these
}

func findNoAliasFacts(f *ir.Function) *noAliasFacts {
	facts := &noAliasFacts{accesses: make([]access, f.ValueIDLimit())}
	var all, escaped, within, apart paramSet
	for _, p := range f.Params() {
		if isNoAlias(p) && len(facts.params) < 64 {
			bit := paramSet(1) << len(facts.params)
			if facts.params, all = append(facts.params, p), all|bit; alias.Escapes(p) {
				escaped |= bit
			}
		}
	}
	for in := range f.Instrs() {
		o := origins{params: facts.params}
		switch {
		case in.Address() != nil:
			o.add(in.Address())
		case in.Op().IsCall() && in.NumBundles() == 0:
			effects := in.MemoryEffects().With(ir.InaccessibleMemory, ir.NoAccess)
			if effects == 0 {
				continue
			}
			o.other = effects != in.MemoryEffects()
			o.indirect = effects.With(ir.ArgMemory, ir.NoAccess) != 0
			for i := range in.NumArgs() {
				if t := in.Operand(i).Type(); t.Scalar().IsPointer() || t.IsAggregate() {
					o.add(in.Operand(i))
				}
			}
		default:
			continue
		}
		if o.unknown {
			continue
		}
		a := access{apart: all &^ o.based}
		if o.indirect {
			a.apart &^= escaped
		} else if !o.other {
			a.within = o.based
		}
		facts.accesses[in.ID()], within, apart = a, within|a.within, apart|a.apart
	}
	facts.useful = within & apart
	return facts
}

// origins says where the pointers of an access come from.
type origins struct {
	params   []*ir.Param
	based    paramSet
	other    bool // objects that no noalias parameter leads to
	indirect bool // memory or a call, so any pointer that has escaped
	unknown  bool
	seen     []ir.Value
}

const maxOrigins = 16

func (o *origins) add(pointer ir.Value) {
	object := valuefacts.UnderlyingObject(pointer)
	if slices.Contains(o.seen, object) {
		return
	}
	if o.seen = append(o.seen, object); len(o.seen) > maxOrigins || !object.Type().IsPointer() {
		o.unknown = true
		return
	}
	switch object := object.(type) {
	case *ir.Param:
		if i := slices.Index(o.params, object); i >= 0 {
			o.based |= 1 << i
		} else {
			o.other = true
		}
	case ir.Constant:
		o.other = true
	case *ir.Instr:
		o.addInstr(object)
	}
}

func (o *origins) addInstr(in *ir.Instr) {
	switch op := in.Op(); {
	case op == ir.OpAlloca:
		o.other = true
	case op == ir.OpLoad, op == ir.OpIntToPtr:
		o.indirect = true
	case op.IsCall(): // it may hand back an argument
		o.indirect = true
		for i := range in.NumArgs() {
			if in.Operand(i).Type().Scalar().IsPointer() {
				o.add(in.Operand(i))
			}
		}
	case op == ir.OpPhi, op == ir.OpSelect:
		for _, v := range in.Operands() {
			if v.Type().IsPointer() && !o.unknown {
				o.add(v)
			}
		}
	default:
		o.unknown = true
	}
}

// addParameterScopes makes a scope of each noalias parameter.
func (s *splicer) addParameterScopes(facts *noAliasFacts) {
	if facts.useful == 0 {
		return
	}
	m := s.module
	domain := s.selfReferential(m.MetadataString(s.callee.Name()))
	var scopes, picked [64]*ir.Metadata
	for i, p := range facts.params {
		if facts.useful>>i&1 == 0 {
			continue
		}
		name := s.callee.Name() + ": %" + p.Name()
		if p.Name() == "" {
			name = s.callee.Name() + ": argument " + strconv.Itoa(i)
		}
		scopes[i] = s.selfReferential(domain, m.MetadataString(name))
		list := m.Context().MetadataOperand(m.Tuple(scopes[i]))
		s.intrinsic(s.call, m.DeclareIntrinsic(ir.IntrinsicScopeDeclaration), list)
	}
	extend := func(in *ir.Instr, kind string, set paramSet) {
		list := picked[:0]
		for set &= facts.useful; set != 0; set &= set - 1 {
			list = append(list, scopes[bits.TrailingZeros64(uint64(set))])
		}
		if len(list) > 0 {
			s.extendList(in, kind, list)
		}
	}
	for original, in := range s.copies {
		a := facts.accesses[original.ID()]
		if a.within&^facts.useful == 0 { // a part of the list would promise too much
			extend(in, "alias.scope", a.within)
		}
		extend(in, "noalias", a.apart)
	}
}
