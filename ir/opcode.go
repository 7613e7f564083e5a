package ir

// Opcode says what an instruction or a constant expression does.
type Opcode uint8

// The opcodes, with their operands in order.
const (
	OpInvalid Opcode = iota

	OpRet         // value, unless void
	OpBr          // destination
	OpCondBr      // condition, true destination, false destination
	OpSwitch      // condition, default, then a value and a destination per case
	OpIndirectBr  // address, destinations
	OpInvoke      // arguments, bundle operands, normal and unwind destinations, callee
	OpCallBr      // arguments, bundle operands, default and indirect destinations, callee
	OpResume      // exception
	OpUnreachable // none
	OpCleanupRet  // cleanuppad, unwind destination unless it unwinds to the caller
	OpCatchRet    // catchpad, destination
	OpCatchSwitch // parent pad, unwind destination if flagged HasUnwindDest, handlers

	OpFNeg // value

	OpAdd // left, right; likewise up to OpXor
	OpFAdd
	OpSub
	OpFSub
	OpMul
	OpFMul
	OpUDiv
	OpSDiv
	OpFDiv
	OpURem
	OpSRem
	OpFRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor

	OpTrunc // value; likewise up to OpAddrSpaceCast
	OpZExt
	OpSExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpFPTrunc
	OpFPExt
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpAlloca         // count, always present
	OpLoad           // address
	OpStore          // value, address
	OpGEP            // base, indices
	OpFence          // none
	OpCmpXchg        // address, expected, new
	OpAtomicRMW      // address, value
	OpICmp           // left, right
	OpFCmp           // left, right
	OpPhi            // incoming values; the blocks are no operands
	OpCall           // arguments, bundle operands, callee
	OpSelect         // condition, true value, false value
	OpVAArg          // list
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffleVector  // left, right, constant mask
	OpExtractValue   // aggregate
	OpInsertValue    // aggregate, member
	OpLandingPad     // clauses: one of array type is a filter, any other a catch
	OpCleanupPad     // arguments, parent pad
	OpCatchPad       // arguments, catchswitch
	OpFreeze         // value
)

const (
	wrapFlags = NUW | NSW
	callFlags = FastMath | Tail | MustTail | NoTail
)

var opcodes = [...]struct {
	keyword string
	flags   Flags
}{
	OpRet: {"ret", 0}, OpBr: {"br", 0}, OpCondBr: {"br", 0}, OpSwitch: {"switch", 0}, OpIndirectBr: {"indirectbr", 0},
	OpInvoke: {"invoke", 0}, OpCallBr: {"callbr", 0}, OpResume: {"resume", 0}, OpUnreachable: {"unreachable", 0},
	OpCleanupRet: {"cleanupret", 0}, OpCatchRet: {"catchret", 0}, OpCatchSwitch: {"catchswitch", HasUnwindDest},

	OpFNeg: {"fneg", FastMath},
	OpAdd:  {"add", wrapFlags}, OpSub: {"sub", wrapFlags}, OpMul: {"mul", wrapFlags}, OpShl: {"shl", wrapFlags},
	OpFAdd: {"fadd", FastMath}, OpFSub: {"fsub", FastMath}, OpFMul: {"fmul", FastMath}, OpFDiv: {"fdiv", FastMath},
	OpFRem: {"frem", FastMath}, OpUDiv: {"udiv", Exact}, OpSDiv: {"sdiv", Exact}, OpURem: {"urem", 0},
	OpSRem: {"srem", 0}, OpLShr: {"lshr", Exact}, OpAShr: {"ashr", Exact}, OpAnd: {"and", 0},
	OpOr: {"or", Disjoint}, OpXor: {"xor", 0},

	OpTrunc: {"trunc", wrapFlags}, OpZExt: {"zext", NonNeg}, OpSExt: {"sext", 0}, OpFPToUI: {"fptoui", 0},
	OpFPToSI: {"fptosi", 0}, OpUIToFP: {"uitofp", NonNeg}, OpSIToFP: {"sitofp", 0}, OpFPTrunc: {"fptrunc", FastMath},
	OpFPExt: {"fpext", FastMath}, OpPtrToInt: {"ptrtoint", 0}, OpPtrToAddr: {"ptrtoaddr", 0},
	OpIntToPtr: {"inttoptr", 0}, OpBitCast: {"bitcast", 0}, OpAddrSpaceCast: {"addrspacecast", 0},

	OpAlloca: {"alloca", InAlloca | SwiftError}, OpLoad: {"load", Volatile}, OpStore: {"store", Volatile},
	OpGEP: {"getelementptr", InBounds | NUSW | NUW}, OpFence: {"fence", 0}, OpCmpXchg: {"cmpxchg", Weak | Volatile},
	OpAtomicRMW: {"atomicrmw", Volatile}, OpICmp: {"icmp", SameSign}, OpFCmp: {"fcmp", FastMath},
	OpPhi: {"phi", FastMath}, OpCall: {"call", callFlags}, OpSelect: {"select", FastMath}, OpVAArg: {"va_arg", 0},
	OpExtractElement: {"extractelement", 0}, OpInsertElement: {"insertelement", 0},
	OpShuffleVector: {"shufflevector", 0}, OpExtractValue: {"extractvalue", 0}, OpInsertValue: {"insertvalue", 0},
	OpLandingPad: {"landingpad", Cleanup}, OpCleanupPad: {"cleanuppad", 0}, OpCatchPad: {"catchpad", 0},
	OpFreeze: {"freeze", 0},
}

// String returns the opcode's keyword, or "" if there is no such opcode.
func (op Opcode) String() string {
	if int(op) < len(opcodes) {
		return opcodes[op].keyword
	}
	return ""
}

// AllowedFlags returns the flags that the opcode can carry.
func (op Opcode) AllowedFlags() Flags { return opcodes[op].flags }

// IsTerminator reports whether the opcode ends a block.
func (op Opcode) IsTerminator() bool { return OpRet <= op && op <= OpCatchSwitch }

// IsBinary reports whether the opcode is two-operand arithmetic or logic.
func (op Opcode) IsBinary() bool { return OpAdd <= op && op <= OpXor }

// IsCast reports whether the opcode converts a value to another type.
func (op Opcode) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsCall reports whether the opcode is call, invoke or callbr.
func (op Opcode) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsPad reports whether the opcode starts a block that is entered by unwinding.
func (op Opcode) IsPad() bool {
	return op == OpLandingPad || op == OpCleanupPad || op == OpCatchPad || op == OpCatchSwitch
}

// IsCommutative reports whether a binary opcode's operands can change places.
func (op Opcode) IsCommutative() bool {
	switch op {
	case OpAdd, OpFAdd, OpMul, OpFMul, OpAnd, OpOr, OpXor:
		return true
	}
	return false
}

// Flags is a set of the one-word modifiers of an instruction.
type Flags uint32

// The flags, in the order in which they are printed. InBounds implies NUSW.
const (
	InBounds Flags = 1 << iota
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc
	Weak
	Volatile
	InAlloca
	SwiftError
	Cleanup
	Tail
	MustTail
	NoTail
	HasUnwindDest

	// FastMath is the keyword fast: all floating-point flags.
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc
	// PoisonFlags are those that turn a result into poison when they do not hold.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NonNeg | SameSign | NoNaNs | NoInfs
)

var flagKeywords = [...]string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "reassoc", "nnan", "ninf", "nsz", "arcp",
	"contract", "afn", "weak", "volatile", "inalloca", "swifterror", "cleanup", "tail", "musttail", "notail",
}

// String returns the flags' keywords with spaces between them.
func (f Flags) String() string {
	if b := f.Append(nil); len(b) > 0 {
		return string(b[1:])
	}
	return ""
}

// Append appends the flags' keywords, each after a space.
func (f Flags) Append(b []byte) []byte {
	if f&InBounds != 0 {
		f &^= NUSW
	}
	if f&FastMath == FastMath {
		b, f = append(b, " fast"...), f&^FastMath
	}
	for i := 0; i < len(flagKeywords) && f>>i != 0; i++ {
		if f>>i&1 != 0 {
			b = append(append(b, ' '), flagKeywords[i]...)
		}
	}
	return b
}
