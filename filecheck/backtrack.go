package filecheck

import (
	"encoding/binary"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxBacktrackStates bounds the choices tried from one starting point.
const maxBacktrackStates = 1 << 20

// A backtracker matches patterns that use a variable where they define it, which package regexp
// cannot do. Each use is an empty group that must repeat the text of an earlier group.
type backtracker struct {
	prog     *syntax.Prog
	backrefs map[int]int // group of a use -> group of its definition
	targets  []int       // the groups of those definitions
}

type thread struct {
	pc     uint32
	pos    int
	bounds []int // shared between threads, so copied on write
}

func compileBacktracker(expr string, backrefs map[int]int) (searcher, error) {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(re.Simplify())
	if err != nil {
		return nil, err
	}
	b := &backtracker{prog: prog, backrefs: backrefs}
	for _, target := range backrefs {
		b.targets = append(b.targets, target)
	}
	return b.search, nil
}

func (b *backtracker) search(text string) ([]int, error) {
	prefix, _ := b.prog.Prefix()
	for start := 0; start <= len(text); start++ {
		skip := strings.Index(text[start:], prefix)
		if skip < 0 {
			break
		}
		start += skip
		if bounds, err := b.longestAt(text, start); bounds != nil || err != nil {
			return bounds, err
		}
	}
	return nil, nil
}

// stateKey holds all that decides whether and where a thread can finish.
func (b *backtracker) stateKey(t thread) string {
	key := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(t.pc)), uint64(t.pos))
	for _, group := range b.targets {
		key = binary.AppendUvarint(key, uint64(t.bounds[2*group]))
		key = binary.AppendUvarint(key, uint64(t.bounds[2*group+1]))
	}
	return string(key)
}

func (b *backtracker) longestAt(text string, start int) ([]int, error) {
	var best []int
	seen := map[string]bool{}
	stack := []thread{{uint32(b.prog.Start), start, make([]int, b.prog.NumCap)}}
	for len(stack) > 0 {
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch inst := &b.prog.Inst[t.pc]; inst.Op {
		case syntax.InstMatch:
			if best == nil || t.pos > best[1] {
				best = append([]int{start, t.pos}, t.bounds[2:]...)
			}
		case syntax.InstAlt, syntax.InstAltMatch:
			if key := b.stateKey(t); !seen[key] {
				seen[key] = true
				stack = append(stack, thread{inst.Arg, t.pos, t.bounds}, thread{inst.Out, t.pos, t.bounds})
			}
			if len(seen) > maxBacktrackStates {
				return nil, fmt.Errorf("the pattern is too ambiguous: more than %d ways to try", maxBacktrackStates)
			}
		default:
			if b.advance(&t, inst, text) {
				t.pc = inst.Out
				stack = append(stack, t)
			}
		}
	}
	return best, nil
}

// advance runs an instruction that has one successor, and reports whether the thread survives.
func (b *backtracker) advance(t *thread, inst *syntax.Inst, text string) bool {
	next, size := utf8.DecodeRuneInString(text[t.pos:])
	switch inst.Op {
	case syntax.InstFail:
		return false
	case syntax.InstNop:
		return true
	case syntax.InstEmptyWidth:
		previous, previousSize := utf8.DecodeLastRuneInString(text[:t.pos])
		return inst.MatchEmptyWidth(pick(previousSize > 0, previous, -1), pick(size > 0, next, -1))
	case syntax.InstCapture:
		t.bounds = slices.Clone(t.bounds)
		t.bounds[inst.Arg] = t.pos
		if target, ok := b.backrefs[int(inst.Arg/2)]; ok && inst.Arg%2 == 0 {
			want, rest := text[t.bounds[2*target]:t.bounds[2*target+1]], text[t.pos:]
			t.pos += len(want)
			return strings.HasPrefix(rest, want)
		}
		return true
	}
	t.pos += size
	return size > 0 && inst.MatchRune(next)
}
