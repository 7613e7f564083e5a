package memory

import (
	"os"
	"syscall"
	"unsafe"
)

const hasHugePages = true

// mapFile returns the first size bytes of f without copying them, or nil.
func mapFile(f *os.File, size int) []byte {
	data, _ := syscall.Mmap(int(f.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
	return data
}

// preferHugePages asks the kernel to back b with transparent huge pages, and to have those of the first
// ready bytes cleared while the caller goes on. It keeps no reference to b and changes no byte.
func preferHugePages(b []byte, ready int) {
	const populateWrite = 23
	b = b[-uintptr(unsafe.Pointer(unsafe.SliceData(b)))%uintptr(os.Getpagesize()):]
	if syscall.Madvise(b, syscall.MADV_HUGEPAGE) != nil {
		return
	}
	go func(start, end uintptr) {
		const step = 2 << 20 // a call holds up other changes to the address space
		for ; start < end; start += step {
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, step, populateWrite) // it is only advice
		}
	}(uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(unsafe.Pointer(&b[min(ready, len(b)/2)])))
}
