package irgen

import "fmt"

// Each function has two records on its stack, which it reads and writes in pieces of any type.

const recordSize = 16

var records = []string{"%r0", "%r1"}

func (f *function) declareRecords() {
	for _, record := range records {
		fmt.Fprintf(&f.slots, "  %s = alloca %s, align 8\n", record, pick(f.program, "[4 x i32]", "{ i32, i16, i8, i64 }", "{ i64, <2 x i32> }"))
		if !f.oneIn(8) {
			f.emit("call void @llvm.memset.p0.i64(ptr %s, i8 %d, i64 %d, i1 false)", record, f.IntN(2), recordSize)
		}
	}
}

// field returns the address of size bytes in a record.
func (f *function) field(size int) string {
	record, step := pick(f.program, records...), min(size, 4)
	if f.oneIn(24) && size <= 4 {
		return f.element(record, 3)
	}
	offset := f.IntN((recordSize-size)/step+1) * step
	if offset == 0 {
		return record
	}
	return f.value("getelementptr inbounds i8, ptr %s, i64 %d", record, offset)
}

func (f *function) readRecord() string {
	if f.oneIn(8) {
		return f.value("extractelement <2 x i32> %s, i32 %d", f.value("load <2 x i32>, ptr %s, align 4", f.field(8)), f.IntN(2))
	}
	width := pick(f.program, 8, 16, 32, 32, 32, 64)
	return f.resize(f.value("load i%d, ptr %s, align 1", width, f.field(width/8)), width, 32)
}

func (f *function) writeRecord() {
	size := pick(f.program, 4, 8, 12, recordSize)
	switch f.IntN(8) {
	case 0:
		f.emit("call void @llvm.memset.p0.i64(ptr %s, i8 %s, i64 %d, i1 false)", f.field(size), f.resize(f.operand(), 32, 8), size)
	case 1, 2:
		sides := [2]string{f.field(size), pick(f.program, f.field(size), "%p")}
		to := f.IntN(2)
		f.emit("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)", sides[to], sides[1-to], size)
	case 3:
		f.emit("store float %s, ptr %s", f.value("sitofp i32 %s to float", f.operand()), f.field(4))
	default:
		width := pick(f.program, 8, 16, 32, 32, 32, 64)
		f.emit("store i%d %s, ptr %s, align 1", width, f.resize(f.expression(1), 32, width), f.field(width/8))
	}
}
