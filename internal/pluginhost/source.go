package pluginhost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
)

// ModulePath is the path of this module.
const ModulePath = "github.com/loopopt/loopopt"

// sourceVariable names the environment variable that says where the module's source is.
const sourceVariable = "LOOPOPT_SOURCE"

// self describes this module as the running program was built from it.
func self() debug.Module {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return debug.Module{}
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == ModulePath {
			if m.Replace != nil {
				return debug.Module{}
			}
			return *m
		}
	}
	return debug.Module{}
}

// Version returns the version of this module, or "(devel)".
func Version() string {
	if version := self().Version; version != "" {
		return version
	}
	return "(devel)"
}

// source is the source of this module on disk. A plugin is built against the very code of the
// program that loads it, whichever version its go.mod names.
type source struct {
	dir   string
	goMod []byte
	file  *modfile.File
	// version and sum are set if dir is a download in the module cache, and not a checkout.
	version, sum string
}

func findSource(ctx context.Context) (*source, error) {
	if dir := os.Getenv(sourceVariable); dir != "" {
		s, err := readSource(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", sourceVariable, err)
		}
		return s, nil
	}
	built := self()
	_, file, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(file), "..", "..")
	s, err := readSource(dir)
	if err != nil || !filepath.IsAbs(dir) { // moved, or built with -trimpath
		if s, err = download(ctx, built.Version); errors.Is(err, errNoToolchain) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("plugins are built against the source of loopopt %s, which is no longer at %s; "+
				"set %s to a checkout of it, or install this command again (%w)", Version(), dir, sourceVariable, err)
		}
	} else {
		s.version, s.sum = built.Version, built.Sum
	}
	return s, nil
}

// download fetches a version of this module into the module cache, unless it is there.
func download(ctx context.Context, version string) (*source, error) {
	if version == "" || version == "(devel)" {
		return nil, errors.New("this build has no version to download")
	}
	cmd, err := goCommand(ctx, os.TempDir(), "off", "mod", "download", "-json", ModulePath+"@"+version)
	if err != nil {
		return nil, err
	}
	out, runErr := cmd.Output()
	var answer struct{ Dir, Sum, Error string }
	if json.Unmarshal(out, &answer) == nil && answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	if runErr != nil {
		return nil, fmt.Errorf("go mod download: %w", runErr)
	}
	s, err := readSource(answer.Dir)
	if err == nil {
		s.version, s.sum = version, answer.Sum
	}
	return s, err
}

func readSource(dir string) (*source, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &source{dir: dir}
	if s.goMod, s.file, err = readGoMod(dir); err != nil {
		return nil, err
	}
	if s.file.Module.Mod.Path != ModulePath {
		return nil, fmt.Errorf("%s does not hold the module %s", dir, ModulePath)
	}
	return s, nil
}

func readGoMod(dir string) ([]byte, *modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := modfile.ParseLax(path, data, nil)
	if err == nil && file.Module == nil {
		err = fmt.Errorf("%s has no module line", path)
	}
	return data, file, err
}
