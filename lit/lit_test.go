package lit_test

import (
	"testing"

	"github.com/loopopt/loopopt/lit"
	"github.com/loopopt/loopopt/passmgr"
)

func TestOptionsReachOpt(t *testing.T) {
	plugin := passmgr.Plugin{Name: "demo", Pipelines: []passmgr.NamedPipeline{{Name: "demo", Doc: "Verifies the module.", Passes: "verify"}}}
	lit.Run(t, "testdata/options", lit.Options{Plugins: []passmgr.Plugin{plugin}, OptArgs: []string{"-S"}})
}

func TestSemanticsNeedAVerdict(t *testing.T) {
	lit.Run(t, "testdata/semantics", lit.Options{VerifySemantics: true})
}
