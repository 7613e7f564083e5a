// Bugpoint reduces a crash or a miscompilation to the passes and the code that cause it. See bugpoint -help.
package main

import "github.com/loopopt/loopopt/reduce/bugpoint"

func main() { bugpoint.Main() }
