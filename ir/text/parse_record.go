package text

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

var recordKinds = keywordsOf(ir.RecordValue, ir.RecordKind(15))

// parseMetadataArg reads what follows the type metadata in a call. A local value stays unwrapped.
func (p *parser) parseMetadataArg() ir.Value {
	value := p.parseRecordOperand()
	if c, constant := value.(ir.Constant); constant {
		return p.ctx.MetadataOperand(p.module.MetadataValue(c))
	}
	return value
}

// parseRecordOperand reads a typed value, or else metadata.
func (p *parser) parseRecordOperand() ir.Value {
	if p.tok == tokMetaID || p.tok == tokMetaName || p.tok == '!' {
		return p.ctx.MetadataOperand(p.parseMetadata())
	}
	return p.parseTypedValue()
}

// parseLocation reads a value, metadata or a !DIArgList into p.operands.
func (p *parser) parseLocation() (isArgList bool) {
	if p.tok != tokMetaName || p.text != "DIArgList" {
		p.operands = append(p.operands[:0], p.parseRecordOperand())
		return false
	}
	p.next()
	p.expect('(')
	p.operands = p.operands[:0]
	for first := true; p.more(first, ')'); first = false {
		p.operands = append(p.operands, p.parseTypedValue())
	}
	return true
}

func (p *parser) parseCommaNode() *ir.Metadata {
	if p.tok == ',' && p.follows(" !") {
		if node := p.quickNode(p.pos + len(" !")); node != nil {
			return node
		}
		if p.emptyExpr != nil && p.follows(" !DIExpression()") {
			p.resume(p.pos + len(" !DIExpression()"))
			return p.emptyExpr
		}
	}
	p.expect(',')
	return p.parseNode()
}

// parseRecord reads a debug record, which then waits for its instruction.
func (p *parser) parseRecord() {
	kind, known := recordKinds.find(p.text)
	if !known {
		p.fail("unknown debug record '%s'", p.spelling())
	}
	p.next()
	p.expect('(')
	forwards := len(p.forwardValues)
	var record *ir.DebugRecord
	if kind == ir.RecordLabel {
		record = p.fn.NewDebugRecord(kind)
		record.Variable = p.parseNode()
	} else {
		isArgList := p.parseLocation()
		variable, expr := p.parseCommaNode(), p.parseCommaNode()
		var assignID, addressExpr *ir.Metadata
		if kind == ir.RecordAssign {
			assignID = p.parseCommaNode()
			p.expect(',')
			p.operands = append(p.operands, p.parseRecordOperand())
			addressExpr = p.parseCommaNode()
		}
		record = p.fn.NewDebugRecord(kind, p.operands...)
		record.IsArgList, record.Variable, record.Expr = isArgList, variable, expr
		record.AssignID, record.AddressExpr = assignID, addressExpr
	}
	record.Loc = p.parseCommaNode()
	p.expect(')')
	p.queueRecord(record, forwards)
}

func (p *parser) queueRecord(record *ir.DebugRecord, forwardsBefore int) {
	p.waiting, p.sawDebugInfo = append(p.waiting, record), true
	if len(p.forwardValues) > forwardsBefore {
		p.records = append(p.records, record)
	}
}

// parseDebugIntrinsic reads a call of llvm.dbg.* from the callee on, as a debug record.
func (p *parser) parseDebugIntrinsic() {
	call, forwards := upgrade.DebugCall{Callee: p.text}, len(p.forwardValues)
	p.sawDebugCall = true
	p.next()
	p.expect('(')
	for first := true; p.more(first, ')'); first = false {
		switch t := p.parseValueType(); {
		case t.Kind() != ir.TypeMetadata:
			call.Args = append(call.Args, p.parseValue(t))
		case first:
			call.IsArgList = p.parseLocation()
			call.Location = append(call.Location, p.operands...)
		default:
			call.Args = append(call.Args, p.parseRecordOperand())
		}
	}
	p.parseFnAttrs()
	for p.eat(',') {
		if kind, node := p.parseAttachment(); kind == "dbg" {
			call.Loc = node
		}
	}
	if record := call.Record(p.fn); record != nil {
		p.queueRecord(record, forwards)
	}
}
