// Package verify checks that IR is well formed, by the rules of LLVM 22.
//
// It covers the types of all instructions and constant expressions, terminators, phis, dominance,
// use lists, exception handling, calls and attributes, the signatures of target-independent
// intrinsics, globals, metadata attachments and debug info. It leaves out the rules of single
// targets, those that tie convergence tokens to cycles, and some for the operands of rare intrinsics.
//
// The cost is linear in the size of the IR, which is only read.
package verify

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
)

// Options tunes [Module]. The zero value is the default.
type Options struct {
	// Jobs is the number of goroutines to use; all cores unless positive. It does not change the result.
	Jobs int
}

// maxFaults is how many faults Module reports.
const maxFaults = 5

// Module checks a whole module. It returns nil, or else the first fault of each broken global, five
// at most and in the module's order, joined by [errors.Join]. Each is an *[Error].
func Module(m *ir.Module, opts Options) error {
	globals := slices.Collect(m.Globals())
	faults := findFaults(m, globals, opts.Jobs)
	if len(faults) > 0 && parallel.Workers(opts.Jobs) > 1 {
		// Broken metadata is blamed on whichever global reaches it first.
		faults = findFaults(m, globals, 1)
	}
	return errors.Join(faults...)
}

// Function checks one function, at a cost that does not depend on the rest of the module, and
// returns its first fault as an *[Error]. It reads no other function's body, so other goroutines may
// change those meanwhile. Of metadata it checks only what ties the function to it, and it allows
// references to globals that are not in the module's list yet.
func Function(f *ir.Function) error {
	v := &verifier{module: f.Module()}
	return v.attempt(func() { v.global(f) })
}

func findFaults(m *ir.Module, globals []ir.Global, jobs int) (faults []error) {
	whole := &moduleState{visitors: make([]atomic.Int32, m.MetadataIDLimit()), units: map[*ir.Metadata]bool{}}
	for _, unit := range m.NamedNodes("llvm.dbg.cu") {
		whole.units[unit] = true
	}
	verifiers := make([]*verifier, parallel.Workers(jobs))
	found := make([]error, 1+len(globals)) // the module's own comes first
	var count atomic.Int32
	parallel.Chunks(jobs, len(found), 4, func(worker, start, end int) {
		if verifiers[worker] == nil {
			verifiers[worker] = &verifier{module: m, whole: whole}
		}
		v := verifiers[worker]
		for i := start; i < end && count.Load() < maxFaults; i++ {
			v.visitor = int32(i + 1)
			found[i] = v.attempt(func() {
				if i == 0 {
					v.moduleLevel(globals)
				} else {
					v.global(globals[i-1])
				}
			})
			if found[i] != nil {
				count.Add(1)
			}
		}
	})
	return slices.DeleteFunc(found, func(fault error) bool { return fault == nil })
}

// moduleState is what the workers share when they check a whole module.
type moduleState struct {
	visitors []atomic.Int32 // by metadata ID: who came to the node first
	units    map[*ir.Metadata]bool
}

// verifier checks one global at a time. Each goroutine has its own.
type verifier struct {
	module  *ir.Module
	whole   *moduleState // nil when only one function is checked
	visitor int32
	at      Error // the place being checked

	// What has been found in order.
	typeFacts      []typeFacts
	goodConsts     map[*ir.Const]bool
	goodSets       [256]goodSet          // a cache
	goodTags       [256]*ir.Metadata     // likewise, of !tbaa
	goodTypes      map[*ir.Metadata]bool // of !tbaa
	goodLists      map[*ir.Metadata]bool // of alias scopes
	goodIntrinsics map[*ir.Function]bool
	aliases        map[*ir.Alias]progress
	scopes         chainMemo
	callSites      chainMemo

	pending []*ir.Metadata
	body
}

type progress uint8

const (
	unvisited progress = iota
	inProgress
	done
)

func remember[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
