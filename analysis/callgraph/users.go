package callgraph

import (
	"slices"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// UsersAnalysis is the users of each global.
var UsersAnalysis = &passmgr.ModuleAnalysis[*Users]{
	Name: "global-users",
	Doc:  "the instructions and globals that use each global",
	Run:  func(c *passmgr.Context, m *ir.Module) *Users { return NewUsers(m, c.Jobs()) },
}

// Users lists the places where each global of a module is mentioned. Debug records do not count,
// nor does metadata, but for a global's !associated and !implicit.ref, which the linker acts on.
type Users struct{ of map[ir.Global][]User }

// User is one mention of a global, on its own or within a constant.
type User struct {
	// Global is the one whose body, initialiser, target or personality holds the mention.
	Global ir.Global
	// Instr is nil outside a function's body. Operand is then 0.
	Instr   *ir.Instr
	Operand int
}

// IsCall reports whether the mention is the callee of a direct call with a matching signature.
func (u User) IsCall() bool {
	return u.Instr != nil && u.Operand == u.Instr.NumOperands()-1 && u.Instr.CalledFunc() != nil
}

// NewUsers scans a module on up to jobs goroutines; on all cores unless jobs is positive.
func NewUsers(m *ir.Module, jobs int) *Users {
	type mention struct {
		of ir.Global
		by User
	}
	globals := slices.Collect(m.Globals())
	mentions := make([][]mention, len(globals))
	parallel.For(jobs, len(globals), func(_, i int) {
		user := User{Global: globals[i]}
		note := func(g ir.Global) { mentions[i] = grow.Append(mentions[i], mention{g, user}) }
		f, ok := globals[i].(*ir.Function)
		if !ok {
			References(globals[i], note)
			return
		}
		headerReferences(f, note)
		for in := range f.Instrs() {
			for operand, v := range in.Operands() {
				user.Instr, user.Operand = in, operand
				globalsIn(v, note)
			}
		}
	})
	u := &Users{of: make(map[ir.Global][]User, len(globals))}
	for _, list := range mentions {
		for _, m := range list {
			u.of[m.of] = grow.Append(u.of[m.of], m.by)
		}
	}
	return u
}

// Of returns the users of g in the module's order. The slice is read-only.
func (u *Users) Of(g ir.Global) []User { return u.of[g] }

// References calls visit for each mention of a global in the definition of g.
func References(g ir.Global, visit func(ir.Global)) {
	switch g := g.(type) {
	case *ir.Variable:
		globalsIn(g.Init, visit)
		attachedReferences(g, visit)
	case *ir.Alias:
		globalsIn(g.Aliasee, visit)
	case *ir.IFunc:
		globalsIn(g.Resolver, visit)
	case *ir.Function:
		headerReferences(g, visit)
		for in := range g.Instrs() {
			InstrReferences(in, visit)
		}
	}
}

// InstrReferences calls visit for each mention of a global among the operands of an instruction.
func InstrReferences(in *ir.Instr, visit func(ir.Global)) {
	for i := range in.NumOperands() {
		globalsIn(in.Operand(i), visit)
	}
}

func headerReferences(f *ir.Function, visit func(ir.Global)) {
	globalsIn(f.Personality, visit)
	globalsIn(f.Prefix, visit)
	globalsIn(f.Prologue, visit)
	attachedReferences(f, visit)
}

func attachedReferences(g ir.Global, visit func(ir.Global)) {
	for _, kind := range [...]string{"associated", "implicit.ref"} {
		if g.Metadata(kind) != nil {
			for _, node := range attachmentsOf(g, kind) {
				globalsIn(node.Ref(0).Value(), visit)
			}
		}
	}
}

func attachmentsOf(g ir.Global, wanted string) (nodes []*ir.Metadata) {
	for kind, node := range g.Attachments() {
		if kind == wanted {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func globalsIn(v ir.Value, visit func(ir.Global)) {
	switch v := v.(type) {
	case *ir.Const:
		if v.MentionsGlobal() {
			for _, operand := range v.Operands() {
				globalsIn(operand, visit)
			}
		}
	case *ir.Function:
		visit(v)
	case *ir.Variable:
		visit(v)
	case *ir.Alias:
		visit(v)
	case *ir.IFunc:
		visit(v)
	}
}
