package text

import "strings"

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

// outline lists the entities of a file by kind, in file order.
type outline struct {
	spans [entityKinds][]span
	last  *span
}

func (o *outline) add(kind entityKind, start, fileEnd int) {
	if o.last != nil {
		o.last.end = start
	}
	list := o.spans[kind]
	if len(list) == cap(list) {
		list = append(make([]span, 0, 4*len(list)+8), list...)
	}
	list = append(list, span{start, fileEnd})
	o.spans[kind], o.last = list, &list[len(list)-1]
}

// scanLines guesses the outline from the first bytes of lines, as compilers lay a file out. Each entity
// is later required to end where the next one starts, so a wrong guess cannot go unnoticed.
func scanLines(src string) *outline {
	o := &outline{}
	o.add(entityOther, 0, len(src))
	for i := 0; i < len(src); i = lineEnd(src, i) + 1 {
		kind := entityOther
		switch src[i] {
		case '!':
			kind = entityNamedNode
			if i+1 < len(src) && isDigit(src[i+1]) {
				if kind = entityNode; o.spans[kind] == nil { // the rest of the file is mostly these
					o.spans[kind] = make([]span, 0, min(strings.Count(src[i:], "\n")+1, (len(src)-i)/8+1))
				}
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
		o.add(kind, i, len(src))
		if strings.HasPrefix(src[i:], "define") {
			i = bodyEnd(src, i)
		}
	}
	// Making a struct uses up its name in the context, which a second attempt could not undo.
	if types := o.spans[entityType]; len(types) > 0 && strings.Contains(src[:types[len(types)-1].start], "/*") {
		return scanTokens(src)
	}
	return o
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
	s := tokenScanner{lexer: lexer{src: src}}
	s.outline.add(entityOther, 0, len(src))
	for s.scan() != nil {
		s.pos = lineEnd(src, s.start)
	}
	return &s.outline
}

type tokenScanner struct {
	lexer
	outline outline
	depth   int // of braces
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
			s.outline.add(kind, start, len(s.src))
			s.depth = 0
		}
	}
	return nil
}
