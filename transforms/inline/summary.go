package inline

import (
	"sync"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/hooks"
	"github.com/loopopt/loopopt/utils/cloning"
)

// summaries caches what is known of a callee whatever the call. Workers share the results.
var summaries = &passmgr.FunctionAnalysis[*summary]{
	Name: "inline-summary",
	Run:  func(_ *passmgr.Context, f *ir.Function) *summary { return summarize(f) },
}

type summary struct {
	fn               *ir.Function
	hasAssumptions   bool
	obstacle         error // why no call of the function can be inlined
	callsItself      bool
	hasNoDuplicate   bool
	hasPads          bool     // or a resume: it needs its personality
	exceptionType    *ir.Type // of its landing pads and resumes
	hasAllocas       bool
	hasCatchSwitch   bool
	hasScopes        bool // alias scopes on instructions
	hasVectorCode    bool
	switchUnits      map[*ir.Instr]int
	cases            constprop.Cases
	hasAssignIDs     bool
	passesVectors    bool // in a call whose convention depends on the target's features
	deoptimizesOddly bool // with a calling convention that a new declaration would lack
	convergence      convergence
	convergenceEntry *ir.Instr
	hasSEHScopes     bool
	awaitsHooks      bool
	byValBytes       uint64
	enclosure        *ir.Comdat // that its code must stay in
	ceiling          ceiling

	// What only some calls need is computed on demand.
	lazyFrequencies lazy[blockfreq.Frequencies]
	lazyLoops       lazy[bool]
	lazySource      lazy[*cloning.Source]
	lazyNoAlias     lazy[*noAliasFacts]
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// frequencyOf returns how often a block of the function runs per call.
func (s *summary) frequencyOf(b *ir.Block) float32 {
	if b.IsEntry() {
		return 1
	}
	return s.lazyFrequencies.get(func() blockfreq.Frequencies { return blockfreq.New(s.fn) }).Of(b)
}

// hasHotLoop reports whether some block of the function runs many times per call.
func (s *summary) hasHotLoop() bool {
	return s.lazyLoops.get(func() bool {
		for b := range s.fn.Blocks() {
			if s.frequencyOf(b) >= hotFrequency {
				return true
			}
		}
		return false
	})
}

func (s *summary) source() *cloning.Source {
	return s.lazySource.get(func() *cloning.Source { return cloning.Study(s.fn) })
}

func (s *summary) noAlias() *noAliasFacts {
	return s.lazyNoAlias.get(func() *noAliasFacts { return findNoAliasFacts(s.fn) })
}

func summarize(f *ir.Function) *summary {
	s := &summary{fn: f, awaitsHooks: hooks.Pending(f)}
	for _, p := range f.Params() {
		if byVal, ok := p.Attrs().Get(ir.AttrByVal); ok {
			s.byValBytes += min(f.Module().DataLayout().AllocSize(byVal.Type), maxCountedSlot)
		}
	}
	for b := range f.Blocks() {
		if b.HasAddressTaken() {
			s.obstacle = errBlockAddress
		}
		for in := b.First(); in != nil; in = in.Next() {
			switch op := in.Op(); {
			case op.IsCall():
				s.noteCall(in)
			case op == ir.OpAlloca:
				s.hasAllocas = true
			case op == ir.OpSwitch:
				if s.switchUnits == nil {
					s.switchUnits = map[*ir.Instr]int{}
				}
				s.switchUnits[in] = switchUnits(in)
			case op == ir.OpIndirectBr:
				s.obstacle = errIndirectBranch
			case op == ir.OpLandingPad, op == ir.OpResume:
				s.hasPads, s.exceptionType = true, exceptionTypeIn(b)
			case op.IsPad():
				s.hasPads, s.hasCatchSwitch = true, s.hasCatchSwitch || op == ir.OpCatchSwitch
			}
			if f.Comdat != nil && s.enclosure == nil {
				s.enclosure = in.Enclosure()
			}
			s.noteMetadata(in)
			s.ceiling.add(in, s)
			s.hasVectorCode = s.hasVectorCode || isVectorCode(in)
		}
	}
	if s.switchUnits != nil {
		s.cases = constprop.IndexCases(f)
	}
	return s
}

func (s *summary) noteMetadata(in *ir.Instr) {
	if in.HasAttachments() {
		for kind := range in.Attachments() {
			s.hasScopes = s.hasScopes || kind == "alias.scope" || kind == "noalias"
			s.hasAssignIDs = s.hasAssignIDs || kind == "DIAssignID"
		}
	}
	if in.HasDebugRecords() {
		for record := range in.DebugRecords() {
			s.hasAssignIDs = s.hasAssignIDs || record.AssignID != nil
		}
	}
}

func (s *summary) noteCall(in *ir.Instr) {
	f := in.Func()
	s.callsItself = s.callsItself || in.CalledFunc() == f
	s.hasNoDuplicate = s.hasNoDuplicate || !in.CanDuplicate()
	s.convergence = max(s.convergence, convergenceOf(in))
	if in.ReturnsTwice() && !f.HasAttr(ir.AttrReturnsTwice) {
		s.obstacle = errReturnsTwice
	}
	switch in.Intrinsic() {
	case "":
		s.passesVectors = s.passesVectors || hasVector(in.Type())
		for i := range in.NumArgs() {
			s.passesVectors = s.passesVectors || hasVector(in.Operand(i).Type())
		}
	case ir.IntrinsicAssume:
		s.hasAssumptions = true
	case ir.IntrinsicDeoptimize:
		s.deoptimizesOddly = s.deoptimizesOddly || in.CalledFunc().CallConv != ir.CallConvC
	case ir.IntrinsicVAStart:
		s.obstacle = errVarArgs
	case ir.IntrinsicLocalEscape, ir.IntrinsicBranchFunnel:
		s.obstacle = errIntrinsic
	case ir.IntrinsicScopeDeclaration:
		s.hasScopes = true
	case ir.IntrinsicSEHScopeBegin, ir.IntrinsicSEHTryBegin:
		s.hasSEHScopes = true
	case ir.IntrinsicConvergenceEntry:
		s.convergenceEntry = in
	}
}

// hasVector reports whether a value holds a vector too wide for the baseline's registers.
func hasVector(t *ir.Type) bool {
	switch t.Kind() {
	case ir.TypeVector:
		return t.IsScalable() || t.Len()*uint64(max(t.Elem().Width(), 1)) > 128 || t.Elem().IsPointer() || t.Elem().IsBool()
	case ir.TypeArray:
		return hasVector(t.Elem())
	}
	for _, field := range t.Fields() {
		if hasVector(field) {
			return true
		}
	}
	return false
}
