// Package cloning copies blocks, loops, functions and modules. It is the one cloner behind
// unrolling, unswitching, inlining, specialisation, linking and test-case reduction.
//
// Every entry point takes a [Map] from originals to copies. What is in the map beforehand is
// substituted, so seeding it specialises the copy; afterwards it leads from each original to its
// copy.
//
//   - Within a function: [CloneBlocks] and [CloneLoop], or [CloneBasicBlock] and
//     [RemapInstruction] step by step. [CanDuplicate] says whether copying is legal.
//   - Whole functions: [CloneFunction], [CloneFunctionInto], [CloneAndPruneFunctionInto] and
//     [Snapshot].
//   - Whole modules: [CloneModule], and [Mapper] for those who move code between modules.
//
// The source is only read, so many goroutines may copy from one function at once. Source and
// destination share an [ir.Context].
package cloning
