package bitcode

// The numbers that the format gives to blocks and records. Those with "Old" in their names are only read.

const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
	// wrapperSize is that of five 32-bit numbers: magic, version, offset, size and CPU type.
	wrapperSize = 20
	// formatVersion stands for relative operands and names in a string table.
	formatVersion = 2
	// minBlockSize is that of a block's header and its end, in bytes.
	minBlockSize = 12
	maxAlign     = 1 << 32
)

const (
	blockModule         = 8
	blockAttrLists      = 9
	blockAttrGroups     = 10
	blockConstants      = 11
	blockFunction       = 12
	blockIdentification = 13
	blockNames          = 14
	blockMetadata       = 15
	blockAttachments    = 16
	blockTypes          = 17
	blockBundleTags     = 21
	blockMetadataKinds  = 22
	blockStringTable    = 23
	blockSyncScopes     = 26
)

// The records of the small blocks.
const (
	identProducer   = 1
	identEpoch      = 2
	attrListEntry   = 2
	attrGroupEntry  = 3
	nameOfValue     = 1
	nameOfBlock     = 2
	stringListEntry = 1 // a bundle tag or a synchronisation scope
	stringTableBlob = 1
)

const (
	moduleVersion     = 1
	moduleTriple      = 2
	moduleDataLayout  = 3
	moduleAsm         = 4
	moduleSection     = 5
	moduleOldLibrary  = 6
	moduleVariable    = 7
	moduleFunction    = 8
	moduleGC          = 11
	moduleComdat      = 12
	moduleNamesOffset = 13
	moduleAlias       = 14
	moduleSourceFile  = 16
	moduleHash        = 17
	moduleIFunc       = 18
)

// The types without parameters are in simpleTypeCodes.
const (
	typeCount       = 1
	typeOpaque      = 6
	typeInt         = 7
	typeOldPointer  = 8
	typeArray       = 11
	typeVector      = 12
	typeOldMMX      = 17
	typeStruct      = 18
	typeName        = 19
	typeNamedStruct = 20
	typeFunc        = 21
	typePointer     = 25
	typeTarget      = 26
)

// How an attribute is stored within its group.
const (
	attrPlain     = 0
	attrInt       = 1
	attrKey       = 3
	attrKeyValue  = 4
	attrType      = 6
	attrRange     = 7
	attrRangeList = 8

	// attrOldNoCapture is the number of nocapture, which is now captures(none).
	attrOldNoCapture = 11
	// attrOnFunction is the position of a group of function attributes. The result's is 0, and
	// parameters count from 1.
	attrOnFunction = 1<<32 - 1
	// memoryVersionShift locates the version in the number of a memory attribute.
	memoryVersionShift = 56
	memoryVersion      = 1
)

const (
	constSetType        = 1
	constNull           = 2
	constUndef          = 3
	constInt            = 4
	constWideInt        = 5
	constFloat          = 6
	constAggregate      = 7
	constString         = 8
	constCString        = 9
	constBinary         = 10
	constCast           = 11
	constOldGEP         = 12
	constOldSelect      = 13
	constExtractElement = 14
	constInsertElement  = 15
	constShuffle        = 16
	constOldCmp         = 17
	constShuffleResized = 19
	constOldInBoundsGEP = 20
	constBlockAddress   = 21
	constData           = 22
	constOldInRangeGEP  = 24
	constOldUnary       = 25
	constPoison         = 26
	constDSOLocal       = 27
	constNoCFI          = 29
	constInlineAsm      = 30
	constInRangeGEP     = 31
	constGEP            = 32
	constOldPtrAuth     = 33
	constPtrAuth        = 34
)

// The debug-info nodes are in nodeLayouts.
const (
	mdOldString        = 1
	mdValue            = 2
	mdTuple            = 3
	mdName             = 4
	mdDistinctTuple    = 5
	mdKind             = 6
	mdNamedNodes       = 10
	mdAttachment       = 11
	mdStrings          = 35
	mdGlobalAttachment = 36
	mdIndexOffset      = 38
	mdIndex            = 39
	mdArgList          = 46
)

const (
	funcBlockCount        = 1
	funcBinary            = 2
	funcCast              = 3
	funcOldSelect         = 5
	funcExtractElement    = 6
	funcInsertElement     = 7
	funcShuffle           = 8
	funcOldCmp            = 9
	funcRet               = 10
	funcBr                = 11
	funcSwitch            = 12
	funcInvoke            = 13
	funcUnreachable       = 15
	funcPhi               = 16
	funcAlloca            = 19
	funcLoad              = 20
	funcVAArg             = 23
	funcExtractValue      = 26
	funcInsertValue       = 27
	funcCmp               = 28
	funcSelect            = 29
	funcIndirectBr        = 31
	funcSameLoc           = 33
	funcCall              = 34
	funcLoc               = 35
	funcFence             = 36
	funcResume            = 39
	funcAtomicLoad        = 41
	funcGEP               = 43
	funcStore             = 44
	funcAtomicStore       = 45
	funcCmpXchg           = 46
	funcLandingPad        = 47
	funcCleanupRet        = 48
	funcCatchRet          = 49
	funcCatchPad          = 50
	funcCleanupPad        = 51
	funcCatchSwitch       = 52
	funcBundle            = 55
	funcUnary             = 56
	funcCallBr            = 57
	funcFreeze            = 58
	funcAtomicRMW         = 59
	funcAddressUsers      = 60
	funcDebugValue        = 61
	funcDebugDeclare      = 62
	funcDebugAssign       = 63
	funcDebugPlainValue   = 64
	funcDebugLabel        = 65
	funcDebugDeclareValue = 66
)

// Bits that share a number with something else.
const (
	callExplicitType   = 1 << 15
	callHasFastMath    = 1 << 17
	invokeExplicitType = 1 << 13
	maxCallConv        = 1<<10 - 1
	allocaExplicitType = 1 << 6
	varExplicitType    = 1 << 1
	// bundleMetadata goes ahead of a bundle's operand that is metadata.
	bundleMetadata = 1 << 31
)
