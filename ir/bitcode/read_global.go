package bitcode

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// link is a global's reference to a constant, which is defined later.
type link struct {
	to      *ir.Constant
	id, pos uint64
	typ     *ir.Type // nil if any will do
}

// globalReader reads the records of globals.
type globalReader struct {
	*decoder
	props  ir.GlobalProps
	links  []link
	params uint64 // of all functions so far
}

// spareParams keeps a few bytes from declaring many functions of one huge signature.
const spareParams = 1 << 20

func isGlobalRecord(code uint64) bool {
	return code == moduleVariable || code == moduleFunction || code == moduleAlias || code == moduleIFunc
}

func (d *decoder) readGlobals(c *bitstream.Cursor, marks []mark) []link {
	r := globalReader{decoder: d}
	d.globalValues = slices.Grow(d.globalValues, len(marks))
	for _, at := range marks {
		if isGlobalRecord(at.code) {
			d.revisit(c, at.pos)
			r.read()
		}
	}
	return r.links
}

func (r *globalReader) read() {
	var g ir.Global
	name := r.name()
	switch r.props = (ir.GlobalProps{}); r.code {
	case moduleVariable:
		g = r.variable(name)
	case moduleFunction:
		g = r.function(name)
	default:
		g = r.indirect(name)
	}
	r.end()
	if r.props.Linkage.IsLocal() {
		r.props.Visibility, r.props.DLLStorage = ir.VisibilityDefault, ir.DLLDefault
	}
	r.props.DSOLocal = r.props.DSOLocal && !impliesDSOLocal(&r.props)
	*g.Props() = r.props
	if r.module.Add(g); g.Name() != name {
		r.fail("two globals are named %.200q", name)
	}
	r.globalValues = append(r.globalValues, g)
}

func (d *decoder) checkName(name string) {
	if strings.IndexByte(name, 0) >= 0 {
		d.fail("the name %.200q holds a zero byte", name)
	}
}

// link notes a reference to a constant, given its ID plus one.
func (r *globalReader) link(to *ir.Constant, id uint64, t *ir.Type) {
	if id != 0 {
		r.links = append(r.links, link{to, id - 1, r.pos, t})
	}
}

func (d *decoder) resolveLink(l link) {
	d.pos = l.pos
	if *l.to = d.constant(d.valueAt(l.id)); l.typ != nil {
		d.checkType(*l.to, l.typ)
	}
}

func (r *globalReader) linkage() {
	code := r.next()
	if linkage := slices.Index(linkageCodes, code); linkage >= 0 {
		r.props.Linkage = ir.Linkage(linkage)
		return
	}
	linkage, known := oldLinkages[code]
	if !known {
		r.unknown("linkage", code)
	}
	r.props.Linkage = linkage
}

// oldLinkages holds the numbers that LLVM reads but no longer writes.
var oldLinkages = map[uint64]ir.Linkage{
	1: ir.LinkageWeak, 4: ir.LinkageLinkOnce, 5: ir.LinkageExternal, 6: ir.LinkageExternal, 10: ir.LinkageWeakODR,
	11: ir.LinkageLinkOnceODR, 13: ir.LinkagePrivate, 14: ir.LinkagePrivate, 15: ir.LinkageExternal,
}

func (r *globalReader) placement() {
	r.props.Align = r.decodeAlign(r.next())
	r.props.Section = lookupOptional(&r.record, r.sections, r.next(), "section")
}

func (r *globalReader) visibility() {
	r.props.Visibility = upTo(&r.record, r.optional(), ir.VisibilityProtected, "visibility")
}

func (r *globalReader) threadLocal() {
	r.props.ThreadLocal = upTo(&r.record, r.optional(), ir.TLSLocalExec, "thread-local model")
}

func (r *globalReader) unnamedAddr() {
	r.props.UnnamedAddr = upTo(&r.record, r.optional(), ir.UnnamedAddrLocal, "kind of unnamed_addr")
}

func (r *globalReader) dllStorage() {
	r.props.DLLStorage = upTo(&r.record, r.optional(), ir.DLLExport, "DLL storage class")
}

func (r *globalReader) comdat() {
	r.props.Comdat = lookupOptional(&r.record, r.comdats, r.optional(), "comdat")
}

func (r *globalReader) variable(name string) *ir.Variable {
	t, kind := r.valueType(), r.next()
	if kind&varExplicitType == 0 || t.IsToken() {
		r.fail("invalid type for a global variable")
	}
	v := r.module.NewVariable(name, t, r.addrSpace(kind>>2))
	v.IsConstant = kind&1 != 0
	r.link(&v.Init, r.next(), t)
	r.linkage()
	r.placement()
	r.visibility()
	r.threadLocal()
	r.unnamedAddr()
	v.ExternallyInitialized = r.optional() != 0
	r.dllStorage()
	r.comdat()
	v.Attrs = r.variableAttrs(r.optional())
	r.props.DSOLocal, r.props.Partition = r.optional() != 0, r.name()
	bits := upTo(&r.record, r.optional(), uint8(15), "set of sanitizer flags")
	v.Sanitizer = ir.Sanitizer{NoAddress: bits&1 != 0, NoHWAddress: bits&2 != 0, MemTag: bits&4 != 0, AddressDynInit: bits&8 != 0}
	v.CodeModel = codeModels[upTo(&r.record, r.optional(), uint8(len(codeModels)-1), "code model")]
	return v
}

func (r *globalReader) function(name string) *ir.Function {
	const fieldsBeforeAddrSpace = 15
	signature, space := r.signature(), r.module.DataLayout().ProgramAddrSpace()
	if len(r.fields) > fieldsBeforeAddrSpace {
		space = r.addrSpace(r.fields[fieldsBeforeAddrSpace])
	}
	if r.params += uint64(len(signature.Params())); r.params > spareParams+r.pos {
		r.fail("the functions have more parameters than the limit of %d and one for each bit before them", spareParams)
	}
	f := r.module.NewFunction(name, signature, space)
	f.CallConv = upTo(&r.record, r.next(), ir.CallConv(maxCallConv), "calling convention")
	if isDeclaration := r.next() != 0; !isDeclaration {
		r.definitions = append(r.definitions, &definition{fn: f})
	}
	r.linkage()
	f.Attrs = r.attrs(r.next(), len(signature.Params()))
	r.placement()
	r.visibility()
	f.GC = lookupOptional(&r.record, r.collectors, r.optional(), "garbage collector")
	r.unnamedAddr()
	r.link(&f.Prologue, r.optional(), nil)
	r.dllStorage()
	r.comdat()
	r.link(&f.Prefix, r.optional(), nil)
	r.link(&f.Personality, r.optional(), nil)
	r.props.DSOLocal = r.optional() != 0
	r.optional()
	r.props.Partition = r.name()
	if section, ok := takeAttr(f, "implicit-section-name"); ok { // from "#pragma clang section", up to LLVM 18
		r.props.Section = section
	}
	return f
}

// indirect reads an alias or an ifunc.
func (r *globalReader) indirect(name string) (g ir.Global) {
	t, space, target := r.typ(), r.addrSpace(r.next()), uint64(r.uint32())+1
	if t.IsVoid() || t.Kind() != ir.TypeFunc && !typing.CanReturn(t) {
		r.fail("an alias cannot have the type %s", describe(t))
	}
	r.linkage()
	r.visibility()
	if r.code == moduleAlias {
		alias := r.module.NewAlias(name, t, space)
		r.link(&alias.Aliasee, target, alias.Type())
		r.dllStorage()
		r.threadLocal()
		r.unnamedAddr()
		g = alias
	} else {
		ifunc := r.module.NewIFunc(name, t, space)
		r.link(&ifunc.Resolver, target, ifunc.Type())
		g = ifunc
	}
	r.props.DSOLocal, r.props.Partition = r.optional() != 0, r.name()
	return g
}
