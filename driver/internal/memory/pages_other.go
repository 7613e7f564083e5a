//go:build !linux

package memory

func wantsHugePages() bool { return false }

func isAddressSpaceLimited() bool { return false }

func newBuffer(size int) []byte { return make([]byte, size) }

func preferHugePages([]byte, int) (populate func()) { return func() {} }
