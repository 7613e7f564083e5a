package lit_test

import (
	"testing"

	"github.com/loopopt/loopopt/lit"
	"github.com/loopopt/loopopt/passmgr"
)

func TestOptionsReachOpt(t *testing.T) {
	plugin := passmgr.Plugin{Name: "demo", Pipelines: []passmgr.NamedPipeline{{Name: "demo", Doc: "Verifies the module.", Passes: "verify"}}}
	lit.Run(t, "testdata", lit.Options{Plugins: []passmgr.Plugin{plugin}, OptArgs: []string{"-S"}})
}
