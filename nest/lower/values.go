package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// A frame is a loop's body or a branch's arm that is being written.
type frame struct {
	// block is where the frame goes on. Below the top, it ends with the branch into the next frame.
	block  *ir.Block
	isLoop bool
	keys   []operation
}

// An operation identifies a pure instruction.
type operation struct {
	op    ir.Opcode
	pred  ir.Predicate
	flags ir.Flags
	typ   *ir.Type
	// args end with a call's callee, or a shuffle's mask.
	args [5]ir.Value
	// attrs and accuracy are what the source promises of a call, and how inexact it lets a result be.
	attrs    *ir.AttrList
	accuracy *ir.Metadata
}

// numbering makes each pure value once, outside the loops in which it does not change.
type numbering struct {
	frames []*frame
	known  map[operation]ir.Value
	// depth holds the index of each new instruction's frame.
	depth map[ir.Value]int
}

func (x *emitter) start(entry *ir.Block) {
	x.frames, x.known, x.depth = []*frame{{block: entry}}, map[operation]ir.Value{}, map[ir.Value]int{}
}

func (x *emitter) top() int { return len(x.frames) - 1 }

func (x *emitter) block() *ir.Block { return x.frames[x.top()].block }

func (x *emitter) newBlock(name string) *ir.Block {
	b := x.f.AddBlock(name)
	x.blocks = append(x.blocks, b)
	return b
}

// enter goes on in a block, within the same frame.
func (x *emitter) enter(b *ir.Block) {
	b.MoveBefore(x.old)
	x.frames[x.top()].block = b
}

func (x *emitter) push(b *ir.Block, isLoop bool) {
	x.frames = append(x.frames, &frame{isLoop: isLoop})
	x.enter(b)
}

// pop ends a frame, and returns its last block.
func (x *emitter) pop() *ir.Block {
	last := x.frames[x.top()]
	for _, key := range last.keys {
		delete(x.known, key)
	}
	x.frames = x.frames[:x.top()]
	x.held = slices.DeleteFunc(x.held, func(h *held) bool { return h.depth > x.top() })
	return last.block
}

func (x *emitter) here() *fold.Builder { return x.builder(x.top()) }

func (x *emitter) builder(depth int) *fold.Builder {
	block := x.frames[depth].block
	b := fold.AtEnd(block)
	if depth < x.top() {
		b = fold.Before(block.Terminator())
	}
	b.Plain.Loc = x.loc
	return b
}

// pinned notes that an instruction which was made here cannot move.
func (x *emitter) pinned(in *ir.Instr) *ir.Instr {
	x.depth[in] = x.top()
	return in
}

func (x *emitter) phi(t *ir.Type) *ir.Instr { return x.pinned(x.here().Plain.Phi(t)) }

// number returns the value of an operation, and has build make it if need be.
func (x *emitter) number(key operation, build func(b *ir.Builder) *ir.Instr) ir.Value {
	if value := x.known[key]; value != nil {
		return value
	}
	depth := 0
	for _, arg := range key.args {
		depth = max(depth, x.depth[arg])
	}
	for depth < x.top() && !x.frames[depth+1].isLoop {
		depth++
	}
	b := x.builder(depth)
	in := build(&b.Plain)
	value := b.Fold(in)
	if value == ir.Value(in) {
		x.depth[in] = depth
	}
	x.known[key] = value
	x.frames[depth].keys = append(x.frames[depth].keys, key)
	return value
}

func (x *emitter) binary(op ir.Opcode, flags ir.Flags, a, b ir.Value) ir.Value {
	key := operation{op: op, flags: flags, args: [5]ir.Value{a, b}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Binary(op, a, b).With(flags) })
}

func (x *emitter) compare(p ir.Predicate, a, b ir.Value) ir.Value {
	key := operation{op: ir.OpICmp, pred: p, args: [5]ir.Value{a, b}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Cmp(p, a, b) })
}

func (x *emitter) choose(cond, a, b ir.Value) ir.Value {
	key := operation{op: ir.OpSelect, args: [5]ir.Value{cond, a, b}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Select(cond, a, b) })
}

func (x *emitter) cast(op ir.Opcode, v ir.Value, to *ir.Type) ir.Value {
	key := operation{op: op, typ: to, args: [5]ir.Value{v}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Cast(op, v, to) })
}

// resize truncates an integer, or extends its sign.
func (x *emitter) resize(v ir.Value, to *ir.Type) ir.Value {
	switch from := v.Type().Scalar().Width(); {
	case from < to.Scalar().Width():
		return x.cast(ir.OpSExt, v, to)
	case from > to.Scalar().Width():
		return x.cast(ir.OpTrunc, v, to)
	}
	return v
}

func (x *emitter) freeze(v ir.Value) ir.Value {
	key := operation{op: ir.OpFreeze, args: [5]ir.Value{v}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Freeze(v) })
}

// offset adds bytes to a pointer. Either may be a vector.
func (x *emitter) offset(pointer, bytes ir.Value) ir.Value {
	key := operation{op: ir.OpGEP, args: [5]ir.Value{pointer, bytes}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.GEP(x.ctx.Int(8), pointer, bytes) })
}

// intrinsic calls a pure one that is overloaded on the type of its last argument.
func (x *emitter) intrinsic(name string, flags ir.Flags, args ...ir.Value) ir.Value {
	callee := x.f.Module().DeclareIntrinsic(name, args[len(args)-1].Type())
	key := operation{op: ir.OpCall, flags: flags}
	copy(key.args[:], append(slices.Clip(args), callee))
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.Call(callee, args...).With(flags) })
}

func (x *emitter) int(value int64) ir.Value { return ir.NewInt(x.i64, value) }

func (x *emitter) plus(v ir.Value, n int64) ir.Value {
	return x.binary(ir.OpAdd, x.noWrap, v, x.int(n))
}

// extreme returns the greater number for the sign 1, and the smaller for -1. The first may be nil.
func (x *emitter) extreme(sign int64, a, b ir.Value) ir.Value {
	switch {
	case a == nil || a == b:
		return b
	case sign > 0:
		return x.intrinsic(ir.IntrinsicSMax, 0, a, b)
	}
	return x.intrinsic(ir.IntrinsicSMin, 0, a, b)
}

// and returns the conjunction. The first may be nil for true; where it is false, the second may be poison.
func (x *emitter) and(a, b ir.Value) ir.Value {
	if a == nil {
		return b
	}
	return x.choose(a, b, ir.Zero(b.Type()))
}

func (x *emitter) not(v ir.Value) ir.Value {
	return x.binary(ir.OpXor, 0, v, splatLike(v.Type(), x.ctx.Bool(true)))
}

func splatLike(t *ir.Type, c ir.Constant) ir.Constant {
	if t.IsVector() {
		return ir.NewSplat(t, c)
	}
	return c
}

func (x *emitter) vectorOf(elem *ir.Type, lanes int) *ir.Type {
	return x.ctx.Vector(uint64(lanes), elem)
}

// series returns a constant vector of integers.
func (x *emitter) series(elem *ir.Type, lanes int, at func(lane int) int64) *ir.Const {
	elems := make([]ir.Constant, lanes)
	for lane := range elems {
		elems[lane] = ir.NewInt(elem, at(lane))
	}
	return ir.NewAggregate(x.vectorOf(elem, lanes), elems...)
}

// shuffle picks lanes of two vectors. The second may be nil.
func (x *emitter) shuffle(a, b ir.Value, lanes int, from func(lane int) int) ir.Value {
	if b == nil {
		b = ir.Poison(a.Type())
	}
	mask := x.series(x.ctx.Int(32), lanes, func(lane int) int64 { return int64(from(lane)) })
	key := operation{op: ir.OpShuffleVector, args: [5]ir.Value{a, b, mask}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.ShuffleVector(a, b, mask) })
}

func (x *emitter) insert(vector, v ir.Value, lane int) ir.Value {
	index := x.int(int64(lane))
	key := operation{op: ir.OpInsertElement, args: [5]ir.Value{vector, v, index}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.InsertElement(vector, v, index) })
}

func (x *emitter) extract(vector ir.Value, lane int) ir.Value {
	index := x.int(int64(lane))
	key := operation{op: ir.OpExtractElement, args: [5]ir.Value{vector, index}}
	return x.number(key, func(at *ir.Builder) *ir.Instr { return at.ExtractElement(vector, index) })
}

// gather makes a vector of the stage's width lane by lane.
func (x *emitter) gather(elem *ir.Type, at func(lane int) ir.Value) ir.Value {
	vector := ir.Value(ir.Poison(x.vectorOf(elem, x.lanes.width)))
	for lane := range x.lanes.width {
		vector = x.insert(vector, at(lane), lane)
	}
	return vector
}

// splat returns a vector of the stage's width with a value in all lanes.
func (x *emitter) splat(v ir.Value) ir.Value {
	t := x.vectorOf(v.Type(), x.lanes.width)
	if c, ok := v.(ir.Constant); ok {
		return ir.NewSplat(t, c)
	}
	return x.shuffle(x.insert(ir.Poison(t), v, 0), nil, x.lanes.width, func(int) int { return 0 })
}

// some returns whether any lane of a mask is set.
func (x *emitter) some(mask ir.Value) ir.Value { return x.intrinsic(ir.IntrinsicReduceOr, 0, mask) }
