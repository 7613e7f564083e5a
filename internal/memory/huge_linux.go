package memory

import (
	"os"
	"syscall"
	"unsafe"
)

const hasHugePages = true

// preferHugePages asks the kernel to back b with transparent huge pages.
func preferHugePages(b []byte) {
	toPage := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % uintptr(os.Getpagesize()))
	_ = syscall.Madvise(b[toPage:], syscall.MADV_HUGEPAGE) // it is only advice
}
