package driver_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

const input = `define i32 @first(i32 %x) {
entry:
  %unused = add i32 %x, 1
  ret i32 %x
}

define i32 @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %next
}
`

// sandbox is a folder that holds input as in.ll.
type sandbox struct {
	*testing.T
	dir     string
	plugins []passmgr.Plugin
}

func newSandbox(t *testing.T, passes ...passmgr.Pass) sandbox {
	s := sandbox{T: t, dir: t.TempDir()}
	if len(passes) > 0 {
		s.plugins = []passmgr.Plugin{{Name: "test", Passes: passes}}
	}
	s.write("in.ll", input)
	return s
}

func (s sandbox) write(name, content string) {
	require.NoError(s, os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o777))
	require.NoError(s, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o666))
}

func (s sandbox) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	require.NoError(s, err)
	return string(data)
}

func (s sandbox) opt(status int, args ...string) (stdout, stderr string) {
	s.Helper()
	var out, messages strings.Builder
	got := driver.Command{Args: args, Stdin: strings.NewReader(input), Stdout: &out, Stderr: &messages, Dir: s.dir, Plugins: s.plugins}.Run(s.Context())
	require.Equal(s, status, got, messages.String())
	return out.String(), messages.String()
}

func (s sandbox) fails(want string, args ...string) string {
	s.Helper()
	_, stderr := s.opt(1, args...)
	require.Contains(s, stderr, want)
	return stderr
}

func TestFlagSpellings(t *testing.T) {
	s := newSandbox(t)
	want, _ := s.opt(0, "-S", "-passes=lcssa", "in.ll")
	require.Contains(t, want, "%next.lcssa = phi")
	for _, args := range [][]string{
		{"in.ll", "--S", "--passes", "lcssa"},
		{"-p=lcssa", "-j2", "-S", "-o", "-", "--", "in.ll"},
		{"-passes=bogus", "-passes=lcssa", "-S=true", "-j", "1", "-mcpu=skylake", "-verify-memoryssa", "-aa-pipeline", "basic-aa", "in.ll"},
	} {
		got, _ := s.opt(0, args...)
		require.Equal(t, want, got, args)
	}
	got, _ := s.opt(0, "-S", "-passes=lcssa", "-")
	require.Equal(t, strings.ReplaceAll(want, "in.ll", "<stdin>"), got)

	s.opt(0, "-passes=lcssa", "in.ll", "-o", "in.ll")
	require.Equal(t, want, s.read("in.ll"))
}

func TestMistakesSpareTheOutput(t *testing.T) {
	s := newSandbox(t)
	s.write("out.ll", "precious")
	s.write("typo.ll", strings.Replace(input, "ret i32 %next", "ret i32 %nxt", 1))
	s.write("early.ll", strings.Replace(input, "  br label %loop", "  %a = add i32 %next, 1\n  br label %loop", 1))
	for want, args := range map[string][]string{
		"unknown flag '-verify-eahc'; did you mean '-verify-each'?": {"-verify-eahc"},
		"flag -passes needs a value":                                {"-passes"},
		"invalid value 'x' for flag -j":                             {"-j=x"},
		"for flag -data-layout: invalid data layout":                {"-data-layout=bad"},
		"-O2 and -passes exclude each other":                        {"-O2", "-passes=lcssa"},
		"unknown pass name 'lcsa'; did you mean 'lcssa'?":           {"-print-after=lcsa"},
		"error parsing regexp":                                      {"-pass-remarks=("},
		"one input file":                                            {"in.ll", "typo.ll"},
		"cannot read missing.ll":                                    {"missing.ll"},
		"report.html":                                               {"-report=no/report.html"},
		"opt: typo.ll:18:11: error:":                                {"typo.ll"},
		"opt: early.ll:9:3: error:":                                 {"early.ll"},
	} {
		s.fails(want, append([]string{"-o", "out.ll"}, args...)...)
		require.Equal(t, "precious", s.read("out.ll"))
	}
}

func TestCancellingWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := newSandbox(t, passmgr.ModulePass{Name: "cancel", Run: func(*passmgr.Context, *ir.Module) (passmgr.Preserved, error) {
		cancel()
		return passmgr.Unchanged(), nil
	}})
	command := driver.Command{Args: []string{"-passes=cancel", "in.ll", "-o", "out.ll", "-report=r.html"}, Dir: s.dir, Plugins: s.plugins}
	require.Equal(t, 130, command.Run(ctx))
	files, err := os.ReadDir(s.dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
}

func TestPluginsAreListedAndConfigured(t *testing.T) {
	s := newSandbox(t, passmgr.ModulePass{Name: "greet", Doc: "say hello", Setup: func(s *passmgr.Setup) passmgr.ModuleFunc {
		whom, loud := s.Options.Text("greet-whom", "world", "who is greeted"), s.Params.Bool("loud", false, "shout")
		return func(c *passmgr.Context, _ *ir.Module) (passmgr.Preserved, error) {
			text := "hello " + whom
			if loud {
				text = strings.ToUpper(text)
			}
			_, err := io.WriteString(c.Out(), text)
			return passmgr.Unchanged(), err
		}
	}})
	_, said := s.opt(0, "-disable-output", "-passes=greet<loud>", "-greet-whom", "you")
	require.Equal(t, "HELLO YOU", said)
	list, _ := s.opt(0, "-print-passes")
	require.Regexp(t, `greet +say hello \[plugin test\]\n +<\[no-\]loud> +shout\n +-greet-whom=TEXT +who is greeted \(default world\)`, list)
	help, _ := s.opt(0, "-help")
	require.Regexp(t, `(?s)-greet-whom=TEXT.*greet +say hello`, help)

	s.plugins[0].Pipelines = []passmgr.NamedPipeline{{Name: "lcssa"}}
	s.fails("plugin 'test': the name 'lcssa' is already taken by plugin 'built-in'")
}

func TestOptNoneNote(t *testing.T) {
	s := newSandbox(t)
	s.write("some.ll", strings.Replace(input, ") {", ") noinline optnone {", 1))
	s.write("all.ll", strings.ReplaceAll(input, ") {", ") noinline optnone {"))
	_, quiet := s.opt(0, "-disable-output", "-passes=lcssa", "some.ll")
	require.Empty(t, quiet)
	_, quiet = s.opt(0, "-disable-output", "-passes=verify", "all.ll")
	require.Empty(t, quiet)
	_, note := s.opt(0, "-disable-output", "-passes=lcssa,no-op-loop", "all.ll")
	require.Equal(t, 1, strings.Count(note, "-disable-O0-optnone"))
}
