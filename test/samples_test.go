package test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A sample that is no whole file may use these names, and the packages by their names. Others, or other types,
// are declared on the line before it, as in <!-- given: c *passmgr.Context; x, y ir.Value -->.
const conventional = `c *looppass.Context; ctx context.Context; m *ir.Module; f *ir.Function; l, loop *loopinfo.Loop;
	b, header, preheader, latch, exit *ir.Block; in, at, load, store, call, phi *ir.Instr; v, x, y ir.Value;
	dom *domtree.Tree; loops *loopinfo.Info; s *scev.Info; edit cfgedit.Editor`

var standardPackages = []string{"context", "errors", "fmt", "io", "log", "maps", "os", "slices", "strings", "testing"}

// library is the public packages, compiled.
type library struct {
	types.Importer
	files  *token.FileSet
	byName map[string]string // their import paths
}

func loadLibrary(t *testing.T) *library {
	args := append([]string{"list", "-export", "-deps", "-f={{.ImportPath}} {{.Name}} {{.Export}}", "../driver", "../lit", "../reduce/bugpoint"},
		standardPackages...)
	for pkg := range moduleImports(t) {
		if !regexp.MustCompile(`^(cmd|examples|test)\b|internal/`).MatchString(pkg) {
			args = append(args, "../"+pkg)
		}
	}
	listing, err := exec.Command("go", args...).Output()
	require.NoError(t, err)
	lib, exports := &library{files: token.NewFileSet(), byName: map[string]string{}}, map[string]string{}
	for line := range strings.Lines(string(listing)) {
		words := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 3)
		exports[words[0]] = words[2]
		isOurs := strings.HasPrefix(words[0], modulePrefix) && !strings.Contains(words[0], "/internal/")
		if isOurs || slices.Contains(standardPackages, words[0]) {
			lib.byName[words[1]] = words[0]
		}
	}
	lib.Importer = importer.ForCompiler(lib.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return lib
}

// complete makes a file of a sample of declarations or statements. Its lines keep their places in the page.
func (lib *library) complete(code, given, place string) string {
	code = regexp.MustCompile(`(?m)^\s*?\.\.\.$|\{ \.\.\. \}`).ReplaceAllStringFunc(code, func(gap string) string {
		return strings.Replace(gap, "...", "", 1)
	})
	code = "\n//line " + place + "\n" + code
	if regexp.MustCompile(`(?m)^package `).MatchString(code) {
		return code
	}
	head := "package sample\n"
	for _, name := range slices.Sorted(maps.Keys(lib.byName)) {
		head += fmt.Sprintf("import %q\n", lib.byName[name])
	}
	if regexp.MustCompile(`(?m)^(func \w|type |var [A-Z])`).MatchString(code) {
		return head + "var (" + given + ")\n" + code
	}
	return head + "func _() { var (" + conventional + "); { var (" + given + "); {" + code + "}}}"
}

// faults returns what the compiler says against a file, but for what is natural in a fragment.
func (lib *library) faults(source string) (found []string) {
	file, err := parser.ParseFile(lib.files, "sample.go", source, 0)
	if err != nil {
		return []string{err.Error()}
	}
	natural := regexp.MustCompile(`and not used|too many return values|(break|continue) is not in a loop|could not import example.com/`)
	config := types.Config{Importer: lib, Error: func(err error) {
		if !natural.MatchString(err.Error()) {
			found = append(found, err.Error())
		}
	}}
	_, _ = config.Check("sample", lib.files, []*ast.File{file}, nil) // the errors are in found
	return found
}

func TestGoInTheManual(t *testing.T) {
	lib, pages := loadLibrary(t), manual(t)
	require.Len(t, lib.faults(lib.complete("scev.Analysis.Get(c, l)", "", "x:1")), 1)

	t.Run("samples compile", func(t *testing.T) {
		block := regexp.MustCompile("(?s)(?:<!-- given: ([^\n]*) -->\n)?```go\n(.*?)```")
		for name, page := range pages {
			for _, at := range block.FindAllStringSubmatchIndex(page, -1) {
				given := page[max(at[2], 0):max(at[3], 0)]
				place := fmt.Sprintf("%s:%d", name, 1+strings.Count(page[:at[4]], "\n"))
				for _, fault := range lib.faults(lib.complete(page[at[4]:at[5]], given, place)) {
					t.Error(fault)
				}
			}
		}
	})

	t.Run("names exist", func(t *testing.T) {
		qualified := regexp.MustCompile("`[*&]?([a-z]\\w*)\\.([A-Z]\\w*)")
		for name, page := range pages {
			for _, found := range qualified.FindAllStringSubmatch(page, -1) {
				if importPath := lib.byName[found[1]]; importPath != "" && path.Base(name) != "CHANGELOG.md" {
					pkg, err := lib.Import(importPath)
					require.NoError(t, err)
					assert.NotNil(t, pkg.Scope().Lookup(found[2]), "%s names %s.%s", name, found[1], found[2])
				}
			}
		}
	})
}
