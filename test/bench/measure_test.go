package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSummaries(t *testing.T) {
	require.Equal(t, cost{2, 5, 8}, summarise([]cost{{9, 4, 8}, {1, 5, 7}, {2, 6, 9}}, median))
	ratios := []cost{cost{4, 1, math.NaN()}.over(cost{2, 2, 1}), {8, 2, 1}}
	require.Equal(t, []string{"4.00x", "1.00x", "n/a"}, ratioCells(summarise(ratios, geometricMean)))
}

func TestSerialShare(t *testing.T) {
	require.InDelta(t, 0.2, cost{wall: 2 + 8.0/4, cpu: 10}.serialShare(4), 1e-9)
}
