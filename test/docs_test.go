package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/passmgr"
)

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"../README.md", "../CHANGELOG.md", "../docs/*.md", "../docs/passes/*.md"} {
		names, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names)
		for _, name := range names {
			content, err := os.ReadFile(name)
			require.NoError(t, err)
			pages[filepath.Clean(name)] = string(content)
		}
	}
	return pages
}

func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksOfTheManualResolve(t *testing.T) {
	pages := manual(t)
	code, localLink := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):]+)\)`)
	for name, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, name) && hasAnchor {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", name, link[1])
			}
		}
	}
}

func TestManualNamesEveryPassAndFlag(t *testing.T) {
	pages := manual(t)
	registry, err := passmgr.NewRegistry(driver.Builtins())
	require.NoError(t, err)
	index := pages[filepath.FromSlash("../docs/passes/README.md")]
	for _, entry := range registry.Entries() {
		assert.True(t, strings.Contains(index, "`"+entry.Name+"`"), "the table of passes lacks %s", entry.Name)
	}

	var all strings.Builder
	for _, page := range pages {
		all.WriteString(page)
	}
	flags := regexp.MustCompile(`(?m)^  (-[-\w]+)`).FindAllStringSubmatch(optOutput(t, "-help"), -1)
	require.NotEmpty(t, flags)
	for _, flag := range flags {
		assert.True(t, regexp.MustCompile(`[^-\w]`+flag[1]+`[^-\w]`).MatchString(all.String()), "no page names %s", flag[1])
	}
}
