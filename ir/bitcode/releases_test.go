package bitcode

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func TestReleases(t *testing.T) {
	// Each pattern must be found in the files whose names match.
	patterns := map[string][]string{
		`^c`:             {`-i128:128-`, `#dbg_(declare|value)\(`, `!DIBasicType\(name: "int", size: 32`},
		`^c-`:            {`asm sideeffect "", "r,!i,`, `blockaddress\(@interpret, `, `x86_fp80 0xK3FFFC000000000000000`, `uwtable`},
		`^c-.*-1[46]`:    {`%constexpr = icmp ne ptr @absent, null`},
		`^c-O0`:          {`memory\(read[,)]`, `@llvm.va_start.p0\(`, `@llvm.memcpy.p0.p0.i64\(ptr noalias writeonly captures\(none\)`},
		`^c-thinlto`:     {`@llvm.lifetime.start.p0\(ptr (nonnull )?%`, `!tbaa`},
		`^cpp`:           {`landingpad`, `= comdat any`, `!DIEnumerator\(name: "failed", value: 200, isUnsigned: true\)`},
		`^cpp-(19|22)`:   {`inrange\(-16, 24\)`},
		`^wrapped-14.bc`: {`ldxr.p0i16\(ptr elementtype\(i16\) %`, `stxr.p0i16\(i64 %\d+, ptr elementtype\(i16\) %`, `section "__TEXT,__cold"`},
	}
	paths, _ := filepath.Glob("testdata/releases/*.bc")
	require.Len(t, paths, 13)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data := load(t, path)
			printed := text.String(readValid(t, data, 0))
			for files, wanted := range patterns {
				for _, pattern := range wanted {
					if regexp.MustCompile(files).MatchString(filepath.Base(path)) {
						require.True(t, regexp.MustCompile(pattern).MatchString(printed), pattern)
					}
				}
			}
			require.NotContains(t, printed, "@llvm.dbg.")
			checkAnyInput(t, data)
		})
	}
}

func TestUpgradesThatTextDoesNotGet(t *testing.T) {
	data := write(t, parse(t, `target datalayout = "e-m:e-i64:64-S128-p2:32:32"
target triple = "x86_64-pc-linux-gnu"
declare void @strict() strictfp
define void @f(ptr %p) "amdgpu-unsafe-fp-atomics"="true" {
  %a = atomicrmw fadd ptr %p, float 1.0 monotonic
  %b = atomicrmw xchg ptr %p, float 1.0 monotonic
  call void @strict()
  ret void
}`), 0)
	m := readValid(t, data, 0)
	require.Equal(t, "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-S128-p2:32:32", m.DataLayout().String())
	require.Nil(t, m.Func("f").Attrs)
	add := m.Func("f").Entry().First()
	require.NotNil(t, add.Metadata("amdgpu.ignore.denormal.mode"))
	require.False(t, add.Next().HasAttachments())
	require.True(t, add.Next().Next().HasFnAttr(ir.AttrNoBuiltin))
	t.Run("as in LLVM", func(t *testing.T) {
		requireSameText(t, essentials(runLLVM(t, data, "opt", "-S")), essentials(text.String(m)))
	})
}

func TestLocalImportsMoveToTheirFunction(t *testing.T) {
	m := readValid(t, load(t, "testdata/releases/cpp-16.bc"), 0)
	require.Empty(t, m.NamedNodes("llvm.dbg.cu")[0].Field("imports").Refs())
	var imported []string
	for _, node := range m.Func("_ZL5countRKN6shapes5ShapeE").Subprogram().Field("retainedNodes").Refs() {
		if entity := node.Field("entity"); entity != nil {
			imported = append(imported, entity.Field("name").Text())
		}
	}
	require.Equal(t, []string{"shapes", "unit"}, imported)
}

// A division that was a constant expression must run only on the edge that needs it.
func TestOldExpressionsBecomeInstructions(t *testing.T) {
	data := write(t, parse(t, `@g = external global i8
define { i64, i64 } @f(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 0, label %join
                               i8 1, label %join ]
other:
  ret { i64, i64 } { i64 1, i64 sub (i64 7, i64 ptrtoint (ptr @g to i64)) }
join:
  %v = phi i64 [ sub (i64 7, i64 ptrtoint (ptr @g to i64)), %entry ], [ sub (i64 7, i64 ptrtoint (ptr @g to i64)), %entry ]
  unreachable
}`), 0)
	const udiv = 3
	data = change(t, data, blockConstants, constBinary, func(r *rawRecord) { r.fields[0] = udiv })
	printed := essentials(text.String(readValid(t, data, 0)))
	require.Contains(t, printed, `other:
  %constexpr = udiv i64 7, ptrtoint (ptr @g to i64)
  %constexpr.ins = insertvalue { i64, i64 } poison, i64 1, 0
  %constexpr.ins1 = insertvalue { i64, i64 } %constexpr.ins, i64 %constexpr, 1
  ret { i64, i64 } %constexpr.ins1

phi.constexpr:
  %constexpr2 = udiv i64 7, ptrtoint (ptr @g to i64)
  br label %join

join:
  %v = phi i64 [ %constexpr2, %phi.constexpr ]
`)

	data = write(t, parse(t, "@g = global i64 sub (i64 7, i64 ptrtoint (ptr @g to i64))"), 0)
	_, err := Read(moduleName, change(t, data, blockConstants, constBinary, func(r *rawRecord) { r.fields[0] = udiv }), ReadOptions{})
	require.ErrorContains(t, err, "udiv is no longer a constant expression")
}
