package filecheck_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/filecheck"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// FileCheck's exit codes.
const (
	pass = iota
	mismatch
	malformed
)

// In checks and input, a semicolon stands for a line break.
var cases = []struct {
	want                 int
	checks, input, flags string
}{
	{pass, "CHECK: a  b;CHECK: c", "a\tb c", ""},
	{mismatch, "CHECK: b;CHECK: a", "a;b", ""},
	{pass, "CHECK: a\r;CHECK-NEXT: b{{$}}\r;", "a\r;b\r;", ""},
	{mismatch, "CHECK: a;CHECK-NEXT: b", "a;;b", ""},
	{mismatch, "CHECK: a;CHECK-NEXT: b", "a b;b", ""},
	{pass, "CHECK: a;CHECK-NOT: x;CHECK-SAME: b", "a b x", ""},
	{mismatch, "CHECK: a;CHECK-SAME: b", "a;b", ""},
	{pass, "CHECK: a;CHECK-EMPTY:;CHECK-EMPTY:;CHECK-NEXT: b;CHECK-EMPTY:", "a;;;b;", ""},
	{mismatch, "CHECK: a;CHECK-EMPTY:", "a; ;b", ""},
	{mismatch, "CHECK: a;CHECK-NOT: x", "a;x", ""},
	{pass, "CHECK-COUNT-2: a;CHECK-NOT: a", "a a", ""},
	{mismatch, "CHECK-COUNT-3: a", "a;a", ""},
	{pass, "CHECK-DAG: b;CHECK-DAG: a;CHECK-DAG: a;CHECK: c", "a b a c", ""},
	{mismatch, "CHECK-DAG: a;CHECK-DAG: a", "a", ""},
	{pass, "CHECK-DAG: a;CHECK-DAG: a", "a", "--allow-deprecated-dag-overlap"},
	{mismatch, "CHECK-DAG: a;CHECK-NOT: x;CHECK-DAG: b", "b a", ""},
	{mismatch, "CHECK-DAG: a;CHECK-NOT: x;CHECK-DAG: b", "a x b", ""},
	{mismatch, "CHECK-LABEL: f;CHECK: x;CHECK-LABEL: g", "f;g;x;g", ""},
	{pass, "CHECK-LABEL: f;CHECK-NOT: x;CHECK-LABEL: g;CHECK-NEXT: x", "f;g;x", ""},
	{pass, "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", ""},
	{pass, "CHECK: x{{a|b}}y{{(c|d)+}}[[V:.]];CHECK: [[V]]", "xbycdz z", ""},
	{pass, "CHECK: {{a|ab}};CHECK-NOT: b", "ab", ""},
	{mismatch, "CHECK: a{{[^x]*}}b", "a;b", ""},
	{pass, "CHECK: a{{[[:space:]]+}}b", "a;b", ""},
	{pass, `CHECK: {{\d[\w]+[]]\.}}`, `d\w].`, ""},
	{pass, "CHECK: [[V:%[a-z.]+]] =;CHECK: [[[V]]]", "%a.b = [%a.b]", ""},
	{mismatch, "CHECK: [[V:a.]] =;CHECK: [[V]]", "a. = ab", ""},
	{pass, "CHECK: op [[R:r[0-9]+]], [[R]]{{$}};CHECK: [[R]]", "op r1, r12;op r2, r2;r2", ""},
	{pass, "CHECK: {{^}}[[R:.*]]-[[R]]{{$}}", "a-b-a-b", ""},
	{mismatch, "CHECK: op [[R:r[0-9]+]], [[R]]", "op r1, r2", ""},
	{mismatch, "CHECK-NOT: [[V]]", "a", ""},
	{pass, "CHECK: [[#N:]];CHECK: [[#N+1]] [[#mul(N, 2) - (1+1)]] [[#M: == max(N,div(9,2))]];CHECK: [[#M]]", "7 8 12 7 7", ""},
	{mismatch, "CHECK: r[[#N:]];CHECK: r[[#N+1]]", "r5 r7", ""},
	{pass, "CHECK: [[#%#.4x,A:]];CHECK: [[#A+1]] [[#%X,A]] [[#%d,0-A]]", "0x00ff 0x0100 FF -255", ""},
	{mismatch, "CHECK: x[[#%.4u,]]", "x12", ""},
	{mismatch, "CHECK: [[#0-1]]", "-1", ""},
	{mismatch, "CHECK: [[#div(1,0)]]", "1", ""},
	{pass, "CHECK: [[#N:]];CHECK: [[#N+1]]", "18446744073709551615 18446744073709551616", ""},
	{pass, ";CHECK: [[@LINE]] [[@LINE+1]] [[# @LINE - 1]]", "2 3 1", ""},
	{pass, "CHECK: [[S]] [[#N]]", "x ff", "-DS=x -D#%x,N=255"},
	{mismatch, "CHECK: [[V:a]];CHECK-LABEL: f;CHECK: [[V]]", "a f a", "--enable-var-scope"},
	{pass, "CHECK: [[$V:a]];CHECK-LABEL: f;CHECK: [[$V]]", "a f a", "--enable-var-scope"},
	{pass, "A: a;A-B-NEXT: b;CHECK: z;XA: z;X-A: z", "a;b", "--check-prefixes=A,A-B"},
	{pass, "COM: CHECK: z;RUN: CHECK: z;CHECK: a;CHECK-FOO: z", "a", ""},
	{mismatch, "COM: CHECK: z", "a", "--comment-prefixes=X"},
	{malformed, "A: a", "a", "-check-prefix A -check-prefix B"},
	{pass, "A: a", "a", "--check-prefixes=A,B --allow-unused-prefixes"},
	{mismatch, "CHECK: a", "x a", "--implicit-check-not=x"},
	{pass, "CHECK: x", "x", "--implicit-check-not=x"},
	{pass, "nothing", "a", "--implicit-check-not=x"},
	{pass, "CHECK: a;CHECK-NEXT: b", "  a ;b;", "--match-full-lines --implicit-check-not={{.}}"},
	{mismatch, "CHECK: a", "ab", "--match-full-lines"},
	{mismatch, "CHECK: a", "a", "--match-full-lines --strict-whitespace"},
	{mismatch, "CHECK: a b", "a  b", "--strict-whitespace"},
	{pass, "CHECK: a{{[b-c]}}", "AB", "--ignore-case"},
	{malformed, "CHECK-NOT: a", "", ""},
	{pass, "CHECK-NOT: a", "", "--allow-empty"},
	{malformed, "CHECK:", "a", ""},
	{malformed, "CHECK-NEXT: a", "a", ""},
	{malformed, "CHECK: a;CHECK_NEXT: a", "a", ""},
	{malformed, "CHECK: a;CHECK-DAG-NOT: b", "a", ""},
	{malformed, "CHECK-COUNT-0: a", "a", ""},
	{malformed, "CHECK: {{a", "a", ""},
	{malformed, "CHECK: {{(}}", "a", ""},
	{malformed, "CHECK: [[1]]", "a", ""},
	{pass, "CHECK-LABEL: f[[#N:]];CHECK: [[#N]]", "f1 1", ""},
	{malformed, "CHECK-LABEL: [[V:a]]", "a", ""},
	{malformed, "CHECK: [[#N:]] [[#N]]", "1 1", ""},
	{malformed, "CHECK: [[#%x,A:]] [[#B:]];CHECK: [[#A+B]]", "1 1 2", ""},
}

func lines(s string) string { return strings.ReplaceAll(s, ";", "\n") }

func verdict(checks, input, flags string) int {
	inv, err := filecheck.ParseArgs(append(strings.Fields(flags), "checks"))
	if err == nil {
		err = filecheck.Check(filecheck.File{Text: checks}, filecheck.File{Text: input}, inv.Options)
	}
	if _, ok := errors.AsType[*filecheck.Mismatch](err); ok {
		return mismatch
	}
	if err != nil {
		return malformed
	}
	return pass
}

func TestVerdicts(t *testing.T) {
	for _, c := range cases {
		if got := verdict(lines(c.checks), lines(c.input), c.flags); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestLLVMGivesTheSameVerdicts(t *testing.T) {
	tool, path := llvmtools.Path(t, "FileCheck"), filepath.Join(t.TempDir(), "checks")
	for _, c := range cases {
		require.NoError(t, os.WriteFile(path, []byte(lines(c.checks)+"\n"), 0o666))
		cmd := exec.Command(tool, append(strings.Fields(c.flags), path)...)
		cmd.Stdin = strings.NewReader(lines(c.input))
		if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.want {
			t.Errorf("%+v: %v\n%s", c, err, out)
		}
	}
}

func TestByteOrderMark(t *testing.T) {
	require.Equal(t, pass, verdict("\xff\xfeA\x00:\x00x\x00", "\ufeffx", "--check-prefix=A --match-full-lines"))
}

func FuzzCheck(f *testing.F) {
	for _, c := range cases {
		f.Add(lines(c.checks), lines(c.input), c.flags)
	}
	f.Fuzz(func(t *testing.T, checks, input, flags string) {
		if strings.Contains(input, "\r") || strings.HasPrefix(input, "\xff\xfe") || strings.HasPrefix(input, "\xfe\xff") {
			verdict(checks, input, flags) // must not panic
			return
		}
		require.Equal(t, verdict(checks, input, flags), verdict(checks, strings.ReplaceAll(input, "\n", "\r\n"), flags))
	})
}

func ExampleCheck() {
	checks := filecheck.File{Name: "sum.ll", Text: "; CHECK: [[SUM:%.*]] = add\n; CHECK-NEXT: ret i32 [[SUM]]\n"}
	output := filecheck.File{Name: "output", Text: "%s = add i32 %a, %b\nret i32 %a\n"}
	fmt.Println(filecheck.Check(checks, output, filecheck.Options{}))
	// Output:
	// sum.ll:2:15: error: CHECK-NEXT: expected string not found in input
	// ; CHECK-NEXT: ret i32 [[SUM]]
	//               ^
	// note: with SUM equal to "%s"
	// output:1:9: note: scanning from here
	// %s = add i32 %a, %b
	//         ^
	// output:2:1: note: nearest miss
	// ret i32 %a
	// ^
	// Input:
	// >     1 | %s = add i32 %a, %b
	// >     2 | ret i32 %a
}
