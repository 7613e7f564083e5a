package cloning_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/filecheck"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

// expect verifies the module, and holds its text against FileCheck directives.
func expect(t *testing.T, m *ir.Module, checks string) {
	t.Helper()
	require.NoError(t, verify.Module(m, verify.Options{}), text.String(m))
	require.NoError(t, filecheck.Check(filecheck.File{Text: checks}, filecheck.File{Text: text.String(m)}, filecheck.Options{}), text.String(m))
}

func block(f *ir.Function, name string) *ir.Block {
	blocks := slices.Collect(f.Blocks())
	return blocks[slices.IndexFunc(blocks, func(b *ir.Block) bool { return b.Name() == name })]
}

func instr(f *ir.Function, name string) *ir.Instr {
	instrs := slices.Collect(f.Instrs())
	return instrs[slices.IndexFunc(instrs, func(in *ir.Instr) bool { return in.Name() == name })]
}

func int32Of(m *ir.Module, n int64) *ir.Const { return ir.NewInt(m.Context().Int(32), n) }

// debugInfo describes a function @f as !5, with the variable !6 in the nested scope !7.
const debugInfo = `
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!6})
!6 = !DILocalVariable(name: "v", scope: !7, file: !1, line: 2, type: !4)
!7 = distinct !DILexicalBlock(scope: !5, file: !1, line: 2)
!8 = !DILocation(line: 3, scope: !7)
`

func functionText(f *ir.Function) string {
	var b strings.Builder
	_ = text.PrintFunction(&b, f)
	return b.String()
}
