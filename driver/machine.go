package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

// machineFlags name the processor that the code is for.
type machineFlags struct {
	arch, cpu string
	features  []string // each with its sign
}

func (f *machineFlags) define(set *flagSet) {
	set.text(&f.cpu, "mcpu", "compile the functions that name no processor for `CPU`; native is this machine's")
	set.value("mattr", "add `FEATURES`, as in +avx2,-fma, to those of every function", func(list string) error {
		for feature := range strings.SplitSeq(strings.ToLower(list), ",") {
			switch {
			case feature == "":
			case feature[0] == '+' || feature[0] == '-':
				f.features = append(f.features, feature)
			default:
				f.features = append(f.features, "+"+feature)
			}
		}
		return nil
	})
	set.text(&f.arch, "march", "require that the target triple is of the architecture `ARCH`")
}

// archSpellings holds how a triple may start, for the names of -march that are not themselves such a start.
var archSpellings = map[string][]string{
	"x86-64": {"x86_64", "amd64"}, "x86": {"i386", "i486", "i586", "i686"},
	"aarch64": {"aarch64", "arm64"}, "arm64": {"aarch64", "arm64"}, "arm": {"armv", "arm-", "thumb"},
	"ppc32": {"powerpc-"}, "ppc64": {"powerpc64-"}, "ppc64le": {"powerpc64le"}, "systemz": {"s390x"},
}

func (f *machineFlags) checkArch(triple string) error {
	starts := append([]string{f.arch + "-"}, archSpellings[f.arch]...)
	if f.arch == "" || slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(triple+"-", s) }) {
		return nil
	}
	return fmt.Errorf("-march=%s is not the architecture of the target '%s'; "+
		"change that with -mtriple, and name a processor with -mcpu", f.arch, triple)
}

// resolve returns the processor and the list of features that the flags stand for.
func (f *machineFlags) resolve(triple string) (cpu, features string, err error) {
	cpu, features = f.cpu, strings.Join(f.features, ",")
	switch {
	case cpu == "":
	case cpu != "native":
		if err := target.CheckCPU(triple, cpu); err != nil {
			return "", "", fmt.Errorf("-mcpu: %w", err)
		}
	case target.NativeArch() != target.ArchOf(triple):
		return "", "", fmt.Errorf("-mcpu=native: this machine does not run code for the target '%s'", triple)
	default:
		var own string
		cpu, own = target.Native()
		features = strings.Trim(own+","+features, ",")
	}
	return cpu, features, nil
}

// apply gives the functions of m the processor and the features, as their attributes.
func (f *machineFlags) apply(m *ir.Module, warn func(message string)) error {
	if f.arch == "" && f.cpu == "" && f.features == nil {
		return nil
	}
	if m.Triple == "" {
		warn("-march, -mcpu and -mattr have no effect on a module without a target triple; give one with -mtriple")
		return nil
	}
	if err := f.checkArch(m.Triple); err != nil {
		return err
	}
	cpu, features, err := f.resolve(m.Triple)
	if err != nil {
		return err
	}
	ctx := m.Context()
	for function := range m.Functions() {
		attrs := function.Attrs.Fn()
		if _, hasOwn := attrs.Lookup("target-cpu"); !hasOwn && cpu != "" {
			attrs = attrs.With(ctx, ir.StringAttr("target-cpu", cpu))
		}
		if features != "" {
			own, _ := attrs.Lookup("target-features")
			attrs = attrs.With(ctx, ir.StringAttr("target-features", strings.TrimPrefix(own+","+features, ",")))
		}
		function.Attrs = function.Attrs.WithFn(ctx, attrs)
	}
	return nil
}

// replayWords returns the flags that a reproducer needs.
func (f *machineFlags) replayWords() (words []string) {
	if f.cpu != "" {
		words = append(words, "-mcpu="+f.cpu)
	}
	if f.features != nil {
		words = append(words, "-mattr="+strings.Join(f.features, ","))
	}
	return words
}
