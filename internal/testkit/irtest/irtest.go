// Package irtest reads and optimises the IR of tests and examples.
package irtest

import (
	"context"
	"log"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
)

// Parse returns the module in source, which must be valid.
func Parse(t testing.TB, source string) *ir.Module {
	t.Helper()
	return ParseIn(t, nil, source)
}

// ParseIn is [Parse] for a module that shares a context with others.
func ParseIn(t testing.TB, ctx *ir.Context, source string) *ir.Module {
	t.Helper()
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{Context: ctx})
	require.NoError(t, err)
	require.NoError(t, verify.Module(m, verify.Options{}))
	return m
}

// PrintAfter runs a pass on the module in source, and prints the functions that then have a body.
func PrintAfter(pass passmgr.Pass, source string) {
	m, err := text.Parse("example.ll", []byte(source), text.ParseOptions{})
	check(err)
	pipeline, err := passmgr.NewPipeline(nil, pass)
	check(err)
	check(pipeline.Run(context.Background(), m, passmgr.Config{VerifyEach: true}))
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			check(text.PrintFunction(os.Stdout, f))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
