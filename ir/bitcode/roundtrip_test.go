package bitcode

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func TestRoundTrip(t *testing.T) {
	for _, path := range syntaxFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			m := parse(t, text.String(parse(t, load(t, path)))) // the second reading settles the upgrades
			again := readValid(t, write(t, m, 0), 0)
			requireSameText(t, text.String(uniqueLocations(m)), text.String(again))
		})
	}
}

func TestEmptyModule(t *testing.T) {
	m := parse(t, "")
	require.Equal(t, text.String(m), text.String(readValid(t, write(t, m, 0), 0)))
}

// manyFunctions returns a module that is cut into many pieces, whose functions share types, constants,
// metadata and the addresses of blocks.
func manyFunctions(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `define ptr @f%[1]d(ptr align %[4]d %%p) {
entry:
  br label %%next
next:
  %%v = load [%[2]d x i8], ptr %%p, !kind%[2]d !%[1]d
  store atomic i32 %[1]d, ptr %%p syncscope("scope%[2]d") release, align 4
  %%r = call ptr @f%[3]d(ptr dereferenceable(%[2]d) %%p)
  ret ptr blockaddress(@f%[3]d, %%next)
}
!%[1]d = !{!"text %[1]d", i64 %[2]d, !%[3]d}
`, i, 1+i%97, (i*7+1)%n, 1<<(i%5))
	}
	return b.String()
}

func TestJobsChangeNothing(t *testing.T) {
	source := manyFunctions(5000)
	m := parse(t, source)
	want := write(t, m, 1)
	for _, jobs := range []int{2, 8} {
		require.True(t, slices.Equal(want, write(t, parse(t, source), jobs)), "the bytes with %d jobs", jobs)
		again := readValid(t, want, jobs)
		requireSameText(t, text.String(m), text.String(again))
		require.True(t, slices.Equal(want, write(t, again, jobs)), "the bytes of a copy with %d jobs", jobs)
	}
}

func TestLongChainOfMetadata(t *testing.T) {
	const length = 300_000
	m := parse(t, "")
	node := m.Tuple()
	for range length {
		node = m.Tuple(node)
	}
	m.AddNamedNodes("chain", node)
	found := 0
	for node := readValid(t, write(t, m, 0), 0).NamedNodes("chain")[0]; node.Ref(0) != nil; node = node.Ref(0) {
		found++
	}
	require.Equal(t, length, found)
}

func TestHugeSplats(t *testing.T) {
	data := write(t, parse(t, `@numbers = global <1000000 x i8> splat (i8 1)
@addresses = global <1000000 x ptr> splat (ptr @numbers)`), 0)
	require.Less(t, len(data), 1000)
	for v := range readValid(t, data, 0).Variables() {
		require.Equal(t, ir.ConstSplat, v.Init.(*ir.Const).Kind(), v.Name())
	}
}

func TestLayoutsHoldEveryField(t *testing.T) {
	for kind := ir.DILocation; kind <= ir.GenericDINode; kind++ {
		layout := layoutsByKind[kind]
		require.NotNil(t, layout, "%s", kind)
		stored := []*ir.Field{layout.flag}
		for _, s := range layout.slots {
			stored = append(append(stored, s.field), s.more...)
		}
		for _, f := range kind.Fields() {
			require.True(t, slices.Contains(stored, kind.FieldByName(f.Name)), "%s of %s", f.Name, kind)
		}
	}
}

func TestEditedModule(t *testing.T) {
	m := parse(t, `@p = global ptr blockaddress(@f, %dead)
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
dead:
  unreachable
}`)
	f := m.Func("f")
	f.LastBlock().Erase()
	f.Entry().First().SetName("x")
	got := text.String(readValid(t, write(t, m, 0), 0))
	require.Contains(t, got, "@p = global ptr inttoptr (i32 1 to ptr)")
	require.Contains(t, got, "%x1 = add i32 %x, 1")
}

func TestReadOptions(t *testing.T) {
	data := write(t, parse(t, `target triple = "i686-pc-linux-gnu"
!llvm.dbg.cu = !{}
!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}`), 0)
	ctx := ir.NewContext()
	m, err := Read(moduleName, data, ReadOptions{Context: ctx, Triple: "wasm32", DataLayout: "E-p:16:16"})
	require.NoError(t, err)
	require.Same(t, ctx, m.Context())
	require.Equal(t, "wasm32", m.Triple)
	require.Equal(t, "E-p:16:16", m.DataLayout().String())

	var warnings []string
	data = rewrite(data, func(r rawRecord) []rawRecord {
		if r.block == blockConstants && r.code == constInt && r.fields[0] == encodeSigned(3) {
			r.fields[0] = encodeSigned(2)
		}
		return []rawRecord{r}
	})
	_, err = Read(moduleName, data, ReadOptions{Warn: func(message string) { warnings = append(warnings, message) }})
	require.NoError(t, err)
	require.Equal(t, []string{"ignoring debug info with an invalid version (2) in in"}, warnings)
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrors(t *testing.T) {
	require.ErrorIs(t, Write(fullDisk{}, parse(t, ""), WriteOptions{}), errFull)

	m := parse(t, "@a = global ptr @b\n@b = global i8 0")
	m.Remove(m.Lookup("b"))
	require.ErrorContains(t, Write(io.Discard, m, WriteOptions{}), "@b is used but is not in the module")

	for source, message := range map[string]string{
		`declare void @f() "a\00b"`: "holds a zero byte",
		"declare void @g(...)\ndefine void @f() {\ncall void (...) @g(metadata !{})\nret void\n}": "operand of type metadata",
	} {
		require.ErrorContains(t, Write(io.Discard, parse(t, source), WriteOptions{}), message)
	}
}
