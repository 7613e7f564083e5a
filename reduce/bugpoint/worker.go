package bugpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/reduce"
)

const (
	// workerFlag makes bugpoint run the pipeline once, for the bugpoint that started it.
	workerFlag = "run-as-worker"
	// failureMarker precedes a worker's failure, as JSON, on standard error.
	failureMarker = "\x00failure:"
)

func (c *command) inProcess() reduce.InProcess {
	o := reduce.InProcess{Registry: c.registry, Options: c.passOptions, VerifyEach: c.verifyEach}
	if c.verifySemantics {
		o.VerifySemantics = &c.compare
	}
	return o
}

func (c *command) optimizer() (reduce.Optimizer, error) {
	if c.optCommand != nil {
		return reduce.OptCommand(slices.Concat(c.optCommand, c.optFlags())), nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	o := &wary{InProcess: c.inProcess(), worker: append(reduce.OptCommand{self, "-" + workerFlag}, c.optFlags()...)}
	o.dangerous.Store(c.isolate)
	return o, nil
}

// work is the whole job of a worker.
func (c *command) work(ctx context.Context, m *ir.Module) error {
	optimised, err := c.inProcess().Optimize(ctx, m, c.passes)
	if failure, ok := errors.AsType[*reduce.Failure](err); ok {
		encoded, _ := json.Marshal(failure) // it holds only strings and a number
		return fmt.Errorf("%s%s", failureMarker, encoded)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(c.output, []byte(text.String(optimised)), 0o666)
}

// wary runs passes in this process once a worker has survived them. Go can neither stop a goroutine
// nor recover from a stack overflow, so after a hang or a fatal error all trials go to workers.
type wary struct {
	reduce.InProcess
	worker              reduce.OptCommand
	survived, dangerous atomic.Bool
}

func (o *wary) Optimize(ctx context.Context, m *ir.Module, passes string) (optimised *ir.Module, err error) {
	if o.survived.Load() && !o.dangerous.Load() {
		if optimised, err = o.InProcess.Optimize(ctx, m, passes); errors.Is(err, context.DeadlineExceeded) {
			o.dangerous.Store(true)
		}
		return optimised, err
	}
	optimised, err = o.worker.Optimize(ctx, m, passes)
	if failure, ok := errors.AsType[*reduce.Failure](err); ok {
		_, encoded, found := strings.Cut(failure.Detail, failureMarker)
		if found && json.Unmarshal([]byte(encoded), failure) == nil {
			o.survived.Store(true)
			return nil, failure
		}
	}
	if err != nil {
		o.dangerous.Store(true)
	}
	o.survived.Store(true)
	return optimised, err
}
