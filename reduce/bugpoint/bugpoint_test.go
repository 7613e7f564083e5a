package bugpoint_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// rightOutput is what smooth.ll prints.
const rightOutput = "checksum -317070107 spread 65\n"

func script(role string, args ...string) []string {
	flags := []string{"--test=" + self(), "--test-arg=as:" + role}
	for _, arg := range args {
		flags = append(flags, "--test-arg", arg)
	}
	return flags
}

// requireMiscompiled checks that bug.ll is a small part of @smooth, and that the report's commands show the fault.
func (s *sandbox) requireMiscompiled(report string) {
	s.Helper()
	require.Contains(s, report, "Found miscompilation: line 1 of the output is")
	require.Regexp(s, `bug.ll: 1 function, 1 block, \d instructions`, report)
	require.Contains(s, s.read("bug.ll"), "%mean = sdiv i32 %total, 4")
	require.Equal(s, rightOutput, s.replay(report, "For the right behaviour"))
	wrong := s.replay(report, "To reproduce it")
	require.Contains(s, wrong, "checksum")
	require.NotEqual(s, rightOutput, wrong)
}

func TestScript(t *testing.T) {
	s := newSandbox(t)
	report := s.run(0, append(script("grep", "urem"), "smooth.ll")...)
	require.Contains(t, report, "function bodies: 1 function")
	require.Contains(t, report, "reduced.ll: 1 function, 1 block, 2 instructions")
	require.Contains(t, s.read("reduced.ll"), "urem i32 0, 0")
	require.Equal(t, s.read("reduced.ll"), s.run(0, append(script("grep", "urem"), "smooth.ll", "-quiet", "-j5", "-o", "-")...))
}

func TestBitcodeInAndOut(t *testing.T) {
	s := newSandbox(t)
	s.run(0, "as:opt", "smooth.ll", "-o", "smooth.bc")
	s.run(0, append(script("grep-bitcode", "urem"), "smooth.bc")...)
	require.Equal(t, irfile.Bitcode, irfile.FormatOf([]byte(s.read("reduced.bc"))))
	require.Contains(t, textOf(s.path("reduced.bc")), "urem i32 0, 0")

	s.run(0, "-passes=div-to-shift", "-interpret", "smooth.ll", "-o", "bug.bc")
	require.Equal(t, rightOutput, s.run(0, "as:opt", "-run", "bug.bc", "-run-link=bug.safe.bc"))
}

func TestFaultsOfPassesInTheProcess(t *testing.T) {
	for pass, want := range map[string]string{
		"panic-on-div":   "Found crash: pass 'panic-on-div' panicked on function spread: the dividend is a phi",
		"sink-div":       "Found invalid IR:",
		"recurse-on-div": "fatal error: stack overflow",
		"hang-on-div":    "Found hang: no answer within",
	} {
		t.Run(pass, func(t *testing.T) {
			s := newSandbox(t)
			if pass == "hang-on-div" { // each step takes the time limit
				s.write("smooth.ll", "define void @f() {\n  %q = sdiv i32 0, 0\n  ret void\n}\ndeclare void @g()\n")
			}
			timeout := map[bool]string{true: "-timeout=2", false: "-timeout=60"}[pass == "hang-on-div"]
			report := s.run(0, "-passes=globaldce,lcssa,"+pass, timeout, "smooth.ll")
			require.Contains(t, report, want)
			require.Equal(t, pass+"\n", s.read("bug.passes"))
			require.Regexp(t, `bug.ll: 1 function, \d blocks?, \d instructions`, report)
			require.NoFileExists(t, s.path("bug.safe.ll"))
		})
	}
}

func TestWorkersGiveTheSameResult(t *testing.T) {
	s := newSandbox(t)
	report := s.run(0, "-passes=dce,panic-on-div", "smooth.ll")
	require.Contains(t, s.replay(report, "To reproduce it"), "the dividend is a phi")
	s.run(0, "-passes=dce,panic-on-div", "-isolate", "smooth.ll", "-o", "isolated.ll")
	require.Equal(t, s.read("bug.ll"), s.read("isolated.ll"))
}

func TestCrashOfAnOutsideOptimiser(t *testing.T) {
	s := newSandbox(t)
	report := s.run(0, "-opt-command", as("opt"), "-passes=function(dce,panic-on-div,lcssa)", "smooth.ll")
	require.Equal(t, "function(panic-on-div)\n", s.read("bug.passes"))
	require.Contains(t, report, "bug.ll: 1 function, 2 blocks, 4 instructions")
	require.Contains(t, s.replay(report, "To reproduce it"), "the dividend is a phi")
}

func TestMiscompilationInTheInterpreter(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "PATH=")
	s.requireMiscompiled(s.run(0, "-passes=function(div-to-shift),default<O2>", "-unroll-count=2", "smooth.ll"))
	require.Equal(t, "function(div-to-shift)\n", s.read("bug.passes"))
}

func TestInterpreterStandsInForAnLLIThatCannotReadTheInput(t *testing.T) {
	s := newSandbox(t)
	if runtime.GOOS == "windows" {
		t.Skip("it needs a symbolic link")
	}
	require.NoError(t, os.Symlink(self(), s.path("lli")))
	s.env = append(s.env, "PATH="+s.dir)
	report := s.run(0, "-passes=div-to-shift", "smooth.ll")
	require.Contains(t, report, "going on with the interpreter")
	s.requireMiscompiled(report)
}

func TestMiscompilationWithOutsideCommands(t *testing.T) {
	s := newSandbox(t)
	report := s.run(0, "-opt-command", as("opt"), "-run-command", as("lli"), "-passes=dce,div-to-shift", "smooth.ll")
	require.Contains(t, report, "as:lli bug.linked.ll")
	require.Contains(t, s.read("bug.ll"), "%mean = sdiv i32 %total, 4")
	require.Equal(t, rightOutput, s.run(0, "as:opt", "-run", "bug.ll", "-run-link=bug.safe.ll"))
}

func (s *sandbox) putLLVMOnPath() {
	s.env = append(s.env, "PATH="+filepath.Dir(llvmtools.Path(s, "lli"))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestMiscompilationUnderLLI(t *testing.T) {
	s := newSandbox(t)
	s.putLLVMOnPath()
	report := s.run(0, "-passes=dce,div-to-shift", "smooth.ll")
	require.Contains(t, report, "\n  lli bug.linked.ll\n")
	for _, tool := range []string{"llvm-link", "lli"} {
		report = strings.ReplaceAll(report, "  "+tool+" ", "  "+llvmtools.Path(t, tool)+" ")
	}
	s.requireMiscompiled(report)
}

func TestUndefinedBehaviourOfTheInputIsPointedOut(t *testing.T) {
	s := newSandbox(t)
	s.putLLVMOnPath()
	s.write("in.ll", "define i32 @main(i32 %argc) {\n  %n = sub i32 0, %argc\n  %q = sdiv exact i32 %n, 2\n  %wrong = sdiv i32 %n, 4\n"+
		"  %c = icmp eq i32 %q, 77\n  br i1 %c, label %a, label %b\na:\n  ret i32 5\nb:\n  %r = and i32 %wrong, 1\n  ret i32 %r\n}\n")
	require.Contains(t, s.run(0, "-passes=div-to-shift", "in.ll"), "warning: the fault may be the input's own")
}

func TestArgumentsAndStandardInputReachTheProgram(t *testing.T) {
	s := newSandbox(t)
	s.write("in.ll", `declare i32 @getchar()
define i32 @main(i32 %argc) {
  %c = call i32 @getchar()
  %isX = icmp eq i32 %c, 120
  %n = sub i32 1, %argc
  %dividend = select i1 %isX, i32 %n, i32 0
  %q = sdiv i32 %dividend, 2
  ret i32 %q
}`)
	s.write("x.txt", "x")
	flags := []string{"-passes=div-to-shift", "-interpret", "in.ll"}
	require.Contains(t, s.run(1, append(flags, "-run-arg=a b")...), "does not fail")
	require.Contains(t, s.run(1, append(flags, "-run-input=x.txt")...), "does not fail")
	require.Contains(t, s.run(0, append(flags, "-run-arg=a b", "-run-input=x.txt")...), "'-run-arg=a b' < x.txt")
}

func TestPassesOfLLVM(t *testing.T) {
	s := newSandbox(t)
	opt := "-opt-command=" + llvmtools.Path(t, "opt")
	report := s.run(0, opt, "-passes=default<O1>,function(dce,trigger-crash-function),globaldce", "smooth.ll")
	require.Equal(t, "function(trigger-crash-function)\n", s.read("bug.passes"))
	require.Contains(t, report, "writing out the pipeline")
	require.Contains(t, report, "bug.ll: 1 function, 1 block, 1 instruction")
	require.Contains(t, s.run(1, opt, "-passes=sinc", "smooth.ll"), "fails even on an empty module")
}

func TestMiscompilationOfACodeGenerator(t *testing.T) {
	s := newSandbox(t)
	llc := llvmtools.Path(t, "llc")
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no cc to link with")
	}
	s.requireMiscompiled(s.run(0, "-suspect-command", as("llc", "div-to-shift", llc), "-trusted-command", llc+" -O0 -filetype=obj", "smooth.ll"))
	require.NoFileExists(t, s.path("bug.passes"))
}

func TestCrashOfACodeGenerator(t *testing.T) {
	s := newSandbox(t)
	report := s.run(0, "-suspect-command", as("llc", "fail-on-div", "none"), "-trusted-command=unused", "smooth.ll")
	require.Contains(t, report, "bug.ll: 1 function, 1 block, 2 instructions")
	require.Contains(t, s.replay(report, "To reproduce it"), "cannot divide")
}

func TestFaultInALoadedPlugin(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a bugpoint with the Go toolchain")
	}
	s := newSandbox(t)
	plugin := must(filepath.Abs("../testdata/faulty"))
	require.Contains(t, s.run(1, "as:plain-bugpoint", "-passes=div-to-shift", "smooth.ll"), "div-to-shift")
	report := s.run(0, "as:plain-bugpoint", "-load-pass-plugin="+plugin, "-passes=dce,div-to-shift,lcssa", "-interpret", "smooth.ll")
	require.Equal(t, "div-to-shift\n", s.read("bug.passes"))
	loading := " " + cli.Quote("-load-pass-plugin="+plugin)
	require.Contains(t, report, "  opt"+loading+" -S -passes=div-to-shift bug.ll")
	s.requireMiscompiled(strings.ReplaceAll(report, loading, ""))
}

// requireDead checks that nothing writes to the pulse file any more.
func (s *sandbox) requireDead() {
	s.Helper()
	require.Eventually(s, func() bool {
		_ = os.Remove(s.path("pulse"))
		time.Sleep(500 * time.Millisecond)
		_, err := os.Stat(s.path("pulse"))
		return err != nil
	}, 20*time.Second, time.Millisecond, "a descendant is still running")
}

func TestInterruptKeepsTheBestResultAndCleansUp(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go cannot send Ctrl-C on Windows")
	}
	s := newSandbox(t)
	var output strings.Builder
	cmd := s.command(append(script("stall", s.path("pulse")), "smooth.ll")...)
	cmd.Stdout, cmd.Stderr = &output, &output
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { _, err := os.Stat(s.path("pulse")); return err == nil }, time.Minute, 10*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	require.Equal(t, 130, cmd.ProcessState.ExitCode())
	require.Contains(t, output.String(), "The best result so far:\n  reduced.ll")
	require.Contains(t, s.read("reduced.ll"), "%mean")
	s.requireDead()
}

func TestTimeLimitEndsATestWithItsChildren(t *testing.T) {
	s := newSandbox(t)
	s.write("in.ll", "")
	require.Contains(t, s.run(1, append(script("stall", s.path("pulse")), "-timeout=2", "-j3", "in.ll")...), "no answer within 2s")
	s.requireDead()
}

func TestMistakes(t *testing.T) {
	s := newSandbox(t)
	s.write("bug.ll", s.read("smooth.ll"))
	s.write("broken.ll", "define void @f() {\n  ret i32 0\n}\n")
	for want, args := range map[string][]string{
		"give one of -test, -passes and -suspect-command": {"smooth.ll"},
		"give one of":                                {"-test=x", "-passes=dce", "smooth.ll"},
		"did you mean '-passes'":                     {"-pases=dce", "smooth.ll"},
		"did you mean 'dce'":                         {"-passes=dcee", "smooth.ll", "-o", "out.ll"},
		"takes one input file, but got 0":            {"-passes=dce"},
		"-opt-command has no meaning without":        {"-test=x", "-opt-command=opt", "smooth.ll"},
		"needs a -trusted-command":                   {"-suspect-command=llc", "smooth.ll"},
		"positive number of seconds":                 {"-passes=dce", "-timeout=0", "smooth.ll"},
		"cannot read the input":                      {"-passes=dce", "missing.ll"},
		"broken.ll:2:":                               {"-passes=dce", "broken.ll"},
		"would replace the input bug.ll":             {"-passes=dce", "bug.ll"},
		"nowhere":                                    {"-passes=dce", "smooth.ll", "-o", "nowhere/out.ll"},
		"cannot run no-such-script":                  {"-test=no-such-script", "smooth.ll"},
		"the test does not find it interesting":      append(script("grep", "fdiv"), "smooth.ll"),
		"output and exit status stay the same":       {"-passes=dce", "-interpret", "smooth.ll"},
		"cannot run the program: lli: program.ll:1:": {"-passes=dce", "-run-command", as("old-lli"), "smooth.ll"},
		"fails even on an empty module":              {"-passes=dcee", "-opt-command", as("opt"), "smooth.ll"},
	} {
		require.Contains(t, s.run(1, args...), want)
	}
	require.Equal(t, s.read("smooth.ll"), s.read("bug.ll"))
	require.Len(t, must(os.ReadDir(s.dir)), 3)
	require.Contains(t, s.run(0, "-help"), "-suspect-command COMMAND")
}

func TestReproducerOfAChangedMeaning(t *testing.T) {
	s := newSandbox(t)
	s.run(1, "as:opt", "-verify-semantics", "-passes=dce,div-to-shift", "-disable-output", "-reproducer=found.ll", "smooth.ll")
	require.NotContains(t, s.read("found.ll"), "define i32 @main")
	report := s.run(0, "-verify-semantics", "-passes=dce,div-to-shift", "found.ll")
	require.Contains(t, report, "Found miscompilation: pass 'div-to-shift' went wrong")
	require.Regexp(t, `bug.ll: 1 function, \d blocks?, \d instructions`, report)
	require.Contains(t, s.replay(report, "To reproduce it"), "first difference")
}
