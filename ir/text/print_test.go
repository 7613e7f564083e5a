package text_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func moduleToPrint(t testing.TB, src string) *ir.Module {
	m, err := text.Parse("<stdin>", []byte(src), text.ParseOptions{})
	require.NoError(t, err)
	return m
}

func printedByLLVM(t *testing.T, src string) string {
	opt := exec.Command(llvmtools.Path(t, "opt"), "-S")
	opt.Stdin = strings.NewReader(src)
	out, err := opt.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

// numberedInOrder is in LLVM's own form, comments and all.
const numberedInOrder = `; ModuleID = '<stdin>'
source_filename = "<stdin>"

%0 = type { %inner }
%inner = type { i8 }
%hidden = type { i16 }
%late = type { i32 }

$f = comdat any

$shared = comdat largest

@0 = global %0 zeroinitializer, comdat($shared), !note !0
@target = global ptr blockaddress(@f, %2)

; Function Attrs: cold
define void @f(i1 %c) #0 comdat {
  call void @1() #1, !note !4
  %1 = alloca %late, align 4
  br i1 %c, label %2, label %"a b"

2:                                                ; preds = %"a b", %"a b", %0
  ret void

"a b":                                            ; preds = %0
  br i1 %c, label %2, label %2

a.label.so.long.that.it.passes.the.column.of.comments: ; No predecessors!
  unreachable
}

declare void @1()

; Unknown intrinsic
declare void @llvm.made.up()

attributes #0 = { cold "key"="value" }
attributes #1 = { nounwind }

!list = !{!3}

!0 = !{!1, !2}
!1 = !{!2}
!2 = distinct !{}
!3 = !{!"named"}
!4 = !{%hidden { i16 1 }}
`

func TestPrintOrdersAndNumbers(t *testing.T) {
	assert.Equal(t, numberedInOrder, text.String(moduleToPrint(t, numberedInOrder)))
	assert.Equal(t, numberedInOrder, printedByLLVM(t, numberedInOrder))
}

func TestPrintSpellsDoubles(t *testing.T) {
	double := ir.NewContext().Simple(ir.TypeDouble)
	for value, want := range map[float64]string{
		0: "0.000000e+00", -1.5: "-1.500000e+00", 0.3: "3.000000e-01", 1e100: "1.000000e+100", 1e-320: "9.999880e-321",
		1234567: "0x4132D68700000000", 1e23: "0x44B52D02C7E14AF6", math.Inf(1): "0x7FF0000000000000",
	} {
		assert.Equal(t, want, text.NewFormatter(nil).Value(ir.NewFloat(double, value)))
	}
}

func TestPrintSpellsDoublesAsLLVMDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var src strings.Builder
	for i := range 3000 {
		exponent := []int{random.IntN(630) - 330, random.IntN(20) - 10}[i%2]
		value, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", random.IntN(1<<(1+random.IntN(21))), exponent), 64)
		fmt.Fprintf(&src, "@d%d = global double 0x%016X\n", i, math.Float64bits(value)|uint64(i%3/2)<<63)
	}
	assert.Equal(t, printedByLLVM(t, src.String()), text.String(moduleToPrint(t, src.String())))
}

// moduleOfManyPieces has many small functions, one whose text spills, and a deep chain of metadata.
func moduleOfManyPieces(size int) *ir.Module {
	ctx := ir.NewContext()
	m, i64 := ir.NewModule(ctx, "pieces"), ctx.Int(64)
	chain := m.Tuple()
	for i := range size {
		f := m.AddFunction("f"+strconv.Itoa(i), ctx.Func(i64, i64))
		b, sum := ir.AtEnd(f.AddBlock("")), ir.Value(f.Params()[0])
		length := 20
		if i == size/2 {
			length = 40 * size
		}
		for k := range length {
			sum = b.Add(sum, ir.NewInt(i64, int64(k%100)))
			chain = m.Tuple(chain)
		}
		b.Ret(sum).SetMetadata("chain", chain)
	}
	return m
}

func TestPrintDoesNotDependOnJobs(t *testing.T) {
	m := moduleOfManyPieces(1000)
	var serial, parallel strings.Builder
	require.NoError(t, text.Print(&serial, m, text.PrintOptions{Jobs: 1}))
	require.NoError(t, text.Print(&parallel, m, text.PrintOptions{Jobs: 7}))
	assert.True(t, serial.String() == parallel.String())
	assert.Equal(t, 1000, strings.Count(serial.String(), "\ndefine "))
}

// fullDisk takes a few writes and notes the largest.
type fullDisk struct{ room, largest int }

var errFullDisk = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room--; d.room < 0 {
		return 0, errFullDisk
	}
	d.largest = max(d.largest, len(p))
	return len(p), nil
}

func TestPrintStreamsAndStopsAtAnError(t *testing.T) {
	m := moduleOfManyPieces(1000)
	roomy, full := fullDisk{room: math.MaxInt}, fullDisk{room: 3}
	require.NoError(t, text.Print(&roomy, m, text.PrintOptions{Jobs: 4}))
	assert.Less(t, roomy.largest, 600_000)
	require.ErrorIs(t, text.Print(&full, m, text.PrintOptions{Jobs: 4}), errFullDisk)
	assert.Equal(t, -1, full.room)
}

func TestFormatterNumbersOnSight(t *testing.T) {
	m := moduleToPrint(t, numberedInOrder)
	f := m.Func("f")
	show, call := text.NewFormatter(f), f.Entry().First()
	assert.Equal(t, "call void @1() #0, !note !0", show.Instr(call))
	assert.Equal(t, "!0 = !{%hidden { i16 1 }}", show.Metadata(call.Metadata("note")))
	assert.Equal(t, "define void @f(i1 %c) #1 comdat", show.Global(f))
	assert.Equal(t, "@target = global ptr blockaddress(@f, %2)", show.Global(m.Lookup("target")))
	assert.True(t, strings.HasSuffix(show.Block(f.LastBlock()), "; No predecessors!\n  unreachable\n"))

	var whole strings.Builder
	require.NoError(t, text.PrintFunction(&whole, f))
	assert.Equal(t, text.NewFormatter(f).Function(), whole.String())
}

func TestPrintSurvivesBrokenInstructions(t *testing.T) {
	ctx := ir.NewContext()
	m, i32 := ir.NewModule(ctx, "broken"), ctx.Int(32)
	f, other := m.AddFunction("f", ctx.Func(i32)), m.AddFunction("g", ctx.Func(i32, i32))
	b := f.AddBlock("")
	for op := ir.OpInvalid; op <= ir.OpFreeze; op++ {
		for _, operands := range [][]ir.Value{{}, {nil}, {other.Params()[0], b}, {nil, nil, nil, nil}} {
			b.Append(f.NewInstr(op, i32, operands...))
		}
	}
	b.Last().AddDebugRecord(f.NewDebugRecord(ir.RecordAssign))
	for _, printed := range []string{text.NewFormatter(f).Function(), text.String(m)} {
		assert.Contains(t, printed, "add i32 <badref>, label %0")
		assert.Contains(t, printed, "freeze <null operand!>")
	}
}

func BenchmarkPrint(b *testing.B) {
	for _, debug := range []bool{false, true} {
		b.Run(fmt.Sprint("debug=", debug), func(b *testing.B) {
			m := moduleToPrint(b, string(generatedModule(5000, debug)))
			b.SetBytes(int64(len(text.String(m))))
			for b.Loop() {
				require.NoError(b, text.Print(io.Discard, m, text.PrintOptions{}))
			}
		})
	}
}

func TestPrintNamesTheEmptyComdat(t *testing.T) {
	const definition = `define void @0() comdat($"") {`
	require.Contains(t, text.String(moduleToPrint(t, `$"" = comdat any`+"\n"+definition+" ret void }")), definition)
}

func TestPrintKeepsAHugeSplatShort(t *testing.T) {
	const table = "@table = global <1000000000 x ptr> splat (ptr @table)"
	require.Contains(t, text.String(moduleToPrint(t, table)), table)
}
