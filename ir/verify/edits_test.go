package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

const sound = `
@v = global i32 0
define i32 @f(i32 %n, i1 %c) personality ptr @other {
entry:
  %sum = add i32 %n, 1
  %field = getelementptr { i8, i32 }, ptr @v, i32 %n, i32 1
  %wide = zext i32 %sum to i64
  %max = call i32 @llvm.smax.i32(i32 %sum, i32 %n)
  switch i32 %max, label %done [ i32 1, label %then ]
then:
  store i32 %sum, ptr %field
  invoke void @other(i32 %sum) to label %done unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  %result = phi i32 [ %sum, %entry ], [ %max, %then ]
  ret i32 %result
}
define void @other(i32 %m) {
  ret void
}`

func named(f *ir.Function, name string) *ir.Instr {
	for in := range f.Instrs() {
		if in.Name() == name {
			return in
		}
	}
	return nil
}

// These are the faults of passes, which no text can spell.
func TestFaultyEdits(t *testing.T) {
	for want, edit := range map[string]func(f *ir.Function){
		"has been erased or was never":  func(f *ir.Function) { named(f, "sum").Erase() },
		"block that has been erased":    func(f *ir.Function) { f.LastBlock().Erase() },
		"does not end in a terminator":  func(f *ir.Function) { f.LastBlock().Last().Erase() },
		"in the middle of a block":      func(f *ir.Function) { ir.Before(named(f, "wide")).Unreachable() },
		"that is in no block":           func(f *ir.Function) { f.CloneInstr(named(f, "sum"), nil) },
		"an operand is missing":         func(f *ir.Function) { named(f, "sum").SetOperand(1, nil) },
		"add cannot have 1 operands":    func(f *ir.Function) { named(f, "sum").RemoveOperand(1) },
		"cannot have the flags 'exact'": func(f *ir.Function) { named(f, "sum").SetFlags(ir.Exact) },
		"has type i1, but must have":    func(f *ir.Function) { named(f, "sum").SetOperand(1, f.Params()[1]) },
		"zext cannot convert i32 to i8": func(f *ir.Function) { named(f, "wide").SetType(f.Context().Int(8)) },
		"selects no member":             func(f *ir.Function) { named(f, "field").SetOperand(2, f.Params()[0]) },
		"1 arguments for 2 parameters":  func(f *ir.Function) { named(f, "max").RemoveOperand(0) },
		"does not dominate": func(f *ir.Function) { // in a call that has no signature either
			f.NewInstr(ir.OpCall, f.Context().Void(), named(f, "wide"), f).MoveBefore(named(f, "sum"))
		},
		"two cases for 1": func(f *ir.Function) {
			f.Entry().Last().AddCase(ir.NewInt(f.Context().Int(32), 1), f.LastBlock().Prev())
		},
		"@v is used, but is not in":       func(f *ir.Function) { f.Module().Remove(f.Module().Lookup("v")) },
		"external or extern_weak linkage": func(f *ir.Function) { f.DeleteBody(); f.Linkage = ir.LinkageInternal },
		"parameter of another function": func(f *ir.Function) {
			named(f, "sum").SetOperand(0, f.Module().Func("other").Params()[0])
		},
		"belongs to another module": func(f *ir.Function) {
			named(f, "field").SetOperand(0, ir.NewModule(f.Context(), "").AddFunction("x", f.Signature()))
		},
		"is recursive": func(f *ir.Function) {
			self := f.Context().NewStruct("self")
			self.SetBody(false, f.Context().Array(1, self))
			named(f, "field").SetElemType(self)
		},
	} {
		m := parse(t, sound)
		require.NoError(t, verify.Module(m, verify.Options{}))
		edit(m.Func("f"))
		assert.ErrorContains(t, verify.Module(m, verify.Options{}), want)
	}
}

// Whatever the edits, the verifier answers without a panic, and what it accepts can be read back.
func TestRandomEdits(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		m := parse(t, sound)
		f := m.Func("f")
		var instrs []*ir.Instr
		values := []ir.Value{nil, f, m.Lookup("v"), f.Params()[0], f.Params()[1], f.Entry(), f.LastBlock()}
		for in := range f.Instrs() {
			instrs, values = append(instrs, in), append(values, in)
		}
		pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(rt, "pick") }
		for range 1 + pick(2) {
			in, v := instrs[pick(len(instrs))], values[pick(len(values))]
			switch pos := instrs[pick(len(instrs))]; pick(4) {
			case 0:
				in.MoveBefore(pos)
			case 1:
				operands := make([]ir.Value, pick(4))
				for i := range operands {
					operands[i] = values[pick(len(values))]
				}
				added := f.NewInstr(ir.Opcode(pick(int(ir.OpFreeze)+1)), in.Type(), operands...)
				if added.MoveBefore(pos); added.Op().IsTerminator() && pos.Next() == nil {
					added.MoveAfter(pos)
				}
			default:
				in.SetOperand(pick(in.NumOperands()), v)
			}
		}
		if verify.Module(m, verify.Options{Jobs: 1}) == nil {
			_, err := text.Parse("again.ll", []byte(text.String(m)), text.ParseOptions{})
			require.NoError(rt, err)
		}
	})
}
