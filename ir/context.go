package ir

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/loopopt/loopopt/ir/internal/intern"
)

// Context interns types, constants and attributes, so that equal ones are the
// same pointer. Modules that exchange code share one. Its methods are safe for
// concurrent use.
type Context struct {
	simple    [TypeX86AMX + 1]*Type
	smallInts [129]*Type
	ptr       *Type
	bools     [2]*Const

	types     intern.Table[Type]
	consts    intern.Table[Const]
	attrSets  intern.Table[AttrSet]
	attrLists intern.Table[AttrList]

	typeCount, attrSetCount, serial atomic.Uint32

	mu          sync.Mutex
	structNames map[string]bool
	renamed     int
}

// NewContext returns an empty context.
func NewContext() *Context {
	c := &Context{structNames: map[string]bool{}}
	for kind := range c.simple {
		c.simple[kind] = c.internType(Type{kind: TypeKind(kind)})
	}
	for _, width := range [...]int{1, 8, 16, 32, 64, 128} {
		c.smallInts[width] = c.Int(width)
	}
	c.ptr = c.internType(Type{kind: TypePointer})
	c.bools = [2]*Const{NewInt(c.Int(1), 0), NewInt(c.Int(1), 1)}
	return c
}

// TypeIDLimit is above the ID of every type made so far.
func (c *Context) TypeIDLimit() int { return int(c.typeCount.Load()) }

// AttrSetIDLimit is above the ID of every attribute set made so far.
func (c *Context) AttrSetIDLimit() int { return int(c.attrSetCount.Load()) + 1 }

// claimStructName returns name, with a numeric suffix if a struct has it already.
func (c *Context) claimStructName(name string) string {
	if name == "" {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	free := name
	for ; c.structNames[free]; c.renamed++ {
		free = name + "." + strconv.Itoa(c.renamed)
	}
	c.structNames[free] = true
	return free
}
