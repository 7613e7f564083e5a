package tile

import (
	"testing"

	"github.com/loopopt/loopopt/lit"
	"github.com/loopopt/loopopt/passmgr"
)

func TestLit(t *testing.T) {
	lit.Run(t, "testdata", lit.Options{
		Plugins:         []passmgr.Plugin{Plugin},
		OptArgs:         []string{"-verify-each"},
		VerifySemantics: true,
	})
}
