// Package suggest finds the name that a user probably meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest is the length above which a word is taken for something other than a slip.
const longest = 100

// Hint returns "; did you mean 'NAME'?" for the candidate nearest to word, or "" if none is near.
// Of equally near candidates the first in alphabetical order wins.
func Hint(word string, candidates []string) string {
	if word == "" || len(word) > longest {
		return ""
	}
	limit := len(word)/3 + 1
	best, bestDistance := "", limit+1
	for _, c := range candidates {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(c))
		if d > limit && len(word) >= 4 && strings.Contains(c, word) {
			d = limit
		}
		if d < bestDistance || d == bestDistance && c < best {
			best, bestDistance = c, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean '" + best + "'?"
}
