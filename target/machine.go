// Package target describes the machine that a function is compiled for: its features, vectors,
// registers and caches, what an operation costs on it, and what its C library does.
//
// All of that follows from the module's triple and the function's attributes, never from the
// machine that runs the pass. Only [Native] looks at that one.
package target

import (
	"strconv"
	"strings"
	"sync"

	"github.com/loopopt/loopopt/ir"
)

// Arch is a family of instruction sets.
type Arch uint8

// The families that the package tells apart.
const (
	OtherArch Arch = iota
	X86            // 32-bit
	X8664
	AArch64
	Wasm
	GPU // threads run in lockstep and may disagree on a branch
)

// ArchOf returns the family that a target triple names.
func ArchOf(triple string) Arch {
	switch arch, _, _ := strings.Cut(triple, "-"); arch {
	case "x86_64", "x86_64h", "amd64":
		return X8664
	case "i386", "i486", "i586", "i686":
		return X86
	case "aarch64", "aarch64_be", "aarch64_32", "arm64", "arm64e", "arm64ec", "arm64_32":
		return AArch64
	case "wasm32", "wasm64":
		return Wasm
	case "amdgcn", "r600", "nvptx", "nvptx64":
		return GPU
	}
	return OtherArch
}

// IsX86 reports whether a is x86 of either width.
func (a Arch) IsX86() bool { return a == X86 || a == X8664 }

// Unit is a class of execution ports.
type Unit uint8

// The classes of ports.
const (
	IntegerUnit Unit = iota // scalar integers, addresses and branches
	VectorUnit              // floating point, and arithmetic on any vector
	ShuffleUnit             // moves between lanes
	LoadUnit
	StoreUnit
	DivideUnit // divisions and square roots
	NumUnits
)

func (u Unit) String() string {
	return [NumUnits]string{"integer", "vector", "shuffle", "load", "store", "divide"}[u]
}

// Caches gives sizes in bytes. L1 and L2 are a core's data caches; L3 is what one core can use of the last level.
type Caches struct{ Line, L1, L2, L3 int }

// Machine is what is known of a processor. Where little is, the figures are cautious.
type Machine struct {
	Arch Arch
	// CPU decides, with the features, which instructions exist. Tune decides what they cost.
	CPU, Tune string

	// VectorBits is the width of the vectors that code should use, and MaxVectorBits that of the
	// widest register. Both are 0 without a vector unit, or where the function must not use it.
	VectorBits, MaxVectorBits int
	// VectorRegisters hold vectors and floating-point numbers, ScalarRegisters integers and pointers.
	// Registers that the ABI reserves are not counted.
	VectorRegisters, ScalarRegisters int
	// FMA says that a multiplication and an addition can be one instruction, rounded once.
	FMA bool

	Caches Caches
	// IssueWidth is the number of micro-operations that can start in a cycle.
	IssueWidth int
	// Ports is the number of those that each class can take. For VectorUnit it counts the ports that multiply.
	Ports [NumUnits]int
	// Window is the number of micro-operations that can be in flight, within which independent work overlaps.
	Window int
	// LoopBuffer is the size up to which unrolling a loop without calls gains, or 0 if none is known.
	LoopBuffer int

	pointerBits int
	features    featureSet
	core        *core
}

// description is all that a Machine depends on.
type description struct {
	triple, cpu, tune, features string
	preferredBits               string
	avoidsVectors               bool
}

// described keeps each Machine that was worked out: a module has few, and many functions.
var described sync.Map

// Of returns the machine that f is compiled for.
func Of(f *ir.Function) *Machine {
	attrs := f.Attrs.Fn()
	d := description{triple: f.Module().Triple, avoidsVectors: attrs.Has(ir.AttrNoImplicitFloat)}
	d.cpu, _ = attrs.Lookup("target-cpu")
	d.tune, _ = attrs.Lookup("tune-cpu")
	d.features, _ = attrs.Lookup("target-features")
	d.preferredBits, _ = attrs.Lookup("prefer-vector-width")
	if soft, _ := attrs.Lookup("use-soft-float"); soft == "true" {
		d.avoidsVectors = true
	}
	return d.machine()
}

// New returns the machine for a triple, a CPU and a list of features such as "+avx2,-fma".
// An unknown CPU counts as the architecture's baseline: see [CheckCPU].
func New(triple, cpu, features string) *Machine {
	return description{triple: triple, cpu: cpu, features: features}.machine()
}

func (d description) machine() *Machine {
	known, ok := described.Load(d)
	if !ok {
		known, _ = described.LoadOrStore(d, d.derive())
	}
	own := known.(Machine)
	return &own
}

func (d description) derive() Machine {
	m := Machine{Arch: ArchOf(d.triple), CPU: d.cpu, Tune: d.tune, pointerBits: 64}
	if m.Tune == "" {
		m.Tune = m.CPU
	}
	if arch, _, _ := strings.Cut(d.triple, "-"); m.Arch == X86 || strings.HasSuffix(arch, "32") {
		m.pointerBits = 32
	}
	m.features = newFeatureSet(m.Arch, d.cpu, d.features)
	m.describeRegisters()
	if d.avoidsVectors || m.Has("soft-float") {
		m.MaxVectorBits = 0
	}

	tuned := findCPU(m.Arch, m.Tune)
	m.core, m.LoopBuffer = tuned.core, tuned.loopBuffer
	m.Caches, m.IssueWidth, m.Ports, m.Window = m.core.caches, m.core.issueWidth, m.core.ports, m.core.window
	m.VectorBits = min(m.MaxVectorBits, m.preferredBits(d.preferredBits))
	return m
}

func (m *Machine) describeRegisters() {
	m.VectorRegisters, m.ScalarRegisters = 8, 8
	switch m.Arch {
	case X86, X8664:
		m.describeX86Registers()
	case AArch64:
		m.VectorRegisters, m.ScalarRegisters, m.FMA = 32, 29, m.Has("fp-armv8")
		if m.Has("neon") {
			m.MaxVectorBits = 128
		}
	case Wasm: // those of the machine beneath are unknown
		m.VectorRegisters, m.ScalarRegisters = 16, 12
		if m.Has("simd128") {
			m.MaxVectorBits = 128
		}
	}
}

func (m *Machine) describeX86Registers() {
	m.FMA = m.Has("fma") || m.Has("fma4")
	switch {
	case m.Has("avx512f"):
		m.MaxVectorBits = 512
	case m.Has("avx"):
		m.MaxVectorBits = 256
	case m.Has("sse2"):
		m.MaxVectorBits = 128
	}
	if m.Arch == X86 {
		m.ScalarRegisters = 7
		return
	}
	m.VectorRegisters, m.ScalarRegisters = 16, 15
	if m.Has("avx512f") {
		m.VectorRegisters = 32
	}
	if m.Has("egpr") {
		m.ScalarRegisters = 31
	}
}

// preferredBits returns the width that the function's attribute, its features or its processor ask for.
func (m *Machine) preferredBits(attribute string) int {
	if bits, err := strconv.Atoi(attribute); err == nil && bits > 0 {
		for _, width := range []int{512, 256, 128} {
			if width <= bits {
				return width
			}
		}
		return 0
	}
	switch {
	case m.Has("prefer-128-bit"):
		return 128
	case m.Has("prefer-256-bit"), m.core.prefers256:
		return 256
	}
	return m.MaxVectorBits
}

// Has reports whether the machine surely has a feature, under LLVM's name for it, such as "avx2".
func (m *Machine) Has(feature string) bool { return m.features[feature] }

// Lanes returns how many elements of a type fill a vector of the preferred width. It is 1 for
// types that vectors do not hold.
func (m *Machine) Lanes(elem *ir.Type) int {
	if !m.vectorHolds(elem) {
		return 1
	}
	return max(m.VectorBits/m.bitsOf(elem), 1)
}

// HasMaskedAccess reports whether one instruction loads or stores chosen lanes of a vector of elem.
func (m *Machine) HasMaskedAccess(elem *ir.Type) bool {
	if !m.vectorHolds(elem) {
		return false
	}
	return m.Has("avx512bw") || m.Has("avx") && m.bitsOf(elem) >= 32
}

// HasGather reports whether one instruction loads a vector of elem from an address per lane.
// It may still be slower than loading the lanes one by one: compare their costs.
func (m *Machine) HasGather(elem *ir.Type) bool {
	return m.vectorHolds(elem) && m.bitsOf(elem) >= 32 && m.Has("avx2") && !m.Has("prefer-no-gather")
}

// HasScatter is HasGather for stores.
func (m *Machine) HasScatter(elem *ir.Type) bool {
	return m.vectorHolds(elem) && m.bitsOf(elem) >= 32 && m.Has("avx512f") && !m.Has("prefer-no-scatter")
}

// vectorHolds reports whether the vector unit computes with elements of a type.
func (m *Machine) vectorHolds(elem *ir.Type) bool {
	if m.MaxVectorBits == 0 {
		return false
	}
	if elem.IsFloat() {
		return m.computesWith(elem)
	}
	return elem.IsPointer() || elem.IsInt() && elem.Width() <= 64
}

// computesWith reports whether a floating-point type has instructions of its own in the vector unit.
func (m *Machine) computesWith(t *ir.Type) bool {
	if t.Kind() == ir.TypeHalf {
		return m.Has("avx512fp16") || m.Has("fullfp16")
	}
	return t.Kind() == ir.TypeFloat || t.Kind() == ir.TypeDouble
}

// bitsOf returns the room that an element takes in a register.
func (m *Machine) bitsOf(elem *ir.Type) int {
	if elem.Width() == 0 {
		return m.pointerBits
	}
	bits := 8
	for bits < elem.Width() {
		bits *= 2
	}
	return bits
}
