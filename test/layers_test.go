package test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePrefix = "github.com/loopopt/loopopt/"

// layers is the first table of docs/architecture.md: for each row, from the bottom up, its packages.
// A name that ends in /... stands for the packages beneath it too.
type layers [][]string

// tableColumn returns the names in the first column of the table with the given heading there.
func tableColumn(t *testing.T, heading string) (rows [][]string) {
	_, table, found := strings.Cut(manual(t)[filepath.FromSlash("../docs/architecture.md")], "\n| "+heading+" |")
	require.True(t, found, heading)
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range strings.Split(table, "\n")[2:] {
		cell := strings.Split(row, "|")[1]
		rows = append(rows, strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(cell)))
	}
	return rows
}

func covers(name, pkg string) bool {
	tree, isTree := strings.CutSuffix(name, "/...")
	return name == pkg || isTree && strings.HasPrefix(pkg+"/", tree+"/")
}

// of returns the row of a package, or of the one that owns it.
func (l layers) of(pkg string) (layer int, ok bool) {
	owner, _, _ := strings.Cut(pkg, "/internal/")
	layer = slices.IndexFunc(l, func(row []string) bool {
		return slices.ContainsFunc(row, func(name string) bool { return covers(name, owner) })
	})
	return layer, layer >= 0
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
	imports, rows := moduleImports(t), layers(tableColumn(t, "packages"))
	require.Contains(t, imports, "filecheck")
	for pkg := range imports {
		if pkg == "." || strings.HasPrefix(pkg, "internal/") {
			continue
		}
		own, ok := rows.of(pkg)
		if !ok {
			t.Errorf("%s is in no layer: add it to docs/architecture.md", pkg)
			continue
		}
		seen := map[string]bool{}
		for queue := []string{pkg}; len(queue) > 0; queue = queue[1:] {
			for imported := range imports[queue[0]] {
				if layer, ok := rows.of(imported); !ok && !seen[imported] {
					seen[imported], queue = true, append(queue, imported)
				} else if layer > own {
					t.Errorf("%s depends on %s, which is in a higher layer (imported by %s)", pkg, imported, queue[0])
				}
			}
		}
	}
}

func TestArchitectureNamesWhatThereIs(t *testing.T) {
	packages := slices.Collect(maps.Keys(moduleImports(t)))
	shared := slices.Concat(tableColumn(t, "shared")...)
	for _, name := range append(slices.Concat(tableColumn(t, "packages")...), shared...) {
		exists := slices.ContainsFunc(packages, func(pkg string) bool { return covers(name, pkg) })
		assert.True(t, exists, "docs/architecture.md names %s, which is no package", name)
	}
	for _, pkg := range packages {
		isNamed := slices.ContainsFunc(shared, func(name string) bool { return covers(name, pkg) })
		assert.True(t, isNamed || !strings.HasPrefix(pkg, "internal/"), "docs/architecture.md lacks %s", pkg)
	}
}

// What a built-in pass can do, a user's can.
func TestPassesUseThePublicAPI(t *testing.T) {
	for pkg, imports := range moduleImports(t) {
		for imported := range imports {
			owner, _, isInternal := strings.Cut("/"+imported, "/internal/")
			isOwn := strings.HasPrefix(owner, "/transforms/") && covers(owner[1:]+"/...", pkg)
			assert.False(t, strings.HasPrefix(pkg, "transforms/") && isInternal && !isOwn, "%s imports %s", pkg, imported)
		}
	}
}
