package pluginhost

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/loopopt/loopopt/internal/safefile"
)

// workspace is the path of a go.work, and the flags that a build in it needs.
type workspace struct {
	path  string
	flags []string
}

// writeWorkspace writes a main package and a go.work that joins it to the plugins' modules, each
// with its own dependencies and replacements.
func writeWorkspace(ctx context.Context, c Command, src *source, plugins []plugin) (workspace, error) {
	goVersion := src.file.Go.Version
	var uses, imports, values strings.Builder
	vendored := map[string]vendoredModule{}
	for i, p := range plugins {
		if version.Compare("go"+p.goVersion, "go"+goVersion) > 0 {
			goVersion = p.goVersion
		}
		isFirst := slices.IndexFunc(plugins, func(q plugin) bool { return q.moduleDir == p.moduleDir }) == i
		if isFirst && p.modulePath != ModulePath {
			uses.WriteString("use " + modfile.AutoQuote(p.moduleDir) + "\n")
			findVendored(p.moduleDir, vendored)
		}
		fmt.Fprintf(&imports, "import plugin%d %q\n", i, p.importPath)
		fmt.Fprintf(&values, "plugin%d.Plugin, ", i)
	}
	replacements, overlay := useVendored(src, plugins, vendored)
	uses.WriteString(replacements)
	files := [][2]string{
		{"go.work", fmt.Sprintf("go %s\nuse .\n%sreplace %s => %s\n", goVersion, &uses, ModulePath, modfile.AutoQuote(src.dir))},
		{"go.mod", fmt.Sprintf("module %s\ngo %s\ntool %[1]s/%[3]s\nrequire %s v0.0.0\n%s",
			hostModule, src.file.Go.Version, c.Name, ModulePath, src.indirectRequirements())},
		{"go.sum", string(src.goSum)},
		{c.Name + "/main.go", fmt.Sprintf("package main\nimport command %q\n%sfunc main() { command.Main(%s) }\n",
			ModulePath+"/"+c.Package, &imports, &values)},
	}
	for _, goMod := range slices.Sorted(maps.Keys(overlay)) {
		files = append(files, [2]string{overlayName(goMod), overlay[goMod]})
	}
	key := sha256.Sum256(fmt.Append(nil, files))
	dir, err := cacheDir("plugins", key[:])
	if err != nil {
		return workspace{}, err
	}
	work := workspace{path: filepath.Join(dir, "go.work")}
	if len(overlay) > 0 {
		files = append(files, [2]string{"overlay.json", overlayIndex(dir, overlay)})
		work.flags = []string{"-overlay=" + filepath.Join(dir, "overlay.json")}
	}
	if err := os.MkdirAll(filepath.Join(dir, c.Name), 0o777); err != nil {
		return workspace{}, err
	}
	for _, file := range files {
		path := filepath.Join(dir, file[0])
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := safefile.WriteBytes(ctx, path, []byte(file[1])); err != nil {
			return workspace{}, err
		}
	}
	return work, nil
}
