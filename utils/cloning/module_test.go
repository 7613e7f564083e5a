package cloning_test

import (
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/cloning"
)

const everything = `
source_filename = "all.c"
target datalayout = "e-p:32:32"
target triple = "i686-pc-linux"
module asm "nop"
$group = comdat largest
@group = linkonce_odr constant [2 x ptr] [ptr @g, ptr blockaddress(@g, %pad.next)], comdat, align 8, !associated !{ptr @limit}
@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"
@tls = internal thread_local(initialexec) global i32 0
@second = alias i8, getelementptr (i8, ptr @group, i32 4)
@third = alias i8, ptr @second
@chosen = ifunc void (), ptr @resolve
declare i32 @personality(...)
define ptr @resolve() prefix ptr @tls {
  ret ptr @g
}
define internal void @g() personality ptr @personality {
entry:
  invoke void @use(i32 0) [ "deopt"(ptr @tls) ] to label %pad.next unwind label %pad
pad:
  %e = landingpad i32 catch ptr @group
  br label %pad.next
pad.next:
  %p = phi i32 [ 0, %entry ], [ %e, %pad ], [ %p, %pad.next ]
  %x = extractvalue { i32 } zeroinitializer, 0
  br label %pad.next, !llvm.loop !20
}
!cycle = !{!21}
!20 = distinct !{!20, !{!"llvm.loop.mustprogress"}}
!21 = !{!22, ptr @g}
!22 = !{!21}
` + withDebugInfo

func TestCloneModulePrintsTheSame(t *testing.T) {
	m := irtest.Parse(t, everything)
	var values cloning.Map
	clone := cloning.CloneModule(m, &values, cloning.ModuleOptions{})
	expect(t, clone, "CHECK: define")
	require.Equal(t, withoutComments(m), withoutComments(clone))
	require.Same(t, clone.Func("g"), values.Lookup(m.Func("g")))
	require.Same(t, instr(clone.Func("g"), "p"), values.Lookup(instr(m.Func("g"), "p")))
}

// withoutComments hides the order in which predecessors are listed.
func withoutComments(m *ir.Module) string {
	return regexp.MustCompile(` *;.*`).ReplaceAllString(text.String(m), "")
}

// mutableParts collects by reflection all that a module owns, through every field.
func mutableParts(m *ir.Module) map[uintptr]reflect.Type {
	owned := []reflect.Type{
		reflect.TypeFor[*ir.Module](), reflect.TypeFor[*ir.Function](), reflect.TypeFor[*ir.Variable](), reflect.TypeFor[*ir.Alias](),
		reflect.TypeFor[*ir.IFunc](), reflect.TypeFor[*ir.Block](), reflect.TypeFor[*ir.Instr](), reflect.TypeFor[*ir.Param](),
		reflect.TypeFor[*ir.Comdat](), reflect.TypeFor[*ir.Metadata](), reflect.TypeFor[*ir.NamedMetadata](), reflect.TypeFor[*ir.DebugRecord](),
	}
	type visit struct {
		address uintptr
		typ     reflect.Type
	}
	parts, seen := map[uintptr]reflect.Type{}, map[visit]bool{}
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			if at := (visit{v.Pointer(), v.Type()}); !v.IsNil() && !seen[at] && v.Type() != reflect.TypeFor[*ir.Context]() {
				if seen[at] = true; slices.Contains(owned, v.Type()) {
					parts[v.Pointer()] = v.Type()
				}
				walk(v.Elem())
			}
		case reflect.Interface:
			walk(v.Elem())
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		case reflect.Slice, reflect.Array, reflect.Map:
			for _, elem := range v.Seq2() {
				walk(elem)
			}
		}
	}
	walk(reflect.ValueOf(m))
	return parts
}

func TestCloneModuleSharesNothingMutable(t *testing.T) {
	m := irtest.Parse(t, everything)
	original := mutableParts(m)
	require.Contains(t, original, reflect.ValueOf(m.Func("f").Subprogram()).Pointer())
	clone := cloning.CloneModule(m, nil, cloning.ModuleOptions{})
	for address, typ := range mutableParts(clone) {
		require.Nil(t, original[address], "a %s is shared", typ)
	}

	before := text.String(m)
	for f := range clone.Functions() {
		for in := range f.Instrs() {
			in.KeepMetadata(func(string) bool { return false })
			in.SetMetadata("note", clone.Tuple())
			if in.Op() == ir.OpPhi {
				in.RemoveIncoming(0)
			} else if in.Op().IsCall() {
				in.SetBundles()
				in.SetCallConv(ir.CallConvCold)
			}
		}
	}
	require.Equal(t, before, text.String(m))
}

func TestCloneModuleKeepsWhatIsAsked(t *testing.T) {
	m := irtest.Parse(t, everything)
	dropped := []string{"group", "g", "resolve", "llvm.used"}
	clone := cloning.CloneModule(m, nil, cloning.ModuleOptions{Keep: func(g ir.Global) bool { return !slices.Contains(dropped, g.Name()) }})
	require.Nil(t, clone.Lookup("llvm.used"))
	expect(t, clone, `
CHECK-DAG: @group = external constant [2 x ptr], align 8
CHECK-DAG: @second = external global i8
CHECK-DAG: @third = external global i8
CHECK-DAG: declare void @chosen()
CHECK-DAG: declare {{.*}}void @g()
CHECK-DAG: define i32 @f(`)
}

func TestAddressOfABlockThatIsNotKept(t *testing.T) {
	m := irtest.Parse(t, everything)
	clone := cloning.CloneModule(m, nil, cloning.ModuleOptions{Keep: func(g ir.Global) bool { return g.Name() != "g" }})
	expect(t, clone, "CHECK: [ptr @g, ptr inttoptr (i32 1 to ptr)]\nCHECK: declare {{.*}}void @g()")
}
