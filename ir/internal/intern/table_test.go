package intern

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEntriesSurviveGrowthAndCollisions(t *testing.T) {
	var table Table[int]
	hash := func(n int) Hash { return Hash(0).Word(uint64(n / 3)) }
	entries := make([]*int, 5000)
	for n := range entries {
		if n == 100 {
			table.Reserve(1000)
		}
		is := func(entry *int) bool { return *entry == n }
		require.Nil(t, table.Find(hash(n), is))
		entries[n] = table.Intern(hash(n), is, func() *int { return &n })
	}
	for n, want := range entries {
		require.Same(t, want, table.Intern(hash(n), func(entry *int) bool { return *entry == n }, nil))
	}
}
