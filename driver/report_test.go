package driver_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// render returns the page's document once its scripts have run.
func render(t *testing.T, url string) string {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		llvmtools.Unavailable(t, err)
	}
	profile, err := os.MkdirTemp("", "chromium")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) }) // the browser's helpers may still be writing there
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--virtual-time-budget=20000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	const attempts = 10 // virtual time can run out while the page waits for its details to be unpacked
	var shown string
	for attempt := 0; attempt < attempts && !strings.Contains(shown, "<h1>"); attempt++ {
		document, err := exec.CommandContext(t.Context(), chromium, append(args, url)...).Output()
		require.NoError(t, err)
		_, body, _ := strings.Cut(string(document), "<body")
		shown, _, _ = strings.Cut(body, "<script")
	}
	return shown
}

func TestReportInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	const functions, markup = 3000, `</script><img src=x>`
	_, loop, _ := strings.Cut(strings.Replace(input, "%next, %n", "%next, 4", 1), "@count")
	var module strings.Builder
	module.WriteString(`define i32 @"` + markup + `"` + loop)
	for i := 1; i < functions; i++ {
		fmt.Fprintf(&module, "define i32 @f%d%s", i, loop)
	}
	s := newSandbox(t)
	s.write("many.ll", module.String())
	s.opt(0, "-disable-output", "-passes=loop-unroll-full", "-report=r.html", "many.ll")
	url := "file://" + filepath.ToSlash(filepath.Join(s.dir, "r.html"))

	overview := render(t, url)
	require.Contains(t, overview, "3,000")
	require.Less(t, strings.Count(overview, "<a "), functions/2, "the list is shown a part at a time")

	function := render(t, url+"#0")
	require.Contains(t, function, "<h1>&lt;/script&gt;&lt;img src=x&gt;</h1>")
	require.NotContains(t, function, "<img")
	require.Contains(t, function, "completely unrolled loop with 4 iterations")
	require.Contains(t, function, "%next = add i32 %i, 1")
}
