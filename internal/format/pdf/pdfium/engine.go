package pdfium

import (
	"context"
	"io"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	binding "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const (
	// maxMemory bounds the memory of one instance.
	maxMemory = 512 << 20

	wasmPageSize = 64 << 10
	// maxCompilers bounds the compiler's threads, since each adds to its memory.
	maxCompilers = 4
)

var engine = sync.OnceValues(startEngine)

// Compile does what the first [Open] would. It takes seconds, unless the cache has the code.
func Compile() error {
	_, err := engine()
	return err
}

// spare starts an instance, or returns the one that it has started. It is nil if nobody has asked for one.
var spare atomic.Pointer[func() (binding.Pdfium, error)]

// KeepSpare starts an instance in the background, so that the next [Open] need not wait for one.
func KeepSpare() {
	start := sync.OnceValues(startInstance)
	if spare.CompareAndSwap(nil, &start) {
		go start() //nolint:errcheck // whoever takes it gets the error
	}
}

// unused returns an instance that has seen no file.
func unused() (binding.Pdfium, error) {
	if start := spare.Swap(nil); start != nil {
		return (*start)()
	}
	return startInstance()
}

func startInstance() (binding.Pdfium, error) {
	pool, err := engine()
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, cannotStart(err)
	}
	return instance, nil
}

func startEngine() (binding.Pool, error) {
	var pool binding.Pool
	err := withCache(cacheDir(), func(cache wazero.CompilationCache) (err error) {
		pool, err = webassembly.Init(engineConfig(cache))
		return err
	})
	if err != nil {
		return nil, cannotStart(err)
	}
	debug.FreeOSMemory() // the compiler leaves hundreds of mebibytes
	return pool, nil
}

func engineConfig(cache wazero.CompilationCache) webassembly.Config {
	return webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), maxCompilers)),
		MaxTotal: -1, // callers bound the instances
		// By default PDFium could write to any file, and to the worker's protocol.
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPageSize).
			WithCompilationCache(cache),
	}
}

func cannotStart(err error) error {
	return fault.System.Errorf("the PDF reader cannot start: %w", err)
}
