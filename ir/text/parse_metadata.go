package text

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// nodeState is a worker's scratch memory for metadata.
type nodeState struct {
	draft        *ir.MetadataDraft // set while numbered nodes are read, which may not be complete yet
	refStack     []*ir.Metadata
	numStack     []uint64
	emptyExpr    *ir.Metadata
	sawDebugInfo bool
	sawDebugCall bool
}

// declareNodes makes an empty node for each number, so that they can be filled in any order.
func (r *reader) declareNodes() {
	count := r.outline.countNodes()
	r.nodes.reset(2*count + 1024)
	r.nodes.dense = make([]*ir.Metadata, 0, count)
	draft := r.module.NewMetadataDraft()
	for _, run := range r.outline.nodes {
		for i, s := range run {
			if r.nodes.get(s.id) == nil {
				r.nodes.set(s.id, draft.New())
				continue
			}
			r.report(&fault{pos: s.start, message: "redefinition of metadata '!" + symbol{id: s.id}.String() + "'"})
			run[i].start = -1
		}
	}
}

// readNodes fills the numbered nodes and then uniques them.
func (r *reader) readNodes() {
	runs := r.outline.nodes
	drafts := make([]*ir.MetadataDraft, len(r.workers))
	for i := range drafts {
		drafts[i] = r.module.NewMetadataDraft()
		r.workers[i].draft = drafts[i]
	}
	r.spread(len(runs)*nodesPerRun, nodesPerRun, func(i int) int {
		if run := runs[i/nodesPerRun]; i%nodesPerRun < len(run) {
			return run[i%nodesPerRun].start
		}
		return -1
	}, func(p *parser, i int) {
		s := runs[i/nodesPerRun][i%nodesPerRun]
		p.skipAssignment()
		p.parseNodeBody(r.nodes.get(s.id), p.eatWord("distinct"))
		p.endEntity(span{s.start, s.start + int(s.size)})
	})
	for i := range r.workers {
		r.workers[i].draft = nil
	}
	twins := r.module.CommitMetadata(len(r.workers), drafts...)
	if len(twins) == 0 {
		return
	}
	for id, node := range r.nodes.dense {
		if twin := twins[node]; twin != nil {
			r.nodes.dense[id] = twin
		}
	}
	for id, node := range r.nodes.sparse {
		if twin := twins[node]; twin != nil {
			r.nodes.sparse[id] = twin
		}
	}
}

func (r *reader) readNamedNodes(p *parser) {
	byName := map[string]*ir.NamedMetadata{}
	p.alone = true
	r.inOrder(p, entityNamedNode, func(p *parser) {
		if p.tok != tokMetaName {
			p.unexpected("a top-level entity")
		}
		named := byName[p.text]
		if named == nil {
			named = &ir.NamedMetadata{Name: p.text}
			byName[p.text], r.module.Named = named, append(r.module.Named, named)
		}
		p.sawDebugInfo = p.sawDebugInfo || strings.HasPrefix(p.text, "llvm.dbg.") || p.text == "llvm.gcov"
		p.next()
		p.expect('=')
		p.expect('!')
		p.expect('{')
		for first := true; p.more(first, '}'); first = false {
			named.Nodes = append(named.Nodes, p.parseNode())
		}
	})
	p.alone = false
}

// parseAttachment reads "!kind node".
func (p *parser) parseAttachment() (kind string, node *ir.Metadata) {
	if kind = p.text; !p.eat(tokMetaName) {
		p.unexpected("a metadata attachment")
	}
	p.sawDebugInfo = p.sawDebugInfo || kind == "dbg"
	return kind, p.parseNode()
}

// attach reads an attachment, with the comma before it unless that has been read.
func (p *parser) attach(in *ir.Instr) {
	var (
		kind string
		node *ir.Metadata
	)
	switch {
	case p.atAttachment:
	case p.follows(" !dbg !"):
		kind, node, p.sawDebugInfo = "dbg", p.quickNode(p.pos+len(" !dbg !")), true
	case p.follows(" !tbaa !"):
		kind, node = "tbaa", p.quickNode(p.pos+len(" !tbaa !"))
	}
	if node == nil {
		if !p.atAttachment {
			p.next()
		}
		p.atAttachment = false
		kind, node = p.parseAttachment()
	}
	if kind == "tbaa" {
		node = upgrade.TBAATag(p.module, node)
	}
	in.SetMetadata(kind, node)
}

// quickNode moves past the number of a defined node at i. It returns nil and stays if anything else is there.
func (p *parser) quickNode(i int) *ir.Metadata {
	id, end, ok := p.plainNumber(i)
	if !ok {
		return nil
	}
	node := p.nodes.get(id)
	if node != nil {
		p.resume(end)
	}
	return node
}

// parseNode reads a node's number, or a node that is written in place.
func (p *parser) parseNode() *ir.Metadata {
	if p.tok != tokMetaID {
		return p.parseNodeBody(nil, false)
	}
	node := p.nodes.get(uint32(p.num))
	if node == nil {
		p.undefined("metadata", p.spelling(), p.start)
		node = p.module.Tuple()
	}
	p.next()
	return node
}

// parseMetadata reads a node, a string or a typed constant.
func (p *parser) parseMetadata() *ir.Metadata {
	switch p.tok {
	case tokMetaID, tokMetaName:
		return p.parseNode()
	case '!':
		start := p.start
		if p.next(); p.tok == tokString {
			return p.module.MetadataString(p.parseString())
		}
		p.seek(start)
		return p.parseNode()
	}
	return p.module.MetadataValue(p.parseTypedConstant())
}

func (p *parser) parseMetadataOrNull() *ir.Metadata {
	if p.eatWord("null") {
		return nil
	}
	return p.parseMetadata()
}

// parseNodeBody reads a tuple or a specialised node into node, or into a new one if that is nil.
func (p *parser) parseNodeBody(node *ir.Metadata, distinct bool) *ir.Metadata {
	p.nest()
	refBase, numBase, kind := len(p.refStack), len(p.numStack), ir.MetadataTuple
	switch {
	case p.tok == tokMetaName && p.text == "DIExpression":
		kind = ir.DIExpression
		p.pushExpression()
	case p.tok == tokMetaName:
		kind, distinct = p.pushFieldsOfNode(distinct)
	case p.eat('!'):
		p.pushTuple()
	default:
		p.unexpected("a metadata node")
	}
	p.depth--
	refs, nums := p.refStack[refBase:], p.numStack[numBase:]
	p.refStack, p.numStack = p.refStack[:refBase], p.numStack[:numBase]
	switch {
	case node != nil:
	case kind == ir.DIExpression && len(nums) == 0:
		if p.emptyExpr == nil {
			p.emptyExpr = p.module.Node(kind, nil, nil)
		}
		return p.emptyExpr
	case p.draft != nil && len(refs) > 0:
		node = p.draft.New()
	case distinct:
		return p.module.DistinctNode(kind, refs, nums)
	default:
		return p.module.Node(kind, refs, nums)
	}
	p.draft.Define(node, kind, distinct, refs, nums)
	return node
}

// pushTuple reads "{ operands }" onto the stack of references.
func (p *parser) pushTuple() {
	p.expect('{')
	for first := true; p.more(first, '}'); first = false {
		ref := p.parseMetadataOrNull()
		for ref != nil && p.tok == ',' && p.follows(" !") {
			following := p.quickNode(p.pos + len(" !"))
			if following == nil {
				break
			}
			p.refStack, ref = append(p.refStack, ref), following
		}
		p.refStack = append(p.refStack, ref)
	}
}
