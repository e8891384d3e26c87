// Package pdfium runs PDFium as WebAssembly, where a hostile file can reach
// neither files nor the network, and calls its C functions by name.
//
// go-pdfium supplies the module and its imports. Its own wrappers allocate and
// keep a UUID for each handle, which is too slow for every glyph of a book.
package pdfium

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/tetratelabs/wazero/api"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// An Instance is PDFium with one document open. It is not safe for concurrent use.
//
// Integers, booleans and pointers are all ints. Once a call has crashed, every
// call returns zero, and [Instance.Err] says why.
type Instance struct {
	// Document is the FPDF_DOCUMENT.
	Document int

	owner     io.Closer
	export    reflect.Value
	memory    api.Memory
	functions map[string]api.Function
	stack     [12]uint64
	// scratch is the address of scratchSize bytes, in which functions leave their results.
	scratch int
	source  *source
	err     error
}

const scratchSize = 1024

// Open opens a file in a new instance, which reads it on demand. Unless it is
// withImages, large images have noise for their pixels. The caller must close the instance.
func Open(file io.ReaderAt, size int64, withImages bool) (*Instance, error) {
	owner, err := unused()
	if err != nil {
		return nil, err
	}
	// The module is exported, but its type is internal to go-pdfium.
	module := reflect.ValueOf(owner.GetImplementation()).Elem().FieldByName("Module")
	c := &Instance{
		owner:     owner,
		export:    module.MethodByName("ExportedFunction"),
		memory:    module.MethodByName("Memory").Call(nil)[0].Interface().(api.Memory),
		functions: map[string]api.Function{},
		source:    &source{ReaderAt: file, withImages: withImages},
	}
	if err := c.load(owner.GetImplementation().(fileAccessor), size); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// A fileAccessor is the part of go-pdfium that makes an FPDF_FILEACCESS.
type fileAccessor interface {
	CreateFileAccessReader(size int64, file io.ReadSeeker) (address *uint64, id *uint32, err error)
}

func (c *Instance) load(accessor fileAccessor, size int64) error {
	const needsPassword, unknownEncryption = 4, 5
	access, _, err := accessor.CreateFileAccessReader(size, io.NewSectionReader(c.source, 0, size))
	if err != nil {
		return cannotStart(err)
	}
	c.scratch = c.Call("malloc", scratchSize)
	c.Document = c.Call("FPDF_LoadCustomDocument", int(api.DecodeI32(*access)), 0)
	switch cause := c.Call("FPDF_GetLastError"); {
	case c.Err() != nil:
		return c.Err()
	case c.Document != 0 && c.Call("FPDF_GetPageCount", c.Document) > 0:
		return nil
	case cause == needsPassword:
		return errors.New("it is protected by a password")
	case cause == unknownEncryption:
		return errors.New("it is encrypted for a certificate or a rights-management system")
	}
	return errors.New("it is damaged: its pages cannot be found")
}

// Close frees all that the instance has made.
func (c *Instance) Close() { _ = c.owner.Close() } // it is gone whatever this says

// Err returns why the results of calls can no longer be trusted, or nil.
func (c *Instance) Err() error {
	if c.source.err != nil {
		return c.source.err
	}
	return c.err
}

// BytesRead returns how much of the file PDFium has read. It keeps most of that in memory.
func (c *Instance) BytesRead() int { return c.source.asked }

// Call calls a function, and returns its result.
func (c *Instance) Call(name string, args ...int) int {
	return c.call(name, args)
}

// call takes the arguments in two lists, which spares its callers from joining them.
func (c *Instance) call(name string, args []int, more ...int) int {
	if c.err != nil {
		return 0
	}
	function := c.functions[name]
	if function == nil {
		function = c.export.Call([]reflect.Value{reflect.ValueOf(strings.Clone(name))})[0].Interface().(api.Function)
		c.functions[name] = function
	}
	for i, arg := range args {
		c.stack[i] = encode(arg)
	}
	for i, arg := range more {
		c.stack[len(args)+i] = encode(arg)
	}
	if err := function.CallWithStack(context.Background(), c.stack[:]); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // a stack trace follows
		c.err = fmt.Errorf("it is damaged, or needs more than %d MiB to read (%s)", maxMemory>>20, cause)
		if c.memory.Size() > maxMemory/2 {
			c.err = fault.Limit.Assume(c.err)
		}
		return 0
	}
	return int(api.DecodeI32(c.stack[0]))
}

func encode(n int) uint64 { return uint64(uint32(n)) } //nolint:gosec // the module's integers have 32 bits

// Float returns a float as an argument.
func Float(f float32) int { return int(api.DecodeI32(api.EncodeF32(f))) }

// Results are the numbers that a function wrote. They are zero if it failed.
type Results [8]uint32

// Int returns the result at an index as an integer.
func (r Results) Int(at int) int { return int(api.DecodeI32(uint64(r[at]))) }

// Float returns the result at an index as a float.
func (r Results) Float(at int) float32 { return math.Float32frombits(r[at]) }

// Struct calls a function whose last parameter points to a struct of numbers, which it fills.
func (c *Instance) Struct(name string, args ...int) Results { return c.Numbers(name, 1, args...) }

// Numbers calls a function whose last count parameters, at most six, each point to a number, which it sets.
func (c *Instance) Numbers(name string, count int, args ...int) Results {
	at := c.scratch
	pointers := [...]int{at, at + 4, at + 8, at + 12, at + 16, at + 20}
	if c.call(name, args, pointers[:count]...) == 0 {
		return Results{}
	}
	return c.Results()
}

// Results returns the numbers at [Instance.Scratch].
func (c *Instance) Results() (results Results) {
	written := c.Memory(c.scratch, 4*len(results))
	for i := range results {
		results[i] = binary.LittleEndian.Uint32(written[4*i:])
	}
	return results
}

// Scratch returns the address of room for a struct, which any method but Call may overwrite.
func (c *Instance) Scratch() int { return c.scratch }

// Memory returns a view of the module's memory, which holds until the next call.
func (c *Instance) Memory(address, size int) []byte {
	view, _ := c.memory.Read(api.DecodeU32(encode(address)), api.DecodeU32(encode(size))) // nil if it is out of range
	return view
}

// CString copies text into the module, for as long as the instance lives.
func (c *Instance) CString(text string) int {
	address := c.Call("calloc", len(text)+1, 1)
	if address != 0 {
		copy(c.Memory(address, len(text)), text)
	}
	return address
}

// Bytes calls a function whose last parameters are a buffer and its size, and
// which returns the size that it needs. The bytes come without their final zero.
func (c *Instance) Bytes(name string, args ...int) string {
	return strings.TrimSuffix(string(c.buffer(name, args)), "\x00")
}

// Text is [Instance.Bytes] for a function that writes UTF-16.
func (c *Instance) Text(name string, args ...int) string { return decode(c.buffer(name, args)) }

// ShortText is [Instance.Text] for a function that gives the size through one more parameter. A long text comes back empty.
func (c *Instance) ShortText(name string, args ...int) string {
	const sizeBytes = 4
	if c.call(name, args, c.scratch+sizeBytes, scratchSize-sizeBytes, c.scratch) == 0 {
		return ""
	}
	size := int(binary.LittleEndian.Uint32(c.Memory(c.scratch, sizeBytes)))
	if size > scratchSize-sizeBytes {
		return ""
	}
	return decode(c.Memory(c.scratch+sizeBytes, size))
}

func (c *Instance) buffer(name string, args []int) []byte {
	size := c.call(name, args, c.scratch, scratchSize)
	if size <= scratchSize {
		return c.Memory(c.scratch, max(size, 0))
	}
	address := c.Call("malloc", size)
	if address == 0 {
		return nil
	}
	defer c.Call("free", address)
	c.call(name, args, address, size)
	return append([]byte(nil), c.Memory(address, size)...)
}

func decode(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return strings.TrimSuffix(string(utf16.Decode(units)), "\x00")
}
