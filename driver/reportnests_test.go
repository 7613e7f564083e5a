package driver_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// nestSource is saved as an editor on Windows would save it.
var nestSource = "\uFEFF" + strings.ReplaceAll(`void note(int);
static float cell(const float *a, int n, int i, int j) { return a[i * n + j]; }
void product(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0; // <b>not bold</b>
      for (int k = 0; k < n; k++) sum += cell(a, n, i, k) * cell(b, n, k, j);
      c[i * n + j] = sum;
    }
}
void scatter(long n, float (*grid)[100], const int *row) {
  for (long x = 0; x < n; x++) {
    note(0);
    grid[row[x]][0] = grid[x][3];
  }
}
`, "\n", "\r\n")

// reportOnNests writes r.html for nestSource.
func reportOnNests(t *testing.T, passes string) sandbox {
	s := newSandbox(t)
	s.write("nests.cpp", nestSource)
	clang := exec.CommandContext(t.Context(), llvmtools.Path(t, "clang"),
		"--target=x86_64-linux-gnu", "-march=x86-64-v3", "-O3", "-g", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "nests.cpp")
	clang.Dir = s.dir
	said, err := clang.CombinedOutput()
	require.NoError(t, err, "%s", said)
	s.opt(0, "-disable-output", "-passes="+passes, "-report=r.html", "nests.bc")
	return s
}

func TestReportOpensOnTheLoops(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	url := "file://" + filepath.ToSlash(filepath.Join(reportOnNests(t, "default<O3>").dir, "r.html"))
	overview := render(t, url)
	assert.Regexp(t, `href="#0/0"[^>]*>product\(int, float const\*, float const\*, float\*\)</a>.*nests.cpp:4`, overview)
	assert.Contains(t, overview, "Show 1 deleted function")
	assert.NotContains(t, overview, "cell(")
	assert.Regexp(t, `1 of 2 scheduled.*expected [\d.]+ times as fast.*scatter.*loop x is left as it is: a call of note `, overview)

	product := render(t, url+"#0/0")
	assert.Contains(t, product, "float sum = 0; // &lt;b&gt;not bold&lt;/b&gt;\n")
	assert.NotContains(t, product, "void product")
	assert.Regexp(t, `(?s)<code class="far">n</code>.*the assignment to sum at nests.cpp:7.*>Before<.*>After<.*, vectorize 8.*do not overlap`, product)
	assert.NotContains(t, product, "Obstacles", "those of the fallback are not the nest's")
	assert.Regexp(t, `(?s)>Obstacles<.*is left as it is.*>Loops<.*irregular`, render(t, url+"#2/0"))
}

// reported is what the page holds of a function.
type reported struct {
	Nests []struct {
		Loops    []struct{ Trips string }
		Accesses []struct{ Strides []string }
		Remarks  []struct{ Message string }
	}
	Remarks []struct{ Message string }
}

func (s sandbox) reported(t *testing.T) (functions []reported) {
	_, data, _ := strings.Cut(s.read("r.html"), `type="application/json">`)
	var page struct{ Chunks [][]byte }
	require.NoError(t, json.NewDecoder(strings.NewReader(data)).Decode(&page))
	chunk, err := gzip.NewReader(bytes.NewReader(page.Chunks[0]))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(chunk).Decode(&functions))
	return functions
}

func TestReportTellsOfLoopsThatAreLeftToLLVM(t *testing.T) {
	scatter := reportOnNests(t, "ahead<O3>").reported(t)[2]
	require.Len(t, scatter.Nests, 1)
	assert.Equal(t, []struct{ Message string }{{"loop x holds no other, and is left to LLVM's passes"}}, scatter.Nests[0].Remarks)
}

func TestReportDescribesLoopsWithoutTheNestOptimiser(t *testing.T) {
	scatter := reportOnNests(t, "function(sroa,simplifycfg)").reported(t)[2]
	require.Len(t, scatter.Nests, 1)
	assert.Equal(t, "max(0, n)", scatter.Nests[0].Loops[0].Trips)
	var strides []string
	for _, access := range scatter.Nests[0].Accesses {
		strides = append(strides, access.Strides...)
	}
	assert.Equal(t, []string{"100", "1", "irregular"}, strides)
}

func TestReportDropsMissedRemarksThatBecameUntrue(t *testing.T) {
	remarking := func(name string, remark func(*passmgr.Context, *ir.Instr)) passmgr.Pass {
		return passmgr.FunctionPass{Name: name, RemarkName: "fussy", Doc: name,
			Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
				for in := range f.Instrs() {
					remark(c, in)
				}
				return passmgr.Unchanged(), nil
			}}
	}
	s := newSandbox(t,
		remarking("refuse", func(c *passmgr.Context, in *ir.Instr) {
			if in.Name() != "" {
				c.Missed(passmgr.At(in), "Refused", "refused {Name}", in)
			}
		}),
		remarking("relent", func(c *passmgr.Context, in *ir.Instr) {
			if in.Name() == "later" {
				c.Passed(passmgr.At(in), "Done", "did {Name}", in)
			}
		}))
	s.write("in.ll", `define i32 @f(i32 %x) {
  %dead = add i32 %x, 1
  %later = add i32 %x, 2
  %never = add i32 %later, 3
  ret i32 %never
}`)
	s.opt(0, "-disable-output", "-passes=refuse,dce,relent", "-report=r.html", "in.ll")
	assert.Equal(t, []struct{ Message string }{{"refused never"}, {"did later"}}, s.reported(t)[0].Remarks)
}
