package target

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
)

// cpuRow describes processors that are alike.
type cpuRow struct {
	names      string // as LLVM spells them
	features   string // those that all of them have and that matter here
	core       *core
	loopBuffer int
}

// The levels of the x86-64 psABI, and what later processors add.
const (
	level1  = "cmov cx8 fxsr mmx sse2 x87"
	level2  = level1 + " crc32 cx16 popcnt sahf sse4.2"
	level3  = level2 + " avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
	level4  = level3 + " avx512bw avx512cd avx512dq avx512vl"
	icelake = level4 + " avx512bitalg avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512vpopcntdq"
	armv82  = "dotprod fullfp16"
)

// baselines stand for the processors that are not named, or not known.
var baselines = [...]cpuRow{
	OtherArch: {core: &cautiousCore},
	X86:       {core: &cautiousCore},
	X8664:     {features: level1, core: &blendedCore},
	AArch64:   {features: "neon", core: &neoverseN1},
	Wasm:      {core: &wasmCore},
	GPU:       {core: &cautiousCore},
}

var x86CPUs = []cpuRow{
	{"generic", "", &blendedCore, 28},
	{"x86-64", level1, &blendedCore, 28},
	{"x86-64-v2", level2, &blendedCore, 28},
	{"x86-64-v3", level3, &blendedCore, 50},
	{"x86-64-v4", level4, &skylakeServer, 50},

	{"core2", level1 + " ssse3", &sandyBridge, 28},
	{"penryn", level1 + " sse4.1", &sandyBridge, 28},
	{"nehalem corei7 westmere", level2, &sandyBridge, 28},
	{"sandybridge ivybridge", level2 + " avx", &sandyBridge, 28},
	{"core_2_duo_ssse3 core_2_duo_sse4_1", level1 + " ssse3", &sandyBridge, 0},
	{"core_i7_sse4_2 core_aes_pclmulqdq", level2, &sandyBridge, 0},
	{"corei7-avx core-avx-i core_2nd_gen_avx core_3rd_gen_avx", level2 + " avx", &sandyBridge, 0},
	{"haswell broadwell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx core_5th_gen_avx core_5th_gen_avx_tsx",
		level3, &haswell, 50},
	{"skylake", level3, &skylake, 50},
	{"skylake-avx512 skylake_avx512 skx cannonlake", level4, &skylakeServer, 50},
	{"cascadelake cooperlake", level4 + " avx512vnni", &skylakeServer, 50},
	{"icelake-client icelake_client tigerlake rocketlake", icelake, &icelakeClient, 50},
	{"icelake-server icelake_server", icelake, &icelakeServer, 50},
	{"alderlake raptorlake meteorlake arrowlake arrowlake-s arrowlake_s lunarlake pantherlake wildcatlake novalake",
		level3 + " avxvnni", &goldenCove, 72},
	{"sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d diamondrapids",
		icelake + " avx512bf16 avx512fp16", &goldenCove, 72},
	{"knl knm mic_avx512", level3 + " avx512cd", &atomCore, 0},

	{"atom bonnell", level1 + " ssse3", &atomCore, 0},
	{"silvermont", level2, &atomCore, 32},
	{"slm atom_sse4_2 atom_sse4_2_movbe goldmont goldmont-plus goldmont_plus tremont", level2, &atomCore, 0},
	{"gracemont sierraforest grandridge clearwaterforest", level3 + " avxvnni", &gracemont, 0},

	{"btver1 amdfam10 barcelona", level1 + " sse4a popcnt lzcnt", &atomCore, 0},
	{"btver2", level2 + " avx", &atomCore, 0},
	{"bdver1 bdver2 bdver3", level2 + " fma4", &zen1, 0},
	{"bdver4 znver1", level3, &zen1, 0},
	{"znver2", level3, &zen2, 0},
	{"znver3", level3, &zen3, 96},
	{"znver4", icelake + " avx512bf16", &zen4, 108},
	{"znver5", icelake + " avx512bf16", &zen5, 108},

	{"k8 k8-sse3 opteron opteron-sse3 athlon64 athlon64-sse3 athlon-fx nocona prescott yonah pentium4 pentium4m " +
		"pentium_4 pentium_4_sse3 pentium-m pentium_m", level1, &cautiousCore, 0},
	{"i386 i486 i586 i686 pentium pentium-mmx pentium_mmx pentiumpro pentium_pro pentium2 pentium_ii pentium3 " +
		"pentium3m pentium_iii pentium_iii_no_xmm_regs lakemont k6 k6-2 k6-3 athlon athlon-tbird athlon-4 " +
		"athlon-xp athlon-mp geode winchip-c6 winchip2 c3 c3-2", "", &cautiousCore, 0},
}

var aarch64CPUs = []cpuRow{
	{"generic cortex-a57 cortex-a72 cortex-a73 carmel exynos-m3 falkor kryo saphira thunderx2t99 thunderx3t110 " +
		"a64fx fujitsu-monaka", "", &neoverseN1, 0},
	{"cortex-a34 cortex-a35 cortex-a53 thunderx thunderxt81 thunderxt83 thunderxt88 cortex-a55 cortex-a65 " +
		"cortex-a65ae cortex-a320 cortex-a510 cortex-a520 cortex-a520ae cortex-r82 cortex-r82ae neoverse-e1 c1-nano",
		"", &cortexA55, 0},
	{"neoverse-n1 neoverse-n2 neoverse-n3 cobalt-100 cortex-a75 cortex-a76 cortex-a76ae cortex-a77 cortex-a78 " +
		"cortex-a78ae cortex-a78c cortex-a710 cortex-a715 cortex-a720 cortex-a720ae cortex-a725 c1-pro exynos-m4 " +
		"exynos-m5 tsv110 ampere1 ampere1a ampere1b ampere1c", armv82, &neoverseN1, 0},
	{"neoverse-v1 neoverse-v2 neoverse-v3 neoverse-v3ae neoverse-512tvb grace gb10 olympus cortex-x1 cortex-x1c " +
		"cortex-x2 cortex-x3 cortex-x4 cortex-x925 c1-premium c1-ultra", armv82, &neoverseV2, 0},
	{"cyclone apple-a7 apple-a8 apple-a9 apple-a10 apple-a11 apple-a12 apple-s4 apple-s5", "", &neoverseN1, 0},
	{"apple-a13 apple-a14 apple-a15 apple-a16 apple-a17 apple-a18 apple-a19 apple-m1 apple-m2 apple-m3 apple-m4 " +
		"apple-m5 apple-s6 apple-s7 apple-s8 apple-s9 apple-s10 oryon-1", armv82, &appleM1, 0},
}

var wasmCPUs = []cpuRow{
	{"generic mvp lime1", "", &wasmCore, 0},
	{"bleeding-edge", "relaxed-simd", &wasmCore, 0},
}

func cpusOf(arch Arch) []cpuRow {
	switch arch {
	case X86, X8664:
		return x86CPUs
	case AArch64:
		return aarch64CPUs
	case Wasm:
		return wasmCPUs
	}
	return nil
}

func findCPU(arch Arch, name string) cpuRow {
	for _, row := range cpusOf(arch) {
		for candidate := range strings.FieldsSeq(row.names) {
			if candidate == name {
				return row
			}
		}
	}
	return baselines[arch]
}

// cpuNames returns the processors that are known for a triple, in alphabetical order.
func cpuNames(triple string) []string {
	var names []string
	for _, row := range cpusOf(ArchOf(triple)) {
		names = append(names, strings.Fields(row.names)...)
	}
	slices.Sort(names)
	return names
}

// CheckCPU returns an error, with a suggestion, if the triple's architecture has no processor of
// that name. Where the package knows no processors at all, any name passes.
func CheckCPU(triple, cpu string) error {
	if cpu == "" || cpusOf(ArchOf(triple)) == nil || findCPU(ArchOf(triple), cpu).names != "" {
		return nil
	}
	arch, _, _ := strings.Cut(triple, "-")
	return fmt.Errorf("'%s' is not a known processor for %s%s", cpu, arch, suggest.Hint(cpu, cpuNames(triple)))
}
