//go:build !linux

package memory

import "os"

const hasHugePages = false

func mapFile(*os.File, int) []byte { return nil }

func preferHugePages([]byte, int) {}
