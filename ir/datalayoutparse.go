package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func defaultDataLayout() *DataLayout {
	return &DataLayout{
		ints:      []alignSpec{{8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		floats:    []alignSpec{{16, 2, 2}, {32, 4, 4}, {64, 8, 8}, {128, 16, 16}},
		vectors:   []alignSpec{{64, 8, 8}, {128, 16, 16}},
		aggregate: alignSpec{0, 1, 8},
		pointers:  []pointerSpec{{alignSpec{64, 8, 8}, 0, 64}},
	}
}

// ParseDataLayout reads the string of a "target datalayout" line.
func ParseDataLayout(text string) (*DataLayout, error) {
	d := defaultDataLayout()
	if d.text = text; text == "" {
		return d, nil
	}
	for spec := range strings.SplitSeq(text, "-") {
		if err := d.applySpec(spec); err != nil {
			return nil, fmt.Errorf("invalid data layout entry %.40q: %w", spec, err)
		}
	}
	return d, nil
}

// layoutFields reads the numbers between colons, and keeps the first fault.
type layoutFields struct {
	fields []string
	err    error
}

func (f *layoutFields) fail(message string) { f.err = cmp.Or(f.err, errors.New(message)) }

// number returns field i, or fallback if it is absent or empty.
func (f *layoutFields) number(i int, fallback uint64) uint64 {
	if i >= len(f.fields) || f.fields[i] == "" {
		return fallback
	}
	n, err := strconv.ParseUint(f.fields[i], 10, 24)
	if err != nil {
		f.fail("expected a number below 2^24")
	}
	return n
}

// alignments reads a width at field i and the one or two alignments behind it.
func (f *layoutFields) alignments(i int, aggregate bool) alignSpec {
	width, abi := f.number(i, 0), f.number(i+1, 0)
	preferred := f.number(i+2, abi)
	if aggregate {
		abi, preferred = cmp.Or(abi, 8), cmp.Or(preferred, 8)
	} else if width == 0 {
		f.fail("the size must not be zero")
	}
	for _, align := range [...]uint64{abi, preferred} {
		if align < 8 || align&(align-1) != 0 {
			f.fail("an alignment must be a power of two, and at least 8 bits")
		}
	}
	if preferred < abi {
		f.fail("the preferred alignment is below the ABI alignment")
	}
	return alignSpec{width, abi / 8, preferred / 8}
}

func (d *DataLayout) applySpec(spec string) error {
	if spec == "" {
		return errors.New("it is empty")
	}
	f := layoutFields{fields: strings.Split(spec[1:], ":")}
	switch spec[0] {
	case 'e', 'E':
		if d.bigEndian = spec[0] == 'E'; len(spec) > 1 {
			f.fail("expected just e or E")
		}
	case 'A':
		d.allocaAddrSpace = uint32(f.number(0, 0))
	case 'P':
		d.programAddrSpace = uint32(f.number(0, 0))
	case 'G':
		d.globalsAddrSpace = uint32(f.number(0, 0))
	case 'i':
		d.ints = withAlignSpec(d.ints, f.alignments(0, false))
	case 'f':
		d.floats = withAlignSpec(d.floats, f.alignments(0, false))
	case 'v':
		d.vectors = withAlignSpec(d.vectors, f.alignments(0, false))
	case 'a':
		d.aggregate = f.alignments(0, true)
	case 'p':
		d.applyPointerSpec(&f)
	case 'n':
		if f.fields[0] == "i" {
			for i := 1; i < len(f.fields); i++ {
				d.nonIntegral = append(d.nonIntegral, uint32(f.number(i, 0)))
			}
			break
		}
		for i := range f.fields {
			d.legalInts = append(d.legalInts, int(f.number(i, 0)))
		}
	case 'S': // this and the rest matter to code generation only
		if align := f.number(0, 1); align != 0 && (align < 8 || align&(align-1) != 0) {
			f.fail("the stack alignment must be a power of two, and at least 8 bits")
		}
	case 'F':
		if !strings.HasPrefix(spec, "Fi") && !strings.HasPrefix(spec, "Fn") {
			f.fail("expected Fi or Fn and an alignment")
		}
	case 'm':
		if len(spec) != len("m:e") || spec[1] != ':' || !strings.Contains("elmoxwa", spec[2:]) {
			f.fail("unknown kind of mangling")
		}
	case 's':
	default:
		f.fail("unknown specifier")
	}
	return f.err
}

func (d *DataLayout) applyPointerSpec(f *layoutFields) {
	number := strings.TrimLeft(f.fields[0], "ue")
	unstable := number != f.fields[0]
	f.fields[0], _, _ = strings.Cut(number, "(")
	spec := pointerSpec{alignSpec: f.alignments(1, false), addrSpace: uint32(f.number(0, 0))}
	if spec.indexWidth = f.number(4, spec.width); spec.indexWidth == 0 || spec.indexWidth > spec.width {
		f.fail("the index size must be between 1 and the pointer size")
	}
	if spec.width > MaxIntWidth {
		f.fail("the pointer size exceeds the widest integer")
	}
	if unstable {
		d.nonIntegral = append(d.nonIntegral, spec.addrSpace)
	}
	if old := d.pointer(spec.addrSpace); old.addrSpace == spec.addrSpace {
		*old = spec
	} else {
		d.pointers = append(d.pointers, spec)
	}
}

func withAlignSpec(specs []alignSpec, spec alignSpec) []alignSpec {
	at, found := slices.BinarySearchFunc(specs, spec, func(a, b alignSpec) int { return cmp.Compare(a.width, b.width) })
	if found {
		specs[at] = spec
		return specs
	}
	return slices.Insert(specs, at, spec)
}
