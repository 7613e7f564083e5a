package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// point reads a sum of products of numbers, parameters, the variables of the given loops, and first(LOOP).
func (e *editor) point(text string, around []*nest.Loop) (affine.Poly, error) {
	var sum affine.Poly
	text = strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(text), "-", "+-"), "+")
	for term := range strings.SplitSeq(text, "+") {
		term, isNegative := strings.CutPrefix(strings.TrimSpace(term), "-")
		product := affine.Const(1)
		if isNegative {
			product = product.Neg()
		}
		for name := range strings.SplitSeq(term, "*") {
			factor, err := e.factor(strings.TrimSpace(name), around)
			if err != nil {
				return sum, err
			}
			product = product.Mul(factor)
		}
		sum = sum.Add(product)
	}
	if !sum.IsAffine() {
		return sum, errors.New("the point is not affine, or too large")
	}
	return sum, nil
}

func (e *editor) factor(name string, around []*nest.Loop) (affine.Poly, error) {
	if number, err := strconv.ParseInt(name, 10, 64); err == nil {
		return affine.Const(number), nil
	}
	if name == "" {
		return affine.Poly{}, errors.New("expected a sum such as \"n - 1\"")
	}
	inner, isFirst := strings.CutPrefix(name, "first(")
	if isFirst {
		name = strings.TrimSpace(strings.TrimSuffix(inner, ")"))
	}
	var names []string
	for _, l := range around {
		names = append(names, l.Name)
		if l.Name != name && l.Label != name {
			continue
		}
		value, ok := affine.Of(l.Counter), true
		if isFirst {
			value, ok = l.Lower()
		}
		if !ok {
			return value, fmt.Errorf("loop %s has no one first value", name)
		}
		return counterOf(l, value), nil
	}
	if isFirst {
		return affine.Poly{}, fmt.Errorf("no loop %s lies around this one%s", name, suggest.Hint(name, names))
	}
	param, err := e.param(name, names...)
	return affine.Of(param), err
}

// counterOf turns a value of a loop's variable into one of its counter, and back.
func counterOf(l *nest.Loop, value affine.Poly) affine.Poly {
	if l.Down {
		return value.Neg()
	}
	return value
}

func (e *editor) param(name string, otherNames ...string) (affine.Var, error) {
	if i := slices.IndexFunc(e.n.Params, func(p nest.Param) bool { return p.Name == name }); i >= 0 {
		return affine.Param(i), nil
	}
	for _, p := range e.n.Params {
		otherNames = append(otherNames, p.Name)
	}
	return 0, fmt.Errorf("the sizes and outer loops are %s, and none is %s%s",
		strings.Join(otherNames, ", "), name, suggest.Hint(name, otherNames))
}
