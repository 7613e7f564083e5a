package bitcode

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAttachmentsHaveALimit(t *testing.T) {
	m := parse(t, "define void @f() { ret void }")
	ret := m.Func("f").Entry().Terminator()
	for i := range maxAttachments {
		ret.SetMetadata("kind"+strconv.Itoa(i), m.Tuple())
	}
	readValid(t, write(t, m, 1), 1)
	ret.SetMetadata("one.more", m.Tuple())
	_, err := Read(moduleName, write(t, m, 1), ReadOptions{})
	require.ErrorContains(t, err, "more attachments than the limit of 100")
}
