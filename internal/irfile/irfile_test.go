package irfile

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func convert(t *testing.T, text string, format Format) *Source {
	m, err := (&Source{Name: "in", Data: []byte(text)}).Parse()
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, Write(&out, m, format, 1))
	require.Equal(t, format, FormatOf(out.Bytes()))
	return &Source{Name: "out", Data: out.Bytes()}
}

func TestFormatFor(t *testing.T) {
	for name, want := range map[string]Format{"x.ll": Text, "x.bc": Bitcode, "x.ll.o": Bitcode, "-": Bitcode, "": Bitcode} {
		require.Equal(t, want, FormatFor(name), name)
	}
}

func TestInvalidModules(t *testing.T) {
	for _, format := range []Format{Text, Bitcode} {
		source := convert(t, "define i8 @f() {\n%a = add i8 %b, 1\n%b = add i8 1, 1\nret i8 %a\n}", format)
		m, err := source.Parse()
		require.NoError(t, err)
		err = source.Verify(m)
		require.ErrorContains(t, err, "dominate")
		require.Equal(t, format == Text, NamesPlace(err))
	}
}

func TestInvalidDebugInfoIsDropped(t *testing.T) {
	source := convert(t, `define void @f() !dbg !{} {
  ret void
}
!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}`, Bitcode)
	var warning string
	source.Warn = func(message string) { warning = message }
	m, err := source.Parse()
	require.NoError(t, err)
	require.NoError(t, source.Verify(m))
	require.Contains(t, warning, "ignoring invalid debug info in out")
	require.Nil(t, m.Func("f").Subprogram())
}
