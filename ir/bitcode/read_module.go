package bitcode

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/triple"
)

func (d *decoder) readModule(module bitstream.Block) {
	blocks := map[uint64][]bitstream.Block{}
	cursor, marks := d.skim(module, nil, func(b bitstream.Block) { blocks[b.ID] = append(blocks[b.ID], b) })
	each := func(id uint64, read func()) {
		for _, b := range blocks[id] {
			d.eachRecord(b, read)
		}
	}
	d.module.Reserve(len(marks), len(blocks[blockFunction]), 0)
	d.attrGroups, d.kinds, d.pointees = map[uint64]attrGroup{}, map[uint64]string{}, map[uint64]*ir.Type{}
	d.readSettings(&cursor, marks)
	for _, b := range blocks[blockTypes] {
		d.readTypes(b)
	}
	each(blockAttrGroups, d.readAttrGroup)
	each(blockAttrLists, d.readAttrList)
	each(blockMetadataKinds, d.readMetadataKind)
	each(blockBundleTags, func() { d.bundleTags = append(d.bundleTags, d.text(d.rest())) })
	each(blockSyncScopes, func() { d.syncScopes = append(d.syncScopes, d.text(d.rest())) })

	links := d.readGlobals(&cursor, marks)
	d.placeDefinitions(module, blocks[blockFunction])
	for _, b := range blocks[blockConstants] {
		d.readConstants(b, &d.globalValues)
	}
	d.globalComputed = d.sawComputed
	for _, l := range links {
		d.resolveLink(l)
	}
	for _, b := range blocks[blockMetadata] {
		d.readModuleMetadata(b)
	}
	d.readBodies(module)
	for _, def := range d.definitions {
		upgradeUnsafeAtomics(def.fn)
	}
	upgradeLocalImports(d.module)
}

// readSettings reads the records of the module that need no table.
func (d *decoder) readSettings(c *bitstream.Cursor, marks []mark) {
	var (
		m                  = d.module
		layout             string
		layoutPos, version uint64
	)
	for _, at := range marks {
		if isGlobalRecord(at.code) {
			continue
		}
		switch d.revisit(c, at.pos); d.code {
		case moduleVersion:
			version = d.next()
		case moduleTriple:
			m.Triple = d.text(d.rest())
		case moduleDataLayout:
			layout, layoutPos = d.text(d.rest()), d.pos
		case moduleSourceFile:
			m.SourceFilename = d.text(d.rest())
		case moduleAsm:
			if m.Asm = d.text(d.rest()); m.Asm != "" && !strings.HasSuffix(m.Asm, "\n") {
				m.Asm += "\n"
			}
		case moduleSection:
			d.sections = append(d.sections, d.text(d.rest()))
		case moduleGC:
			d.collectors = append(d.collectors, d.text(d.rest()))
		case moduleComdat:
			comdat := m.Comdat(d.name())
			comdat.Kind = upTo(&d.record, d.next()-1, ir.ComdatSameSize, "kind of comdat")
			d.comdats = append(d.comdats, comdat)
		case moduleNamesOffset, moduleHash, moduleOldLibrary:
		default:
			d.unknown("module record", d.code)
		}
	}
	if version != formatVersion {
		d.unknown("format version", version)
	}
	m.Triple = cmp.Or(d.options.Triple, m.Triple)
	if spec := cmp.Or(d.options.DataLayout, triple.UpgradeLayout(layout, m.Triple), triple.DefaultLayout(m.Triple)); spec != "" {
		parsed, err := ir.ParseDataLayout(spec)
		if d.pos = layoutPos; err != nil {
			d.fail("%.200q", err)
		}
		m.SetDataLayout(parsed)
	}
}

// name reads an offset and a size in the string table.
func (d *decoder) name() string {
	offset, size := d.optional(), d.optional()
	if limit := uint64(len(d.names)); offset > limit || size > limit-offset {
		d.fail("a name lies outside the string table")
	}
	name := d.names[offset : offset+size]
	d.checkName(name)
	return name
}

// definition is a function with the place of its body.
type definition struct {
	fn   *ir.Function
	body bitstream.Block

	mu     sync.Mutex // for making the blocks, whose addresses other functions may take
	blocks []*ir.Block
}

func (d *decoder) placeDefinitions(module bitstream.Block, bodies []bitstream.Block) {
	if d.pos = module.Start; len(bodies) != len(d.definitions) {
		d.fail("the module defines %d functions but has %d bodies", len(d.definitions), len(bodies))
	}
	for i, def := range d.definitions {
		def.body = bodies[i]
	}
	r := d.reader
	r.definitionOf = sync.OnceValue(func() map[*ir.Function]*definition {
		index := make(map[*ir.Function]*definition, len(r.definitions))
		for _, def := range r.definitions {
			index[def.fn] = def
		}
		return index
	})
}

// readBodies reads the function bodies. Those that are large enough to hold up the end go first.
func (r *reader) readBodies(module bitstream.Block) {
	rank := func(def *definition) uint64 { return 64 * def.body.Bits() / module.Bits() }
	order := slices.Clone(r.definitions)
	slices.SortStableFunc(order, func(a, b *definition) int { return cmp.Compare(rank(b), rank(a)) })
	r.spread(len(order), 1, func(d *decoder, i, _ int) { d.readBody(order[i]) })
	for i := range r.workers {
		r.workers[i].arena.Release(false)
	}
}
