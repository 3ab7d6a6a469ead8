//go:build !windows

package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// events watches each folder, since fsnotify is not recursive.
type events struct {
	listener
	watcher *fsnotify.Watcher
}

func (l listener) listen() (*events, error) {
	watcher, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		return nil, err
	}
	e := &events{l, watcher}
	if err := e.add(l.root); err != nil {
		e.close()
		return nil, err
	}
	go e.run()
	return e, nil
}

func (e *events) close() { _ = e.watcher.Close() }

// include also watches one folder that does not matter.
func (e *events) include(dir string) error { return e.watcher.Add(dir) }

func (e *events) add(dir string) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() { // a folder may go while it is walked
			return nil
		}
		if !e.matters(path) {
			return fs.SkipDir
		}
		if err := e.watcher.Add(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// forget drops the watches of a folder that moved, which would go on under its old name.
func (e *events) forget(dir string) {
	for _, watched := range e.watcher.WatchList() {
		if watched == dir || strings.HasPrefix(watched, dir+string(filepath.Separator)) {
			_ = e.watcher.Remove(watched) // it may be gone already
		}
	}
}

func (e *events) run() {
	var err error
	for err == nil {
		select {
		case event, open := <-e.watcher.Events:
			if !open {
				return
			}
			err = e.follow(event)
			e.changed(event.Name)
		case _, open := <-e.watcher.Errors: // such as an overflow
			if !open {
				return
			}
			err = e.add(e.root)
			e.changed("")
		}
	}
	if !errors.Is(err, fsnotify.ErrClosed) {
		e.failed(err)
		go e.close() // which gives back the descriptors that may have run out
	}
}

// follow keeps the watches on the folders that are there.
func (e *events) follow(event fsnotify.Event) error {
	if !e.matters(event.Name) {
		return nil
	}
	if event.Has(fsnotify.Rename) && filepath.Ext(event.Name) != ".md" {
		e.forget(event.Name)
	}
	if !event.Has(fsnotify.Create) && !event.Has(fsnotify.Rename) {
		return nil
	}
	if info, err := os.Lstat(event.Name); err != nil || !info.IsDir() {
		return nil
	}
	return e.add(event.Name)
}
