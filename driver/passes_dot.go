package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/driver/internal/dot"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// dotPasses returns the passes that write Graphviz files, with relative paths starting in dir.
func dotPasses(dir string) []passmgr.Pass {
	write := func(c *passmgr.Context, name, graph string) (passmgr.Preserved, error) {
		if _, err := fmt.Fprintf(c.Out(), "Writing '%s'...\n", name); err != nil {
			return passmgr.Unchanged(), err
		}
		path := within(dir, name)
		if safefile.Same(path, within(dir, c.Module().Name)) {
			return passmgr.Unchanged(), fmt.Errorf("the graph would overwrite the input, %s", name)
		}
		return passmgr.Unchanged(), safefile.WriteBytes(context.Background(), path, []byte(graph))
	}
	perFunction := func(name, doc, defaultPrefix string, draw func(*passmgr.Context, *ir.Function) string) passmgr.Pass {
		return passmgr.FunctionPass{Name: name, Doc: doc, Required: true, Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
			only := s.Options.Text("cfg-func-name", "", "draw only the functions whose name contains this")
			prefix := defaultPrefix
			if prefix == "" {
				prefix = s.Options.Text("cfg-dot-filename-prefix", "", "start the names of dot-cfg's files with this")
			}
			return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
				if !strings.Contains(f.Name(), only) {
					return passmgr.Unchanged(), nil
				}
				graph := draw(c, f)
				return write(c, prefix+"."+fileName(f.Name(), graph)+".dot", graph)
			}
		}}
	}
	cfg := func(withInstrs bool) func(*passmgr.Context, *ir.Function) string {
		return func(c *passmgr.Context, f *ir.Function) string {
			return dot.CFG(loopinfo.Analysis.Get(c, f), withInstrs)
		}
	}
	dom := func(withInstrs bool) func(*passmgr.Context, *ir.Function) string {
		return func(c *passmgr.Context, f *ir.Function) string {
			return dot.Dominators(domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f), withInstrs)
		}
	}
	return []passmgr.Pass{
		perFunction("dot-cfg", "draw the control flow in .FUNCTION.dot, with loops as clusters", "", cfg(true)),
		perFunction("dot-cfg-only", "as dot-cfg, without the instructions", "", cfg(false)),
		perFunction("dot-dom", "draw the dominator tree in dom.FUNCTION.dot, with loops as clusters", "dom", dom(true)),
		perFunction("dot-dom-only", "as dot-dom, in domonly.FUNCTION.dot, without the instructions", "domonly", dom(false)),
		passmgr.ModulePass{
			Name: "dot-callgraph", Doc: "draw the call graph in INPUT.callgraph.dot, with recursion as clusters", Required: true,
			Setup: func(s *passmgr.Setup) passmgr.ModuleFunc {
				prefix := s.Options.Text("callgraph-dot-filename-prefix", "", "start the name of dot-callgraph's file with this")
				return func(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
					name := cmp.Or(prefix, fileName(strings.Trim(filepath.Base(m.Name), "<>"), ""))
					return write(c, name+".callgraph.dot", dot.Calls(callgraph.Analysis.Get(c, m), m.Name))
				}
			},
		},
	}
}

// fileName makes a function's name fit for any file system. If it has to change it, a hash keeps
// it apart from others; for an unnamed function, that is of the content.
func fileName(name, content string) string {
	const longest = 200
	safe := strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	switch {
	case name == "":
		name = content
	case safe == name && len(name) <= longest:
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s-%x", longest, safe, sum[:4])
}
