package launcher_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

func TestMake(t *testing.T) {
	p := newProject(t, "project", "make")
	const build = "make -j4 CC='loopcc clang'"
	assert.Equal(t, productResult, p.run(build+" -s; ./program"))
	assert.True(t, p.isVectorised("product.o"))
	p.run(build + " -q")
	assert.Equal(t, 1, p.try("touch -d tomorrow product.h; "+build+" -q").Status)
	assert.Empty(t, p.leftovers())
}

func TestCMakeAndNinja(t *testing.T) {
	p := newProject(t, "project", "cmake", "ninja")
	p.run("cmake -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_LAUNCHER='loopcc;--alone'")
	assert.Equal(t, productResult, p.run("ninja -C out > log; out/program"))
	assert.True(t, p.isVectorised("out/libproduct.so"))
	assert.Contains(t, p.run("ninja -C out"), "no work to do")
	assert.Contains(t, p.run("touch -d tomorrow product.h; ninja -n -C out"), "product.c.o")
}

// hitsCache compiles product.c, and reports whether ccache had the result.
func (p *project) hitsCache(compiler string) bool {
	p.Helper()
	statistics := p.run("rm -f product.o; ccache -z; " + compiler + " -O3 -c product.c; ccache --print-stats")
	return regexp.MustCompile(`(direct|preprocessed)_cache_hit\t1`).MatchString(statistics)
}

func TestCcache(t *testing.T) {
	p := newProject(t, "project", "ccache")
	assert.False(t, p.hitsCache("ccache clang"))
	assert.False(t, p.hitsCache("loopcc ccache clang"), "clang's own object is not ours")
	assert.True(t, p.hitsCache("loopcc ccache clang"))
	assert.True(t, p.isVectorised("product.o"))
	assert.False(t, p.hitsCache("loopcc --alone ccache clang"))

	p.run("mkdir links; ln -s $(which ccache) links/clang")
	assert.False(t, p.hitsCache("loopcc links/clang -g"))
	assert.True(t, p.hitsCache("loopcc links/clang -g"))
	assert.True(t, p.isVectorised("product.o"))

	for range 2 {
		p.hitsCache("loopcc -print-schedule=chosen ccache clang")
		p.run("mv chosen steps") // no hit has kept it from being written
	}
	const scheduled = "loopcc -schedule=steps ccache clang"
	assert.False(t, p.hitsCache(scheduled))
	assert.True(t, p.hitsCache(scheduled))
	p.run("echo '# edited' >> steps")
	assert.False(t, p.hitsCache(scheduled))

	// In the other orders ccache cannot know of the file, so nothing may be stored.
	assert.False(t, p.hitsCache("ccache loopcc -schedule=steps clang"))
	assert.False(t, p.hitsCache("ccache loopcc -schedule=steps clang"))
	assert.Contains(t, p.try("LOOPCC_FLAGS=-schedule=steps CCACHE_PREFIX=loopcc ccache clang -O2 -c main.c").Stderr,
		"write 'loopcc ccache clang'")
}

func TestCcacheWithAPlugin(t *testing.T) {
	p := newProject(t, "project", "ccache", "go")
	p.run("loopcc --opt -new-plugin=mine")
	const command = "loopcc -load-pass-plugin=mine ccache clang"
	assert.False(t, p.hitsCache(command))
	assert.True(t, p.hitsCache(command))
	pass := p.run("grep -m1 '^package ' mine/pass.go")
	p.write("mine/more.go", pass+"\nfunc init() { println(\"edited\") }\n")
	assert.Contains(t, p.run(command+" -O3 -c product.c"), "edited")
}

// startDistcc starts a server on the loopback interface, and returns the path of its log.
func (p *project) startDistcc() (log string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(p, err)
	address := listener.Addr().(*net.TCPAddr)
	require.NoError(p, listener.Close())
	// Started by root, the server becomes another user, who must reach its files and loopcc.
	home, err := os.MkdirTemp("", "distccd")
	require.NoError(p, err)
	require.NoError(p, os.Chmod(home, 0o777))
	p.run("chmod a+rx " + binDir + " " + binDir + "/loopcc")
	log, allowed := filepath.Join(home, "log"), filepath.Join(home, "commands")
	require.NoError(p, os.WriteFile(allowed, []byte(filepath.Join(binDir, "loopcc")+"\n"), 0o644))

	server := exec.Command("distccd", "--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1", "--jobs=2",
		fmt.Sprint("--port=", address.Port), "--log-file="+log, "--log-level=info")
	server.Env = append(p.env, "TMPDIR="+home, "DISTCC_CMDLIST="+allowed)
	require.NoError(p, server.Start())
	p.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM) // it ends its workers
		_ = server.Wait()
		_ = os.RemoveAll(home)
	})
	require.Eventually(p, func() bool {
		text, _ := os.ReadFile(log)
		return strings.Contains(string(text), "daemon started")
	}, time.Minute, 10*time.Millisecond)
	p.env = append(p.env, "DISTCC_HOSTS="+address.String(), "DISTCC_FALLBACK=0")
	return log
}

func TestDistcc(t *testing.T) {
	p := newProject(t, "project", "distcc", "distccd", "ccache", "make")
	log := p.startDistcc()
	awaitServed := func(want int) {
		t.Helper()
		assert.EventuallyWithT(t, func(c *assert.CollectT) {
			text, _ := os.ReadFile(log)
			assert.Equal(c, want, strings.Count(string(text), "COMPILE_OK"), "%s", text)
		}, 10*time.Second, 10*time.Millisecond)
	}
	assert.Equal(t, productResult, p.run("make -s -j4 CC='loopcc distcc clang'; ./program"))
	assert.True(t, p.isVectorised("product.o"))
	awaitServed(2)

	assert.False(t, p.hitsCache("loopcc --alone ccache distcc clang"))
	assert.True(t, p.hitsCache("loopcc --alone ccache distcc clang"))
	assert.True(t, p.isVectorised("product.o"))
	awaitServed(3)

	p.run("loopcc -report distcc clang -O3 -c product.c; test -s product.o.html") // a server would keep the report
	awaitServed(3)
}

func TestCargo(t *testing.T) {
	llvmtools.NeedRustc(t)
	p := newProject(t, "crate", "cargo", "ar")
	const build = "rm -rf target; cargo build --release --offline -q; "
	p.env = append(p.env, "CARGO_TARGET_DIR=target")
	want := p.try(build + "target/release/product").Stdout
	require.Contains(t, want, "true")
	require.False(t, p.isVectorised("target/release/libproduct.rlib"))

	p.write(".cargo/config.toml", "[build]\nrustc-wrapper = \"loopcc\"\n")
	for _, flags := range []string{"", "--alone"} {
		said := p.run("export LOOPCC_FLAGS='-pass-remarks=nest " + flags + "'; " + build)
		assert.Contains(t, said, "remark: ", flags)
		assert.NotContains(t, said, "warning", flags)
		assert.True(t, p.isVectorised("target/release/libproduct.rlib"), flags)
		assert.Equal(t, want, p.try("target/release/product").Stdout, flags)
	}
	assert.Equal(t, want, p.try("export CARGO_PROFILE_RELEASE_LTO=true; "+build+"target/release/product").Stdout)

	p.run("echo 'fn broken() -> u8 { missing }' >> src/lib.rs")
	o := p.try(build)
	assert.Equal(t, 101, o.Status)
	assert.Equal(t, 1, strings.Count(o.Stderr, "cannot find value `missing`"), o.Stderr)
	assert.Empty(t, p.leftovers())
}
