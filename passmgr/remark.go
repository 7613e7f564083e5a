package passmgr

import (
	"fmt"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// RemarkKind tells what a remark reports.
type RemarkKind uint8

// The kinds of remark, with the flag of opt that shows each.
const (
	RemarkPassed   RemarkKind = iota // -pass-remarks
	RemarkMissed                     // -pass-remarks-missed
	RemarkAnalysis                   // -pass-remarks-analysis
	RemarkWarning                    // always shown
)

// String returns the kind's tag in LLVM's remark files.
func (k RemarkKind) String() string {
	return [...]string{"Passed", "Missed", "Analysis", "Failure"}[k]
}

// Remark explains one decision of a pass.
type Remark struct {
	Kind     RemarkKind
	Pass     string
	Name     string // identifies the kind of decision, as in "FullyUnrolled"
	Function string
	Position Position
	Args     []RemarkArg
	// Site tells which remarks are about the same code. Its parts may since have been erased, or be in
	// the hands of another worker: compare them, but do not follow them.
	Site Site
	// Details is what [Context.Describe] was given, or nil.
	Details fmt.Stringer
}

// RemarkArg is a piece of a remark's message. Plain text has the key "String".
type RemarkArg struct{ Key, Value string }

// Message returns the remark's text.
func (r Remark) Message() string {
	var b strings.Builder
	for _, arg := range r.Args {
		b.WriteString(arg.Value)
	}
	return b.String()
}

// Position is a place in the program's source. It is zero without debug information.
type Position struct {
	File         string
	Line, Column int
}

// String returns FILE:LINE:COLUMN.
func (p Position) String() string {
	if p.File == "" {
		p.File = "<unknown>"
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Site is the place that a remark is about. It stays valid when the instruction it came from is erased.
type Site struct {
	Function *ir.Function
	// Loc is a DILocation. If it is nil, the function's own position is used.
	Loc *ir.Metadata
	// Block is the instruction's block, or the loop's header. It is nil for a function, and Instr for a loop too.
	Block *ir.Block
	Instr *ir.Instr
}

// At returns the site of an instruction.
func At(in *ir.Instr) Site { return Site{in.Func(), in.Loc(), in.Block(), in} }

// In returns the site of a function as a whole.
func In(f *ir.Function) Site { return Site{Function: f} }

// Position returns the site's place in the source.
func (s Site) Position() Position {
	loc := s.Loc
	if loc == nil && s.Function != nil {
		loc = s.Function.Subprogram()
	}
	if loc == nil {
		return Position{}
	}
	return Position{loc.Filename(), loc.Line(), loc.Column()}
}

// Passed reports a transformation that the pass made. Each {Key} in the message takes the next
// argument, and becomes a field of the remark in -pass-remarks-output; write {{ for a brace.
// Functions, blocks and other named values print as their name, integers as numbers, and other values as <unnamed i32>.
//
//	c.Passed(site, "FullyUnrolled", "completely unrolled loop with {UnrollCount} iterations", n)
//
// Nothing is formatted unless the remark is wanted. A nil context ignores all remarks.
func (c *Context) Passed(at Site, name, message string, args ...any) {
	c.remark(RemarkPassed, at, name, message, args)
}

// Missed reports a transformation that the pass did not make, and why. See [Context.Passed].
func (c *Context) Missed(at Site, name, message string, args ...any) {
	c.remark(RemarkMissed, at, name, message, args)
}

// Note reports a fact that the pass found, as an analysis remark. See [Context.Passed].
func (c *Context) Note(at Site, name, message string, args ...any) {
	c.remark(RemarkAnalysis, at, name, message, args)
}

// Warn reports a request, such as a pragma, that the pass could not honour. See [Context.Passed].
func (c *Context) Warn(at Site, name, message string, args ...any) {
	c.remark(RemarkWarning, at, name, message, args)
}

// Describe reports facts as an analysis remark whose text is that of details. They stay with the remark,
// for a reader that knows their type, as opt's -report knows a summary.Nest.
func (c *Context) Describe(at Site, name string, details fmt.Stringer) {
	if c.Wants(RemarkAnalysis) {
		c.send(Remark{Kind: RemarkAnalysis, Name: name, Site: at, Args: []RemarkArg{{"String", details.String()}}, Details: details})
	}
}

// Wants reports whether remarks of a kind are wanted from this pass. Ask it when the arguments
// of a remark are costly to compute.
func (c *Context) Wants(kind RemarkKind) bool {
	return c != nil && c.run.Remark != nil && (c.run.WantRemark == nil || c.run.WantRemark(kind, c.pass.def.remarkName))
}

func (c *Context) remark(kind RemarkKind, at Site, name, message string, args []any) {
	if c.Wants(kind) {
		c.send(Remark{Kind: kind, Name: name, Site: at, Args: fillIn(message, args)})
	}
}

// send fills in where a remark comes from, and passes it on.
func (c *Context) send(r Remark) {
	if r.Site.Function == nil {
		r.Site.Function = c.function
	}
	if r.Site.Function != nil {
		r.Function = r.Site.Function.Name()
	}
	r.Pass, r.Position = c.pass.def.remarkName, r.Site.Position()
	report := c.run.Remark
	c.out.call(func() { report(r) })
}

// fillIn splits a message at its {Key} fields. A field without an argument stays as it is
// written, and an argument without a field is appended, so that a slip is seen.
func fillIn(message string, args []any) []RemarkArg {
	var parts []RemarkArg
	text := func(s string) {
		if last := len(parts) - 1; last >= 0 && parts[last].Key == "String" {
			parts[last].Value += s
		} else if s != "" {
			parts = append(parts, RemarkArg{"String", s})
		}
	}
	for {
		before, after, found := strings.Cut(message, "{")
		text(before)
		if !found {
			break
		}
		key, rest, closed := strings.Cut(after, "}")
		if !closed || key == "" || len(args) == 0 || strings.Contains(key, "{") {
			text("{")
			message = strings.TrimPrefix(after, "{")
			continue
		}
		parts = append(parts, RemarkArg{key, argText(args[0])})
		message, args = rest, args[1:]
	}
	for _, extra := range args {
		text(" " + argText(extra))
	}
	return parts
}

func argText(arg any) string {
	if named, ok := arg.(interface{ Name() string }); ok && named.Name() != "" {
		return named.Name()
	}
	if v, ok := arg.(ir.Value); ok {
		if n, ok := ir.IntValue(v); ok {
			return string(n.Append(nil, n.Width() > 1))
		}
		return "<unnamed " + v.Type().String() + ">"
	}
	return fmt.Sprint(arg)
}
