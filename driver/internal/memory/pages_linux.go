package memory

import (
	"math"
	"os"
	"syscall"
	"unsafe"
)

func wantsHugePages() bool { return !isAddressSpaceLimited() }

// isAddressSpaceLimited reports whether memory counts against a limit even while it is not touched.
func isAddressSpaceLimited() bool {
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur != math.MaxUint64 {
			return true
		}
	}
	return false
}

// newBuffer returns memory outside the heap, on huge pages, that lasts as long as the process.
func newBuffer(size int) []byte {
	b, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return make([]byte, size)
	}
	_ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) // it is only advice
	return b
}

// preferHugePages asks the kernel to back b with transparent huge pages. The function that it returns has those of
// the first ready bytes cleared. Neither keeps a reference to b or changes a byte.
func preferHugePages(b []byte, ready int) (populate func()) {
	const populateWrite = 23
	b = b[-uintptr(unsafe.Pointer(unsafe.SliceData(b)))%uintptr(os.Getpagesize()):]
	if syscall.Madvise(b, syscall.MADV_HUGEPAGE) != nil {
		return func() {}
	}
	start, end := uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(unsafe.Pointer(&b[min(ready, len(b)/2)]))
	return func() {
		const step = 2 << 20 // a call holds up other changes to the address space
		for at := start; at < end; at += step {
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, at, step, populateWrite) // it is only advice
		}
	}
}
