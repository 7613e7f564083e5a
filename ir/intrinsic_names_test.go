package ir

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNamedIntrinsicsHaveRows(t *testing.T) {
	source, err := os.ReadFile("intrinsic_names.go")
	require.NoError(t, err)
	names := regexp.MustCompile(`= "(.*)"`).FindAllStringSubmatch(string(source), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.NotNil(t, intrinsicsByName[name[1]], name[1])
	}
}
