package upgrade

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// renamedIntrinsics maps the start of an old name to the start of the new one. The first match counts.
var renamedIntrinsics = [][2]string{
	{"llvm.experimental.vector.reduce.v2.", "llvm.vector.reduce."},
	{"llvm.experimental.vector.reduce.", "llvm.vector.reduce."},
	{"llvm.experimental.vector.partial.reduce.add", "llvm.vector.partial.reduce.add"},
	{"llvm.experimental.vector.extract", "llvm.vector.extract"},
	{"llvm.experimental.vector.insert", "llvm.vector.insert"},
	{"llvm.experimental.vector.reverse", "llvm.vector.reverse"},
	{"llvm.experimental.vector.splice", "llvm.vector.splice"},
	{"llvm.experimental.vector.interleave2", "llvm.vector.interleave2"},
	{"llvm.experimental.vector.deinterleave2", "llvm.vector.deinterleave2"},
	{"llvm.experimental.stepvector", "llvm.stepvector"},
	{"llvm.flt.rounds", "llvm.get.rounding"},
	{"llvm.invariant.group.barrier", "llvm.launder.invariant.group"},
	{"llvm.aarch64.thread.pointer", "llvm.thread.pointer"},
	{"llvm.arm.thread.pointer", "llvm.thread.pointer"},
	{"llvm.x86.seh.recoverfp", "llvm.eh.recoverfp"},
}

func currentName(name string) string {
	if !strings.HasPrefix(name, "llvm.experimental.vector.extract.last.active") {
		for _, pair := range renamedIntrinsics {
			if rest, ok := strings.CutPrefix(name, pair[0]); ok {
				return pair[1] + rest
			}
		}
	}
	return name
}

// targetPrefixes start the names of target-specific intrinsics, whose signatures are not known here.
var targetPrefixes = []string{
	"llvm.aarch64.", "llvm.amdgcn.", "llvm.arm.", "llvm.bpf.", "llvm.dx.", "llvm.hexagon.", "llvm.loongarch.", "llvm.mips.",
	"llvm.nvvm.", "llvm.ppc.", "llvm.r600.", "llvm.riscv.", "llvm.s390.", "llvm.spv.", "llvm.ve.", "llvm.wasm.",
	"llvm.x86.", "llvm.xcore.",
}

// IsTargetIntrinsic reports whether a name lies among those of one target's intrinsics.
func IsTargetIntrinsic(name string) bool {
	return slices.ContainsFunc(targetPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// DeclareIntrinsic adds an intrinsic that is called without a declaration to its module, unless there is
// no such intrinsic. Its name may lack the type suffixes.
func DeclareIntrinsic(f *ir.Function) bool {
	m := f.Module()
	if name, _, ok := ir.MatchIntrinsic(f.Name(), f.Signature()); ok {
		f.SetName(name) // if that is taken, the suffix which Add gives makes Module merge the two
	} else if _, _, ok := ir.MatchIntrinsic(currentName(f.Name()), f.Signature()); !ok &&
		callRuleFor(f) == nil && !IsTargetIntrinsic(f.Name()) {
		return false
	}
	m.Add(f)
	return true
}

// intrinsicUpgrade replaces the outdated intrinsics of one module.
type intrinsicUpgrade struct {
	Options
	module   *ir.Module
	renamed  map[ir.Value]*ir.Function
	rewrites map[ir.Value]callRewrite
	calls    map[*ir.Function][]*ir.Instr // see callsOf
}

// A callRewrite puts what replaces a call ahead of it, and returns that; nil if nothing does.
type callRewrite func(call *ir.Instr) *ir.Instr

func upgradeIntrinsics(m *ir.Module, opts Options) {
	u := intrinsicUpgrade{Options: opts, module: m, renamed: map[ir.Value]*ir.Function{}, rewrites: map[ir.Value]callRewrite{}}
	var intrinsics, definitions []*ir.Function
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			definitions = append(definitions, f)
		} else if f.Intrinsic() != "" {
			intrinsics = append(intrinsics, f)
		}
	}
	for _, f := range intrinsics {
		u.upgradeDeclaration(f)
	}
	if len(u.renamed)+len(u.rewrites) == 0 {
		return
	}
	kept := make([][]*ir.Function, len(definitions))
	parallel.For(opts.Jobs, len(definitions), func(_, i int) { kept[i] = u.upgradeCalls(definitions[i]) })
	for _, f := range slices.Concat(kept...) {
		if !f.InModule() {
			m.Add(f)
		}
	}
}

func (u *intrinsicUpgrade) upgradeDeclaration(f *ir.Function) {
	if rule := callRuleFor(f); rule != nil {
		if rewrite := rule(u, f); rewrite != nil {
			u.module.Remove(f)
			u.rewrites[f] = rewrite
		} else if !f.InModule() {
			u.module.Add(f)
		}
		return
	}
	name, attrs, ok := ir.MatchIntrinsic(currentName(f.Name()), f.Signature())
	switch {
	case !ok:
	case name == f.Name():
		f.Attrs = attrs
	default:
		current := u.declare(f, name, f.Signature())
		current.CallConv, u.renamed[f] = f.CallConv, current
	}
}

// declare returns the current intrinsic with a signature, which takes the place of old; nil if there is none.
func (u *intrinsicUpgrade) declare(old *ir.Function, name string, signature *ir.Type) *ir.Function {
	name, attrs, ok := ir.MatchIntrinsic(name, signature)
	if !ok {
		return nil
	}
	u.module.Remove(old)
	if existing := u.module.Lookup(name); existing != nil {
		if f, ok := existing.(*ir.Function); ok && f.Signature() == signature {
			return f
		}
		existing.SetName(name + ".renamed") // it has the wrong suffixes too, and its turn will come
	}
	f := u.module.AddFunction(name, signature)
	f.Attrs = attrs
	u.replaced(old, f)
	return f
}

func (o *Options) replaced(old, with ir.Value) {
	if o.Replaced != nil {
		o.Replaced(old, with)
	}
}

// upgradeCalls returns the removed intrinsics that f uses in a way that cannot be upgraded. They go back
// into the module, for the verifier to judge.
func (u *intrinsicUpgrade) upgradeCalls(f *ir.Function) (kept []*ir.Function) {
	for in := range f.Instrs() {
		if callee := in.CalledFunc(); in.Op() == ir.OpCall && callee != nil && u.rewrites[callee] != nil {
			if current := u.rewrites[callee](in); current != nil {
				u.replaced(in, current)
				current.TakeDebugRecords(in)
				in.ReplaceAllUses(current.Named(in.Name()))
			}
			if in.HasUses() {
				in.ReplaceAllUses(ir.Poison(in.Type()))
			}
			in.Erase()
			continue
		}
		for i, operand := range in.Operands() {
			if old, ok := operand.(*ir.Function); !ok || old.InModule() {
				continue
			} else if current := u.renamed[old]; current != nil {
				in.SetOperand(i, current)
			} else {
				kept = append(kept, old)
			}
		}
	}
	return kept
}
