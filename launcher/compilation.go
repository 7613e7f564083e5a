package launcher

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// compilation is one job of clang's, split in three.
type compilation struct {
	*clangRun
	job job
}

func (c *compilation) run(ctx context.Context) error {
	bitcode := c.scratchFile("front.bc")
	front, err := capture(newChild(ctx, c.job.frontEnd(bitcode, c.wantsPositions())...), c.stdin)
	if err != nil {
		c.said.add(front)
		return err
	}
	style := styleOf(c.job)
	u := unit{
		bitcode: bitcode, source: c.job.input(), output: c.outputName(),
		level: c.job.level(), needsLLVM: c.job.has(needLLVM...), remarkFilter: style.passFilter(),
	}
	record := c.job.value("-opt-record-file")
	if record != "" && c.job.value("-opt-record-format") == "yaml" && !c.job.has("-opt-record-passes") {
		u.remarkFilter = "."
	} else {
		record = ""
	}
	result, err := c.optimise(ctx, u)
	if err != nil {
		return err
	}
	c.ours = append(c.ours, style.render(result)...)
	if err := c.finish(ctx, front, u, result, style); err != nil || record == "" {
		return err
	}
	return appendRemarks(record, result.remarks)
}

// outputName is what {} stands for. An object on its way to the linker is named as -c would name it.
func (c *compilation) outputName() string {
	output := c.job.output()
	if output != "-" && output != os.DevNull && !strings.HasPrefix(output, c.scratch) {
		return output
	}
	base := filepath.Base(c.job.input())
	return strings.TrimSuffix(base, filepath.Ext(base)) + ".o"
}

// finish runs the back end. That has no source to quote, so where it has more to say than remarks, the
// user hears what clang says of the whole job.
func (c *compilation) finish(ctx context.Context, front transcript, u unit, result outcome, style style) error {
	back, backErr := c.backEnd(ctx, result)
	remarks, onlyRemarks := style.requote(back.stderr)
	if backErr == nil && (len(back.stderr) == 0 || result.changed && onlyRemarks) {
		c.said.add(front)
		c.said.add(transcript{back.stdout, remarks})
		return nil
	}
	whole, err := capture(newChild(ctx, c.job...), c.stdin)
	switch {
	case err != nil, !result.changed:
	case backErr != nil:
		c.ours = append(c.ours, c.blame(u, result.arguments, "clang refused their result: "+firstLine(back.stderr))...)
	default:
		back, err = c.backEnd(ctx, result) // for the files that the whole job has overwritten
		whole.stdout = back.stdout
	}
	c.said.add(whole)
	return err
}

func (c *compilation) backEnd(ctx context.Context, result outcome) (transcript, error) {
	var flags []string
	if result.final {
		flags = append(flags, "-disable-llvm-passes")
	}
	// LLVM names a module after its file, and writes that name into the object, for AddressSanitizer say.
	// So the bitcode stands in the source's place. CodeView would record the overlay's temporary path.
	input := c.job.input()
	if input == "-" || c.job.has("-gcodeview") || !utf8.ValidString(input+result.bitcode) {
		data, err := os.ReadFile(result.bitcode)
		if err != nil {
			return transcript{}, err
		}
		return capture(newChild(ctx, c.job.backEnd("-", flags...)...), data)
	}
	overlay := c.scratchFile("overlay.json")
	if err := writeOverlay(overlay, input, result.bitcode); err != nil {
		return transcript{}, err
	}
	return capture(newChild(ctx, c.job.backEnd(input, append(flags, "-ivfsoverlay", overlay)...)...), nil)
}

// writeOverlay writes a virtual file system of clang's, in which name has the contents of another file.
func writeOverlay(path, name, contents string) error {
	type root struct {
		Type     string `json:"type"`
		Name     string `json:"name"`
		Contents string `json:"external-contents"`
	}
	name, nameErr := filepath.Abs(name)
	text, err := json.Marshal(struct {
		Version       int    `json:"version"`
		ExternalNames bool   `json:"use-external-names"`
		Roots         []root `json:"roots"`
	}{Roots: []root{{"file", name, contents}}})
	return errors.Join(nameErr, err, os.WriteFile(path, text, 0o600))
}
