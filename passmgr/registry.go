package passmgr

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/pipeline"
	"github.com/loopopt/loopopt/internal/suggest"
	"github.com/loopopt/loopopt/ir"
)

// Registry knows the passes, analyses and pipelines of a set of plugins by name.
// It never changes, and is safe for concurrent use.
type Registry struct {
	names      map[string]*named
	entries    []Entry
	options    map[string]option
	extensions map[ExtensionPoint][]string
}

// named is what a name stands for: passes of different levels, a pipeline or an adaptor.
type named struct {
	plugin   string
	defs     []*Definition
	pipeline *NamedPipeline
	adaptor  *level
	isPlain  bool // it takes no parameters
}

type option struct {
	Setting
	pass string
}

// Entry describes a pass, an analysis or a named pipeline.
type Entry struct {
	Kind    string // "pass", "analysis" or "pipeline"
	Level   string // "module", "cgscc", "function" or "loop"; empty for a pipeline
	Plugin  string
	Name    string
	Aliases []string
	Doc     string
	Params  []Setting
	Options []Setting
}

// extensionMark is the name of an extension point's placeholder in a named pipeline.
const extensionMark = "extension"

// NewRegistry collects the plugins. A name that two of them define is an error.
func NewRegistry(plugins ...Plugin) (*Registry, error) {
	r := &Registry{names: make(map[string]*named, 128), options: map[string]option{}, extensions: map[ExtensionPoint][]string{}}
	for _, l := range []*level{moduleLevel, functionLevel} {
		r.names[l.name] = &named{plugin: "passmgr", adaptor: l}
	}
	r.names[extensionMark] = &named{plugin: "passmgr"}
	for _, point := range []ExtensionPoint{
		PipelineStart, Peephole, CGSCCOptimizerLate, LateLoopOptimizations, VectorizerStart, LoopOptimizerEnd,
		ScalarOptimizerLate, OptimizerLast,
	} {
		r.extensions[point] = nil
	}
	builtIn := Plugin{Name: "passmgr", Passes: []Pass{invalidateAll[*ir.Module](moduleLevel), invalidateAll[*ir.Function](functionLevel)}}
	for _, p := range append([]Plugin{builtIn}, plugins...) {
		p.Name = cmp.Or(p.Name, "unnamed")
		if err := r.add(p); err != nil {
			return nil, fmt.Errorf("plugin '%s': %w", p.Name, err)
		}
	}
	return r, nil
}

func invalidateAll[U any](l *level) Pass {
	return define(l, PassOf[*Context, U]{
		Name: "invalidate<all>", Doc: "drop every cached analysis", Required: true,
		Run: func(*Context, U) (Preserved, error) { return Changed(), nil },
	})
}

func (r *Registry) add(p Plugin) error {
	own := map[*named]bool{}
	for _, pass := range p.Passes {
		if err := r.addPass(p.Name, pass.Define(), own); err != nil {
			return err
		}
	}
	for _, a := range p.Analyses {
		name, doc, l := a.describe()
		if other := r.names["require<"+name+">"]; other != nil {
			return fmt.Errorf("the analysis name '%s' is already taken by plugin '%s'", name, other.plugin)
		}
		if name == "" {
			return errors.New("an analysis has no name")
		}
		entry := Entry{Kind: "analysis", Level: l.name, Plugin: p.Name, Name: name, Doc: doc}
		for _, d := range a.passes() {
			if err := r.claim(d.name, &named{plugin: p.Name, defs: []*Definition{&d}}); err != nil {
				return err
			}
			entry.Aliases = append(entry.Aliases, d.name)
		}
		r.entries = append(r.entries, entry)
	}
	for _, np := range p.Pipelines {
		if err := r.claim(np.Name, &named{plugin: p.Name, pipeline: &np}); err != nil {
			return err
		}
		r.entries = append(r.entries, Entry{Kind: "pipeline", Plugin: p.Name, Name: np.Name, Doc: np.Doc})
	}
	for _, e := range p.Extensions {
		if _, ok := r.extensions[e.At]; !ok {
			return fmt.Errorf("unknown extension point '%s'", e.At)
		}
		r.extensions[e.At] = append(r.extensions[e.At], e.Passes)
	}
	return nil
}

// addPass registers d. One plugin, whose names are in own, may use a name at several levels.
func (r *Registry) addPass(plugin string, d Definition, own map[*named]bool) error {
	setup := newSetup("", nil)
	if _, err := d.instantiate(setup); err != nil {
		return fmt.Errorf("pass '%s': %w", d.name, err)
	}
	if r.names[d.level.name] == nil {
		for _, name := range append([]string{d.level.name}, d.level.aliases...) {
			r.names[name] = &named{plugin: "passmgr", adaptor: d.level}
		}
	}
	for _, name := range append([]string{d.name}, d.aliases...) {
		if n := r.names[name]; own[n] && !slices.ContainsFunc(n.defs, func(other *Definition) bool { return other.level == d.level }) {
			n.defs = append(n.defs, &d)
			continue
		}
		n := &named{plugin: plugin, defs: []*Definition{&d}, isPlain: len(setup.Params.declared) == 0}
		if err := r.claim(name, n); err != nil {
			return err
		}
		own[n] = true
	}
	for _, s := range setup.Options.declared {
		if other, ok := r.options[s.Name]; !ok {
			r.options[s.Name] = option{s, d.name}
		} else if other.Type != s.Type {
			return fmt.Errorf("pass '%s' reads the option -%s as %s, but pass '%s' as %s", d.name, s.Name, s.Type, other.pass, other.Type)
		}
	}
	r.entries = append(r.entries, Entry{
		Kind: "pass", Level: d.level.name, Plugin: plugin, Name: d.name, Aliases: d.aliases, Doc: d.doc,
		Params: setup.Params.declared, Options: setup.Options.declared,
	})
	return nil
}

func (r *Registry) claim(name string, n *named) error {
	if list, err := pipeline.Parse(name); err != nil || len(list) != 1 || list[0].Head() != name {
		return fmt.Errorf("'%s' cannot be a name in a pipeline", name)
	}
	if other := r.names[name]; other != nil {
		return fmt.Errorf("the name '%s' is already taken by plugin '%s'", name, other.plugin)
	}
	r.names[name] = n
	return nil
}

// Entries lists what is registered, in the order of the plugins.
// The Aliases of an analysis are the passes that it brings, such as require<NAME>.
func (r *Registry) Entries() []Entry { return slices.Clone(r.entries) }

// Options lists the command-line options of all passes, by name.
func (r *Registry) Options() []Setting {
	var all []Setting
	for _, name := range slices.Sorted(maps.Keys(r.options)) {
		all = append(all, r.options[name].Setting)
	}
	return all
}

// PassName returns the name of the pass that name or an alias selects, or an error that suggests one.
func (r *Registry) PassName(name string) (string, error) {
	if n := r.names[name]; n != nil && len(n.defs) > 0 {
		return n.defs[0].name, nil
	}
	return "", r.unknown(name, func(n *named) bool { return len(n.defs) > 0 })
}

func (r *Registry) unknown(name string, fits func(*named) bool) error {
	var candidates []string
	for known, n := range r.names {
		if known != name && fits(n) {
			candidates = append(candidates, known)
		}
	}
	base, _, _ := strings.Cut(name, "<")
	hint := cmp.Or(suggest.Hint(name, candidates), suggest.Hint(base, candidates), "; -print-passes lists them")
	return fmt.Errorf("unknown pass name '%.200s'%s", name, hint)
}

func (r *Registry) checkOptions(options Options) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		known, ok := r.options[name]
		if !ok {
			return fmt.Errorf("unknown option '%s'%s", name, suggest.Hint(name, slices.Collect(maps.Keys(r.options))))
		}
		if err := known.check(options); err != nil {
			return err
		}
	}
	return nil
}
