package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
)

func TestRepetition(t *testing.T) {
	require.Equal(t, prelude+"a 0-1/2 1-2/2 b\nc0\nc1\n", shape{text: "a{{ $i-$j/$n}} b\n{{\nc$i\n}}"}.module(2))
}

// Limits against quadratic work set in only on crowded input, and must leave the IR and the analyses right.
func TestEachShapeStaysValid(t *testing.T) {
	for _, name := range shapeNames() {
		t.Run(name, func(t *testing.T) {
			s, err := readShape(name)
			require.NoError(t, err)
			var errors strings.Builder
			opt := driver.Command{
				Args:  []string{"-O3", "-verify-each", "-disable-output"},
				Stdin: strings.NewReader(s.module(70)), Stderr: &errors,
			}
			require.Zero(t, opt.Run(t.Context()), errors.String())
		})
	}
}
