package inline

import (
	"maps"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// target is the processor that a function is compiled for.
type target struct{ cpu, features string }

func targetOf(f *ir.Function) target {
	cpu, _ := f.Attrs.Fn().Lookup("target-cpu")
	features, _ := f.Attrs.Fn().Lookup("target-features")
	return target{cpu, features}
}

// x86Implies lists the features that come with an x86 feature or a generic x86-64 processor.
var x86Implies = map[string]string{
	"x86-64":    "cmov cx8 fxsr mmx sse2 x87",
	"x86-64-v2": "x86-64 crc32 cx16 popcnt sahf sse4.2",
	"x86-64-v3": "x86-64-v2 avx2 bmi bmi2 f16c fma lzcnt movbe xsave",
	"x86-64-v4": "x86-64-v3 avx512bw avx512cd avx512dq avx512vl",

	"sse2": "sse", "sse3": "sse2", "ssse3": "sse3", "sse4.1": "ssse3", "sse4.2": "sse4.1", "avx": "sse4.2",
	"avx2": "avx", "fma": "avx", "f16c": "avx", "avx512f": "avx2 f16c fma",
	"avx512bw": "avx512f", "avx512cd": "avx512f", "avx512dq": "avx512f", "avx512vl": "avx512f",
}

// modeFeatures change how code is generated instead of adding instructions, so both sides must agree.
var modeFeatures = []string{"thumb-mode", "soft-float", "16bit-mode", "32bit-mode", "wavefrontsize32", "wavefrontsize64"}

// featureSet maps the features that are known to be on or off. The rest is up to the processor.
type featureSet map[string]bool

func (set featureSet) enable(name string) {
	set[name] = true
	for implied := range strings.FieldsSeq(x86Implies[name]) {
		set.enable(implied)
	}
}

func (set featureSet) disable(name string) {
	set[name] = false
	for other, implied := range x86Implies {
		if set[other] && !isGenericX86(other) && strings.Contains(" "+implied+" ", " "+name+" ") {
			set.disable(other)
		}
	}
}

func isGenericX86(cpu string) bool { return strings.HasPrefix(cpu, "x86-64") && x86Implies[cpu] != "" }

func (t target) featureSet(triple string) featureSet {
	set := featureSet{}
	if isGenericX86(t.cpu) {
		set.enable(t.cpu)
	} else if strings.HasPrefix(triple, "x86_64") {
		set.enable("x86-64")
	}
	for feature := range strings.SplitSeq(t.features, ",") {
		if name, off := strings.CutPrefix(feature, "-"); off {
			set.disable(name)
		} else if feature != "" {
			set.enable(strings.TrimPrefix(feature, "+"))
		}
	}
	return set
}

// targetAllows reports whether the callee's code can be compiled as part of the caller: whether
// the caller surely has every feature that the callee may use.
func targetAllows(caller, callee *ir.Function, body *summary) bool {
	if caller.Attrs.Fn() == callee.Attrs.Fn() {
		return true
	}
	outer, inner := targetOf(caller), targetOf(callee)
	if outer == inner {
		return true
	}
	fullyKnown := inner.cpu == "" || inner.cpu == "generic" || isGenericX86(inner.cpu)
	if !fullyKnown && inner.cpu != outer.cpu {
		return false
	}
	triple := caller.Module().Triple
	has, needs := outer.featureSet(triple), inner.featureSet(triple)
	for name, on := range needs {
		if on && !has[name] {
			return false
		}
	}
	for name, on := range has {
		if _, stated := needs[name]; !on && !stated && (!fullyKnown || !needs["x86-64"]) {
			return false // the callee's processor may bring what the caller turns off
		}
	}
	for _, name := range modeFeatures {
		if has[name] != needs[name] {
			return false
		}
	}
	// With more features, a call that passes vectors would pass them in other registers.
	return !body.passesVectors || outer.cpu == inner.cpu && maps.Equal(has, needs)
}
