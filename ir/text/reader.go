package text

import (
	"cmp"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// input is what all attempts at one file share.
type input struct {
	name, source string
	options      ParseOptions
	serial       bool             // one goroutine reads, so a body may refer to another's blocks
	places       map[ir.Value]int // where globals and instructions start, if asked for
	structs      map[int]*ir.Type // by position, since a context gives out each name once
}

// reader holds what the workers of one attempt share. It goes in stages, and each only reads the
// tables that earlier ones filled: types, comdats and attribute groups; the heads of globals;
// metadata; initialisers; function bodies.
type reader struct {
	*input
	outline *outline
	module  *ir.Module
	workers []parser

	namedTypes    map[string]*typeDef
	numberedTypes numbered[*typeDef]
	comdats       map[string]*ir.Comdat
	attrGroups    numbered[*attrGroup]
	globals       []globalDef
	globalsByID   numbered[ir.Global]
	nodes         numbered[*ir.Metadata]
	addressed     map[*ir.Function]map[symbol]*sharedBlock // blocks known outside their function

	mu          sync.Mutex
	fault       *fault
	wantsSerial bool
	undeclared  map[undeclaredKey]*ir.Function
	firstCall   map[*ir.Function]int // of each undeclared intrinsic
}

// parser is one worker.
type parser struct {
	lexer
	*reader
	body
	ctx *ir.Context

	depth        int
	alone        bool // no other worker is running
	atAttachment bool // the comma before an instruction's attachments has been read

	typeStack  []*ir.Type
	constStack []ir.Constant
	operands   []ir.Value
	blocks     []*ir.Block
	attrState
	nodeState
	constCache

	_ [64]byte // keeps workers off each other's cache lines
}

func (in *input) attempt(o *outline) *reader {
	r := &reader{input: in, outline: o, module: ir.NewModule(in.options.Context, in.name)}
	r.workers = make([]parser, parallel.Workers(in.options.Jobs))
	if in.serial {
		r.workers = r.workers[:1]
	}
	for i := range r.workers {
		p := &r.workers[i]
		p.reader, p.src, p.ctx = r, in.source, in.options.Context
		p.noUndef = p.ctx.AttrSet(ir.Attr{Kind: ir.AttrNoUndef})
	}
	r.readDirectives(&r.workers[0])
	r.together(
		func(p *parser) { r.readTypes(p); r.readAttrGroups(p) },
		func(*parser) { r.declareNodes() },
		func(p *parser) {
			r.module.Reserve(len(o.spans[entityGlobal]), len(o.spans[entityComdat]), o.countNodes()*5/4)
			r.readComdats(p)
		},
	)
	r.readHeads()
	r.readNodes()
	r.readNamedNodes(&r.workers[0])
	r.readTails()
	r.readBodies()
	r.inOrder(&r.workers[0], entityUseList, (*parser).parseUseListOrder)
	r.checkSharedBlocks()
	r.addUndeclared()
	return r
}

func (r *reader) together(tasks ...func(*parser)) {
	parallel.For(len(r.workers), len(tasks), func(worker, i int) { tasks[i](&r.workers[worker]) })
}

// inOrder reads all entities of a kind on one worker.
func (r *reader) inOrder(p *parser, kind entityKind, parse func(*parser)) {
	for _, s := range r.outline.spans[kind] {
		p.try(s.start, func() {
			parse(p)
			p.endEntity(s)
		})
	}
}

// postponed is the fault of a worker that meets something which it may only read alone.
var postponed = &fault{}

// spread calls work for each index below n on all workers, handing out chunk indices at a time. The
// parser stands at the position that start gives; a negative one skips the index.
func (r *reader) spread(n, chunk int, start func(i int) int, work func(p *parser, i int)) {
	var later []int
	parallel.Chunks(len(r.workers), n, chunk, func(worker, from, to int) {
		p := &r.workers[worker]
		for i := from; i < to; i++ {
			pos := start(i)
			if pos < 0 {
				continue
			}
			if f := p.attemptAt(pos, func() { work(p, i) }); f == postponed {
				r.mu.Lock()
				later = append(later, i)
				r.mu.Unlock()
			} else if f != nil {
				r.report(f)
			}
		}
	})
	slices.Sort(later)
	p := &r.workers[0]
	p.alone = true
	for _, i := range later {
		p.try(start(i), func() { work(p, i) })
	}
	p.alone = false
}

func (r *reader) report(f *fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault = r.fault.first(f)
}

// undefined reports a name that nothing defines. The caller goes on with a stand-in.
func (p *parser) undefined(what, spelling string, pos int) {
	p.report(&fault{pos, "use of undefined " + what + " '" + spelling + "'", undefinedName})
}

// try runs parse from a position, and reports whether it got through.
func (p *parser) try(pos int, parse func()) bool {
	f := p.attemptAt(pos, parse)
	if f != nil {
		p.report(f)
	}
	return f == nil
}

func (p *parser) attemptAt(pos int, parse func()) (failure *fault) {
	defer catch(&failure)
	p.depth, p.fn = 0, nil
	p.seek(pos)
	parse()
	return nil
}

// endEntity requires that the parser stands at the start of the next entity.
func (p *parser) endEntity(s span) {
	if p.start != s.end {
		p.unexpected("a top-level entity")
	}
}

// readBodies reads the function bodies. Those that are large enough to hold up the end go first.
func (r *reader) readBodies() {
	var large, small []*globalDef
	for i := range r.globals {
		switch def := &r.globals[i]; {
		case def.body == 0:
		case def.end-def.body > len(r.source)/64 && !r.serial:
			large = append(large, def)
		default:
			small = append(small, def)
		}
	}
	slices.SortFunc(large, func(a, b *globalDef) int { return cmp.Compare(b.end-b.body, a.end-a.body) })
	defs := append(large, small...)
	r.spread(len(defs), 1, func(i int) int { return defs[i].body }, func(p *parser, i int) {
		p.parseBody(defs[i])
		p.endEntity(defs[i].span)
	})
	for i := range r.workers {
		r.workers[i].arena.Release(false)
	}
}
