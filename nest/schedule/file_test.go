package schedule

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const cleanFile = `function f
nest i j
  fuse i j 1
  split k at first(i) + 1
  assume stride = 1
  require n + m >= 180
function "odd # name"
  skew j i
  vectorize j 8
`

func written(f *File) string {
	var text strings.Builder
	for _, section := range f.Nests {
		text.WriteString(section.String())
	}
	return text.String()
}

func TestFilesAsEditorsSaveThemReadAlike(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(cleanFile)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":       cleanFile,
		"CRLF":        strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(cleanFile, "\n", "\r"),
		"BOM":         "\ufeff" + cleanFile,
		"UTF-16":      string(wide),
		"no last end": strings.TrimSpace(cleanFile),
		"comments":    "# first\n\n" + strings.ReplaceAll(cleanFile, "\n", " \t# why\n\n"),
		"spacing":     strings.NewReplacer("  ", "\t", " = ", "=", " >= ", ">=").Replace(cleanFile),
	} {
		f, err := ParseFile("s", text)
		require.NoError(t, err, name)
		assert.Equal(t, cleanFile, written(f), name)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"tile i 4":                       `s:1: expected "function NAME" first`,
		"function f\n\nvectorise i 4":    `s:3: unknown step "vectorise"; did you mean 'vectorize'?`,
		"function f\r\ntile i":           "s:2: expected: tile LOOP NUMBER",
		"function f\ntile i four":        "s:2: expected: tile LOOP NUMBER",
		"function f\ninterchange i j k":  "s:2: expected: interchange LOOP LOOP",
		"function f\nsplit i 3":          "s:2: expected: split LOOP at POINT",
		"function f\nrequire n 64":       "s:2: expected: require SUM >= NUMBER",
		"function f\nnest a b c":         "s:2: expected: nest LOOP [LOOP]",
		"function # nothing":             "s:1: expected: function NAME",
		"function f\nfunction \"no end ": `s:2: expected: function "NAME"`,
	} {
		_, err := ParseFile("s", text)
		assert.EqualError(t, err, want)
	}
}

// What is read is written so that it reads the same.
func FuzzParseFile(f *testing.F) {
	f.Add(cleanFile)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := ParseFile("s", text)
		if err != nil {
			return
		}
		again, err := ParseFile("s", written(file))
		require.NoError(t, err)
		require.Equal(t, written(file), written(again))
	})
}
