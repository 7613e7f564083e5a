// Package decimal prints the small numbers that much of a module's text consists of.
package decimal

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// Append is strconv.AppendUint in base 10, without a loop or a copy for up to eight digits.
func Append(b []byte, n uint64) []byte {
	if n < 10 {
		return append(b, '0'+byte(n))
	}
	if n >= 1e8 {
		return strconv.AppendUint(b, n, 10)
	}
	// Each step splits every lane of the word in two, with the leading digits in the lower half.
	w := n/1e4 | n%1e4<<32
	high := w * 10486 >> 20 & 0x0000007f0000007f
	w = high | (w-100*high)<<16
	high = w * 103 >> 10 & 0x000f000f000f000f
	w = high | (w-10*high)<<8
	zeros := bits.TrailingZeros64(w|1<<56) >> 3
	b = binary.LittleEndian.AppendUint64(b, (w|0x3030303030303030)>>(8*zeros))
	return b[:len(b)-zeros]
}
