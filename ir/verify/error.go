package verify

import (
	"fmt"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// Error is a broken rule and where it is broken. The fields that do not apply are nil.
type Error struct {
	// Message names the rule in one line, without the place.
	Message string
	Global  ir.Global
	Block   *ir.Block
	Instr   *ir.Instr
	Node    *ir.Metadata
	// DebugInfo says that dropping the module's debug info would mend the fault. LLVM does so with
	// its input, after a warning.
	DebugInfo bool

	place string
	node  ir.Value // Node as an operand
}

// Error returns the message, followed by indented lines that show the place as it was when checked.
func (e *Error) Error() string { return e.Message + e.place }

// Value returns the instruction, or else the block, or else the global, or else the node as an
// [ir.MetadataOperand]; nil if there is none.
func (e *Error) Value() ir.Value {
	switch {
	case e.Instr != nil:
		return e.Instr
	case e.Block != nil:
		return e.Block
	case e.Global != nil:
		return e.Global
	}
	return e.node
}

// attempt runs a check, which ends at its first fault by way of a panic.
func (v *verifier) attempt(check func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	v.at = Error{}
	check()
	return nil
}

func (v *verifier) require(holds bool, message string) {
	if !holds {
		v.fail(message)
	}
}

func (v *verifier) requireDebug(holds bool, message string) {
	if !holds {
		v.failDebug(message)
	}
}

func (v *verifier) failDebug(message string) {
	v.at.DebugInfo = true
	v.fail(message)
}

// failf shows values among the arguments as operands.
func (v *verifier) failf(format string, args ...any) {
	show, shown := v.formatter(), make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case ir.Value:
			shown[i] = clip(show.Value(arg))
		case *ir.Type:
			shown[i] = clip(arg.String())
		default:
			shown[i] = arg
		}
	}
	v.fail(fmt.Sprintf(format, shown...))
}

func (v *verifier) fail(message string) {
	fault, show := v.at, v.formatter()
	fault.Message = message
	var lines []string
	if fault.Instr != nil {
		lines = append(lines, show.Instr(fault.Instr))
	} else if fault.Block == nil && fault.Global != nil {
		lines = append(lines, show.Global(fault.Global))
	}
	if fault.Node != nil {
		fault.node = v.module.Context().MetadataOperand(fault.Node)
		lines = append(lines, show.Metadata(fault.Node))
	}
	if fault.Block != nil {
		lines = append(lines, "in block "+show.Value(fault.Block)+" of "+show.Value(fault.Global))
	}
	for _, line := range lines {
		fault.place += "\n  " + clip(line)
	}
	panic(&fault)
}

func (v *verifier) formatter() *text.Formatter {
	f, _ := v.at.Global.(*ir.Function)
	return text.NewFormatter(f)
}

func clip(s string) string {
	const limit = 200
	if len(s) > limit {
		return strings.ToValidUTF8(s[:limit], "") + "..."
	}
	return s
}
