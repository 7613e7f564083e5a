// Package text reads and writes LLVM's textual IR.
//
// [Parse] reads all of LLVM 22's syntax and the older spellings that LLVM 22 still accepts. The
// printer writes what LLVM 22 would. Both spread their work over all cores, and neither's result
// depends on how many there are.
package text
