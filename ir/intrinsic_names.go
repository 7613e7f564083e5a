package ir

// This file has the names that [Instr.Intrinsic] returns and [Module.DeclareIntrinsic] takes, for passes that mean
// one intrinsic in particular. What holds of a kind of intrinsics is one of the [Traits].

// Hints and markers.
const (
	IntrinsicAssume           = "llvm.assume"
	IntrinsicDoNothing        = "llvm.donothing"
	IntrinsicExpect           = "llvm.expect"
	IntrinsicScopeDeclaration = "llvm.experimental.noalias.scope.decl"
	IntrinsicInvariantStart   = "llvm.invariant.start"
	IntrinsicIsConstant       = "llvm.is.constant"
	IntrinsicLifetimeEnd      = "llvm.lifetime.end"
	IntrinsicLifetimeStart    = "llvm.lifetime.start"
	IntrinsicObjectSize       = "llvm.objectsize"
	IntrinsicPseudoProbe      = "llvm.pseudoprobe"
	IntrinsicSideEffect       = "llvm.sideeffect"
)

// Integer arithmetic.
const (
	IntrinsicAbs        = "llvm.abs"
	IntrinsicBitReverse = "llvm.bitreverse"
	IntrinsicBSwap      = "llvm.bswap"
	IntrinsicCtlz       = "llvm.ctlz"
	IntrinsicCtpop      = "llvm.ctpop"
	IntrinsicCttz       = "llvm.cttz"
	IntrinsicFShl       = "llvm.fshl"
	IntrinsicFShr       = "llvm.fshr"
	IntrinsicSAddSat    = "llvm.sadd.sat"
	IntrinsicSCmp       = "llvm.scmp"
	IntrinsicSMax       = "llvm.smax"
	IntrinsicSMin       = "llvm.smin"
	IntrinsicSSubSat    = "llvm.ssub.sat"
	IntrinsicUAddSat    = "llvm.uadd.sat"
	IntrinsicUCmp       = "llvm.ucmp"
	IntrinsicUMax       = "llvm.umax"
	IntrinsicUMin       = "llvm.umin"
	IntrinsicUSubSat    = "llvm.usub.sat"
	IntrinsicReduceOr   = "llvm.vector.reduce.or"
)

// Floating-point arithmetic.
const (
	IntrinsicCeil       = "llvm.ceil"
	IntrinsicCopySign   = "llvm.copysign"
	IntrinsicFAbs       = "llvm.fabs"
	IntrinsicFloor      = "llvm.floor"
	IntrinsicFMA        = "llvm.fma"
	IntrinsicFMulAdd    = "llvm.fmuladd"
	IntrinsicMaximum    = "llvm.maximum"
	IntrinsicMaximumNum = "llvm.maximumnum"
	IntrinsicMaxNum     = "llvm.maxnum"
	IntrinsicMinimum    = "llvm.minimum"
	IntrinsicMinimumNum = "llvm.minimumnum"
	IntrinsicMinNum     = "llvm.minnum"
	IntrinsicNearbyInt  = "llvm.nearbyint"
	IntrinsicPow        = "llvm.pow"
	IntrinsicRInt       = "llvm.rint"
	IntrinsicRound      = "llvm.round"
	IntrinsicRoundEven  = "llvm.roundeven"
	IntrinsicSqrt       = "llvm.sqrt"
	IntrinsicTrunc      = "llvm.trunc"
)

// Memory.
const (
	IntrinsicGather      = "llvm.masked.gather"
	IntrinsicMaskedLoad  = "llvm.masked.load"
	IntrinsicScatter     = "llvm.masked.scatter"
	IntrinsicMaskedStore = "llvm.masked.store"
	IntrinsicMemcpy      = "llvm.memcpy"
	IntrinsicMemmove     = "llvm.memmove"
	IntrinsicMemset      = "llvm.memset"
	IntrinsicPrefetch    = "llvm.prefetch"
)

// The frame and control flow.
const (
	IntrinsicTypeIDFor         = "llvm.eh.typeid.for"
	IntrinsicConvergenceAnchor = "llvm.experimental.convergence.anchor"
	IntrinsicConvergenceEntry  = "llvm.experimental.convergence.entry"
	IntrinsicConvergenceLoop   = "llvm.experimental.convergence.loop"
	IntrinsicDeoptimize        = "llvm.experimental.deoptimize"
	IntrinsicGuard             = "llvm.experimental.guard"
	IntrinsicBranchFunnel      = "llvm.icall.branch.funnel"
	IntrinsicLocalEscape       = "llvm.localescape"
	IntrinsicReturnAddress     = "llvm.returnaddress"
	IntrinsicSEHScopeBegin     = "llvm.seh.scope.begin"
	IntrinsicSEHTryBegin       = "llvm.seh.try.begin"
	IntrinsicStackRestore      = "llvm.stackrestore"
	IntrinsicStackSave         = "llvm.stacksave"
	IntrinsicVAStart           = "llvm.va_start"
)
