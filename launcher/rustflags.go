package launcher

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// rustCommand is what we need to know of a rustc command, which has no way to print its plan.
type rustCommand struct {
	// level is O2 or O3.
	level, target, linker string
	// folder is where the outputs go.
	folder string
	// embedsBitcode tells that a library's objects are to serve link-time optimisation too.
	embedsBitcode bool
	// inputs is the command without the flags that name outputs.
	inputs []string
}

var (
	// portableCodegen are the -C options whose whole effect is in the IR or on the linker's command.
	portableCodegen = []string{
		"opt-level", "embed-bitcode", "metadata", "extra-filename", "strip", "debuginfo", "panic", "target-cpu",
		"target-feature", "codegen-units", "overflow-checks", "debug-assertions", "linker", "link-arg", "link-args",
		"force-frame-pointers", "force-unwind-tables", "prefer-dynamic", "rpath", "symbol-mangling-version",
	}
	// rustFlagsWithValue are those that we read or drop.
	rustFlagsWithValue = []string{"-C", "--codegen", "--emit", "--out-dir", "-o", "--target", "--crate-type"}
)

// parseRustCommand returns false for any command but one that optimises for speed and writes a finished crate.
func parseRustCommand(command []string) (c rustCommand, ok bool) {
	c = rustCommand{linker: "cc", folder: ".", embedsBitcode: true, inputs: command[:1:1]}
	for i := 1; i < len(command); i++ {
		start := i
		flag, value := splitRustFlag(command[i])
		if flag == command[i] && slices.Contains(rustFlagsWithValue, flag) && i+1 < len(command) {
			i++
			value = command[i]
		}
		if !c.read(flag, value) {
			return c, false
		}
		if flag != "--emit" && flag != "--out-dir" && flag != "-o" {
			c.inputs = append(c.inputs, command[start:i+1]...)
		}
	}
	return c, schedules(c.level)
}

func splitRustFlag(word string) (flag, value string) {
	switch {
	case strings.HasPrefix(word, "--"):
		flag, value, _ = strings.Cut(word, "=")
		return flag, value
	case strings.HasPrefix(word, "-") && len(word) > 2:
		return word[:2], word[2:]
	}
	return word, ""
}

func (c *rustCommand) read(flag, value string) bool {
	switch flag {
	case "-C", "--codegen":
		return c.readCodegen(value)
	case "-O":
		c.level = "O3"
	case "--target":
		c.target = value
	case "--out-dir":
		c.folder = value
	case "-o":
		c.folder = filepath.Dir(value)
		return value != "-"
	case "--crate-type":
		return !strings.Contains(value, "proc-macro")
	case "--emit":
		kinds := strings.Split(value, ",")
		isOther := func(kind string) bool { return kind != "link" && kind != "metadata" && kind != "dep-info" }
		return slices.Contains(kinds, "link") && !slices.ContainsFunc(kinds, isOther)
	case "-Z", "--print", "-V", "--version", "-":
		return false
	}
	return !strings.HasPrefix(flag, "@")
}

func (c *rustCommand) readCodegen(option string) bool {
	name, value, _ := strings.Cut(option, "=")
	name = strings.ReplaceAll(name, "_", "-")
	isOff := slices.Contains([]string{"no", "n", "off", "false"}, value)
	switch name {
	case "opt-level":
		c.level = "O" + value
	case "linker":
		c.linker = cmp.Or(value, c.linker)
	case "embed-bitcode":
		c.embedsBitcode = !isOff
	case "lto", "split-debuginfo":
		return isOff
	}
	return slices.Contains(portableCodegen, name)
}
