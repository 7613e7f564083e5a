package target

// timing is the cycles until a result is ready, and the cycles between the starts of two such operations.
type timing struct{ latency, throughput float64 }

// core is a microarchitecture. Its figures are rounded and typical of a family: they rank
// alternatives, and do not predict cycles.
type core struct {
	issueWidth, window int
	ports              [NumUnits]int // integer, vector, shuffle, load, store, divide
	caches             Caches

	// datapath is the width that the vector unit handles at once. Wider vectors take several turns.
	datapath int
	// storeBits is the same for stores, and divideBits for divisions and square roots.
	storeBits, divideBits int
	// prefers256 says that 512-bit vectors lower the clock or close a port.
	prefers256 bool

	vectorALUs            float64 // ports for simple integer work on vectors
	vectorALULatency      float64
	load                  float64 // latency from L1 into a vector register
	fadd, fmul, fma       float64 // latencies
	fdiv32, fdiv64        timing
	idiv32, idiv64        timing
	vectorMul32           timing
	gatherLane, maskStore float64 // cycles per lane of a gather, and per 256 bits of an AVX masked store
}

const (
	kib = 1 << 10
	mib = 1 << 20
)

// variant returns a copy of c with some figures changed.
func (c core) variant(change func(*core)) core {
	change(&c)
	return c
}

var cautiousCore = core{
	issueWidth: 2, window: 32, ports: [NumUnits]int{2, 1, 1, 1, 1, 1}, caches: Caches{64, 16 * kib, 128 * kib, 1 * mib},
	datapath: 128, storeBits: 128, divideBits: 64,
	vectorALUs: 1, vectorALULatency: 2, load: 5, fadd: 4, fmul: 5, fma: 6,
	fdiv32: timing{18, 14}, fdiv64: timing{32, 28}, idiv32: timing{26, 20}, idiv64: timing{60, 50},
	vectorMul32: timing{6, 2}, gatherLane: 3, maskStore: 12,
}

// blendedCore is for x86 code that may run anywhere: of Intel's and AMD's figures since 2017, the worse.
var blendedCore = skylake.variant(func(c *core) {
	c.caches = Caches{64, 32 * kib, 512 * kib, 8 * mib}
	c.gatherLane, c.maskStore = zen3.gatherLane, zen3.maskStore
})

// wasmCore is whatever runs the module: most likely x86 or AArch64, at 128 bits.
var wasmCore = blendedCore.variant(func(c *core) { c.datapath, c.storeBits = 128, 128 })

// Intel.
var (
	sandyBridge = core{
		issueWidth: 4, window: 168, ports: [NumUnits]int{3, 1, 1, 2, 1, 1},
		caches:   Caches{64, 32 * kib, 256 * kib, 6 * mib},
		datapath: 256, storeBits: 128, divideBits: 128,
		vectorALUs: 2, vectorALULatency: 1, load: 6, fadd: 3, fmul: 5, fma: 8,
		fdiv32: timing{14, 14}, fdiv64: timing{22, 22}, idiv32: timing{26, 11}, idiv64: timing{70, 50},
		vectorMul32: timing{5, 1}, gatherLane: 3, maskStore: 2,
	}
	haswell = core{
		issueWidth: 4, window: 192, ports: [NumUnits]int{4, 2, 1, 2, 1, 1},
		caches:   Caches{64, 32 * kib, 256 * kib, 8 * mib},
		datapath: 256, storeBits: 256, divideBits: 128,
		vectorALUs: 2, vectorALULatency: 1, load: 6, fadd: 3, fmul: 5, fma: 5,
		fdiv32: timing{13, 7}, fdiv64: timing{20, 14}, idiv32: timing{26, 9}, idiv64: timing{70, 50},
		vectorMul32: timing{10, 2}, gatherLane: 1.5, maskStore: 2,
	}
	skylake = core{
		issueWidth: 4, window: 224, ports: [NumUnits]int{4, 2, 1, 2, 1, 1},
		caches:   Caches{64, 32 * kib, 256 * kib, 8 * mib},
		datapath: 256, storeBits: 256, divideBits: 128, prefers256: true,
		vectorALUs: 3, vectorALULatency: 1, load: 6, fadd: 4, fmul: 4, fma: 4,
		fdiv32: timing{11, 3}, fdiv64: timing{14, 4}, idiv32: timing{26, 6}, idiv64: timing{60, 40},
		vectorMul32: timing{10, 1}, gatherLane: 0.75, maskStore: 1,
	}
	skylakeServer = skylake.variant(func(c *core) {
		c.caches, c.datapath, c.storeBits = Caches{64, 32 * kib, 1 * mib, 16 * mib}, 512, 512
	})
	icelakeClient = skylake.variant(func(c *core) {
		c.issueWidth, c.window, c.ports = 5, 352, [NumUnits]int{4, 2, 1, 2, 2, 1}
		c.caches = Caches{64, 48 * kib, 512 * kib, 8 * mib}
		c.idiv32, c.idiv64 = timing{12, 6}, timing{18, 10}
	})
	icelakeServer = icelakeClient.variant(func(c *core) {
		c.caches, c.datapath = Caches{64, 48 * kib, 1280 * kib, 24 * mib}, 512
	})
	goldenCove = icelakeServer.variant(func(c *core) {
		c.issueWidth, c.window, c.ports = 6, 512, [NumUnits]int{5, 2, 2, 3, 2, 1}
		c.fadd, c.gatherLane = 3, 0.5
	})
	atomCore  = cautiousCore.variant(func(c *core) { c.caches = Caches{64, 24 * kib, 512 * kib, 1 * mib} })
	gracemont = core{
		issueWidth: 5, window: 256, ports: [NumUnits]int{4, 2, 2, 2, 2, 1},
		caches:   Caches{64, 32 * kib, 1 * mib, 8 * mib},
		datapath: 128, storeBits: 128, divideBits: 64,
		vectorALUs: 3, vectorALULatency: 1, load: 5, fadd: 3, fmul: 4, fma: 6,
		fdiv32: timing{11, 5}, fdiv64: timing{14, 8}, idiv32: timing{14, 6}, idiv64: timing{24, 12},
		vectorMul32: timing{4, 1}, gatherLane: 3, maskStore: 2,
	}
)

// AMD.
var (
	zen2 = core{
		issueWidth: 5, window: 224, ports: [NumUnits]int{4, 2, 2, 2, 1, 1},
		caches:   Caches{64, 32 * kib, 512 * kib, 16 * mib},
		datapath: 256, storeBits: 256, divideBits: 256,
		vectorALUs: 3, vectorALULatency: 1, load: 7, fadd: 3, fmul: 3, fma: 5,
		fdiv32: timing{10, 3.5}, fdiv64: timing{13, 5}, idiv32: timing{22, 22}, idiv64: timing{30, 30},
		vectorMul32: timing{4, 1}, gatherLane: 2, maskStore: 20,
	}
	zen1 = zen2.variant(func(c *core) {
		c.datapath, c.storeBits, c.divideBits, c.window, c.caches.L3 = 128, 128, 128, 192, 8*mib
	})
	zen3 = zen2.variant(func(c *core) {
		c.issueWidth, c.window, c.caches.L3 = 6, 256, 32*mib
		c.vectorALUs, c.fma, c.vectorMul32 = 4, 4, timing{3, 0.5}
		c.idiv32, c.idiv64 = timing{12, 6}, timing{18, 10}
		c.gatherLane, c.maskStore = 1.25, 12
	})
	zen4 = zen3.variant(func(c *core) { c.window, c.caches.L2 = 320, 1*mib })
	zen5 = zen4.variant(func(c *core) {
		c.issueWidth, c.window, c.ports, c.caches.L1 = 8, 448, [NumUnits]int{6, 2, 2, 2, 2, 1}, 48*kib
		c.datapath, c.divideBits, c.fadd, c.vectorALULatency = 512, 512, 2, 2
	})
)

// AArch64.
var (
	cortexA55 = cautiousCore.variant(func(c *core) {
		c.window, c.caches.L1, c.fmul, c.fma, c.vectorMul32 = 8, 32*kib, 4, 4, timing{4, 2}
		c.fdiv32, c.fdiv64, c.idiv32, c.idiv64 = timing{13, 10}, timing{22, 19}, timing{10, 10}, timing{16, 16}
	})
	neoverseN1 = core{
		issueWidth: 4, window: 128, ports: [NumUnits]int{3, 2, 2, 2, 1, 1},
		caches:   Caches{64, 64 * kib, 512 * kib, 4 * mib},
		datapath: 128, storeBits: 128, divideBits: 64,
		vectorALUs: 2, vectorALULatency: 2, load: 5, fadd: 2, fmul: 3, fma: 4,
		fdiv32: timing{10, 4}, fdiv64: timing{15, 7}, idiv32: timing{12, 10}, idiv64: timing{20, 16},
		vectorMul32: timing{5, 2},
	}
	neoverseV2 = neoverseN1.variant(func(c *core) {
		c.issueWidth, c.window, c.ports = 8, 320, [NumUnits]int{4, 4, 4, 3, 2, 1}
		c.caches, c.vectorALUs, c.vectorMul32 = Caches{64, 64 * kib, 1 * mib, 16 * mib}, 4, timing{4, 0.5}
		c.divideBits = 128
	})
	appleM1 = neoverseV2.variant(func(c *core) {
		c.window, c.ports[IntegerUnit], c.caches = 600, 6, Caches{128, 128 * kib, 4 * mib, 12 * mib}
		c.fadd, c.fmul, c.vectorMul32 = 3, 4, timing{3, 0.25}
		c.fdiv32, c.fdiv64, c.idiv32, c.idiv64 = timing{8, 1}, timing{10, 1}, timing{8, 2}, timing{9, 2}
	})
)
