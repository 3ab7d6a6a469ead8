package transcript

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/fault"
)

// ErrUnknown is the error for a file in none of the formats.
var ErrUnknown = errors.New("it is in no known format")

// Formats names those that are known.
const Formats = "a ChatGPT or Claude export (the zip, or its conversations.json), " +
	"a Telegram export as JSON (result.json), a transcript of Claude Code, Codex or Gemini CLI (.jsonl), " +
	"OpenCode's opencode.db and Hermes's state.db"

const (
	// maxUnpacked bounds the JSON in one zip. Pictures and other attachments are never unpacked.
	maxUnpacked = 4 << 30
	// maxMessage bounds one line of a transcript and one message of an export, and so the memory that reading takes.
	maxMessage = 32 << 20
)

// Skipped counts what could not be read.
type Skipped struct {
	// Lines are cut off, damaged or too long. Turns are of an unknown kind.
	Lines int `json:"lines"`
	Turns int `json:"turns"`
}

// Reader hands each conversation to Take, whose error ends the reading.
type Reader struct {
	Take func(*Conversation) error
	// Progress, if set, hears what share of the file has been read.
	Progress func(share float64)
	Skipped  Skipped

	// file is the one that is being read.
	file string
	// session, if set, is the only one to read of a database, with its helpers.
	session string
}

// Files returns a file, or those in a folder that may hold conversations.
func Files(target string) (files []string, err error) {
	root, err := filepath.EvalSymlinks(target)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.Type().IsRegular() && (file == root || mayHoldConversations(entry.Name())):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

func mayHoldConversations(name string) bool {
	return isJSON(name) || strings.EqualFold(path.Ext(name), ".zip") || name == "state.db" || name == "opencode.db"
}

func isJSON(name string) bool {
	isResourceFork := strings.HasPrefix(path.Base(name), "._")
	return slices.Contains([]string{".json", ".jsonl"}, strings.ToLower(path.Ext(name))) && !isResourceFork
}

// ReadFile reads one in any of the formats, whatever its name.
func (r *Reader) ReadFile(ctx context.Context, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	r.file = name
	if startsWith(file, "SQLite format 3\x00") {
		_ = file.Close() // closing it later would drop the locks that SQLite takes
		return r.readDatabase(ctx, name)
	}
	return r.Read(ctx, file, info.Size())
}

func startsWith(content io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	_, _ = content.ReadAt(start, 0) // a shorter one has no such start
	return string(start) == magic
}

// Read reads any format but a database.
func (r *Reader) Read(ctx context.Context, content io.ReaderAt, size int64) error {
	if startsWith(content, "PK\x03\x04") {
		return r.readZip(ctx, content, size)
	}
	return r.readText(&metered{ctx: ctx, reader: r, total: size, from: io.NewSectionReader(content, 0, size)})
}

// Recognize returns where the conversations in a file are from, or "" if it has none.
func Recognize(ctx context.Context, content io.ReaderAt, size int64) (origin Origin) {
	r := Reader{Take: func(c *Conversation) error {
		origin = c.Origin
		return fs.SkipAll
	}}
	_ = r.Read(ctx, content, size) // what cannot be read is not one
	return origin
}

func (r *Reader) readZip(ctx context.Context, content io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return damagedZip(err)
	}
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return !isJSON(f.Name) })
	all := &metered{ctx: ctx, reader: r}
	for _, f := range members {
		all.total += int64(min(f.UncompressedSize64, maxUnpacked+1)) // unpacking fails past the size that it states
	}
	if all.total > maxUnpacked {
		return fault.New(fault.Invalid, "the JSON in the zip unpacks to over the limit of 4 GiB").
			WithHint("If you trust it, unpack it and import the folder.")
	}
	outcome := ErrUnknown
	for _, f := range members {
		switch err := r.readMember(f, all); {
		case err == nil:
			outcome = nil
		case !errors.Is(err, ErrUnknown):
			return err
		}
	}
	return outcome
}

func (r *Reader) readMember(f *zip.File, all *metered) error {
	member, err := f.Open()
	if err != nil {
		return damagedZip(err)
	}
	defer member.Close()
	all.from = unpacking{member}
	return r.readText(all)
}

func damagedZip(cause error) error {
	return fault.New(fault.Invalid, "the zip is damaged or cut off (%s)", cause.Error()).WithHint("Download it again.")
}

// unpacking tells a fault of the zip from one of the JSON in it.
type unpacking struct{ member io.Reader }

func (u unpacking) Read(into []byte) (int, error) {
	n, err := u.member.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, damagedZip(err)
	}
	return n, err
}

// sniffed is how much of a text's start tells its format.
const sniffed = 256 << 10

func (r *Reader) readText(from io.Reader) error {
	text := bufio.NewReaderSize(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), sniffed)
	head, err := text.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for line := range bytes.Lines(head) {
		if format := formatOf(line); format != nil {
			return r.readLines(text, format)
		}
	}
	return r.readExport(text)
}

func (r *Reader) take(c *Conversation) error {
	c.File = r.file
	return r.Take(c)
}

func (r *Reader) tell(done, total int64) {
	if r.Progress != nil && total > 0 {
		r.Progress(min(1, float64(done)/float64(total)))
	}
}

// metered tells of the progress of reading, which ends with its context.
type metered struct {
	ctx         context.Context
	reader      *Reader
	from        io.Reader
	done, total int64
}

func (m *metered) Read(into []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(into)
	m.done += int64(n)
	m.reader.tell(m.done, m.total)
	return n, err
}
