package bitcode

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// metadataEntry is what a metadata ID stands for. Its class can be asked while another worker is
// still defining the node.
type metadataEntry struct {
	md    *ir.Metadata // nil for classLocal and classArgList
	class metadataClass
	local int32 // for those, an index into locals
}

type metadataClass uint8

const (
	classNode metadataClass = iota
	classString
	classEmptyString
	classConstant
	classZero
	classLocal   // a value of the current function
	classArgList // a list of values
)

// localMetadata is metadata that only calls and debug records can refer to.
type localMetadata struct {
	typ  *ir.Type
	id   uint64   // of the value
	args []uint64 // the metadata IDs of a list
}

// metadataState is a worker's memory for metadata.
type metadataState struct {
	draft    *ir.MetadataDraft
	metadata []metadataEntry // the current function's
	locals   []localMetadata
	marks    []mark
	nodes    []pendingNode
	strings  []string
	lengths  []uint64
	refs     []*ir.Metadata
	nums     []uint64
}

// pendingNode is a node that can be referred to, and whose record is yet to be read.
type pendingNode struct {
	md  *ir.Metadata
	pos uint64
}

func (d *decoder) metadataAt(id uint64) *metadataEntry {
	if id < uint64(len(d.globalMetadata)) {
		return &d.globalMetadata[id]
	}
	local := id - uint64(len(d.globalMetadata))
	if local >= uint64(len(d.metadata)) {
		d.fail("metadata %d is not defined", id)
	}
	return &d.metadata[local]
}

func (d *decoder) nodeAt(id uint64) *ir.Metadata {
	entry := d.metadataAt(id)
	if entry.class != classNode {
		d.fail("metadata %d is not a node", id)
	}
	return entry.md
}

func (d *decoder) node() *ir.Metadata { return d.nodeAt(d.next()) }

func (d *decoder) readMetadataKind() {
	if d.code != mdKind {
		d.unknown("metadata record", d.code)
	}
	id := d.next()
	if d.kinds[id] = d.text(d.rest()); d.kinds[id] == "" {
		d.fail("a kind of attachment has no name")
	}
}

// attachment reads a kind and a node.
func (d *decoder) attachment() (kind string, node *ir.Metadata) {
	id := d.next()
	if kind = d.kinds[id]; kind == "" {
		d.fail("attachment kind %d is not defined", id)
	}
	d.sawDebugInfo = d.sawDebugInfo || kind == "dbg"
	return kind, d.node()
}

// outlineMetadata gives each ID of a block its entry in a table. Strings are left in d.strings, and
// nodes in d.nodes, to be defined by the caller.
func (d *decoder) outlineMetadata(b bitstream.Block, table *[]metadataEntry) (c bitstream.Cursor) {
	c, d.marks = d.skim(b, d.marks[:0], func(bitstream.Block) {})
	d.nodes, d.strings = slices.Grow(d.nodes[:0], len(d.marks)), d.strings[:0]
	for i, at := range d.marks {
		switch d.pos = at.pos; {
		case at.code == mdTuple || at.code == mdDistinctTuple || at.code < uint64(len(layoutsByCode)) && layoutsByCode[at.code] != nil:
			md := d.draft.New()
			*table, d.nodes = append(*table, metadataEntry{md: md}), append(d.nodes, pendingNode{md, at.pos})
		case at.code == mdStrings && i == 0:
			d.revisit(&c, at.pos)
			d.strings = d.splitStrings(d.strings)
			*table = slices.Grow(*table, len(d.strings)+len(d.marks))[:len(*table)+len(d.strings)]
		case at.code == mdStrings || at.code == mdOldString:
			d.revisit(&c, at.pos)
			*table = append(*table, d.lateStrings()...)
		case at.code == mdKind && d.fn == nil:
			d.revisit(&c, at.pos)
			d.readMetadataKind()
		case at.code == mdValue:
			d.revisit(&c, at.pos)
			*table = append(*table, d.wrappedValue())
		case at.code == mdArgList && d.fn != nil:
			d.revisit(&c, at.pos)
			*table = append(*table, d.addLocal(classArgList, localMetadata{args: slices.Clone(d.rest())}))
		case at.code != mdName && at.code != mdNamedNodes && at.code != mdGlobalAttachment && at.code != mdIndex && at.code != mdIndexOffset:
			d.unknown("metadata record", at.code)
		}
	}
	return c
}

// splitStrings reads a count and an offset. The blob has the lengths, and from the offset on the bytes.
func (d *decoder) splitStrings(texts []string) []string {
	count, offset := d.next(), d.next()
	valid := offset <= uint64(len(d.blob))
	if valid {
		d.lengths, valid = bitstream.AppendVBRs(d.lengths[:0], d.blob[:offset], count, 6)
	}
	if !valid {
		d.fail("the table of metadata strings is malformed")
	}
	text := borrow(d.blob[offset:])
	texts = slices.Grow(texts, len(d.lengths))
	for _, n := range d.lengths {
		if n > uint64(len(text)) {
			d.fail("a metadata string lies outside its table")
		}
		texts, text = append(texts, text[:n]), text[n:]
	}
	return texts
}

// lateStrings reads a record of strings other than the table that starts a block.
func (d *decoder) lateStrings() []metadataEntry {
	var texts []string
	if d.code == mdStrings {
		texts = d.splitStrings(nil)
	} else {
		texts = []string{d.text(d.rest()) + borrow(d.blob)}
	}
	entries := make([]metadataEntry, len(texts))
	d.defineStrings(entries, texts)
	return entries
}

func (r *reader) defineStrings(entries []metadataEntry, texts []string) {
	for i, text := range texts {
		if entries[i] = (metadataEntry{md: r.module.MetadataString(text), class: classString}); text == "" {
			entries[i].class = classEmptyString
		}
	}
}

func (d *decoder) wrappedValue() metadataEntry {
	t, id := d.valueType(), d.next()
	if d.fn != nil && id >= d.nextValueID() {
		return d.addLocal(classLocal, localMetadata{typ: t, id: id})
	}
	v := d.valueAt(id)
	d.checkType(v, t)
	switch old := v.(type) {
	case *ir.Param:
		return d.addLocal(classLocal, localMetadata{typ: t, id: id})
	case *computed:
		v = old.Value
	}
	entry := metadataEntry{md: d.module.MetadataValue(d.constant(v)), class: classConstant}
	if n, ok := ir.IntValue(v); ok && n.IsZero() {
		entry.class = classZero
	}
	return entry
}

func (d *decoder) addLocal(class metadataClass, local localMetadata) metadataEntry {
	d.locals = append(d.locals, local)
	return metadataEntry{class: class, local: int32(len(d.locals) - 1)}
}

func (d *decoder) defineNodes(c bitstream.Cursor, nodes []pendingNode) {
	for _, node := range nodes {
		d.revisit(&c, node.pos)
		d.defineNode(node.md)
	}
}

func (r *reader) commit(entries []metadataEntry, drafts ...*ir.MetadataDraft) {
	if twins := r.module.CommitMetadata(len(drafts), drafts...); len(twins) > 0 {
		for i := range entries {
			if twin := twins[entries[i].md]; twin != nil {
				entries[i].md = twin
			}
		}
	}
}

func (d *decoder) readFunctionMetadata(b bitstream.Block) {
	first := len(d.metadata)
	c := d.outlineMetadata(b, &d.metadata)
	d.defineStrings(d.metadata[first:], d.strings)
	if len(d.nodes) > 0 {
		d.defineNodes(c, d.nodes)
		d.commit(d.metadata[first:], d.draft)
	}
}

func (d *decoder) readModuleMetadata(b bitstream.Block) {
	const bitsPerLocalNode = 256 // in the bodies of a module with debug information, roughly
	first := len(d.globalMetadata)
	c := d.outlineMetadata(b, &d.globalMetadata)
	entries, texts, nodes := d.globalMetadata[first:], d.strings, d.nodes
	var bodies uint64
	for _, def := range d.definitions {
		bodies += def.body.Bits()
	}
	d.module.Reserve(0, 0, len(entries)+min(4*len(entries), int(bodies/bitsPerLocalNode)))
	d.spread(len(texts), 1024, func(d *decoder, start, end int) { d.defineStrings(entries[start:end], texts[start:end]) })
	d.spread(len(nodes), 1024, func(d *decoder, start, end int) { d.defineNodes(c, nodes[start:end]) })
	drafts := make([]*ir.MetadataDraft, len(d.workers))
	for i := range drafts {
		drafts[i] = d.workers[i].draft
	}
	d.commit(entries, drafts...)
	d.readRoots(&c)
}

// readRoots reads the named metadata, and the attachments of globals other than function definitions.
func (d *decoder) readRoots(c *bitstream.Cursor) {
	var (
		named *ir.NamedMetadata
		known = map[string]*ir.NamedMetadata{}
	)
	for _, at := range d.marks {
		switch at.code {
		case mdName:
			d.revisit(c, at.pos)
			name := d.text(d.rest())
			if name == "" {
				d.fail("named metadata has no name")
			}
			if named = known[name]; named == nil {
				named = &ir.NamedMetadata{Name: name}
				known[name], d.module.Named = named, append(d.module.Named, named)
			}
			d.sawDebugInfo = d.sawDebugInfo || strings.HasPrefix(name, "llvm.dbg.") || name == "llvm.gcov"
		case mdNamedNodes:
			if d.revisit(c, at.pos); named == nil {
				d.fail("named metadata has no name")
			}
			for d.more() {
				named.Nodes = append(named.Nodes, d.node())
			}
		case mdGlobalAttachment:
			d.revisit(c, at.pos)
			g, isGlobal := d.valueAt(d.next()).(ir.Global)
			if _, isAlias := g.(*ir.Alias); !isGlobal || isAlias {
				d.fail("metadata is attached to something that cannot have any")
			}
			for d.more() {
				g.AddMetadata(d.attachment())
			}
		}
	}
}
