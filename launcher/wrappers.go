package launcher

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
)

// prefixVariable tells a loopcc that it is ccache's prefix command. After a first word, it holds the
// commands that the user has put between ccache and the compiler.
const prefixVariable = "LOOPCC_BEHIND_CCACHE"

// throughCcache runs ccache with us as its prefix command, and with all that decides what our passes do
// in its hash. The command may start with a link to ccache that has the compiler's name.
func (l *launcher) throughCcache(ctx context.Context, ccache string, command []string) error {
	setting := func(name string) (string, error) {
		said, err := capture(newChild(ctx, ccache, "--get-config", name), nil)
		return strings.TrimSpace(string(said.stdout)), err
	}
	prefix, prefixErr := setting("prefix_command")
	namespace, err := setting("namespace")
	if err != nil || prefixErr != nil {
		return errors.New("ccache 4.4 or later is needed, which can keep our objects apart from others")
	}
	between := slices.DeleteFunc(strings.Fields(prefix), func(word string) bool { return programName(word) == programName(l.self) })
	if len(command) > 2 && programName(command[1]) == "distcc" {
		between = append(between, command[1])
		command = slices.Delete(slices.Clone(command), 1, 2)
	}
	fingerprint, err := l.fingerprint(ctx)
	if err != nil {
		return err
	}
	settings := map[string]string{
		"CCACHE_PREFIX":    l.self,
		"CCACHE_NAMESPACE": namespace + "loopcc-" + fingerprint,
		flagsVariable:      cli.Quote(l.words()...),
		prefixVariable:     strings.Join(append([]string{"ccache"}, between...), " "),
	}
	if strings.Contains(l.self, " ") { // ccache would split it
		settings["CCACHE_PREFIX"] = filepath.Base(l.self)
		settings["PATH"] = filepath.Dir(l.self) + string(os.PathListSeparator) + os.Getenv("PATH")
	}
	if l.writesFiles() {
		settings["CCACHE_RECACHE"] = "1" // a hit would not write them
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return l.become(ctx, command...)
}

// fingerprint changes with this program, its flags, the files that they name and the plugins' code.
func (l *launcher) fingerprint(ctx context.Context) (string, error) {
	hash := sha256.New()
	program, err := os.Stat(l.self)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(hash, "%d %d %q\n", program.Size(), program.ModTime().Unix(), l.words())
	for _, name := range l.inputFiles() {
		if strings.Contains(name, outputMark) {
			continue // such a command is never answered from the cache
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%q\n", data)
	}
	if plugins := l.values(pluginhost.Flag); len(plugins) > 0 {
		// Go's build cache names the program by its contents.
		built, err := pluginhost.Build(ctx, pluginhost.Command{Name: "opt", Package: "driver", Plugins: plugins, Stderr: os.Stderr})
		if err != nil {
			return "", err
		}
		fmt.Fprintln(hash, filepath.Base(filepath.Dir(built)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16]), nil
}

// leaveCache returns the command to run where ccache has called us, and any other command as it is.
func (l *launcher) leaveCache(command []string) ([]string, error) {
	if words := strings.Fields(takeEnv(prefixVariable)); len(words) > 0 {
		return slices.Concat(words[1:], command), nil
	}
	parent, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", os.Getppid())) // only Linux tells
	if programName(parent) == "ccache" && l.readsFiles() {
		return nil, errors.New("ccache would miss a change in a plugin or a schedule file; write 'loopcc ccache clang'")
	}
	return command, nil
}

// throughDistcc has the servers run loopcc, unless our flags name files that only this machine has.
func (l *launcher) throughDistcc(ctx context.Context, command []string) error {
	compiler := command[1:]
	if len(compiler) == 0 || strings.HasPrefix(compiler[0], "-") {
		return l.become(ctx, command...)
	}
	if l.readsFiles() || l.writesFiles() {
		return l.dispatch(ctx, compiler)
	}
	// A server looks a bare name up on its own PATH.
	program := l.self
	if found, err := exec.LookPath(filepath.Base(l.self)); err == nil && resolved(found) == resolved(l.self) {
		program = filepath.Base(l.self)
	}
	takeEnv(flagsVariable) // they travel in the command
	return l.become(ctx, slices.Concat([]string{command[0], program}, l.words(), compiler)...)
}
