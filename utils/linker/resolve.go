package linker

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/ir"
)

// side is the module whose definition is kept. Zero stands for no contest.
type side uint8

const (
	destination side = iota + 1
	source
)

func sourceIf(wins bool) side {
	if wins {
		return source
	}
	return destination
}

// rivalry is the destination's global of the same name as one of the source.
type rivalry struct {
	own    ir.Global
	winner side
}

// resolve decides every clash, and changes nothing.
func (l *linker) resolve() error {
	l.rivals, l.members, l.winners = map[ir.Global]rivalry{}, map[*ir.Comdat][]ir.Global{}, map[string]side{}
	own := map[string]*ir.Comdat{}
	for g := range l.dst.Globals() {
		if comdat := g.Props().Comdat; comdat != nil {
			own[comdat.Name()] = comdat
		}
	}
	for g := range l.src.Globals() {
		comdat := g.Props().Comdat
		if comdat != nil {
			l.members[comdat] = append(l.members[comdat], g)
			if rival := own[comdat.Name()]; rival != nil && len(l.members[comdat]) == 1 {
				winner, err := l.chooseComdat(rival, comdat)
				if err != nil {
					return fmt.Errorf("linking comdats named '%s': %w", comdat.Name(), err)
				}
				l.winners[comdat.Name()] = winner
			}
		}
		rival := l.dst.Lookup(g.Name())
		if rival == nil || g.Props().Linkage.IsLocal() || rival.Props().Linkage.IsLocal() {
			continue
		}
		winner, err := l.choose(rival, g)
		if err != nil {
			return fmt.Errorf("linking globals named '%s': %w", g.Name(), err)
		}
		l.rivals[g] = rivalry{rival, winner}
	}
	return nil
}

func (l *linker) inBeatenComdat(g ir.Global) bool {
	comdat := g.Props().Comdat
	return comdat != nil && l.winners[comdat.Name()] == destination
}

func (l *linker) chooseComdat(own, other *ir.Comdat) (side, error) {
	kind := own.Kind
	anyOrLargest := func(k ir.ComdatKind) bool { return k == ir.ComdatAny || k == ir.ComdatLargest }
	if kind != other.Kind {
		if !anyOrLargest(kind) || !anyOrLargest(other.Kind) {
			return 0, fmt.Errorf("the selection kinds %s and %s do not go together", kind, other.Kind)
		}
		kind = ir.ComdatLargest
	}
	switch kind {
	case ir.ComdatAny:
		return sourceIf(l.Override), nil
	case ir.ComdatNoDeduplicate:
		return 0, nil
	}
	ownKey, isOwn := l.dst.Lookup(own.Name()).(*ir.Variable)
	otherKey, isOther := l.src.Lookup(own.Name()).(*ir.Variable)
	if !isOwn || !isOther {
		return 0, fmt.Errorf("the selection kind %s needs a variable of that name", kind)
	}
	switch {
	case kind == ir.ComdatLargest:
		return sourceIf(sizeOf(otherKey) > sizeOf(ownKey)), nil
	case sizeOf(otherKey) != sizeOf(ownKey), kind == ir.ComdatExactMatch && ownKey.Init != otherKey.Init:
		return 0, fmt.Errorf("the two differ, which %s forbids", kind)
	}
	return destination, nil
}

func sizeOf(g ir.Global) uint64 { return g.Module().DataLayout().AllocSize(g.ValueType()) }

// strength orders the claims on a name.
type strength uint8

const (
	weakReference strength = iota
	reference
	copyOfDefinition
	linkOnce
	weak
	common
	strong
)

func strengthOf(g ir.Global) strength {
	switch linkage := g.Props().Linkage; {
	case linkage == ir.LinkageExternWeak:
		return weakReference
	case g.IsDeclaration():
		return reference
	case linkage == ir.LinkageAvailableExternally:
		return copyOfDefinition
	case linkage == ir.LinkageLinkOnce, linkage == ir.LinkageLinkOnceODR:
		return linkOnce
	case linkage == ir.LinkageWeak, linkage == ir.LinkageWeakODR:
		return weak
	case linkage == ir.LinkageCommon:
		return common
	}
	return strong
}

func (l *linker) choose(own, other ir.Global) (side, error) {
	if own.Props().Linkage == ir.LinkageAppending || other.Props().Linkage == ir.LinkageAppending {
		return source, l.checkAppending(own, other)
	}
	ours, theirs := strengthOf(own), strengthOf(other)
	if comdat := own.Props().Comdat; comdat != nil && l.winners[comdat.Name()] == source {
		ours = reference
	}
	switch {
	case theirs <= reference, l.inBeatenComdat(other), l.OnlyNeeded && ours > reference:
		return destination, nil
	case l.Override:
		return source, nil
	case ours == strong && theirs == strong:
		return 0, fmt.Errorf("symbol multiply defined, in '%s' and in '%s'", l.dst.Name, l.src.Name)
	case ours == common && theirs == common:
		return sourceIf(sizeOf(other) > sizeOf(own)), nil
	}
	return sourceIf(theirs > ours), nil
}

func (l *linker) checkAppending(own, other ir.Global) error {
	a, isArray := own.(*ir.Variable)
	b, bothArrays := other.(*ir.Variable)
	switch {
	case !isArray || !bothArrays || a.Linkage != b.Linkage:
		return errors.New("only one of the two is an appending array")
	case a.ValueType().Elem() != l.types.remap(b.ValueType().Elem()):
		return fmt.Errorf("the arrays hold %s and %s", a.ValueType().Elem(), b.ValueType().Elem())
	case a.IsConstant != b.IsConstant, a.Section != b.Section, a.Align != b.Align, a.Type() != b.Type():
		return errors.New("the arrays differ in constness, section, alignment or address space")
	}
	return nil
}

// reconcile gives the global that is kept what its rival demands of the name.
func reconcile(kept, beaten ir.Global) {
	props, other := kept.Props(), beaten.Props()
	if props.Visibility == ir.VisibilityDefault || other.Visibility == ir.VisibilityHidden {
		props.Visibility = other.Visibility
	}
	if props.UnnamedAddr == ir.UnnamedAddrGlobal || other.UnnamedAddr == ir.UnnamedAddrNone {
		props.UnnamedAddr = other.UnnamedAddr
	}
	if props.Linkage == ir.LinkageCommon && other.Linkage == ir.LinkageCommon {
		props.Align = max(props.Align, other.Align)
	}
	if props.Linkage == ir.LinkageExternWeak && other.Linkage == ir.LinkageExternal {
		props.Linkage = ir.LinkageExternal
	}
	v, isVariable := kept.(*ir.Variable)
	if w, ok := beaten.(*ir.Variable); ok && isVariable && v.IsDeclaration() && w.IsDeclaration() {
		v.IsConstant = v.IsConstant && w.IsConstant
	}
}
