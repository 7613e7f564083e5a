package dwarf

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTablesMapBothWays(t *testing.T) {
	assert.Equal(t, "DW_TAG_base_type", Tags.Name(TagBaseType))
	assert.Equal(t, "DW_OP_LLVM_fragment", Operations.Name(OpFragment))
	assert.Empty(t, Encodings.Name(1<<40))
	value, ok := Encodings.Value("DW_ATE_signed_fixed")
	assert.True(t, ok)
	assert.EqualValues(t, EncodingSignedFixed, value)
	_, ok = Tags.Value("DW_ATE_signed_fixed")
	assert.False(t, ok)
}

func TestValidExpression(t *testing.T) {
	for _, valid := range [][]uint64{
		nil, {OpDeref, OpPlusUconst, 8}, {OpConstu, 1, OpStackValue, OpFragment, 0, 8}, {OpArg, 0, OpEntryValue, 1},
	} {
		assert.True(t, ValidExpression(valid), valid)
	}
	for _, invalid := range [][]uint64{
		{OpPlusUconst}, {OpFragment, 0, 8, OpDeref}, {OpStackValue, OpDeref}, {OpSwap}, {OpDeref, OpEntryValue, 1}, {0},
	} {
		assert.False(t, ValidExpression(invalid), invalid)
	}
}
