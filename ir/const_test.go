package ir_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func TestInterningFromManyGoroutines(t *testing.T) {
	type interned struct {
		typ   *ir.Type
		value *ir.Const
		attrs *ir.AttrSet
		node  *ir.Metadata
	}
	m := ir.NewModule(ir.NewContext(), "")
	var (
		results [4][3000]interned
		group   sync.WaitGroup
	)
	for worker := range results {
		group.Go(func() {
			for i := range results[worker] {
				ctx := m.Context()
				c := ir.NewInt(ctx.Int(70), int64(i))
				results[worker][i] = interned{
					ctx.Array(uint64(i), ctx.Ptr()), c,
					ctx.AttrSet(ir.Attr{Kind: ir.AttrDereferenceable, Int: uint64(i)}), m.Tuple(m.MetadataValue(c)),
				}
			}
		})
	}
	group.Wait()
	for i, first := range results[0] {
		require.EqualValues(t, i, first.typ.Len())
		require.True(t, first.node.Ref(0).Value() == first.value)
		for worker := range results {
			require.True(t, results[worker][i] == first)
		}
	}
}

func TestEachConstantHasOneForm(t *testing.T) {
	ctx := ir.NewContext()
	i16 := ctx.Int(16)
	array, vector := ctx.Array(2, i16), ctx.Vector(2, i16)
	zero, one := ir.Zero(i16), ir.NewInt(i16, 1)
	assert.Same(t, ir.NewInt(i16, -1), ir.NewInt(i16, 0xffff))
	assert.Same(t, ir.Zero(array), ir.NewAggregate(array, zero, zero))
	assert.Same(t, ir.Zero(array), ir.NewData(array, "\x00\x00\x00\x00"))
	assert.Same(t, ir.NewData(array, "\x01\x00\x00\x00"), ir.NewAggregate(array, one, zero))
	assert.Same(t, ir.NewInt(vector, 1), ir.NewAggregate(vector, one, one))
	assert.Same(t, ir.Poison(vector), ir.NewSplat(vector, ir.Poison(i16)))
	assert.Equal(t, ir.ConstAggregate, ir.NewAggregate(vector, ir.Undef(i16), ir.Poison(i16)).Kind())

	assert.Same(t, one, ir.NewAggregate(array, zero, one).Elem(1))
	assert.Nil(t, ir.Zero(array).Elem(2))
}

func TestFloatsKeepTheirBits(t *testing.T) {
	float := ir.NewContext().Simple(ir.TypeFloat)
	assert.False(t, ir.NewBits(float, apint.New(32, 1<<31)).IsZero())
	assert.NotSame(t, ir.NewBits(float, apint.New(32, 0x7fc00000)), ir.NewBits(float, apint.New(32, 0x7fc00001)))
	value, ok := ir.NewFloat(float, 0.1).Float()
	assert.True(t, ok)
	assert.Equal(t, float64(float32(0.1)), value)
}

func TestAttrSetsIgnoreOrder(t *testing.T) {
	ctx := ir.NewContext()
	cold, key := ir.Attr{Kind: ir.AttrCold}, ir.StringAttr("key", "new")
	set := ctx.AttrSet(ir.StringAttr("key", "old"), cold, key)
	assert.Same(t, ctx.AttrSet(cold, key), set)
	assert.Same(t, set, ctx.AttrSet(key).With(ctx, cold))
	assert.Nil(t, ctx.AttrSet(cold).Without(ir.AttrCold))
	assert.Nil(t, ctx.AttrList(nil, nil, nil, set).WithParam(ctx, 1, nil))
}

func TestPredicatesAgreeWithTheirMeaning(t *testing.T) {
	for p := ir.EQ; p <= ir.SLE; p++ {
		for pair := range uint64(16) {
			a, b := apint.New(2, pair&3), apint.New(2, pair>>2)
			require.NotEqual(t, p.Holds(a, b), p.Inverse().Holds(a, b), p)
			require.Equal(t, p.Holds(a, b), p.Swapped().Holds(b, a), p)
		}
	}
	assert.True(t, ir.SLT.Holds(apint.New(2, 3), apint.New(2, 0)))
	assert.Equal(t, ir.FloatUGE, ir.FloatOLT.Inverse())
	assert.Equal(t, ir.FloatULE, ir.FloatUGE.Swapped())
}

func TestDataLayout(t *testing.T) {
	layout, err := ir.ParseDataLayout("E-m:e-p1:64:64:64:32-i64:64-f80:128-n8:32-ni:1-S128")
	require.NoError(t, err)
	ctx := ir.NewContext()
	i8, i64 := ctx.Int(8), ctx.Int(64)
	for typ, want := range map[*ir.Type][3]uint64{
		ctx.Int(1):                   {1, 1, 1},
		ctx.Int(24):                  {3, 4, 4},
		ctx.Int(128):                 {16, 16, 8},
		ctx.Simple(ir.TypeX86FP80):   {10, 16, 16},
		ctx.Vector(3, ctx.Int(32)):   {12, 16, 16},
		ctx.Vector(9, ctx.Int(1)):    {2, 2, 2},
		ctx.Array(3, ctx.Int(24)):    {12, 12, 4},
		ctx.Struct(i8, i64, i8):      {24, 24, 8},
		ctx.PackedStruct(i8, i64):    {9, 9, 1},
		ctx.Struct(ctx.Array(0, i8)): {0, 0, 1},
	} {
		assert.Equal(t, want, [3]uint64{layout.StoreSize(typ), layout.AllocSize(typ), layout.ABIAlign(typ)}, "%s", typ)
	}
	assert.Equal(t, 1, layout.FieldAt(ctx.Struct(i8, i64, i8), 15))
	assert.Equal(t, []int{64, 32}, []int{layout.IndexWidth(2), layout.IndexWidth(1)})
	assert.True(t, layout.IsBigEndian() && layout.IsNonIntegral(1) && layout.IsLegalInt(32) && !layout.IsLegalInt(16))
	assert.False(t, layout.IsSized(ctx.Struct(ctx.NewStruct("opaque"))))
	assert.False(t, layout.HasFixedSize(ctx.Array(2, ctx.ScalableVector(2, i8))))

	for _, bad := range []string{"e-", "z", "i8:3", "i32:64:32", "p:32:32:32:64", "m:q", "S12", "Fx8"} {
		_, err := ir.ParseDataLayout(bad)
		assert.ErrorContains(t, err, "invalid data layout entry", bad)
	}
}
