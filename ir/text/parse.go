package text

import (
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// ParseOptions configures [Parse]. The zero value is ready to use.
type ParseOptions struct {
	// Context receives the module's types and constants. If it is nil, a new one is made.
	Context *ir.Context
	// Jobs is the number of goroutines; all cores unless it is positive.
	Jobs int
	// Triple and DataLayout, unless empty, replace what the file says.
	Triple, DataLayout string
	// Warn, unless nil, is told when debug information of an unknown version is dropped, as LLVM does.
	Warn func(message string)
}

// Parse reads a module. name becomes its ModuleID and appears in errors, which are of type *[Error].
// The module is not verified. Its names and strings point into src, which must not change afterwards.
func Parse(name string, src []byte, opts ParseOptions) (*ir.Module, error) {
	r, err := read(name, src, opts, nil)
	if err != nil {
		return nil, err
	}
	return r.module, nil
}

// read parses a file on the guess that it is laid out in lines, and again more carefully if need be.
// It records positions in places unless that is nil.
func read(name string, src []byte, opts ParseOptions, places map[ir.Value]int) (*reader, error) {
	if opts.Context == nil {
		opts.Context = ir.NewContext()
	}
	in := input{name: name, source: decode(src), options: opts, places: places, structs: map[int]*ir.Type{}}
	if places != nil {
		in.serial = true
	}
	r := in.attempt(scanLines(in.source, opts.Jobs))
	if r.fault != nil && !r.wantsSerial {
		r = in.attempt(scanTokens(in.source))
	}
	if r.wantsSerial {
		in.serial = true
		r = in.attempt(scanTokens(in.source))
	}
	if r.fault != nil {
		return nil, newError(name, in.source, r.fault.pos, r.fault.message)
	}
	upgrades := upgrade.Options{Jobs: len(r.workers), NoDebugInfo: true, Replaced: r.movePlace, Warn: opts.Warn}
	for i := range r.workers {
		upgrades.NoDebugInfo = upgrades.NoDebugInfo && !r.workers[i].sawDebugInfo
		upgrades.DebugCalls = upgrades.DebugCalls || r.workers[i].sawDebugCall
	}
	upgrade.Module(r.module, upgrades)
	return r, nil
}

// decode returns the file's text. Without a byte order mark that is src itself, not a copy.
func decode(src []byte) string {
	if len(src) > 0 && src[0] >= utf8.RuneSelf { // as every mark does, and no token
		src, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), src) // bad UTF-16 is replaced, not refused
	}
	return unsafe.String(unsafe.SliceData(src), len(src))
}
