package launcher

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
)

// llvmRelease is the release whose IR we read and write.
const llvmRelease = "22"

// plan is what clang's driver says it would do.
type plan struct {
	// messages are the driver's own warnings.
	messages string
	jobs     []job
}

// ask runs clang -###. It returns false if the command fails, or if that clang's IR is not ours.
func (l *launcher) ask(ctx context.Context, command []string) (plan, bool) {
	cmd := newChild(ctx, slices.Insert(slices.Clone(command), 1, "-###")...)
	cmd.Env = append(os.Environ(), "TMPDIR="+l.scratch) // so the plan's temporary files lie there
	said, err := capture(cmd, nil)
	if err != nil || len(said.stdout) > 0 {
		return plan{}, false
	}
	return parsePlan(string(said.stderr))
}

var (
	versionLine = regexp.MustCompile(`^(.* )?clang version (\d+)\.`)
	bannerLine  = regexp.MustCompile(
		`^(Target|Thread model|InstalledDir|Build config|Configuration file|\w+ configuration file directory): |^ \(in-process\)`)
)

func parsePlan(text string) (p plan, ok bool) {
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var j job
			j, text = parseJob(text)
			if j == nil {
				return plan{}, false
			}
			p.jobs = append(p.jobs, j)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if version := versionLine.FindStringSubmatch(line); version != nil {
			// Apple counts its releases in another way.
			ok = version[2] == llvmRelease && version[1] != "Apple "
		} else if strings.Contains(line, "error: ") {
			return plan{}, false
		} else if !bannerLine.MatchString(line) {
			p.messages += line + "\n"
		}
	}
	return p, ok
}

// parseJob reads words in double quotes, in which a backslash escapes, up to the end of a line.
func parseJob(text string) (j job, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var word strings.Builder
		i := len(` "`)
		for ; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			word.WriteByte(text[i])
		}
		if i == len(text) {
			return nil, ""
		}
		j, text = append(j, word.String()), text[i+1:]
	}
	// A recorded command line would otherwise have our question in it.
	for i := 1; i < len(j); i++ {
		if j[i-1] == "-dwarf-debug-flags" || j[i-1] == "-record-command-line" {
			j[i] = strings.Replace(j[i], " -###", "", 1)
		}
	}
	return j, strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}
