package affine

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var vars = []Var{Counter(0), Counter(1), Counter(0).Primed(), Param(0)}

const reach = 4

type point map[Var]int64

func (at point) eval(p Poly) (sum int64) {
	for _, t := range p.Terms() {
		product := t.Factor
		for _, v := range t.Of.Vars() {
			product *= at[v]
		}
		sum += product
	}
	return sum
}

func (at point) meets(constraints []Poly) bool {
	return !slices.ContainsFunc(constraints, func(p Poly) bool { return at.eval(p) < 0 })
}

// box yields every point whose coordinates lie within reach of zero.
func box(yield func(point) bool) {
	const side = 2*reach + 1
	at := point{}
	for n := range side * side * side * side {
		for _, v := range vars {
			at[v], n = int64(n%side-reach), n/side
		}
		if !yield(at) {
			return
		}
	}
}

func solutions(constraints []Poly) iter.Seq[point] {
	return func(yield func(point) bool) {
		box(func(at point) bool { return !at.meets(constraints) || yield(at) })
	}
}

func randomForm(dice *rand.Rand) Poly {
	p, most := Const(dice.Int64N(21)-10), []int64{1, 2, 7}[dice.IntN(3)]
	for _, v := range vars {
		if dice.IntN(3) > 0 {
			p = p.AddScaled(dice.Int64N(2*most+1)-most, Of(v))
		}
	}
	return p
}

// randomSystem returns constraints that keep their solutions in the box. Many are thin slabs, which hold
// real points and perhaps no integer one.
func randomSystem(dice *rand.Rand) (constraints []Poly) {
	for _, v := range vars {
		constraints = append(constraints, Of(v).Plus(reach), Of(v).Neg().Plus(reach))
	}
	for range 1 + dice.IntN(4) {
		p := randomForm(dice)
		if constraints = append(constraints, p); dice.IntN(3) > 0 {
			constraints = append(constraints, p.Neg().Plus(dice.Int64N(3)))
		}
	}
	return constraints
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	dice, counts := rand.New(rand.NewPCG(1, 1)), map[Answer]int{}
	for range 1500 {
		constraints, want := randomSystem(dice), No
		for range solutions(constraints) {
			want = Yes
			break
		}
		got := Solve(constraints)
		if counts[got]++; got != Unknown {
			require.Equal(t, want, got, "%v", constraints)
		}
	}
	assert.Greater(t, min(counts[Yes], counts[No]), 200)
	assert.Less(t, counts[Unknown], 15)
}

func TestLeastEliminateAndPruneAgreeWithBruteForce(t *testing.T) {
	dice, found := rand.New(rand.NewPCG(2, 2)), 0
	for range 150 {
		constraints, p := randomSystem(dice), randomForm(dice)
		shadow, pruned := Eliminate(constraints, vars[0]), Prune(nil, constraints)
		require.False(t, slices.ContainsFunc(shadow, func(c Poly) bool { return c.Has(vars[0]) }))
		var values []int64
		for at := range box {
			isSolution := at.meets(constraints)
			if isSolution != at.meets(pruned) || isSolution && !at.meets(shadow) {
				t.Fatalf("%v at %v", constraints, at)
			}
			if isSolution {
				values = append(values, at.eval(p))
			}
		}
		if least, ok := Least(constraints, p, 1000); ok && len(values) > 0 {
			require.Equal(t, slices.Min(values), least)
			found++
		}
	}
	assert.Greater(t, found, 40)
}

func TestArithmeticAgreesWithNumbers(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		p, q, at := randomForm(dice).Mul(randomForm(dice)), randomForm(dice), point{}
		for _, v := range vars {
			at[v] = dice.Int64N(19) - 9
		}
		x, y := at.eval(p), at.eval(q)
		require.Equal(t, x*y-3*y, at.eval(p.Mul(q).AddScaled(-3, q)))
		require.Equal(t, y >= 0, at.eval(q.Tightened()) >= 0)
		require.Equal(t, y < 0, at.eval(q.Not()) >= 0)
		if !q.Is(0) {
			quotient, rest := p.Divide(q)
			require.Equal(t, x, at.eval(quotient)*y+at.eval(rest))
		}
		substituted := at.eval(p.Substitute(vars[1], q))
		at[vars[1]] = y
		require.Equal(t, at.eval(p), substituted)
	}
}

func TestOverflowIsNeverAnAnswer(t *testing.T) {
	huge := Of(vars[0]).Scale(1 << 40).Scale(1 << 40)
	assert.False(t, huge.Valid())
	assert.False(t, huge.Sub(huge).Valid())
	assert.Equal(t, Unknown, Solve([]Poly{huge, Const(-1).Add(huge)}))
}
