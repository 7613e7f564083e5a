package text

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// mentions is what a stretch of a module refers to, in the order in which LLVM comes across it.
type mentions struct {
	types     []*ir.Type
	callAttrs []*ir.AttrSet
	nodes     []*ir.Metadata
}

// survey gathers mentions, each only once.
type survey struct {
	mentions
	module *ir.Module

	seenTypes, seenGroups, seenAttrs, seenNodes idSet
	seenConsts                                  map[*ir.Const]bool
	searched                                    idSet // the nodes searched for types; nil unless that is wanted
}

func newSurvey(m *ir.Module) *survey {
	sets := m.Context().AttrSetIDLimit()
	return &survey{
		module: m, seenTypes: newIDSet(m.Context().TypeIDLimit()), seenGroups: newIDSet(sets),
		seenAttrs: newIDSet(sets), seenNodes: newIDSet(m.MetadataIDLimit()), seenConsts: map[*ir.Const]bool{},
	}
}

// surveyTypesWithMetadata lists a module's types, also those that constants in metadata mention.
// Few modules have any, so the usual survey does not look.
func surveyTypesWithMetadata(m *ir.Module, batches [][]*ir.Function, allNodes []*ir.Metadata) []*ir.Type {
	s := newSurvey(m)
	s.searched = newIDSet(m.MetadataIDLimit())
	s.globals()
	for _, batch := range batches {
		s.functions(batch)
	}
	for _, named := range m.Named {
		for _, md := range named.Nodes {
			s.searchNode(md)
		}
	}
	for _, md := range allNodes {
		s.searchNode(md)
	}
	return s.types
}

func (s *survey) globals() {
	for v := range s.module.Variables() {
		s.typ(v.ValueType())
		s.value(v.Init)
		s.attachments(v)
	}
	for a := range s.module.Aliases() {
		s.typ(a.ValueType())
		s.value(a.Aliasee)
	}
	for i := range s.module.IFuncs() {
		s.typ(i.ValueType())
		s.attachments(i)
	}
	for _, named := range s.module.Named {
		for _, md := range named.Nodes {
			s.node(md)
		}
	}
}

func (s *survey) attachments(g ir.Global) {
	if !g.HasAttachments() {
		return
	}
	for _, md := range g.Attachments() {
		s.node(md)
	}
}

func (s *survey) functions(batch []*ir.Function) {
	for _, f := range batch {
		s.typ(f.Signature())
		s.attrList(f.Attrs)
		s.value(f.Personality)
		s.value(f.Prefix)
		s.value(f.Prologue)
		s.attachments(f)
		for b := f.Entry(); b != nil; b = b.Next() {
			for in := b.First(); in != nil; in = in.Next() {
				s.instr(in)
			}
		}
	}
}

func (s *survey) instr(in *ir.Instr) {
	if in.HasDebugRecords() {
		s.recordNodes(in)
	}
	s.typ(in.Type())
	for i := range in.NumOperands() {
		if v := in.Operand(i); !isInstr(v) {
			s.value(v)
		}
	}
	if !in.Op().IsCall() {
		s.typ(in.ElemType())
	} else if attrs := in.Attrs(); attrs != nil {
		s.attrList(attrs)
		if set := attrs.Fn(); set != nil && s.seenGroups.add(set.ID()) {
			s.callAttrs = append(s.callAttrs, set)
		}
	}
	s.node(in.Loc())
	if in.HasAttachments() {
		for _, md := range in.Attachments() {
			s.node(md)
			s.searchNode(md)
		}
	}
	for r := range in.DebugRecords() {
		for i := range r.NumOperands() {
			s.value(r.Operand(i))
		}
	}
}

func isInstr(v ir.Value) bool {
	_, ok := v.(*ir.Instr)
	return ok
}

func (s *survey) recordNodes(in *ir.Instr) {
	for r := range in.DebugRecords() {
		operandNode := func(i int) {
			if i < 0 || i >= r.NumOperands() {
				return
			}
			if wrapped, ok := r.Operand(i).(ir.MetadataOperand); ok {
				s.node(wrapped.Metadata())
			}
		}
		operandNode(0)
		s.node(r.Variable)
		s.node(r.Expr)
		if r.Kind == ir.RecordAssign {
			s.node(r.AssignID)
			operandNode(r.NumOperands() - 1)
			s.node(r.AddressExpr)
		}
		s.node(r.Loc)
	}
}

func (s *survey) typ(t *ir.Type) {
	if mayHoldStruct(t) && s.seenTypes.add(t.ID()) {
		s.types = append(s.types, t)
	}
}

func (s *survey) node(md *ir.Metadata) {
	if isNumbered(md) && s.seenNodes.add(md.ID()) {
		s.nodes = append(s.nodes, md)
	}
}

func (s *survey) attrList(attrs *ir.AttrList) {
	s.attrSet(attrs.Fn())
	s.attrSet(attrs.Ret())
	for _, set := range attrs.Params() {
		s.attrSet(set)
	}
}

func (s *survey) attrSet(set *ir.AttrSet) {
	if s.seenAttrs.add(set.ID()) {
		for i := range set.All() {
			s.typ(set.All()[i].Type)
		}
	}
}

func (s *survey) value(v ir.Value) {
	switch v := v.(type) {
	case *ir.Const:
		s.constant(v)
	case ir.MetadataOperand:
		s.node(v.Metadata())
		s.value(v.Metadata().Value())
		s.searchNode(v.Metadata())
	}
}

func (s *survey) constant(c *ir.Const) {
	if c == nil || c.Kind() <= ir.ConstFloat {
		return
	}
	s.typ(c.Type())
	if len(c.Operands()) == 0 || s.seenConsts[c] {
		return
	}
	s.seenConsts[c] = true
	s.typ(c.Expr().ElemType)
	for _, operand := range c.Operands() {
		s.value(operand)
	}
}

func (s *survey) searchNode(root *ir.Metadata) {
	if s.searched == nil {
		return
	}
	for stack := []*ir.Metadata{root}; len(stack) > 0; {
		md := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if md == nil || !s.searched.add(md.ID()) {
			continue
		}
		s.value(md.Value())
		for _, ref := range slices.Backward(md.Refs()) {
			stack = append(stack, ref)
		}
	}
}
