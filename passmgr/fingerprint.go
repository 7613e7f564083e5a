package passmgr

import (
	"hash/maphash"

	"github.com/loopopt/loopopt/ir"
)

var fingerprintSeed = maphash.MakeSeed()

// digest is a hash of what a pass can change. It goes by addresses, and so means nothing outside the run.
type digest uint64

func mix[T comparable](d *digest, v T) {
	const odd = 0x9e3779b97f4a7c15
	*d = (*d<<5|*d>>59)*odd + digest(maphash.Comparable(fingerprintSeed, v))
}

// fingerprint returns a number that changes with the IR of a unit if VerifyEach is set, and else 0.
func (c *Context) fingerprint(unit Unit) uint64 {
	if !c.run.VerifyEach {
		return 0
	}
	var d digest
	if !c.inTask {
		d.module(c.run.module)
	}
	for _, f := range unit.Functions() {
		d.function(f)
	}
	return uint64(d)
}

func (d *digest) module(m *ir.Module) {
	mix(d, [...]string{m.Triple, m.Asm, m.SourceFilename})
	for _, named := range m.Named {
		for _, node := range named.Nodes {
			mix(d, node)
		}
	}
	for g := range m.Globals() {
		mix(d, g)
		mix(d, g.Name())
		mix(d, *g.Props())
		switch g := g.(type) {
		case *ir.Variable:
			mix(d, g.Init)
			mix(d, g.IsConstant)
		case *ir.Alias:
			mix(d, g.Aliasee)
		case *ir.Function:
			mix(d, g.Attrs)
		}
	}
}

func (d *digest) function(f *ir.Function) {
	mix(d, f.Attrs)
	mix(d, f.CallConv)
	mix(d, f.Personality)
	for b := range f.Blocks() {
		mix(d, b)
		mix(d, b.Name())
		for in := range b.Instrs() {
			d.instr(in)
		}
	}
}

func (d *digest) instr(in *ir.Instr) {
	mix(d, struct {
		in        *ir.Instr
		typ, elem *ir.Type
		attrs     *ir.AttrList
		loc       *ir.Metadata
		align     uint64
		flags     ir.Flags
		op        ir.Opcode
		predicate ir.Predicate
		ordering  ir.Ordering
		callConv  ir.CallConv
		name      string
	}{
		in, in.Type(), in.ElemType(), in.Attrs(), in.Loc(), in.Align(), in.Flags(), in.Op(), in.Predicate(),
		in.Ordering(), in.CallConv(), in.Name(),
	})
	for i, operand := range in.Operands() {
		mix(d, operand)
		if in.Op() == ir.OpPhi {
			mix(d, in.IncomingBlock(i))
		}
	}
	for _, index := range in.Indices() {
		mix(d, index)
	}
	for _, node := range in.Attachments() {
		mix(d, node)
	}
	for record := range in.DebugRecords() {
		mix(d, [...]*ir.Metadata{record.Variable, record.Expr, record.Loc})
		for i := range record.NumOperands() {
			mix(d, record.Operand(i))
		}
	}
}
