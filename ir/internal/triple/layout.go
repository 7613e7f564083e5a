package triple

import (
	"slices"
	"strings"
)

// UpgradeLayout returns the layout of a bitcode file with what its target has gained since it was written.
// LLVM leaves the layout of a text file alone.
func UpgradeLayout(layout, targetTriple string) string {
	t := splitTriple(targetTriple)
	var specs layoutSpecs
	if layout != "" {
		specs = strings.Split(layout, "-")
	}
	switch {
	case t.arch == "amdgcn":
		specs.upgradeAMDGCN()
	case t.arch == "r600", strings.HasPrefix(t.arch, "spir") && t.arch != "spirv":
		specs.ensure("G", "G1")
	case t.arch == "riscv64", t.arch == "loongarch64":
		specs.replace("n64", "n32:64")
	case layout == "":
	case t.isAArch64():
		specs.ensure("Fn32", "Fn32")
		specs.addMixedPointers()
	case hasAnyPrefix(t.arch, "sparc", "wasm", "powerpc64", "ppc64", "mips64") && specs.index("m:m") < 0:
		if i := specs.index("i64:64"); i >= 0 && specs.index("i128:128") < 0 {
			specs = slices.Insert(specs, i+1, "i128:128")
		}
	case t.isX86() || t.isX8664():
		specs.addMixedPointers()
		if specs[0] == "e" && t.os != "elfiamcu" && specs.index("i128:128") < 0 {
			i := 1
			for i < len(specs) && hasAnyPrefix(specs[i], "m", "p", "i") {
				i++
			}
			if rest := specs[i:]; max(rest.index("m"), rest.index("p"), rest.index("i")) < 0 { // LLVM knows no other order
				specs = slices.Insert(specs, i, "i128:128")
			}
		}
		if t.isX86() && t.isWindows() && (t.env == "" || strings.HasPrefix(t.env, "msvc")) {
			specs.replace("f80:32", "f80:128")
		}
	}
	if strings.HasPrefix(t.os, "aix") && layout != "" && specs.index("f64:32:64") < 0 {
		at := specs.index("S128")
		if at < 0 {
			at = len(specs)
		}
		specs = slices.Insert(specs, at, "f64:32:64")
	}
	return strings.Join(specs, "-")
}

// layoutSpecs is a data layout, split at its dashes.
type layoutSpecs []string

func (s layoutSpecs) index(prefix string) int {
	return slices.IndexFunc(s, func(spec string) bool { return strings.HasPrefix(spec, prefix) })
}

func (s layoutSpecs) replace(old, with string) {
	if i := slices.Index(s, old); i >= 0 {
		s[i] = with
	}
}

// ensure appends spec unless one starts with the prefix.
func (s *layoutSpecs) ensure(prefix, spec string) {
	if s.index(prefix) < 0 {
		*s = append(*s, spec)
	}
}

func (s *layoutSpecs) addMixedPointers() {
	if s.index("m:") != 1 || s.index("p270:") >= 0 {
		return
	}
	at := 2
	if at < len(*s) && (*s)[at] == "p:32:32" {
		at++
	}
	*s = slices.Insert(*s, at, strings.Split(mixedPointers[1:], "-")...)
}

func (s *layoutSpecs) upgradeAMDGCN() {
	s.ensure("G", "G1")
	s.replace("ni:7", "ni:7:8:9")
	s.replace("ni:7:8", "ni:7:8:9")
	s.ensure("ni:", "ni:7:8:9")
	s.ensure("p7:", "p7:160:256:256:32")
	s.replace("p8:128:128", "p8:128:128:128:48")
	s.ensure("p8:", "p8:128:128:128:48")
	s.ensure("p9:", "p9:192:256:256:32")
	if s.index("m:e") < 0 {
		*s = slices.Insert(*s, 0, "m:e")
	}
}
