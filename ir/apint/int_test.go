package apint_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir/apint"
)

func Example() {
	x := apint.New(8, 200)
	sum, wrapped := x.UAddOverflow(apint.New(8, 100))
	fmt.Println(x, x.ZExt(128), sum, wrapped)
	// Output: -56 200 44 true
}

func drawInt(t *rapid.T, width int) apint.Int {
	word := rapid.OneOf(rapid.Uint64(), rapid.SampledFrom([]uint64{0, 1, 1 << 63, 1<<63 - 1, ^uint64(0)}))
	return rapid.OneOf(
		rapid.Map(rapid.SliceOfN(word, 0, 4), func(words []uint64) apint.Int { return apint.FromWords(width, words) }),
		rapid.SampledFrom([]apint.Int{apint.MinSigned(width), apint.MaxSigned(width), apint.AllOnes(width)}),
	).Draw(t, "value")
}

var widths = rapid.SampledFrom([]int{1, 2, 7, 8, 32, 63, 64, 65, 127, 128, 200})

func TestArithmeticAgreesWithBig(t *testing.T) {
	type bigOp func(z, x, y *big.Int) *big.Int
	plain := func(op func(x, y apint.Int) apint.Int) func(x, y apint.Int) (apint.Int, bool) {
		return func(x, y apint.Int) (apint.Int, bool) { return op(x, y), false }
	}
	ops := []struct {
		name            string
		ours            func(x, y apint.Int) (apint.Int, bool)
		exact           bigOp
		signed, divides bool
	}{
		{"uadd", apint.Int.UAddOverflow, (*big.Int).Add, false, false},
		{"sadd", apint.Int.SAddOverflow, (*big.Int).Add, true, false},
		{"usub", apint.Int.USubOverflow, (*big.Int).Sub, false, false},
		{"ssub", apint.Int.SSubOverflow, (*big.Int).Sub, true, false},
		{"umul", apint.Int.UMulOverflow, (*big.Int).Mul, false, false},
		{"smul", apint.Int.SMulOverflow, (*big.Int).Mul, true, false},
		{"and", plain(apint.Int.And), (*big.Int).And, false, false},
		{"or", plain(apint.Int.Or), (*big.Int).Or, false, false},
		{"xor", plain(apint.Int.Xor), (*big.Int).Xor, false, false},
		{"udiv", plain(apint.Int.UDiv), (*big.Int).Quo, false, true},
		{"urem", plain(apint.Int.URem), (*big.Int).Rem, false, true},
		{"sdiv", plain(apint.Int.SDiv), (*big.Int).Quo, true, true},
		{"srem", plain(apint.Int.SRem), (*big.Int).Rem, true, true},
	}
	for _, op := range ops {
		t.Run(op.name, property.Subtest(func(t *rapid.T) {
			width := widths.Draw(t, "width")
			x, y := drawInt(t, width), drawInt(t, width)
			if op.divides && y.IsZero() {
				return
			}
			value := apint.Int.Big
			if op.signed {
				value = apint.Int.SignedBig
			}
			want := op.exact(new(big.Int), value(x), value(y))
			got, wrapped := op.ours(x, y)
			require.Equal(t, apint.FromBig(width, want), got)
			require.Equal(t, !op.divides && value(got).Cmp(want) != 0, wrapped)
		}))
	}
}

func TestBitsAndConversionsAgreeWithBig(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		width, other := widths.Draw(t, "width"), widths.Draw(t, "other")
		x, y, n := drawInt(t, width), drawInt(t, width), rapid.IntRange(0, width+1).Draw(t, "n")
		u, s := x.Big(), x.SignedBig()
		require.Equal(t, apint.FromBig(width, new(big.Int).Lsh(u, uint(n))), x.Shl(n))
		require.Equal(t, apint.FromBig(width, new(big.Int).Rsh(u, uint(n))), x.LShr(n))
		require.Equal(t, apint.FromBig(width, new(big.Int).Rsh(s, uint(n))), x.AShr(n))
		require.Equal(t, apint.FromBig(other, u), x.ZExt(other))
		require.Equal(t, apint.FromBig(other, s), x.SExt(other))
		require.Equal(t, u.Cmp(y.Big()), x.Cmp(y))
		require.Equal(t, s.Cmp(y.SignedBig()), x.SCmp(y))
		require.Equal(t, u.BitLen(), x.BitLen())
		require.Equal(t, u.Bit(n) == 1, x.Bit(n))
		require.Equal(t, s.IsInt64(), x.IsInt64())
		require.Equal(t, s.String(), x.String())
		require.Equal(t, u.String(), string(x.Append(nil, false)))
		require.Equal(t, x, apint.FromWords(width, x.Words()))
		require.Equal(t, x.LeadingZeros(), x.ReverseBits().TrailingZeros())
		parsed, err := apint.Parse(width, s.String(), 10)
		require.NoError(t, err)
		require.Equal(t, x, parsed)
		odd := x.Or(apint.One(width))
		require.True(t, odd.Mul(odd.Inverse()).IsOne())
	})
}

func TestParseRejectsOtherText(t *testing.T) {
	_, err := apint.Parse(32, "12x", 10)
	require.EqualError(t, err, `"12x" is not an integer in base 10`)
}
