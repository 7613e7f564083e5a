package pluginhost

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The plugin needs a tag that only 'go env -w' gives, and a module that only its vendor folder holds.
func TestWorkspaceKeepsTheUsersSetUp(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("there is no go on PATH")
	}
	dir := filepath.Join(t.TempDir(), "my plugin")
	for name, content := range map[string]string{
		"go.mod":                        "module example.com/p\ngo 1.22\nrequire example.com/dep v1.2.3\n",
		"p.go":                          "//go:build saved\n\npackage p\nimport _ \"example.com/dep\"\n",
		"vendor/modules.txt":            "# example.com/dep v1.2.3\n## explicit; go 1.22\nexample.com/dep\n",
		"vendor/example.com/dep/dep.go": "package dep\nfunc init() { for range 2 {} }\n",
		"saved.env":                     "GOFLAGS=-tags=saved\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	t.Setenv("GOCACHE", strings.TrimSpace(string(buildCache)))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOENV", filepath.Join(dir, "saved.env"))

	p, err := findPlugin("", dir)
	require.NoError(t, err)
	src, err := findSource()
	require.NoError(t, err)
	work, err := writeWorkspace(t.Context(), Command{Name: "opt", Package: "driver"}, src, []plugin{p})
	require.NoError(t, err)
	cmd, err := goCommand(t.Context(), dir, work.path, append(append([]string{"build"}, work.flags...), p.importPath)...)
	require.NoError(t, err)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestALongBuildIsExplained(t *testing.T) {
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip("there is no cat on PATH")
	}
	cmd := exec.Command("cat")
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, runAndExplain(cmd, func() { require.NoError(t, input.Close()) })) // it ends only then
}
