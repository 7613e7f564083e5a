package driver_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// awkward is a name with a meaning in HTML, YAML, DOT and paths.
const awkward = `</script><img src=x>: "a\l" &amp; #{b} 'c' ../d`

var remarker = looppass.Pass{Name: "remarker", Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
	site := l.Site()
	c.Passed(site, "Seen", "saw {Function} at depth {Depth}", l.Func(), l.Depth())
	c.Missed(site, "Lazy", "did nothing")
	c.Warn(site, "Ignored", "ignored a pragma")
	c.Count("loops seen", 1)
	return passmgr.Unchanged(), nil
}}

func awkwardSandbox(t *testing.T) sandbox {
	s := newSandbox(t, remarker)
	s.write("in.ll", strings.Replace(input, "@count", `@"`+strings.NewReplacer(`"`, `\22`, `\`, `\\`).Replace(awkward)+`"`, 1))
	return s
}

func TestRemarksAndStatistics(t *testing.T) {
	_, shown := newSandbox(t, remarker).opt(0, "-disable-output", "-passes=remarker,remarker", "-pass-remarks=mark", "-pass-remarks-missed=other", "-stats")
	require.True(t, strings.HasPrefix(shown, "remark: <unknown>:0:0: saw count at depth 1\nwarning: <unknown>:0:0: ignored a pragma\n"), shown)
	require.Contains(t, shown, "\n2 remarker - loops seen\n")
}

func TestRemarksFile(t *testing.T) {
	s := awkwardSandbox(t)
	s.opt(0, "-disable-output", "-passes=remarker", "-pass-remarks-output=r.yaml", "in.ll")
	require.Equal(t, []string{"--- !Passed", "--- !Missed", "--- !Failure"}, regexp.MustCompile(`(?m)^--- .*`).FindAllString(s.read("r.yaml"), -1))
	var first struct {
		Function string              `yaml:"Function"`
		Args     []map[string]string `yaml:"Args"`
	}
	require.NoError(t, yaml.Unmarshal([]byte(s.read("r.yaml")), &first))
	require.Equal(t, awkward, first.Function)
	require.Equal(t, []map[string]string{{"String": "saw "}, {"Function": awkward}, {"String": " at depth "}, {"Depth": "1"}}, first.Args)

	t.Run("llvm-remarkutil", func(t *testing.T) {
		out, err := exec.Command(llvmtools.Path(t, "llvm-remarkutil"), "count", "--parser=yaml", "--group-by=total", filepath.Join(s.dir, "r.yaml")).CombinedOutput()
		require.NoError(t, err, string(out))
		require.Contains(t, string(out), "Total,3")
	})
}

func TestDotFiles(t *testing.T) {
	s := awkwardSandbox(t)
	_, log := s.opt(0, "-disable-output", "-passes=dot-cfg,dot-dom-only,dot-callgraph", "in.ll")
	var names []string
	for _, match := range regexp.MustCompile(`Writing '(.*)'\.\.\.`).FindAllStringSubmatch(log, -1) {
		names = append(names, match[1])
	}
	require.Len(t, names, 5)
	require.Equal(t, []string{".first.dot", "domonly.first.dot", "in.ll.callgraph.dot"}, []string{names[0], names[1], names[4]})
	require.Regexp(t, `subgraph cluster_0 \{\n  label="loop %loop, depth 1".*\n  b1 \[label="%loop:\\l  %i = phi`, s.read(names[2]))
	require.Contains(t, s.read(names[3]), "b1 -> b2;")

	t.Run("graphviz", func(t *testing.T) {
		if _, err := exec.LookPath("dot"); err != nil {
			t.Skip("Graphviz is not installed")
		}
		for _, name := range names[2:] {
			svg, err := exec.Command("dot", "-Tsvg", filepath.Join(s.dir, name)).CombinedOutput()
			require.NoError(t, err, string(svg))
			require.Contains(t, string(svg), `&lt;/script&gt;&lt;img src=x&gt;: &quot;a\l&quot; &amp;amp; #{b}`)
		}
	})
}

func TestReport(t *testing.T) {
	s := awkwardSandbox(t)
	s.opt(0, "-disable-output", "-passes=remarker", "-report=r.html", "-j=4", "in.ll")
	html := s.read("r.html")
	require.Equal(t, 2, strings.Count(html, "</script>"))
	s.opt(0, "-disable-output", "-passes=remarker", "-report=r.html", "-j=1", "in.ll")
	require.Equal(t, html, s.read("r.html"))

	var page struct {
		Functions []struct {
			Name    string
			Passes  []string
			Instrs  [2]int
			Remarks int
		}
		Chunks [][]byte
	}
	require.NoError(t, json.Unmarshal([]byte(regexp.MustCompile(`"application/json">(.*)</script>`).FindStringSubmatch(html)[1]), &page))
	require.Empty(t, page.Functions[0].Passes)
	changed := page.Functions[1]
	require.Equal(t, []any{awkward, []string{"lcssa"}, [2]int{6, 7}, 3}, []any{changed.Name, changed.Passes, changed.Instrs, changed.Remarks})

	unpacker, err := gzip.NewReader(bytes.NewReader(page.Chunks[0]))
	require.NoError(t, err)
	details, err := io.ReadAll(unpacker)
	require.NoError(t, err)
	require.Contains(t, string(details), `\n+  %next.lcssa = phi`)
	require.Contains(t, string(details), `{"header":"%loop","depth":1,"blocks":1,"instrs":4,"exits":1}`)
}
