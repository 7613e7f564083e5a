package bitcode

import "github.com/loopopt/loopopt/ir"

// mentions is what some function bodies need from the module's tables, in the order of first use.
type mentions struct {
	types      []*ir.Type
	attrLists  []*ir.AttrList
	metadata   []*ir.Metadata
	addresses  []addressUse
	kinds      []string
	bundleTags []string
	syncScopes []string
}

// addressUse says that one function uses the address of a block of another, or of its own.
type addressUse struct{ owner, user *ir.Function }

// survey gathers mentions. It takes its batches in ascending order, so it need not report anything twice.
type survey struct {
	mentions
	seenTypes, seenMetadata []bool // by ID
	seenAttrs               map[*ir.AttrList]bool
	seenConsts              map[*ir.Const][]*ir.Function // the owners of the block addresses in each
	fn                      *ir.Function
	lastKind                string
}

func newSurvey(m *ir.Module) *survey {
	return &survey{
		seenMetadata: make([]bool, m.MetadataIDLimit()), seenAttrs: map[*ir.AttrList]bool{nil: true},
		seenConsts: map[*ir.Const][]*ir.Function{},
	}
}

// reach returns a table that is long enough for an index.
func reach[T any](table []T, i int) []T {
	if i < len(table) {
		return table
	}
	return append(table, make([]T, i+1-len(table))...)
}

func (s *survey) typ(t *ir.Type) {
	if id := t.ID(); id >= len(s.seenTypes) || !s.seenTypes[id] {
		s.seenTypes = reach(s.seenTypes, id)
		s.seenTypes[id], s.types = true, append(s.types, t)
	}
}

func (s *survey) node(md *ir.Metadata) {
	if md != nil && !s.seenMetadata[md.ID()] {
		s.seenMetadata[md.ID()], s.metadata = true, append(s.metadata, md)
	}
}

func (s *survey) attachment(kind string, md *ir.Metadata) {
	if kind != s.lastKind {
		s.lastKind, s.kinds = kind, append(s.kinds, kind)
	}
	s.node(md)
}

func (s *survey) function(f *ir.Function) {
	s.fn = f
	for kind, md := range f.Attachments() {
		s.attachment(kind, md)
	}
	var lastLoc *ir.Metadata
	for in := range f.Instrs() {
		s.instr(in)
		if loc := in.Loc(); loc != nil && loc != lastLoc {
			lastLoc = loc
			s.node(loc.Scope())
			s.node(loc.InlinedAt())
		}
		if in.HasDebugRecords() {
			s.records(in)
		}
	}
}

func (s *survey) instr(in *ir.Instr) {
	s.typ(in.Type())
	for i := range in.NumOperands() {
		s.value(in.Operand(i))
	}
	if t := in.ElemType(); t != nil {
		s.typ(t)
	}
	if attrs := in.Attrs(); attrs != nil && !s.seenAttrs[attrs] {
		s.seenAttrs[attrs], s.attrLists = true, append(s.attrLists, attrs)
	}
	if in.Ordering() != ir.NotAtomic {
		s.syncScopes = append(s.syncScopes, in.SyncScope())
	}
	if in.NumBundles() > 0 {
		for bundle := range in.Bundles() {
			s.bundleTags = append(s.bundleTags, bundle.Tag)
		}
	}
	if in.HasAttachments() {
		for kind, md := range in.Attachments() {
			s.attachment(kind, md)
		}
	}
}

func (s *survey) records(in *ir.Instr) {
	for r := range in.DebugRecords() {
		for i := range r.NumOperands() {
			s.value(r.Operand(i))
		}
		for _, md := range [...]*ir.Metadata{r.Loc, r.Variable, r.Expr, r.AssignID, r.AddressExpr} {
			s.node(md)
		}
	}
}

func (s *survey) value(v ir.Value) {
	switch v := v.(type) {
	case *ir.Instr:
	case *ir.Const:
		for _, owner := range s.constant(v) {
			s.addresses = append(s.addresses, addressUse{owner, s.fn})
		}
	case ir.MetadataOperand:
		s.node(v.Metadata())
	case *ir.InlineAsm:
		s.typ(v.Type())
		s.typ(v.Asm().Signature)
	}
}

// constant returns the functions whose blocks have their addresses in c.
func (s *survey) constant(c *ir.Const) []*ir.Function {
	if s.typ(c.Type()); len(c.Operands()) == 0 {
		return nil
	}
	if known, seen := s.seenConsts[c]; seen {
		return known
	}
	var owners numbering[*ir.Function]
	stored := storable(c)
	if stored.Op() == ir.OpGEP {
		s.typ(stored.Expr().ElemType)
	}
	if b := stored.Block(); b != nil {
		owners.add(b.Func())
	}
	for _, part := range stored.Operands() {
		if inner, ok := part.(*ir.Const); ok {
			owners.addAll(s.constant(inner))
		}
	}
	s.seenConsts[c] = owners.items
	return owners.items
}
