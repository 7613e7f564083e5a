package driver_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Building and running plugins takes the Go toolchain many seconds; .ci/plugin-tutorial tests that.

func TestWhatIsNoPlugin(t *testing.T) {
	s := newSandbox(t)
	s.write("loose/pass.go", "package loose\n")
	s.fails("only LLVM's own opt can load", "-load-pass-plugin=libMyPass.so")
	s.fails("cannot find the plugin nowhere", "--load-pass-plugin", "nowhere")
	s.fails("not a folder with Go files", "-load-pass-plugin=in.ll")
	s.fails("needs a folder", "-load-pass-plugin")
	s.fails("run 'go mod init NAME'", "-load-pass-plugin=loose")
}

func TestNewPlugin(t *testing.T) {
	s := newSandbox(t)
	for _, cache := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(cache, t.TempDir())
	}
	for dir, want := range map[string][2]string{
		"a/My Hoist": {"myhoist", "my-hoist"},
		"lcssa":      {"mylcssa", "my-lcssa"},
		"range":      {"myrange", "my-range"},
	} {
		s.opt(0, "-new-plugin="+dir)
		require.Contains(t, s.read(dir+"/pass.go"), "\npackage "+want[0]+"\n")
		require.Contains(t, s.read(dir+"/testdata/basic.ll"), "-passes="+want[1]+" ")
		require.Contains(t, s.read(dir+"/go.mod"), "module example.com/"+want[1]+"\n")
	}
	s.fails("is not empty", "-new-plugin=lcssa")

	t.Setenv("PATH", "")
	s.fails("there is no 'go' on PATH", "-load-pass-plugin=lcssa")
}
