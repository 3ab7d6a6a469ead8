// Package local keeps the small facts that are true of one clone only, such as
// leases, read cursors and tokens, as JSON files under .nexus/state.
package local

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
)

// File names a state file that holds a T.
type File[T any] string

func (f File[T]) path(root string) string {
	return store.Store{Root: root}.StatePath(string(f) + ".json")
}

// Read returns the value, or the zero value if none was ever saved.
func (f File[T]) Read(root string) (T, error) {
	value, _, err := f.read(root)
	return value, err
}

func (f File[T]) read(root string) (value T, data []byte, err error) {
	data, exists, err := disk.Read(f.path(root))
	if err != nil || !exists {
		return value, data, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, nil, fault.New(fault.Failed, "%s is damaged: %v", f.path(root), err).
			WithHint("Remove it; it holds none of the vault's knowledge.")
	}
	return value, data, nil
}

// Update changes the value under a lock. An error from edit leaves it as it was.
func (f File[T]) Update(root string, edit func(*T) error) error {
	if err := (store.Store{Root: root}).Prepare(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path(root)), 0o777); err != nil {
		return err
	}
	// Each holder has it for one small write, so the wait needs no way out.
	unlock, err := disk.Lock(context.Background(), f.path(root)+".lock", store.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	value, before, err := f.read(root)
	if err != nil {
		return err
	}
	if err := edit(&value); err != nil {
		return err
	}
	after, err := json.Marshal(value)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return disk.Write(f.path(root), after, 0o600)
}

// In returns the files of a folder.
func In[T any](root, folder string) (files []File[T]) {
	for _, name := range disk.List(store.Store{Root: root}.StatePath(folder)) {
		if stem, isState := strings.CutSuffix(name, ".json"); isState {
			files = append(files, File[T](folder+"/"+stem))
		}
	}
	return files
}

// Put sets a key of a map that may not have been made yet.
func Put[M ~map[string]V, V any](m *M, key string, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// Sweep removes the files of a folder that have not changed for some time, with their locks. It may fail.
func Sweep(root, folder string, idle time.Duration) {
	dir := store.Store{Root: root}.StatePath(folder)
	for _, name := range disk.List(dir) {
		file := filepath.Join(dir, name)
		info, err := os.Stat(file)
		if err == nil && filepath.Ext(name) == ".json" && time.Since(info.ModTime()) > idle {
			_ = os.Remove(file)
			_ = os.Remove(file + ".lock")
		}
	}
}
