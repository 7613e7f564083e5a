package instrument

import (
	"reflect"
	"strings"

	"github.com/loopopt/loopopt/passmgr"
)

// PassFrames cuts a stack trace down to the frames between the panic and the pass manager.
// Each takes two lines: the function, and its place.
func PassFrames(stack []byte) string {
	lines := strings.Split(strings.TrimSpace(string(stack)), "\n")[1:]
	var frames []string
	for i := 0; i+1 < len(lines); i += 2 {
		call, place := lines[i], strings.TrimSpace(lines[i+1])
		if strings.HasPrefix(call, "panic(") {
			frames = frames[:0]
			continue
		}
		if strings.Contains(call, "passmgr.(*Context).guard(") {
			break
		}
		if at := strings.LastIndexByte(call, '('); at > 0 && !strings.HasPrefix(call, "runtime.") {
			place, _, _ = strings.Cut(place, " +0x")
			frames = append(frames, "  "+call[:at]+"\n      "+place)
		}
	}
	for len(frames) > 1 && strings.HasPrefix(frames[len(frames)-1], "  "+reflect.TypeFor[passmgr.Error]().PkgPath()) {
		frames = frames[:len(frames)-1]
	}
	return strings.Join(frames, "\n")
}
