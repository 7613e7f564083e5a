package target

import (
	"maps"
	"slices"
	"strings"
)

// implied lists the features that come with a feature.
var implied = map[string][]string{
	"sse2": {"sse"}, "sse3": {"sse2"}, "ssse3": {"sse3"}, "sse4.1": {"ssse3"}, "sse4.2": {"sse4.1"}, "sse4a": {"sse3"},
	"avx": {"sse4.2"}, "avx2": {"avx"}, "fma": {"avx"}, "fma4": {"avx", "sse4a"}, "f16c": {"avx"}, "avxvnni": {"avx2"},
	"avx512f": {"avx2", "f16c", "fma"}, "avx512bw": {"avx512f"}, "avx512cd": {"avx512f"}, "avx512dq": {"avx512f"},
	"avx512vl": {"avx512f"}, "avx512vnni": {"avx512f"}, "avx512vpopcntdq": {"avx512f"}, "avx512ifma": {"avx512f"},
	"avx512vbmi": {"avx512bw"}, "avx512vbmi2": {"avx512bw"}, "avx512bitalg": {"avx512bw"},
	"avx512bf16": {"avx512bw"}, "avx512fp16": {"avx512bw"},
	"avx10.1": {"avx512cd", "avx512dq", "avx512vl", "avx512fp16"}, "avx10.2": {"avx10.1"},

	"neon": {"fp-armv8"}, "fullfp16": {"fp-armv8"}, "dotprod": {"neon"}, "sve": {"fullfp16"}, "sve2": {"sve"},

	"relaxed-simd": {"simd128"},
}

// modeFeatures change how code is generated instead of adding instructions.
var modeFeatures = []string{
	"thumb-mode", "soft-float", "16bit-mode", "32bit-mode", "wavefrontsize32", "wavefrontsize64",
}

// featureSet maps the features that are known to be on or off. The rest is up to the processor.
type featureSet map[string]bool

// newFeatureSet applies a list such as "+avx2,-fma" to what the processor brings.
func newFeatureSet(arch Arch, cpu, list string) featureSet {
	set := featureSet{}
	for name := range strings.FieldsSeq(baselines[arch].features + " " + findCPU(arch, cpu).features) {
		set.enable(name)
	}
	for feature := range strings.SplitSeq(list, ",") {
		if name, off := strings.CutPrefix(feature, "-"); off {
			set.disable(name)
		} else if feature != "" {
			set.enable(strings.TrimPrefix(feature, "+"))
		}
	}
	return set
}

func (set featureSet) enable(name string) {
	set[name] = true
	for _, other := range implied[name] {
		set.enable(other)
	}
}

func (set featureSet) disable(name string) {
	set[name] = false
	for other, needs := range implied {
		if set[other] && slices.Contains(needs, name) {
			set.disable(other)
		}
	}
}

// Runs reports whether code that was written for other can be compiled for m: whether m surely has
// every feature that the code may use.
func (m *Machine) Runs(other *Machine) bool {
	isLevel := strings.HasPrefix(other.CPU, "x86-64") && CheckCPU("x86_64", other.CPU) == nil
	isGeneric := other.CPU == "" || other.CPU == "generic" || isLevel
	if !isGeneric && other.CPU != m.CPU {
		return false
	}
	for name, on := range other.features {
		if on && !m.Has(name) {
			return false
		}
	}
	// Unless all that the other's processor brings is listed, it may bring what m turns off.
	allListed := isLevel || isGeneric && other.Arch == X8664
	for name, on := range m.features {
		if _, stated := other.features[name]; !on && !stated && !allListed {
			return false
		}
	}
	return !slices.ContainsFunc(modeFeatures, func(name string) bool { return m.Has(name) != other.Has(name) })
}

// SameInstructions reports whether two machines have the same processor and features. If not, they
// may pass vectors in different registers.
func (m *Machine) SameInstructions(other *Machine) bool {
	return m.CPU == other.CPU && maps.Equal(m.features, other.features)
}
