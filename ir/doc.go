// Package ir is LLVM 22's intermediate representation in memory.
//
// A [Context] interns types, constants and attributes. A [Module] owns globals
// and metadata. A [Function] owns its blocks and instructions, and so all that a
// function pass may change. [Type], [Const], [Metadata] and [Instr] are each one
// struct, told apart by a kind or an [Opcode]. A [Builder] makes instructions.
//
// # Use lists
//
// Instructions, parameters and blocks know their uses; constants and globals do
// not. That is what lets passes run on all functions at once. A block's uses are
// the edges to it, so predecessors are always up to date. Phis are not: whoever
// changes an edge changes the phis, as the package utils/cfgedit does.
//
// # Concurrency
//
// Reading never writes, so any number of goroutines may read a function that
// none changes. Different functions may be changed at once. Making types,
// constants, attributes and metadata is safe anywhere, as is [Module.Declare].
//
// # Names
//
// Local names are hints. They may be empty or clash, and [LocalNames] makes them
// unique when they are printed. Names of globals are unique at all times.
//
// # Debug information
//
// A [DebugRecord] hangs on an instruction. It is no instruction and no use, so
// it cannot change what a pass decides.
package ir
