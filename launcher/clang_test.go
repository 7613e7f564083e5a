package launcher_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var modes = []string{"loopcc", "loopcc --alone"}

func TestNestsAreScheduled(t *testing.T) {
	p := newProject(t, "project")
	require.Equal(t, productResult, p.run("clang -O3 -c product.c && clang product.o main.c && ./a.out"))
	require.False(t, p.isVectorised("product.o"))
	p.write("flags", "-O3\r\n-c \"product.c\"")
	for _, command := range []string{
		"loopcc clang -O3 -c product.c",
		"loopcc --alone clang -O3 -c product.c",
		"loopcc clang @flags",
		"loopcc clang -O3 -g -gsplit-dwarf -c '../my project/product.c' && test -s product.dwo",
		"loopcc clang -O3 -xc -c - -o product.o < product.c",
		"loopcc clang -O3 -S product.c -o - | clang -c -xassembler - -o product.o",
		"loopcc clang -O3 -c product.c -save-temps && test -s product.i",
		"loopcc clang -O3 -c product.c -MJ entry.json && grep product.c entry.json",
		"loopcc clang -O3 -c product.c -v -ftime-trace && grep Frontend product.json",
		"loopcc clang -O3 -c product.c -Wframe-larger-than=0 -fno-omit-frame-pointer 2>&1 | grep -F 'product.c:3:6: warning'",
		"clang -xc-header -O3 product.h -o p.pch && loopcc clang -O3 -include-pch p.pch -c product.c",
	} {
		p.run("rm product.o; " + command)
		assert.True(t, p.isVectorised("product.o"), command)
		assert.Equal(t, productResult, p.run("loopcc clang -O2 product.o main.c && ./a.out"), command)
	}
	assert.Empty(t, p.leftovers())
}

// Each script runs with and without us, and must show the user the same.
func TestAllElseIsAsWithoutUs(t *testing.T) {
	files := map[string]string{
		"broken.c":   "int f(void) { return missing; }\n",
		"unused.c":   "int f(void) { int idle; return 0; }\n",
		"assembly.c": "void f(void) { __asm__(\"nonsense\"); }\n",
		"banned.c":   "__attribute__((warning(\"no\"))) void g(void);\nvoid f(void) { g(); }\n",
		"wish.c":     "void g(int);\nvoid f(int n) {\n#pragma clang loop vectorize(enable)\nfor (int i = 0; i < n; i++) g(i);\n}\n",
		"past.c":     "int table[2];\nint main(int n, char **v) { return ((volatile int *)table)[n + 1]; }\n",
		"task.cpp": `#include <coroutine>
#include <cstdio>
struct Task { struct promise_type {
  Task get_return_object() { return {}; }
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() {}
}; };
Task say(int n) { std::printf("%d\n", n); co_return; }
int main() { say(42); }
`,
	}
	for name, script := range map[string]string{
		"syntax error":      "touch broken.o; $CC -O2 -c broken.c || echo $?; ls *.o",
		"one error of two":  "$CC -O2 -c broken.c unused.c || echo $?; ls *.o",
		"warning":           "$CC -O2 -Wall -c unused.c -lm -DTEXT='\"a\n$b\\\\\"'",
		"back end's error":  "$CC -O2 -c assembly.c",
		"back end's advice": "$CC -O2 -c banned.c",
		"failed pragma":     "$CC -O2 -c wish.c; $CC -O2 -Werror -c wish.c",
		"missing input":     "$CC -O2 -c absent.c",
		"link error":        "$CC -O2 main.c 2>&1 | tail -1",
		"dependencies":      "$CC -O3 -MMD -MP -c product.c -o 'x y.o'; cat 'x y.d'; $CC -O3 -MM main.c",
		"recorded command":  "$CC -O3 -g -frecord-command-line -c product.c; llvm-readelf -p .GCC.command.line product.o",
		"debug information": "$CC -O3 -g -c product.c; llvm-dwarfdump product.o | grep -E 'producer|comp_dir|DW_AT_name' | grep -v DW_ATE | sort -u",
		"sanitizer":         "$CC -O2 -fsanitize=address past.c; ./a.out 2>&1 | grep -o \"global variable.*'\"",
		"profile":           "$CC -O3 -fprofile-instr-generate main.c product.c; ./a.out; llvm-profdata show --all-functions --counts default.profraw",
		"ThinLTO":           "$CC -O3 -flto=thin -c main.c product.c; $CC -flto=thin -fuse-ld=lld main.o product.o; ./a.out",
		"coroutines":        "$CC++ -O2 -std=c++20 task.cpp; ./a.out",
		"only the plan":     "$CC -O2 -### -c main.c; ls",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "project")
			for name, text := range files {
				p.write(name, text)
			}
			want := p.try("CC=clang; " + script)
			require.NotEmpty(t, want.Stdout+want.Stderr)
			for _, mode := range modes {
				assert.Equal(t, want, p.try("rm -f *.o *.d a.out *.profraw; CC='"+mode+" clang'; "+script), mode)
			}
			assert.Empty(t, p.leftovers())
		})
	}
}

func TestObjectsThatAreClangsOwn(t *testing.T) {
	p := newProject(t, "project")
	p.write("old/clang", `#!/bin/bash
[[ $1 = -### ]] || exec clang "$@"
clang "$@" 2>&1 | sed 's/version 22/version 19/' >&2
`)
	p.write("flat.c", "static int twice(int x) { return 2 * x; }\nint f(int n, int *p) { int s = 0; while (n--) s += twice(p[n]); return s; }\n")
	for _, command := range []string{
		"clang -O0 product.c", "clang -O1 product.c", "clang -Os product.c", "clang -O3 -fno-vectorize product.c",
		"clang -O3 --coverage product.c", "clang -O3 -fprofile-instr-generate -fcoverage-mapping product.c",
		"clang -O3 -finstrument-functions product.c", "old/clang -O3 product.c",
		"clang -O3 -g flat.c", // it has no nest
	} {
		p.run(command + " -c -o x.o; mv x.o want.o; loopcc " + command + " -c -o x.o; cmp want.o x.o")
	}
	assert.Equal(t, outcome{"-O3\n", "", 7}, p.try("loopcc sh -c 'echo $0; exit 7' -O3"))
}

func TestObjectsAreReproducible(t *testing.T) {
	p := newProject(t, "project")
	for _, mode := range modes {
		for _, flags := range []string{
			"-g", "-fsanitize=address", "-flto=thin", "-S -emit-llvm", "--target=x86_64-windows-msvc -g -mno-incremental-linker-compatible",
		} {
			command := mode + " clang -O3 -c product.c -o x " + flags
			p.run(command + "; mv x first; " + command + "; cmp first x")
		}
	}
}

func TestRemarksLookLikeClangs(t *testing.T) {
	p := newProject(t, "project")
	ours := regexp.MustCompile(`(?m)^product\.c:\d:\d: remark: .* \[-Rpass=nest.*\]\n    \d \| +for .*\n      \| +\^\n`)
	for _, mode := range modes {
		assert.Regexp(t, ours, p.run(mode+" clang -O3 -c product.c -Rpass=nest"))
		assert.Empty(t, p.run(mode+" clang -O3 -c product.c -Rpass=nest -Rno-pass -Rpass-missed=inline"))
	}
	const theirs = "clang -O3 -c product.c -Rpass-analysis=prologepilog 2>&1 | sed -n '1,3s/ [0-9]* stack.*//p;2,3p'"
	assert.Equal(t, p.run(theirs), p.run("loopcc "+theirs))
	assert.Regexp(t, "Pass: +nest", p.run("loopcc clang -O3 -c product.c -fsave-optimization-record; cat product.opt.yaml"))
}

func TestColoursOnATerminal(t *testing.T) {
	p := newProject(t, "project")
	p.write("unused.c", "int f(void) { int idle; return 0; }\n")
	shown := func(command string) string {
		terminal, err := pty.Start(p.command("unset NO_COLOR; TERM=xterm " + command + " -O2 -Wall -c unused.c"))
		require.NoError(t, err)
		defer func() { _ = terminal.Close() }()
		var text strings.Builder
		_, _ = terminal.WriteTo(&text) // a closed terminal ends in an error
		return text.String()
	}
	assert.Contains(t, shown("clang"), "\x1b[")
	assert.Equal(t, shown("clang"), shown("loopcc clang"))
	assert.Equal(t, shown("clang -fno-color-diagnostics"), shown("loopcc clang -fno-color-diagnostics"))
}

func TestFlagsForOurPasses(t *testing.T) {
	p := newProject(t, "project")
	p.run("mkdir out; loopcc -report -pass-remarks-output={}.yaml clang -O3 -c product.c -o out/p.o")
	assert.Contains(t, p.run("cat out/p.o.yaml; test -s out/p.o.html"), "File: product.c")
	assert.NotContains(t, p.run("llvm-readelf -S out/p.o"), ".debug")
	p.run("LOOPCC_FLAGS=\"'-report=a {}.html'\" loopcc clang -O3 main.c product.c; ls 'a main.o.html' 'a product.o.html'")
	assert.Equal(t, "workers 1 1\n", p.run("unset GOMAXPROCS; TEST_PASSES=1 loopcc -passes=workers clang -O3 -c product.c"))

	// A schedule that one file's compilation has printed serves the whole build.
	p.run("loopcc -print-schedule=chosen clang -O3 -c product.c -o want.o")
	p.run("loopcc -schedule=chosen clang -O3 -c main.c product.c; cmp want.o product.o")

	p.run("echo 'no such step' >> chosen")
	for command, want := range map[string]string{
		"-pass-remark=x":        "did you mean '-pass-remarks'",
		"-schedule=chosen":      "chosen:",
		"-schedule=absent":      "absent",
		"-schedule chosen":      "after '='",
		"-o=x":                  "-o cannot be given",
		"-load-pass-plugin=abc": "cannot find the plugin abc",
	} {
		o := p.try("rm -f product.o; loopcc " + command + " clang -O3 -c product.c")
		assert.Equal(t, 1, o.Status, command)
		assert.Contains(t, o.Stderr, "loopcc: error: ", command)
		assert.Contains(t, o.Stderr, want, command)
		assert.NoFileExists(t, filepath.Join(p.dir, "product.o"))
	}
	assert.Empty(t, p.leftovers())
}

func TestTheBuildSurvivesOurFaults(t *testing.T) {
	for _, pass := range []string{"crash", "die", "bad-assembly"} {
		t.Run(pass, func(t *testing.T) {
			p := newProject(t, "project")
			p.env = append(p.env, "TEST_PASSES=1")
			warning := p.run("clang -O3 -c product.c -o want.o; loopcc --alone -passes=" + pass + " clang -O3 -Werror -c product.c")
			p.run("cmp want.o product.o")
			require.Equal(t, 1, strings.Count(warning, "\n"), warning)
			require.Len(t, p.leftovers(), 1)
			assert.Contains(t, warning, p.leftovers()[0])
			_, replay, _ := strings.Cut(strings.TrimSpace(warning), "to reproduce it: ")
			o := p.try(replay + "; llc " + p.leftovers()[0] + ".out -filetype=null")
			assert.Contains(t, []int{1, 2}, o.Status, o.Stderr)
		})
	}
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	p := newProject(t, "project")
	cmd := p.command("TEST_PASSES=1 exec loopcc -passes=hang clang -O3 -c product.c")
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(p.dir, "hanging"))
		return err == nil
	}, time.Minute, 10*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, 130, cmd.ProcessState.ExitCode())
	assert.Empty(t, p.leftovers())
	assert.NoFileExists(t, filepath.Join(p.dir, "product.o"))
}
