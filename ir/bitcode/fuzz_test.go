package bitcode

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

// checkAnyInput requires an error of the right type, an invalid module, or one that survives both formats.
func checkAnyInput(t *testing.T, data []byte) {
	m, err := Read(moduleName, data, ReadOptions{Jobs: 1})
	if err != nil {
		var located *Error
		require.ErrorAs(t, err, &located)
		require.LessOrEqual(t, located.Offset, len(data))
		return
	}
	if verify.Module(m, verify.Options{Jobs: 1}) != nil {
		return
	}
	m.SourceFilename = cmp.Or(m.SourceFilename, moduleName) // text cannot say that there is none
	m.Asm = emptyLines.ReplaceAllString(m.Asm, "")          // nor keep empty lines of assembly
	printed := text.String(uniqueLocations(m))
	requireSameText(t, printed, text.String(parse(t, printed)))
	var out bytes.Buffer
	require.NoError(t, Write(&out, m, WriteOptions{Jobs: 1}))
	requireSameText(t, printed, text.String(readValid(t, out.Bytes(), 1)))
}

var emptyLines = regexp.MustCompile(`(?m)^\n`)

func seeds(t testing.TB) (files [][]byte) {
	for _, path := range syntaxFiles(t) {
		files = append(files, write(t, parse(t, load(t, path)), 1))
	}
	return files
}

// FuzzRead changes bytes, which mostly tests the bitstream layer.
func FuzzRead(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	f.Fuzz(checkAnyInput)
}

// FuzzRecords changes records and keeps the stream well formed. An edit is five bytes: which record,
// what to do, which field, and a value.
func FuzzRecords(f *testing.F) {
	files := seeds(f)
	old, _ := filepath.Glob("testdata/releases/c*-O0-14.bc")
	for _, path := range old {
		files = append(files, load(f, path))
	}
	counts := make([]int, len(files))
	for i, data := range files {
		rewrite(data, func(rawRecord) []rawRecord { counts[i]++; return nil })
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), []byte{200, 0, 0, 1, 1})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		file, number := int(which)%len(files), -1
		checkAnyInput(t, rewrite(files[file], func(r rawRecord) []rawRecord {
			number++
			copies := 1
			for edit := range slices.Chunk(edits[:len(edits)/5*5], 5) {
				if int(binary.LittleEndian.Uint16(edit))%counts[file] == number {
					copies = applyEdit(&r, edit[2], int(edit[3]), uint64(edit[4]))
				}
			}
			return slices.Repeat([]rawRecord{r}, copies)
		}))
	})
}

func applyEdit(r *rawRecord, action uint8, field int, value uint64) (copies int) {
	if len(r.fields) == 0 {
		r.fields = []uint64{0}
	}
	switch field %= len(r.fields); action % 8 {
	case 0, 1:
		r.fields[field] = value
	case 2, 3:
		r.fields[field] += uint64(int8(value) / 16)
	case 4:
		r.fields[field] ^= 1 << (value % 64)
	case 5:
		r.fields = append(r.fields[:field+1], value)[:field+int(action/8)%3]
	case 6:
		r.code = value % 72
	case 7:
		return int(value % 3)
	}
	return 1
}

func TestAttributeWithACharacterBeyondAByte(t *testing.T) {
	data := rewrite(write(t, parse(t, `declare void @f() "a~b"`), 1), func(r rawRecord) []rawRecord {
		if i := slices.Index(r.fields, '~'); i > 0 && r.fields[i-1] == 'a' {
			r.fields[i] = 256
		}
		return []rawRecord{r}
	})
	_, err := Read(moduleName, data, ReadOptions{Jobs: 1})
	require.ErrorContains(t, err, "does not fit a byte")
}

func TestAttributeWithTheTypeVoid(t *testing.T) {
	m := parse(t, "declare void @f(ptr)")
	ctx, f := m.Context(), m.Func("f")
	f.Attrs = f.Attrs.WithParam(ctx, 0, ctx.AttrSet(ir.Attr{Kind: ir.AttrSRet, Type: ctx.Void()}))
	_, err := Read(moduleName, write(t, m, 1), ReadOptions{Jobs: 1})
	require.ErrorContains(t, err, "cannot have the type void")
}

func TestChecksumOfNoKindIsDropped(t *testing.T) {
	m := parse(t, `!all = !{!0, !1}
!0 = !DIFile(filename: "a", directory: "")
!1 = !DIFile(filename: "a", directory: "", checksumkind: CSK_MD5, checksum: "00000000000000000000000000000000")`)
	files := m.NamedNodes("all")
	files[1] = m.Node(ir.DIFile, files[1].Refs(), files[0].Nums())
	require.NotSame(t, m.NamedNodes("all")[0], m.NamedNodes("all")[1])
	files = readValid(t, write(t, m, 1), 1).NamedNodes("all")
	require.Same(t, files[0], files[1])
}
