package loopinfo

import "github.com/loopopt/loopopt/ir"

// NewLoop records a loop under parent, or at the top level if that is nil, and moves header into it.
//
// NewLoop, SetLoop and SetHeader take the caller's word. An [Info.Update] may follow them: it
// keeps the loops whose headers it finds again.
func (li *Info) NewLoop(header *ir.Block, parent *Loop) *Loop {
	l := li.newLoop(header)
	l.attach(li.orTop(parent))
	li.SetLoop(header, l)
	return l
}

func (li *Info) newLoop(header *ir.Block) *Loop {
	return &Loop{info: li, header: header, firstBlock: none, lastBlock: none}
}

func (li *Info) orTop(l *Loop) *Loop {
	if l == nil {
		return &li.top
	}
	return l
}

// SetLoop makes l the innermost loop of b. With nil, b is in no loop, as it must be before it is erased.
func (li *Info) SetLoop(b *ir.Block, l *Loop) {
	old := li.LoopOf(b)
	if old == l {
		return
	}
	li.grow()
	at := int32(b.ID())
	e := &li.entries[at]
	if old != nil {
		if e.prev == none {
			old.firstBlock = e.next
		} else {
			li.entries[e.prev].next = e.next
		}
		if e.next == none {
			old.lastBlock = e.prev
		} else {
			li.entries[e.next].prev = e.prev
		}
	}
	e.block, e.loop = nil, nil
	if l != nil {
		l.link(b)
	}
}

// link appends b, which is in no list, to the blocks of l.
func (l *Loop) link(b *ir.Block) {
	at := int32(b.ID())
	e := &l.info.entries[at]
	e.block, e.loop, e.prev, e.next = b, l, l.lastBlock, none
	if l.lastBlock == none {
		l.firstBlock = at
	} else {
		l.info.entries[l.lastBlock].next = at
	}
	l.lastBlock = at
}

// SetHeader makes b the header of l, and one of its own blocks. Call it before [Info.Update] to let a
// loop keep its identity under a new header.
func (l *Loop) SetHeader(b *ir.Block) {
	l.header = b
	l.info.SetLoop(b, l)
}

func (l *Loop) retire() {
	l.detach()
	l.deleted, l.depth = true, 0
}

// attach puts l under parent, unless it is there already, and sets the depth of l alone.
func (l *Loop) attach(parent *Loop) {
	if l.parent != parent {
		l.detach()
		l.parent, l.prev = parent, parent.lastChild
		if l.prev == nil {
			parent.firstChild = l
		} else {
			l.prev.next = l
		}
		parent.lastChild = l
	}
	l.depth, l.jump = parent.depth+1, parent
	if j := parent.jump; parent.depth-j.depth == j.depth-j.jump.depth {
		l.jump = j.jump
	}
}

func (l *Loop) detach() {
	if l.parent == nil {
		return
	}
	if l.prev == nil {
		l.parent.firstChild = l.next
	} else {
		l.prev.next = l.next
	}
	if l.next == nil {
		l.parent.lastChild = l.prev
	} else {
		l.next.prev = l.prev
	}
	l.parent, l.prev, l.next = nil, nil, nil
}
