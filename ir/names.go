package ir

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir/internal/decimal"
	"github.com/loopopt/loopopt/ir/internal/intern"
)

// LocalNames gives the locals of one function the names that they are printed
// with. Unnamed ones are numbered in order. Where names clash, the first in the
// function keeps its name and the others get a numeric suffix. The result holds
// until the function changes. The zero value is ready for Reset.
type LocalNames struct {
	blocks, values []int32 // by ID: the number, asNamed, or renamedBase minus an index into renamed
	renamed        []string
	named          []*local
	table          []int32 // open-addressed: an index into taken, plus one, below some bits of the hash
	taken          []string
}

const (
	asNamed     = -1
	renamedBase = -2
)

// NewLocalNames returns the names of f's locals.
func NewLocalNames(f *Function) *LocalNames {
	n := new(LocalNames)
	n.Reset(f)
	return n
}

// Reset names the locals of another function, reusing the memory.
func (n *LocalNames) Reset(f *Function) {
	n.blocks, n.values = filled(n.blocks, f.BlockIDLimit(), asNamed), filled(n.values, f.ValueIDLimit(), asNamed)
	n.renamed, n.named = n.renamed[:0], slices.Grow(n.named[:0], f.NumBlocks())
	var next int32
	visit := func(l *local, slots []int32) {
		if l.Name() != "" {
			n.named = grow.Append(n.named, l)
		} else if l.typ.kind != TypeVoid {
			slots[l.id] = next
			next++
		}
	}
	for _, p := range f.params {
		visit(&p.local, n.values)
	}
	for b := f.first; b != nil; b = b.next {
		visit(&b.local, n.blocks)
		for in := b.first; in != nil; in = in.next {
			visit(&in.local, n.values)
		}
	}
	if len(n.named) > 1 {
		n.resolveClashes(f)
	}
}

func filled(s []int32, n int, value int32) []int32 {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}

func (n *LocalNames) resolveClashes(f *Function) {
	n.table, n.taken = filled(n.table, 2<<bits.Len(uint(len(n.named))), 0), slices.Grow(n.taken[:0], len(n.named))
	clashes := slices.DeleteFunc(n.named, func(l *local) bool { return n.claim(l.Name()) })
	suffix := 0
	for _, l := range clashes {
		var name string
		for name == "" || !n.claim(name) {
			suffix++
			name = l.Name() + strconv.Itoa(suffix)
		}
		slots := n.values
		if l.isBlock(f) {
			slots = n.blocks
		}
		slots[l.id] = renamedBase - int32(len(n.renamed))
		n.renamed = append(n.renamed, name)
	}
}

func (l *local) isBlock(f *Function) bool {
	return l.typ.kind == TypeLabel && (int(l.id) >= len(f.params) || l != &f.params[l.id].local)
}

// claim reports whether the name was still free.
func (n *LocalNames) claim(name string) bool {
	hash, mask := int32(intern.Hash(0).Text(name)), int32(len(n.table)-1)
	i := hash & mask
	for ; n.table[i] != 0; i = (i + 1) & mask {
		if entry := n.table[i]; (entry^hash)&^mask == 0 && n.taken[entry&mask-1] == name {
			return false
		}
	}
	n.taken = append(n.taken, name)
	n.table[i] = hash&^mask | int32(len(n.taken))
	return true
}

// Lookup returns a local's unique name, or else "" and its number. The number is
// negative for a named value and for one that is not in the function.
func (n *LocalNames) Lookup(v Local) (name string, number int) {
	l, slots := v.asLocal(), n.values
	if _, ok := v.(*Block); ok {
		slots = n.blocks
	}
	if int(l.id) >= len(slots) {
		return l.Name(), asNamed
	}
	switch slot := slots[l.id]; {
	case slot >= 0:
		return "", int(slot)
	case slot <= renamedBase:
		return n.renamed[renamedBase-slot], asNamed
	}
	return l.Name(), asNamed
}

// Append appends a local as an operand shows it, with the %.
func (n *LocalNames) Append(b []byte, v Local) []byte {
	if in, ok := v.(*Instr); ok && int(in.id) < len(n.values) && n.values[in.id] >= 0 {
		return decimal.Append(append(b, '%'), uint64(n.values[in.id]))
	}
	name, number := n.Lookup(v)
	switch {
	case number >= 0:
		return decimal.Append(append(b, '%'), uint64(number))
	case name == "":
		return append(b, "<badref>"...)
	}
	return AppendName(append(b, '%'), name)
}

// Of returns a local as an operand shows it, with the %.
func (n *LocalNames) Of(v Local) string { return string(n.Append(nil, v)) }

var plainInName = func() (plain [256]uint8) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._" {
		plain[c] = 1
	}
	return plain
}()

// AppendName appends a name without its sigil, in quotes if it needs them.
func AppendName(b []byte, name string) []byte {
	if name == "" || '0' <= name[0] && name[0] <= '9' {
		return AppendQuoted(b, name)
	}
	plain, rest, set := uint8(1), name, &plainInName
	for ; len(rest) >= 8; rest = rest[8:] {
		plain &= set[rest[0]] & set[rest[1]] & set[rest[2]] & set[rest[3]] & set[rest[4]] & set[rest[5]] & set[rest[6]] & set[rest[7]]
	}
	for i := range len(rest) {
		plain &= set[rest[i]]
	}
	if plain == 0 {
		return AppendQuoted(b, name)
	}
	return append(b, name...)
}

// needsEscape reports whether any of the first eight bytes of s is a quote, a backslash or not printable.
func needsEscape(s string) bool {
	const ones = 0x0101010101010101
	_ = s[7]
	w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	return (w|(w+ones)|(w-' '*ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&(0x80*ones) != 0
}

// AppendQuoted appends text as a string literal of the IR.
func AppendQuoted(b []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	b = append(b, '"')
	start, i := 0, 0
	for len(text)-i >= 8 && !needsEscape(text[i:]) {
		i += 8
	}
	for ; i < len(text); i++ {
		c := text[i]
		if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			continue
		}
		b, start = append(append(b, text[start:i]...), '\\'), i+1
		if c == '\\' {
			b = append(b, c)
		} else {
			b = append(b, hex[c>>4], hex[c&15])
		}
	}
	return append(append(b, text[start:]...), '"')
}
