// Package loopidiom replaces the stores of a loop that fill or copy a run of bytes by one call ahead of it:
//
//	for (i = 0; i < n; i++) { a[i] = 0; b[i] = c[i]; }    =>    memset(a, 0, 4*n); memcpy(b, c, 4*n);
//
// It also gives a count to a loop that uses up the bits of a word. The loop stays,
// for loop-deletion to remove if nothing is left in it.
package loopidiom

import (
	"errors"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Pass is loop-idiom.
var Pass = looppass.Pass{
	Name:  "loop-idiom",
	Doc:   "turn loops that fill or copy memory into memset, memcpy and memmove, and count bit scans",
	Setup: setup,
}

var (
	errNoCount    = errors.New("the number of trips is not known ahead of the loop")
	errSkipped    = errors.New("not every trip makes it")
	errNoLibrary  = errors.New("the function must not call that")
	errDisabled   = errors.New("an option forbids that")
	errNoAddress  = errors.New("its addresses cannot be computed ahead of the loop")
	errNoWord     = errors.New("the loop writes other than one word")
	errSingleTrip = errors.New("the loop makes one trip at most")
)

type options struct{ noFills, noCopies, noScans, onlyWords bool }

// maxWord is the most bytes that instcombine copies or fills with one store.
const maxWord = 8

func setup(s *passmgr.Setup) looppass.Func {
	none := s.Options.Bool("disable-loop-idiom-all", false, "make loop-idiom do nothing")
	opts := options{
		noScans:  none,
		noFills:  s.Options.Bool("disable-loop-idiom-memset", false, "keep loop-idiom from making memset") || none,
		noCopies: s.Options.Bool("disable-loop-idiom-memcpy", false, "keep loop-idiom from making memcpy and memmove") || none,
	}
	opts.onlyWords = s.Params.Bool("only-words", false, "replace only the loops that write 2, 4 or 8 bytes in all")
	opts.noScans = opts.noScans || opts.onlyWords
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		return passmgr.ChangedIf(run(c, l, opts), passmgr.CFG), nil
	}
}

// A recognizer works on one innermost loop.
type recognizer struct {
	options
	s     *scev.Info
	loop  *loopinfo.Loop
	place scev.Place // the preheader
}

func run(c *looppass.Context, l *loopinfo.Loop, opts options) (changed bool) {
	if !l.IsInnermost() || l.Preheader() == nil || l.Latch() == nil {
		return false
	}
	r := recognizer{options: opts, s: scev.Analysis.Get(c, l.Func()), loop: l}
	if opts.onlyWords {
		if trips := r.s.BackedgeCount(l).MaxTrips(); trips == 0 || trips > maxWord {
			return false
		}
	}
	if scan, ok := r.findBitScan(); ok && !opts.noScans {
		c.Passed(l.Site(), "BitScan", "the loop's trips are counted ahead of it, by {Intrinsic}", scan.intrinsic)
		c.Count("bit scans counted", 1)
		r.countAhead(scan)
		r.s.ForgetLoop(l)
		loopedit.New(r.s).ReplaceExitValues(l, func(v loopedit.ExitValue) bool { return v.FreesLoop })
		changed = true
	}
	var unused []ir.Value
	for _, sweep := range r.findSweeps() {
		first := sweep.writes[0].in
		name, err := r.replace(sweep)
		if err != nil {
			c.Missed(passmgr.At(first), "NotReplaced", "the {Access} does not become {Call}: {Reason}", first.Op(), name, err)
			continue
		}
		c.Passed(passmgr.At(first), "Replaced", "replaced the {Access} in a loop by {Call}", first.Op(), name)
		c.Count(name+" calls formed", 1)
		for _, w := range sweep.writes {
			for _, operand := range w.in.Operands() {
				unused = append(unused, operand)
			}
			w.in.Erase()
		}
		changed = true
	}
	fold.EraseDead(unused...)
	return changed
}

// replace puts the call for a sweep ahead of the loop. It returns the name of the function, or of the one it meant.
func (r *recognizer) replace(sw sweep) (name string, err error) {
	name, disabled := "memcpy", r.noCopies
	if sw.fills() {
		name, disabled = "memset", r.noFills
	}
	if disabled {
		return name, errDisabled
	}
	trips, err := r.tripsOf(sw)
	if err != nil {
		return name, err
	}
	if r.onlyWords && !isWord(r.s.Mul(trips, sw.size)) {
		return name, errNoWord
	}
	overlaps, err := r.checkOrder(sw)
	if err != nil {
		return name, err
	}
	if overlaps {
		name = "memmove"
	}
	if !target.HasLibrary(r.loop.Func(), name) {
		return name, errNoLibrary
	}
	return name, r.emit(sw, name, trips)
}

// isWord reports whether one store can write so many bytes.
func isWord(length *scev.Expr) bool {
	bytes, ok := length.Const()
	return ok && bytes.IsPowerOfTwo() && bytes.Limited(2*maxWord) <= maxWord
}

// tripsOf returns how often the writes of a sweep are made, in the width of their addresses.
func (r *recognizer) tripsOf(sw sweep) (*scev.Expr, error) {
	count, dom := r.s.BackedgeCount(r.loop), r.s.Dominators()
	if count.Exact == nil {
		return nil, errNoCount
	}
	if count.MaxTrips() == 1 {
		return nil, errSingleTrip
	}
	// The last trip makes either all the writes or none.
	ahead, behind := false, false
	for _, w := range sw.writes {
		if !dom.Dominates(w.in.Block(), r.loop.Latch()) {
			return nil, errSkipped
		}
		for exiting := range r.loop.ExitEdges() {
			isAhead := dom.Dominates(w.in.Block(), exiting)
			ahead, behind = ahead || isAhead, behind || !isAhead
		}
	}
	// Where no trip may make them, a variable size may be poison, and would spoil the length of 0.
	if _, isFixed := sw.size.Const(); behind && (ahead || !isFixed) {
		return nil, errSkipped
	}
	trips := r.s.ZExt(count.Exact, sw.size.Width())
	if ahead {
		trips = r.s.Add(trips, r.s.Const(apint.One(trips.Width())))
	}
	return trips, nil
}

var intrinsicOf = map[string]string{
	"memcpy": ir.IntrinsicMemcpy, "memmove": ir.IntrinsicMemmove, "memset": ir.IntrinsicMemset,
}

func (r *recognizer) emit(sw sweep, name string, trips *scev.Expr) error {
	s, first := r.s, sw.writes[0]
	lowest := func(rec *scev.Expr) *scev.Expr {
		if !sw.descends {
			return rec.Start()
		}
		return s.Add(rec.Start(), s.Mul(rec.Step(), s.Sub(trips, s.Const(apint.One(trips.Width())))))
	}
	formulas := []*scev.Expr{lowest(first.dest), s.Mul(trips, sw.size)}
	if !sw.fills() {
		formulas = append(formulas, lowest(first.source))
	}
	expander, at := expand.New(s), r.loop.Preheader().Terminator()
	for i, e := range formulas {
		formulas[i] = r.place.Simplify(e)
		if !expander.CanExpand(formulas[i], at) {
			return errNoAddress
		}
	}

	dest, length, from := expander.Expand(formulas[0], at), expander.Expand(formulas[1], at), first.fill
	overloads := []*ir.Type{dest.Type(), length.Type()}
	if !sw.fills() {
		from = expander.Expand(formulas[2], at)
		overloads = []*ir.Type{dest.Type(), from.Type(), length.Type()}
	}
	m, b := at.Func().Module(), ir.Before(at)
	b.Loc = first.in.Loc()
	ctx := m.Context()
	call := b.Call(m.DeclareIntrinsic(intrinsicOf[name], overloads...), dest, from, length, ctx.Bool(false))
	for i, align := range [...]uint64{first.destAlign, first.sourceAlign} {
		if align > 1 {
			call.SetAttrs(call.Attrs().WithParam(ctx, i, ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: align})))
		}
	}
	return nil
}
