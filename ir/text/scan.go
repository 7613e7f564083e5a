package text

import (
	"strings"

	"github.com/loopopt/loopopt/internal/parallel"
)

// entityKind says what a top-level entity defines.
type entityKind uint8

const (
	entityOther     entityKind = iota // target, source_filename, module asm, summaries, stray text
	entityType                        // %t = type ...
	entityComdat                      // $c = comdat ...
	entityAttrs                       // attributes #0 = ...
	entityGlobal                      // @g = ..., declare, define
	entityNode                        // !0 = ...
	entityNamedNode                   // !name = ...
	entityUseList                     // uselistorder, uselistorder_bb
	entityKinds
)

// span is the part of the source that holds one entity, with the blanks and comments after it.
type span struct{ start, end int }

// nodeSpan is the span of a numbered node. There are so many that it is packed.
type nodeSpan struct {
	start    int
	size, id uint32
}

// outline lists the entities of a file by kind, in file order.
type outline struct {
	spans [entityKinds][]span
	nodes [][]nodeSpan // in runs, each a fair piece of work
}

func (o *outline) countNodes() (n int) {
	for _, run := range o.nodes {
		n += len(run)
	}
	return n
}

// outliner makes the outline of a stretch of the source from the starts of its entities.
type outliner struct {
	outline
	src   string
	kind  entityKind // of the open entity
	start int
	run   []nodeSpan
}

const nodesPerRun = 256

// next ends the open entity, and opens one of a kind.
func (o *outliner) next(kind entityKind, start int) {
	switch {
	case start == o.start:
	case o.kind != entityNode:
		o.spans[o.kind] = append(o.spans[o.kind], span{o.start, start})
	default:
		if len(o.run) == cap(o.run) {
			o.run, o.nodes = make([]nodeSpan, 0, nodesPerRun), append(o.nodes, nil)
		}
		id, _ := digits(o.src, o.start+1)
		o.run = append(o.run, nodeSpan{o.start, uint32(start - o.start), uint32(id)})
		o.nodes[len(o.nodes)-1] = o.run
	}
	o.kind, o.start = kind, start
}

// stretchSize is about how much of the source is scanned as one piece of work.
const stretchSize = 256 << 10

// scanLines guesses the outline from the first bytes of lines, as compilers lay a file out. Each entity
// is later required to end where the next one starts, so a wrong guess cannot go unnoticed.
func scanLines(src string, jobs int) *outline {
	stretches := make([]outliner, len(src)/stretchSize+1)
	parallel.For(jobs, len(stretches), func(_, i int) {
		o, limit := &stretches[i], min(len(src), (i+1)*stretchSize)
		if o.src = src; i > 0 {
			if o.start = nextCut(src, i*stretchSize, limit); o.start >= limit {
				return
			}
		}
		o.scan(nextCut(src, limit, len(src)))
	})
	whole := new(outline)
	for i := range stretches {
		for kind, spans := range stretches[i].spans {
			whole.spans[kind] = append(whole.spans[kind], spans...)
		}
		whole.nodes = append(whole.nodes, stretches[i].nodes...)
	}
	// Making a struct uses up its name in the context, which a second attempt could not undo.
	if types := whole.spans[entityType]; len(types) > 0 && strings.Contains(src[:types[len(types)-1].start], "/*") {
		return scanTokens(src)
	}
	return whole
}

// nextCut returns the first offset from i to limit at which a line starts that cannot lie in a
// function's body, or limit.
func nextCut(src string, i, limit int) int {
	for i--; i >= 0 && i < limit; {
		if i = lineEnd(src[:limit], i) + 1; i < limit && (src[i] == '!' || src[i] == '@' || strings.HasPrefix(src[i:], "define ")) {
			return i
		}
	}
	return limit
}

func (o *outliner) scan(end int) {
	src := o.src[:end]
	for i := o.start; i < end; i = lineEnd(src, i) + 1 {
		kind := entityOther
		switch src[i] {
		case '!':
			if kind = entityNamedNode; i+1 < end && isDigit(src[i+1]) {
				kind = entityNode
			}
		case '@':
			kind = entityGlobal
		case '%':
			kind = entityType
		case '$':
			kind = entityComdat
		case '^':
		default:
			var starts bool
			if kind, starts = keywordEntity(src[i:nameEnd(src, i)]); !starts {
				continue
			}
		}
		o.next(kind, i)
		if strings.HasPrefix(src[i:], "define") {
			i = bodyEnd(src, i)
		}
	}
	o.next(entityOther, end)
}

// bodyEnd returns the offset of the first '}' after i that starts a line.
func bodyEnd(src string, i int) int {
	for {
		n := strings.IndexByte(src[i:], '}')
		if n < 0 {
			return len(src)
		}
		if i += n; src[i-1] == '\n' {
			return i
		}
		i++
	}
}

func keywordEntity(word string) (kind entityKind, ok bool) {
	switch word {
	case "define", "declare":
		return entityGlobal, true
	case "attributes":
		return entityAttrs, true
	case "uselistorder", "uselistorder_bb":
		return entityUseList, true
	case "target", "source_filename", "module":
		return entityOther, true
	}
	return entityOther, false
}

// scanTokens finds the outline of a file in any layout. At a lexical error it goes on with the next line;
// the parser meets that error again.
func scanTokens(src string) *outline {
	s := tokenScanner{lexer: lexer{src: src}, outliner: outliner{src: src}}
	for s.scan() != nil {
		s.pos = lineEnd(src, s.start)
	}
	s.outliner.next(entityOther, len(src))
	return &s.outliner.outline
}

type tokenScanner struct {
	lexer
	outliner outliner
	depth    int // of braces
}

func (s *tokenScanner) scan() (failure *fault) {
	defer catch(&failure)
	for s.next(); s.tok != tokEOF; {
		tok, start, word := s.tok, s.start, s.word()
		s.next()
		kind, starts := entityOther, s.tok == '='
		switch tok {
		case '{':
			s.depth++
			continue
		case '}':
			s.depth = max(s.depth-1, 0)
			continue
		case tokGlobal, tokGlobalID:
			kind = entityGlobal
		case tokComdat:
			kind = entityComdat
		case tokMetaID:
			kind = entityNode
		case tokMetaName:
			kind = entityNamedNode
		case tokSummary:
		case tokLocal, tokLocalID:
			kind, starts = entityType, starts && s.depth == 0
		default:
			kind, starts = keywordEntity(word)
			switch word {
			case "target":
				starts = s.tok != '('
			case "module":
				starts = s.tok != ':'
			case "uselistorder":
				starts = s.depth == 0
			}
		}
		if starts {
			s.outliner.next(kind, start)
			s.depth = 0
		}
	}
	return nil
}
