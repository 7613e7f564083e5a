package main

import (
	"embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

//go:embed shapes/*.shape
var shapeFiles embed.FS

// A shape is a module with many of one thing. In its text, what stands between {{ and }} is repeated for
// $i from 0 to $n-1, and $j is $i+1.
type shape struct {
	name, text string
	size       int // the smaller n
}

// prelude is what every shape may use.
const prelude = `target triple = "x86_64-unknown-linux-gnu"
declare void @use(i32)
declare i32 @get()
declare void @escape(ptr)
declare i32 @personality(...)
`

var repeated = regexp.MustCompile(`(?s)\{\{\n?(.*?)\}\}`)

// shapeNames returns the names of all shapes, in alphabetical order.
func shapeNames() (names []string) {
	files, _ := shapeFiles.ReadDir("shapes") // it is embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".shape"))
	}
	return names
}

func readShape(name string) (shape, error) {
	text, err := shapeFiles.ReadFile("shapes/" + name + ".shape")
	if err != nil {
		return shape{}, fmt.Errorf("no shape is named %q; there are %s", name, strings.Join(shapeNames(), ", "))
	}
	s := shape{name: name, text: string(text)}
	if _, err := fmt.Sscanf(s.text, "; n=%d", &s.size); err != nil {
		return shape{}, fmt.Errorf("%s.shape does not start with '; n=SIZE': %w", name, err)
	}
	return s, nil
}

func (s shape) module(n int) string {
	return prelude + repeated.ReplaceAllStringFunc(strings.ReplaceAll(s.text, "$n", strconv.Itoa(n)), func(match string) string {
		var all strings.Builder
		part := repeated.FindStringSubmatch(match)[1]
		for i := range n {
			all.WriteString(strings.ReplaceAll(strings.ReplaceAll(part, "$i", strconv.Itoa(i)), "$j", strconv.Itoa(i+1)))
		}
		return all.String()
	})
}
