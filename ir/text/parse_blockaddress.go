package text

import "github.com/loopopt/loopopt/ir"

// sharedBlock is a block that is known outside its function's body.
type sharedBlock struct {
	value   *ir.Block
	pos     int // of the first blockaddress
	defined bool
}

// parseBlockAddress reads "(@function, %block)". A block of a body that is not read yet is made ahead
// of time, which only a worker that runs alone may do.
func (p *parser) parseBlockAddress() ir.Constant {
	p.expect('(')
	pos := p.start
	f, isFunction := p.parseGlobalRef().(*ir.Function)
	if !isFunction {
		p.failAt(pos, "expected a function in blockaddress")
	}
	p.expect(',')
	var block *ir.Block
	switch {
	case f == p.fn:
		block = p.parseBlock()
	case p.alone || p.serial:
		block = p.parseForeignBlock(f)
	case p.fn == nil:
		panic(postponed)
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.wantsSerial = true
		panic(&fault{rank: consequence})
	}
	p.expect(')')
	return ir.BlockAddress(block)
}

func (p *parser) parseForeignBlock(f *ir.Function) *ir.Block {
	if p.tok != tokLocal && p.tok != tokLocalID {
		p.unexpected("a block's name")
	}
	s := p.symbol()
	blocks := p.sharedBlocks(f)
	if blocks[s] == nil {
		blocks[s] = &sharedBlock{value: f.AddBlock(s.name), pos: p.start}
	}
	p.next()
	return blocks[s].value
}

func (r *reader) sharedBlocks(f *ir.Function) map[symbol]*sharedBlock {
	if r.addressed == nil {
		r.addressed = map[*ir.Function]map[symbol]*sharedBlock{}
	}
	if r.addressed[f] == nil {
		r.addressed[f] = map[symbol]*sharedBlock{}
	}
	return r.addressed[f]
}

// shareBlock notes that the current function defines a block.
func (p *parser) shareBlock(s symbol, block *ir.Block) {
	p.sharedBlocks(p.fn)[s] = &sharedBlock{value: block, defined: true}
}

// checkSharedBlocks reports addresses of blocks that were never defined.
func (r *reader) checkSharedBlocks() {
	for _, blocks := range r.addressed {
		for s, block := range blocks {
			if !block.defined {
				r.report(&fault{block.pos, "use of undefined label '%" + s.String() + "'", undefinedName})
			}
		}
	}
}
