// Package interp executes IR with the semantics of LLVM's language reference.
//
// [Run] executes a program's main. It tracks poison and undef, keeps memory as
// separate objects with bounds and lifetimes, and stops at undefined behaviour
// with the instruction that has it. What it does not support it names. It
// touches no file, process or network.
//
// [Compare] runs two versions of a function on seeded inputs, and looks for one
// on which the second does something that the first could not. That is testing,
// not proof.
package interp
