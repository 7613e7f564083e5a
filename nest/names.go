package nest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Where returns " at FILE:LINE:COLUMN" for an instruction with a source position, and else "".
func Where(in *ir.Instr) string {
	if in == nil || in.Loc() == nil || in.Loc().Line() == 0 {
		return ""
	}
	return " at " + passmgr.At(in).Position().String()
}

// NameOf returns what a person calls a value: a number, its variable in the source, or its name in the IR.
func NameOf(v ir.Value) string {
	switch v := v.(type) {
	case ir.Global:
		return v.Name()
	case *ir.Const:
		if x, ok := v.Float(); ok {
			return strconv.FormatFloat(x, 'g', -1, min(max(v.Type().Width(), 32), 64))
		}
		if n, ok := ir.IntValue(v); ok {
			return string(n.Append(nil, !v.Type().IsBool()))
		}
		return "constant"
	case ir.Local:
		if name := SourceName(v); name != "" {
			return name
		}
		if name, _, _ := strings.Cut(v.Name(), "."); name != "" {
			return name
		}
		if param, ok := v.(*ir.Param); ok {
			return "arg" + strconv.Itoa(param.Index())
		}
	}
	return "t"
}

// SourceName returns the variable that debug information ties to a value, or "". Of several it takes the
// one declared outside inlined code, and then the first in the source.
func SourceName(v ir.Local) string {
	var best *ir.DebugRecord
	rank := func(r *ir.DebugRecord) []uint64 {
		inlined := uint64(0)
		for at := r.Loc.InlinedAt(); at != nil; at = at.InlinedAt() {
			inlined++
		}
		return []uint64{inlined, r.Variable.NumField("line"), r.Variable.NumField("arg")}
	}
	for r := range v.DebugUsers() {
		isNamed := r.Kind != ir.RecordLabel && !r.IsArgList && r.Variable.Field("name") != nil
		if isNamed && (best == nil || slices.Compare(rank(r), rank(best)) < 0) {
			best = r
		}
	}
	if best == nil {
		return ""
	}
	return best.Variable.Field("name").Text()
}
