package pdf

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Cache is the folder that keeps PDFium once it is compiled for this processor, which takes seconds.
// With the empty one each process compiles it anew.
type Cache string

// UsersCache is in the user's cache folder. It holds machine code, and so is never in a vault,
// which others can write to.
func UsersCache() Cache {
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return Cache(filepath.Join(folder, "nexus", "pdfium"))
}

// engine is the process's one PDFium. Each document gets an instance of its own, which sees no file.
var engine struct {
	start sync.Once
	pool  pdfium.Pool
	err   error
}

func (c Cache) instance(ctx context.Context) (pdfium.Pdfium, error) {
	engine.start.Do(func() { engine.pool, engine.err = c.compile() })
	if engine.err != nil {
		return nil, engine.err
	}
	return engine.pool.GetInstanceWithContext(ctx)
}

// compile does without a cache that is damaged or cannot be written, and clears it for the next process.
func (c Cache) compile() (pdfium.Pool, error) {
	if c == "" {
		return newPool(nil)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(string(c)); err == nil {
		if pool, err := newPool(cache); err == nil {
			return pool, nil
		}
	}
	_ = os.RemoveAll(string(c)) // only a cache
	return newPool(nil)
}

// maxMemory is 1 GiB, in WebAssembly's pages.
const maxMemory = 1 << 14

func newPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory).
		WithCloseOnContextDone(true). // or a page that never ends would stop the whole process
		WithCompilationCache(cache)
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal:      runtime.GOMAXPROCS(0),
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}
