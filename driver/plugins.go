package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/pluginhost"
)

// runWithPlugins hands the command to an opt that has the plugins of -load-pass-plugin, if there are any.
func (s *session) runWithPlugins(ctx context.Context) (handled bool, err error) {
	plugins, rest, err := pluginhost.Extract(s.Args)
	if err != nil || len(plugins) == 0 {
		return err != nil, err
	}
	if len(s.Plugins) > 0 {
		return true, errors.New("this opt has plugins compiled in and cannot load more; give them all to the plain opt with -" + pluginhost.Flag)
	}
	status, err := pluginhost.Run(ctx, pluginhost.Command{
		Name: "opt", Package: "driver", Caller: s.program(), Plugins: plugins, Args: rest,
		Dir: s.Dir, Stdin: s.Stdin, Stdout: s.Stdout, Stderr: s.Stderr,
	})
	if err != nil {
		return true, err
	}
	return true, exitError(status)
}

// newPlugin serves -new-plugin.
func (s *session) newPlugin() error {
	dir := s.flags.newPlugin
	isTaken := func(name string) bool {
		_, err := s.registry.PassName(name)
		return err == nil || name == "module" || name == "cgscc" || name == "function" || name == "loop" || name == "extension"
	}
	pass, err := pluginhost.Scaffold(s.path(dir), isTaken)
	if err != nil {
		return err
	}
	return s.print(fmt.Sprintf("Wrote the plugin %s, with the loop pass '%s' in pass.go. Next:\n\n  cd %s\n  go test\n  %s\n",
		dir, pass, cli.Quote(dir),
		"opt -"+pluginhost.Flag+"=. -passes="+pass+" -pass-remarks="+pass+" -S testdata/basic.ll"))
}
