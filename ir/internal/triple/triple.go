// Package triple knows the data layouts that go with target triples.
package triple

import (
	"strconv"
	"strings"
)

// triple is a target triple, split by position as LLVM does without normalising it.
type triple struct{ arch, vendor, os, env string }

func splitTriple(s string) triple {
	var parts [4]string
	copy(parts[:], strings.SplitN(s, "-", len(parts)))
	return triple{parts[0], parts[1], parts[2], parts[3]}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (t triple) isWindows() bool { return hasAnyPrefix(t.os, "win32", "windows") }

func (t triple) isMachO() bool {
	darwin := hasAnyPrefix(t.os, "darwin", "macos", "ios", "tvos", "watchos", "xros", "visionos", "driverkit", "bridgeos")
	return strings.HasSuffix(t.env, "macho") || darwin && !strings.HasSuffix(t.env, "elf")
}

func (t triple) isCOFF() bool {
	return (t.isWindows() || t.os == "uefi") && !strings.HasSuffix(t.env, "elf") && !t.isMachO()
}

func (t triple) mangling() string {
	switch {
	case t.isMachO():
		return "-m:o"
	case t.isCOFF():
		return pick(t.isX86(), "-m:x", "-m:w")
	case strings.HasPrefix(t.os, "aix"):
		return "-m:a"
	}
	return "-m:e"
}

func (t triple) isX86() bool {
	return len(t.arch) == 4 && t.arch[0] == 'i' && t.arch[2:] == "86" && t.arch[1] >= '3' && t.arch[1] <= '9'
}

func (t triple) isX8664() bool { return t.arch == "x86_64" || t.arch == "x86_64h" || t.arch == "amd64" }

func (t triple) isAArch64() bool { return hasAnyPrefix(t.arch, "aarch64", "arm64") }

func (t triple) isARM() bool { return !t.isAArch64() && hasAnyPrefix(t.arch, "arm", "thumb", "xscale") }

const (
	mixedPointers = "-p270:32:32-p271:32:32-p272:64:64"
	gpuVectors    = "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
)

// DefaultLayout returns the data layout that LLVM's opt assumes for a module that has a target triple
// and no layout of its own, or "" if the architecture is unknown.
func DefaultLayout(targetTriple string) string {
	t := splitTriple(targetTriple)
	switch {
	case t.isX86() || t.isX8664():
		return t.x86Layout()
	case t.isAArch64():
		return t.aarch64Layout()
	case t.isARM():
		return t.armLayout()
	case hasAnyPrefix(t.arch, "powerpc", "ppc", "ppu"):
		return t.powerLayout()
	case strings.HasPrefix(t.arch, "mips"):
		return t.mipsLayout()
	case strings.HasPrefix(t.arch, "spir"):
		return t.spirLayout()
	}
	switch t.arch {
	case "riscv32", "loongarch32", "riscv32be":
		return pick(t.arch == "riscv32be", "E", "e") + "-m:e-p:32:32-i64:64-n32-S128"
	case "riscv64", "loongarch64", "bpf", "bpfel", "riscv64be", "bpfeb":
		return pick(t.arch == "riscv64be" || t.arch == "bpfeb", "E", "e") + "-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
	case "wasm32", "wasm64":
		return "e-m:e" + pick(t.arch == "wasm32", "-p:32:32", "-p:64:64") + "-p10:8:8-p20:8:8-i64:64-i128:128" +
			pick(t.os == "emscripten", "-f128:64", "") + "-n32:64-S128-ni:1:10:20"
	case "amdgcn":
		return "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32" +
			"-p8:128:128:128:48-p9:192:256:256:32" + gpuVectors + "-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
	case "r600":
		return "e-m:e-p:32:32" + gpuVectors + "-v2048:2048-n32:64-S32-A5-G1"
	case "nvptx", "nvptx64":
		return pick(t.arch == "nvptx", "e-p:32:32-p6:32:32-p7:32:32", "e-p6:32:32") +
			"-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
	case "sparc", "sparcel":
		return pick(t.arch == "sparc", "E", "e") + "-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64"
	case "sparcv9", "sparc64":
		return "E-m:e-i64:64-i128:128-n32:64-S128"
	case "s390x", "systemz":
		return pick(t.os == "zos", "E-m:l-p1:32:32", "E-m:e") + "-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"
	case "hexagon":
		return "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64" +
			"-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
	case "avr":
		return "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
	case "msp430":
		return "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
	case "lanai":
		return "E-m:e-p:32:32-i64:64-a:0:32-n32-S64"
	case "ve":
		return "e-m:e-i64:64-n32:64-S128-v64:64:64-v128:64:64-v256:64:64-v512:64:64-v1024:64:64" +
			"-v2048:64:64-v4096:64:64-v8192:64:64-v16384:64:64"
	case "xcore":
		return "e-m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32-n32"
	case "m68k":
		return "E-m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16"
	case "xtensa":
		return "e-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-n32"
	case "dxil":
		return "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
	case "csky":
		return "e-m:e-S32-p:32:32-i32:32:32-i64:32:32-f32:32:32-f64:32:32-v64:32:32-v128:32:32-a:0:32-Fi32-n32"
	case "arc":
		return "e-m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i32:32:32-f32:32:32-i64:32-f64:32-a:0:32-n32"
	}
	return ""
}

func (t triple) x86Layout() string {
	head := "e" + t.mangling() + pick(t.isX86() || strings.HasSuffix(t.env, "x32"), "-p:32:32", "") + mixedPointers
	switch {
	case t.isX8664():
		return head + "-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	case t.os == "elfiamcu":
		return head + "-i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32"
	case t.isWindows():
		narrow := hasAnyPrefix(t.env, "gnu", "cygnus", "itanium")
		return head + "-i64:64-i128:128" + pick(narrow, "-f80:32", "-f80:128") + "-n8:16:32-a:0:32-S32"
	}
	return head + "-i128:128-f64:32:64" + pick(t.isMachO(), "-f80:128", "-f80:32") + "-n8:16:32-S128"
}

func (t triple) aarch64Layout() string {
	const tail = "-i64:64-i128:128-n32:64-S128-Fn32"
	switch {
	case t.isMachO():
		return "e-m:o" + pick(strings.HasSuffix(t.arch, "_32"), "-p:32:32", "") + mixedPointers + tail
	case t.isCOFF():
		return "e-m:w" + mixedPointers + "-p:64:64-i32:32" + tail
	}
	return pick(t.arch == "aarch64_be", "E", "e") + "-m:e" + pick(t.env == "gnu_ilp32", "-p:32:32", "") +
		mixedPointers + "-i8:8:32-i16:16:32" + tail
}

func (t triple) armLayout() string {
	head := pick(strings.Contains(t.arch, "eb"), "E", "e") + t.mangling() + "-p:32:32-Fi8"
	embedded := t.env == "eabi" || t.os == "" || t.os == "none" || t.os == "unknown" ||
		strings.HasSuffix(t.arch, "m") || strings.Contains(t.arch, "m.")
	switch {
	case t.isMachO() && !embedded && strings.HasSuffix(t.arch, "v7k"):
		return head + "-i64:64-a:0:32-n32-S128"
	case t.isMachO() && !embedded, strings.HasPrefix(t.os, "netbsd") && !strings.Contains(t.env, "eabi"):
		return head + "-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"
	}
	return head + "-i64:64-v128:64:128-a:0:32-n32-S64"
}

func (t triple) powerLayout() string {
	wide, little, aix := strings.Contains(t.arch, "64") || t.arch == "ppu", strings.HasSuffix(t.arch, "le"), strings.HasPrefix(t.os, "aix")
	version, freeBSD := strings.CutPrefix(t.os, "freebsd")
	major, _ := strconv.Atoi(strings.Split(version, ".")[0])
	elfV2 := little || freeBSD && (major == 0 || major >= 13) || strings.HasPrefix(t.os, "openbsd") || strings.HasPrefix(t.env, "musl")
	return pick(little, "e", "E") + t.mangling() + pick(!wide || t.os == "lv2", "-p:32:32", "") +
		pick(wide && !elfV2, "-Fi64", pick(aix, "-Fi32", "-Fn32")) + "-i64:64" + pick(wide, "-i128:128-n32:64", "-n32") +
		pick(aix, "-f64:32:64", "") + pick(wide && (aix || strings.HasPrefix(t.os, "linux")), "-S128-v256:256:256-v512:512:512", "")
}

func (t triple) mipsLayout() string {
	endian := pick(strings.HasSuffix(t.arch, "el"), "e", "E")
	n32 := strings.Contains(t.arch, "n32") || strings.HasSuffix(t.env, "abin32")
	if !n32 && !strings.Contains(t.arch, "64") {
		return endian + "-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
	}
	return endian + "-m:e" + pick(n32, "-p:32:32", "") + "-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
}

func (t triple) spirLayout() string {
	switch {
	case strings.HasPrefix(t.arch, "spirv32"):
		return "e-p:32:32" + gpuVectors + "-n8:16:32:64-G1"
	case t.vendor == "amd" && t.os == "amdhsa":
		return "e" + gpuVectors + "-n32:64-S32-G1-P4-A0"
	case hasAnyPrefix(t.arch, "spirv64") || !hasAnyPrefix(t.arch, "spirv"):
		return "e" + gpuVectors + "-n8:16:32:64-G1"
	}
	return "e" + gpuVectors + "-n8:16:32:64-G10"
}
