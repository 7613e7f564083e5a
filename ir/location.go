package ir

// The layout of a DILocation.
const (
	locationRefs = 2 // scope, inlinedAt
	locationNums = 5 // line, column, isImplicitCode, atomGroup, atomRank
)

// Location returns the uniqued DILocation. inlinedAt may be nil.
func (m *Module) Location(line, column int, scope, inlinedAt *Metadata) *Metadata {
	return m.Node(DILocation, []*Metadata{scope, inlinedAt}, []uint64{uint64(line), uint64(column), locationNums - 1: 0})
}

// Line returns the line of a location or another debug-info node, or 0.
func (md *Metadata) Line() int { return int(md.NumField("line")) }

// Column returns the column of a location or another debug-info node, or 0.
func (md *Metadata) Column() int { return int(md.NumField("column")) }

// Scope returns the scope of a location or another debug-info node, or nil.
func (md *Metadata) Scope() *Metadata {
	if md == nil || scopeIndex[md.kind] < 0 {
		return nil
	}
	return md.Refs()[scopeIndex[md.kind]]
}

var scopeIndex = func() (index [numMetadataKinds]int8) {
	for kind := range numMetadataKinds {
		if index[kind] = -1; kind.FieldByName("scope") != nil {
			index[kind] = int8(kind.FieldByName("scope").Index)
		}
	}
	return index
}()

// InlinedAt returns the location of the call that a location was inlined at, or nil.
func (md *Metadata) InlinedAt() *Metadata {
	if !md.Is(DILocation) {
		return nil
	}
	return md.Refs()[1]
}

// Subprogram returns the DISubprogram that a location, variable or scope lies
// in, or nil.
func (md *Metadata) Subprogram() *Metadata {
	// Broken input may have a cycle of scopes: a marker that moves up at each
	// power of two is met again in one.
	var marker *Metadata
	for steps := 1; md != nil && md.kind != DISubprogram; steps++ {
		if steps&(steps-1) == 0 {
			marker = md
		}
		if md = md.Scope(); md == marker {
			return nil
		}
	}
	return md
}

// Filename returns the name of the source file of a location or scope, or "".
func (md *Metadata) Filename() string {
	if md.Is(DILocation) {
		md = md.Scope()
	}
	if !md.Is(DIFile) {
		md = md.Field("file")
	}
	return md.Field("filename").Text()
}

// Loc returns the instruction's DILocation, or nil.
func (in *Instr) Loc() *Metadata { return in.noted().loc }

// SetLoc changes the instruction's DILocation.
func (in *Instr) SetLoc(loc *Metadata) {
	if loc != nil || in.notes != nil {
		in.note().loc = loc
	}
}

// DropLoc is for an instruction that moves where its source line would mislead.
// A call keeps a location of line 0, which inlining needs.
func (in *Instr) DropLoc() {
	if in.Loc() == nil {
		return
	}
	in.SetLoc(nil)
	if scope := in.fn.Subprogram(); in.op.IsCall() && scope != nil {
		in.SetLoc(in.fn.module.Location(0, 0, scope, nil))
	}
}

// MergeLoc gives an instruction that now also does the work of another a
// location that fits both.
func (in *Instr) MergeLoc(other *Metadata) {
	switch loc := in.Loc(); {
	case loc == other:
	case loc != nil && other != nil && loc.Scope() == other.Scope() && loc.InlinedAt() == other.InlinedAt():
		line := 0
		if loc.Line() == other.Line() {
			line = loc.Line()
		}
		in.SetLoc(in.fn.module.Location(line, 0, loc.Scope(), loc.InlinedAt()))
	default:
		if loc == nil {
			in.SetLoc(other)
		}
		in.DropLoc()
	}
}
