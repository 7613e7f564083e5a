package affine

import "sync"

// An Answer says whether constraints have an integer solution.
type Answer uint8

// The answers. Unknown means that the budget ran out or a number grew too large.
const (
	No Answer = iota
	Yes
	Unknown
)

// solveBudget is how many rows one question may make.
const solveBudget = 4000

// Solve reports whether integers exist that make all constraints at least zero. It is the Omega test
// (Pugh, 1991), and exact for linear constraints. A product of variables counts as a variable of its own,
// so with products only No is certain.
func Solve(groups ...[]Poly) Answer {
	columns := make([]Monomial, 1, 24)
	places := make([]int, 0, 128) // the column of each term
	count := 0
	for _, group := range groups {
		count += len(group)
		for _, p := range group {
			if p.lost {
				return Unknown
			}
			for _, t := range p.terms {
				column := 0
				for column < len(columns) && !columns[column].is(&t.Of) {
					column++
				}
				if column == len(columns) {
					columns = append(columns, t.Of)
				}
				places = append(places, column)
			}
		}
	}
	room := rooms.Get().(*room)
	defer rooms.Put(room)
	s := solver{width: len(columns), budget: solveBudget + count, spare: room.numbers[:], spareRows: room.rows[:]}
	rows := s.newList(count)
	for _, group := range groups {
		for _, p := range group {
			r := s.newRow()
			for i := range p.terms {
				r[places[i]] = p.terms[i].Factor
			}
			rows, places = append(rows, r), places[len(p.terms):]
		}
	}
	return s.solve(rows)
}

// Implies reports whether a constraint follows from the facts.
func Implies(facts []Poly, p Poly) bool {
	if c, ok := p.Constant(); ok && c >= 0 {
		return true
	}
	return Solve(facts, []Poly{p.Not()}) == No
}

// A row holds a constraint's constant, and then a coefficient for each variable.
type row []int64

type solver struct {
	width, budget int
	spare         []int64
	spareRows     []row
}

// A room is enough memory for most questions, of which the planner asks thousands.
type room struct {
	numbers [2048]int64
	rows    [256]row
}

var rooms = sync.Pool{New: func() any { return new(room) }}

// newList returns an empty list with a capacity.
func (s *solver) newList(capacity int) []row {
	if len(s.spareRows) < capacity {
		return make([]row, 0, capacity)
	}
	list := s.spareRows[:0:capacity]
	s.spareRows = s.spareRows[capacity:]
	return list
}

func (s *solver) newRow() row {
	s.budget--
	if len(s.spare) < s.width {
		s.spare = make([]int64, 32*s.width)
	}
	r := s.spare[:s.width:s.width]
	s.spare = s.spare[s.width:]
	clear(r)
	return r
}

// mix returns a*x + b*y. An overflow spends the budget.
func (s *solver) mix(a, x, b, y int64) int64 {
	left, leftOK := product(a, x)
	right, rightOK := product(b, y)
	if !leftOK || !rightOK || !fits(left+right) {
		s.budget = -1
		return 0
	}
	return left + right
}

func (s *solver) copyRows(rows []row) []row {
	copies := make([]row, len(rows), len(rows)+2)
	for i, r := range rows {
		copies[i] = s.newRow()
		copy(copies[i], r)
	}
	return copies
}

// solve may overwrite its rows.
func (s *solver) solve(rows []row) Answer {
	for s.budget >= 0 {
		var equality row
		var consistent bool
		rows, equality, consistent = tidy(rows)
		switch {
		case !consistent:
			return No
		case len(rows) == 0:
			return Yes
		case equality != nil:
			s.substitute(rows, equality)
			continue
		}
		v, exact := s.cheapest(rows)
		if !exact {
			return s.solveInexact(rows, v)
		}
		rows = s.shadow(rows, v, false)
	}
	return Unknown
}

// tidy tightens the rows and drops the redundant among parallel ones. It finds a row that must be zero.
func tidy(rows []row) (kept []row, equality row, consistent bool) {
	kept = rows[:0]
	hashes := make([]int64, 0, 64)
next:
	for _, r := range rows {
		if !r.tighten() {
			if r[0] < 0 {
				return nil, nil, false
			}
			continue
		}
		hash := r.hash()
		for i, other := range hashes {
			if other == hash && r.isParallel(kept[i], 1) {
				kept[i][0] = min(kept[i][0], r[0])
				continue next
			}
		}
		kept, hashes = append(kept, r), append(hashes, hash)
	}
	for i, r := range kept {
		for j, other := range hashes[:i] {
			if other != -hashes[i] || !r.isParallel(kept[j], -1) {
				continue
			}
			switch slack := r[0] + kept[j][0]; {
			case slack < 0:
				return nil, nil, false
			case slack == 0:
				equality = r
			}
		}
	}
	return kept, equality, true
}

// hash is linear in the coefficients of the variables, so opposite rows have opposite ones.
func (r row) hash() (sum int64) {
	for _, c := range r[1:] {
		sum = 31*sum + c
	}
	return sum
}

// tighten divides a row by the common factor of its variables, and reports whether it has any.
func (r row) tighten() bool {
	var g int64
	for _, c := range r[1:] {
		if c == 1 || c == -1 {
			return true
		}
		g = GCD(g, c)
	}
	if g > 1 {
		r[0] = FloorDiv(r[0], g)
		for i := 1; i < len(r); i++ {
			r[i] /= g
		}
	}
	return g != 0
}

func (r row) isParallel(other row, sign int64) bool {
	for i := 1; i < len(r); i++ {
		if r[i] != sign*other[i] {
			return false
		}
	}
	return true
}

// substitute removes a variable by an equality, which is one of the rows. Where no coefficient is 1,
// Euclid's algorithm changes the variables until one is.
func (s *solver) substitute(rows []row, equality row) {
	v := equality.smallest()
	for abs(equality[v]) != 1 && s.budget >= 0 {
		for j := 1; j < s.width; j++ {
			q := equality[j] / equality[v]
			if j == v || q == 0 {
				continue
			}
			for _, r := range rows {
				r[j] = s.mix(1, r[j], -q, r[v])
			}
		}
		v = equality.smallest()
	}
	pivot := s.newRow()
	copy(pivot, equality)
	for _, r := range rows {
		if factor := -r[v] * pivot[v]; factor != 0 {
			for j := range r {
				r[j] = s.mix(1, r[j], factor, pivot[j])
			}
		}
	}
}

func (r row) smallest() int {
	best := 0
	for i := 1; i < len(r); i++ {
		if r[i] != 0 && (best == 0 || abs(r[i]) < abs(r[best])) {
			best = i
		}
	}
	return best
}

// cheapest picks the variable to eliminate. That is exact if all its lower or all its upper bounds
// have the coefficient 1.
func (s *solver) cheapest(rows []row) (best int, exact bool) {
	bestPairs := 0
	for v := 1; v < s.width; v++ {
		var lowers, uppers int
		var steepestLower, steepestUpper int64
		for _, r := range rows {
			if r[v] > 0 {
				lowers, steepestLower = lowers+1, max(steepestLower, r[v])
			} else if r[v] < 0 {
				uppers, steepestUpper = uppers+1, max(steepestUpper, -r[v])
			}
		}
		isExact := steepestLower <= 1 || steepestUpper <= 1
		better := best == 0 || isExact && !exact || isExact == exact && lowers*uppers < bestPairs
		if lowers+uppers > 0 && better {
			best, exact, bestPairs = v, isExact, lowers*uppers
		}
	}
	return best, exact
}

// shadow eliminates v. The real shadow holds every integer solution; each point of the dark one has one.
func (s *solver) shadow(rows []row, v int, dark bool) []row {
	result := s.newList(len(rows))
	for _, lower := range rows {
		if lower[v] == 0 {
			result = append(result, lower)
		}
		if lower[v] <= 0 {
			continue
		}
		for _, upper := range rows {
			if upper[v] >= 0 || s.budget < 0 {
				continue
			}
			r := s.newRow()
			for j := range r {
				r[j] = s.mix(-upper[v], lower[j], lower[v], upper[j])
			}
			if dark {
				r[0] = s.mix(1, r[0], upper[v]+1, lower[v]-1)
			}
			result = append(result, r)
		}
	}
	return result
}

// solveInexact tries both shadows, and then the planes close to each lower bound, where any solution
// outside the dark shadow must lie.
func (s *solver) solveInexact(rows []row, v int) Answer {
	if s.solve(s.shadow(s.copyRows(rows), v, false)) == No {
		return No
	}
	if answer := s.solve(s.shadow(s.copyRows(rows), v, true)); answer != No {
		return answer
	}
	var steepest int64
	for _, r := range rows {
		steepest = max(steepest, -r[v])
	}
	for i, lower := range rows {
		if lower[v] <= 0 {
			continue
		}
		last := FloorDiv(s.mix(lower[v], steepest-1, -1, steepest), steepest)
		for slack := int64(0); slack <= last; slack++ {
			plane, opposite := s.copyRows(rows), s.newRow()
			plane[i][0] -= slack
			for j, c := range plane[i] {
				opposite[j] = -c
			}
			if answer := s.solve(append(plane, opposite)); answer != No {
				return answer
			}
		}
	}
	if s.budget < 0 {
		return Unknown
	}
	return No
}
