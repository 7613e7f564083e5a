package linker_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/filecheck"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/utils/linker"
)

// A linkCase has either lines that the result must hold in any order, or an error.
type linkCase struct {
	name, first, second string
	opts                linker.Options
	want, lacks         []string
	err                 string
}

func body(header string, value int) string {
	return fmt.Sprintf("define %s {\n  ret i32 %d\n}\n", header, value)
}

func flags(nodes ...string) string {
	names, definitions := make([]string, len(nodes)), ""
	for i, node := range nodes {
		names[i], definitions = fmt.Sprint("!", i), definitions+fmt.Sprintf("!%d = !{%s}\n", i, node)
	}
	return "!llvm.module.flags = !{" + strings.Join(names, ", ") + "}\n" + definitions
}

const callsF = "define i32 @main() {\n  %r = call i32 @f()\n  ret i32 %r\n}\n"

var cases = []linkCase{
	{name: "definition for declaration", first: "declare i32 @f()\n" + callsF, second: body("i32 @f()", 2), want: []string{"ret i32 2"}, lacks: []string{"declare"}},
	{name: "another signature", first: "declare i32 @f()\n@p = global ptr @f\n" + callsF, second: body("i32 @f(i8 %x)", 2), want: []string{"define i32 @f(i8 %x)", "call i32 @f()", "ptr @f"}},
	{name: "strong beats weak", first: body("weak i32 @f()", 1) + callsF, second: body("i32 @f()", 2), want: []string{"ret i32 2"}, lacks: []string{"ret i32 1"}},
	{name: "first weak stays", first: body("weak i32 @f()", 1), second: body("weak i32 @f()", 2), want: []string{"ret i32 1"}},
	{name: "weak beats linkonce", first: body("linkonce i32 @f()", 1) + callsF, second: body("weak i32 @f()", 2), want: []string{"ret i32 2"}},
	{name: "available_externally", first: body("available_externally i32 @f()", 1) + callsF, second: body("linkonce_odr i32 @f()", 2), want: []string{"ret i32 2"}},
	{name: "two strong", first: body("i32 @f()", 1), second: body("i32 @f()", 2), err: "symbol multiply defined"},
	{name: "override", first: body("i32 @f()", 1), second: body("i32 @f()", 2), opts: linker.Options{Override: true}, want: []string{"ret i32 2"}},
	{name: "unused and discardable", second: body("internal i32 @a()", 1) + body("linkonce_odr i32 @b()", 2) + "declare void @c()\n@d = global i8 0", want: []string{"@d"}, lacks: []string{"@a", "@b", "@c"}},
	{
		name: "only needed", first: "declare i32 @main()\n@p = global ptr @main", second: callsF + body("i32 @f()", 1) + body("i32 @spare()", 2),
		opts: linker.Options{OnlyNeeded: true}, want: []string{"define i32 @main", "define i32 @f"}, lacks: []string{"@spare"},
	},
	{name: "local yields its name", first: body("internal i32 @f()", 1) + callsF, second: body("i32 @f()", 2), want: []string{"define i32 @f()", "call i32 @f.1()"}},
	{name: "two locals", first: "@s = private global i8 1\n@a = global ptr @s", second: "@s = private global i8 2\n@b = global ptr @s", want: []string{"@a = global ptr @s", "@s.1 = private global i8 2", "@b = global ptr @s.1"}},
	{name: "common", first: "@c = common global i8 0, align 16", second: "@c = common global i64 0, align 8", want: []string{"@c = common global i64 0, align 16"}},
	{name: "visibility", first: "@v = external hidden global i8\n@p = global ptr @v", second: "@v = unnamed_addr global i8 1", want: []string{"@v = hidden global i8 1"}},
	{name: "weak reference", first: "@v = external global i8\n@p = global ptr @v", second: "@v = extern_weak global i8\n@q = global ptr @v", want: []string{"@v = external global i8"}},
	{name: "address space", first: "@v = external global i8\n@p = global ptr @v", second: "@v = addrspace(1) global i8 1", want: []string{"@p = global ptr addrspacecast (ptr addrspace(1) @v to ptr)"}},
	{
		name: "aliases and ifuncs", first: "declare i32 @f()\ndeclare void @i()\n@p = global ptr @i\n" + callsF,
		second: "@f = alias i32 (), ptr @g\n@i = ifunc void (), ptr @r\ndefine internal ptr @r() {\n  ret ptr null\n}\n" + body("internal i32 @g()", 1),
		want:   []string{"@f = alias i32 (), ptr @g", "@i = ifunc void (), ptr @r"}, lacks: []string{"declare"},
	},
	{name: "block address", second: "@p = global ptr blockaddress(@j, %b)\ndefine internal void @j() {\na:\n  br label %b\nb:\n  ret void\n}", want: []string{"blockaddress(@j, %b)"}},
	{
		name: "appending", first: "@a = global i8 0\n@list = appending global [1 x ptr] [ptr @a]", second: "@b = internal global i8 0\n@list = appending global [2 x ptr] [ptr @b, ptr null]",
		want: []string{"@list = appending global [3 x ptr] [ptr @a, ptr @b, ptr null]"},
	},
	{name: "appending mismatch", first: "@list = appending global [1 x i8] [i8 1]", second: "@list = appending global [1 x i16] [i16 1]", err: "the arrays hold i8 and i16"},
	{
		name: "comdat comes whole", first: "declare i32 @f()\n" + callsF, second: "$f = comdat any\n@guard = linkonce_odr global i8 0, comdat($f)\n" + body("linkonce_odr i32 @f() comdat", 1),
		want: []string{"@guard = linkonce_odr"},
	},
	{
		name:  "first comdat stays, with its constructor",
		first: "$v = comdat any\n@v = weak_odr global i8 1, comdat\n@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @one, ptr @v}]\n" + body("internal i32 @one() comdat($v)", 1),
		second: "$v = comdat any\n@v = weak_odr global i8 2, comdat\n@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @two, ptr @v}]\n" +
			body("internal i32 @two() comdat($v)", 2),
		want: []string{"global i8 1", "[1 x { i32, ptr, ptr }]"}, lacks: []string{"@two"},
	},
	{
		name: "largest comdat", first: "$v = comdat largest\n@v = global i8 1, comdat\n@p = global ptr @v", second: "$v = comdat largest\n@v = global i64 2, comdat",
		want: []string{"@v = global i64 2, comdat"},
	},
	{name: "comdat sizes", first: "$v = comdat samesize\n@v = global i8 1, comdat", second: "$v = comdat samesize\n@v = global i64 2, comdat", err: "samesize forbids"},
	{name: "comdat kinds", first: "$v = comdat any\n@v = global i8 1, comdat", second: "$v = comdat samesize\n@v = global i8 2, comdat", err: "do not go together"},
	{
		name: "equal structs", first: "%in = type { i8 }\n%t = type { %in }\n@a = global %t zeroinitializer", second: "%in = type { i8 }\n%t = type { %in }\n@b = global [2 x %t] zeroinitializer",
		want: []string{"@b = global [2 x %t]"}, lacks: []string{"%in."},
	},
	{name: "different structs", first: "%t = type { i8 }\n@a = global %t zeroinitializer", second: "%t = type { i64 }\n@b = global %t zeroinitializer", want: []string{"@a = global %t zero", "@b = global %t."}},
	{name: "metadata follows", first: body("weak i32 @f()", 1) + "!n = !{!0}\n!0 = !{ptr @f}", second: body("i32 @f()", 2), want: []string{"!0 = !{ptr @f}"}},
	{name: "named metadata", first: "!n = !{!0}\n!0 = !{i8 1}", second: "!n = !{!0}\n!0 = !{i8 2}", want: []string{"!n = !{!0, !1}"}},
	{name: "module assembly", first: `module asm "one"`, second: `module asm "two"`, want: []string{`module asm "one"`, `module asm "two"`}},
	{
		name: "flags", first: flags(`i32 7, !"max", i32 1`, `i32 8, !"min", i32 1`, `i32 4, !"over", i32 1`, `i32 8, !"lone", i32 3`),
		second: flags(`i32 7, !"max", i32 2`, `i32 8, !"min", i32 2`, `i32 1, !"over", i32 2`, `i32 1, !"new", i32 5`),
		want:   []string{`"max", i32 2`, `"min", i32 1`, `"over", i32 1`, `"lone", i32 0`, `"new", i32 5`},
	},
	{name: "list flags", first: flags(`i32 6, !"set", !{i8 1}`), second: flags(`i32 6, !"set", !{i8 1, i8 2}`), want: []string{"!{i8 1, i8 2}"}},
	{name: "flag conflict", first: flags(`i32 1, !"k", i32 1`), second: flags(`i32 1, !"k", i32 2`), err: "conflicting values"},
	{
		name: "flag requirement", first: flags(`i32 1, !"k", i32 1`, `i32 3, !"r", !{!"k", i32 1}`), second: flags(`i32 4, !"k", i32 2`),
		err: "required value",
	},
}

func TestLink(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			dst := irtest.ParseIn(t, nil, c.first)
			src := irtest.ParseIn(t, dst.Context(), c.second)
			dstBefore, srcBefore := text.String(dst), text.String(src)
			err := linker.Link(dst, src, c.opts)
			require.Equal(t, srcBefore, text.String(src))
			if c.err != "" {
				require.ErrorContains(t, err, c.err)
				require.Equal(t, dstBefore, text.String(dst))
				return
			}
			require.NoError(t, err)
			require.NoError(t, verify.Module(dst, verify.Options{}))
			for _, line := range c.want {
				require.Contains(t, text.String(dst), line)
			}
			for _, line := range c.lacks {
				require.NotContains(t, text.String(dst), line)
			}
		})
	}
}

// entities returns a module's top-level entities in sorted order, without the numbers that
// tell clashing names apart.
func entities(module string) []string {
	module = regexp.MustCompile(`(?m) *;.*|^source_filename.*|distinct `).ReplaceAllString(module, "")
	module = regexp.MustCompile(`([@%]\w+)\.\d+`).ReplaceAllString(module, "$1.N")
	found := regexp.MustCompile(`(?ms)^define.*?^}|^[^\n]+`).FindAllString(module, -1)
	slices.Sort(found)
	return found
}

func TestAgreesWithLLVMLink(t *testing.T) {
	tool := llvmtools.Path(t, "llvm-link")
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			first, second := filepath.Join(t.TempDir(), "first.ll"), filepath.Join(t.TempDir(), "second.ll")
			require.NoError(t, os.WriteFile(first, []byte(c.first), 0o600))
			require.NoError(t, os.WriteFile(second, []byte(c.second), 0o600))
			args := []string{"-S", first, second}
			if c.opts.Override {
				args[2] = "--override=" + second
			} else if c.opts.OnlyNeeded {
				args = append(args, "--only-needed")
			}
			want, err := exec.Command(tool, args...).Output()
			if c.err != "" {
				require.Error(t, err)
				return
			}
			require.NoError(t, err)
			dst := irtest.ParseIn(t, nil, c.first)
			require.NoError(t, linker.Link(dst, irtest.ParseIn(t, dst.Context(), c.second), c.opts))
			require.Equal(t, entities(string(want)), entities(text.String(dst)))
		})
	}
}

// llvm-link keeps the first of two references, which would let a required symbol be missing.
func TestStrongReferenceBeatsAnEarlierWeakOne(t *testing.T) {
	dst := irtest.ParseIn(t, nil, "@v = extern_weak global i8")
	require.NoError(t, linker.Link(dst, irtest.ParseIn(t, dst.Context(), "@v = external global i8"), linker.Options{}))
	require.Equal(t, ir.LinkageExternal, dst.Lookup("v").Props().Linkage)
}

func TestWarnings(t *testing.T) {
	dst := irtest.ParseIn(t, nil, "target triple = \"x86_64\"\ntarget datalayout = \"e\"\n"+flags(`i32 2, !"k", i32 1`))
	src := irtest.ParseIn(t, dst.Context(), "target triple = \"mips\"\ntarget datalayout = \"E\"\n"+flags(`i32 2, !"k", i32 2`))
	var warnings string
	require.NoError(t, linker.Link(dst, src, linker.Options{Warn: func(message string) { warnings += message + "\n" }}))
	checks := filecheck.File{Text: "CHECK: data layouts\nCHECK-NEXT: target triples\nCHECK-NEXT: flags 'k'"}
	require.NoError(t, filecheck.Check(checks, filecheck.File{Text: warnings}, filecheck.Options{}))
}

func TestModulesShareAContext(t *testing.T) {
	require.ErrorContains(t, linker.Link(irtest.ParseIn(t, nil, ""), irtest.ParseIn(t, nil, ""), linker.Options{}), "one context")
}
