// Opt reads LLVM IR, runs a pipeline of passes on it, and writes the result. See opt -help.
package main

import "github.com/loopopt/loopopt/driver"

func main() { driver.Main() }
