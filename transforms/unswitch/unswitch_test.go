package unswitch_test

import (
	"testing"

	"github.com/loopopt/loopopt/internal/cfgtest/looptest"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/unswitch"
)

func TestTrivialOnRandomPrograms(t *testing.T) { looptest.Check(t, nil, unswitch.Pass) }

func TestNontrivialOnRandomPrograms(t *testing.T) {
	looptest.Check(t, passmgr.Options{"unswitch-threshold": "100", "unswitch-num-initial-unscaled-candidates": "2"},
		passmgr.With(unswitch.Pass, "nontrivial"))
}
