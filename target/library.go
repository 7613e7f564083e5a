package target

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// LibraryCall returns the name of the C or C++ library function that an instruction calls, such as "strlen", and ""
// for anything else. A name is returned only if the call means what the standard says: the function has the
// standard's signature and no definition of the program's own, and neither nobuiltin, -fno-builtin nor
// -ffreestanding applies.
func LibraryCall(in *ir.Instr) string {
	callee := in.CalledFunc()
	if callee == nil || libraryRow(callee) == nil || in.CallConv() != callee.CallConv {
		return ""
	}
	name, site := callee.Name(), in.Attrs().Fn()
	optedOut := in.HasFnAttr(ir.AttrNoBuiltin) && !site.Has(ir.AttrBuiltin)
	if optedOut || disables(site, name) || disables(in.Func().Attrs.Fn(), name) {
		return ""
	}
	return name
}

// HasLibrary reports whether a pass may give a function a new call of a library function. For "memset", "memcpy" and
// "memmove" that also goes for the intrinsics, which may become such calls.
func HasLibrary(caller *ir.Function, name string) bool {
	_, known := library()[name]
	isItself := strings.TrimPrefix(caller.Name(), "\x01") == name
	return known && !isItself && isHosted(caller.Module()) && !disables(caller.Attrs.Fn(), name)
}

// DeclareLibrary returns the library function of that name for a new call in caller, and declares it if the module
// has not. It returns nil unless [HasLibrary], and if the program uses the name for something else. It is safe in
// passes that run in parallel.
func DeclareLibrary(caller *ir.Function, name string) *ir.Function {
	if !HasLibrary(caller, name) {
		return nil
	}
	m, row := caller.Module(), library()[name]
	signature := row.signature(m)
	if signature == nil {
		return nil
	}
	f := m.Declare(name, signature, row.addAttrs(m.Context(), row.extensions(m)))
	if f == nil || f.Signature() != signature || libraryRow(f) == nil || f.HasAttr(ir.AttrNoBuiltin) {
		return nil
	}
	return f
}

// LibraryAttrs returns the attributes of a declaration together with those that follow from its being a library
// function. For any other function it returns f.Attrs.
func LibraryAttrs(f *ir.Function) *ir.AttrList {
	row := libraryRow(f)
	if row == nil || !f.IsDeclaration() || f.HasAttr(ir.AttrNoBuiltin) || disables(f.Attrs.Fn(), f.Name()) {
		return f.Attrs
	}
	return row.addAttrs(f.Context(), f.Attrs)
}

// libraryRow returns the row of a function that has the name and signature of one in the library, or nil.
func libraryRow(f *ir.Function) *libraryFunc {
	row := library()[f.Name()]
	if row == nil || !isHosted(f.Module()) || !row.matches(f) {
		return nil
	}
	if f.Linkage != ir.LinkageAvailableExternally && !f.IsDeclaration() {
		return nil
	}
	return row
}

// disables reports whether function attributes rule out a library function, as -ffreestanding and -fno-builtin do.
func disables(attrs *ir.AttrSet, name string) bool {
	for _, attr := range attrs.All() {
		which, found := strings.CutPrefix(attr.Key, "no-builtin")
		if found && (which == "s" || strings.TrimPrefix(which, "-") == name) {
			return true
		}
	}
	return false
}

// isHosted reports whether the module's machine has a C library at all.
func isHosted(m *ir.Module) bool {
	return !tripleStarts(m, "amdgcn", "r600", "nvptx", "spir", "dxil", "bpf")
}

func tripleStarts(m *ir.Module, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(m.Triple, prefix) {
			return true
		}
	}
	return false
}
