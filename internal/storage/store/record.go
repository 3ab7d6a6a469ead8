package store

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitrules"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/note"
)

// stage is how far a record has come. Its file's name ends in that.
type stage string

const (
	begun   stage = ".begun"   // it is decided, and the files may be old or new
	parked  stage = ".parked"  // what goes is gone, and what moves has left its old place
	applied stage = ".applied" // the files are written; the commit is to come
)

var stages = []stage{begun, parked, applied}

func stageOf(name string) stage { return stage(filepath.Ext(name)) }

const recordVersion = 2

// record is the write-ahead record of one entry: a line of JSON, followed by
// the bytes of each file that has a Size.
type record struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Author  string    `json:"author"`
	Time    time.Time `json:"time"`
	Message string    `json:"message"` // of the commit
	Entry   string    `json:"entry"`   // as the log has it
	Log     string    `json:"log"`
	Files   []*file   `json:"files"`
	gitstore.Join
	// At is what was checked out when the change was made.
	At gitstore.Position `json:"at,omitzero"`
	// Renames put the moved files and folders in their places. Vacated folders
	// could not be renamed as one, and go once they are empty.
	Renames []rename `json:"renames,omitempty"`
	Vacated []rename `json:"vacated,omitempty"`

	path   string
	loaded bool
	built  *gitstore.Built
}

type file struct {
	// Path is bytes on Linux, which JSON could not carry. From is where a moved file was.
	Path quoted `json:"path"`
	From quoted `json:"from,omitempty"`
	// Old and New are full revs. An empty one means no file, or a moved one that has no rev.
	Old  string `json:"old"`
	New  string `json:"new"`
	Size int    `json:"size"`
	// Found files are not written, and only to be committed. Lazy ones have
	// no bytes in the record. Ignored ones are written and not committed.
	Found   bool `json:"found,omitempty"`
	Lazy    bool `json:"lazy,omitempty"`
	Ignored bool `json:"ignored,omitempty"`
	// Superseded files are stored in git, but a later file of the record has their path.
	Superseded bool `json:"superseded,omitempty"`
	Generated  bool `json:"generated,omitempty"`
	Executable bool `json:"executable,omitempty"`
	// Conversion is set where it takes git. A later change may move the rule away before the commit.
	Conversion *gitrules.Conversion `json:"conversion,omitempty"`
	Merged

	data, before []byte
}

// origin is where the file was before the change.
func (f *file) origin() string { return string(cmp.Or(f.From, f.Path)) }

func (f *file) isRemoval() bool { return f.New == "" && f.From == "" && !f.As.Exists() }

// isOnlyMoved reports whether the rename is all that happens to the file.
func (f *file) isOnlyMoved() bool { return f.Lazy && f.From != "" }

// file returns the last one at a path, or nil.
func (r *record) file(path string) *file {
	for _, f := range slices.Backward(r.Files) {
		if string(f.Path) == path {
			return f
		}
	}
	return nil
}

func (r *record) isMerge() bool { return r.Commit != "" }

type quoted string

func (q quoted) MarshalText() ([]byte, error) {
	text := strconv.Quote(string(q))
	return []byte(text[1 : len(text)-1]), nil
}

func (q *quoted) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(`"` + string(text) + `"`)
	if err == nil && !filepath.IsLocal(path) {
		err = fmt.Errorf("%q is outside the vault", path)
	}
	*q = quoted(path)
	return err
}

// nextSequence returns the number that sorts a new record after those that wait.
func (s Store) nextSequence() int {
	names := s.recordNames()
	if len(names) == 0 {
		return 1
	}
	digits, _, _ := strings.Cut(names[len(names)-1], "-")
	last, _ := strconv.Atoi(digits)
	return last + 1
}

// save is the commit point: once it returns, the change will happen.
func (r *record) save(tx *Tx) error {
	r.path = tx.StatePath(fmt.Sprintf("wal/%08d-%s%s", tx.nextSequence(), r.ID, begun))
	r.loaded = true
	var out bytes.Buffer
	if err := json.NewEncoder(&out).Encode(r); err != nil {
		return err
	}
	size := 0
	for _, f := range r.Files {
		size += len(f.data)
	}
	out.Grow(size)
	for _, f := range r.Files {
		out.Write(f.data)
	}
	staged, err := disk.Stage(tx.StatePath("tmp"), r.path, out.Bytes(), 0o666)
	if err == nil {
		err = staged.Commit()
	}
	disk.SyncDir(filepath.Dir(r.path))
	return err
}

// readRecord reads the first line only, since many records may be waiting.
func readRecord(path string) (*record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := &record{path: path}
	line, err := bufio.NewReader(f).ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(line, r); err != nil {
		return nil, err
	}
	if r.Version > recordVersion {
		return nil, errors.New("a newer Nexus wrote it; upgrade Nexus")
	}
	return r, nil
}

func (r *record) load() error {
	if r.loaded {
		return nil
	}
	data, _, err := disk.Read(r.path)
	if err != nil {
		return err
	}
	_, data, _ = bytes.Cut(data, []byte{'\n'})
	for _, f := range r.Files {
		if f.New == "" || f.Lazy {
			continue
		}
		if f.Size < 0 || f.Size > len(data) || note.Rev(data[:f.Size]) != f.New {
			return fmt.Errorf("its copy of %s is damaged", f.Path)
		}
		f.data, data = data[:f.Size], data[f.Size:]
	}
	r.loaded = true
	return nil
}

func (r *record) stage() stage { return stageOf(r.path) }

func (r *record) mark(reached stage) error {
	path := strings.TrimSuffix(r.path, string(r.stage())) + string(reached)
	if err := disk.Rename(r.path, path); err != nil {
		return err
	}
	r.path = path
	return nil
}
