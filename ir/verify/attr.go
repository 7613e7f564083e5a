package verify

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// goodSet is an attribute set that was found in order on a type.
type goodSet struct {
	set   *ir.AttrSet
	typ   *ir.Type
	place ir.AttrPlaces
	// entangled says that the set's validity also depends on the other positions or on the callee.
	entangled bool
}

// entangledAttrs are those that make a set entangled.
var entangledAttrs = append(uniqueAttrs[:], ir.AttrInAlloca, ir.AttrWritable, ir.AttrImmArg, ir.AttrElementType)

// uniqueAttrs can be on one parameter only.
var uniqueAttrs = [...]ir.AttrKind{
	ir.AttrNest, ir.AttrReturned, ir.AttrSRet, ir.AttrSwiftSelf, ir.AttrSwiftAsync, ir.AttrSwiftError,
}

// exclusiveAttrs lists groups of which a position can have one member at most.
var exclusiveAttrs = [][]ir.AttrKind{
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrSRet, ir.AttrNest, ir.AttrByRef},
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrInReg, ir.AttrNest, ir.AttrByRef},
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly},
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWritable},
	{ir.AttrInAlloca, ir.AttrReadOnly},
	{ir.AttrSRet, ir.AttrReturned},
	{ir.AttrZeroExt, ir.AttrSignExt},
	{ir.AttrNoInline, ir.AttrAlwaysInline},
	{ir.AttrOptNone, ir.AttrOptSize, ir.AttrOptDebug},
	{ir.AttrOptNone, ir.AttrMinSize, ir.AttrOptDebug},
	{ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking},
}

func (v *verifier) attrList(attrs *ir.AttrList, signature *ir.Type) {
	if attrs == nil {
		return
	}
	v.functionAttrs(attrs.Fn(), signature)
	v.valueAttrs(attrs.Ret(), signature.Result(), ir.OnResult)
	var seen [len(uniqueAttrs)]bool
	for i, t := range signature.Params() {
		set := attrs.Param(i)
		if !v.valueAttrs(set, t, ir.OnParam) {
			continue
		}
		for k, kind := range uniqueAttrs {
			if set.Has(kind) && seen[k] {
				v.failf("only one parameter can be %s", kind)
			}
			seen[k] = seen[k] || set.Has(kind)
		}
		result := signature.Result()
		v.require(!set.Has(ir.AttrReturned) || t == result || t.IsVector() && result.IsVector() && ir.OpBitCast.CanCast(t, result),
			"a returned parameter must have the type of the result")
		v.require(!set.Has(ir.AttrSRet) || i < 2, "only the first or the second parameter can be sret")
		v.require(!set.Has(ir.AttrInAlloca) || i == len(signature.Params())-1, "only the last parameter can be inalloca")
		v.require(!set.Has(ir.AttrWritable) || attrs.Fn().MemoryEffects().On(ir.ArgMemory)&ir.Writes != 0,
			"a parameter cannot be writable if the function may not write through its arguments")
	}
}

var placeNames = [...]string{ir.OnFunction: "function", ir.OnParam: "parameter", ir.OnResult: "result"}

// attrSet checks what does not depend on types.
func (v *verifier) attrSet(set *ir.AttrSet, place ir.AttrPlaces) {
	for i := range set.All() {
		switch a := &set.All()[i]; {
		case a.Kind.Info().Places&place == 0:
			v.failf("the attribute %s cannot be on a %s", a.Kind, placeNames[place])
		case a.Kind == ir.AttrAlign, a.Kind == ir.AttrAlignStack:
			v.alignment(a.Int)
		case a.Kind.Info().Form == ir.FormType && a.Kind != ir.AttrElementType && a.Kind != ir.AttrSRet && !v.isSized(a.Type):
			v.failf("the attribute %s needs a sized type", a.Kind)
		case (a.Kind == ir.AttrByVal || a.Kind == ir.AttrByRef) && v.module.DataLayout().AllocSize(a.Type) >= 1<<32:
			v.failf("the type of the attribute %s must be smaller than 4 GB", a.Kind)
		}
	}
	if len(set.All()) < 2 {
		return
	}
	for _, group := range exclusiveAttrs {
		if first := slices.IndexFunc(group, set.Has); first >= 0 {
			if second := slices.IndexFunc(group[first+1:], set.Has); second >= 0 {
				v.failf("the attributes %s and %s exclude each other", group[first], group[first+1+second])
			}
		}
	}
}

// valueAttrs checks the attributes of a parameter or a result, and reports whether they are entangled.
func (v *verifier) valueAttrs(set *ir.AttrSet, t *ir.Type, place ir.AttrPlaces) bool {
	if set == nil {
		return false
	}
	good := &v.goodSets[uint(set.ID()+31*t.ID()+64*int(place))%uint(len(v.goodSets))]
	if good.set != set || good.typ != t || good.place != place {
		v.checkValueAttrs(set, t, place)
		*good = goodSet{set, t, place, slices.ContainsFunc(entangledAttrs, set.Has)}
	}
	return good.entangled
}

func (v *verifier) checkValueAttrs(set *ir.AttrSet, t *ir.Type, place ir.AttrPlaces) {
	v.attrSet(set, place)
	for i := range set.All() {
		a := &set.All()[i]
		if !attrFits(a, t) {
			v.failf("the attribute %s does not fit a value of type %s", a.Kind, t)
		}
		v.require(!set.Has(ir.AttrImmArg) || a.Kind == ir.AttrImmArg || a.Kind == ir.AttrRange,
			"immarg goes with no other attribute than range")
		if a.Kind == ir.AttrInitializes {
			v.require(len(a.Bounds) > 0 && len(a.Bounds)%2 == 0, "initializes needs at least one range")
			for k := 1; k < len(a.Bounds); k++ {
				v.require(a.Bounds[k-1].SCmp(a.Bounds[k]) < 0, "the ranges of initializes must ascend and be apart")
			}
		}
	}
}

func attrFits(a *ir.Attr, t *ir.Type) bool {
	switch a.Kind {
	case ir.AttrZeroExt, ir.AttrSignExt, ir.AttrAllocAlign:
		return t.IsInt()
	case ir.AttrRange:
		return t.Scalar().IsInt() && len(a.Bounds) == 2 && a.Bounds[0].Width() == t.Scalar().Width()
	case ir.AttrAlign:
		return t.Scalar().IsPointer()
	case ir.AttrNoFPClass:
		return holdsFloats(t)
	case ir.AttrNoUndef:
		return !t.IsVoid()
	case ir.AttrNoAlias, ir.AttrNonNull, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrDereferenceable,
		ir.AttrDereferenceableOrNull, ir.AttrWritable, ir.AttrDeadOnUnwind, ir.AttrDeadOnReturn, ir.AttrInitializes,
		ir.AttrCaptures, ir.AttrNest, ir.AttrSwiftError, ir.AttrAllocPtr:
		return t.IsPointer()
	}
	return a.Kind.Info().Form != ir.FormType || t.IsPointer()
}

func (v *verifier) functionAttrs(set *ir.AttrSet, signature *ir.Type) {
	good := &v.goodSets[uint(set.ID())%uint(len(v.goodSets))]
	if set == nil || good.set == set && good.place == ir.OnFunction && !set.Has(ir.AttrAllocSize) {
		return
	}
	v.attrSet(set, ir.OnFunction)
	v.require(!set.Has(ir.AttrOptNone) || set.Has(ir.AttrNoInline), "optnone needs noinline")
	if a, ok := set.Get(ir.AttrAllocSize); ok {
		params := signature.Params()
		isInt := func(i uint64) bool { return i < uint64(len(params)) && params[i].IsInt() }
		count := a.Int & math.MaxUint32
		v.require(isInt(a.Int>>32) && (count == math.MaxUint32 || isInt(count)), "allocsize must name integer parameters")
	}
	if a, ok := set.Get(ir.AttrAllocKind); ok {
		const allocReallocFree, free, uninitializedZeroed = 7, 4, 24
		v.require(bits.OnesCount64(a.Int&allocReallocFree) == 1, "allockind needs one of alloc, realloc and free")
		v.require(a.Int&uninitializedZeroed != uninitializedZeroed && (a.Int&free == 0 || a.Int == free),
			"the parts of allockind contradict each other")
	}
	if a, ok := set.Get(ir.AttrVScaleRange); ok {
		least, most := a.Int>>32, a.Int&math.MaxUint32
		v.require(bits.OnesCount64(least) == 1 && (most == 0 || bits.OnesCount64(most) == 1 && least <= most),
			"vscale_range needs ascending powers of two")
	}
	for _, a := range set.All() {
		if a.Kind == ir.AttrString && !isValidSetting(a.Key, a.Value) {
			v.failf("the attribute %q cannot have the value %q", a.Key, clip(a.Value))
		}
	}
	*good = goodSet{set: set, place: ir.OnFunction}
}

// isValidSetting knows the string attributes whose values are limited.
func isValidSetting(key, value string) bool {
	oneOf := func(values ...string) bool { return slices.Contains(values, value) }
	switch key {
	case "frame-pointer":
		return oneOf("all", "non-leaf", "non-leaf-no-reserve", "none", "reserved")
	case "sign-return-address":
		return oneOf("none", "all", "non-leaf")
	case "sign-return-address-key":
		return oneOf("a_key", "b_key")
	case "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "no-jump-tables",
		"no-inline-line-tables", "profile-sample-accurate", "use-sample-profile":
		return oneOf("", "true", "false")
	case "patchable-function-prefix", "patchable-function-entry", "warn-stack-size":
		_, err := strconv.ParseUint(value, 10, 32)
		return err == nil
	case "denormal-fp-math", "denormal-fp-math-f32":
		output, input, _ := strings.Cut(value, ",")
		modes := []string{"", "ieee", "preserve-sign", "positive-zero", "dynamic"}
		return slices.Contains(modes, output) && slices.Contains(modes, input)
	}
	return true
}
