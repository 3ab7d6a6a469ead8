// Package catalog lists a vault's files with what a parse of each one gives,
// from a cache that is checked against the files on every use.
//
// The cache is one file of checksummed batches, where a later record replaces
// an earlier one. Any record is right for as long as its stamp matches, so
// processes share the file with no lock, and damage only costs a parse.
package catalog

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"nexus/internal/parallel"
	"nexus/internal/storage/disk"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Record is one file as of now.
type Record struct {
	Path string
	disk.Stamp
	// Rev is empty for a file that is unreadable, over the limit or a symlink.
	Rev string
	// Facts is the file's encoded note.Note.
	Facts string
	// racy records were read so soon after a write that the stamp proves nothing.
	racy bool
}

// Options says where the cache is and how to fill it.
type Options struct {
	Root, File string
	// Only, if set, names the folders to look in.
	Only []string
	// Prepare is called before the cache is written. If it fails, nothing is.
	Prepare func() error
	// IsLog marks files whose headings and links are of no use, and IsSource those that may hold a conversation.
	// Key must change whenever they do.
	IsLog, IsSource func(path string) bool
	Key             string
}

// resolution is the coarsest clock among file systems in use: FAT's.
const resolution = 2 * time.Second

// Load returns a record for each file outside dot folders, sorted by path.
func Load(o Options) []Record {
	header := fmt.Sprintf("nexus catalog 2.%d %q\n", note.CodecVersion, o.Key)
	var cached cache
	var loading sync.WaitGroup
	loading.Go(func() { cached = readCache(o.File, header) })
	trusted := time.Now().Add(-resolution).UnixNano()
	tree := o.walk(trusted)
	loading.Wait()

	records, stale := cached.match(tree)
	changed := make([]bool, len(stale))
	parallel.Each(len(stale), func(n int) {
		item, record := stale[n].item, &records[stale[n].index]
		fresh := o.read(item, *record)
		fresh.racy = item.Changed >= trusted
		changed[n] = fresh != *record && fresh.Rev != ""
		*record = fresh
	})
	var updates []Record
	for n, file := range stale {
		if changed[n] {
			updates = append(updates, records[file.index])
		}
	}
	if len(updates) > 0 && o.Prepare() == nil {
		cached.save(o.File, header, records, updates)
	}
	return records
}

// staleFile is one that must be read, with the index of its record.
type staleFile struct {
	item  *disk.Item
	index int
}

// match returns a record for each file. A stale file's is what the cache has of it, which may be nothing.
func (c cache) match(tree *disk.Tree) (records []Record, stale []staleFile) {
	records = make([]Record, 0, tree.Len())
	for item := range tree.All {
		r := c.take(item.Path)
		switch {
		case item.Err != nil:
			r = unreadable(item.Path, item.Err)
		case item.Special && !filename.IsNote(item.Path):
			continue
		case item.Special:
			r = Record{Path: item.Path, Facts: problem("it is a pipe, a socket or a device, and not a file")}
		case item.Symlink:
			r = Record{Path: item.Path}
		case r.Path == "" || r.racy || r.Stamp != item.Stamp:
			stale = append(stale, staleFile{item, len(records)})
		}
		records = append(records, r)
	}
	return records, stale
}

func (o Options) skips(folder, name string) bool {
	if name[0] == '.' || o.Only == nil {
		return name[0] == '.'
	}
	isOnTheWay := func(wanted string) bool {
		return strings.HasPrefix(folder, wanted+"/") || filename.Within(wanted, folder+name)
	}
	return !slices.ContainsFunc(o.Only, isOnTheWay)
}

func (o Options) read(item *disk.Item, old Record) Record {
	r := Record{Path: item.Path, Stamp: item.Stamp}
	file := filepath.Join(o.Root, filepath.FromSlash(item.Path))
	if item.Size > note.MaxSourceBytes {
		r.Facts = problem("the file is over the limit of 90 MiB, so git does not keep it; " +
			"move it out of the vault or ignore it")
		return r
	}
	if item.Size > note.MaxBytes {
		rev, err := streamRev(file, item.Size)
		if err != nil {
			return unreadable(item.Path, err)
		}
		r.Rev = rev
		if filename.IsNote(item.Path) {
			r.Facts = problem("the note is over the limit of 16 MiB; split it")
		}
		return r
	}
	data, _, err := disk.Read(file)
	if err != nil {
		return unreadable(item.Path, err)
	}
	r.Rev = note.Rev(data)
	if r.Rev == old.Rev {
		r.Facts = old.Facts
		return r
	}
	n := note.ParseFile(item.Path, data)
	if o.IsLog(item.Path) {
		n.Headings, n.Links, n.Tags = nil, nil, nil
	}
	if note.NamesChat(&n.Head) && o.IsSource(item.Path) { // or every command would load a heading for each message
		n.Headings, n.Blocks = nil, nil
	}
	r.Facts = n.Encode()
	return r
}

func streamRev(file string, size int64) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := note.NewRev(size)
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func unreadable(path string, err error) Record {
	if pathErr, ok := err.(*os.PathError); ok { //nolint:errorlint // only to drop the absolute path
		err = pathErr.Err
	}
	return Record{Path: path, Facts: problem("it cannot be read: " + err.Error())}
}

func problem(text string) string {
	n := note.Note{Head: note.Head{Unreadable: note.Mark{Line: 1, Text: text}}}
	return n.Encode()
}
