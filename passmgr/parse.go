package passmgr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/pipeline"
)

// maxPasses limits a pipeline once its named pipelines are expanded.
const maxPasses = 100_000

// Parse builds a pipeline from LLVM's -passes syntax, such as
// "function(mem2reg,loop(licm),loop-unroll<O3;partial>),globaldce".
//
// Adaptors may be left out. The first pass decides the level of the list, for as long as the
// following passes are of that level or a finer one; every other pass gets the adaptors it needs.
func (r *Registry) Parse(text string, options Options) (*Pipeline, error) {
	if err := r.checkOptions(options); err != nil {
		return nil, err
	}
	items, err := (&resolver{Registry: r}).parse(text)
	if err != nil {
		return nil, err
	}
	return build(items, options)
}

// resolver looks up names, and expands named pipelines and extension points in place.
type resolver struct {
	*Registry
	expanding []string
	count     int
}

func (r *resolver) parse(text string) ([]item, error) {
	list, err := pipeline.Parse(text)
	if err != nil {
		return nil, err
	}
	return r.list(list)
}

func (r *resolver) list(list []pipeline.Element) ([]item, error) {
	var items []item
	for _, e := range list {
		if r.count++; r.count > maxPasses {
			return nil, fmt.Errorf("the pipeline is longer than the limit of %d passes", maxPasses)
		}
		more, err := r.element(e)
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	return items, nil
}

func (r *resolver) element(e pipeline.Element) ([]item, error) {
	n, params := r.names[e.Head()], ""
	if n == nil {
		n, params = r.names[e.Name], e.Params
	}
	switch {
	case n == nil && e.Children != nil:
		return nil, r.unknown(e.Name, func(n *named) bool { return n.adaptor != nil })
	case n == nil, params != "" && n.isPlain && r.hasFamily(e.Name):
		return nil, r.unknown(e.Head(), func(n *named) bool { return n.defs != nil || n.pipeline != nil })
	case n.adaptor != nil:
		return r.adaptor(e, n.adaptor)
	case e.Children != nil:
		return nil, fmt.Errorf("invalid pipeline: '%s' cannot hold other passes; parameters go in <...>", e.Name)
	case n.defs != nil:
		return []item{{defs: n.defs, params: params}}, nil
	case n.pipeline == nil:
		texts, ok := r.extensions[ExtensionPoint(params)]
		if !ok {
			return nil, fmt.Errorf("unknown extension point '%s'", params)
		}
		return r.expand(e.Head(), texts...)
	case params != "":
		return nil, fmt.Errorf("the pipeline '%s' takes no parameters, but got '%s'", e.Name, params)
	}
	return r.expand(e.Head(), n.pipeline.Passes)
}

// hasFamily reports whether there are names like print<loops> beside the name print.
func (r *resolver) hasFamily(name string) bool {
	for known := range r.names {
		if strings.HasPrefix(known, name+"<") {
			return true
		}
	}
	return false
}

func (r *resolver) adaptor(e pipeline.Element, l *level) ([]item, error) {
	if e.Children == nil {
		return nil, fmt.Errorf("invalid pipeline: '%s' needs passes, as in %s(PASS,...)", e.Name, e.Name)
	}
	params := ""
	for param := range strings.SplitSeq(e.Params, ";") {
		// LLVM's hint on when to drop analyses changes no result.
		if l == functionLevel && param == noRerun {
			params = noRerun
		} else if param != "" && (l != functionLevel || param != "eager-inv") {
			return nil, fmt.Errorf("unknown parameter '%s' of %s(...)", param, e.Name)
		}
	}
	children, err := r.list(e.Children)
	return []item{{name: e.Name, adaptor: l, children: children, params: params}}, err
}

func (r *resolver) expand(name string, texts ...string) ([]item, error) {
	if slices.Contains(r.expanding, name) {
		return nil, fmt.Errorf("'%s' contains itself", name)
	}
	r.expanding = append(r.expanding, name)
	var items []item
	for _, text := range texts {
		more, err := r.parse(text)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", name, err)
		}
		items = append(items, more...)
	}
	r.expanding = r.expanding[:len(r.expanding)-1]
	return items, nil
}
