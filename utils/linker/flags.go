package linker

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

const moduleFlags = "llvm.module.flags"

// How two module flags with one key are merged. A flag is !{behaviour, key, value}.
const (
	flagError = iota + 1
	flagWarning
	flagRequire
	flagOverride
	flagAppend
	flagAppendUnique
	flagMax
	flagMin
)

func behaviour(flag *ir.Metadata) uint64 {
	n, _ := flag.Ref(0).Uint()
	return n
}

func (l *linker) mergeNamedMetadata() error {
	flags, err := mergeFlags(l.dst, l.src, l.mapper, l.warn)
	if err != nil {
		return err
	}
	for _, named := range l.src.Named {
		l.dst.AddNamedNodes(named.Name)
		own := l.dst.Named[slices.IndexFunc(l.dst.Named, func(n *ir.NamedMetadata) bool { return n.Name == named.Name })]
		if named.Name == moduleFlags {
			own.Nodes = flags
			continue
		}
		nodes := make([]*ir.Metadata, len(named.Nodes))
		for i, node := range named.Nodes {
			nodes[i] = l.mapper.Metadata(node)
		}
		own.Nodes = union(own.Nodes, nodes)
	}
	return nil
}

// union returns list with those of more that it lacks.
func union(list, more []*ir.Metadata) []*ir.Metadata {
	present := make(map[*ir.Metadata]bool, len(list))
	for _, node := range list {
		present[node] = true
	}
	list = slices.Clip(list)
	for _, node := range more {
		if !present[node] {
			list, present[node] = append(list, node), true
		}
	}
	return list
}

// mergeFlags returns the module flags of the result.
func mergeFlags(dst, src *ir.Module, mapper *cloning.Mapper, warn func(string, ...any)) ([]*ir.Metadata, error) {
	flags := slices.Clone(dst.NamedNodes(moduleFlags))
	find := func(key *ir.Metadata) int {
		return slices.IndexFunc(flags, func(flag *ir.Metadata) bool { return flag.Ref(1) == key && behaviour(flag) != flagRequire })
	}
	inBoth := map[*ir.Metadata]bool{}
	for _, original := range src.NamedNodes(moduleFlags) {
		flag := mapper.Metadata(original)
		at := find(flag.Ref(1))
		if at < 0 || behaviour(flag) == flagRequire {
			flags = union(flags, []*ir.Metadata{flag})
			continue
		}
		merged, err := mergeFlag(dst, flags[at], flag, warn)
		if err != nil {
			return nil, fmt.Errorf("linking module flags '%s' of '%s' and '%s': %w", flag.Ref(1).Text(), dst.Name, src.Name, err)
		}
		flags[at], inBoth[flag.Ref(1)] = merged, true
	}
	bothHaveFlags := len(dst.NamedNodes(moduleFlags)) > 0 && len(src.NamedNodes(moduleFlags)) > 0
	for i, flag := range flags {
		switch value := flag.Ref(2); behaviour(flag) {
		case flagMin: // a module without the flag counts as 0
			if bothHaveFlags && !inBoth[flag.Ref(1)] && value.Value() != nil {
				flags[i] = dst.Tuple(flag.Ref(0), flag.Ref(1), dst.MetadataValue(ir.Zero(value.Value().Type())))
			}
		case flagRequire:
			if at := find(value.Ref(0)); at < 0 || flags[at].Ref(2) != value.Ref(1) {
				return nil, fmt.Errorf("linking module flags '%s': it does not have the required value", value.Ref(0).Text())
			}
		}
	}
	return flags, nil
}

func mergeFlag(m *ir.Module, own, other *ir.Metadata, warn func(string, ...any)) (*ir.Metadata, error) {
	how, otherHow := behaviour(own), behaviour(other)
	x, y := own.Ref(2), other.Ref(2)
	switch {
	case how == otherHow:
	case how == flagOverride:
		return own, nil
	case otherHow == flagOverride:
		return other, nil
	case how == flagWarning && otherHow >= flagMax:
		own, how = m.Tuple(other.Ref(0), own.Ref(1), x), otherHow
	case otherHow != flagWarning || how < flagMax:
		return nil, errors.New("they have conflicting behaviours")
	}
	a, _ := x.Uint()
	b, _ := y.Uint()
	switch {
	case how == flagAppend:
		x = m.Tuple(slices.Concat(x.Refs(), y.Refs())...)
	case how == flagAppendUnique:
		x = m.Tuple(union(x.Refs(), y.Refs())...)
	case how == flagMax && b > a, how == flagMin && b < a:
		x = y
	case x == y, how >= flagMax:
	case how == flagWarning:
		warn("linking module flags '%s': they have conflicting values", own.Ref(1).Text())
	default:
		return nil, errors.New("they have conflicting values")
	}
	return m.Tuple(own.Ref(0), own.Ref(1), x), nil
}
