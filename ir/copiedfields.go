package ir

import "slices"

// A CopiedField is a member of a struct, as the tbaa.struct metadata of its copy tells. Offset and Size are in bytes.
type CopiedField struct {
	Offset, Size uint64
	// Tag is its type-based alias tag.
	Tag *Metadata
}

// CopiedFields returns the fields of the struct that a call copies, or nil if they are not known. The rest is padding.
func (in *Instr) CopiedFields() (fields []CopiedField) {
	const largest = 1 << 32
	list := in.Metadata("tbaa.struct")
	if list == nil {
		return nil
	}
	for field := range slices.Chunk(list.Refs(), 3) {
		if len(field) < 3 || slices.Contains(field, nil) {
			return nil
		}
		offset, hasOffset := IntValue(field[0].Value())
		size, hasSize := IntValue(field[1].Value())
		if !hasOffset || !hasSize || size.IsZero() {
			return nil
		}
		fields = append(fields, CopiedField{offset.Limited(largest), size.Limited(largest), field[2]})
	}
	return fields
}

// IsBytes reports whether the field may be an array, a union or bit-fields. Those have the tag of
// characters, whose type lies just below the root.
func (f CopiedField) IsBytes() bool {
	parentOf := func(node *Metadata) *Metadata {
		if node == nil || len(node.Refs()) < 2 {
			return nil
		}
		return node.Refs()[1]
	}
	return parentOf(parentOf(parentOf(f.Tag))) == nil
}
