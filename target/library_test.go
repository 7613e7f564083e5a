package target_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

func TestLibraryCall(t *testing.T) {
	const strlen = "declare i64 @strlen(ptr)"
	for name, c := range map[string]struct{ callee, caller, site, want string }{
		"plain":             {callee: strlen, want: "strlen"},
		"inline version":    {callee: "define available_externally i64 @strlen(ptr) { ret i64 0 }", want: "strlen"},
		"own definition":    {callee: "define i64 @strlen(ptr) { ret i64 0 }"},
		"other size_t":      {callee: `target datalayout = "p:32:32"` + "\n" + strlen},
		"GPU":               {callee: `target triple = "nvptx64"` + "\n" + strlen},
		"nobuiltin call":    {callee: strlen, site: "nobuiltin"},
		"nobuiltin callee":  {callee: strlen + " nobuiltin"},
		"builtin call":      {callee: strlen + " nobuiltin", site: "builtin", want: "strlen"},
		"freestanding":      {callee: strlen, caller: `"no-builtins"`},
		"this one disabled": {callee: strlen, caller: `"no-builtin-strlen"`},
		"another disabled":  {callee: strlen, caller: `"no-builtin-strcmp"`, want: "strlen"},
	} {
		m := irtest.Parse(t, c.callee+"\ndefine void @f(ptr %s) "+c.caller+" {\ncall i64 @strlen(ptr %s) "+c.site+"\nret void\n}")
		assert.Equal(t, c.want, target.LibraryCall(m.Func("f").Entry().First()), name)
	}
}

func TestDeclareLibrary(t *testing.T) {
	m := irtest.Parse(t, `
target triple = "riscv64-unknown-linux-gnu"
@puts = global i32 0
declare void @strlen()
define void @memset() { ret void }
define void @bare() "no-builtins" { ret void }`)
	caller := m.Func("memset")
	for _, name := range []string{"puts", "strlen", "memset", "labs", "unknown"} {
		assert.Nil(t, target.DeclareLibrary(caller, name), name)
	}
	assert.Nil(t, target.DeclareLibrary(m.Func("bare"), "memchr"))
	memchr := target.DeclareLibrary(caller, "memchr")
	require.NotNil(t, memchr)
	assert.Equal(t, "ptr (ptr, i32, i64)", memchr.Signature().String())
	assert.True(t, memchr.Attrs.Param(1).Has(ir.AttrSignExt))
	assert.Equal(t, ir.Reads, memchr.Attrs.Fn().MemoryEffects().Overall())
}
