package launcher_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

func TestTheManualsRecipeForFortran(t *testing.T) {
	llvmtools.Path(t, "flang")
	p := newProject(t, "project")
	manual, err := os.ReadFile("../docs/builds.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(manual), "\n## Fortran\n")
	_, recipe, _ := strings.Cut(section, "```sh\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	source, err := os.ReadFile("../examples/product.f90")
	require.NoError(t, err)
	p.write("product.f90", string(source))

	want := p.run("flang -O0 product.f90; ./a.out")
	assert.Equal(t, want, p.run(`opt() { loopcc --opt "$@"; }`+"\n"+recipe+"./product"))
	assert.Regexp(t, `(fmul|fmuladd).*<\d+ x float>`, p.run("llvm-dis product.bc -o -"))
}
