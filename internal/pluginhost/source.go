package pluginhost

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"

	"github.com/loopopt/loopopt"
)

// ModulePath is the path of this module.
const ModulePath = "github.com/loopopt/loopopt"

// self describes this module as the running program was built from it.
// It has a sum only if it was downloaded, and not built in a checkout.
func self() debug.Module {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return debug.Module{}
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == ModulePath && m.Replace == nil {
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

// source is the source of this module on disk. A plugin is built against the code of the
// program that loads it, whichever version its go.mod names.
type source struct {
	dir          string
	goMod, goSum []byte
	file         *modfile.File
}

// sourceFor returns the source to build plugins against. One that lies in a checkout of this module exists only there.
func sourceFor(plugins []plugin) (*source, error) {
	for _, p := range plugins {
		if p.modulePath == ModulePath {
			return readSource(p.moduleDir)
		}
	}
	return findSource()
}

// findSource returns the folder that the program was compiled from, where Go's build cache
// is already warm. If that is gone, or -trimpath has hidden it, it unpacks the program's own copy.
func findSource() (*source, error) {
	if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) {
		if s, err := readSource(filepath.Join(filepath.Dir(file), "..", "..")); err == nil {
			return s, nil
		}
	}
	dir, err := unpack(loopopt.Source())
	if err != nil {
		return nil, fmt.Errorf("cannot unpack the source that plugins are built against: %w", err)
	}
	return readSource(dir)
}

// cacheDir returns a path in the user's cache that is named after a hash.
func cacheDir(kind string, hash []byte) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "loopopt", kind, fmt.Sprintf("%x", hash[:12])), err
}

// unpack copies files into the user's cache, unless they are there, and returns the folder.
func unpack(files fs.FS) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		hash.Write(fmt.Appendf(nil, "%s %d\n", path, len(content)))
		hash.Write(content)
		return err
	})
	if err != nil {
		return "", err
	}
	dir, err := cacheDir("source", hash.Sum(nil))
	if err != nil || isDir(dir) {
		return dir, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", err
	}
	temp, err := os.MkdirTemp(filepath.Dir(dir), "unpacking-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(temp) }() // it is gone after a rename
	if err := os.CopyFS(temp, files); err != nil {
		return "", err
	}
	if err := os.Rename(temp, dir); err != nil && !isDir(dir) { // another process may have been faster
		return "", err
	}
	return dir, nil
}

func readSource(dir string) (s *source, err error) {
	s = &source{dir: dir}
	if s.goMod, s.file, err = readGoMod(dir); err != nil {
		return nil, err
	}
	if s.file.Module.Mod.Path != ModulePath {
		return nil, fmt.Errorf("%s does not hold the module %s", dir, ModulePath)
	}
	s.goSum, err = os.ReadFile(filepath.Join(dir, "go.sum"))
	return s, err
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
