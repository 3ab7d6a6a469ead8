package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
)

// ErrMoved means that another program saved a file, or moved the branch, after it
// was read. Nothing was changed, so the caller can plan again.
var ErrMoved = errors.New("another program changed a file at that moment")

// The trailers by which a commit names its entry.
const (
	IDTrailer  = "Nexus-Id"
	SumTrailer = "Nexus-Sum"
)

// Edit is what becomes of one file. Nil bytes mean no file, and an empty file is not nil.
type Edit struct {
	// From is set for a file that is renamed to Path. Before is what it holds there.
	Path, From    string
	Before, After []byte
	// Rev stands in for the bytes of a file that is moved unread. A symlink or a file over the limit has none.
	Rev string
	// Private files are written, but stay out of the commit.
	Private bool
	// Generated files can be made anew, so recovery keeps no second version of one.
	Generated bool
	Merged
}

// Merged is what a merge knows of a file besides its bytes.
type Merged struct {
	// As is what git is to hold. With a Mode alone, the blob is made from the bytes.
	As gitstore.Entry `json:"as,omitzero"`
	// Absent files change in git alone: a submodule, or what a sparse checkout leaves out.
	Absent bool `json:"absent,omitempty"`
	// WasLink says that the earlier bytes are a symlink's target.
	WasLink bool `json:"was_link,omitempty"`
}

// Found is a file that someone else changed, to be committed as it is. Old is
// the rev that is on record, and New its rev now.
type Found struct{ Path, Old, New string }

// Change is one entry with its files.
type Change struct {
	Entry *logfile.Entry
	Edits []Edit
	Found []Found
	// Folders move with their files, each of which has an edit.
	Folders []logfile.Folder
	// Exclude lists what git must ignore in this clone from now on. A folder ends in a slash.
	Exclude []string
	// After is the working tree as the change leaves it, if it changes git's rules.
	After *gitstore.WorkTree
	// Log is the path of the log. Archive is where a full one goes; when it is
	// empty the log is only appended to.
	Log, Archive string
	// Join is set when the edits bring in another clone's commit. One that only
	// moves the branch forward is not logged, or two clones would never come to rest.
	Join gitstore.Join
}

// foundBudget bounds the bytes of found files that a record carries.
const foundBudget = 32 << 20

// Write applies a change, and reports whether git has taken the commit. After
// an error the vault is as it was.
func (tx *Tx) Write(c Change) (committed bool, err error) {
	if err := tx.checkPosition(c); err != nil {
		return false, err
	}
	if err := tx.CheckReady(); err != nil {
		return false, err
	}
	c.After = cmp.Or(c.After, tx.WorkTree())
	r, err := tx.newRecord(c)
	if err != nil {
		return false, err
	}
	// Whatever needs space, or may be refused by git, is done before the commit point.
	defer os.RemoveAll(tx.StatePath("tmp"))
	if err := tx.buildAhead(r, c.After); err != nil {
		return false, err
	}
	staged, err := tx.prepare(r, c)
	if err != nil {
		return false, cannotWrite(err)
	}
	if err := r.save(tx); err != nil {
		return false, cannotWrite(err)
	}
	if err := tx.applyOrRollBack(r, staged); err != nil {
		return false, err
	}
	if err := tx.flush(gitWait); err != nil {
		tx.Warnings = slices.DeleteFunc(tx.Warnings, func(f fault.Finding) bool { return f.Rule == "uncommitted" })
		tx.warn("uncommitted", "", "saved and logged; the commit follows with a later command, because %v", err)
	}
	return len(tx.pending) == 0, nil
}

// prepare writes all that a change needs besides its record, and nothing that shows in the vault.
func (tx *Tx) prepare(r *record, c Change) (map[*file]disk.Staged, error) {
	staged, err := tx.stageAll(r)
	if err != nil {
		return nil, err
	}
	if err := tx.keepVersions(c); err != nil {
		return nil, err
	}
	if len(c.Exclude) == 0 || tx.repo == nil {
		return staged, nil
	}
	return staged, tx.repo.Exclude(c.Exclude)
}

func (tx *Tx) warn(rule, path, format string, parts ...any) {
	tx.Warnings = append(tx.Warnings, fault.Warning(rule, path, format, parts...))
}

func rev(data []byte) string {
	if data == nil {
		return ""
	}
	return note.Rev(data)
}

// Read returns a file's bytes, which are nil only if there is no file.
func (s Store) Read(path string) ([]byte, error) {
	data, exists, err := disk.Read(s.Path(path))
	if exists && data == nil {
		data = []byte{}
	}
	return data, err
}

func commitMessage(e *logfile.Entry) string {
	return fmt.Sprintf("%s: %s\n\n%s: %s\n%s: %s\n", e.Action, e.Subject(), IDTrailer, e.ID, SumTrailer, e.Sum())
}

func (tx *Tx) newRecord(c Change) (*record, error) {
	r := &record{
		Version: recordVersion,
		ID:      c.Entry.ID,
		Author:  c.Entry.Agent,
		Time:    c.Entry.Time,
		Message: commitMessage(c.Entry),
		Entry:   c.Entry.Format(),
		Log:     c.Log,
		Join:    c.Join,
		At:      tx.at,
	}
	edits, archive, err := tx.withLog(c)
	if err != nil {
		return nil, err
	}
	r.Files = tx.foundFiles(c.Found, edits)
	for _, edit := range edits {
		f := editedFile(edit)
		switch {
		case r.isMerge(), edit.From != "":
		case edit.Path == archive: // whose entries must not leave git
			f.Ignored = tx.KeepsOut(c.After, c.Log)
		default:
			f.Ignored = f.Ignored || tx.KeepsOut(c.After, edit.Path)
		}
		r.Files = append(r.Files, f)
	}
	for _, f := range r.Files {
		if conversion := c.After.Conversion(string(f.Path)); conversion.NeedsGit() {
			f.Conversion = &conversion
		}
		if tx.repo != nil && tx.repo.KeepsModes() {
			info, err := os.Lstat(tx.Path(f.origin()))
			f.Executable = err == nil && info.Mode()&0o100 != 0
		}
	}
	r.Renames, r.Vacated = tx.planRenames(r, c.Folders)
	return r, nil
}

// KeepsOut reports whether git, under the rules of a working tree, takes no notice of a file.
func (tx *Tx) KeepsOut(w *gitstore.WorkTree, path string) bool {
	if !w.Ignored(path) {
		return w.Overlooked(path)
	}
	return !slices.ContainsFunc(tx.pending, func(r *record) bool {
		f := r.file(path)
		return f != nil && !f.Ignored && !f.isRemoval()
	})
}

func (tx *Tx) foundFiles(all []Found, edits []Edit) []*file {
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	files := make([]*file, len(all))
	budget := foundBudget
	for i, found := range all {
		f := &file{
			Path:       quoted(found.Path),
			Old:        found.Old,
			New:        found.New,
			Found:      true,
			Lazy:       found.New != "",
			Superseded: edited[found.Path],
		}
		files[i] = f
		if !f.Lazy {
			continue
		}
		// A superseded file will not be on disk for the commit, so the record carries it whatever its size.
		if !f.Superseded && (budget <= 0 || tx.size(found.Path) > int64(budget)) {
			continue
		}
		if data, _ := tx.Read(found.Path); rev(data) == f.New {
			f.data = data
			f.Size = len(data)
			f.Lazy = false
			budget -= len(data)
		}
	}
	return files
}

func (s Store) size(path string) int64 {
	info, err := os.Lstat(s.Path(path))
	if err != nil {
		return 0
	}
	return info.Size()
}

func editedFile(e Edit) *file {
	f := &file{
		Path:      quoted(e.Path),
		From:      quoted(e.From),
		Old:       cmp.Or(e.Rev, rev(e.Before)),
		New:       cmp.Or(e.Rev, rev(e.After)),
		Found:     e.Absent,
		Ignored:   e.Private,
		Generated: e.Generated,
		Merged:    e.Merged,
	}
	if e.From != "" && f.Old == f.New { // the rename is all there is to do
		f.Found = true
		f.Lazy = true
		return f
	}
	f.before = e.Before
	f.data = e.After
	f.Size = len(e.After)
	return f
}

// withLog returns the edits in the order in which they are written. No file is
// written through a symlink of the same change, and the log comes last, after its archive.
func (tx *Tx) withLog(c Change) (edits []Edit, archive string, err error) {
	var links []Edit
	var logEdit *Edit
	for _, e := range c.Edits {
		switch {
		case e.Path == c.Log:
			logEdit = &e
		case e.As.Mode == gitstore.Symlink:
			links = append(links, e)
		default:
			edits = append(edits, e)
		}
	}
	edits = append(edits, links...)
	if c.Join.Forward != "" {
		if logEdit != nil {
			edits = append(edits, *logEdit)
		}
		return edits, "", nil
	}
	if tx.WorkTree().Absent(c.Log) {
		return nil, "", LeftOutError(c.Log)
	}
	if logEdit == nil {
		log, err := tx.Read(c.Log)
		if err != nil {
			return nil, "", cannotWrite(err)
		}
		logEdit = &Edit{Before: log, After: log}
	}
	log := logEdit.After
	if len(log) > logfile.MaxBytes && c.Archive != "" {
		name, next := logfile.Rotate(log, c.Archive, c.Entry.Time)
		if !c.After.LosesFilter(c.Log, name) { // or its entries would be stored in the clear
			existing, _ := tx.Read(name)
			edits = append(edits, Edit{Path: name, Before: existing, After: log})
			archive = name
			log = next
		}
	}
	edits = append(edits, Edit{Path: c.Log, Before: logEdit.Before, After: logfile.Append(log, c.Entry)})
	return edits, archive, nil
}

// LeftOutError is the refusal of a file that a sparse checkout leaves out.
func LeftOutError(file string) error {
	return fault.New(fault.Conflict, "%s is in git, but this sparse checkout leaves it out", file).
		WithHint("Bring its folder in with git sparse-checkout add.")
}
