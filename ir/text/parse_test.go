package text_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

// readSample is an input in testdata/read, and what LLVM 22's opt -S makes of it on standard input.
type readSample struct{ name, input, want string }

func readSamples(t testing.TB) (samples []readSample) {
	paths, err := filepath.Glob("testdata/read/*.ll")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		input, err := os.ReadFile(path)
		require.NoError(t, err)
		want, err := os.ReadFile(strings.TrimSuffix(path, ".ll") + ".out")
		require.NoError(t, err)
		samples = append(samples, readSample{filepath.Base(path), string(input), string(want)})
	}
	return samples
}

func readAndPrint(t testing.TB, src string, opts text.ParseOptions) string {
	t.Helper()
	m, err := text.Parse("<stdin>", []byte(src), opts)
	require.NoError(t, err)
	return text.String(m)
}

func TestParseSamples(t *testing.T) {
	for _, sample := range readSamples(t) {
		t.Run(sample.name, func(t *testing.T) {
			for _, jobs := range []int{1, 4} {
				assert.Equal(t, sample.want, readAndPrint(t, sample.input, text.ParseOptions{Jobs: jobs}))
			}
			assert.Equal(t, sample.want, readAndPrint(t, sample.want, text.ParseOptions{}), "read back")
		})
	}
}

func TestParseSamplesAreWhatLLVMPrints(t *testing.T) {
	opt := llvmtools.Path(t, "opt")
	for _, sample := range readSamples(t) {
		command := exec.Command(opt, "-S")
		command.Stdin = strings.NewReader(sample.input)
		got, err := command.Output()
		require.NoError(t, err, sample.name)
		assert.Equal(t, sample.want, string(got), sample.name)
	}
}

func TestParseAnyLayout(t *testing.T) {
	layouts := map[string]func(string) string{
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"indented": strings.NewReplacer("\n", "\n\t").Replace,
		"flush":    strings.NewReplacer("\n  ", "\n").Replace,
		"spaced":   strings.NewReplacer(", _", ", _", ", r", ", r", ", ", " ,\n", " = ", "=", ": ", ":  ").Replace,
		"one line": func(s string) string {
			var lines []string
			for line := range strings.Lines(s) {
				code, _, _ := strings.Cut(line, ";")
				lines = append(lines, strings.TrimSpace(code))
			}
			return strings.Join(lines, " ")
		},
		"commented out": func(s string) string { return "/*\n" + strings.ReplaceAll(s, "*/", "") + "*/\n" + s },
		"UTF-8 mark":    func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			var out []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
	}
	for _, sample := range readSamples(t) {
		for name, layout := range layouts {
			t.Run(sample.name+"/"+name, func(t *testing.T) {
				assert.Equal(t, sample.want, readAndPrint(t, layout(sample.input), text.ParseOptions{}))
			})
		}
	}
}

func TestParseKeepsBytesOfStrings(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		got := readAndPrint(t, mark+"@s = global [9 x i8] c\"\xe9\n@t = \n}\" ; na\xefve", text.ParseOptions{})
		assert.Contains(t, got, `c"\E9\0A@t = \0A}"`)
	}
}

func TestParseLongInteger(t *testing.T) {
	line := "@n = global i65536 -1" + strings.Repeat("000123456", 1000) + "\n"
	assert.Contains(t, readAndPrint(t, line, text.ParseOptions{}), line)
}

func TestParseLimitsAttachments(t *testing.T) {
	_, err := text.Parse("in.ll", []byte("define void @f() { ret void"+strings.Repeat(", !a !{}", 101)+" }"), text.ParseOptions{})
	assert.ErrorContains(t, err, "limit of 100")
}

func TestParseOverridesTarget(t *testing.T) {
	const src = "target triple = \"x86_64\"\ndefine void @f() {\n  %a = alloca ptr\n  ret void\n}"
	assert.Contains(t, readAndPrint(t, src, text.ParseOptions{}), "alloca ptr, align 8")
	assert.Contains(t, readAndPrint(t, src, text.ParseOptions{Triple: "riscv32"}), "alloca ptr, align 4")
	assert.Contains(t, readAndPrint(t, src, text.ParseOptions{DataLayout: "p:16:16"}), "alloca ptr, align 2")
}

func TestParseSharesContext(t *testing.T) {
	opts := text.ParseOptions{Context: ir.NewContext()}
	const src = "%t = type { i8 } @g = global %t undef"
	assert.Contains(t, readAndPrint(t, src, opts), "@g = global %t undef")
	assert.Contains(t, readAndPrint(t, src, opts), "@g = global %t.0 undef")
}

func TestParseWarnsOfDroppedDebugInfo(t *testing.T) {
	src, err := os.ReadFile("testdata/read/undeclared.ll")
	require.NoError(t, err)
	var warnings []string
	readAndPrint(t, string(src), text.ParseOptions{Warn: func(message string) { warnings = append(warnings, message) }})
	assert.Equal(t, []string{"ignoring debug info with an invalid version (0) in <stdin>"}, warnings)
}

func TestLocate(t *testing.T) {
	src := []byte(`@0 = global i8 0
declare i32 @llvm.ctlz.i32(i32)
define void @f(i8 %p) {
  br label %next
 next:
  call void @llvm.dbg.label(metadata !{})
    %n = call i32 @llvm.ctlz.i32(i32 1)
  ret void
}`)
	m, err := text.Parse("in.ll", src, text.ParseOptions{})
	require.NoError(t, err)
	f := m.Func("f")
	for place, v := range map[string]ir.Value{
		"2:1": m.Func("llvm.ctlz.i32"), "3:1": f.Params()[0], "4:3": f.Entry().First(),
		"5:2": f.LastBlock(), "7:5": f.LastBlock().First(), "8:3": f.LastBlock().Last(),
	} {
		assert.ErrorContains(t, text.Locate("in.ll", src, text.ParseOptions{}, v, "wrong"), "in.ll:"+place+": error: wrong\n")
	}
	assert.Nil(t, text.Locate("in.ll", src, text.ParseOptions{}, m.Context().Bool(true), "wrong"))
}

func TestLocateNode(t *testing.T) {
	src := []byte("!list = !{!7, !3}\n!3 = !{}\n!5 = !{!3}\n!7 = !{!3}")
	m, err := text.Parse("in.ll", src, text.ParseOptions{})
	require.NoError(t, err)
	node := m.Context().MetadataOperand(m.NamedNodes("list")[0])
	assert.ErrorContains(t, text.Locate("in.ll", src, text.ParseOptions{}, node, "wrong"), "in.ll:3:1: error: wrong")
}

// LLVM 22 refuses these, which clang 14 to 19 write for virtual functions and coroutines.
func TestParseOldClang(t *testing.T) {
	got := readAndPrint(t, `
@table = external constant { [3 x i8*] }
declare i1 @llvm.coro.end(i8*, i1)
define i1 @f(i8*** %object) {
  store i8** getelementptr inbounds ({ [3 x i8*] }, { [3 x i8*] }* @table, i32 0, inrange i32 0, i32 2), i8*** %object
  %resumed = call i1 @llvm.coro.end(i8* null, i1 true)
  ret i1 %resumed
}`, text.ParseOptions{})
	assert.Contains(t, got, `
  store ptr getelementptr inbounds ({ [3 x ptr] }, ptr @table, i32 0, i32 0, i32 2), ptr %object, align 8
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %1 = call i1 @llvm.coro.is_in_ramp()
  %resumed = xor i1 %1, true
`)
}

// generatedModule returns n functions in the style of a C++ compiler's output.
func generatedModule(n int, debug bool) []byte {
	var code, nodes bytes.Buffer
	code.WriteString("%struct.pair = type { ptr, i64 }\n")
	for i := range n {
		first, scope, at, record := 4+3*i, "", "", ""
		if debug {
			scope, at = fmt.Sprintf(" !dbg !%d", first), fmt.Sprintf(", !dbg !%d", first+1)
			record = fmt.Sprintf("    #dbg_value(ptr %%0, !%d, !DIExpression(), !%d)\n", first+2, first+1)
			fmt.Fprintf(&nodes, `!%[1]d = distinct !DISubprogram(name: "walk%[1]d", scope: !2, file: !2, line: %[1]d, type: !3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !1)
!%[2]d = !DILocation(line: %[1]d, column: 7, scope: !%[1]d)
!%[3]d = !DILocalVariable(name: "this", arg: 1, scope: !%[1]d, file: !2, line: %[1]d)
`, first, first+1, first+2)
		}
		fmt.Fprintf(&code, `
define linkonce_odr dso_local noundef i64 @_ZN7example9container4walkILi%[1]dEEEmv(ptr noundef nonnull align 8 dereferenceable(16) %%0) #0 align 2%[3]s {
%[5]s  %%2 = getelementptr inbounds nuw %%struct.pair, ptr %%0, i32 0, i32 1%[4]s
  %%3 = load i64, ptr %%2, align 8%[4]s
  br label %%4%[4]s

4:                                                ; preds = %%4, %%1
  %%5 = phi i64 [ 0, %%1 ], [ %%7, %%4 ]
  %%6 = call noundef i64 @_ZN7example9container4walkILi%[2]dEEEmv(ptr noundef nonnull align 8 dereferenceable(16) %%0) #0%[4]s
  %%7 = add nsw i64 %%5, %%6%[4]s
  %%8 = icmp slt i64 %%7, %%3%[4]s
  br i1 %%8, label %%4, label %%9%[4]s

9:                                                ; preds = %%4
  ret i64 %%7%[4]s
}
`, i, (i+1)%n, scope, at, record)
	}
	code.WriteString("attributes #0 = { nounwind }\n")
	if debug {
		code.WriteString(`!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.cpp", directory: "")
!3 = !DISubroutineType(types: !{})
`)
	}
	return append(code.Bytes(), nodes.Bytes()...)
}

func TestParseDoesNotDependOnJobs(t *testing.T) {
	src := string(generatedModule(1500, true))
	assert.Equal(t, readAndPrint(t, src, text.ParseOptions{Jobs: 1}), readAndPrint(t, src, text.ParseOptions{Jobs: 8}))

	broken := []byte(strings.NewReplacer("Li700EEEmv(ptr noundef nonnull align 8 dereferenceable(16) %0) #0,", "Li700EEEmv(?", "column", "colum").Replace(src))
	for _, jobs := range []int{1, 2, 8} {
		_, err := text.Parse("in.ll", broken, text.ParseOptions{Jobs: jobs})
		assert.ErrorContains(t, err, `unexpected character "?"`)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, debug := range []bool{false, true} {
		src := generatedModule(5000, debug)
		for _, jobs := range []int{1, 0} {
			b.Run(fmt.Sprintf("debug=%t/jobs=%d", debug, jobs), func(b *testing.B) {
				b.SetBytes(int64(len(src)))
				b.ReportAllocs()
				for b.Loop() {
					_, err := text.Parse("in.ll", src, text.ParseOptions{Jobs: jobs})
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestWideNumbersInDebugInfoKeepTheirType(t *testing.T) {
	for _, node := range []string{
		"!DIBasicType(size: i128 18446744073709551616)",
		"!DISubrange(count: i128 9223372036854775808)",
	} {
		require.Contains(t, readAndPrint(t, "!all = !{!0}\n!0 = "+node, text.ParseOptions{}), node)
	}
}

// FuzzParse checks that no input makes the reader panic, and that a valid module prints and reads back the same.
func FuzzParse(f *testing.F) {
	for _, sample := range readSamples(f) {
		f.Add(sample.input)
		for part := range strings.SplitSeq(sample.input, "\n\n") {
			f.Add(part)
		}
	}
	for _, c := range refusals {
		f.Add(strings.Replace(c.src, "‸", "", 1))
	}
	f.Fuzz(func(t *testing.T, src string) {
		m, err := text.Parse("<stdin>", []byte(src), text.ParseOptions{Jobs: 1})
		if err != nil {
			require.IsType(t, &text.Error{}, err)
			return
		}
		m.Asm = strings.TrimLeft(m.Asm, "\n") // as in LLVM, empty lines at the start are printed, and dropped when read
		once := text.String(m)
		if verify.Module(m, verify.Options{Jobs: 1}) == nil {
			require.Equal(t, once, readAndPrint(t, once, text.ParseOptions{Jobs: 1}))
		}
	})
}

func TestAnOldIntrinsicThatFitsNoRuleKeepsItsPlace(t *testing.T) {
	const source = "declare <2 x i8> @llvm.masked.load.v2i8.p0(i8, i32, <2 x i1>, <2 x i8>)\n\ndeclare void @next()\n"
	require.Contains(t, readAndPrint(t, source, text.ParseOptions{}), source)
}
