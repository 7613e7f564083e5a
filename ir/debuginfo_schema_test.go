package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryDebugFieldHasItsOwnSlot(t *testing.T) {
	for k := DILocation; k < numMetadataKinds; k++ {
		refs, nums := make([]int, k.NumRefs()), make([]int, k.NumNums())
		for _, f := range k.Fields() {
			if f.IsRef() {
				refs[f.Index]++
			} else {
				nums[f.Index]++
			}
		}
		for _, uses := range append(refs, nums...) {
			assert.Equal(t, 1, uses, k)
		}
	}
}

func TestNamedDebugFieldPositions(t *testing.T) {
	assert.Equal(t, fileChecksumKindNum, DIFile.FieldByName("checksumkind").Index)
	assert.Equal(t, unitLanguageNameNum, DICompileUnit.FieldByName("sourceLanguageName").Index)
	assert.Equal(t, fixedPointKindNum, DIFixedPointType.FieldByName("kind").Index)
	assert.Equal(t, derivedPtrAuthNum, DIDerivedType.FieldByName("ptrAuthKey").Index)
	assert.Equal(t, subprogramIndexNum, DISubprogram.FieldByName("virtualIndex").Index)
	assert.Equal(t, subprogramFlagsNum, DISubprogram.FieldByName("spFlags").Index)
}
