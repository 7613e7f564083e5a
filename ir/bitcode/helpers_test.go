package bitcode

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

const moduleName = "in"

// syntaxFiles returns modules that between them hold every kind of record.
func syntaxFiles(t testing.TB) []string {
	own, _ := filepath.Glob("testdata/*.ll")
	shared, _ := filepath.Glob("../text/testdata/read/*.ll")
	require.NotEmpty(t, own)
	require.NotEmpty(t, shared)
	return append(own, shared...)
}

func load(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func parse[T string | []byte](t testing.TB, source T) *ir.Module {
	m, err := text.Parse(moduleName, []byte(source), text.ParseOptions{})
	require.NoError(t, err)
	return m
}

func write(t testing.TB, m *ir.Module, jobs int) []byte {
	var out bytes.Buffer
	require.NoError(t, Write(&out, m, WriteOptions{Jobs: jobs}))
	return out.Bytes()
}

// readValid reads bitcode and verifies it.
func readValid(t testing.TB, data []byte, jobs int) *ir.Module {
	m, err := Read(moduleName, data, ReadOptions{Jobs: jobs})
	require.NoError(t, err)
	require.NoError(t, verify.Module(m, verify.Options{}))
	return m
}

// uniqueLocations makes the one change that the format does: an instruction's own location is never distinct.
func uniqueLocations(m *ir.Module) *ir.Module {
	for f := range m.Functions() {
		for in := range f.Instrs() {
			if loc := in.Loc(); loc.IsDistinct() {
				in.SetLoc(m.Node(loc.Kind(), loc.Refs(), loc.Nums()))
			}
		}
	}
	return m
}

func requireSameText(t testing.TB, want, got string) {
	t.Helper()
	a, b := strings.Split(want+"(end)", "\n"), strings.Split(got+"(end)", "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("line %d is\n%.500s\nand should be\n%.500s", i+1, b[i], a[i])
		}
	}
}

// rawRecord is a record that a test may change.
type rawRecord struct {
	block, code uint64
	fields      []uint64
	blob        []byte
}

// rewrite copies valid bitcode, with the records that edit returns in the place of each.
func rewrite(data []byte, edit func(rawRecord) []rawRecord) []byte {
	stream, out := bitstream.NewStream(data), bitstream.NewWriter(nil)
	for _, c := range []byte(magic) {
		out.Fixed(uint64(c), 8)
	}
	blobs := map[uint64][]bitstream.Abbrev{
		blockMetadata:    {abbrev(mdStrings, vbr6, vbr6, bitstream.Blob())},
		blockStringTable: {abbrev(stringTableBlob, bitstream.Blob())},
	}
	var copyBlock func(c bitstream.Cursor, id uint64)
	copyBlock = func(c bitstream.Cursor, id uint64) {
		for {
			switch kind, fields := c.Next(nil); {
			case kind == bitstream.End:
				return
			case kind == bitstream.Record:
				for _, r := range edit(rawRecord{id, c.Code, fields, c.Blob}) {
					if r.blob != nil && blobs[id] != nil && r.code == c.Code && len(r.fields) == len(fields) {
						out.BlobRecord(r.code, r.blob, r.fields...)
					} else {
						out.Record(r.code, r.fields...)
					}
				}
			case c.Sub.ID != bitstream.BlockInfoID:
				out.Enter(bitstream.NewDialect(c.Sub.ID, blobs[c.Sub.ID]...))
				copyBlock(stream.Open(c.Sub), c.Sub.ID)
				out.Exit()
			}
		}
	}
	copyBlock(stream.Top(len(magic)), 0)
	return slices.Concat(out.Pieces()...)
}

// change copies valid bitcode, and edits the first record with a code in a kind of block.
func change(t testing.TB, data []byte, block, code uint64, edit func(*rawRecord)) []byte {
	found := false
	data = rewrite(data, func(r rawRecord) []rawRecord {
		if r.block == block && r.code == code && !found {
			found = true
			edit(&r)
		}
		return []rawRecord{r}
	})
	require.True(t, found, "no such record")
	return data
}
