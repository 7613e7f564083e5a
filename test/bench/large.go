package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/safefile"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
	"github.com/loopopt/loopopt/ir"
)

// large names a module made of renamed copies of the C and C++ programs. It is measured alone and
// linked in a child process, because Linux counts this process's peak memory towards its children's.
const (
	large       = "large"
	largeCopies = 5
)

// input returns the path of a program's IR.
func (b *benchmark) input(ctx context.Context, program, stage, format string) (string, error) {
	if program != large {
		return b.corpus.Module(ctx, program, stage, format)
	}
	path := filepath.Join(b.scratch, large+"."+stage+"."+format)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	args := []string{"-o", path}
	if format == workload.Text {
		args = append(args, "-S")
	}
	for _, program := range []string{"algebra", "image", "json", "script"} {
		copies, err := b.renamedCopies(ctx, program, stage)
		if err != nil {
			return "", err
		}
		args = append(args, copies...)
	}
	link, err := llvmtools.Find("llvm-link")
	if err == nil {
		_, err = execute(ctx, link, args...)
	}
	return path, err
}

func (b *benchmark) renamedCopies(ctx context.Context, program, stage string) (paths []string, err error) {
	var source irfile.Source
	if source.Name, err = b.corpus.Module(ctx, program, stage, workload.Text); err != nil {
		return nil, err
	}
	if source.Data, err = os.ReadFile(source.Name); err != nil {
		return nil, err
	}
	m, err := source.Parse()
	if err != nil {
		return nil, err
	}
	for i := range largeCopies {
		for g := range m.Globals() {
			if !g.IsDeclaration() && g.Props().Linkage != ir.LinkageAppending {
				g.SetName(g.Name() + "." + program[:1])
				g.Props().Comdat = nil
			}
		}
		paths = append(paths, filepath.Join(b.scratch, fmt.Sprint(program, i, ".bc")))
		if err := safefile.Write(ctx, paths[i], func(w io.Writer) error { return irfile.Write(w, m, irfile.Bitcode, 0) }); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
