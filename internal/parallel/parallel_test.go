package parallel

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChunksCoverEachIndexOnce(t *testing.T) {
	for _, jobs := range []int{1, 3, 200} {
		visits, perWorker := make([]int, 1000), make([]int, jobs)
		Chunks(jobs, len(visits), 7, func(worker, start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
				perWorker[worker]++ // a race, if two calls had one worker number at once
			}
		})
		assert.Equal(t, slices.Repeat([]int{1}, len(visits)), visits)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	assert.PanicsWithValue(t, "broken", func() {
		For(4, 100, func(_, i int) {
			if i == 50 {
				panic("broken")
			}
		})
	})
}
