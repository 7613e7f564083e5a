package littest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/loopopt/loopopt/filecheck"
)

// staleChecks names the directives that rejected an output.
type staleChecks struct {
	prefix  string
	output  string
	options filecheck.Options
}

// update rewrites the directives of each failing prefix until the test passes. If it cannot get
// there, it leaves the file as it was and returns the failure.
func (f *testFile) update(ctx context.Context, failure error) error {
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := decodeText(original)
	rewritten := map[string]bool{}
	for last := failure; err == nil; {
		failed, ok := errors.AsType[*runError](last)
		if !ok || failed.stale == nil || rewritten[failed.stale.prefix] {
			if len(rewritten) == 0 {
				return failure
			}
			err = fmt.Errorf("%w\n\nNot updated, since the test also fails with new CHECK lines:\n%w", failure, last)
			break
		}
		rewritten[failed.stale.prefix] = true
		text = failed.stale.rewrite(text, filepath.Dir(f.path), f.scratch)
		err = errors.Join(atomic.WriteFile(path, strings.NewReader(text)), os.RemoveAll(f.scratch), os.Mkdir(f.scratch, 0o777))
		if err == nil {
			if last = f.run(ctx); last == nil {
				return nil
			}
		}
	}
	return errors.Join(err, atomic.WriteFile(path, bytes.NewReader(original)))
}

var (
	definition = regexp.MustCompile(`^define [^@]*(@(?:"[^"]*"|[^(]+))\(`)
	// moduleHeader matches lines that tell where the module came from.
	moduleHeader = regexp.MustCompile(`^(?:; ModuleID =|source_filename =)`)
	// patternSyntax matches text that FileCheck or lit would not take literally, and the mark
	// that stands for a folder's path.
	patternSyntax = regexp.MustCompile(`[\[{]*\x00|[\[{]{2,}|[\[{]*(?:RUN:|REQUIRES:|UNSUPPORTED:|XFAIL:|END\.)`)
)

// A checkBlock holds the directives for one function and whatever the output has before it.
type checkBlock struct {
	function string // empty for the text after the last function
	lines    []string
}

// rewrite replaces the prefix's directives in text. Those for a function go above its definition,
// the others keep the output's order. The given folders' paths become wildcards.
func (s *staleChecks) rewrite(text string, folders ...string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	old := regexp.MustCompile(`^\s*;+\s*` + regexp.QuoteMeta(s.prefix) + `(?:-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+))?(?:\{LITERAL\})?:`)
	blocks := s.blocks(folders)
	index := map[string]int{}
	for i, block := range blocks {
		index[block.function] = i
	}
	var out []string
	next := 0
	emitThrough := func(last int) {
		for ; next <= last; next++ {
			out = append(out, blocks[next].lines...)
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if match := definition.FindStringSubmatch(line); match != nil {
			if i, ok := index[match[1]]; ok {
				emitThrough(i)
			}
		}
		if !old.MatchString(line) {
			out = append(out, line)
		}
	}
	emitThrough(len(blocks) - 1)
	return strings.Join(out, newline) + newline
}

func (s *staleChecks) blocks(folders []string) []checkBlock {
	output := strings.ReplaceAll(s.output, "\r\n", "\n")
	for _, folder := range folders {
		output = strings.ReplaceAll(output, folder, "\x00")
	}
	var blocks []checkBlock
	var block checkBlock
	adjacent := false // whether the previous line has a directive
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(line, "\n")
		suffix := ""
		switch match := definition.FindStringSubmatch(line); {
		case line == "" && block.function != "":
			suffix = "-EMPTY"
		case strings.TrimSpace(line) == "" || moduleHeader.MatchString(line):
			adjacent = false
			continue
		case match != nil:
			block.function, suffix = match[1], "-LABEL"
		case adjacent:
			suffix = "-NEXT"
		}
		block.lines, adjacent = append(block.lines, s.directive(suffix, line)), true
		if line == "}" && block.function != "" {
			blocks, block = append(blocks, block), checkBlock{}
		}
	}
	return append(blocks, block)
}

func (s *staleChecks) directive(suffix, line string) string {
	pattern := patternSyntax.ReplaceAllStringFunc(line, func(text string) string {
		if lead, isFolder := strings.CutSuffix(text, "\x00"); isFolder {
			return "{{" + regexp.QuoteMeta(lead) + ".*}}"
		}
		last := len(text) - 1
		return "{{" + regexp.QuoteMeta(text[:last]) + `\` + text[last:] + "}}"
	})
	head := "; " + s.prefix + suffix + ":"
	if s.options.StrictWhitespace && s.options.MatchFullLines {
		return head + pattern
	}
	if !s.options.StrictWhitespace {
		code := strings.TrimLeft(pattern, " ")
		pattern = pattern[:len(pattern)-len(code)] + strings.Join(strings.FieldsFunc(code, func(r rune) bool { return r == ' ' }), " ")
	}
	return strings.TrimRight(head+strings.Repeat(" ", len("-LABEL ")-len(suffix))+pattern, " ")
}
