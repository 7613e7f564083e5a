package safefile

import "os"

// writeBehind fills a file that is to replace another. Linux's file systems send such a file to the disk at the
// rename, while the caller waits. This sends each part as soon as it is written, while other cores make the next.
type writeBehind struct {
	file          *os.File
	written, sent int64
}

func (w *writeBehind) Write(p []byte) (int, error) {
	const part = 256 << 10
	n, err := w.file.Write(p)
	w.written += int64(n)
	if whole := w.written / part * part; whole > w.sent {
		startWriteback(w.file, w.sent, whole-w.sent)
		w.sent = whole
	}
	return n, err
}
