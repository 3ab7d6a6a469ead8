package vault

import (
	"cmp"
	"sync/atomic"
	"time"

	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
)

// File is a note or an attachment.
type File struct {
	// Path is slash-separated from the vault's root, and spelled as on disk.
	Path string
	// Rev is the git blob id of the file's bytes. It is empty for a symlink, and
	// for a file that is unreadable or over the size limit.
	Rev   string
	Size  int64
	Place schema.Place
	// Ignored files match the schema's ignore globs. They are link targets only.
	Ignored bool
	// Absent files are in git, and a sparse checkout leaves them out. They are Ignored, and have no Rev.
	Absent bool

	vault     *Vault
	index     int32 // among the files of the snapshot that made it
	modified  int64
	facts     string // the parsed note, encoded
	head      atomic.Pointer[note.Head]
	note      atomic.Pointer[note.Note]
	data      []byte // of a file that is only in a Draft
	movedFrom string // where a file that a Draft has moved still is
}

// copyAt returns a file like f at a path.
func (f *File) copyAt(path string) *File {
	twin := &File{
		Path:      path,
		Rev:       f.Rev,
		Size:      f.Size,
		modified:  f.modified,
		facts:     f.facts,
		data:      f.data,
		movedFrom: cmp.Or(f.movedFrom, f.Path),
	}
	twin.head.Store(f.head.Load())
	twin.note.Store(f.note.Load())
	return f.vault.placed(twin)
}

// Note is a file's parsed frontmatter, headings, links and tags. It embeds a
// [Head], and holds each [Link]. Lines count from 1.
//
//	Note
//	  Head         Head       the frontmatter and the top heading
//	  Headings     []Heading  in the order written
//	  Links        []Link     those in the frontmatter, then those in the body
//	  Tags         []Mark     the #tags in the body, without their "#"
//	  Blocks       []string   the ^ids that a link can point at, without their "^"
//	  Secrets      []Mark     the kind of each credential found, never its text
//	  ConflictLine int        where git's conflict markers start, or 0
//
//	  AnchorOf(i int) string                   the shortest anchor that leads to Headings[i]
//	  LinkableAnchorOf(i int) string           the same, without the characters that would end a link
//	  HasAnchor(anchor string) bool            whether it has that heading or ^block
//	  HeadingAt(anchor string) (int, bool)     the index of the heading that a link leads to
//	  OnlyHeading(anchor string) (int, error)  the same, unless several fit
//	  TitleOf(file string) string              as for a Head
//	  Encode() string                          the form in which the cache keeps it, which may change
//
//	Heading
//	  Level int     from 1 to 6
//	  Line  int     where it stands
//	  Text  string  without its "#"
//
//	Mark
//	  Line int     where it stands
//	  Text string  what stands there
type Note = note.Note

// Head is the part of a [Note] that listings need, and is quicker to get.
//
//	Head
//	  HasFront     bool    whether the file has frontmatter
//	  Fields       Fields  a []Field, in the order written
//	  FrontProblem Mark    why the frontmatter cannot be read
//	  Unreadable   Mark    why the whole file cannot be read as text
//	  H1           string  the top-level heading that the note opens with, unless sections go by that name
//	  H1HasPeers   bool    whether it has sections of that level, of which H1 may only be the first
//
//	  TitleOf(file string) string  H1 if that names the note at this path, and otherwise ""
//
//	Fields
//	  Get(key string) (Field, bool)  a field, in any case if no key matches exactly
//	  List(key string) []string      its values; a scalar is a list of one
//	  Text(key string) string        its first value, or ""
//
//	Field
//	  Key    string    as written
//	  Line   int       of the key
//	  Shape  Shape     a number: 0 for a scalar, 1 for a list, 2 for nested YAML
//	  Values []string  as text; none if it is empty, and its YAML if it is nested
//
//	Mark
//	  Line int     the line at fault
//	  Text string  what is wrong; empty if nothing is
type Head = note.Head

// Outline is Note with the headings and blocks of an imported conversation too, for which it reads the file.
func (f *File) Outline() *Note {
	if f.Place != schema.Raw || !note.NamesChat(f.Head()) {
		return f.Note()
	}
	data, _ := f.Read() // one that has just gone has none
	return note.Parse(data)
}

// Note returns the parsed file. The caller must not change it.
func (f *File) Note() *Note {
	if n := f.note.Load(); n != nil {
		return n
	}
	var n *Note
	if head := f.head.Load(); head != nil {
		n = note.DecodeRest(f.facts, *head)
	} else {
		n = note.Decode(f.facts)
	}
	if f.note.CompareAndSwap(nil, n) {
		f.head.Store(&n.Head)
	}
	return f.note.Load()
}

// Head returns the file's frontmatter. The caller must not change it.
func (f *File) Head() *Head {
	if f.head.Load() == nil {
		head := note.DecodeHead(f.facts)
		f.head.CompareAndSwap(nil, &head)
	}
	return f.head.Load()
}

// Read returns the file's bytes as they are now.
func (f *File) Read() ([]byte, error) {
	if f.data != nil {
		return f.data, nil
	}
	return f.vault.Read(cmp.Or(f.movedFrom, f.Path))
}

// IsNote reports whether the file is Markdown.
func (f *File) IsNote() bool { return filename.IsNote(f.Path) }

// Text returns a field's value. A standard field is found under the vault's own name for it.
func (f *File) Text(field string) string { return f.Head().Fields.Text(f.key(field)) }

// key falls back to the standard name, under which Nexus writes its own notes.
func (f *File) key(field string) string {
	own := f.vault.Schema.Key(field)
	if own == field {
		return field
	}
	if _, has := f.Head().Fields.Get(own); has {
		return own
	}
	return field
}

// List is Text for a field with several values.
func (f *File) List(field string) []string { return f.Head().Fields.List(f.key(field)) }

// Date returns a date field as midnight UTC, and whether it holds a date.
func (f *File) Date(field string) (time.Time, bool) {
	text := f.Text(field)
	if text == "" {
		return time.Time{}, false
	}
	day, err := moment.Date(text)
	return day, err == nil
}

// Title returns the title field, or else the heading that names the note, or else the file's name.
func (f *File) Title() string {
	if title := f.Text("title"); title != "" {
		return note.OneLine(title)
	}
	h1 := f.Head().H1
	if f.Place != schema.Raw { // whose file's name says little
		h1 = f.Head().TitleOf(f.Path)
	}
	if h1 != "" {
		return note.Clip(note.Flatten(h1), 200)
	}
	return filename.Stem(f.Path)
}

// Type returns the type field in lower case.
func (f *File) Type() string { return filename.Fold(f.Text("type")) }

// Status returns the status field in lower case.
func (f *File) Status() string { return filename.Fold(f.Text("status")) }

// Summary returns the summary field, or else the description, on one line.
func (f *File) Summary() string {
	if summary := f.Text("summary"); summary != "" {
		return note.OneLine(summary)
	}
	return note.OneLine(f.Text("description"))
}

// Tags returns the tags of the frontmatter and the body, without their "#".
func (f *File) Tags() []string {
	tags := note.TagNames(f.List("tags"))
	for _, tag := range f.Note().Tags {
		tags = append(tags, tag.Text)
	}
	return tags
}

// Updated returns the date in the updated, ingested or created field, or else
// the day on which the file was last saved.
func (f *File) Updated() time.Time {
	for _, field := range []string{"updated", "ingested", "created"} {
		if day, ok := f.Date(field); ok {
			return day
		}
	}
	saved := time.Unix(0, f.modified).In(f.vault.Schema.Location)
	return moment.DateOf(saved)
}
