package launcher_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/launcher"
	"github.com/loopopt/loopopt/passmgr"
)

// binDir holds a copy of the test program that is called loopcc, and then behaves as that.
var binDir string

// testPasses come into loopcc if TEST_PASSES is set.
var testPasses = passmgr.Plugin{Name: "test", Passes: []passmgr.Pass{
	modulePass("crash", func(*passmgr.Context, *ir.Module) { panic("planted") }),
	modulePass("die", func(*passmgr.Context, *ir.Module) { os.Exit(2) }),
	modulePass("bad-assembly", func(_ *passmgr.Context, m *ir.Module) { m.Asm = "no such instruction\n" }),
	modulePass("workers", func(c *passmgr.Context, _ *ir.Module) { println("workers", c.Jobs(), runtime.GOMAXPROCS(0)) }),
	modulePass("hang", func(c *passmgr.Context, _ *ir.Module) {
		for os.WriteFile("hanging", nil, 0o600) == nil && c.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}),
}}

func modulePass(name string, run func(*passmgr.Context, *ir.Module)) passmgr.Pass {
	return passmgr.ModulePass{Name: name, Doc: name, Run: func(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		run(c, m)
		return passmgr.Changed(), nil
	}}
}

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "loopcc" {
		if os.Getenv("TEST_PASSES") != "" {
			launcher.Main(testPasses)
		}
		launcher.Main()
	}
	var err error
	binDir, err = os.MkdirTemp("", "launcher")
	program, readErr := os.ReadFile(os.Args[0])
	if err := errors.Join(err, readErr, os.WriteFile(filepath.Join(binDir, "loopcc"), program, 0o700)); err != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(binDir)
}

// A project is a copy of a folder of testdata, in which loopcc and LLVM's tools are on PATH.
type project struct {
	*testing.T
	dir, tmp string
	env      []string
}

func newProject(t *testing.T, name string, tools ...string) *project {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("it runs whole builds with Linux's tools")
	}
	t.Parallel()
	llvm := filepath.Dir(llvmtools.Path(t, "clang"))
	for _, tool := range append(tools, "bash") {
		if _, err := exec.LookPath(tool); err != nil {
			llvmtools.Unavailable(t, err)
		}
	}
	root := t.TempDir()
	p := &project{T: t, dir: filepath.Join(root, "my project"), tmp: filepath.Join(root, "tmp")}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", name))))
	require.NoError(t, os.Mkdir(p.tmp, 0o700))
	p.env = append(os.Environ(), "PATH="+binDir+":"+llvm+":"+os.Getenv("PATH"), "TMPDIR="+p.tmp, "LOOPCC_FLAGS=",
		"CCACHE_DIR="+filepath.Join(root, "ccache"), "DISTCC_DIR="+root, "DISTCC_HOSTS=localhost")
	return p
}

func (p *project) command(script string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), "bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// outcome is all that a user sees of a command.
type outcome struct {
	Stdout, Stderr string
	Status         int
}

func (p *project) try(script string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := p.command(script)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the status tells
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns what a script prints, which must succeed.
func (p *project) run(script string) string {
	p.Helper()
	o := p.try(script)
	require.Zero(p, o.Status, "%s\n%s%s", script, o.Stdout, o.Stderr)
	return o.Stdout + o.Stderr
}

func (p *project) write(name, text string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	require.NoError(p, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(p, os.WriteFile(path, []byte(text), 0o700))
}

// leftovers lists the temporary files.
func (p *project) leftovers() []string {
	names, err := filepath.Glob(filepath.Join(p.tmp, "*"))
	require.NoError(p, err)
	return names
}

// isVectorised reports whether an object multiplies whole vectors of floats. clang alone does not in a product.
func (p *project) isVectorised(object string) bool {
	return p.try(`llvm-objdump -d `+object+` | grep -E 'mulps|fmadd[0-9]+ps|fm(la|ul).*\.4s'`).Status == 0
}

// productResult is what testdata/project prints.
const productResult = "361\n"
