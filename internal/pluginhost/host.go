// Package pluginhost loads plugins: it builds a copy of the running command with their packages
// compiled in, and runs that. It also writes new plugins.
package pluginhost

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loopopt/loopopt/internal/cli"
)

const (
	// Flag is the name of the flag that loads a plugin.
	Flag = "load-pass-plugin"
	// CallerVariable names the environment variable that tells the built command how the user called it.
	CallerVariable = "LOOPOPT_CALLER"

	hostModule = "loopopt.invalid/host"
)

var errNoToolchain = errors.New("plugins are compiled with the Go toolchain, and there is no 'go' on PATH; " +
	"install it from https://go.dev/dl, or build your own opt around driver.Main where Go is installed")

// Extract takes the plugins out of a command line.
func Extract(args []string) (plugins, rest []string, err error) {
	for i := 0; i < len(args); i++ {
		name, value, hasValue := cli.Split(args[i])
		switch {
		case args[i] == "--":
			return plugins, append(rest, args[i:]...), nil
		case name != Flag:
			rest = append(rest, args[i])
			continue
		case !hasValue && i+1 < len(args):
			i++
			value = args[i]
		}
		if value == "" {
			return nil, nil, fmt.Errorf("flag -%s needs a folder", Flag)
		}
		plugins = append(plugins, value)
	}
	return plugins, rest, nil
}

// Command is a command to run with plugins.
type Command struct {
	// Name is the command's name, and Package the folder in this module whose Main(plugins...) runs it.
	Name, Package string
	// Caller is how the user called the command, quoted for a shell.
	Caller string
	// Plugins are the folders of Go packages that each declare `var Plugin passmgr.Plugin`.
	Plugins []string
	Args    []string

	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run builds the command if need be, runs it, and returns its exit status.
// The compiler's messages go to Stderr.
func Run(ctx context.Context, c Command) (status int, err error) {
	program, err := Build(ctx, c)
	if err != nil {
		return 1, err
	}
	caller := c.Caller
	for _, plugin := range c.Plugins {
		caller += " " + cli.Quote("-"+Flag+"="+plugin)
	}
	cmd := exec.CommandContext(ctx, program, c.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, c.Stdout, c.Stderr
	cmd.Env = append(cmd.Environ(), CallerVariable+"="+caller)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // it cleans up after itself
	cmd.WaitDelay = 2 * time.Second
	err = cmd.Run()
	if state := cmd.ProcessState; state != nil && state.ExitCode() >= 0 {
		return state.ExitCode(), nil
	}
	return 1, fmt.Errorf("%s with plugins: %w", c.Name, err)
}

// Build returns the path of the program. It lies in Go's build cache, which notices every edit,
// is safe to share between processes, and drops what is no longer used.
func Build(ctx context.Context, c Command) (program string, err error) {
	var plugins []plugin
	for _, name := range c.Plugins {
		p, err := findPlugin(c.Dir, name)
		if err != nil {
			return "", err
		}
		if !slices.Contains(plugins, p) {
			plugins = append(plugins, p)
		}
	}
	src, err := sourceFor(plugins)
	if err != nil {
		return "", err
	}
	work, err := writeWorkspace(ctx, c, src, plugins)
	if err != nil {
		return "", err
	}
	// Run from the user's folder, the compiler gives paths that start there.
	cmd, err := goCommand(ctx, c.Dir, work.path, slices.Concat([]string{"tool", "-n"}, work.flags, []string{hostModule + "/" + c.Name})...)
	if err != nil {
		return "", err
	}
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	err = runAndExplain(cmd, func() {
		fmt.Fprintf(c.Stderr, "%s: compiling %s; later runs reuse the result\n", c.Name, strings.Join(c.Plugins, " and "))
	})
	fmt.Fprint(c.Stderr, messages.String())
	if err != nil {
		if text := messages.String(); strings.Contains(text, "# "+hostModule) || strings.Contains(text, "not an importable package") {
			return "", errors.New("a plugin is a package, other than main, that declares 'var Plugin = passmgr.Plugin{...}'")
		}
		return "", fmt.Errorf("cannot build the plugin %s", strings.Join(c.Plugins, " and "))
	}
	return strings.TrimRight(out.String(), " \r\n"), nil
}

// silence is how long a build may take before the user is told why.
const silence = 1500 * time.Millisecond

// runAndExplain runs a command, and calls explain if that takes long.
func runAndExplain(cmd *exec.Cmd, explain func()) error {
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	select {
	case err := <-done:
		return err
	case <-time.After(silence):
		explain()
		return <-done
	}
}

func goCommand(ctx context.Context, dir, workspace string, args ...string) (*exec.Cmd, error) {
	tool, err := exec.LookPath("go")
	if err != nil {
		return nil, errNoToolchain
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, tool, args...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOWORK="+workspace)
		return cmd
	}
	// The variable would hide what 'go env -w' has saved. If go cannot even tell that, the build says why.
	flags, _ := command("env", "GOFLAGS").Output()
	cmd := command(args...)
	// A workspace allows no other -mod, and the last one counts.
	cmd.Env = append(cmd.Env, "GOFLAGS="+strings.TrimSpace(strings.TrimSpace(string(flags))+" -mod=readonly"))
	return cmd, nil
}

// plugin is a Go package on disk.
type plugin struct{ importPath, modulePath, moduleDir, goVersion string }

func findPlugin(base, name string) (plugin, error) {
	switch filepath.Ext(name) {
	case ".so", ".dylib", ".dll":
		return plugin{}, fmt.Errorf("%s is a shared library, which only LLVM's own opt can load; "+
			"here a plugin is a folder of Go source, and 'opt -new-plugin=DIR' writes one to start from", name)
	}
	dir := name
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return plugin{}, fmt.Errorf("cannot find the plugin %s: it must be the folder of a Go package; 'opt -new-plugin=DIR' writes one", name)
	}
	if filepath.Ext(dir) == ".go" && !isDir(dir) {
		dir = filepath.Dir(dir)
	}
	entries, _ := os.ReadDir(dir) // a file has no entries
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		return plugin{}, fmt.Errorf("the plugin %s is not a folder with Go files; 'opt -new-plugin=DIR' writes one", name)
	}
	for root, inside := dir, ""; ; root, inside = filepath.Dir(root), path.Join(filepath.Base(root), inside) {
		_, file, err := readGoMod(root)
		switch {
		case err == nil:
			p := plugin{importPath: path.Join(file.Module.Mod.Path, inside), modulePath: file.Module.Mod.Path, moduleDir: root}
			if file.Go != nil {
				p.goVersion = file.Go.Version
			}
			return p, nil
		case !errors.Is(err, os.ErrNotExist):
			return plugin{}, err
		case root == filepath.Dir(root):
			return plugin{}, fmt.Errorf("the plugin %s is in no Go module; run 'go mod init NAME' in it", name)
		}
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
