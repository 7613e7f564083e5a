package ir

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/intern"
)

// Attr is one attribute. Its kind's [AttrForm] says which other fields count.
type Attr struct {
	Kind       AttrKind
	Int        uint64
	Type       *Type
	Key, Value string
	// Bounds holds the lower and the upper bound of each half-open range.
	Bounds []apint.Int
}

// StringAttr returns the attribute "key"="value".
func StringAttr(key, value string) Attr { return Attr{Kind: AttrString, Key: key, Value: value} }

func (a Attr) compare(b Attr) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
}

func (a Attr) equal(b Attr) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Type == b.Type && a.Key == b.Key && a.Value == b.Value &&
		slices.Equal(a.Bounds, b.Bounds)
}

// AttrSet is the attributes of one position. It is interned and immutable, and
// nil is the empty set.
type AttrSet struct {
	kinds [AttrString/64 + 1]uint64
	attrs []Attr
	ctx   *Context
	id    uint32
}

// AttrSet returns the set of the attributes. Of two with one kind or key, the later counts.
func (c *Context) AttrSet(attrs ...Attr) *AttrSet {
	if len(attrs) == 0 {
		return nil
	}
	for i := 1; i < len(attrs); i++ {
		if attrs[i-1].compare(attrs[i]) >= 0 {
			attrs = sortAttrs(attrs)
			break
		}
	}
	var h intern.Hash
	for i := range attrs {
		a := &attrs[i]
		if h = h.Word(uint64(a.Kind) | a.Int<<8).Text(a.Key).Text(a.Value); a.Type != nil {
			h = h.Word(uint64(a.Type.id))
		}
		for _, bound := range a.Bounds {
			h = h.Word(bound.Uint64())
		}
	}
	return c.attrSets.Intern(h, func(s *AttrSet) bool { return slices.EqualFunc(s.attrs, attrs, Attr.equal) }, func() *AttrSet {
		s := &AttrSet{attrs: slices.Clone(attrs), ctx: c, id: c.attrSetCount.Add(1)}
		for i, a := range attrs {
			s.kinds[a.Kind/64] |= 1 << (a.Kind % 64)
			s.attrs[i].Bounds = slices.Clone(a.Bounds)
		}
		return s
	})
}

func sortAttrs(attrs []Attr) []Attr {
	sorted := slices.Clone(attrs)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, Attr.compare)
	return slices.CompactFunc(sorted, func(a, b Attr) bool { return a.compare(b) == 0 })
}

// ID is a dense index for side tables, 0 for the empty set. It varies between
// runs: never order by it.
func (s *AttrSet) ID() int {
	if s == nil {
		return 0
	}
	return int(s.id)
}

// All returns the attributes in printing order. The slice is read-only.
func (s *AttrSet) All() []Attr {
	if s == nil {
		return nil
	}
	return s.attrs
}

// Has reports, in constant time, whether the set has an attribute.
func (s *AttrSet) Has(kind AttrKind) bool { return s != nil && s.kinds[kind/64]>>(kind%64)&1 != 0 }

// Get returns the attribute of a kind.
func (s *AttrSet) Get(kind AttrKind) (Attr, bool) {
	if s.Has(kind) {
		for i := range s.attrs {
			if s.attrs[i].Kind == kind {
				return s.attrs[i], true
			}
		}
	}
	return Attr{}, false
}

// Lookup returns the value of a string attribute.
func (s *AttrSet) Lookup(key string) (string, bool) {
	attrs := s.All()
	for i := len(attrs) - 1; i >= 0 && attrs[i].Kind == AttrString; i-- {
		if attrs[i].Key == key {
			return attrs[i].Value, true
		}
	}
	return "", false
}

// With returns the set with attributes added or replaced.
func (s *AttrSet) With(c *Context, attrs ...Attr) *AttrSet {
	return c.AttrSet(slices.Concat(s.All(), attrs)...)
}

// Without returns the set less the attributes of some kinds.
func (s *AttrSet) Without(kinds ...AttrKind) *AttrSet {
	if !slices.ContainsFunc(kinds, s.Has) {
		return s
	}
	return s.Filter(func(a Attr) bool { return !slices.Contains(kinds, a.Kind) })
}

// Filter returns the set of the attributes that keep accepts.
func (s *AttrSet) Filter(keep func(Attr) bool) *AttrSet {
	if s == nil {
		return nil
	}
	return s.ctx.AttrSet(slices.DeleteFunc(slices.Clone(s.attrs), func(a Attr) bool { return !keep(a) })...)
}

// AttrList is the attributes of a function or a call: its own, the result's and
// each parameter's. It is interned and immutable, and nil is the empty list.
type AttrList struct {
	fn, ret *AttrSet
	params  []*AttrSet
}

// AttrList returns the list of the sets.
func (c *Context) AttrList(fn, ret *AttrSet, params ...*AttrSet) *AttrList {
	for len(params) > 0 && params[len(params)-1] == nil {
		params = params[:len(params)-1]
	}
	if fn == nil && ret == nil && len(params) == 0 {
		return nil
	}
	h := intern.Hash(0).Word(uint64(fn.ID())<<32 | uint64(ret.ID()))
	for _, set := range params {
		h = h.Word(uint64(set.ID()))
	}
	return c.attrLists.Intern(h,
		func(l *AttrList) bool { return l.fn == fn && l.ret == ret && slices.Equal(l.params, params) },
		func() *AttrList { return &AttrList{fn, ret, slices.Clone(params)} })
}

// Fn returns the function attributes.
func (l *AttrList) Fn() *AttrSet {
	if l == nil {
		return nil
	}
	return l.fn
}

// Ret returns the result's attributes.
func (l *AttrList) Ret() *AttrSet {
	if l == nil {
		return nil
	}
	return l.ret
}

// Param returns the attributes of parameter i.
func (l *AttrList) Param(i int) *AttrSet {
	if l == nil || i >= len(l.params) {
		return nil
	}
	return l.params[i]
}

// Params returns the parameters' sets, up to the last that is not empty. The slice is read-only.
func (l *AttrList) Params() []*AttrSet {
	if l == nil {
		return nil
	}
	return l.params
}

// WithFn returns the list with other function attributes.
func (l *AttrList) WithFn(c *Context, set *AttrSet) *AttrList {
	return c.AttrList(set, l.Ret(), l.Params()...)
}

// WithRet returns the list with other attributes for the result.
func (l *AttrList) WithRet(c *Context, set *AttrSet) *AttrList {
	return c.AttrList(l.Fn(), set, l.Params()...)
}

// WithParam returns the list with other attributes for parameter i.
func (l *AttrList) WithParam(c *Context, i int, set *AttrSet) *AttrList {
	params := make([]*AttrSet, max(i+1, len(l.Params())))
	copy(params, l.Params())
	params[i] = set
	return c.AttrList(l.Fn(), l.Ret(), params...)
}
