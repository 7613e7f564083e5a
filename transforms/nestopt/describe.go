package nestopt

import (
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
)

// describe tells the report of a nest. raised is nil if it could not be raised.
func (w *walker) describe(run, *schedule.Schedule, plan.Plan) {}
