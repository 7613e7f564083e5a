// Package property tries a property on generated inputs. They are the same in every run, so that a commit has one
// verdict. RAPID_SEED=0 draws fresh ones, and RAPID_CHECKS says how many.
package property

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if _, chosen := os.LookupEnv("RAPID_SEED"); !chosen {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			panic(err)
		}
	}
}

// Check is [rapid.Check] with the fixed seed.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}

// Subtest returns [Check] as an argument for [testing.T.Run].
func Subtest(holds func(*rapid.T)) func(*testing.T) { return rapid.MakeCheck(holds) }
