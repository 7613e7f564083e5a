package ir

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/loopopt/loopopt/ir/internal/intern"
)

// Module is one translation unit. Making metadata, Declare and all reading are
// safe for concurrent use; other changes are for module passes.
type Module struct {
	Name           string // the ModuleID
	SourceFilename string
	Triple         string
	Asm            string // module-level assembly, each line ended by a newline
	// Named is the named metadata, in order.
	Named []*NamedMetadata

	ctx    *Context
	layout *DataLayout

	symbols intern.Table[symbol]

	mu        sync.RWMutex
	comdats   map[string]*Comdat
	renamed   int
	variables globalList[*Variable]
	functions globalList[*Function]
	aliases   globalList[*Alias]
	ifuncs    globalList[*IFunc]
	declared  []*Function // by Declare, sorted by name; they follow functions

	consts        intern.Table[Const] // those that mention a global, and so die with the module
	metadata      intern.Table[Metadata]
	metadataCount atomic.Uint32
	spares        *spares // nil unless erased instructions are reused
}

// NewModule returns an empty module with the default data layout.
func NewModule(ctx *Context, name string) *Module {
	return &Module{
		Name: name, SourceFilename: name, ctx: ctx, layout: defaultDataLayout(),
		comdats: map[string]*Comdat{},
	}
}

// Context returns the context of the module's types and constants.
func (m *Module) Context() *Context { return m.ctx }

// DataLayout returns the sizes and alignments of the target.
func (m *Module) DataLayout() *DataLayout { return m.layout }

// SetDataLayout replaces the data layout.
func (m *Module) SetDataLayout(layout *DataLayout) { m.layout = layout }

// globalList keeps order under constant-time removal: a removed global leaves a
// hole, until half of the list is holes.
type globalList[T interface {
	Global
	comparable
}] struct {
	items []T
	holes int
}

func (l *globalList[T]) add(g T) {
	g.asGlobal().slot = int32(len(l.items))
	l.items = append(l.items, g)
}

func (l *globalList[T]) remove(g T) {
	var hole T
	l.items[g.asGlobal().slot] = hole
	if l.holes++; 2*l.holes > len(l.items) {
		old := l.items
		*l = globalList[T]{}
		for _, item := range old {
			if item != hole {
				l.add(item)
			}
		}
	}
}

func listed[T interface {
	Global
	comparable
}](items []T, yield func(T) bool) bool {
	var hole T
	for _, item := range items {
		if item != hole && item.InModule() && !yield(item) {
			return false
		}
	}
	return true
}

// Add appends a global that one of m's New methods made. A name that is taken
// gets a numeric suffix. Removing a global and adding it again moves it to the end.
func (m *Module) Add(g Global) {
	if g.Module() != m || g.InModule() {
		panic("ir: Add of a global that is listed already or was made for another module")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settleDeclared()
	m.claimName(g.asGlobal(), g.Name())
	g.asGlobal().removed = false
	switch g := g.(type) {
	case *Function:
		m.functions.add(g)
	case *Variable:
		m.variables.add(g)
	case *Alias:
		m.aliases.add(g)
	case *IFunc:
		m.ifuncs.add(g)
	}
}

// Remove takes a global out of the module. The verifier reports uses that remain. Metadata and debug
// records are no uses: they hold poison in its place from then on; see [Metadata.IsDangling].
func (m *Module) Remove(g Global) {
	if g.Module() != m || !g.InModule() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settleDeclared()
	m.releaseName(g.Name())
	g.asGlobal().removed = true
	switch g := g.(type) {
	case *Function:
		m.functions.remove(g)
	case *Variable:
		m.variables.remove(g)
	case *Alias:
		m.aliases.remove(g)
	case *IFunc:
		m.ifuncs.remove(g)
	}
	g.asGlobal().slot = notListed
}

// symbol is a name that has been in use, and the global that has it now.
type symbol struct {
	name   string
	holder atomic.Pointer[global]
}

func (m *Module) symbol(name string) *symbol {
	return m.symbols.Intern(intern.Hash(0).Text(name), func(s *symbol) bool { return s.name == name },
		func() *symbol { return &symbol{name: name} })
}

func (m *Module) claimName(g *global, name string) {
	for free := name; ; free = name + "." + strconv.Itoa(m.renamed) {
		if free != g.name {
			g.rename(free)
		}
		if free == "" || m.symbol(free).holder.CompareAndSwap(nil, g) {
			return
		}
		m.renamed++
	}
}

func (m *Module) releaseName(name string) { m.symbol(name).holder.Store(nil) }

// Declare returns the function of that name, and first declares it if the module
// has no such global. It returns nil if the name is that of a variable, alias or
// ifunc. Unlike AddFunction it may be called from passes that run in parallel:
// its declarations come last, sorted by name, whoever asked first.
func (m *Module) Declare(name string, signature *Type, attrs *AttrList) *Function {
	g := m.Lookup(name)
	if g == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		if g = m.Lookup(name); g == nil {
			f := m.NewFunction(name, signature, m.layout.programAddrSpace)
			f.Attrs, f.slot = attrs, 0
			at, _ := slices.BinarySearchFunc(m.declared, name, func(f *Function, name string) int { return strings.Compare(f.name, name) })
			m.declared = slices.Insert(m.declared, at, f)
			m.claimName(&f.global, name)
			return f
		}
	}
	f, _ := g.(*Function)
	return f
}

func (m *Module) settleDeclared() {
	for _, f := range m.declared {
		m.functions.add(f)
	}
	m.declared = nil
}

// Lookup returns the global of that name, or nil.
func (m *Module) Lookup(name string) Global {
	if s := m.symbols.Find(intern.Hash(0).Text(name), func(s *symbol) bool { return s.name == name }); s != nil {
		if g := s.holder.Load(); g != nil {
			return g.self
		}
	}
	return nil
}

// Func returns the function of that name, or nil.
func (m *Module) Func(name string) *Function {
	f, _ := m.Lookup(name).(*Function)
	return f
}

// Functions yields the definitions and declarations in order. The loop body may
// remove globals and add new ones, which are not yielded; likewise for the other kinds.
func (m *Module) Functions() iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		m.mu.RLock()
		items, declared := m.functions.items, slices.Clone(m.declared)
		m.mu.RUnlock()
		_ = listed(items, yield) && listed(declared, yield)
	}
}

// Variables yields the global variables in order.
func (m *Module) Variables() iter.Seq[*Variable] {
	return func(yield func(*Variable) bool) { listed(m.variables.items, yield) }
}

// Aliases yields the aliases in order.
func (m *Module) Aliases() iter.Seq[*Alias] {
	return func(yield func(*Alias) bool) { listed(m.aliases.items, yield) }
}

// IFuncs yields the ifuncs in order.
func (m *Module) IFuncs() iter.Seq[*IFunc] {
	return func(yield func(*IFunc) bool) { listed(m.ifuncs.items, yield) }
}

// Globals yields the variables, aliases, ifuncs and functions, in that order.
func (m *Module) Globals() iter.Seq[Global] {
	return func(yield func(Global) bool) {
		_ = yieldGlobals(m.Variables(), yield) && yieldGlobals(m.Aliases(), yield) &&
			yieldGlobals(m.IFuncs(), yield) && yieldGlobals(m.Functions(), yield)
	}
}

func yieldGlobals[T Global](globals iter.Seq[T], yield func(Global) bool) bool {
	for g := range globals {
		if !yield(g) {
			return false
		}
	}
	return true
}

// Comdat returns the comdat of that name, and makes it if need be. Only those
// that a global belongs to are written out.
func (m *Module) Comdat(name string) *Comdat {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.comdats[name]
	if c == nil {
		c = &Comdat{name: name}
		m.comdats[name] = c
	}
	return c
}

// NamedMetadata is a module-level list of nodes, such as !llvm.dbg.cu.
type NamedMetadata struct {
	Name  string
	Nodes []*Metadata
}

// NamedNodes returns the nodes of the named metadata of that name, if any.
func (m *Module) NamedNodes(name string) []*Metadata {
	for _, named := range m.Named {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// AddNamedNodes appends nodes to the named metadata of that name, and makes it if need be.
func (m *Module) AddNamedNodes(name string, nodes ...*Metadata) {
	for _, named := range m.Named {
		if named.Name == name {
			named.Nodes = append(named.Nodes, nodes...)
			return
		}
	}
	m.Named = append(m.Named, &NamedMetadata{name, slices.Clone(nodes)})
}

// Flag returns the value of a module flag, or nil.
func (m *Module) Flag(key string) *Metadata {
	for _, flag := range m.NamedNodes("llvm.module.flags") {
		if refs := flag.Refs(); len(refs) == 3 && refs[1].Text() == key {
			return refs[2]
		}
	}
	return nil
}
