// Package alias tells whether two memory accesses can touch the same bytes, and what an instruction can
// do to a location.
//
// It separates distinct objects, constant and strided offsets from one base, local objects whose address
// does not escape, noalias parameters and scopes, and the types of TBAA metadata, and reads the memory
// attributes of calls. Each query takes bounded time.
package alias

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// Sizes of a [Location] whose extent is unknown.
const (
	// Onwards is any bytes from the pointer to the end of its object.
	Onwards uint64 = 1<<64 - 2
	// Anywhere is any bytes of the object that the pointer points into.
	Anywhere uint64 = 1<<64 - 1
)

// errnoSize is the most bytes that errno has.
const errnoSize = 4

// A Location is the memory that one access touches.
type Location struct {
	Ptr  ir.Value
	Size uint64
	// TBAA, Scope and NoAlias are the access's tbaa, alias.scope and noalias metadata, or nil.
	TBAA, Scope, NoAlias *ir.Metadata
}

// LocationOf returns what a load, store, cmpxchg or atomicrmw accesses. For other instructions Ptr is nil.
func LocationOf(in *ir.Instr) Location {
	if in.Address() == nil {
		return Location{}
	}
	t := in.AccessType()
	loc := tagged(in)
	loc.Ptr, loc.Size = in.Address(), Onwards
	if layout := in.Func().Module().DataLayout(); layout.HasFixedSize(t) {
		loc.Size = layout.StoreSize(t)
	}
	return loc
}

// Untagged returns the location without its metadata. Ask about that where the order of a store and an earlier
// access matters: a store may give memory a new type.
func (loc Location) Untagged() Location { return Location{Ptr: loc.Ptr, Size: loc.Size} }

// WrittenBy returns what a store, a copy or a fill writes. For other instructions Ptr is nil.
func WrittenBy(in *ir.Instr) Location {
	if in.Op() == ir.OpStore {
		return LocationOf(in)
	}
	bulk, ok := in.BulkAccess()
	if !ok {
		return Location{}
	}
	loc := tagged(in)
	loc.Ptr, loc.Size = bulk.Dest, argumentSize(in)
	return loc
}

// tagged returns a location that holds only the metadata of an instruction.
func tagged(in *ir.Instr) (loc Location) {
	for kind, node := range in.Attachments() {
		switch kind {
		case "tbaa":
			loc.TBAA = node
		case "alias.scope":
			loc.Scope = node
		case "noalias":
			loc.NoAlias = node
		}
	}
	return loc
}

// Result is how two locations relate.
type Result uint8

// The relations.
const (
	MayAlias  Result = iota
	NoAlias          // they share no byte
	MustAlias        // they start at the same address

	overlapping // they are seen to share some bytes; callers get MayAlias
)

// String returns the constant's name.
func (r Result) String() string { return [...]string{"MayAlias", "NoAlias", "MustAlias"}[r] }

// Info answers queries about one function. It remembers which objects escape, so make a new one after a
// change that passes an address to a call, stores it, or turns it into an integer.
type Info struct {
	fn                        *ir.Function
	layout                    *ir.DataLayout
	byObject, byType, byScope bool // the rules in use
	escapes                   map[ir.Value]bool
	confined                  map[ir.Value]bool
	loop                      *loopinfo.Loop
	upstream                  map[*ir.Block]bool    // the blocks that lead to loop
	renewed                   map[*ir.Metadata]bool // the scope domains that are declared in loop
}

// New returns an Info that compares accesses as they run at one time: a value has one meaning in both.
func New(f *ir.Function) *Info {
	m := f.Module()
	return &Info{
		fn: f, layout: m.DataLayout(),
		byObject: isEnabled(m, ByObject),
		byType:   isEnabled(m, ByType) && !f.HasAttr(ir.AttrSanitizeType),
		byScope:  isEnabled(m, ByScope),
	}
}

// Across returns an Info that compares accesses of any two iterations of a loop. It does not rely on a
// value that is defined in the loop being the same in both, nor on a noalias scope that is declared in it.
func Across(l *loopinfo.Loop) *Info {
	a := New(l.Func())
	a.loop = l
	return a
}

// isSteady reports whether v has one meaning in both accesses of a query.
func (a *Info) isSteady(v ir.Value) bool { return a.loop == nil || a.loop.IsInvariant(v) }

// Alias relates two locations.
func (a *Info) Alias(x, y Location) Result {
	switch {
	case x.Size == 0 || y.Size == 0:
		return NoAlias
	case x.Ptr == y.Ptr && a.isSteady(x.Ptr):
		return MustAlias
	}
	switch result := a.byAddresses(x, y); {
	case result == overlapping: // whatever their types say: programs read half of a double through an int
		return MayAlias
	case result == MayAlias && a.separateTags(x, y):
		return NoAlias
	default:
		return result
	}
}

func (a *Info) byAddresses(x, y Location) Result {
	if !a.byObject {
		return MayAlias
	}
	objectX, objectY := valuefacts.UnderlyingObject(x.Ptr), valuefacts.UnderlyingObject(y.Ptr)
	if objectX == objectY {
		return a.byOffsets(x, y)
	}
	if a.separateObjects(objectX, objectY, x.Size, y.Size) {
		return NoAlias
	}
	return MayAlias
}

func (a *Info) separateTags(x, y Location) bool {
	return a.byType && separateTypes(x.TBAA, y.TBAA) ||
		a.byScope && (a.separateScopes(x.Scope, y.NoAlias) || a.separateScopes(y.Scope, x.NoAlias))
}

// ObjectOf returns the object that a pointer leads into, if that [IsIdentified], and else nil. Accesses to two
// such objects never alias.
func (a *Info) ObjectOf(ptr ir.Value) ir.Value {
	if ptr == nil || !a.byObject {
		return nil
	}
	if object := valuefacts.UnderlyingObject(ptr); IsIdentified(object) {
		return object
	}
	return nil
}

// ModRef returns what an instruction may do to a location. One that [ir.Instr.Synchronizes] counts as reading
// and writing all memory.
func (a *Info) ModRef(in *ir.Instr, loc Location) ir.ModRef {
	var access ir.ModRef
	switch op := in.Op(); {
	case op.IsCall():
		access = a.callModRef(in, loc)
	case in.Address() == nil || in.Synchronizes():
		access = in.Access()
	case a.Alias(LocationOf(in), loc) == NoAlias:
	case op == ir.OpLoad && in.Ordering() <= ir.Unordered:
		access = ir.Reads
	default:
		access = in.Access()
	}
	if access&ir.Writes != 0 && a.IsConstant(loc) {
		access &^= ir.Writes
	}
	return access
}

// IsConstant reports whether nothing writes a location while the function runs.
func (a *Info) IsConstant(loc Location) bool {
	switch object := a.ObjectOf(loc.Ptr).(type) {
	case *ir.Variable:
		if object.IsConstant {
			return true
		}
	case *ir.Param:
		if isExclusive(object) && object.Attrs().Has(ir.AttrReadOnly) {
			return true
		}
	}
	return a.byType && isImmutableType(loc.TBAA)
}

func (a *Info) callModRef(call *ir.Instr, loc Location) ir.ModRef {
	effects, tags := call.MemoryEffects(), tagged(call)
	object := valuefacts.UnderlyingObject(loc.Ptr)
	switch name := call.Intrinsic(); {
	case name == ir.IntrinsicInvariantStart, name == ir.IntrinsicGuard:
		return ir.Reads
	case name == ir.IntrinsicStackRestore:
		if slot, ok := object.(*ir.Instr); ok && !slot.IsStaticAlloca() {
			return ir.ReadsWrites
		}
	case call.HasTrait(ir.Marker) && effects.On(ir.ArgMemory) == ir.NoAccess:
		return ir.NoAccess
	}
	if a.separateTags(tags, loc) {
		return ir.NoAccess
	}
	access := effects.On(ir.OtherMemory)
	if mayBeErrno(object, loc) {
		access |= effects.On(ir.ErrnoMemory)
	}
	if access != ir.NoAccess && object != ir.Value(call) && a.IsPrivate(object) && !call.HasFnAttr(ir.AttrReturnsTwice) {
		access = ir.NoAccess
	}
	for i := 0; i < call.NumArgs() && access != ir.ReadsWrites; i++ {
		arg := call.Operand(i)
		if !arg.Type().Scalar().IsPointer() {
			continue
		}
		through := call.ArgAccess(i)
		if through&^access != 0 && (arg.Type().IsVector() || a.Alias(Location{Ptr: arg, Size: argumentSize(call)}, loc) != NoAlias) {
			access |= through
		}
	}
	return access
}

// mayBeErrno reports whether a location in an object may hold the C library's errno.
func mayBeErrno(object ir.Value, loc Location) bool {
	if g, ok := object.(*ir.Variable); ok && g.Linkage.IsLocal() && g.Props().ThreadLocal == ir.TLSNone {
		return false
	}
	return (loc.Size <= errnoSize || loc.Size >= Onwards) && !isLocalObject(object)
}

// argumentSize returns how many bytes a call may access through each pointer argument.
func argumentSize(call *ir.Instr) uint64 {
	if bulk, ok := call.BulkAccess(); ok {
		if n, ok := ir.IntValue(bulk.Length); ok {
			return n.Limited(Onwards)
		}
		return Onwards
	}
	return Anywhere
}
