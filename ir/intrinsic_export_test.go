package ir

import "strings"

// DeclareEveryIntrinsic declares each row of the tables with some types that fit it, and returns the
// names of those that it could not.
func DeclareEveryIntrinsic(m *Module) (failed []string) {
	const lanes = 840 // divisible by every factor of interleaving
	c := m.ctx
	samples := map[string]*Type{
		"any": c.Int(32), "anyint": c.Int(64), "anyfloat": c.Simple(TypeDouble), "anyptr": c.PtrIn(1),
		"anyvec": c.Vector(lanes, c.Int(16)), "$0.ptrs": c.Vector(lanes, c.Ptr()),
	}
	for name, info := range intrinsicsByName {
		var overloads []*Type
		for pattern := range strings.FieldsSeq(info.results + " " + info.params) {
			if isOverloadPattern(pattern) {
				overloads = append(overloads, samples[pattern])
			}
		}
		if m.DeclareIntrinsic(name, overloads...) == nil {
			failed = append(failed, name)
		}
	}
	return failed
}
