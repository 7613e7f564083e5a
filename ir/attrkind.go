package ir

// AttrKind names an attribute. The numbers give the order in which attributes
// are printed, and change as LLVM gains new ones.
type AttrKind uint8

// The attributes. AttrString stands for all of the form "key"="value".
const (
	_ AttrKind = iota
	AttrAllocAlign
	AttrAllocPtr
	AttrAlwaysInline
	AttrBuiltin
	AttrCold
	AttrConvergent
	AttrCoroOnlyDestroyWhenComplete
	AttrCoroElideSafe
	AttrDeadOnReturn
	AttrDeadOnUnwind
	AttrDisableSanitizerInstrumentation
	AttrFnRetThunkExtern
	AttrHot
	AttrHybridPatchable
	AttrImmArg
	AttrInReg
	AttrInlineHint
	AttrJumpTable
	AttrMinSize
	AttrMustProgress
	AttrNaked
	AttrNest
	AttrNoAlias
	AttrNoBuiltin
	AttrNoCallback
	AttrNoCFCheck
	AttrNoCreateUndefOrPoison
	AttrNoDivergenceSource
	AttrNoDuplicate
	AttrNoExt
	AttrNoFree
	AttrNoImplicitFloat
	AttrNoInline
	AttrNoMerge
	AttrNoProfile
	AttrNoRecurse
	AttrNoRedZone
	AttrNoReturn
	AttrNoSanitizeBounds
	AttrNoSanitizeCoverage
	AttrNoSync
	AttrNoUndef
	AttrNoUnwind
	AttrNonLazyBind
	AttrNonNull
	AttrNullPointerIsValid
	AttrOptForFuzzing
	AttrOptDebug
	AttrOptSize
	AttrOptNone
	AttrPresplitCoroutine
	AttrReadNone
	AttrReadOnly
	AttrReturned
	AttrReturnsTwice
	AttrSignExt
	AttrSafeStack
	AttrSanitizeAddress
	AttrSanitizeAllocToken
	AttrSanitizeHWAddress
	AttrSanitizeMemTag
	AttrSanitizeMemory
	AttrSanitizeNumericalStability
	AttrSanitizeRealtime
	AttrSanitizeRealtimeBlocking
	AttrSanitizeThread
	AttrSanitizeType
	AttrShadowCallStack
	AttrSkipProfile
	AttrSpeculatable
	AttrSpeculativeLoadHardening
	AttrSSP
	AttrSSPReq
	AttrSSPStrong
	AttrStrictFP
	AttrSwiftAsync
	AttrSwiftError
	AttrSwiftSelf
	AttrWillReturn
	AttrWritable
	AttrWriteOnly
	AttrZeroExt
	AttrByRef
	AttrByVal
	AttrElementType
	AttrInAlloca
	AttrPreallocated
	AttrSRet
	AttrAlign
	AttrAllocKind
	AttrAllocSize
	AttrCaptures
	AttrDereferenceable
	AttrDereferenceableOrNull
	AttrMemory
	AttrNoFPClass
	AttrAlignStack
	AttrUWTable
	AttrVScaleRange
	AttrRange
	AttrInitializes
	AttrString
)

// AttrForm says which field of an [Attr] holds its argument.
type AttrForm uint8

// The forms.
const (
	FormPlain  AttrForm = iota // no argument
	FormType                   // Type
	FormInt                    // Int, packed as in bitcode
	FormRanges                 // Bounds
	FormString                 // Key and Value
)

// AttrPlaces is a set of the positions where an attribute may stand.
type AttrPlaces uint8

// The positions.
const (
	OnFunction AttrPlaces = 1 << iota
	OnParam
	OnResult
)

// AttrInfo is an attribute's row in the table that readers, writers and the verifier share.
type AttrInfo struct {
	Keyword string
	Form    AttrForm
	Places  AttrPlaces
	Code    uint8 // its number in bitcode
}

// Info returns the attribute's row; a zero row if there is no such attribute.
func (k AttrKind) Info() AttrInfo {
	if int(k) < len(attrInfos) {
		return attrInfos[k]
	}
	return AttrInfo{}
}

// String returns the attribute's keyword.
func (k AttrKind) String() string { return k.Info().Keyword }

var attrInfos = [...]AttrInfo{
	AttrAllocAlign:                      {"allocalign", FormPlain, OnParam, 80},
	AttrAllocPtr:                        {"allocptr", FormPlain, OnParam, 81},
	AttrAlwaysInline:                    {"alwaysinline", FormPlain, OnFunction, 2},
	AttrBuiltin:                         {"builtin", FormPlain, OnFunction, 35},
	AttrCold:                            {"cold", FormPlain, OnFunction, 36},
	AttrConvergent:                      {"convergent", FormPlain, OnFunction, 43},
	AttrCoroOnlyDestroyWhenComplete:     {"coro_only_destroy_when_complete", FormPlain, OnFunction, 90},
	AttrCoroElideSafe:                   {"coro_elide_safe", FormPlain, OnFunction, 98},
	AttrDeadOnReturn:                    {"dead_on_return", FormPlain, OnParam, 103},
	AttrDeadOnUnwind:                    {"dead_on_unwind", FormPlain, OnParam, 91},
	AttrDisableSanitizerInstrumentation: {"disable_sanitizer_instrumentation", FormPlain, OnFunction, 78},
	AttrFnRetThunkExtern:                {"fn_ret_thunk_extern", FormPlain, OnFunction, 84},
	AttrHot:                             {"hot", FormPlain, OnFunction, 72},
	AttrHybridPatchable:                 {"hybrid_patchable", FormPlain, OnFunction, 95},
	AttrImmArg:                          {"immarg", FormPlain, OnParam, 60},
	AttrInReg:                           {"inreg", FormPlain, OnParam | OnResult, 5},
	AttrInlineHint:                      {"inlinehint", FormPlain, OnFunction, 4},
	AttrJumpTable:                       {"jumptable", FormPlain, OnFunction, 40},
	AttrMinSize:                         {"minsize", FormPlain, OnFunction, 6},
	AttrMustProgress:                    {"mustprogress", FormPlain, OnFunction, 70},
	AttrNaked:                           {"naked", FormPlain, OnFunction, 7},
	AttrNest:                            {"nest", FormPlain, OnParam, 8},
	AttrNoAlias:                         {"noalias", FormPlain, OnParam | OnResult, 9},
	AttrNoBuiltin:                       {"nobuiltin", FormPlain, OnFunction, 10},
	AttrNoCallback:                      {"nocallback", FormPlain, OnFunction, 71},
	AttrNoCFCheck:                       {"nocf_check", FormPlain, OnFunction, 56},
	AttrNoCreateUndefOrPoison:           {"nocreateundeforpoison", FormPlain, OnFunction, 105},
	AttrNoDivergenceSource:              {"nodivergencesource", FormPlain, OnFunction, 100},
	AttrNoDuplicate:                     {"noduplicate", FormPlain, OnFunction, 12},
	AttrNoExt:                           {"noext", FormPlain, OnParam | OnResult, 99},
	AttrNoFree:                          {"nofree", FormPlain, OnFunction | OnParam, 62},
	AttrNoImplicitFloat:                 {"noimplicitfloat", FormPlain, OnFunction, 13},
	AttrNoInline:                        {"noinline", FormPlain, OnFunction, 14},
	AttrNoMerge:                         {"nomerge", FormPlain, OnFunction, 66},
	AttrNoProfile:                       {"noprofile", FormPlain, OnFunction, 73},
	AttrNoRecurse:                       {"norecurse", FormPlain, OnFunction, 48},
	AttrNoRedZone:                       {"noredzone", FormPlain, OnFunction, 16},
	AttrNoReturn:                        {"noreturn", FormPlain, OnFunction, 17},
	AttrNoSanitizeBounds:                {"nosanitize_bounds", FormPlain, OnFunction, 79},
	AttrNoSanitizeCoverage:              {"nosanitize_coverage", FormPlain, OnFunction, 76},
	AttrNoSync:                          {"nosync", FormPlain, OnFunction, 63},
	AttrNoUndef:                         {"noundef", FormPlain, OnParam | OnResult, 68},
	AttrNoUnwind:                        {"nounwind", FormPlain, OnFunction, 18},
	AttrNonLazyBind:                     {"nonlazybind", FormPlain, OnFunction, 15},
	AttrNonNull:                         {"nonnull", FormPlain, OnParam | OnResult, 39},
	AttrNullPointerIsValid:              {"null_pointer_is_valid", FormPlain, OnFunction, 67},
	AttrOptForFuzzing:                   {"optforfuzzing", FormPlain, OnFunction, 57},
	AttrOptDebug:                        {"optdebug", FormPlain, OnFunction, 88},
	AttrOptSize:                         {"optsize", FormPlain, OnFunction, 19},
	AttrOptNone:                         {"optnone", FormPlain, OnFunction, 37},
	AttrPresplitCoroutine:               {"presplitcoroutine", FormPlain, OnFunction, 83},
	AttrReadNone:                        {"readnone", FormPlain, OnParam, 20},
	AttrReadOnly:                        {"readonly", FormPlain, OnParam, 21},
	AttrReturned:                        {"returned", FormPlain, OnParam, 22},
	AttrReturnsTwice:                    {"returns_twice", FormPlain, OnFunction, 23},
	AttrSignExt:                         {"signext", FormPlain, OnParam | OnResult, 24},
	AttrSafeStack:                       {"safestack", FormPlain, OnFunction, 44},
	AttrSanitizeAddress:                 {"sanitize_address", FormPlain, OnFunction, 30},
	AttrSanitizeAllocToken:              {"sanitize_alloc_token", FormPlain, OnFunction, 104},
	AttrSanitizeHWAddress:               {"sanitize_hwaddress", FormPlain, OnFunction, 55},
	AttrSanitizeMemTag:                  {"sanitize_memtag", FormPlain, OnFunction, 64},
	AttrSanitizeMemory:                  {"sanitize_memory", FormPlain, OnFunction, 32},
	AttrSanitizeNumericalStability:      {"sanitize_numerical_stability", FormPlain, OnFunction, 93},
	AttrSanitizeRealtime:                {"sanitize_realtime", FormPlain, OnFunction, 96},
	AttrSanitizeRealtimeBlocking:        {"sanitize_realtime_blocking", FormPlain, OnFunction, 97},
	AttrSanitizeThread:                  {"sanitize_thread", FormPlain, OnFunction, 31},
	AttrSanitizeType:                    {"sanitize_type", FormPlain, OnFunction, 101},
	AttrShadowCallStack:                 {"shadowcallstack", FormPlain, OnFunction, 58},
	AttrSkipProfile:                     {"skipprofile", FormPlain, OnFunction, 85},
	AttrSpeculatable:                    {"speculatable", FormPlain, OnFunction, 53},
	AttrSpeculativeLoadHardening:        {"speculative_load_hardening", FormPlain, OnFunction, 59},
	AttrSSP:                             {"ssp", FormPlain, OnFunction, 26},
	AttrSSPReq:                          {"sspreq", FormPlain, OnFunction, 27},
	AttrSSPStrong:                       {"sspstrong", FormPlain, OnFunction, 28},
	AttrStrictFP:                        {"strictfp", FormPlain, OnFunction, 54},
	AttrSwiftAsync:                      {"swiftasync", FormPlain, OnParam, 75},
	AttrSwiftError:                      {"swifterror", FormPlain, OnParam, 47},
	AttrSwiftSelf:                       {"swiftself", FormPlain, OnParam, 46},
	AttrWillReturn:                      {"willreturn", FormPlain, OnFunction, 61},
	AttrWritable:                        {"writable", FormPlain, OnParam, 89},
	AttrWriteOnly:                       {"writeonly", FormPlain, OnParam, 52},
	AttrZeroExt:                         {"zeroext", FormPlain, OnParam | OnResult, 34},
	AttrByRef:                           {"byref", FormType, OnParam, 69},
	AttrByVal:                           {"byval", FormType, OnParam, 3},
	AttrElementType:                     {"elementtype", FormType, OnParam, 77},
	AttrInAlloca:                        {"inalloca", FormType, OnParam, 38},
	AttrPreallocated:                    {"preallocated", FormType, OnFunction | OnParam, 65},
	AttrSRet:                            {"sret", FormType, OnParam, 29},
	AttrAlign:                           {"align", FormInt, OnParam | OnResult, 1},
	AttrAllocKind:                       {"allockind", FormInt, OnFunction, 82},
	AttrAllocSize:                       {"allocsize", FormInt, OnFunction, 51},
	AttrCaptures:                        {"captures", FormInt, OnParam, 102},
	AttrDereferenceable:                 {"dereferenceable", FormInt, OnParam | OnResult, 41},
	AttrDereferenceableOrNull:           {"dereferenceable_or_null", FormInt, OnParam | OnResult, 42},
	AttrMemory:                          {"memory", FormInt, OnFunction, 86},
	AttrNoFPClass:                       {"nofpclass", FormInt, OnParam | OnResult, 87},
	AttrAlignStack:                      {"alignstack", FormInt, OnFunction | OnParam | OnResult, 25},
	AttrUWTable:                         {"uwtable", FormInt, OnFunction, 33},
	AttrVScaleRange:                     {"vscale_range", FormInt, OnFunction, 74},
	AttrRange:                           {"range", FormRanges, OnParam | OnResult, 92},
	AttrInitializes:                     {"initializes", FormRanges, OnParam, 94},
	AttrString:                          {"", FormString, OnFunction | OnParam | OnResult, 0},
}
