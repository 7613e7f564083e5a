// Package bitcode reads and writes LLVM's binary form of IR, the contents of .bc files.
//
// [Read] takes the bitcode of LLVM 14 to 22 and upgrades what is old in it. [Write] makes bitcode for
// LLVM 22. Both spread functions and metadata over all cores, and neither's result depends on how many
// there are.
package bitcode
