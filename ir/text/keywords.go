package text

import "math/bits"

// keywords maps a fixed set of words to values. Its hash looks at a few bytes only, which makes it
// several times as fast as a map.
type keywords[T any] struct {
	slots []keyword[T]
	shift uint
}

type keyword[T any] struct {
	word  string
	value T
}

func newKeywords[T any](values map[string]T) *keywords[T] {
	size := bits.Len(uint(3 * len(values)))
	k := &keywords[T]{make([]keyword[T], 1<<size), uint(32 - size)}
	for word, value := range values {
		i := keywordHash(word) >> k.shift
		for k.slots[i].word != "" {
			i = (i + 1) % uint32(len(k.slots))
		}
		k.slots[i] = keyword[T]{word, value}
	}
	return k
}

// keywordsOf inverts the String method of an enumeration over the values first to last.
func keywordsOf[T interface {
	~uint8 | ~uint16
	String() string
}](first, last T) *keywords[T] {
	values := map[string]T{}
	for i := int(last); i >= int(first); i-- {
		if word := T(i).String(); word != "" {
			values[word] = T(i)
		}
	}
	return newKeywords(values)
}

func keywordHash(word string) uint32 {
	n := len(word)
	return (uint32(word[0]) | uint32(word[n/2])<<8 | uint32(word[n-1])<<16 | uint32(n)<<24) * 0x9e3779b1
}

func (k *keywords[T]) find(word string) (value T, ok bool) {
	if word == "" {
		return value, false
	}
	for i := keywordHash(word) >> (k.shift & 31); ; i = (i + 1) & uint32(len(k.slots)-1) {
		if slot := &k.slots[i]; slot.word == word || slot.word == "" {
			return slot.value, slot.word != ""
		}
	}
}

// get returns the zero value for a word that is not in the set.
func (k *keywords[T]) get(word string) T {
	value, _ := k.find(word)
	return value
}

// eatKeyword moves past the current token if it is one of the keywords, and returns its value.
func eatKeyword[T any](l *lexer, set *keywords[T]) (value T, ok bool) {
	if value, ok = set.find(l.word()); ok {
		l.next()
	}
	return value, ok
}

// parseKeyword reads one of the keywords.
func parseKeyword[T any](l *lexer, set *keywords[T], what string) T {
	value, ok := eatKeyword(l, set)
	if !ok {
		l.unexpected(what)
	}
	return value
}
