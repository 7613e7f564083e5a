package ir

import "strings"

// intrinsicInfo describes one target-independent intrinsic.
//
// results and params are lists of type patterns; several results make a literal struct.
//
//	i32, ptr, token, ...                     that very type
//	any, anyint, anyfloat, anyvec, anyptr    the next overloaded type; anyint and anyfloat include vectors
//	$0                                       overloaded type 0
//	$0.elem                                  its element type
//	$0:i1                                    i1, or a vector of i1 as long as it
//	$0/2                                     a vector of half its length
//	$0.ptrs                                  a vector of pointers as long as it; also the next overloaded type
//	...                                      variable arguments
type intrinsicInfo struct {
	name       string
	traits     Traits
	results    string
	params     string
	fnAttrs    string
	retAttrs   string
	paramAttrs []string
}

// overloaded reports whether the intrinsic's full name carries a suffix of types.
func (info *intrinsicInfo) overloaded() bool {
	return strings.Contains(info.results, "any") || strings.Contains(info.params, "any")
}

var intrinsicsByName = func() map[string]*intrinsicInfo {
	byName := make(map[string]*intrinsicInfo, len(scalarIntrinsics)+len(vectorIntrinsics))
	for _, table := range [][]intrinsicInfo{scalarIntrinsics, vectorIntrinsics} {
		for i := range table {
			byName[table[i].name] = &table[i]
		}
	}
	return byName
}()

// lookupIntrinsic returns the intrinsic that a function of this name declares, or nil. The longest
// dotted prefix decides, and only an overloaded intrinsic may have a suffix.
func lookupIntrinsic(fullName string) *intrinsicInfo {
	for name := fullName; strings.HasPrefix(name, "llvm."); name = name[:strings.LastIndexByte(name, '.')] {
		if info := intrinsicsByName[name]; info != nil {
			if name != fullName && !info.overloaded() {
				return nil
			}
			return info
		}
	}
	return nil
}
