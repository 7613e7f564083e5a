package bugpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/reduce"
)

// outputs names the files of a result. Those that a mode does not write are empty.
type outputs struct {
	module, safe, passes string
	stem                 string // for the files in commands that are shown
	format               irfile.Format
}

// outputs chooses the files, and refuses at once what would fail or do harm later.
func (f *flags) outputs(input irfile.Format) (outputs, error) {
	out := outputs{format: input}
	switch ext := filepath.Ext(f.output); {
	case f.text, ext == ".ll", f.output == "-":
		out.format = irfile.Text
	case ext == ".bc":
		out.format = irfile.Bitcode
	}
	name := "bug"
	if f.test != "" {
		name = "reduced"
	}
	out.module = cmp.Or(f.output, name+map[irfile.Format]string{irfile.Text: ".ll", irfile.Bitcode: ".bc"}[out.format])
	if out.module == "-" {
		if f.test == "" {
			return out, errors.New("the result is several files, so -o must name one")
		}
		return out, nil
	}
	ext := filepath.Ext(out.module)
	if out.stem = strings.TrimSuffix(out.module, ext); f.test == "" {
		out.safe = out.stem + ".safe" + ext
	}
	if f.passes != "" {
		if out.passes = out.stem + ".passes"; out.passes == out.module {
			return out, fmt.Errorf("%s is where the pipeline goes; give -o another name", out.passes)
		}
	}
	for _, path := range slices.DeleteFunc([]string{out.module, out.safe, out.passes}, func(path string) bool { return path == "" }) {
		if path != f.output && safefile.Same(path, f.input) {
			return out, fmt.Errorf("the result would replace the input %s; give -o another name", f.input)
		}
		if err := safefile.Check(path); err != nil {
			return out, err
		}
	}
	return out, nil
}

func (out outputs) save(ctx context.Context, r *reduce.Result) error {
	if out.module == "-" {
		return nil
	}
	write := func(path string, m *ir.Module) error {
		return safefile.WriteOver(ctx, path, func(w io.Writer) error { return irfile.Write(w, m, out.format, 0) })
	}
	err := write(out.module, r.Module)
	if err == nil && r.Safe != nil {
		err = write(out.safe, r.Safe)
	}
	if err == nil && out.passes != "" {
		err = safefile.WriteBytes(ctx, out.passes, []byte(r.Passes+"\n"))
	}
	return err
}
