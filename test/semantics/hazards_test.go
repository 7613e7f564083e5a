package semantics

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/filecheck"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

// eagerOptions make the transforms act where they would see no gain.
var eagerOptions = passmgr.Options{
	"unroll-runtime":                      "true",
	"unroll-runtime-multi-exit":           "true",
	"unroll-allow-partial":                "true",
	"enable-nontrivial-unswitch":          "true",
	"inline-threshold":                    "1000",
	"skip-partial-inlining-cost-analysis": "true",
	"force-specialization":                "true",
}

// hazards returns the modules of testdata/hazards by name. Each starts at a line ";--- name".
func hazards(t *testing.T) (modules []filecheck.File) {
	paths, err := filepath.Glob(filepath.Join("testdata", "hazards", "*.txt"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, section := range strings.Split(string(data), "\n;--- ")[1:] {
			name, source, _ := strings.Cut(section, "\n")
			modules = append(modules, filecheck.File{Name: strings.TrimSpace(name), Text: source})
		}
	}
	return modules
}

// A hazard is what interpreting cannot show, such as another thread or a sanitizer. Its CHECK lines hold of
// the input, and must hold after any pass.
func TestNoTransformWalksIntoAHazard(t *testing.T) {
	passes, err := registry()
	require.NoError(t, err)
	lists := []string{"no-op-module", "default<O1>", "default<Oz>", "ahead<O3>"}
	for _, transform := range transforms() {
		lists = append(lists, transform.Name)
	}
	modules := hazards(t)
	for _, list := range lists {
		t.Run(list, func(t *testing.T) {
			for _, options := range []passmgr.Options{nil, eagerOptions} {
				pipeline, err := passes.Parse(list, options)
				require.NoError(t, err)
				for _, hazard := range modules {
					m, err := parse(hazard.Text)
					require.NoError(t, err, hazard.Name)
					if assert.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1, VerifyEach: true}), hazard.Name) {
						output := filecheck.File{Name: "output", Text: text.String(m)}
						assert.NoError(t, filecheck.Check(hazard, output, filecheck.Options{}), "options %v", options)
					}
				}
			}
		})
	}
}
