package pluginhost

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A workspace ignores the vendor folders of its modules. So each vendored module is replaced by its folder
// there, and an overlay supplies the go.mod that vendoring leaves out.

type vendoredModule struct{ dir, goVersion string }

// findVendored adds the modules in a module's vendor folder, if it has one, to found.
func findVendored(moduleDir string, found map[string]vendoredModule) {
	list, _ := os.ReadFile(filepath.Join(moduleDir, "vendor", "modules.txt")) // most modules have none
	path := ""
	for line := range strings.Lines(string(list)) {
		switch words := strings.Fields(line); {
		case len(words) >= 3 && words[0] == "#":
			path = words[1]
			if _, known := found[path]; !known {
				found[path] = vendoredModule{filepath.Join(moduleDir, "vendor", path), "1.16"}
			}
		case len(words) >= 3 && words[0] == "##" && words[len(words)-2] == "go" && path != "":
			found[path] = vendoredModule{found[path].dir, words[len(words)-1]}
		}
	}
}

// useVendored returns the lines for go.work, and the content of each missing go.mod by its path.
// It passes over the modules that the command itself is built from: their vendored copies may be incomplete.
func useVendored(src *source, plugins []plugin, vendored map[string]vendoredModule) (string, map[string]string) {
	delete(vendored, ModulePath)
	for _, required := range src.file.Require {
		delete(vendored, required.Mod.Path)
	}
	for _, p := range plugins {
		delete(vendored, p.modulePath)
	}
	var lines strings.Builder
	overlay := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(vendored)) {
		m := vendored[path]
		fmt.Fprintf(&lines, "replace %s => %s\n", modfile.AutoQuote(path), modfile.AutoQuote(m.dir))
		overlay[filepath.Join(m.dir, "go.mod")] = fmt.Sprintf("module %s\ngo %s\n", modfile.AutoQuote(path), m.goVersion)
	}
	return lines.String(), overlay
}

// overlayName returns the name, in the workspace, of the file that stands for a go.mod.
func overlayName(goMod string) string { return fmt.Sprintf("%.8x.mod", sha256.Sum256([]byte(goMod))) }

// overlayIndex returns the file that the go command's -overlay takes.
func overlayIndex(dir string, overlay map[string]string) string {
	index := struct{ Replace map[string]string }{map[string]string{}}
	for goMod := range overlay {
		index.Replace[goMod] = filepath.Join(dir, overlayName(goMod))
	}
	text, _ := json.Marshal(index) // it holds only strings
	return string(text)
}
