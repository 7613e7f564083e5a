package launcher

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/passmgr"
)

const colourFlag = "-fcolor-diagnostics"

// remarkGroups are clang's names for the kinds of remark.
var remarkGroups = map[string]string{
	passmgr.RemarkPassed.String():   "pass",
	passmgr.RemarkMissed.String():   "pass-missed",
	passmgr.RemarkAnalysis.String(): "pass-analysis",
}

// style writes diagnostics as a job's flags tell clang to.
type style struct {
	// patterns has, for each group of remarks that is shown, the passes to show.
	patterns            map[string]*regexp.Regexp
	colour, quoteSource bool
	sources             map[string][]string
}

func styleOf(j job) style {
	s := style{
		patterns: map[string]*regexp.Regexp{}, sources: map[string][]string{},
		colour:      j.has(colourFlag),
		quoteSource: !j.has("-fno-caret-diagnostics"),
	}
	for _, word := range j {
		flag, pattern, _ := strings.Cut(word, "=")
		for _, group := range remarkGroups {
			switch flag {
			case "-R" + group, "-Reverything":
				if compiled, err := regexp.Compile(pattern); err == nil { // else the front end has refused it
					s.patterns[group] = compiled
				}
			case "-Rno-" + group, "-Rno-everything":
				delete(s.patterns, group)
			}
		}
	}
	return s
}

// passFilter matches the passes of which any remark is shown. It is empty if there are none.
func (s style) passFilter() string {
	var patterns []string
	for _, group := range slices.Sorted(maps.Keys(s.patterns)) {
		patterns = append(patterns, "(?:"+s.patterns[group].String()+")")
	}
	return strings.Join(patterns, "|")
}

var (
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// placedRemark is how clang writes a remark if it has no source.
	placedRemark = regexp.MustCompile(`^remark: (.*?):(\d+):(\d+): (.*)`)
	// failedPragma is the warning of one of our passes that it could not do what the source asks.
	failedPragma = regexp.MustCompile(`(?m)^warning: .* as its pragma asks.*\n`)
)

func parsePlaced(line string) (at passmgr.Position, message string, ok bool) {
	m := placedRemark.FindStringSubmatch(colourCode.ReplaceAllString(line, ""))
	if m == nil {
		return at, "", false
	}
	at.File = m[1]
	at.Line, _ = strconv.Atoi(m[2]) // the pattern admits only digits
	at.Column, _ = strconv.Atoi(m[3])
	return at, m[4], true
}

// render returns all that our passes have to say about a compilation.
func (s style) render(result outcome) (text []byte) {
	text = failedPragma.ReplaceAll(result.text, nil) // LLVM's passes follow, and judge the pragma themselves
	for _, r := range result.remarks {
		group := remarkGroups[r.kind]
		if pattern := s.patterns[group]; pattern != nil && pattern.MatchString(r.pass) {
			text = s.appendRemark(text, r.position, fmt.Sprintf("%s [-R%s=%s]", r.message, group, r.pass))
		}
	}
	return text
}

// requote rewrites the back end's remarks as clang writes them when it has the source.
// It returns false if there is anything else.
func (s style) requote(stderr []byte) (text []byte, onlyRemarks bool) {
	for line := range strings.Lines(string(stderr)) {
		switch at, message, isRemark := parsePlaced(line); {
		case isRemark:
			text = s.appendRemark(text, at, message)
		case len(text) == 0, strings.Contains(line, "warning"), strings.Contains(line, "error"):
			return nil, false
		default: // a further line of a remark
			text = append(text, line...)
		}
	}
	return text, true
}

func (s style) appendRemark(text []byte, at passmgr.Position, message string) []byte {
	const bold, blue, green = "1", "0;1;34", "0;1;32"
	paint := func(code, text string) string {
		if !s.colour {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	if at.Line > 0 {
		at.Column = max(at.Column, 1) // a function has none
		text = append(text, paint(bold, at.String()+": ")...)
	}
	text = append(text, paint(blue, "remark: ")+paint(bold, message)+"\n"...)
	line, ok := s.sourceLine(at)
	if !ok {
		return text
	}
	before := expandTabs(line[:min(at.Column-1, len(line))])
	caret := strings.Repeat(" ", len([]rune(before))) + "^"
	number := fmt.Sprintf("%5d", at.Line)
	return fmt.Appendf(text, "%s | %s\n%*s | %s\n", number, expandTabs(line), len(number), "", paint(green, caret))
}

func (s style) sourceLine(at passmgr.Position) (string, bool) {
	if !s.quoteSource || !isRegular(at.File) {
		return "", false
	}
	lines, known := s.sources[at.File]
	if !known {
		data, _ := os.ReadFile(at.File) // without it the remark stands alone
		lines = strings.Split(string(data), "\n")
		s.sources[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return "", false
	}
	return strings.TrimSuffix(lines[at.Line-1], "\r"), true
}

func expandTabs(line string) string {
	const tabStop = 8
	var expanded []rune
	for _, r := range line {
		if r == '\t' {
			expanded = append(expanded, slices.Repeat([]rune{' '}, tabStop-len(expanded)%tabStop)...)
		} else {
			expanded = append(expanded, r)
		}
	}
	return string(expanded)
}
