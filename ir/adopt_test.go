package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopopt/loopopt/ir"
)

func TestAdoptBlocksCutsUsesAcrossTheBorder(t *testing.T) {
	old := function(`define i32 @f(i32 %a) {
  ret i32 0
moving:
  %x = add i32 %a, 1
  ret i32 %x
staying:
  ret i32 %x
}`)
	moving := old.Entry().Next()
	f := old.Module().NewFunction("g", old.Signature(), 0)
	f.Params()[0].SetName("b")
	f.AdoptBlocks([]*ir.Block{moving}, func(ir.Value) ir.Value { return f.Params()[0] })

	x := moving.First()
	assert.Equal(t, "%x = add i32 %b, 1", line(x))
	assert.Equal(t, "ret i32 poison", line(old.LastBlock().Last()))
	assert.True(t, x.HasOneUse())
	assert.True(t, f.Params()[0].HasOneUse())
	assert.False(t, old.Params()[0].HasUses())
	assert.Equal(t, []int{1, 2, 2, 2}, []int{f.NumBlocks(), f.NumInstrs(), old.NumBlocks(), old.NumInstrs()})
	assert.Equal(t, []int{0, 1, 3}, []int{moving.ID(), x.ID(), f.ValueIDLimit()})
}
