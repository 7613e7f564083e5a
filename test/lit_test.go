package test

import (
	"testing"

	"github.com/loopopt/loopopt/lit"
)

func TestLit(t *testing.T) { lit.Run(t, ".", lit.Options{}) }
