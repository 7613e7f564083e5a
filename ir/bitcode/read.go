package bitcode

import (
	"bytes"
	"encoding/binary"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// ReadOptions configures [Read]. The zero value is ready to use.
type ReadOptions struct {
	// Context receives the module's types and constants. If it is nil, a new one is made.
	Context *ir.Context
	// Jobs is the number of goroutines; all cores unless it is positive.
	Jobs int
	// Triple and DataLayout, unless empty, replace what the file says.
	Triple, DataLayout string
	// Warn, unless nil, is told when debug information of an unknown version is dropped, as LLVM does.
	Warn func(message string)
}

// HasMagic reports whether data starts as bitcode does, with or without the wrapper header.
func HasMagic(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// Read reads a module. name becomes its ModuleID and appears in errors, which are of type *[Error].
// The module is not verified. Its names and strings point into data, which must not change afterwards.
func Read(name string, data []byte, opts ReadOptions) (*ir.Module, error) {
	if opts.Context == nil {
		opts.Context = ir.NewContext()
	}
	r := &reader{options: opts, module: ir.NewModule(opts.Context, name), ctx: opts.Context}
	r.workers = make([]decoder, parallel.Workers(opts.Jobs))
	for i := range r.workers {
		r.workers[i].reader, r.workers[i].draft = r, r.module.NewMetadataDraft()
	}
	d := &r.workers[0]
	if fault := attempt(func() { d.readModule(d.findModule(d.unwrap(data))) }); fault != nil {
		return nil, &Error{File: name, Offset: r.start + int(fault.Pos/8), Producer: r.producer, Message: fault.Message}
	}
	upgrades := upgrade.Options{Jobs: opts.Jobs, NoDebugInfo: true, Warn: opts.Warn}
	for i := range r.workers {
		upgrades.NoDebugInfo = upgrades.NoDebugInfo && !r.workers[i].sawDebugInfo
		upgrades.DebugCalls = upgrades.DebugCalls || r.workers[i].sawDebugCall
	}
	upgrade.Module(r.module, upgrades)
	return r.module, nil
}

// unwrap returns the bitcode within a file.
func (d *decoder) unwrap(data []byte) []byte {
	if bytes.HasPrefix(data, []byte(wrapperMagic)) {
		if len(data) < wrapperSize {
			d.fail("the file is cut short in its wrapper header")
		}
		start, size := uint64(binary.LittleEndian.Uint32(data[8:])), uint64(binary.LittleEndian.Uint32(data[12:]))
		if start > uint64(len(data)) {
			d.fail("the wrapper header points beyond the end of the file")
		}
		d.start, data = int(start), data[start:min(start+size, uint64(len(data)))]
	}
	if !bytes.HasPrefix(data, []byte(magic)) {
		d.fail("the magic number is missing")
	}
	return data
}

// findModule reads the outermost blocks, and returns the module's.
func (d *decoder) findModule(data []byte) (module bitstream.Block) {
	d.stream = bitstream.NewStream(data)
	top, hasNames := d.stream.Top(len(magic)), false
	for {
		kind := top.Skim()
		isComplete := hasNames && module.ID == blockModule
		switch d.pos = top.Start; {
		case kind == bitstream.SubBlock:
		case isComplete: // archivers pad a file
			return module
		case d.pos/8+minBlockSize > uint64(len(data)):
			d.fail("the file is cut short")
		default:
			raise(top.Fault())
			d.fail("expected a block")
		}
		switch top.Sub.ID {
		case blockIdentification:
			d.eachRecord(top.Sub, d.readIdentification)
		case blockModule:
			if module.ID == blockModule {
				d.fail("the file holds more than one module; take it apart with llvm-modextract")
			}
			module = top.Sub
		case blockStringTable:
			hasNames = true
			d.eachRecord(top.Sub, func() { d.names = borrow(d.blob) })
		}
	}
}

func (d *decoder) readIdentification() {
	switch d.code {
	case identProducer:
		d.producer = d.text(d.rest())
	case identEpoch:
		if epoch := d.next(); epoch != 0 {
			d.unknown("epoch", epoch)
		}
	}
}
