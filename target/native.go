package target

import (
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"
)

// Native returns the processor that runs the program, and a list of features for "target-features".
// It is what -mcpu=native stands for. Where the model cannot be told, the name is a generic one.
func Native() (name, features string) {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems get the generic name
	switch runtime.GOARCH {
	case "amd64", "386":
		return nativeX86(parseCPUInfo(string(info)), hostX86Features())
	case "arm64":
		if runtime.GOOS == "darwin" {
			return "apple-m1", ""
		}
		return nativeAArch64(parseCPUInfo(string(info))), ""
	}
	return "generic", ""
}

// NativeArch returns the architecture that [Native] describes.
func NativeArch() Arch {
	return map[string]Arch{"amd64": X8664, "386": X86, "arm64": AArch64, "wasm": Wasm}[runtime.GOARCH]
}

// cpuInfo holds the fields of the first processor in /proc/cpuinfo.
type cpuInfo map[string]string

func parseCPUInfo(text string) cpuInfo {
	first, _, _ := strings.Cut(text, "\n\n")
	info := cpuInfo{}
	for line := range strings.Lines(first) {
		key, value, _ := strings.Cut(line, ":")
		info[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return info
}

func (info cpuInfo) number(key string) int64 {
	n, _ := strconv.ParseInt(info[key], 0, 64)
	return n
}

type hostFeature struct {
	name string
	on   bool
}

// hostX86Features asks the processor, since a virtual machine may hide what its model has.
func hostX86Features() []hostFeature {
	x := &cpu.X86
	return []hostFeature{
		{"sse2", x.HasSSE2}, {"sse3", x.HasSSE3}, {"ssse3", x.HasSSSE3}, {"sse4.1", x.HasSSE41}, {"sse4.2", x.HasSSE42},
		{"popcnt", x.HasPOPCNT}, {"avx", x.HasAVX}, {"avx2", x.HasAVX2}, {"fma", x.HasFMA}, {"bmi", x.HasBMI1},
		{"bmi2", x.HasBMI2}, {"avxvnni", x.HasAVXVNNI}, {"avx512f", x.HasAVX512F}, {"avx512bw", x.HasAVX512BW},
		{"avx512cd", x.HasAVX512CD}, {"avx512dq", x.HasAVX512DQ}, {"avx512vl", x.HasAVX512VL},
		{"avx512vbmi", x.HasAVX512VBMI}, {"avx512vbmi2", x.HasAVX512VBMI2}, {"avx512vnni", x.HasAVX512VNNI},
		{"avx512bitalg", x.HasAVX512BITALG}, {"avx512ifma", x.HasAVX512IFMA}, {"avx512bf16", x.HasAVX512BF16},
		{"avx512vpopcntdq", x.HasAVX512VPOPCNTDQ},
	}
}

// intelModels names the models of family 6.
var intelModels = map[int64]string{
	0x2a: "sandybridge", 0x2d: "sandybridge", 0x3a: "ivybridge", 0x3e: "ivybridge",
	0x3c: "haswell", 0x3f: "haswell", 0x45: "haswell", 0x46: "haswell",
	0x3d: "broadwell", 0x47: "broadwell", 0x4f: "broadwell", 0x56: "broadwell",
	0x4e: "skylake", 0x5e: "skylake", 0x8e: "skylake", 0x9e: "skylake", 0xa5: "skylake", 0xa6: "skylake",
	0x55: "skylake-avx512", 0x7d: "icelake-client", 0x7e: "icelake-client", 0x6a: "icelake-server",
	0x6c: "icelake-server", 0x8c: "tigerlake", 0x8d: "tigerlake", 0xa7: "rocketlake",
	0x97: "alderlake", 0x9a: "alderlake", 0xb7: "raptorlake", 0xba: "raptorlake", 0xbf: "raptorlake",
	0xaa: "meteorlake", 0xac: "meteorlake", 0xc5: "arrowlake", 0xc6: "arrowlake-s", 0xbd: "lunarlake",
	0x8f: "sapphirerapids", 0xcf: "emeraldrapids", 0xad: "graniterapids", 0xbe: "gracemont", 0xaf: "sierraforest",
}

func nativeX86(info cpuInfo, host []hostFeature) (name, features string) {
	has := featureSet{}
	var list []string
	for _, feature := range host {
		has[feature.name] = feature.on
		if feature.on {
			list = append(list, "+"+feature.name)
		} else {
			list = append(list, "-"+feature.name)
		}
	}
	return x86Name(info, has), strings.Join(list, ",")
}

func x86Name(info cpuInfo, has featureSet) string {
	family, model := info.number("cpu family"), info.number("model")
	isAMD := info["vendor_id"] == "AuthenticAMD"
	switch {
	case info["vendor_id"] == "GenuineIntel" && family == 6 && intelModels[model] != "":
		return intelModels[model]
	case isAMD && family >= 0x1a:
		return "znver5"
	case isAMD && family == 0x19 && has["avx512f"]:
		return "znver4"
	case isAMD && family == 0x19:
		return "znver3"
	case isAMD && family == 0x17 && model >= 0x30:
		return "znver2"
	case isAMD && family == 0x17:
		return "znver1"
	case has["avx512vl"] && has["avx512bw"]:
		return "x86-64-v4"
	case has["avx2"] && has["bmi2"]:
		return "x86-64-v3"
	case has["sse4.2"]:
		return "x86-64-v2"
	}
	return "x86-64"
}

// armParts names Arm's own cores.
var armParts = map[int64]string{
	0xd03: "cortex-a53", 0xd05: "cortex-a55", 0xd07: "cortex-a57", 0xd08: "cortex-a72", 0xd0b: "cortex-a76",
	0xd0c: "neoverse-n1", 0xd40: "neoverse-v1", 0xd41: "cortex-a78", 0xd49: "neoverse-n2", 0xd4f: "neoverse-v2",
}

func nativeAArch64(info cpuInfo) string {
	const arm, apple = 0x41, 0x61
	implementer, part := info.number("CPU implementer"), armParts[info.number("CPU part")]
	switch {
	case implementer == apple:
		return "apple-m1"
	case implementer == arm && part != "":
		return part
	}
	return "generic"
}
