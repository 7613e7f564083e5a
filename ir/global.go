package ir

import (
	"iter"
	"slices"
)

// Global is a *[Function], *[Variable], *[Alias] or *[IFunc]. As a value it is
// the global's address. Globals have no use lists.
type Global interface {
	Constant
	Name() string
	SetName(string)
	Module() *Module
	InModule() bool
	ValueType() *Type
	Props() *GlobalProps
	IsDeclaration() bool
	IsInterposable() bool
	Metadata(kind string) *Metadata
	SetMetadata(kind string, node *Metadata)
	AddMetadata(kind string, node *Metadata)
	HasAttachments() bool
	Attachments() iter.Seq2[string, *Metadata]
	asGlobal() *global
}

// GlobalProps are the properties that all globals have, to be read and set freely.
type GlobalProps struct {
	Linkage     Linkage
	Visibility  Visibility
	DLLStorage  DLLStorage
	ThreadLocal TLSModel
	UnnamedAddr UnnamedAddr
	// DSOLocal is the keyword dso_local. Local linkage and hidden or protected
	// visibility imply it, whatever this says.
	DSOLocal  bool
	Align     uint64 // in bytes; 0 if unstated
	Section   string
	Partition string
	Comdat    *Comdat
}

// Comdat is a group of globals that the linker keeps or drops together.
type Comdat struct {
	Kind ComdatKind
	name string
}

// Name returns the comdat's name without the $.
func (c *Comdat) Name() string { return c.name }

type global struct {
	GlobalProps
	self           Global
	typ, valueType *Type
	name           string
	module         *Module
	serial         uint32
	slot           int32 // position in the module's list, or notListed
	removed        bool  // it has left the list, as opposed to never having been in it
	attachments    []globalAttachment
}

const notListed = -1

// mentionsRemoved reports whether v is a removed global, or a constant that holds one.
func mentionsRemoved(v Value) bool {
	switch v := v.(type) {
	case *Instr, *Param:
	case *Const:
		return v.MentionsGlobal() && slices.ContainsFunc(v.Operands(), func(c Constant) bool { return mentionsRemoved(c) })
	case Global:
		return v.asGlobal().removed
	}
	return false
}

func (g *global) init(m *Module, self Global, name string, valueType *Type, addrSpace uint32) {
	g.self, g.module, g.valueType, g.typ = self, m, valueType, m.ctx.PtrIn(addrSpace)
	g.serial, g.slot = m.ctx.serial.Add(1), notListed
	g.rename(name)
}

func (g *global) rename(name string) {
	g.name = name
	if f, ok := g.self.(*Function); ok {
		f.identify()
	}
}

func (*global) asLocal() *local               { return nil }
func (g *global) asGlobal() *global           { return g }
func (g *global) identity() (uint32, *Module) { return g.serial, g.module }

// Type returns the pointer type of the global's address.
func (g *global) Type() *Type { return g.typ }

// ValueType returns the type of what lies at the address.
func (g *global) ValueType() *Type { return g.valueType }

// Props returns the properties that all globals have.
func (g *global) Props() *GlobalProps { return &g.GlobalProps }

// Name returns the name without the @, or "" if the global is to be numbered.
func (g *global) Name() string { return g.name }

// SetName renames the global. A name that is taken gets a numeric suffix.
func (g *global) SetName(name string) {
	if !g.InModule() {
		g.rename(name)
		return
	}
	g.module.mu.Lock()
	defer g.module.mu.Unlock()
	g.module.releaseName(g.name)
	g.module.claimName(g, name)
}

// Module returns the module that the global was made for.
func (g *global) Module() *Module { return g.module }

// InModule reports whether the global has been added to its module and not removed.
func (g *global) InModule() bool { return g.slot != notListed }

// Context returns the module's context.
func (g *global) Context() *Context { return g.module.ctx }

// IsInterposable reports whether a definition that behaves differently may be
// used at run time, by linkage or under the module flag SemanticInterposition.
func (g *global) IsInterposable() bool {
	if g.Linkage.IsInterposable() {
		return true
	}
	if g.DSOLocal || g.Linkage.IsLocal() || g.Visibility != VisibilityDefault {
		return false
	}
	semantic, _ := g.module.Flag("SemanticInterposition").Uint()
	return semantic != 0
}

// Variable is a global variable.
type Variable struct {
	global
	Init                  Constant // nil in a declaration
	IsConstant            bool
	ExternallyInitialized bool
	CodeModel             string
	Sanitizer             Sanitizer
	Attrs                 *AttrSet
}

// Sanitizer holds a variable's instructions to the sanitizers.
type Sanitizer struct{ NoAddress, NoHWAddress, MemTag, AddressDynInit bool }

// NewVariable returns a declaration that is in no module's list yet; see [Module.Add].
func (m *Module) NewVariable(name string, valueType *Type, addrSpace uint32) *Variable {
	v := new(Variable)
	v.init(m, v, name, valueType, addrSpace)
	return v
}

// AddVariable appends a variable with an initialiser to the module.
func (m *Module) AddVariable(name string, init Constant) *Variable {
	v := m.NewVariable(name, init.Type(), m.layout.globalsAddrSpace)
	v.Init = init
	m.Add(v)
	return v
}

// IsDeclaration reports whether the variable has no initialiser.
func (v *Variable) IsDeclaration() bool { return v.Init == nil }

// HasDefinitiveInit reports whether the program is sure to start with Init in the variable.
func (v *Variable) HasDefinitiveInit() bool {
	return v.Init != nil && !v.ExternallyInitialized && v.Linkage != LinkageAppending && !v.IsInterposable()
}

// Alias is a second name for an address.
type Alias struct {
	global
	Aliasee Constant
}

// NewAlias returns an alias that is in no module's list yet; see [Module.Add].
func (m *Module) NewAlias(name string, valueType *Type, addrSpace uint32) *Alias {
	a := new(Alias)
	a.init(m, a, name, valueType, addrSpace)
	return a
}

// IsDeclaration returns false.
func (*Alias) IsDeclaration() bool { return false }

// IFunc is a function that a resolver chooses when the program is loaded.
type IFunc struct {
	global
	Resolver Constant
}

// NewIFunc returns an ifunc that is in no module's list yet; see [Module.Add].
func (m *Module) NewIFunc(name string, signature *Type, addrSpace uint32) *IFunc {
	i := new(IFunc)
	i.init(m, i, name, signature, addrSpace)
	return i
}

// IsDeclaration returns false.
func (*IFunc) IsDeclaration() bool { return false }
