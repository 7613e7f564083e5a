package launcher

import (
	"os"
	"slices"
	"strings"
)

// job is one command of a plan. That of a compilation ends in: -o OUTPUT -x LANGUAGE INPUT.
type job []string

const compilationTail = 5

func (j job) isCompilation() bool {
	n := len(j)
	return n > compilationTail+1 && j[1] == "-cc1" && j[n-5] == "-o" && j[n-3] == "-x"
}

func (j job) output() string   { return j[len(j)-4] }
func (j job) language() string { return j[len(j)-2] }
func (j job) input() string    { return j[len(j)-1] }

// has reports whether a word matches a pattern. A pattern is a word, or a prefix followed by *.
func (j job) has(patterns ...string) bool {
	return slices.ContainsFunc(j, func(word string) bool { return matchesAny(word, patterns) })
}

func matchesAny(word string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return word == pattern || open && strings.HasPrefix(word, prefix)
	})
}

// value returns the word after the last mention of a flag, or "".
func (j job) value(flag string) string {
	for i := len(j) - 2; i > 0; i-- {
		if j[i] == flag {
			return j[i+1]
		}
	}
	return ""
}

var (
	languages = []string{"c", "c++", "cpp-output", "c++-cpp-output", "ir"}
	// generatingActions are those that run LLVM.
	generatingActions = []string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}

	// Under these flags, passes ahead of LLVM's would change what the flag means.
	untouchable = []string{
		// They count the source's own lines, edges, calls or allocations.
		"-coverage-notes-file*", "-coverage-data-file*", "-fcoverage-mapping", "-fsanitize-coverage*",
		"-finstrument-function*", "-fmemory-profile*",
		// They ask for the front end's IR, or for none of the usual passes.
		"-disable-llvm-passes", "-disable-llvm-optzns", "-fembed-bitcode*", "-fthinlto-index*",
		// The module is one of several that belong together.
		"-fcuda-*", "-fopenmp-targets*", "--offload-targets*", "-fopenmp-is-target-device", "-fsycl*", "-fembed-offload*",
		"-mlink-bitcode-file", "-mlink-builtin-bitcode",
		// The job does more than one compilation, or does it elsewhere.
		"-fmodule-output*", "-verify*", "-working-directory*",
	}
	// These flags are carried out by passes of LLVM's middle end.
	needLLVM = []string{
		"-fsanitize*", "-fprofile-instrument*", "-fprofile-sample-use*", "-fpseudo-probe-for-profiling",
		"-fdebug-info-for-profiling", "-flto*", "-ffat-lto-objects", "-fpass-plugin*", "-fveclib*", "-fmerge-functions",
		"-fsplit-cold-code", "-floop-interchange", "-fexperimental-loop-fusion", "-fexperimental-sanitize-metadata*", "-mllvm",
	}
	// These flags describe the run of the whole job, so only that may see them.
	wholeRun = []string{"-v", "-serialize-diagnostic-file", "-ftime-trace*", "-ftime-report*", "-print-stats", "-stats-file*"}
)

// level returns the level of optimisation, as our presets are named, or "" if our passes have no place in the job.
func (j job) level() string {
	if !j.isCompilation() || !j.has(generatingActions...) || !slices.Contains(languages, j.language()) {
		return ""
	}
	// What comes from a pipe could not be read a second time. An absent input is an earlier job's output.
	info, err := os.Stat(j.input())
	isPipe := j.input() != "-" && err == nil && !info.Mode().IsRegular()
	if isPipe || j.has(untouchable...) {
		return ""
	}
	level := ""
	for _, word := range j[:len(j)-compilationTail] {
		switch word {
		case "-O0", "-Og":
			level = ""
		case "-O":
			level = "O1"
		case "-O1", "-O2", "-O3", "-Os", "-Oz":
			level = word[1:]
		case "-Ofast":
			level = "O3"
		}
	}
	if schedules(level) && !j.has("-vectorize-loops") { // the user wrote -fno-vectorize
		return ""
	}
	return level
}

// stage returns the job without its tail, the flags of the whole run, and the given ones with their values.
func (j job) stage(dropWithValue ...string) job {
	var words job
	for i := 0; i < len(j)-compilationTail; i++ {
		switch {
		case j[i] == "-serialize-diagnostic-file", slices.Contains(dropWithValue, j[i]):
			i++
		case !matchesAny(j[i], wholeRun):
			words = append(words, j[i])
		}
	}
	return words
}

// frontEnd returns the job that writes bitcode before any pass has run.
func (j job) frontEnd(bitcode string, positions bool) job {
	// The last action counts. With the order of uses kept, LLVM goes on as if it had never stopped.
	words := append(j.stage(), "-emit-llvm-bc", "-emit-llvm-uselists", "-disable-llvm-passes")
	words = slices.DeleteFunc(words, func(word string) bool {
		return word != "-emit-llvm-bc" && slices.Contains(generatingActions, word)
	})
	if positions && !j.has("-Rpass*") {
		words = append(words, "-Rpass-missed=^$") // any -R flag makes clang track positions, and emit none of them
	}
	if words.has("-Rpass*", "-opt-record-file") { // loops and arrays are then called as in the source
		words = slices.DeleteFunc(words, func(word string) bool { return word == "-discard-value-names" })
	}
	return append(words, "-o", bitcode, "-x", j.language(), j.input())
}

// backEnd returns the job that goes on from bitcode.
func (j job) backEnd(bitcode string, more ...string) job {
	words := append(j.stage("-dependency-file", "-header-include-file", "-include-pch"), more...)
	return append(words, "-o", j.output(), "-x", "ir", bitcode)
}
