package bitcode

import (
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// The tables here serve both directions.

var simpleTypeCodes = []uint64{
	ir.TypeVoid: 2, ir.TypeFloat: 3, ir.TypeDouble: 4, ir.TypeLabel: 5, ir.TypeHalf: 10, ir.TypeX86FP80: 13,
	ir.TypeFP128: 14, ir.TypePPCFP128: 15, ir.TypeMetadata: 16, ir.TypeToken: 22, ir.TypeBFloat: 23, ir.TypeX86AMX: 24,
}

var linkageCodes = []uint64{
	ir.LinkageExternal: 0, ir.LinkageAppending: 2, ir.LinkageInternal: 3, ir.LinkageExternWeak: 7, ir.LinkageCommon: 8,
	ir.LinkagePrivate: 9, ir.LinkageAvailableExternally: 12, ir.LinkageWeak: 16, ir.LinkageWeakODR: 17,
	ir.LinkageLinkOnce: 18, ir.LinkageLinkOnceODR: 19,
}

var debugRecordCodes = []uint64{
	ir.RecordValue: funcDebugValue, ir.RecordDeclare: funcDebugDeclare, ir.RecordAssign: funcDebugAssign,
	ir.RecordLabel: funcDebugLabel, ir.RecordDeclareValue: funcDebugDeclareValue,
}

// These are indexed by code.
var (
	codeModels = []string{"", "tiny", "small", "kernel", "medium", "large"}
	castOps    = []ir.Opcode{
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPtrToAddr,
	}
	intOps = []ir.Opcode{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpAnd, ir.OpOr, ir.OpXor,
	}
	floatOps = []ir.Opcode{ir.OpFAdd, ir.OpFSub, ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}
)

// operatorCodes holds the code of each cast and binary operator.
var operatorCodes = func() (codes [256]uint64) {
	for _, ops := range [][]ir.Opcode{castOps, intOps, floatOps} {
		for code, op := range ops {
			codes[op] = uint64(code)
		}
	}
	return codes
}()

// flagBits lists the flag that each bit of a number stands for, from the lowest up.
type flagBits []ir.Flags

var (
	fastMathBits = flagBits{1: ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.Contract, ir.ApproxFunc, ir.Reassoc}
	tailBits     = flagBits{0: ir.Tail, 14: ir.MustTail, 16: ir.NoTail}
	allocaBits   = flagBits{5: ir.InAlloca, 7: ir.SwiftError}
	// optionalFlagBits describes, by opcode, the number that holds the flags which permit optimisation.
	optionalFlagBits = func() (table [256]flagBits) {
		for op := ir.OpRet; op.String() != ""; op++ {
			switch flags := op.AllowedFlags() & (ir.PoisonFlags | ir.FastMath); {
			case flags == ir.FastMath:
				table[op] = fastMathBits
			case flags != 0: // the others are in the order in which they are printed
				for ; flags != 0; flags &= flags - 1 {
					table[op] = append(table[op], flags&-flags)
				}
			}
		}
		return table
	}()
)

func (table flagBits) encode(flags ir.Flags) (word uint64) {
	if flags == 0 {
		return 0
	}
	for bit, flag := range table {
		if flags&flag != 0 {
			word |= 1 << bit
		}
	}
	return word
}

// decode ignores the bits that stand for no flag. Dropping a flag that permits optimisation is safe.
func (table flagBits) decode(word uint64) (flags ir.Flags) {
	for word &= 1<<len(table) - 1; word != 0; word &= word - 1 {
		flags |= table[bits.TrailingZeros64(word)]
	}
	return flags
}

// packBools returns a number with a bit for each value, the first lowest.
func packBools(values ...bool) (word uint64) {
	for bit, v := range values {
		if v {
			word |= 1 << bit
		}
	}
	return word
}

// encodeAlign returns the logarithm of an alignment plus one, and 0 for none.
func encodeAlign(bytes uint64) uint64 { return uint64(bits.Len64(bytes)) }

// encodeSigned moves the sign to the lowest bit, so that small negative numbers stay short.
func encodeSigned(v int64) uint64 {
	if v < 0 {
		return uint64(-v)<<1 | 1
	}
	return uint64(v) << 1
}

func decodeSigned(word uint64) int64 {
	switch {
	case word&1 == 0:
		return int64(word >> 1)
	case word == 1:
		return -1 << 63
	}
	return -int64(word >> 1)
}

// appendWide appends the 64-bit words of v, lowest first and without leading zeros, but at least one.
func appendWide(fields []uint64, v apint.Int) []uint64 {
	if v.IsUint64() {
		return append(fields, encodeSigned(int64(v.Uint64())))
	}
	words := v.Words()
	for words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	for _, word := range words {
		fields = append(fields, encodeSigned(int64(word)))
	}
	return fields
}

func decodeWide(width int, fields []uint64) apint.Int {
	if len(fields) == 1 {
		return apint.New(width, uint64(decodeSigned(fields[0])))
	}
	words := slices.Clone(fields)
	for i, word := range words {
		words[i] = uint64(decodeSigned(word))
	}
	return apint.FromWords(width, words)
}

// appendRange appends the bounds of a range, without their width.
func appendRange(fields []uint64, lower, upper apint.Int) []uint64 {
	if lower.Width() <= 64 {
		return append(fields, encodeSigned(lower.Int64()), encodeSigned(upper.Int64()))
	}
	low, high := appendWide(nil, lower), appendWide(nil, upper)
	return slices.Concat(fields, []uint64{uint64(len(low)) | uint64(len(high))<<32}, low, high)
}

// attrForm returns how an attribute with a keyword is stored.
func attrForm(kind ir.AttrKind) uint64 {
	if kind == ir.AttrInitializes {
		return attrRangeList
	}
	return [...]uint64{ir.FormPlain: attrPlain, ir.FormType: attrType, ir.FormInt: attrInt, ir.FormRanges: attrRange}[kind.Info().Form]
}

// impliesDSOLocal reports whether a global is dso_local without saying so.
func impliesDSOLocal(p *ir.GlobalProps) bool {
	return p.Linkage.IsLocal() || p.Visibility != ir.VisibilityDefault && p.Linkage != ir.LinkageExternWeak
}
