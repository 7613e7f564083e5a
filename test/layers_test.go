package test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const modulePrefix = "github.com/loopopt/loopopt/"

// layers lists path prefixes from the bottom up. A package imports from its own layer and those
// before it, and the longest matching prefix decides its layer.
var layers = [][]string{
	{"filecheck"},
	{"ir"},
	{"ir/text", "ir/bitcode", "ir/verify", "ir/match"},
	{"target"},
	{"passmgr"},
	{"analysis"},
	{"utils", "interp"},
	{"passmgr/looppass", "passmgr/sccpass"},
	{"nest"},
	{"transforms"},
	{"reduce"},
	{"driver"},
	{"reduce/bugpoint", "launcher"},
	{"lit"},
	{"cmd"},
	{"test", "examples", "docs"},
}

func layerOf(pkg string) (layer int, ok bool) {
	longest := 0
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if len(prefix) > longest && strings.HasPrefix(pkg+"/", prefix+"/") {
				layer, longest = i, len(prefix)
			}
		}
	}
	return layer, longest > 0
}

// moduleImports maps each package to those of this module that its non-test files import.
func moduleImports(t *testing.T) map[string]map[string]bool {
	imports := map[string]map[string]bool{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(name)
		if imports[pkg] == nil {
			imports[pkg] = map[string]bool{}
		}
		for _, spec := range file.Imports {
			if imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePrefix); ok {
				imports[pkg][imported] = true
			}
		}
		return nil
	})
	require.NoError(t, err)
	return imports
}

// Packages under internal/ have no layer of their own: what they import counts against their users.
func TestImportsFollowTheLayers(t *testing.T) {
	imports := moduleImports(t)
	require.Contains(t, imports, "filecheck")
	for pkg := range imports {
		if pkg == "." || strings.HasPrefix(pkg, "internal/") {
			continue
		}
		own, ok := layerOf(pkg)
		if !ok {
			t.Errorf("%s is in no layer: add it to the list", pkg)
			continue
		}
		seen := map[string]bool{}
		for queue := []string{pkg}; len(queue) > 0; queue = queue[1:] {
			for imported := range imports[queue[0]] {
				if layer, ok := layerOf(imported); !ok && !seen[imported] {
					seen[imported], queue = true, append(queue, imported)
				} else if layer > own {
					t.Errorf("%s depends on %s, which is in a higher layer (imported by %s)", pkg, imported, queue[0])
				}
			}
		}
	}
}
