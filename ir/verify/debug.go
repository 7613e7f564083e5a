package verify

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
)

// debugState is what is known of one function's debug info.
type debugState struct {
	subprogram *ir.Metadata
	// The scope and call site of the last location that was found in order.
	goodScope, goodSite *ir.Metadata
	params              []*ir.Metadata // the variable for each argument number
}

// chainMemo remembers where long chains of nodes end, so that following them stays linear.
type chainMemo map[*ir.Metadata]*ir.Metadata

// shortChain is how many links are followed before the memo is worth asking.
const shortChain = 12

// end follows next until that gives nil, and returns the last node; nil in a cycle.
func (memo *chainMemo) end(md *ir.Metadata, next func(*ir.Metadata) *ir.Metadata) *ir.Metadata {
	var path []*ir.Metadata
	for steps := 0; ; steps++ {
		following := next(md)
		if following == nil {
			break
		}
		if steps >= shortChain {
			if last, ok := (*memo)[md]; ok {
				md = last
				break
			}
			remember((*map[*ir.Metadata]*ir.Metadata)(memo), md, nil)
			path = append(path, md)
		}
		md = following
	}
	for _, link := range path {
		(*memo)[link] = md
	}
	return md
}

func outerScope(md *ir.Metadata) *ir.Metadata {
	if md.Is(ir.DILexicalBlock) || md.Is(ir.DILexicalBlockFile) {
		return md.Scope()
	}
	return nil
}

func (v *verifier) subprogramOf(scope *ir.Metadata) *ir.Metadata {
	subprogram := v.scopes.end(scope, outerScope)
	v.requireDebug(subprogram.Is(ir.DISubprogram), "a local scope must lie in a DISubprogram")
	return subprogram
}

func (v *verifier) functionDebugInfo(f *ir.Function) {
	subprogram := f.Subprogram()
	v.debug = debugState{subprogram: subprogram, params: v.debug.params[:0]}
	if subprogram == nil {
		return
	}
	v.at.Node = subprogram
	if f.IsDeclaration() {
		v.requireDebug(!subprogram.IsDistinct(), "the !dbg of a declaration cannot be distinct")
	} else {
		v.requireDebug(subprogram.Is(ir.DISubprogram) && subprogram.IsDistinct(),
			"the !dbg of a definition must be a distinct DISubprogram")
	}
	for kind, md := range f.Attachments() {
		v.requireDebug(kind != "dbg" || md == subprogram, "a function can have only one !dbg")
	}
	v.at.Node = nil
}

func (v *verifier) instrDebugInfo(in *ir.Instr) {
	for r := range in.DebugRecords() {
		v.require(in.Op() != ir.OpPhi, "debug records cannot stand ahead of a phi")
		v.debugRecord(r)
	}
	if in.Loc() != nil {
		v.location(in.Loc())
	}
	v.at.Node = nil
}

// location checks that a location, once out of all inlined calls, lies in the current function.
func (v *verifier) location(loc *ir.Metadata) {
	v.at.Node = loc
	v.requireDebug(loc.Is(ir.DILocation), "a DILocation is needed here")
	v.metadata(loc)
	scope, site := loc.Scope(), loc.InlinedAt()
	if v.debug.subprogram == nil || site != nil && site == v.debug.goodSite || site == nil && scope != nil && scope == v.debug.goodScope {
		return
	}
	outermost := v.callSites.end(loc, (*ir.Metadata).InlinedAt)
	v.requireDebug(outermost.Is(ir.DILocation), "inlinedAt must lead to a location that is not inlined")
	v.requireDebug(v.subprogramOf(outermost.Scope()) == v.debug.subprogram,
		"the location lies in another subprogram than that of its function")
	v.debug.goodScope, v.debug.goodSite = outermost.Scope(), site
}

func (v *verifier) loopLocations(loop *ir.Metadata) {
	for _, md := range loop.Refs() {
		if md.Is(ir.DILocation) {
			v.location(md)
		}
	}
}

func (v *verifier) debugRecord(r *ir.DebugRecord) {
	v.location(r.Loc)
	v.at.Node = r.Variable
	if r.Kind == ir.RecordLabel {
		v.requireDebug(r.Variable.Is(ir.DILabel), "#dbg_label needs a DILabel")
	} else {
		v.requireDebug(r.Variable.Is(ir.DILocalVariable), "the debug record needs a DILocalVariable")
		v.variableRecord(r)
	}
	v.metadata(r.Variable)
	if own, at := r.Variable.Scope(), r.Loc.Scope(); own != at {
		v.requireDebug(v.subprogramOf(own) == v.subprogramOf(at),
			"the variable or label of a debug record lies in another subprogram than its location")
	}
}

func (v *verifier) variableRecord(r *ir.DebugRecord) {
	values := r.NumOperands()
	if r.Kind == ir.RecordAssign {
		values--
		v.assignID(r.AssignID)
		v.locationExpression(r.AddressExpr)
	}
	v.requireDebug(values == 1 || r.IsArgList && values >= 0, "the debug record has the wrong number of operands")
	for i := range r.NumOperands() {
		v.recordOperand(r.Operand(i))
	}
	if r.Kind == ir.RecordDeclare && values == 1 && !r.IsArgList {
		t := r.Operand(0).Type()
		v.requireDebug(t.IsPointer() || t.IsInt() || t.Kind() == ir.TypeMetadata, "#dbg_declare needs an address")
	}
	v.locationExpression(r.Expr)
	v.fragment(r.Variable, r.Expr.Nums())
	if v.debug.subprogram != nil && r.Loc.InlinedAt() == nil {
		v.parameterVariable(r.Variable)
	}
}

func (v *verifier) recordOperand(operand ir.Value) {
	switch operand := operand.(type) {
	case *ir.Instr:
		v.require(operand != nil && operand.Func() == v.fn, "a debug record refers to an instruction of another function")
		v.require(operand.Block() != nil, "a debug record refers to an instruction that is in no block")
	case *ir.Param:
		v.require(operand != nil && operand.Func() == v.fn, "a debug record refers to a parameter of another function")
	case ir.MetadataOperand:
		v.metadata(operand.Metadata())
	case ir.Constant:
		v.metadataConstant(operand)
	default:
		v.failDebug("an operand of a debug record is missing")
	}
}

func (v *verifier) locationExpression(expr *ir.Metadata) {
	if !expr.Is(ir.DIExpression) || !dwarf.ValidExpression(expr.Nums()) {
		v.at.Node = expr
		v.failDebug("the debug record needs a valid DIExpression")
	}
}

// fragment checks that an expression which describes part of a variable stays within it.
func (v *verifier) fragment(variable *ir.Metadata, elements []uint64) {
	at := 0
	for at < len(elements) && elements[at] != dwarf.OpFragment {
		at += dwarf.OperationSize(elements[at])
	}
	if at+3 > len(elements) {
		return
	}
	const artificial = 1 << 6
	if whole := sizeOf(variable.Field("type")); whole != 0 && variable.NumField("flags")&artificial == 0 {
		offset, size := elements[at+1], elements[at+2]
		v.requireDebug(offset+size <= whole && size != whole, "a fragment must be a proper part of its variable")
	}
}

// sizeOf returns the size of a debug-info type in bits, or 0 if it is not known.
func sizeOf(t *ir.Metadata) uint64 {
	const maxTypedefs = 64
	for range maxTypedefs {
		if size, _ := t.Field("size").Uint(); size != 0 || !t.Is(ir.DIDerivedType) {
			return size
		}
		t = t.Field("baseType")
	}
	return 0
}

func (v *verifier) parameterVariable(variable *ir.Metadata) {
	number := int(uint16(variable.Nums()[variableArg]))
	if number == 0 {
		return
	}
	for len(v.debug.params) < number {
		v.debug.params = append(v.debug.params, nil)
	}
	earlier := &v.debug.params[number-1]
	v.requireDebug(*earlier == nil || *earlier == variable, "two variables claim to be the same argument")
	*earlier = variable
}

func (v *verifier) assignID(id *ir.Metadata) {
	v.requireDebug(id.Is(ir.DIAssignID) && id.IsDistinct(), "a distinct DIAssignID is needed here")
	if v.whole != nil && id.ID() < len(v.whole.visitors) {
		visitor := &v.whole.visitors[id.ID()]
		visitor.CompareAndSwap(0, v.visitor)
		v.requireDebug(visitor.Load() == v.visitor, "a DIAssignID is used in more than one function")
	}
}
