package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// mostLines is how many lines of a nest's source are shown.
const mostLines = 60

// excerpt is a run of source lines.
type excerpt struct {
	File  string   `json:"file,omitempty"`
	First int      `json:"first,omitempty"`
	Lines []string `json:"lines,omitempty"`
	More  int      `json:"more,omitempty"`

	// frame is the function, as inlined, that the lines belong to.
	frame frame
}

// A frame is one function in a stack of inlined calls.
type frame struct{ subprogram, inlinedAt *ir.Metadata }

func frameOf(loc *ir.Metadata) frame { return frame{loc.Subprogram(), loc.InlinedAt()} }

// locIn returns the position that a location has in a frame: its own, or that of the call it was inlined at.
func locIn(loc *ir.Metadata, f frame) *ir.Metadata {
	for ; loc != nil; loc = loc.InlinedAt() {
		if frameOf(loc) == f {
			return loc
		}
	}
	return nil
}

// sources reads each file once.
type sources struct {
	// dir is where relative paths start.
	dir   string
	mu    sync.Mutex
	files map[string][]string
}

func (s *sources) linesAt(loc *ir.Metadata) []string {
	path := loc.Filename()
	for _, dir := range []string{loc.Scope().Field("file").Field("directory").Text(), s.dir} {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, known := s.files[path]
	if info, err := os.Stat(path); !known && err == nil && info.Mode().IsRegular() {
		data, _ := os.ReadFile(path) // without it the page shows positions alone
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		lines = strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
		s.files[path] = lines
	}
	return lines
}

// excerptOf returns the lines of some positions, in the innermost function that holds them all and whose source is at hand.
func (s *sources) excerptOf(locs []*ir.Metadata) excerpt {
	if len(locs) == 0 {
		return excerpt{}
	}
	anchor := locs[0]
	for ; anchor.InlinedAt() != nil; anchor = anchor.InlinedAt() {
		holdsAll := !slices.ContainsFunc(locs, func(loc *ir.Metadata) bool { return locIn(loc, frameOf(anchor)) == nil })
		if holdsAll && s.linesAt(anchor) != nil {
			break
		}
	}
	e := excerpt{File: anchor.Filename(), First: anchor.Line(), frame: frameOf(anchor)}
	last := e.First
	for _, loc := range locs {
		loc = locIn(loc, e.frame)
		if loc != nil && loc.Line() > 0 && loc.Filename() == e.File {
			e.First, last = min(e.First, loc.Line()), max(last, loc.Line())
		}
	}
	if lines := s.linesAt(anchor); 0 < e.First && last <= len(lines) {
		shown := min(last, e.First+mostLines-1)
		e.Lines, e.More = lines[e.First-1:shown], last-shown
	}
	return e
}

// lineOf returns the line of the excerpt's file that a location belongs to, or 0.
func (e excerpt) lineOf(loc *ir.Metadata) int {
	loc = locIn(loc, e.frame)
	if loc != nil {
		return loc.Line()
	}
	return 0
}

func position(p passmgr.Position) string {
	if p.File == "" {
		return ""
	}
	return strings.TrimSuffix(p.String(), ":0")
}
