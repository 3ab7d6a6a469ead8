package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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

// Walk lists the files under root, sorted by path. It follows no symlink, and
// leaves out each file and folder for which skip is true. skip is called from
// several goroutines, with the folder ("" or "a/b/") and the name.
func Walk(root string, skip func(folder, name string) bool) []Item {
	tree, _ := WalkTree(root, skip, nil)
	items := make([]Item, 0, tree.Len())
	for item := range tree.All {
		items = append(items, *item)
	}
	return items
}

// WalkTree is Walk for a caller that reads the items once, and so needs no copy of them.
// It also returns the listings that may spare a later walk the reading of those folders.
// Each file is asked about all the same.
func WalkTree(root string, skip func(folder, name string) bool, known Listings) (tree *Tree, found Listings) {
	w := walker{root: root, skip: skip, known: known, found: Listings{}}
	w.slots = make(chan struct{}, 2*runtime.GOMAXPROCS(0))
	tree = &Tree{}
	w.fill(tree)
	w.pending.Wait()
	return tree, w.found
}

// Tree is what a walk found in a folder and below it.
type Tree struct {
	prefix string
	// files and folders are each in the order of their paths.
	files   []Item
	folders []*Tree
}

// Len counts the items.
func (t *Tree) Len() int {
	count := len(t.files)
	for _, folder := range t.folders {
		count += folder.Len()
	}
	return count
}

// All yields the items, sorted by path.
func (t *Tree) All(yield func(*Item) bool) { t.each(yield) }

func (t *Tree) each(yield func(*Item) bool) (goOn bool) {
	files, folders := t.files, t.folders
	for len(files)+len(folders) > 0 {
		if len(folders) == 0 || len(files) > 0 && files[0].Path <= folders[0].prefix {
			goOn = yield(&files[0])
			files = files[1:]
		} else {
			goOn = folders[0].each(yield)
			folders = folders[1:]
		}
		if !goOn {
			return false
		}
	}
	return true
}

type walker struct {
	root    string
	skip    func(folder, name string) bool
	known   Listings
	slots   chan struct{}
	pending sync.WaitGroup
	// mu guards found, and the folders of every tree.
	mu    sync.Mutex
	found Listings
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

// namesInChunk is how many files of a large folder one goroutine asks about.
const namesInChunk = 256

func (w *walker) fill(t *Tree) {
	dir, err := os.Open(filepath.Join(w.root, filepath.FromSlash(t.prefix)))
	var paths []string
	if err == nil {
		defer dir.Close()
		paths, err = w.list(dir, t.prefix)
	}
	items := make([]Item, len(paths))
	var chunks sync.WaitGroup
	for from := 0; from < len(paths); from += namesInChunk {
		to := min(from+namesInChunk, len(paths))
		w.spawn(&chunks, func() { w.stat(dir, t, paths[from:to], items[from:to]) })
	}
	chunks.Wait()
	t.files = slices.DeleteFunc(items, func(item Item) bool { return item.Path == "" })
	if err != nil && !IsNotExist(err) {
		t.files = slices.Insert(t.files, 0, Item{Path: t.prefix, Err: err})
	}
	slices.SortFunc(t.folders, func(a, b *Tree) int { return strings.Compare(a.prefix, b.prefix) })
}

// stat fills in an item for each path that is a file's, and leaves the others empty.
func (w *walker) stat(dir *os.File, t *Tree, paths []string, items []Item) {
	for i, path := range paths {
		name := path[len(t.prefix):]
		if w.skip(t.prefix, name) {
			continue
		}
		switch stamp, mode, err := statIn(dir, name); {
		case IsNotExist(err):
		case err != nil:
			items[i] = Item{Path: path, Err: err}
		case mode == fs.ModeDir:
			w.descend(t, path+"/")
		case mode == fs.ModeSymlink:
			items[i] = Item{Path: path, Stamp: stamp, Symlink: true}
		case mode.IsRegular():
			items[i] = Item{Path: path, Stamp: stamp, Executable: mode&0o100 != 0}
		default:
			items[i] = Item{Path: path, Special: true}
		}
	}
}

func (w *walker) descend(parent *Tree, prefix string) {
	folder := &Tree{prefix: prefix}
	w.mu.Lock()
	parent.folders = append(parent.folders, folder)
	w.mu.Unlock()
	w.spawn(&w.pending, func() { w.fill(folder) })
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
