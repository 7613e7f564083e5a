package text

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// predLists holds the predecessors of each block, last in the function first. That is the order
// that LLVM shows after reading a file; unlike that of use lists, it is the same after any edits.
type predLists struct {
	heads []int32 // by block ID: an index into edges, plus one
	edges []predEdge
}

type predEdge struct {
	from *ir.Block
	next int32
}

func (l *predLists) reset(f *ir.Function) {
	l.heads = slices.Grow(l.heads[:0], f.BlockIDLimit())[:f.BlockIDLimit()]
	clear(l.heads)
	l.edges = slices.Grow(l.edges[:0], 2*f.NumBlocks())
	for b := f.Entry(); b != nil; b = b.Next() {
		end := b.Terminator()
		for i := 0; end != nil && i < end.NumOperands(); i++ {
			if to, ok := end.Operand(i).(*ir.Block); ok && to != nil && to.Func() == f {
				l.edges = append(l.edges, predEdge{b, l.heads[to.ID()]})
				l.heads[to.ID()] = int32(len(l.edges))
			}
		}
	}
}

// enter prepares for printing parts of f.
func (p *printer) enter(f *ir.Function) {
	p.fn = f
	p.locals.Reset(f)
	p.preds.reset(f)
}

func (p *printer) function(f *ir.Function) {
	if f != p.fn && !f.IsDeclaration() {
		p.enter(f)
	}
	p.functionAttrsComment(f.Attrs.Fn())
	p.strIf(f.Intrinsic() != "" && !ir.IsKnownIntrinsic(f.Name()) && !upgrade.IsTargetIntrinsic(f.Name()), "; Unknown intrinsic\n")
	p.functionHeader(f)
	if !f.IsDeclaration() {
		p.str(" {")
		for b := f.Entry(); b != nil; b = b.Next() {
			p.char('\n')
			p.block(b)
		}
		p.char('}')
	}
	p.endLine()
}

func (p *printer) block(b *ir.Block) {
	if !b.IsEntry() || b.Name() != "" {
		p.label(b)
	}
	for in := b.First(); in != nil; in = in.Next() {
		for r := range in.DebugRecords() {
			p.str("    ")
			p.debugRecord(r)
			p.endLine()
		}
		p.str("  ")
		p.instr(in)
		p.endLine()
	}
}

// commentPadding reaches to the column where the comment on a label starts.
const commentPadding = "                                                  "

func (p *printer) label(b *ir.Block) {
	start := len(p.buf)
	if name, number := p.locals.Lookup(b); number >= 0 {
		p.uint(uint64(number))
	} else if name != "" {
		p.name(name)
	} else {
		p.str(badReference)
	}
	if p.char(':'); !b.IsEntry() {
		p.str(commentPadding[min(len(p.buf)-start, len(commentPadding)-1):])
		p.predsComment(b)
	}
	p.char('\n')
}

func (p *printer) predsComment(b *ir.Block) {
	if b.ID() >= len(p.preds.heads) || p.preds.heads[b.ID()] == 0 {
		p.str("; No predecessors!")
		return
	}
	p.str("; preds = ")
	for i, at := 0, p.preds.heads[b.ID()]; at != 0; i++ {
		edge := p.preds.edges[at-1]
		p.comma(i)
		p.local(edge.from, p.fn)
		at = edge.next
	}
}

func (p *printer) debugRecord(r *ir.DebugRecord) {
	p.char('#')
	p.str(r.Kind.String())
	p.char('(')
	values := r.NumOperands()
	hasAddress := r.Kind == ir.RecordAssign && values > 0
	if hasAddress {
		values--
	}
	if r.Kind != ir.RecordLabel {
		p.strIf(r.IsArgList, "!DIArgList(")
		for i := range values {
			p.comma(i)
			p.valueAsMetadata(r.Operand(i))
		}
		p.strIf(r.IsArgList, ")")
		p.str(", ")
	}
	p.metadata(r.Variable)
	if r.Kind != ir.RecordLabel {
		p.nextMetadata(r.Expr)
	}
	if hasAddress {
		p.nextMetadata(r.AssignID)
		p.str(", ")
		p.valueAsMetadata(r.Operand(values))
		p.nextMetadata(r.AddressExpr)
	}
	p.nextMetadata(r.Loc)
	p.char(')')
}

func (p *printer) nextMetadata(md *ir.Metadata) {
	p.str(", ")
	p.metadata(md)
}

func (p *printer) valueAsMetadata(v ir.Value) {
	if wrapped, ok := v.(ir.MetadataOperand); ok {
		p.metadata(wrapped.Metadata())
	} else {
		p.typedValue(v)
	}
}
