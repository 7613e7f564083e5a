package filecheck

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A span is a half-open range of offsets into the input.
type span struct{ start, end int }

type matcher struct {
	opts  Options
	input *source
	vars  *variables
}

// run checks each block between labels on its own, so that one failure does not hide the others.
func (m *matcher) run(steps []step) []error {
	var failures []error
	for start, first := 0, true; len(steps) > 0; first = false {
		block, n := span{start, len(m.input.text)}, len(steps)
		if i := slices.IndexFunc(steps, func(s step) bool { return s.positive != nil && s.positive.kind == kindLabel }); i >= 0 {
			label, err := m.expect(steps[i].positive, block)
			if err != nil {
				return append(failures, err)
			}
			block.end, n = label.end, i+1
		}
		if m.opts.EnableVarScope && !first {
			maps.DeleteFunc(m.vars.strings, func(name, _ string) bool { return name[0] != '$' })
			maps.DeleteFunc(m.vars.numbers, func(name string, _ *big.Int) bool { return name[0] != '$' })
		}
		for _, s := range steps[:n] {
			var err error
			if block.start, err = m.step(s, block); err != nil {
				failures = append(failures, err)
				break
			}
		}
		start, steps = block.end, steps[n:]
	}
	return failures
}

// step matches one step within a span and returns where the next one starts.
func (m *matcher) step(s step, within span) (int, error) {
	start, nots, err := m.matchGroups(s.before, within)
	if err != nil {
		return 0, err
	}
	d := s.positive
	if d == nil {
		return within.end, m.forbid(nots, span{start, within.end})
	}
	found, err := m.expect(d, span{start, within.end})
	if err != nil {
		return 0, err
	}
	gap := span{start, found.start}
	if d.followsPrevious() {
		if lines := strings.Count(m.input.text[gap.start:gap.end], "\n"); lines != pick(d.kind == kindSame, 0, 1) {
			return 0, m.wrongLine(d, gap, lines)
		}
	}
	return found.end, m.forbid(nots, gap)
}

// matchGroups matches the groups of -DAG directives and the -NOT directives before each group.
// It returns the end of the last group and the -NOT directives after it.
func (m *matcher) matchGroups(directives []*directive, within span) (int, []*directive, error) {
	var nots []*directive
	var group []span // sorted by start
	for i, d := range directives {
		if d.kind == kindNot {
			nots = append(nots, d)
			continue
		}
		found, err := m.expectApart(d, within, group)
		if err != nil {
			return 0, nil, err
		}
		at, _ := slices.BinarySearchFunc(group, found, func(a, b span) int { return a.start - b.start })
		group = slices.Insert(group, at, found)
		if i+1 < len(directives) && directives[i+1].kind == kindDAG {
			continue
		}
		if err := m.forbid(nots, span{within.start, group[0].start}); err != nil {
			return 0, nil, err
		}
		for _, member := range group {
			within.start = max(within.start, member.end)
		}
		nots, group = nil, nil
	}
	return within.start, nots, nil
}

// expectApart finds the first match of d that overlaps none of the sorted spans in taken.
func (m *matcher) expectApart(d *directive, within span, taken []span) (span, error) {
	for {
		found, err := m.expect(d, within)
		if err != nil || m.opts.AllowDAGOverlap {
			return found, err
		}
		for len(taken) > 0 && taken[0].end <= found.start {
			taken = taken[1:]
		}
		if len(taken) == 0 || found.end <= taken[0].start {
			return found, nil
		}
		within.start = taken[0].end
	}
}

// expect finds d as many times as it asks for, and returns the span from the first match to the last.
func (m *matcher) expect(d *directive, within span) (span, error) {
	var all span
	for n := range d.count {
		found, ok, err := m.find(d, within)
		if err != nil {
			return all, err
		}
		if !ok {
			return all, m.notFound(d, within, n)
		}
		all = span{pick(n == 0, found.start, all.start), found.end}
		if found.end == within.start {
			break // an empty match would repeat in place
		}
		within.start = found.end
	}
	return all, nil
}

func (m *matcher) forbid(nots []*directive, within span) error {
	for _, d := range nots {
		found, ok, err := m.find(d, within)
		if err != nil {
			return err
		}
		if ok {
			return m.mismatch(d, "excluded string found in input", note{found.start, "found here"})
		}
	}
	return nil
}

// find searches for d once and records the variables that it defines.
func (m *matcher) find(d *directive, within span) (span, bool, error) {
	text := m.input.text[within.start:within.end]
	var bounds []int
	search, err := m.compile(d)
	if err == nil {
		bounds, err = search(text)
	}
	if err != nil {
		return span{}, false, m.mismatch(d, err.Error(), note{within.start, "scanning from here"})
	}
	if bounds == nil {
		return span{}, false, nil
	}
	for i, pc := range d.pieces {
		if pc.defines == "" {
			continue
		}
		if captured := text[bounds[2*i+2]:bounds[2*i+3]]; pc.kind == pieceNumber {
			m.vars.numbers[pc.defines] = pc.format.parse(captured)
		} else {
			m.vars.strings[pc.defines] = captured
		}
	}
	return span{within.start + bounds[0], within.start + bounds[1]}, true, nil
}
