// Package instrument implements opt's flags for watching a pipeline: dumps, logs, timing,
// statistics, bisection, remarks and progress.
package instrument

import (
	"fmt"
	"io"
)

// logf writes to a stream that keeps its own errors, as a pass context's and a strings.Builder do.
func logf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
