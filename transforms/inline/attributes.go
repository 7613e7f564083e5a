package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// Function attributes on which caller and callee must agree, unless inlining is forced.
var (
	matchingKinds = []ir.AttrKind{
		ir.AttrSanitizeAddress, ir.AttrSanitizeHWAddress, ir.AttrSanitizeMemTag, ir.AttrSanitizeMemory,
		ir.AttrSanitizeNumericalStability, ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking, ir.AttrSanitizeThread,
		ir.AttrSanitizeType, ir.AttrSanitizeAllocToken, ir.AttrSafeStack, ir.AttrShadowCallStack, ir.AttrNoProfile,
		ir.AttrDisableSanitizerInstrumentation, ir.AttrNoSanitizeCoverage, ir.AttrNoSanitizeBounds,
	}
	matchingKeys = []string{
		"use-sample-profile", "sign-return-address", "sign-return-address-key", "branch-protection-pauth-lr",
	}
)

func attributesAgree(caller, callee *ir.AttrSet) bool {
	if caller == callee {
		return true
	}
	if slices.ContainsFunc(matchingKinds, func(kind ir.AttrKind) bool { return caller.Has(kind) != callee.Has(kind) }) {
		return false
	}
	_, callerHasNoBuiltins := caller.Lookup("no-builtins")
	for _, set := range [...]*ir.AttrSet{caller, callee} {
		for i := range set.All() {
			key := set.All()[i].Key
			mustMatch := slices.Contains(matchingKeys, key) || strings.HasPrefix(key, "aarch64_") ||
				set == callee && !callerHasNoBuiltins && strings.HasPrefix(key, "no-builtin")
			if mustMatch && !sameString(caller, callee, key) {
				return false
			}
		}
	}
	for _, key := range [...]string{"denormal-fp-math", "denormal-fp-math-f32"} {
		outer, inner := denormalMode(caller, key), denormalMode(callee, key)
		if inner[0] != outer[0] && inner[0] != "dynamic" || inner[1] != outer[1] && inner[1] != "dynamic" {
			return false
		}
	}
	return true
}

func sameString(a, b *ir.AttrSet, key string) bool {
	x, inA := a.Lookup(key)
	y, inB := b.Lookup(key)
	return inA == inB && x == y
}

// denormalMode returns the treatment of denormal results and of denormal operands.
func denormalMode(set *ir.AttrSet, key string) [2]string {
	mode, ok := set.Lookup(key)
	if !ok {
		if mode, ok = set.Lookup("denormal-fp-math"); !ok {
			mode = "ieee"
		}
	}
	if output, input, both := strings.Cut(mode, ","); both {
		return [2]string{output, input}
	}
	return [2]string{mode, mode}
}

// attributeMerge remembers the last merge, as the next is mostly the same.
type attributeMerge struct{ caller, callee, result *ir.AttrSet }

// adoptHeader gives the caller what the callee's code needs of its function.
func (s *splicer) adoptHeader() {
	if s.caller.GC == "" {
		s.caller.GC = s.callee.GC
	}
	if s.caller.Personality == nil && s.body.hasPads {
		s.caller.Personality = s.callee.Personality
	}
	s.merged.apply(s.caller, s.callee)
}

func (last *attributeMerge) apply(caller, callee *ir.Function) {
	ctx, outer, inner := caller.Context(), caller.Attrs.Fn(), callee.Attrs.Fn()
	if outer != last.caller || inner != last.callee {
		*last = attributeMerge{outer, inner, mergeAttributes(ctx, outer, inner)}
	}
	if last.result != outer {
		caller.Attrs = caller.Attrs.WithFn(ctx, last.result)
	}
}

// mergeAttributes keeps the permissions that both functions give, and the demands that either makes.
func mergeAttributes(ctx *ir.Context, caller, callee *ir.AttrSet) *ir.AttrSet {
	if caller == callee {
		return caller
	}
	merged := caller
	if !callee.Has(ir.AttrMustProgress) {
		merged = merged.Without(ir.AttrMustProgress)
	}
	for _, kind := range [...]ir.AttrKind{ir.AttrNoImplicitFloat, ir.AttrSpeculativeLoadHardening, ir.AttrNullPointerIsValid} {
		if callee.Has(kind) && !caller.Has(kind) {
			merged = merged.With(ctx, ir.Attr{Kind: kind})
		}
	}
	protectors := []ir.AttrKind{ir.AttrSSPReq, ir.AttrSSPStrong, ir.AttrSSP}
	if own, other := slices.IndexFunc(protectors, caller.Has), slices.IndexFunc(protectors, callee.Has); 0 <= other && other < own {
		merged = merged.Without(protectors...).With(ctx, ir.Attr{Kind: protectors[other]})
	}
	for _, attr := range caller.All() {
		switch attr.Key {
		case "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "approx-func-fp-math", "unsafe-fp-math":
			if other, _ := callee.Lookup(attr.Key); attr.Value == "true" && other != "true" {
				merged = merged.With(ctx, ir.StringAttr(attr.Key, "false"))
			}
		case "min-legal-vector-width": // its absence means any width
			if other, ok := callee.Lookup(attr.Key); !ok {
				merged = merged.Filter(func(a ir.Attr) bool { return a.Key != attr.Key })
			} else if number(other) > number(attr.Value) {
				merged = merged.With(ctx, ir.StringAttr(attr.Key, other))
			}
		}
	}
	for _, attr := range callee.All() {
		demanded := false
		switch attr.Key {
		case "no-jump-tables", "profile-sample-accurate":
			demanded = attr.Value == "true"
		case "probe-stack":
			_, stated := caller.Lookup(attr.Key)
			demanded = !stated
		case "stack-probe-size":
			own, stated := caller.Lookup(attr.Key)
			demanded = !stated || number(attr.Value) < number(own)
		}
		if demanded {
			merged = merged.With(ctx, attr)
		}
	}
	return merged
}

// number returns the value of a numeric string attribute, or 0.
func number(text string) uint64 {
	n, _ := strconv.ParseUint(text, 0, 64)
	return n
}

// maxResultDistance bounds the instructions between a call and the return of its result.
const maxResultDistance = 4

// propagateResultAttributes restates what the call promises of its result on the calls whose
// results the callee returns, so that it is not lost with the call.
func (s *splicer) propagateResultAttributes() {
	promised := s.call.Attrs().Ret()
	if promised == nil {
		return
	}
	ctx := s.module.Context()
	for original, ret := range s.copies {
		if ret.Op() != ir.OpRet {
			continue
		}
		source := ir.AsInstr(original.Operand(0), ir.OpCall)
		result := ir.AsInstr(ret.Operand(0), ir.OpCall)
		if source == nil || result == nil || source.Block() != original.Block() || !leadsStraightTo(result, ret) {
			continue
		}
		// The other attributes make poison, which another user or a noundef could turn into a fault.
		_, mustBeDefined := result.RetAttr(ir.AttrNoUndef)
		poisonIsSafe := promised.Has(ir.AttrNoUndef) || result.HasOneUse() && !mustBeDefined
		set := result.Attrs().Ret()
		for _, attr := range promised.All() {
			switch attr.Kind {
			case ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
			case ir.AttrNoAlias:
				if !result.HasOneUse() {
					continue
				}
			case ir.AttrNonNull, ir.AttrAlign, ir.AttrRange, ir.AttrNoFPClass:
				if !poisonIsSafe {
					continue
				}
			default:
				continue
			}
			if own, ok := set.Get(attr.Kind); !ok || attr.Kind != ir.AttrNoFPClass && own.Int < attr.Int {
				set = set.With(ctx, attr)
			}
		}
		result.SetAttrs(result.Attrs().WithRet(ctx, set))
	}
}

func leadsStraightTo(from, to *ir.Instr) bool {
	in := to.Prev()
	for range maxResultDistance {
		if in == from || in == nil || !in.TransfersExecution() {
			break
		}
		in = in.Prev()
	}
	return in == from
}
