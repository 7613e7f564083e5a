package valuefacts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// A claim is an answer about a value, which must hold whenever the value is not poison.
type claim struct {
	what  string
	holds func(exprtest.State) bool
}

func claimsOn(q valuefacts.Query, v ir.Value, others []ir.Value) (claims []claim) {
	add := func(made bool, what string, holds func(exprtest.State) bool) {
		if made {
			claims = append(claims, claim{what, func(s exprtest.State) bool { return s.IsPoison(v) || holds(s) }})
		}
	}
	r, bits := q.Range(v), q.KnownBits(v)
	add(!r.IsFull(), "range "+r.String(), func(s exprtest.State) bool { return r.Contains(s.Of(v).Bits()) })
	add(!bits.Zero.Or(bits.One).IsZero(), fmt.Sprint("bits ", bits), func(s exprtest.State) bool {
		return s.Of(v).Bits().And(bits.Zero.Or(bits.One)) == bits.One
	})
	add(q.NonZero(v), "not zero", func(s exprtest.State) bool { return !s.Of(v).IsZero() })
	if q.NotPoison(v) {
		claims = append(claims, claim{"not poison", func(s exprtest.State) bool { return !s.IsPoison(v) }})
	}
	for _, other := range others {
		for p := ir.EQ; p <= ir.SLE && other.Type() == v.Type(); p++ {
			want, ok := q.Compare(p, v, other)
			add(ok, "compare "+p.String(), func(s exprtest.State) bool {
				return s.IsPoison(other) || p.Holds(s.Of(v).Bits(), s.Of(other).Bits()) == want
			})
		}
		for _, given := range []bool{false, true} {
			if v.Type().IsBool() && other.Type().IsBool() {
				want, ok := valuefacts.Implies(v, given, other)
				add(ok, "implication", func(s exprtest.State) bool {
					return s.IsPoison(other) || s.Of(v).IsZero() == given || s.Of(other).IsZero() != want
				})
			}
		}
	}
	return claims
}

// checkFacts asks about each instruction of a random function and its operands, and returns the number of answers.
func checkFacts(t *testing.T, seed uint64) (count int) {
	f := exprtest.Function(seed)
	dom := domtree.New(f)
	claims := map[*ir.Instr][]claim{}
	for in := range f.Instrs() {
		if in.Op().IsTerminator() {
			continue
		}
		values := []ir.Value{in, f.Params()[0]}
		for _, v := range in.Operands() {
			if in.Op() != ir.OpPhi && v.Type().IsInt() {
				values = append(values, v)
			}
		}
		for _, v := range values {
			claims[in] = append(claims[in], claimsOn(valuefacts.At(in.Next(), dom), v, values)...)
		}
		count += len(claims[in])
	}
	exprtest.RunAll(f, func(in *ir.Instr, s exprtest.State) {
		for _, c := range claims[in] {
			if !c.holds(s) {
				t.Fatalf("seed %d: %s is wrong after %%%s\n%s", seed, c.what, ir.NewLocalNames(f).Of(in), text.String(f.Module()))
			}
		}
	})
	return count
}

func TestFactsHoldOnAllInputs(t *testing.T) {
	const seeds = 500
	count := 0
	for seed := range uint64(seeds) {
		count += checkFacts(t, seed)
	}
	require.Greater(t, count, 100*seeds)
}

func FuzzFacts(f *testing.F) {
	f.Fuzz(func(t *testing.T, seed uint64) { checkFacts(t, seed) })
}

func TestSpeculatable(t *testing.T) {
	for source, want := range map[string]bool{
		"udiv i8 %x, 3":                       true,
		"udiv i8 3, %x":                       false,
		"sdiv i8 %x, -1":                      false,
		"load i32, ptr %eight, align 4":       true,
		"load i32, ptr %eight, align 8":       false,
		"load i128, ptr %eight, align 4":      false,
		"load volatile i8, ptr %eight":        false,
		"load i8, ptr %maybe":                 false,
		"load i8, ptr %tested":                true,
		"load i8, ptr @weak":                  false,
		"load i8, ptr @strong":                true,
		"call i8 @llvm.umin.i8(i8 %x, i8 1)":  true,
		"call i8 @g() memory(none) nounwind ": false,
	} {
		f := exprtest.MustParse(`@weak = extern_weak global i8
			@strong = external global i8
			declare i8 @g()
			define void @f(i8 %x, ptr align 4 dereferenceable(8) %eight, ptr dereferenceable_or_null(1) %maybe, ptr dereferenceable_or_null(1) %tested) {
			  %null = icmp eq ptr %tested, null
			  br i1 %null, label %done, label %go
			go: ` + source + `
			  br label %done
			done: ret void
			}`)
		in := f.Entry().Next().First()
		require.Equal(t, want, valuefacts.At(in, domtree.New(f)).Speculatable(in), source)
	}
}

func ExampleAt() {
	f := exprtest.MustParse(`define i8 @f(i8 %x) {
	  %small = icmp ult i8 %x, 10
	  br i1 %small, label %then, label %else
	then:
	  %next = add i8 %x, 1
	  ret i8 %next
	else:
	  ret i8 0
	}`)
	next := f.Entry().Next().First()
	facts := valuefacts.At(next, domtree.New(f))
	fmt.Println(facts.Range(next).Bounds())
	fmt.Println(facts.NonZero(next), valuefacts.In(f).NonZero(next))
	// Output:
	// 1 10
	// true false
}
