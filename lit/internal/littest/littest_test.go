package littest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// fakeOpt prints its input without comments and with add turned into sub.
func fakeOpt(ctx context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
	if args[0] == "-panic" {
		panic("on request")
	}
	if args[0] == "-hang" {
		<-ctx.Done()
		return 1
	}
	text, err := readOperand(args[0], dir, stdin)
	if err != nil {
		return trouble(stderr, "opt", err)
	}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, ";") {
			fmt.Fprint(stdout, strings.ReplaceAll(line, "add", "sub"))
		}
	}
	return 0
}

// newTest writes a test into a folder whose name the shell would misread.
func newTest(t *testing.T, text string) *testFile {
	dir := filepath.Join(t.TempDir(), "it's a $dir; %t")
	require.NoError(t, os.Mkdir(dir, 0o777))
	path := filepath.Join(dir, "a.ll")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return &testFile{path, Config{Opt: fakeOpt, Features: []string{"x"}}, t.TempDir(), builtinFeatures(false)}
}

func TestOutcomes(t *testing.T) {
	for text, want := range map[string]string{
		"; RUN: %opt %s | \\\n; RUN: FileCheck %s\n; CHECK: sub\nadd\n":                    "",
		"\ufeff; RUN: opt - < \"%s\" \\\r\n; RUN: | FileCheck '%s'\r\n; CHECK: sub\r\nadd": "",
		"; RUN: cat %S/a.ll > %t\n; RUN: diff -u %s %t\n; RUN: cmp %t - < %s":              "",
		"; RUN: echo 1%% > rel\n; RUN: cat rel rel | count 2\n; RUN: cat | count 0":        "",
		"; RUN: not opt missing 2>&1 | FileCheck %s\n; CHECK: missing":                     "",
		"; RUN: not cat missing\n; RUN: not not cat %s\n; RUN: not --crash opt -panic":     "",
		"; RUN: timeout 20 %opt %s | env A=1 B=2 FileCheck %s\n; CHECK: sub\nadd\n":        "",
		"; RUN: env A=1 timeout 1m not %opt missing":                                       "",
		"; RUN: timeout 0.01 %opt -hang":                                                   "exit status 124",
		"; RUN: nice %opt %s":                                                              "nice cannot start opt",
		"; RUN: sh -c 'true; %opt %s'":                                                     "sh cannot start opt",
		"; RUN: false\n; XFAIL: *":                                                         "",
		"; RUN: true\n; END.\n; RUN: false":                                                "",
		"; RUN: true\n; REQUIRES: x, !y && (y || x)":                                       "",
		"; RUN: true\n; XFAIL: x":                                                          "marked XFAIL",
		"; RUN: false\n; XFAIL: y":                                                         "RUN line failed",
		"; RUN: true\n; RUN: opt missing | cat":                                            "a.ll:2: RUN line failed (exit status 2)",
		"; RUN: opt %s | FileCheck %s\n; CHECK: sun\nadd\n":                                "nearest miss",
		"; RUN: not opt -panic":                                                            "panic: on request",
		"; RUN: not no-such-command":                                                       "exit status 127",
		"; RUN: echo a | diff - %s":                                                        "\n-a\n",
		"; RUN: echo '; x' | cmp - %s":                                                     "byte 3, line 1",
		"; RUN: echo | count 2":                                                            "expected 2 lines, got 1",
		"; RUN: false\n; REQUIRES: y":                                                      "REQUIRES: y",
		"; RUN: false\n; UNSUPPORTED: y, x":                                                "UNSUPPORTED: x",
		"; RUN: true\n; REQUIRES: x &&":                                                    "expected features",
		"; RUN: %lli %s":                                                                   "add the line",
		"; RUN: echo '\n; XFAIL: *":                                                        "closing quote",
		"; RUN: true \\":                                                                   "backslash",
		"":                                                                                 "no RUN line",
	} {
		if err := newTest(t, text).run(t.Context()); want == "" {
			require.NoError(t, err, text)
		} else {
			require.ErrorContains(t, err, want, text)
		}
	}
}

func TestLLVMTools(t *testing.T) {
	test := newTest(t, "; REQUIRES: llvm\n; RUN: %llvm-link %s | %llvm-opt -S | FileCheck %s\n; CHECK: @g =\n@g = global i8 0\n")
	skip, ok := errors.AsType[*skipError](test.run(t.Context()))
	require.True(t, ok && skip.needsLLVM)
	llvmtools.Path(t, "opt")
	test.features = builtinFeatures(true)
	require.NoError(t, test.run(t.Context()))
}

func TestRunFindsEveryTest(t *testing.T) {
	dir, calls := t.TempDir(), make(chan string, 3)
	for _, name := range []string{"a.ll", "sub/b.ll", "sub/Inputs/c.ll"} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte("; RUN: opt "+name), 0o666))
	}
	t.Run("folder", func(t *testing.T) {
		Run(t, dir, Config{OptArgs: []string{"-x"}, Opt: func(_ context.Context, args []string, _ string, _ io.Reader, _, _ io.Writer) int {
			calls <- strings.Join(args, " ")
			return 0
		}})
	})
	require.Len(t, calls, 2)
	require.ElementsMatch(t, []string{"-x a.ll", "-x sub/b.ll"}, []string{<-calls, <-calls})
	require.Contains(t, repeatCommand("TestLit/sub/b.ll"), `-run '^TestLit$/^sub$/^b\.ll$'`)
}

func updated(t *testing.T, text string) (string, error) {
	test := newTest(t, text)
	failure := test.run(t.Context())
	require.Error(t, failure)
	failure = test.update(t.Context(), failure)
	data, err := os.ReadFile(test.path)
	require.NoError(t, err)
	return string(data), failure
}

func TestUpdate(t *testing.T) {
	const runs = "; RUN: opt %s | FileCheck %s\n; RUN: echo %s XFAIL\\: | FileCheck %s --check-prefix=NEW\n"
	const global, function = "@g = global [2 x {{i8}}] undef\n\n", "define void @f() {\n  add\n\nb:\n}\n"
	got, err := updated(t, runs+global+"; CHECK: add\n"+function)
	require.NoError(t, err)
	require.Equal(t, runs+global+`; CHECK:       @g = global [2 x {{\{\{}}i8}}] undef
; CHECK-LABEL: define void @f() {
; CHECK-NEXT:    sub
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:  }
`+function+"; NEW:       {{.*}}"+string(filepath.Separator)+`a.ll {{XFAIL\:}}`+"\n", got)
}

func TestUpdateKeepsATestThatCannotPass(t *testing.T) {
	for _, text := range []string{
		"; RUN: echo a | FileCheck %s\n; RUN: echo b | FileCheck %s\n; CHECK: c",
		"; RUN: opt missing 2>&1 | FileCheck %s\n; CHECK: absent",
	} {
		got, err := updated(t, text)
		require.ErrorContains(t, err, "Not updated")
		require.Equal(t, text, got)
	}
}
