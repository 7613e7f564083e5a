package alias_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// frame is a function whose loop holds the instructions under test, with a place for more behind the loop.
const frame = `
@g = global i32 0
@h = global [4 x i32] zeroinitializer
@k = constant i32 1
@same = alias i32, ptr @g
declare void @opaque()
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @look(ptr readonly) memory(argmem: readwrite)
declare void @math() memory(errnomem: write)
declare noalias ptr @new()

define void @f(ptr %%p, ptr %%q, ptr noalias %%own, i64 %%n, i1 %%c, i2 %%x, i2 %%y) {
entry:
  %%slot = alloca [4 x i32]
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%loop ]
  %%next = add i64 %%i, 1
  %s
  br i1 %%c, label %%loop, label %%exit
exit:
  %s
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"foreign", !{!"other root"}, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !5, i64 0}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}
`

// parse returns the frame's loop, and the last two instructions of body.
func parse(t require.TestingT, body, after string) (l *loopinfo.Loop, first, second *ir.Instr) {
	m, err := text.Parse("test.ll", fmt.Appendf(nil, frame, body, after), text.ParseOptions{})
	require.NoError(t, err)
	l = loopinfo.New(domtree.New(m.Func("f"))).TopLevel()[0]
	second = l.Header().Terminator().Prev()
	return l, second.Prev(), second
}

func TestAlias(t *testing.T) {
	const no, may, must = alias.NoAlias, alias.MayAlias, alias.MustAlias
	for _, test := range []struct {
		name, setup, x, y string
		atOnce, across    alias.Result
	}{
		{"two parameters", "", "%p", "%q", may, may},
		{"two globals", "", "@g", "@h", no, no},
		{"a global and its alias", "", "@g", "@same", may, may},
		{"a global and a parameter", "", "@g", "%p", may, may},
		{"a noalias parameter", "", "%own", "%p", no, no},
		{"a slot and a parameter", "call void @keep(ptr %slot)", "%slot", "%p", no, no},
		{"a private slot and a loaded pointer", "%a = load ptr, ptr %p", "%slot", "%a", no, no},
		{"a stored slot and a loaded pointer", "store ptr %slot, ptr %q\n%a = load ptr, ptr %p", "%slot", "%a", may, may},
		{"a slot through an integer", "%w = ptrtoint ptr %slot to i64\n%a = inttoptr i64 %w to ptr", "%slot", "%a", may, may},
		{"a choice of other objects", "%a = select i1 %c, ptr @h, ptr %slot", "@g", "%a", no, no},
		{"a choice that includes it", "%a = select i1 %c, ptr @h, ptr @g", "@g", "%a", may, may},
		{"new memory or null", "%m = call ptr @new()\n%a = select i1 %c, ptr %m, ptr null", "@g", "%a", no, no},
		{"adjacent fields", "%a = getelementptr i8, ptr %p, i64 4", "%p", "%a", no, no},
		{"overlapping fields", "%a = getelementptr i8, ptr %p, i64 3", "%p", "%a", may, may},
		{"one offset spelt twice", "%a = getelementptr i8, ptr %p, i64 4\n%b = getelementptr i32, ptr %p, i64 1", "%a", "%b", must, must},
		{"a varying address", "%a = getelementptr i32, ptr %p, i64 %i", "%a", "%a", must, may},
		{"neighbouring elements", "%a = getelementptr i32, ptr %p, i64 %i\n%b = getelementptr i32, ptr %p, i64 %next", "%a", "%b", no, may},
		{"different fields of any elements", "%a = getelementptr [2 x i32], ptr %p, i64 %i, i64 0\n%b = getelementptr [2 x i32], ptr %p, i64 %n, i64 1", "%a", "%b", no, no},
		{"an array behind a field", "%u = and i64 %i, 4294967295\n%a = getelementptr {i32, [0 x i32]}, ptr %p, i64 0, i32 1, i64 %u", "%p", "%a", no, no},
		{"an index that may be negative", "%a = getelementptr {i32, [0 x i32]}, ptr %p, i64 0, i32 1, i64 %i", "%p", "%a", may, may},
		{"int and float", "", "%p, !tbaa !11", "%q, !tbaa !12", no, no},
		{"int and char", "", "%p, !tbaa !11", "%q, !tbaa !10", may, may},
		{"two members", "", "%p, !tbaa !13", "%q, !tbaa !14", no, no},
		{"a member and its scalar", "", "%p, !tbaa !14", "%q, !tbaa !11", may, may},
		{"two type systems", "", "%p, !tbaa !11", "%q, !tbaa !15", may, may},
		{"types at one address", "", "%p, !tbaa !11", "%p, !tbaa !12", must, must},
		{"a scope", "", "%p, !alias.scope !22", "%q, !noalias !22", no, no},
		{"a scope for each iteration", "call void @llvm.experimental.noalias.scope.decl(metadata !22)", "%p, !alias.scope !22", "%q, !noalias !22", no, may},
	} {
		t.Run(test.name, func(t *testing.T) {
			l, first, second := parse(t, test.setup+"\nstore i32 0, ptr "+test.x+"\nstore i32 0, ptr "+test.y, "")
			x, y := alias.LocationOf(first), alias.LocationOf(second)
			for info, want := range map[*alias.Info]alias.Result{alias.New(l.Func()): test.atOnce, alias.Across(l): test.across} {
				require.Equal(t, want, info.Alias(x, y))
				require.Equal(t, want, info.Alias(y, x))
			}
		})
	}
}

func TestModRef(t *testing.T) {
	for _, test := range []struct {
		access, instr string
		want          ir.ModRef
	}{
		{"i32, ptr @g", "call void @opaque()", ir.ReadsWrites},
		{"i32, ptr @k", "call void @opaque()", ir.Reads},
		{"i32, ptr %slot", "call void @opaque()", ir.NoAccess},
		{"i32, ptr %slot", "call void @opaque() returns_twice", ir.ReadsWrites},
		{"i32, ptr %slot", "call void @borrow(ptr %slot)", ir.ReadsWrites},
		{"i32, ptr %slot", "call void @borrow(ptr %p)", ir.NoAccess},
		{"i32, ptr %p", "call void @look(ptr %q)", ir.Reads},
		{"i32, ptr @g", "call void @look(ptr @h)", ir.NoAccess},
		{"i32, ptr %p", "call void @math()", ir.Writes},
		{"double, ptr %p", "call void @math()", ir.NoAccess},
		{"i32, ptr getelementptr (i8, ptr @h, i64 8)", "call void @llvm.memset.p0.i64(ptr @h, i8 0, i64 8, i1 false)", ir.NoAccess},
		{"i32, ptr getelementptr (i8, ptr @h, i64 8)", "call void @llvm.memset.p0.i64(ptr @h, i8 0, i64 %n, i1 false)", ir.Writes},
		{"i32, ptr @g", "fence acquire", ir.ReadsWrites},
		{"i32, ptr @g", "load atomic i32, ptr @h acquire, align 4", ir.ReadsWrites},
		{"i32, ptr @g", "atomicrmw add ptr @h, i32 1 monotonic", ir.NoAccess},
		{"i32, ptr @g", "cmpxchg ptr @h, i32 0, i32 1 monotonic acquire", ir.ReadsWrites},
		{"i32, ptr @g", "load atomic i32, ptr %p monotonic, align 4", ir.ReadsWrites},
		{"i32, ptr @g", "store volatile i32 0, ptr @h", ir.NoAccess},
	} {
		l, load, in := parse(t, "%v = load "+test.access+"\n"+test.instr, "")
		require.Equal(t, test.want, alias.New(l.Func()).ModRef(in, alias.LocationOf(load)), "%s on %s", test.instr, test.access)
	}
}

func TestAnEscapeBehindTheLoopCountsOnlyOutsideIt(t *testing.T) {
	l, load, _ := parse(t, "%v = load i32, ptr %slot\ncall void @opaque()", "call void @keep(ptr %slot)")
	require.True(t, alias.Escapes(load.Address()))
	require.False(t, alias.New(l.Func()).IsPrivate(load.Address()))
	require.True(t, alias.Across(l).IsPrivate(load.Address()))
}

// The addresses are %p + offset + index*scale, where the index is one of two signed two-bit values.
func TestOffsetsAgreeWithBruteForce(t *testing.T) {
	type access struct{ index, scale, offset, size int }
	draw := func(t *rapid.T) access {
		return access{rapid.IntRange(0, 1).Draw(t, "index"), rapid.IntRange(0, 16).Draw(t, "scale"),
			rapid.IntRange(-40, 40).Draw(t, "offset"), rapid.IntRange(1, 8).Draw(t, "size")}
	}
	address := func(name string, a access) string {
		return fmt.Sprintf("%%%[1]s0 = getelementptr [%d x i8], ptr %%p, i2 %%%c\n%%%[1]s = getelementptr i8, ptr %%%[1]s0, i64 %[4]d\n",
			name, a.scale, "xy"[a.index], a.offset)
	}
	property.Check(t, func(t *rapid.T) {
		a, b := draw(t), draw(t)
		stores := fmt.Sprintf("store i%d 0, ptr %%a\nstore i%d 0, ptr %%b", 8*a.size, 8*b.size)
		l, first, second := parse(t, address("a", a)+address("b", b)+stores, "")
		result := alias.New(l.Func()).Alias(alias.LocationOf(first), alias.LocationOf(second))
		for both := range 16 {
			indices := [2]int{both%4 - 2, both/4 - 2}
			gap := a.offset + indices[a.index]*a.scale - b.offset - indices[b.index]*b.scale
			require.False(t, result == alias.NoAlias && -a.size < gap && gap < b.size)
			require.False(t, result == alias.MustAlias && gap != 0)
		}
	})
}
