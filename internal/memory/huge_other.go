//go:build !linux

package memory

const hasHugePages = false

func preferHugePages([]byte) {}
