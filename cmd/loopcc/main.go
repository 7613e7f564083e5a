// Loopcc goes in front of clang or rustc, and schedules loop nests on the way. See loopcc --help.
package main

import "github.com/loopopt/loopopt/launcher"

func main() { launcher.Main() }
