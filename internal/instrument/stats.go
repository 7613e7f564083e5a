package instrument

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Stats sums the statistics of passes.
type Stats map[statistic]int

type statistic struct{ pass, what string }

// Add fits passmgr.Config.Statistic.
func (s Stats) Add(pass, what string, n int) { s[statistic{pass, what}] += n }

// String is the text of -stats.
func (s Stats) String() string {
	countWidth, passWidth := 0, 0
	for key, n := range s {
		countWidth, passWidth = max(countWidth, len(strconv.Itoa(n))), max(passWidth, len(key.pass))
	}
	var b strings.Builder
	heading(&b, "... Statistics Collected ...")
	b.WriteString("\n")
	for _, key := range slices.SortedFunc(maps.Keys(s), func(a, b statistic) int {
		return cmp.Or(cmp.Compare(a.pass, b.pass), cmp.Compare(a.what, b.what))
	}) {
		logf(&b, "%*d %-*s - %s\n", countWidth, s[key], passWidth, key.pass, key.what)
	}
	return b.String() + "\n"
}

func heading(b *strings.Builder, title string) {
	rule := "===" + strings.Repeat("-", 73) + "===\n"
	logf(b, "%s%*s\n%[1]s", rule, (len(rule)+len(title))/2, title)
}
