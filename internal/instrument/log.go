package instrument

import "github.com/loopopt/loopopt/passmgr"

// Log is -debug-pass-manager.
func Log(withAnalyses bool) passmgr.Instrument {
	log := passmgr.Instrument{
		Skipped: func(x passmgr.Execution) {
			logf(x.Context.Out(), "Skipping pass %s on %s due to optnone attribute\n", x.Pass(), x.Unit)
		},
		Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
			logf(x.Context.Out(), "Running pass: %s on %s", x.Pass(), x.Unit)
			if x.Level() == "function" {
				n, plural := x.Unit.Functions()[0].NumInstrs(), "s"
				if n == 1 {
					plural = ""
				}
				logf(x.Context.Out(), " (%d instruction%s)", n, plural)
			}
			logf(x.Context.Out(), "\n")
			return nil
		},
	}
	if withAnalyses {
		log.Analysis = func(c *passmgr.Context, name string, unit passmgr.Unit) func() {
			logf(c.Out(), "Running analysis: %s on %s\n", name, unit)
			return nil
		}
		log.Invalidated = func(c *passmgr.Context, name string, unit passmgr.Unit) {
			logf(c.Out(), "Invalidating analysis: %s on %s\n", name, unit)
		}
	}
	return log
}
