package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed" // for the page
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
	//go:embed page.nests.js
	nestsJS string
)

// chunkSize is the number of functions whose details are packed together. The page unpacks a
// chunk when one of them is opened, so it loads at once however large the module is.
const chunkSize = 32

// page is the data of the page. All text in it reaches the screen as text, never as markup.
type page struct {
	Module    string   `json:"module"`
	Pipeline  string   `json:"pipeline"`
	Failure   string   `json:"failure,omitempty"`
	Functions []entry  `json:"functions"`
	ChunkSize int      `json:"chunkSize"`
	Chunks    [][]byte `json:"chunks"` // each is a gzipped list of details
}

// entry is what the page knows of a function before it is opened.
type entry struct {
	Name    string     `json:"name"`
	Symbol  string     `json:"symbol,omitempty"` // if that is not the name
	Status  string     `json:"status,omitempty"` // "new", "deleted", "restored", "optnone" or "broken"
	Instrs  [2]int     `json:"instrs"`           // before and after
	Loops   [2]int     `json:"loops"`
	Passes  []string   `json:"passes"`
	Remarks int        `json:"remarks"`
	Nests   []headline `json:"nests,omitempty"`
}

type details struct {
	Position string   `json:"position,omitempty"`
	Before   shape    `json:"before"`
	After    shape    `json:"after"`
	Steps    []step   `json:"steps"`
	Nests    []*card  `json:"nests"`
	Remarks  []remark `json:"remarks"` // those that are about no nest
}

// Write writes the page for a run that ended with runErr.
func (r *Recorder) Write(w io.Writer, m *ir.Module, pipeline string, runErr error) error {
	functions := slices.Clone(r.original)
	for f := range m.Functions() {
		if h := r.historyOf(f); h != nil && h.isNew {
			functions = append(functions, f)
		}
	}
	p := page{
		Module: cmp.Or(m.SourceFilename, m.Name), Pipeline: pipeline, ChunkSize: chunkSize,
		Functions: make([]entry, len(functions)), Chunks: make([][]byte, (len(functions)+chunkSize-1)/chunkSize),
	}
	if runErr != nil {
		p.Failure = runErr.Error()
	}
	errs := make([]error, len(p.Chunks))
	parallel.Chunks(r.jobs, len(functions), chunkSize, func(_, start, end int) {
		chunk := make([]details, end-start)
		for i := start; i < end; i++ {
			p.Functions[i], chunk[i-start] = r.finish(functions[i], runErr != nil)
		}
		p.Chunks[start/chunkSize], errs[start/chunkSize] = pack(chunk)
	})
	data, err := json.Marshal(p) // it escapes '<', so no name can close the script element
	if err = errors.Join(append(errs, err)...); err != nil {
		return err
	}
	parts := strings.NewReplacer("/*STYLE*/", pageCSS, "/*SCRIPT*/", nestsJS+pageJS, "/*DATA*/", string(data))
	_, err = parts.WriteString(w, pageHTML)
	return err
}

func (r *Recorder) finish(f *ir.Function, mayBeBroken bool) (entry, details) {
	h := r.histories[f]
	s := entry{Name: readable(h.name), Passes: []string{}}
	if s.Name != h.name {
		s.Symbol = h.name
	}
	d := details{Position: h.position, Before: h.before}
	for _, step := range h.steps {
		if !slices.Contains(s.Passes, step.Pass) {
			s.Passes = append(s.Passes, step.Pass)
		}
	}
	for _, pass := range h.lumped {
		if !slices.Contains(s.Passes, pass) {
			s.Passes = append(s.Passes, pass)
		}
	}
	isBroken := mayBeBroken && !isGone(f) && verify.Function(f) != nil
	switch {
	case isBroken:
	case h.lumpedRuns > 0:
		h.addStep(f, strings.Join(h.lumped, ", "), fmt.Sprintf("%d more steps, shown as one", h.lumpedRuns))
	default:
		h.addStep(f, "other changes", "made after a pass had finished, or not reported by it")
	}
	var facts *scev.Info
	if !isBroken && !isGone(f) {
		dom := domtree.New(f)
		facts = scev.New(dom, loopinfo.New(dom))
		d.After = shapeOf(f, &h.view)
	}
	d.Nests, d.Remarks = r.explain(f, facts)
	s.Remarks = len(d.Remarks)
	for _, nest := range d.Nests {
		s.Nests, s.Remarks = append(s.Nests, nest.headline()), s.Remarks+len(nest.Remarks)
	}
	switch {
	case isBroken:
		s.Status = "broken"
	case isGone(f):
		s.Status = "deleted"
	case h.isRestored:
		s.Status = "restored"
	case h.isNew:
		s.Status = "new"
	case h.isOptNone:
		s.Status = "optnone"
	}
	d.Steps = h.steps
	if len(s.Passes) == 0 && len(h.steps) > 0 {
		s.Passes = append(s.Passes, h.steps[0].Pass)
	}
	s.Instrs, s.Loops = [2]int{h.before.Instrs, h.size}, [2]int{len(d.Before.Loops), len(d.After.Loops)}
	return s, d
}

func pack(chunk []details) ([]byte, error) {
	var b bytes.Buffer
	packer := gzip.NewWriter(&b)
	err := errors.Join(json.NewEncoder(packer).Encode(chunk), packer.Close())
	return b.Bytes(), err
}
