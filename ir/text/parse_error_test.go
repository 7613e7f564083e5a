package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir/text"
)

func inFunction(body string) string { return "define void @f(i32 %n, ptr %p) {\n" + body + "\n}\n" }

// refusals are inputs with a ‸ where the error belongs.
var refusals = []struct{ src, message string }{
	{"‸int main(void) { return 0; }", "expected a top-level entity, found 'int'"},
	{"@s = global [1 x i8] c‸\"a\n", "end of file in string constant"},
	{"‸/* open", "unterminated comment"},
	{"‸@\"a\\00\" = global i8 0", "NUL character"},
	{"‸@4294967296 = global i8 0", "too large"},
	{"@a = global ‸i99999999999 0", "integer width"},
	{"@a = global i8 0 ‸0", "expected a top-level entity"},
	{"@a = global i8 0\n‸@a = global i8 0", "redefinition of global '@a'"},
	{"@3 = global i8 0\n‸@2 = global i8 0", "numbered '@4' or greater"},
	{"@a = global ptr ‸@missing", "use of undefined value '@missing'"},
	{"@a = global ptr addrspace(1) ‸@a", "defined with type 'ptr' but expected 'ptr addrspace(1)'"},
	{"@a = global i8 0, comdat(‸$c)", "undefined comdat '$c'"},
	{"$c = comdat any\n‸$c = comdat any", "redefinition of comdat"},
	{"@a = ‸private hidden global i8 0", "default visibility"},
	{"@a = global i8 0, align ‸3", "power of two"},
	{"@a = global float ‸0.1", "invalid for type 'float'"},
	{"@a = global float ‸1", "must have integer type"},
	{"@a = global [2 x i8] ‸[i8 1]", "needs 2 elements, not 1"},
	{"@a = global { i8 } ‸{ i16 1 }", "element 0 has type 'i16'"},
	{"@a = global [2 x i8] ‸c\"a\"", "got type '[1 x i8]'"},
	{"@a = global i8 ‸mul (i8 1, i8 2)", "mul constexprs are no longer supported"},
	{"@a = global i64 ‸trunc (i8 1 to i64)", "invalid cast"},
	{"@a = global ptr blockaddress(@f, ‸%gone)\n" + inFunction("ret void"), "undefined label '%gone'"},
	{"@a = global ‸%t undef", "undefined type '%t'"},
	{"@a = global ptr‸* null", "use ptr instead"},
	{"@a = global <‸0 x i8> undef", "zero element vector"},
	{"@a = global [1 x ‸label] undef", "invalid array element type"},
	{"%a = type { [1 x %b] }\n‸%b = type { %b }", "'%b' is recursive"},
	{"%a = type [1 x ‸%a]", "may not be recursive"},
	{"target datalayout = ‸\"p:0\"", "p:0"},
	{"declare void @f(i8 %a, i8 ‸%a)", "redefinition of argument"},
	{"declare void @f(i8 ‸noinline)", "does not apply here"},
	{"declare ‸internal void @f()", "invalid linkage"},
	{"attributes #0 = { ‸nosuch }", "expected an attribute"},
	{"attributes #0 = { memory(argmem: read, ‸none) }", "must come first"},
	{"define void @f() {‸}", "at least one basic block"},
	{"define void @f() {\n  ret‸\n", "found the end of the file"},
	{inFunction("%a = ‸ad i32 1, 2"), "expected an instruction, found 'ad'"},
	{"define void @f() {\n  fence seq_cst\n‸}", "expected an instruction, found '}'"},
	{inFunction("br label ‸%gone"), "undefined label '%gone'"},
	{inFunction("store i8 ‸%gone, ptr %p\nbr label %later"), "undefined value '%gone'"},
	{inFunction("store i8 ‸%n, ptr %p"), "'%n' defined with type 'i32' but expected 'i8'"},
	{inFunction("store i8 ‸%a, ptr %p\n%a = alloca i8\nret void"), "defined with type 'ptr'"},
	{inFunction("‸%n = alloca i8"), "multiple definition"},
	{inFunction("‸%0 = alloca i8"), "numbered '%1' or greater"},
	{inFunction("br label ‸%n"), "not a basic block"},
	{inFunction("br label %a\n‸%a = alloca i8"), "not a basic block"},
	{inFunction("‸%a = fence seq_cst"), "cannot have a name"},
	{inFunction("ret ‸i32 0"), "result type 'void'"},
	{inFunction("fadd ‸i32 %n, 1"), "invalid operand type 'i32' for fadd"},
	{inFunction("‸select fast i1 true, i8 1, i8 2"), "fast-math"},
	{inFunction("load atomic ‸i8, ptr %p acquire"), "explicit alignment"},
	{inFunction("getelementptr ‸{ i8 }, ptr %p, i32 0, i32 1"), "invalid getelementptr indices"},
	{inFunction("extractvalue [1 x i8] undef, ‸1"), "invalid index"},
	{inFunction("shufflevector ‸<1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>"), "invalid shufflevector operands"},
	{inFunction("call void (i8) ‸%p(i16 1)"), "not of expected type 'i8'"},
	{inFunction("call void ‸@llvm.nosuch()\nret void"), "undefined value '@llvm.nosuch'"},
	{inFunction("‸#dbg_nosuch(!0)"), "unknown debug record"},
	{inFunction("ret void\nuselistorder i32 %n, ‸{ 0, 0 }"), "distinct uselistorder indexes"},
	{"!list = !{‸!7}", "undefined metadata '!7'"},
	{"!0 = !{}\n‸!0 = !{}", "redefinition of metadata '!0'"},
	{"!0 = !DILocation(line: 1‸)", "missing required field 'scope'"},
	{"!0 = !DILocation(line: 1, ‸line: 2)", "more than once"},
	{"!0 = !DILocation(‸row: 1)", "invalid field 'row'"},
	{"!0 = !DILocation(column: ‸65536)", "the limit is 65535"},
	{"!0 = !DILocation(scope: ‸null)", "cannot be null"},
	{"!0 = ‸!DISubprogram()", "missing 'distinct'"},
	{"!0 = !DIBasicType(tag: ‸DW_TAG_nosuch)", "a value for 'tag'"},
	{"!0 = !DIExpression(‸DW_OP_nosuch)", "invalid DWARF op"},

	// The first fault in the file wins, whichever stage finds it, but a cut file is not blamed on its names.
	{inFunction("‸oops") + "@g = oops\n%t = oops\n!0 = oops", "expected an instruction"},
	{"@a = global ptr @b\n@b = global ‸oops", "expected a type"},
	{"@a = global %t undef\n%t = type { ‸oops }", "expected a type"},
	{inFunction("ret void, !dbg !9") + "!0 = !{!1,‸", "found the end of the file"},
}

func TestParseRefusals(t *testing.T) {
	for _, c := range refusals {
		before, after, _ := strings.Cut(c.src, "‸")
		_, err := text.Parse("in.ll", []byte(before+after), text.ParseOptions{})
		var got *text.Error
		if assert.ErrorAs(t, err, &got, c.src) {
			assert.Contains(t, got.Message, c.message, c.src)
			want := [2]int{strings.Count(before, "\n") + 1, len(before) - strings.LastIndex(before, "\n")}
			assert.Equal(t, want, [2]int{got.Line, got.Column}, c.src)
		}
	}
}

func TestParseLimitsNesting(t *testing.T) {
	nested := func(head, open, core, end string, n int) []byte {
		return []byte(head + strings.Repeat(open, n) + core + strings.Repeat(end, n))
	}
	for _, shape := range [][4]string{
		{"@a = external global ", "[1 x ", "i8", "]"},
		{"@a = global i8 ", "add (i8 1, i8 ", "1", ")"},
		{"!0 = ", "!{", "", "}"},
	} {
		_, err := text.Parse("in.ll", nested(shape[0], shape[1], shape[2], shape[3], 5_000), text.ParseOptions{})
		require.NoError(t, err)
		_, err = text.Parse("in.ll", nested(shape[0], shape[1], shape[2], shape[3], 50_000), text.ParseOptions{})
		require.ErrorContains(t, err, "nesting is deeper than the limit of 10000")
		assert.Less(t, len(err.Error()), 500)
	}
}

func TestParseErrorIsPrintable(t *testing.T) {
	_, err := text.Parse("in.ll", []byte("\t@\"é\" = \x1b[2J\r\n"), text.ParseOptions{})
	assert.EqualError(t, err, "in.ll:1:10: error: unexpected character \"\\x1b\"\n @\"é\" =  [2J\n        ^")
}
