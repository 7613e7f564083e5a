// Package faulty is a plugin whose passes each have a planted fault, for bugpoint to find.
package faulty

import (
	"errors"
	"math/bits"
	"runtime/debug"
	"slices"
	"time"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Plugin holds the passes.
var Plugin = passmgr.Plugin{
	Name: "faulty",
	Passes: []passmgr.Pass{
		onEach("div-to-shift", "turn signed division by a power of two into a shift, which rounds the wrong way", divToShift),
		onEach("drop-increment", "make loops that count in steps of three endless", dropIncrement),
		onEach("panic-on-div", "panic at a signed division, in one way if its dividend is a phi and in another if it is constant", panicOnDiv),
		onEach("fail-on-div", "return an error at a signed division", atDiv(func(*ir.Instr) error { return errors.New("cannot divide") })),
		onEach("hang-on-div", "never get past a signed division", atDiv(hang)),
		onEach("recurse-on-div", "overflow the stack at a signed division", atDiv(recurse)),
		onEach("sink-div", "move a signed division below its first user", atDiv(sink)),
	},
}

func onEach(name, doc string, visit func(*ir.Instr) error) passmgr.Pass {
	return passmgr.FunctionPass{Name: name, Doc: doc, Run: func(_ *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		for _, in := range slices.Collect(f.Instrs()) {
			if err := visit(in); err != nil {
				return passmgr.Changed(), err
			}
		}
		return passmgr.Changed(), nil
	}}
}

func atDiv(visit func(*ir.Instr) error) func(*ir.Instr) error {
	return func(in *ir.Instr) error {
		if in.Op() != ir.OpSDiv {
			return nil
		}
		return visit(in)
	}
}

// smallConstant returns the right operand of an instruction with the opcode, or 0.
func smallConstant(in *ir.Instr, op ir.Opcode) uint64 {
	if in.Op() != op {
		return 0
	}
	if n, ok := ir.IntValue(in.Operand(1)); ok && n.IsUint64() && n.Uint64() < 1<<31 {
		return n.Uint64()
	}
	return 0
}

func divToShift(in *ir.Instr) error {
	if n := smallConstant(in, ir.OpSDiv); bits.OnesCount64(n) == 1 {
		in.ReplaceWith(ir.Before(in).Binary(ir.OpAShr, in.Operand(0), ir.NewInt(in.Type(), int64(bits.TrailingZeros64(n)))))
	}
	return nil
}

func dropIncrement(in *ir.Instr) error {
	if smallConstant(in, ir.OpAdd) == 3 {
		in.ReplaceWith(in.Operand(0))
	}
	return nil
}

func panicOnDiv(in *ir.Instr) error {
	if in.Op() != ir.OpSDiv {
		return nil
	}
	if _, ok := in.Operand(0).(*ir.Const); ok {
		panic("the dividend is constant")
	}
	if ir.AsInstr(in.Operand(0), ir.OpPhi) != nil {
		panic("the dividend is a phi")
	}
	return nil
}

func hang(*ir.Instr) error {
	for {
		time.Sleep(time.Hour)
	}
}

func recurse(in *ir.Instr) error {
	debug.SetMaxStack(1 << 20) // so that it is over soon
	return errors.Join(recurse(in), nil)
}

func sink(in *ir.Instr) error {
	if use := in.FirstUse(); use != nil && !use.User().Op().IsTerminator() && use.User().Op() != ir.OpPhi {
		in.MoveAfter(use.User())
	}
	return nil
}
