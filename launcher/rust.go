package launcher

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir/bitcode"
)

// rustc cannot go on from bitcode. So it is made to write its one object as unoptimised bitcode, and we
// finish that with clang: in an archive afterwards, and for a program when rustc calls us as its linker.

const (
	clangVariable = "LOOPCC_CLANG"
	// rustLinkVariable holds the [crate] for which loopcc is the linker.
	rustLinkVariable = "LOOPCC_RUST_LINK"
	objectSuffix     = ".rcgu.o"
)

// crate is what it takes to finish the object of one crate.
type crate struct {
	Options                      []string
	Output, Level                string
	Target, Clang, Linker, Notes string
}

var (
	rustHost = regexp.MustCompile(`(?m)^host: (\S+)`)
	ccName   = regexp.MustCompile(`(cc|clang(-\d+)?)$`)
	// sharedTriple matches the targets that have the same name and defaults in rustc and clang.
	sharedTriple = regexp.MustCompile(`^(x86_64|aarch64)-unknown-linux-(gnu|musl)$`)
	// unoptimised makes rustc write one module that no pass has seen.
	unoptimised = []string{"-Ccodegen-units=1", "-Cno-prepopulate-passes"}
)

func (l *launcher) runRustc(ctx context.Context, command []string) error {
	c, outputs, ok := l.planCrate(ctx, command)
	if !ok || l.makeScratch() != nil {
		return l.become(ctx, command...)
	}
	c.Notes = l.scratchFile("notes")
	c.Clang = findClang(ctx)
	if c.Clang == "" {
		fmt.Fprintf(os.Stderr, "loopcc: warning: Rust needs clang %s to generate code; put it on PATH or in %s\n",
			llvmRelease, clangVariable)
		return l.become(ctx, command...)
	}
	if !l.alone && !l.customised() {
		if gains, err := l.crateGains(ctx, c, command); err != nil {
			return err
		} else if !gains {
			return l.become(ctx, command...)
		}
	}
	request, err := json.Marshal(c)
	if err != nil {
		return err
	}
	rustc := newChild(ctx, slices.Concat(command, unoptimised, []string{"-Clinker-plugin-lto", "-Clinker=" + l.self})...)
	rustc.Env = append(os.Environ(), rustLinkVariable+"="+string(request))
	if err := attach(rustc, nil); err != nil {
		return err
	}
	for _, output := range outputs {
		if !isArchive(output) {
			continue
		}
		if err := l.finishArchive(ctx, c, output); err != nil {
			return errors.Join(err, os.Remove(output))
		}
	}
	notes, _ := os.ReadFile(c.Notes) // there may be none
	return transcript{stderr: notes}.show()
}

func isArchive(path string) bool { return filepath.Ext(path) == ".rlib" || filepath.Ext(path) == ".a" }

// planCrate returns false if the command is to run untouched.
func (l *launcher) planCrate(ctx context.Context, command []string) (c crate, outputs []string, ok bool) {
	flags, ok := parseRustCommand(command)
	if !ok {
		return c, nil, false
	}
	about, err := capture(newChild(ctx, command[0], "-vV"), nil)
	host := rustHost.FindSubmatch(about.stdout)
	if err != nil || host == nil || !bytes.Contains(about.stdout, []byte("LLVM version: "+llvmRelease+".")) {
		return c, nil, false
	}
	c = crate{Options: l.words(), Level: flags.level, Target: cmp.Or(flags.target, string(host[1])), Linker: flags.linker}
	// rustc tells from its name how to call a linker, and would call us as it calls cc.
	linksLikeCC := ccName.MatchString(c.Linker)
	names, err := capture(newChild(ctx, append(slices.Clone(command), "--print=file-names")...), nil)
	if err != nil || len(names.stdout) == 0 || !linksLikeCC || !sharedTriple.MatchString(c.Target) {
		return c, nil, false
	}
	for name := range strings.Lines(string(names.stdout)) {
		name = strings.TrimSuffix(name, "\n")
		if filepath.Ext(name) == ".rlib" && flags.embedsBitcode {
			return c, nil, false
		}
		outputs = append(outputs, filepath.Join(flags.folder, name))
	}
	c.Output = outputs[0]
	return c, outputs, true
}

// findClang returns a clang of our release, or "".
func findClang(ctx context.Context) string {
	names := []string{"clang-" + llvmRelease, "clang"}
	if name := os.Getenv(clangVariable); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		said, err := capture(newChild(ctx, name, "-###"), nil)
		if _, ok := parsePlan(string(said.stderr)); ok && err == nil {
			return name
		}
	}
	return ""
}

func (c crate) unit(bitcode string) unit {
	return unit{bitcode: bitcode, source: c.Output, output: c.Output, level: c.Level}
}

// crateGains reports whether a nest of the crate gets scheduled. If none does, rustc alone is best.
// The trial's IR is not used further: a procedural macro may expand differently in the run that writes the metadata.
func (l *launcher) crateGains(ctx context.Context, c crate, command []string) (bool, error) {
	flags, _ := parseRustCommand(command)
	trial := l.scratchFile("trial.bc")
	outputs := []string{"--emit=llvm-bc=" + trial, "--out-dir", l.scratch}
	if _, err := capture(newChild(ctx, slices.Concat(flags.inputs, unoptimised, outputs)...), nil); err != nil {
		return false, ctx.Err() // rustc will say why
	}
	result, err := l.optimise(ctx, c.unit(trial))
	if err != nil || result.changed {
		return result.changed, err
	}
	return false, transcript{stderr: style{}.render(result)}.show()
}

// finishObject replaces bitcode by machine code. It leaves other files alone.
func (l *launcher) finishObject(ctx context.Context, c crate, object string) (finished bool, err error) {
	data, err := os.ReadFile(object)
	if err != nil || !bitcode.HasMagic(data) {
		return false, err
	}
	u := c.unit(l.scratchFile("crate.bc"))
	if err := os.WriteFile(u.bitcode, data, 0o600); err != nil {
		return false, err
	}
	result := outcome{bitcode: u.bitcode}
	// The shim that rustc adds for the allocator has no loops, and must not overwrite the crate's report.
	if strings.Contains(filepath.Base(object), "-cgu.") {
		if result, err = l.optimise(ctx, u); err != nil {
			return false, err
		}
	}
	notes := style{}.render(result)
	said, err := c.generate(ctx, result, object)
	if err != nil && result.changed && ctx.Err() == nil {
		notes = append(notes, l.blame(u, result.arguments, "clang refused their result: "+firstLine(said.stderr))...)
		said, err = c.generate(ctx, outcome{bitcode: u.bitcode}, object)
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot compile the IR of %s: %s", c.Clang, c.Output, said.stderr)
	}
	earlier, _ := os.ReadFile(c.Notes) // there may be none
	return true, os.WriteFile(c.Notes, append(earlier, notes...), 0o600)
}

// generate runs clang with rustc's defaults.
func (c crate) generate(ctx context.Context, result outcome, object string) (transcript, error) {
	data, err := os.ReadFile(result.bitcode)
	if err != nil {
		return transcript{}, err
	}
	words := []string{
		c.Clang, "-c", "-" + c.Level, "--target=" + c.Target, "-w", "-fPIC", "-ffunction-sections", "-fdata-sections",
		"-fno-addrsig", "-o", object, "-x", "ir", "-",
	}
	if result.final {
		words = append(words, "-Xclang", "-disable-llvm-passes")
	}
	return capture(newChild(ctx, words...), data)
}

func (l *launcher) finishArchive(ctx context.Context, c crate, archive string) error {
	ar := func(arguments ...string) ([]byte, error) {
		said, err := capture(newChild(ctx, append([]string{"ar"}, arguments...)...), nil)
		if err != nil {
			err = fmt.Errorf("ar cannot rewrite %s: %v: %s", archive, err, said.stderr)
		}
		return said.stdout, err
	}
	listing, err := ar("t", archive)
	if err != nil {
		return err
	}
	// A static library holds its dependencies too. Their members have other names.
	own := strings.TrimPrefix(strings.TrimSuffix(filepath.Base(archive), filepath.Ext(archive)), "lib")
	var objects []string
	for member := range strings.FieldsSeq(string(listing)) {
		if !strings.Contains(member, own+".") || !strings.HasSuffix(member, objectSuffix) {
			continue
		}
		data, err := ar("p", archive, member)
		object := l.scratchFile(filepath.Base(member))
		if err := errors.Join(err, os.WriteFile(object, data, 0o600)); err != nil {
			return err
		}
		if finished, err := l.finishObject(ctx, c, object); err != nil {
			return err
		} else if finished {
			objects = append(objects, object)
		}
	}
	_, err = ar(append([]string{"rsD", archive}, objects...)...)
	return err
}

// linkRust is the linker that rustc calls.
func (l *launcher) linkRust(ctx context.Context, request string, arguments []string) (err error) {
	var c crate
	if err := json.Unmarshal([]byte(request), &c); err != nil {
		return fmt.Errorf("%s: %w", rustLinkVariable, err)
	}
	if l.options, _, err = parseOptions("", c.Options); err != nil {
		return err
	}
	if err := l.makeScratch(); err != nil {
		return err
	}
	arguments = slices.DeleteFunc(arguments, func(word string) bool { return strings.HasPrefix(word, "-Wl,-plugin-opt=") })
	for _, word := range arguments {
		if !strings.HasSuffix(word, objectSuffix) {
			continue
		}
		if _, err := l.finishObject(ctx, c, word); err != nil {
			return err
		}
	}
	return l.become(ctx, append([]string{c.Linker}, arguments...)...)
}
