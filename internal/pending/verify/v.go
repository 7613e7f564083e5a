package verify

import "github.com/loopopt/loopopt/ir"

type Options struct{ Jobs int }

func Module(*ir.Module, Options) error { return nil }
func Function(*ir.Function) error      { return nil }
