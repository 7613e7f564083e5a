package decimal

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAppend(t *testing.T) {
	numbers := []uint64{1e8 - 1, 1e8, math.MaxUint64}
	for n := range uint64(10_000) {
		numbers = append(numbers, n, n*10_000, n*10_001)
	}
	for _, n := range numbers {
		require.Equal(t, "%"+strconv.FormatUint(n, 10), string(Append([]byte("%"), n)))
	}
}
