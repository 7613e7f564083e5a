package ir

// The String method of each enumeration here returns its keyword, and "" for a
// default that is not written or a number that means nothing. Readers invert it.

func keyword[T ~uint8 | ~uint16](table []string, value T) string {
	if int(value) < len(table) {
		return table[value]
	}
	return ""
}

// Ordering is the memory ordering of an atomic operation, numbered as in bitcode.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

func (o Ordering) String() string {
	return keyword([]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}, o)
}

// RMWOp is the operation of an atomicrmw, numbered as in bitcode.
type RMWOp uint8

// The read-modify-write operations.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

var rmwKeywords = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
}

func (op RMWOp) String() string { return keyword(rmwKeywords, op) }

// Linkage says how a global combines with those of other modules.
type Linkage uint8

// The linkages.
const (
	LinkageExternal Linkage = iota
	LinkageAvailableExternally
	LinkageLinkOnce
	LinkageLinkOnceODR
	LinkageWeak
	LinkageWeakODR
	LinkageAppending
	LinkageInternal
	LinkagePrivate
	LinkageExternWeak
	LinkageCommon
)

var linkageKeywords = []string{
	"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
	"private", "extern_weak", "common",
}

func (l Linkage) String() string { return keyword(linkageKeywords, l) }

// IsLocal reports whether other modules cannot name the global.
func (l Linkage) IsLocal() bool { return l == LinkageInternal || l == LinkagePrivate }

// IsDiscardable reports whether a definition may be dropped once it is unused.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == LinkageLinkOnce || l == LinkageLinkOnceODR || l == LinkageAvailableExternally
}

// IsInterposable reports whether the linker may pick a definition that behaves differently.
func (l Linkage) IsInterposable() bool {
	return l == LinkageLinkOnce || l == LinkageWeak || l == LinkageExternWeak || l == LinkageCommon
}

// Visibility says which shared objects can see a global, numbered as in bitcode.
type Visibility uint8

// The visibilities.
const (
	VisibilityDefault Visibility = iota
	VisibilityHidden
	VisibilityProtected
)

func (v Visibility) String() string { return keyword([]string{"", "hidden", "protected"}, v) }

// DLLStorage says whether a global crosses a DLL's border, numbered as in bitcode.
type DLLStorage uint8

// The DLL storage classes.
const (
	DLLDefault DLLStorage = iota
	DLLImport
	DLLExport
)

func (d DLLStorage) String() string { return keyword([]string{"", "dllimport", "dllexport"}, d) }

// TLSModel says whether and how a global is thread-local, numbered as in bitcode.
type TLSModel uint8

// The models. TLSGeneralDynamic is a plain thread_local.
const (
	TLSNone TLSModel = iota
	TLSGeneralDynamic
	TLSLocalDynamic
	TLSInitialExec
	TLSLocalExec
)

func (m TLSModel) String() string {
	return keyword([]string{"", "", "localdynamic", "initialexec", "localexec"}, m)
}

// UnnamedAddr says where a global's address carries no meaning, numbered as in bitcode.
type UnnamedAddr uint8

// The scopes in which an address is not significant.
const (
	UnnamedAddrNone UnnamedAddr = iota
	UnnamedAddrGlobal
	UnnamedAddrLocal
)

func (u UnnamedAddr) String() string {
	return keyword([]string{"", "unnamed_addr", "local_unnamed_addr"}, u)
}

// ComdatKind says how the linker chooses among comdats of one name.
type ComdatKind uint8

// The selection kinds.
const (
	ComdatAny ComdatKind = iota
	ComdatExactMatch
	ComdatLargest
	ComdatNoDeduplicate
	ComdatSameSize
)

func (k ComdatKind) String() string {
	return keyword([]string{"any", "exactmatch", "largest", "nodeduplicate", "samesize"}, k)
}

// CallConv is a calling convention, by LLVM's number. One without a keyword is written "cc N".
type CallConv uint16

// The target-independent conventions that passes deal with.
const (
	CallConvC    CallConv = 0
	CallConvFast CallConv = 8
	CallConvCold CallConv = 9
)

var callConvKeywords = []string{
	0: "ccc", 8: "fastcc", "coldcc", "ghccc", 13: "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc",
	"cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "preserve_nonecc",
	64: "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc",
	"x86_thiscallcc", "ptx_kernel", "ptx_device",
	75: "spir_func", "spir_kernel", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc",
	"hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc",
	87: "amdgpu_vs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs", "amdgpu_kernel", "x86_regcallcc", "amdgpu_hs",
	95: "amdgpu_ls", "amdgpu_es", "aarch64_vector_pcs", "aarch64_sve_vector_pcs", 100: "amdgpu_gfx",
	102: "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x2", "amdgpu_cs_chain",
	"amdgpu_cs_chain_preserve", "m68k_rtdcc", "graalcc", 110: "riscv_vector_cc", "aarch64_sme_preservemost_from_x1",
	"riscv_vls_cc(32)", "riscv_vls_cc(64)", "riscv_vls_cc(128)", "riscv_vls_cc(256)", "riscv_vls_cc(512)",
	"riscv_vls_cc(1024)", "riscv_vls_cc(2048)", "riscv_vls_cc(4096)", "riscv_vls_cc(8192)", "riscv_vls_cc(16384)",
	"riscv_vls_cc(32768)", "riscv_vls_cc(65536)", "amdgpu_gfx_whole_wave", "cheriot_compartmentcallcc",
	"cheriot_compartmentcalleecc", "cheriot_librarycallcc",
}

func (c CallConv) String() string { return keyword(callConvKeywords, c) }
