package upgrade

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
)

// IsDebugIntrinsic reports whether calls of the function become debug records.
func IsDebugIntrinsic(name string) bool {
	kind, ok := strings.CutPrefix(name, "llvm.dbg.")
	return ok && (kind == "value" || kind == "declare" || kind == "assign" || kind == "label" || kind == "addr")
}

// DebugCall is a call of a function that [IsDebugIntrinsic]. Wrapped values, constants too, are plain
// values here, and other metadata is an [ir.MetadataOperand].
type DebugCall struct {
	Callee    string
	Location  []ir.Value // the first argument, or its values if it is a DIArgList
	IsArgList bool
	Args      []ir.Value // the others
	Loc       *ir.Metadata
}

func metadataAt(values []ir.Value, i int) *ir.Metadata {
	if i < len(values) {
		if operand, ok := values[i].(ir.MetadataOperand); ok && operand.Metadata().IsNode() {
			return operand.Metadata()
		}
	}
	return nil
}

// Record returns the record of f that says the same, or nil if there is none. What a malformed call
// lacks is nil in the record, for the verifier to find.
func (c DebugCall) Record(f *ir.Function) *ir.DebugRecord {
	kind, operands, args := ir.RecordValue, c.Location, c.Args
	switch c.Callee {
	case "llvm.dbg.label":
		record := f.NewDebugRecord(ir.RecordLabel)
		record.Variable, record.Loc = metadataAt(c.Location, 0), c.Loc
		return record
	case "llvm.dbg.declare":
		kind = ir.RecordDeclare
	case "llvm.dbg.assign":
		if len(args) < 5 {
			return nil
		}
		kind, operands = ir.RecordAssign, append(slices.Clip(operands), args[3])
	case "llvm.dbg.value":
		if len(args) == 3 { // the first is an offset
			if offset, ok := ir.IntValue(args[0]); !ok || !offset.IsZero() {
				return nil
			}
			args = args[1:]
		}
	}
	if len(c.Location) == 0 && !c.IsArgList {
		return nil
	}
	record := f.NewDebugRecord(kind, operands...)
	record.IsArgList, record.Variable, record.Expr, record.Loc = c.IsArgList, metadataAt(args, 0), metadataAt(args, 1), c.Loc
	if kind == ir.RecordAssign {
		record.AssignID, record.AddressExpr = metadataAt(args, 2), metadataAt(args, 4)
	} else if c.Callee == "llvm.dbg.addr" && record.Expr.Is(ir.DIExpression) {
		record.Expr = withDeref(f.Module(), record.Expr.Nums())
	}
	return record
}

// withDeref adds a dereference to an expression, ahead of the operators that must come last.
func withDeref(m *ir.Module, elements []uint64) *ir.Metadata {
	at := 0
	for at < len(elements) && elements[at] != dwarf.OpStackValue && elements[at] != dwarf.OpFragment {
		at += dwarf.OperationSize(elements[at])
	}
	return m.Node(ir.DIExpression, nil, slices.Insert(slices.Clone(elements), min(at, len(elements)), dwarf.OpDeref))
}

// unwrapLocations gives the records that were calls LLVM's reading of a metadata argument: !{null} is !{},
// and a node around one constant is that constant. It waits until all nodes have been read.
func unwrapLocations(m *ir.Module) {
	for f := range m.Functions() {
		for in := range f.Instrs() {
			for record := range in.DebugRecords() {
				for i := range record.NumOperands() {
					if operand, ok := record.Operand(i).(ir.MetadataOperand); ok {
						record.SetOperand(i, unwrapped(m, operand))
					}
				}
			}
		}
	}
}

func unwrapped(m *ir.Module, operand ir.MetadataOperand) ir.Value {
	switch node := operand.Metadata(); {
	case !node.Is(ir.MetadataTuple) || len(node.Refs()) != 1:
	case node.Ref(0) == nil:
		return m.Context().MetadataOperand(m.Tuple())
	case node.Ref(0).Value() != nil:
		return node.Ref(0).Value()
	}
	return operand
}
