package bitcode

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
	"github.com/loopopt/loopopt/ir/text"
)

func readError(t *testing.T, data []byte) *Error {
	_, err := Read(moduleName, data, ReadOptions{})
	var located *Error
	require.ErrorAs(t, err, &located)
	return located
}

func TestEveryCutIsRefused(t *testing.T) {
	data := load(t, "testdata/releases/c-O0-19.bc")
	for size := len(magic); size < len(data); size++ {
		err := readError(t, data[:size:size])
		require.Contains(t, err.Message, "cut short", "at %d bytes", size)
		require.LessOrEqual(t, err.Offset, size)
		if size > 64 {
			require.True(t, strings.HasPrefix(err.Producer, "LLVM19."), err.Producer)
		}
	}
}

func TestFlippedBits(t *testing.T) {
	data := write(t, parse(t, load(t, "testdata/records.ll")), 1)
	for bit := 0; bit < 8*len(data); bit += 23 {
		flipped := slices.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		checkAnyInput(t, flipped)
	}
}

func TestContainers(t *testing.T) {
	data := write(t, parse(t, "@g = global i8 1"), 0)
	wrap := func(offset, size int) []byte {
		header := []byte(wrapperMagic)
		for _, word := range []int{0, offset, size, 7} {
			header = binary.LittleEndian.AppendUint32(header, uint32(word))
		}
		return slices.Concat(header, data, make([]byte, 12))
	}
	for name, file := range map[string][]byte{"wrapped": wrap(wrapperSize, len(data)), "padded": append(slices.Clone(data), "\n\n\n"...)} {
		require.True(t, HasMagic(file), name)
		require.Contains(t, text.String(readValid(t, file, 0)), "@g = global i8 1", name)
	}
	for message, file := range map[string][]byte{
		"the magic number is missing":     []byte("@g = global i8 1"),
		"cut short in its wrapper header": wrap(0, 0)[:10],
		"beyond the end of the file":      wrap(1<<30, len(data)),
		"the file is cut short":           wrap(wrapperSize, 100),
		"more than one module":            slices.Concat(data, data[len(magic):]),
	} {
		require.Contains(t, readError(t, file).Message, message)
	}
}

func TestBadRecords(t *testing.T) {
	data := write(t, parse(t, load(t, "testdata/records.ll")), 0)
	set := func(field int, value uint64) func(*rawRecord) { return func(r *rawRecord) { r.fields[field] = value } }
	recode := func(r *rawRecord) { r.code = 99 }
	extend := func(r *rawRecord) { r.fields = append(r.fields, 0, 0, 0, 1) }
	const derivedType, subprogram = 17, 21
	for _, c := range []struct {
		block, code uint64
		edit        func(*rawRecord)
		message     string
	}{
		{blockIdentification, identEpoch, set(0, 1), "unknown epoch 1"},
		{blockModule, moduleVersion, set(0, 1), "unknown format version 1"},
		{blockModule, moduleSourceFile, recode, "unknown module record 99"},
		{blockModule, moduleFunction, extend, "has unknown fields"},
		{blockModule, moduleFunction, set(1, math.MaxUint64), "outside the string table"},
		{blockModule, moduleFunction, set(4, 1), "defines 3 functions but has 4 bodies"},
		{blockModule, moduleVariable, set(6, 40), "alignment is above the limit"},
		{blockTypes, typeName, set(0, 0), "holds a zero byte"},
		{blockTypes, typeInt, recode, "unknown type record 99"},
		{blockTypes, typeInt, set(0, 1<<40), "an integer cannot have"},
		{blockTypes, typeArray, set(1, 1000), "type 1000 is not defined"},
		{blockAttrGroups, attrGroupEntry, set(3, 250), "unknown attribute 250"},
		{blockAttrGroups, attrGroupEntry, set(1, 1<<31), "attributes for parameter 2147483648 of 1"},
		{blockConstants, constInt, recode, "unknown constant record 99"},
		{blockConstants, constAggregate, func(r *rawRecord) { r.fields[0] += 2 }, "made of itself"},
		{blockConstants, constBlockAddress, set(2, 3), "block 3 is not defined"},
		{blockMetadata, mdTuple, recode, "unknown metadata record 99"},
		{blockMetadata, mdStrings, set(0, 1<<50), "metadata strings is malformed"},
		{blockMetadata, derivedType, extend, "has unknown fields"},
		{blockMetadata, subprogram, set(0, 15), "unknown version of DISubprogram"},
		{blockFunction, funcBlockCount, set(0, 1<<40), "possible number of blocks"},
		{blockFunction, funcBlockCount, set(0, 2), "has no terminator"},
		{blockFunction, funcStore, recode, "unknown instruction record 99"},
		{blockFunction, funcStore, func(r *rawRecord) { r.fields = r.fields[:2] }, "too short"},
		{blockFunction, funcBinary, set(0, 1<<31), "is not defined"},
		{blockFunction, funcRet, set(0, 2), "where 'ptr' is expected"},
	} {
		t.Run(c.message, func(t *testing.T) {
			corrupt := change(t, data, c.block, c.code, c.edit)
			err := readError(t, corrupt)
			require.Contains(t, err.Message, c.message)
			require.Equal(t, producer, err.Producer)
			require.Positive(t, err.Offset)
			require.Less(t, err.Offset, len(corrupt))
		})
	}
}

func TestTypeCountIsNotTrusted(t *testing.T) {
	data := change(t, write(t, parse(t, "@g = global i8 1"), 0), blockTypes, typeCount, func(r *rawRecord) { r.fields[0] = 1 << 60 })
	require.NotNil(t, readValid(t, data, 0).Lookup("g"))
}

func TestRecursiveStruct(t *testing.T) {
	data := write(t, parse(t, "%t = type { i8 }\n@g = external global %t"), 0)
	data = change(t, data, blockTypes, typeNamedStruct, func(r *rawRecord) { r.fields[1]++ })
	require.Equal(t, "the type '%t' holds itself", readError(t, data).Message)
}

func TestLimits(t *testing.T) {
	nested := func(depth int, wrap func(*ir.Type) *ir.Type) []byte {
		m := parse(t, "")
		typ := m.Context().Int(8)
		for range depth {
			typ = wrap(typ)
		}
		m.Add(m.NewVariable("g", typ, 0))
		return write(t, m, 0)
	}
	inArray := func(t *ir.Type) *ir.Type { return t.Context().Array(1, t) }
	readValid(t, nested(typing.MaxNesting, inArray), 0)
	require.Contains(t, readError(t, nested(typing.MaxNesting+1, inArray)).Message, "limits")
	require.Contains(t, readError(t, nested(64, func(t *ir.Type) *ir.Type { return t.Context().Struct(t, t) })).Message, "limits")

	m := parse(t, "")
	wide := m.Context().Func(m.Context().Void(), slices.Repeat([]*ir.Type{m.Context().Ptr()}, 10_000)...)
	m.AddFunction("", wide)
	many := rewrite(write(t, m, 0), func(r rawRecord) []rawRecord {
		if r.block == blockModule && r.code == moduleFunction {
			return slices.Repeat([]rawRecord{r}, 10_000)
		}
		return []rawRecord{r}
	})
	require.Contains(t, readError(t, many).Message, "more parameters than the limit")

	m = parse(t, "@g = global ptr null")
	g, ctx := m.Lookup("g").(*ir.Variable), m.Context()
	g.Init = g
	for range typing.MaxNesting + 2 {
		g.Init = ir.NewExpr(g.Type(), ir.Expr{Op: ir.OpGEP, ElemType: ctx.Int(8), Operands: []ir.Constant{g.Init, ctx.Bool(true)}})
	}
	require.Contains(t, readError(t, write(t, m, 0)).Message, "nested deeper")
}
