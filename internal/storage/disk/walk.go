package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// Stamp is what the file system says of a file. Equal stamps mean equal bytes,
// unless the file was written within the clock's resolution of being read.
type Stamp struct {
	Size int64
	// Modified and Changed are in nanoseconds. No program can set Changed back,
	// except on Windows, where it is Modified.
	Modified, Changed int64
	Inode             uint64
}

// Item is one file that Walk found, or a folder that it could not read.
type Item struct {
	// Path is slash-separated, from the root.
	Path string
	Stamp
	Symlink    bool
	Executable bool
	// Special files are pipes, sockets and devices, which git does not keep and a read would hang on.
	Special bool
	Err     error
}

// Walk lists the files under root, in no order. It follows no symlink, and
// leaves out each file and folder for which skip is true. skip is called from
// several goroutines, with the folder ("" or "a/b/") and the name.
func Walk(root string, skip func(folder, name string) bool) []Item {
	w := walker{root: root, skip: skip, slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	w.folder("")
	w.pending.Wait()
	return slices.Concat(w.batches...)
}

type walker struct {
	root    string
	skip    func(folder, name string) bool
	slots   chan struct{}
	pending sync.WaitGroup
	mu      sync.Mutex
	batches [][]Item
}

// spawn runs job beside the caller when a slot is free, and otherwise in its
// place, which bounds the open folders.
func (w *walker) spawn(group *sync.WaitGroup, job func()) {
	select {
	case w.slots <- struct{}{}:
		group.Go(func() {
			job()
			<-w.slots
		})
	default:
		job()
	}
}

func (w *walker) add(items ...Item) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batches = append(w.batches, items)
}

func (w *walker) folder(prefix string) {
	dir, err := os.Open(filepath.Join(w.root, filepath.FromSlash(prefix)))
	var names []string
	if err == nil {
		defer dir.Close()
		names, err = dir.Readdirnames(-1)
	}
	if err != nil && !IsNotExist(err) {
		w.add(Item{Path: prefix, Err: err})
	}
	var chunks sync.WaitGroup
	for chunk := range slices.Chunk(names, 512) {
		w.spawn(&chunks, func() { w.stat(dir, prefix, chunk) })
	}
	chunks.Wait()
}

func (w *walker) stat(dir *os.File, prefix string, names []string) {
	items := make([]Item, 0, len(names))
	for _, name := range names {
		if w.skip(prefix, name) {
			continue
		}
		switch stamp, mode, err := statIn(dir, name); {
		case IsNotExist(err):
		case err != nil:
			items = append(items, Item{Path: prefix + name, Err: err})
		case mode == fs.ModeDir:
			w.spawn(&w.pending, func() { w.folder(prefix + name + "/") })
		case mode == fs.ModeSymlink:
			items = append(items, Item{Path: prefix + name, Stamp: stamp, Symlink: true})
		case mode.IsRegular():
			items = append(items, Item{Path: prefix + name, Stamp: stamp, Executable: mode&0o100 != 0})
		default:
			items = append(items, Item{Path: prefix + name, Special: true})
		}
	}
	w.add(items...)
}

// Names lists the files outside dot folders, in no order, without the cost of asking about each.
func Names(root string) (paths []string) {
	folders := []string{""}
	for len(folders) > 0 {
		folder := folders[0]
		folders = folders[1:]
		dir, err := os.Open(filepath.Join(root, filepath.FromSlash(folder)))
		if err != nil {
			continue
		}
		entries, _ := dir.ReadDir(-1) // Walk reports what cannot be read
		_ = dir.Close()
		for _, e := range entries {
			if e.Name()[0] == '.' {
				continue
			}
			if e.IsDir() {
				folders = append(folders, folder+e.Name()+"/")
			} else {
				paths = append(paths, folder+e.Name())
			}
		}
	}
	return paths
}
