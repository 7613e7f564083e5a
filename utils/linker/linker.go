// Package linker merges modules as llvm-link does.
//
// A definition takes the place of a declaration, and a strong one that of a weak one. Comdats are
// chosen whole, appending arrays are joined, and local names that clash get a suffix. What the
// source may discard (local, linkonce and available_externally definitions, and declarations)
// comes along only if something that is linked uses it.
package linker

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Options configure [Link].
type Options struct {
	// Override lets the source's definitions win every clash.
	Override bool
	// OnlyNeeded links only what the destination declares, and what that uses.
	OnlyNeeded bool
	// Warn, if set, is told of differences that do not stop the link, such as that of two triples.
	Warn func(message string)
}

// Link copies src into dst. The two share a context. src is only read, and dst is left as it was
// if symbols, comdats or module flags conflict.
func Link(dst, src *ir.Module, opts Options) error {
	if dst == src || dst.Context() != src.Context() {
		return errors.New("linking needs two modules of one context")
	}
	l := &linker{Options: opts, dst: dst, src: src, types: typeMap{into: dst}}
	if err := l.resolve(); err != nil {
		return err
	}
	trial := cloning.NewMapper(dst, nil, cloning.MapOptions{Changes: cloning.AcrossModules})
	if _, err := mergeFlags(dst, src, trial, func(string, ...any) {}); err != nil {
		return err
	}
	l.mapper = cloning.NewMapper(dst, &l.values, cloning.MapOptions{
		Changes: cloning.AcrossModules, RemapType: l.types.remap, Materialize: l.materialize,
	})
	l.mergeHeaders()
	l.dropBeatenComdats()
	for g := range src.Globals() {
		if l.isRoot(g) {
			l.mapper.Value(g)
		}
	}
	if err := l.mergeNamedMetadata(); err != nil {
		return err
	}
	if err := l.finish(); err != nil {
		return err
	}
	l.redirectUses()
	for _, g := range l.beaten {
		dst.Remove(g)
	}
	return nil
}

type linker struct {
	Options
	dst, src *ir.Module
	types    typeMap
	values   cloning.Map
	mapper   *cloning.Mapper

	rivals   map[ir.Global]rivalry      // for the source's globals whose name dst has too
	members  map[*ir.Comdat][]ir.Global // of the source's comdats
	winners  map[string]side            // of the comdats that both have
	pulled   []ir.Global                // members of comdats that must follow one that was linked
	replaced cloning.Map                // from globals of dst to those that took their place
	beaten   []ir.Global                // the keys of replaced
}

func (l *linker) warn(format string, args ...any) {
	if l.Warn != nil {
		l.Warn(fmt.Sprintf(format, args...))
	}
}

func (l *linker) mergeHeaders() {
	dst, src := l.dst, l.src
	if own, other := dst.DataLayout().String(), src.DataLayout().String(); own == "" {
		dst.SetDataLayout(src.DataLayout())
	} else if other != "" && other != own {
		l.warn("linking two modules of different data layouts: '%s' is '%s' whereas '%s' is '%s'", src.Name, other, dst.Name, own)
	}
	if dst.Triple == "" {
		dst.Triple = src.Triple
	} else if src.Triple != "" && src.Triple != dst.Triple {
		l.warn("linking two modules of different target triples: '%s' is '%s' whereas '%s' is '%s'", src.Name, src.Triple, dst.Name, dst.Triple)
	}
	dst.Asm += src.Asm
}

// isRoot reports whether g is linked even if nothing else of the source uses it.
func (l *linker) isRoot(g ir.Global) bool {
	rival, hasRival := l.rivals[g]
	linkage := g.Props().Linkage
	switch {
	case linkage == ir.LinkageAppending:
		return true
	case hasRival:
		return !l.OnlyNeeded || rival.own.IsDeclaration()
	}
	return !l.OnlyNeeded && !g.IsDeclaration() && (l.Override || !linkage.IsDiscardable()) && !l.inBeatenComdat(g)
}

func (l *linker) finish() error {
	for {
		if err := l.mapper.Flush(); err != nil || len(l.pulled) == 0 {
			return err
		}
		pulled := l.pulled
		l.pulled = nil
		for _, g := range pulled {
			l.mapper.Value(g)
		}
	}
}

// materialize returns the destination's global for one of the source, and links that if it wins.
func (l *linker) materialize(v ir.Value) ir.Value {
	g, ok := v.(ir.Global)
	if !ok {
		return nil
	}
	rival, hasRival := l.rivals[g]
	switch {
	case g.Props().Linkage == ir.LinkageAppending:
		return l.appendArray(g.(*ir.Variable), rival.own)
	case hasRival && rival.winner == destination:
		reconcile(rival.own, g)
		return castTo(rival.own, g.Type())
	case !hasRival && l.inBeatenComdat(g) && !g.Props().Linkage.IsLocal():
		declaration := l.mapper.Declaration(g)
		l.add(declaration)
		return declaration
	}
	linked := l.mapper.Outline(g)
	if comdat := g.Props().Comdat; l.inBeatenComdat(g) && g.Props().Linkage.IsLocal() {
		linked.Props().Comdat = nil // its user is outside the group
	} else if comdat != nil && !l.inBeatenComdat(g) {
		l.pulled = append(l.pulled, l.members[comdat]...)
		delete(l.members, comdat)
	}
	if hasRival {
		reconcile(linked, rival.own)
		linked = l.takeOver(rival.own, linked)
	} else {
		l.add(linked)
	}
	l.mapper.Defer(linked, g)
	return linked
}

// add lists a new global. Of two with one name, the local one gets a suffix.
func (l *linker) add(g ir.Global) {
	name := g.Name()
	holder := l.dst.Lookup(name)
	if holder == nil || g.Props().Linkage.IsLocal() {
		l.dst.Add(g)
		return
	}
	holder.SetName("")
	l.dst.Add(g)
	holder.SetName(name)
}

// takeOver gives the place of old to the outline of a definition. Where it can it refills old,
// which saves finding old's uses.
func (l *linker) takeOver(old, outline ir.Global) ir.Global {
	if f, ok := old.(*ir.Function); ok && f.ValueType() == outline.ValueType() && f.Type() == outline.Type() {
		if _, ok := outline.(*ir.Function); ok && f.IsDeclaration() {
			strip(f)
			f.GlobalProps = *outline.Props()
			return f
		}
	}
	l.replace(old, outline)
	return outline
}

func (l *linker) replace(old, with ir.Global) {
	old.SetName("")
	l.dst.Add(with)
	l.replaced.Set(old, castTo(with, old.Type()))
	l.beaten = append(l.beaten, old)
}

func castTo(g ir.Global, pointer *ir.Type) ir.Constant {
	if g.Type() == pointer {
		return g
	}
	return ir.NewExpr(pointer, ir.Expr{Op: ir.OpAddrSpaceCast, Operands: []ir.Constant{g}})
}

func strip(g ir.Global) {
	for kind := range g.Attachments() {
		g.SetMetadata(kind, nil)
	}
}

// dropBeatenComdats turns the members of the destination's comdats that lose into declarations.
func (l *linker) dropBeatenComdats() {
	own := cloning.NewMapper(l.dst, nil, cloning.MapOptions{})
	for g := range l.dst.Globals() {
		props := g.Props()
		if props.Comdat == nil || l.winners[props.Comdat.Name()] != source {
			continue
		}
		if props.Linkage.IsLocal() { // other code may use it, and nothing will take its place
			props.Comdat = nil
			continue
		}
		*props = *own.Declaration(g).Props()
		strip(g)
		switch g := g.(type) {
		case *ir.Function:
			g.DeleteBody()
			g.Personality, g.Prefix, g.Prologue = nil, nil, nil
		case *ir.Variable:
			g.Init = nil
		}
	}
}

func elements(v *ir.Variable) []ir.Constant {
	init, ok := v.Init.(*ir.Const)
	if !ok {
		return nil
	}
	elems := make([]ir.Constant, v.ValueType().Len())
	for i := range elems {
		elems[i] = init.Elem(uint64(i))
	}
	return elems
}

// appendArray joins an array such as llvm.global_ctors to the destination's, which may be nil.
func (l *linker) appendArray(from *ir.Variable, own ir.Global) ir.Global {
	var first, second []ir.Constant
	if own != nil {
		first = elements(own.(*ir.Variable))
	}
	for _, elem := range elements(from) {
		if !l.isBeatenInitializer(from, elem) {
			second = append(second, elem)
		}
	}
	t := l.dst.Context().Array(uint64(len(first)+len(second)), l.mapper.Type(from.ValueType().Elem()))
	joined := l.dst.NewVariable(from.Name(), t, from.Type().AddrSpace())
	joined.GlobalProps, joined.IsConstant = from.GlobalProps, from.IsConstant
	joined.Comdat = nil
	if own != nil {
		l.replace(own, joined)
	} else {
		l.add(joined)
	}
	l.mapper.DeferAppend(joined, first, second)
	return joined
}

// isBeatenInitializer reports whether elem is a constructor or destructor for a global whose
// definition the destination keeps, with one of its own.
func (l *linker) isBeatenInitializer(list *ir.Variable, elem ir.Constant) bool {
	entry, ok := elem.(*ir.Const)
	if !ok || list.Name() != "llvm.global_ctors" && list.Name() != "llvm.global_dtors" {
		return false
	}
	key, ok := entry.Elem(2).(ir.Global)
	return ok && (l.rivals[key].winner == destination || l.inBeatenComdat(key))
}

// redirectUses makes the destination use the globals that took the place of others.
func (l *linker) redirectUses() {
	if len(l.beaten) == 0 {
		return
	}
	code := cloning.NewMapper(l.dst, &l.replaced, cloning.MapOptions{IgnoreMissingLocals: true})
	// Metadata mentions globals in plain lists, which are rebuilt. Debug info is not searched.
	lists := cloning.NewMapper(l.dst, &l.replaced, cloning.MapOptions{
		Changes: cloning.WithinModule, ShareMetadata: func(md *ir.Metadata) bool { return md.IsDistinct() || !md.Is(ir.MetadataTuple) },
	})
	for _, named := range l.dst.Named {
		for i, node := range named.Nodes {
			named.Nodes[i] = lists.Metadata(node)
		}
	}
	for g := range l.dst.Globals() {
		if node := g.Metadata("associated"); node != nil {
			g.SetMetadata("associated", lists.Metadata(node))
		}
		switch g := g.(type) {
		case *ir.Variable:
			g.Init = code.Constant(g.Init)
		case *ir.Alias:
			g.Aliasee = code.Constant(g.Aliasee)
		case *ir.IFunc:
			g.Resolver = code.Constant(g.Resolver)
		case *ir.Function:
			g.Personality, g.Prefix, g.Prologue = code.Constant(g.Personality), code.Constant(g.Prefix), code.Constant(g.Prologue)
			for in := range g.Instrs() {
				if node := in.Metadata("callees"); node != nil {
					in.SetMetadata("callees", lists.Metadata(node))
				}
				code.RemapInstruction(in)
			}
		}
	}
}
