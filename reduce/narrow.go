package reduce

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/extract"
)

// division is a whole program and the definitions in it that are under suspicion.
type division struct {
	program  *ir.Module
	suspects []ir.Global
}

// size counts the instructions under suspicion.
func (d division) size() (n int) {
	for _, g := range d.suspects {
		if f, ok := g.(*ir.Function); ok {
			n += f.NumInstrs()
		}
	}
	return n
}

// halves is a division that shows the fault.
type halves struct {
	division
	suspect, safe *ir.Module
	failure       *Failure
}

// try returns the halves if they go wrong with the suspect tool, and only with it.
func (r *miscompilation) try(d division) *halves {
	if h := r.goesWrong(d); h != nil && r.isFaithful(h) {
		return h
	}
	return nil
}

// goesWrong returns the halves if they go wrong with the suspect tool.
func (r *miscompilation) goesWrong(d division) *halves {
	if len(d.suspects) == 0 {
		return nil
	}
	h := &halves{division: d}
	if h.suspect, h.safe = split(d.program, d.suspects); !isValid(h.suspect) || !isValid(h.safe) {
		return nil
	}
	if h.failure = r.fails(h.suspect, h.safe, r.best.Passes); h.failure == nil {
		return nil
	}
	return h
}

// isFaithful reports whether the halves behave as the input does while no suspect tool has had them.
func (r *miscompilation) isFaithful(h *halves) bool {
	strays := r.once(digestOf("control", "", text.String(h.suspect), text.String(h.safe)), func() *Failure {
		b := r.tools.behave(build{suspect: h.suspect, safe: h.safe, trusted: true, limit: r.Timeout})
		if difference := b.differenceFrom(r.reference); difference != "" {
			return &Failure{Kind: Miscompilation, Detail: difference}
		}
		return nil
	})
	return strays == nil && !r.stopped()
}

func (r *miscompilation) accept(h *halves) {
	r.current = h.division
	r.improve(Result{Module: h.suspect, Safe: h.safe, Passes: r.best.Passes, Failure: h.failure})
}

// narrow finds the fewest functions, and then cuts ever smaller regions out of them.
func (r *miscompilation) narrow() {
	r.step("splitting the program")
	m := r.best.Module
	data := slices.DeleteFunc(dataDefinitions(m), func(g ir.Global) bool { return g.Props().Linkage == ir.LinkageAppending })
	starts := [][]ir.Global{functionBodies(m), slices.Concat(data, functionBodies(m))} // a pass may need to see initialisers
	for _, suspects := range starts {
		if h := r.try(division{m, suspects}); h != nil {
			r.accept(h)
			break
		}
	}
	if r.best.Safe == nil {
		return
	}
	for r.narrowFunctions(); r.narrowRegions(); {
		r.narrowFunctions()
	}
}

func (r *miscompilation) narrowFunctions() {
	r.step("functions")
	minimise(r.session, func() parts[halves] {
		d := r.current
		return parts[halves]{len(d.suspects), func(lo, hi int) *halves { return r.try(division{d.program, except(d.suspects, lo, hi)}) }}
	}, r.accept)
}

// region is code that can move to a function of its own: blocks, or else a run of instructions.
type region struct {
	blocks      []*ir.Block
	first, last *ir.Instr
}

// regionKind lists disjoint regions of a function.
type regionKind struct {
	name string
	list func(*ir.Function) []region
}

// narrowRegions takes one step with the coarsest kind of region that helps, and reports whether any did.
// Isolating the fault in a region ends with less than moving the others away, so it goes first.
func (r *miscompilation) narrowRegions() bool {
	loops := []regionKind{{"loops", loopsAt(1)}, {"loops", loopsAt(2)}}
	straight := []regionKind{{"blocks", singleBlocks}, {"instructions", piecesOf(8)}, {"instructions", piecesOf(2)}, {"instructions", piecesOf(3)}}
	for _, kinds := range [][]regionKind{loops, straight} {
		for _, narrow := range []func(int, regionKind) bool{r.isolate, r.shed} {
			for _, kind := range kinds {
				r.step(kind.name)
				for i, g := range r.current.suspects {
					if isFunction(g) && narrow(i, kind) {
						return true
					}
				}
			}
		}
	}
	return false
}

// isolate tries to put the fewest regions of suspect i under suspicion in its place.
func (r *miscompilation) isolate(i int, kind regionKind) bool {
	from := r.current
	type choice struct {
		regions []region
		*halves
	}
	try := func(regions []region) *choice {
		d, extracted := from.extract(i, regions)
		if len(extracted) == 0 {
			return nil
		}
		d.suspects = slices.Replace(d.suspects, i, i+1, extracted...)
		if len(regions) == 1 && d.size() >= from.size() {
			return nil
		}
		if h := r.goesWrong(d); h != nil {
			return &choice{regions, h}
		}
		return nil
	}
	best := try(kind.list(from.suspects[i].(*ir.Function)))
	if best == nil {
		return false
	}
	minimise(r.session, func() parts[choice] {
		return parts[choice]{len(best.regions), func(lo, hi int) *choice { return try(except(best.regions, lo, hi)) }}
	}, func(c *choice) { best = c })
	if best.size() >= from.size() || !r.isFaithful(best.halves) {
		return false
	}
	r.accept(best.halves)
	return true
}

// shed moves as many regions of suspect i to the safe half as the fault allows.
func (r *miscompilation) shed(i int, kind regionKind) bool {
	return minimise(r.session, func() parts[halves] {
		from := r.current
		regions := kind.list(from.suspects[i].(*ir.Function))
		return parts[halves]{len(regions), func(lo, hi int) *halves {
			if d, _ := from.extract(i, regions[lo:hi]); d.size() < from.size() {
				return r.try(d)
			}
			return nil
		}}
	}, r.accept)
}

// extract returns a copy in which those regions of suspect i that can be are functions, and these functions.
func (d division) extract(i int, regions []region) (division, []ir.Global) {
	if len(regions) == 0 {
		return d, nil
	}
	own := newDraft(d.program)
	result := division{own.Module, copiesOf(own, d.suspects)}
	lists := make([][]*ir.Block, len(regions))
	for j, region := range regions {
		if lists[j] = copiesOf(own, region.blocks); region.first != nil {
			lists[j] = []*ir.Block{cfgedit.Editor{}.SplitBlock(copyOf(own, region.first), "part")}
			cfgedit.Editor{}.SplitBlock(copyOf(own, region.last).Next(), "rest")
		}
	}
	f := result.suspects[i].(*ir.Function)
	extractor := extract.New(f, extract.Options{NoLifetimeMarkers: true})
	var extracted []ir.Global
	for _, blocks := range lists {
		if done, err := extractor.Extract(blocks...); err == nil {
			done.Func.SetName(partName(f))
			own.Add(done.Func)
			joinBlocks(done.Func)
			extracted = append(extracted, done.Func)
		}
	}
	if regions[0].first != nil {
		joinBlocks(f)
	}
	return result, extracted
}

// partName keeps the names of parts of parts short. The module numbers those that clash.
func partName(f *ir.Function) string {
	const suffix = ".part"
	origin, _, _ := strings.Cut(f.Name(), suffix)
	return origin + suffix
}

// joinBlocks removes the jumps that cutting has left.
func joinBlocks(f *ir.Function) {
	for b := range f.Blocks() {
		cfgedit.Editor{}.MergeIntoPred(b)
	}
}

// loopsAt lists the loops of one depth. Deeper ones come up once their parent has been isolated.
func loopsAt(depth int) func(*ir.Function) []region {
	return func(f *ir.Function) (regions []region) {
		for _, l := range loopinfo.New(domtree.New(f)).Preorder() {
			if l.Depth() == depth {
				regions = append(regions, region{blocks: l.BlocksRPO()})
			}
		}
		return regions
	}
}

func singleBlocks(f *ir.Function) (regions []region) {
	for b := range f.Blocks() {
		if b.Len() > 1 && f.NumBlocks() > 1 {
			regions = append(regions, region{blocks: []*ir.Block{b}})
		}
	}
	return regions
}

// piecesOf cuts the straight-line code of each block into n pieces. Stack slots stay where they are.
func piecesOf(n int) func(*ir.Function) []region {
	return func(f *ir.Function) (regions []region) {
		for b := range f.Blocks() {
			var code []*ir.Instr
			for in := b.InsertionPoint(); in != nil && isPlain(in) && !in.Has(ir.MustTail); in = in.Next() {
				if code = append(code, in); in.Op() == ir.OpAlloca {
					code = nil
				}
			}
			for piece := range slices.Chunk(code, max(1, (len(code)+n-1)/n)) {
				regions = append(regions, region{first: piece[0], last: piece[len(piece)-1]})
			}
		}
		return regions
	}
}
