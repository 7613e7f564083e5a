package extract

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// moveDebugInfo gives the new function a subprogram, and moves the region's scopes, variables and
// locations into it.
func (x *extraction) moveDebugInfo() error {
	old := x.fn.Subprogram()
	if old == nil {
		return nil
	}
	mapper := cloning.NewMapper(x.fn.Module(), &x.values, cloning.MapOptions{
		Changes: cloning.WithinModule, IgnoreMissingLocals: true, ShareMetadata: cloning.SharedWithCopies(x.fn),
	})
	x.callee.SetMetadata("dbg", x.newSubprogram(old))
	x.values.SetMetadata(old, x.callee.Subprogram())
	for in := range x.callee.Instrs() {
		for record := range in.DebugRecords() {
			if record.Variable.NumField("arg") != 0 && record.Variable.Subprogram() == old {
				x.demoteParameter(mapper, record.Variable)
			}
		}
	}
	for in := range x.callee.Instrs() {
		mapper.RemapInstruction(in)
	}
	return mapper.Flush()
}

func (x *extraction) newSubprogram(old *ir.Metadata) *ir.Metadata {
	module := x.fn.Module()
	refs, nums := make([]*ir.Metadata, ir.DISubprogram.NumRefs()), make([]uint64, ir.DISubprogram.NumNums())
	at := func(field string) int { return ir.DISubprogram.FieldByName(field).Index }
	signature := make([]*ir.Metadata, ir.DISubroutineType.NumRefs())
	signature[ir.DISubroutineType.FieldByName("types").Index] = module.Tuple()

	refs[at("name")], refs[at("linkageName")] = module.MetadataString(x.name), module.MetadataString(x.name)
	refs[at("scope")], refs[at("file")], refs[at("unit")] = old.Field("file"), old.Field("file"), old.Field("unit")
	refs[at("type")] = module.Node(ir.DISubroutineType, signature, make([]uint64, ir.DISubroutineType.NumNums()))
	nums[at("line")], nums[at("scopeLine")] = old.NumField("line"), old.NumField("scopeLine")
	nums[at("keyInstructions")] = old.NumField("keyInstructions")
	for _, name := range [...]string{"DISPFlagDefinition", "DISPFlagLocalToUnit", "DISPFlagOptimized"} {
		flag, _ := ir.FieldSPFlags.Value(name)
		nums[at("spFlags")] |= flag
	}
	return module.DistinctNode(ir.DISubprogram, refs, nums)
}

// demoteParameter maps a parameter of the old function to a plain variable of the new one.
func (x *extraction) demoteParameter(mapper *cloning.Mapper, variable *ir.Metadata) {
	moved := mapper.Metadata(variable)
	nums := slices.Clone(moved.Nums())
	nums[ir.DILocalVariable.FieldByName("arg").Index] = 0
	x.values.SetMetadata(variable, x.fn.Module().Node(ir.DILocalVariable, moved.Refs(), nums))
}

// copyDeclarations takes along the records that name the moving slots from outside the region.
func (x *extraction) copyDeclarations(pos *ir.Instr) {
	for _, slot := range x.slots {
		for record := range slot.DebugUsers() {
			if record.Kind == ir.RecordDeclare && !x.has(record.Block()) {
				pos.AddDebugRecord(x.callee.CloneDebugRecord(record, x.inside))
				record.Erase()
			}
		}
	}
}

// callLocation returns the region's first location. A call in a function with debug information needs one.
func (x *extraction) callLocation() *ir.Metadata {
	if x.fn.Subprogram() == nil {
		return nil
	}
	for in := range x.instrs {
		if in.Loc().Line() != 0 {
			return in.Loc()
		}
	}
	return x.fn.Module().Location(0, 0, x.fn.Subprogram(), nil)
}
