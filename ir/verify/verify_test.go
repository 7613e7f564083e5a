package verify_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

func ExampleModule() {
	src := "define i32 @f() {\nentry:\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}"
	m, err := text.Parse("in.ll", []byte(src), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verify.Module(m, verify.Options{}))
	// Output:
	// the definition of %b does not dominate this use
	//   %a = add i32 %b, 1
	//   in block %entry of @f
}

func parse(t testing.TB, src string) *ir.Module {
	m, err := text.Parse("in.ll", []byte(src), text.ParseOptions{})
	require.NoError(t, err)
	return m
}

const debugInfo = `
!llvm.dbg.cu = !{!92}
!llvm.module.flags = !{!94}
!90 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !92)
!91 = distinct !DISubprogram(name: "h", spFlags: DISPFlagDefinition, unit: !92)
!92 = distinct !DICompileUnit(language: DW_LANG_C, file: !93)
!93 = !DIFile(filename: "in.c", directory: "")
!94 = !{i32 2, !"Debug Info Version", i32 3}
`

type faultCase struct {
	want, src string
	debug     bool
}

func faultCases(t *testing.T) (cases []faultCase) {
	data, err := os.ReadFile("testdata/faults.txt")
	require.NoError(t, err)
	for _, section := range strings.Split(string(data), "\n== ")[1:] {
		var c faultCase
		c.want, c.src, _ = strings.Cut(section, "\n")
		c.want, c.debug = strings.CutPrefix(c.want, "debug: ")
		if c.src[0] == ' ' {
			c.src = "declare void @g()\ndefine void @f(i32 %n, ptr %p, i1 %c) personality ptr @g {\n" + c.src + "\n}"
		}
		if strings.Contains(c.src, "!90") {
			c.src += debugInfo
		}
		cases = append(cases, c)
	}
	return cases
}

func TestFaultsInText(t *testing.T) {
	for _, c := range faultCases(t) {
		t.Run(c.want, func(t *testing.T) {
			err := verify.Module(parse(t, c.src), verify.Options{})
			if c.want == "ok" {
				require.NoError(t, err)
				return
			}
			var fault *verify.Error
			require.ErrorAs(t, err, &fault)
			assert.Contains(t, fault.Message, c.want)
			assert.Equal(t, c.debug, fault.DebugInfo)
		})
	}
}

func TestLLVMFindsTheSameFaults(t *testing.T) {
	assembler := llvmtools.Path(t, "llvm-as")
	for _, c := range faultCases(t) {
		run := exec.Command(assembler, "-disable-output")
		run.Stdin = strings.NewReader(c.src)
		out, err := run.CombinedOutput()
		assert.Equal(t, c.want != "ok" && !c.debug, err != nil, "%s: %s", c.want, out)
		assert.Equal(t, c.debug, strings.Contains(string(out), "ignoring invalid debug info"), "%s: %s", c.want, out)
	}
}

func TestAllSyntaxIsSound(t *testing.T) {
	paths, err := filepath.Glob("../text/testdata/read/*.out")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		src, err := os.ReadFile(path)
		require.NoError(t, err)
		m := parse(t, string(src))
		assert.NoError(t, verify.Module(m, verify.Options{}), path)
		for f := range m.Functions() {
			assert.NoError(t, verify.Function(f), path)
		}
	}
}

func TestReportsInModuleOrder(t *testing.T) {
	var src strings.Builder
	for i := range 200 {
		fmt.Fprintf(&src, "define void @f%d() {\n %%a = add i8 %s, 1\n ret void\n}\n", i, []string{"%a", "0", "0"}[i%3])
	}
	m := parse(t, src.String())
	err := verify.Module(m, verify.Options{Jobs: 8})
	assert.EqualError(t, verify.Module(m, verify.Options{Jobs: 1}), err.Error())
	assert.Equal(t, 5, strings.Count(err.Error(), "does not dominate"))

	fault, ok := errors.AsType[*verify.Error](err)
	require.True(t, ok)
	assert.Same(t, m.Func("f0"), fault.Global)
	assert.Same(t, m.Func("f0").Entry().First(), fault.Value())
}

// longFunction is a chain of diamonds, each in a lexical block within the one before.
func longFunction(diamonds int) string {
	var code, scopes strings.Builder
	code.WriteString("define void @f(i1 %c, i32 %v0) !dbg !90 {\n br label %b0\n")
	for i := range diamonds {
		fmt.Fprintf(&code, "b%[1]d:\n br i1 %%c, label %%t%[1]d, label %%j%[1]d\n"+
			"t%[1]d:\n %%a%[1]d = add i32 %%v%[1]d, 1, !dbg !DILocation(scope: !%[3]d)\n br label %%j%[1]d\n"+
			"j%[1]d:\n %%v%[2]d = phi i32 [ %%a%[1]d, %%t%[1]d ], [ %%v0, %%b%[1]d ]\n br label %%b%[2]d\n", i, i+1, 100+i)
		fmt.Fprintf(&scopes, "!%d = distinct !DILexicalBlock(scope: !%d)\n", 101+i, 100+i)
	}
	fmt.Fprintf(&code, "b%d:\n ret void\n}\n!100 = distinct !DILexicalBlock(scope: !90)\n", diamonds)
	return code.String() + scopes.String() + debugInfo
}

func TestDeepScopes(t *testing.T) {
	m := parse(t, longFunction(5000))
	require.NoError(t, verify.Module(m, verify.Options{}))

	scope := m.Func("f").Entry().Next().Next().First().Loc().Scope()
	scope.SetRef(ir.DILexicalBlock.FieldByName("scope").Index, scope)
	assert.ErrorContains(t, verify.Function(m.Func("f")), "must lie in a DISubprogram")
}

func BenchmarkModule(b *testing.B) {
	m := parse(b, longFunction(20_000))
	for b.Loop() {
		require.NoError(b, verify.Module(m, verify.Options{}))
	}
}
