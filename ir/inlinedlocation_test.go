package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopopt/loopopt/ir"
)

func TestInlinedLocationsAreUniqued(t *testing.T) {
	m := function("declare void @f()").Module()
	scope := m.DistinctNode(ir.MetadataTuple, nil, nil)
	first, second := m.Location(1, 2, scope, nil), m.Location(3, 4, scope, nil)
	site := m.DistinctNode(ir.DILocation, first.Refs(), first.Nums())

	inlined := []*ir.Metadata{m.InlinedLocation(first, site), m.InlinedLocation(second, site)}
	assert.Same(t, inlined[0], m.Location(1, 2, scope, site))
	assert.Same(t, inlined[1], m.Location(3, 4, scope, site))
	assert.Same(t, m.InlinedLocation(second, inlined[0]), m.Location(3, 4, scope, inlined[0]))
	assert.True(t, m.InlinedLocation(site, site).IsDistinct())
}
