// Package semantics tests the transforms with the interpreter, and the
// interpreter against native execution and planted faults.
package semantics
