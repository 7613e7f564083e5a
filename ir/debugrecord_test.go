package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopopt/loopopt/ir"
)

const described = `
define void @f(i8 %x) !dbg !1 {
  %a = freeze i8 %x, !dbg !DILocation(line: 3, column: 1, scope: !2)
    #dbg_value(i8 %a, !DILocalVariable(name: "first", scope: !1), !DIExpression(), !DILocation(scope: !1))
  %b = freeze i8 %x, !dbg !DILocation(line: 3, column: 9, scope: !2)
    #dbg_value(i8 %b, !DILocalVariable(name: "second", scope: !1), !DIExpression(), !DILocation(scope: !1))
  call void @f(i8 0), !dbg !DILocation(line: 4, scope: !1)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "f")
!2 = distinct !DILexicalBlock(scope: !1, file: !DIFile(filename: "in.c", directory: ""))`

func variablesAt(in *ir.Instr) (names []string) {
	for r := range in.DebugRecords() {
		names = append(names, r.Variable.Field("name").Text())
	}
	return names
}

func TestRecordsFollowValuesButAreNoUses(t *testing.T) {
	f := function(described)
	all := instrs(f)
	assert.True(t, all[0].HasDebugUsers() && !all[0].HasUses())

	all[0].ReplaceWith(f.Params()[0])
	all[1].Erase()
	assert.Equal(t, []string{"first", "second"}, variablesAt(all[2]))
	var operands []ir.Value
	for r := range all[2].DebugRecords() {
		operands = append(operands, r.Operand(0))
	}
	assert.True(t, operands[0] == f.Params()[0] && operands[1] == ir.Poison(all[1].Type()))
}

func TestRecordsStayWhenTheirInstructionMoves(t *testing.T) {
	all := instrs(function(described))
	all[1].MoveBefore(all[0])
	assert.Empty(t, variablesAt(all[1]))
	assert.Equal(t, []string{"first", "second"}, variablesAt(all[2]))

	block := all[3].Block()
	all[2].Erase()
	all[3].Erase()
	assert.Equal(t, []string{"first", "second"}, variablesAt(ir.AtEnd(block).Unreachable()))
}

func TestMoveRangeTakesRecordsAlong(t *testing.T) {
	f := function(described)
	all := instrs(f)
	f.AddBlock("tail").MoveRange(all[2], all[3], nil)
	assert.Equal(t, []string{"second"}, variablesAt(f.LastBlock().First()))
	assert.Equal(t, 2, f.Entry().Len())
}

func TestLocations(t *testing.T) {
	f := function(described)
	all := instrs(f)
	assert.Equal(t, "in.c", all[0].Loc().Filename())
	assert.Same(t, f.Subprogram(), all[0].Loc().Subprogram())

	all[0].MergeLoc(all[1].Loc())
	assert.Same(t, f.Module().Location(3, 0, all[1].Loc().Scope(), nil), all[0].Loc())
	all[1].MergeLoc(all[2].Loc())
	assert.Nil(t, all[1].Loc())
	all[2].DropLoc()
	assert.Same(t, f.Module().Location(0, 0, f.Subprogram(), nil), all[2].Loc(), "a call keeps its scope")
}
