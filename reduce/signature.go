package reduce

import (
	"regexp"
	"strings"
)

var (
	// particular matches a place in a source file, which tells faults apart, and what does not:
	// names of values and functions, addresses and numbers.
	particular = regexp.MustCompile(`\.(?:go|cpp|cc|c|h|rs|py|inc):\d+|[%@!](?:"[^"]*"|[-\w.$]+)|\b(?:on|in) function ['"]?[-\w.$]+|0x[[:xdigit:]]+|-?\d+`)
	// cause matches the lines in which LLVM, Go, Rust, the C library and the sanitizers say why they stop.
	cause = regexp.MustCompile(`(?m)^.*(?:Assertion .* failed|Assertion failed|UNREACHABLE executed|LLVM ERROR:|panic:|panicked|fatal error:|SUMMARY:|rror:).*$`)
	// llvmFrame matches a line of LLVM's stack dump around its address.
	llvmFrame = regexp.MustCompile(`(?m)^ *#?\d+ +(\S+ +)?0x[[:xdigit:]]{8,}(.*)$`)
	llvmPass  = regexp.MustCompile(`Running pass ["']([^"'<(]+)`)
	// goFrame matches the place of a frame in a Go stack trace.
	goFrame = regexp.MustCompile(`(?m)^\s+(\S+\.go:\d+)`)
)

// comparedFrames covers LLVM's signal handler and the first frames beneath it.
const comparedFrames = 6

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// generalise takes out of a message what changes as a module shrinks.
func generalise(message string) string {
	return particular.ReplaceAllStringFunc(message, func(match string) string {
		if match[0] == '.' {
			return match
		}
		return "_"
	})
}

// crashSignature picks from what a program wrote to standard error the parts that identify its crash.
func crashSignature(stderr string) string {
	reason := cause.FindString(stderr)
	var parts []string
	if passes := llvmPass.FindAllStringSubmatch(stderr, -1); passes != nil {
		parts = append(parts, passes[len(passes)-1][1])
	}
	for _, frame := range llvmFrame.FindAllStringSubmatch(stderr, comparedFrames) {
		parts = append(parts, strings.TrimSpace(frame[2]))
	}
	for _, frame := range goFrame.FindAllStringSubmatch(stderr, -1) {
		if strings.Contains(reason, "panic") && !strings.Contains(frame[1], "/runtime/") {
			parts = append(parts, frame[1])
			break
		}
	}
	if reason == "" && len(parts) == 0 || isBrokenModule(stderr) { // the verifier's complaint comes first
		reason = firstLine(stderr)
	}
	return strings.Join(append(parts, generalise(reason)), "\n")
}

func isBrokenModule(stderr string) bool { return strings.Contains(stderr, "LLVM ERROR: Broken ") }
