package gitstore

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // git's checksum
	"encoding/binary"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"nexus/internal/storage/disk"
)

// index is git's index with its entries left as bytes. Decoding and encoding
// each entry, as go-git's codec does, would be most of the cost of a commit.
// See gitformat-index(5).
type index struct {
	exists    bool
	entries   []indexEntry
	cacheTree []byte
	written   uint32 // the file's mtime, in seconds
	sum       checksum
}

type checksum = [sha1.Size]byte

type indexEntry struct {
	fixed []byte // times, mode, size, id and flags
	path  []byte
	// listedID is set in place of the id, by an entry that git listed.
	listedID string
}

// Where the fields of an entry start.
const (
	mtimeAt   = 8
	modeAt    = 24
	sizeAt    = 36
	idAt      = 40
	flagsAt   = 60
	fixedSize = 62
)

// The bits of an entry's flags.
const (
	assumeUnchangedFlag = 0x8000
	extendedFlag        = 0x4000
	stageMask           = 0x3000
	maxNameLength       = 0xFFF

	skipWorktreeFlag = 0x4000 // among the extended flags
)

func (e indexEntry) mode() Mode    { return Mode(binary.BigEndian.Uint32(e.fixed[modeAt:])) }
func (e indexEntry) size() uint32  { return binary.BigEndian.Uint32(e.fixed[sizeAt:]) }
func (e indexEntry) flags() uint16 { return binary.BigEndian.Uint16(e.fixed[flagsAt:]) }

func (e indexEntry) blob() string {
	return cmp.Or(e.listedID, hex.EncodeToString(e.fixed[idAt:flagsAt]))
}

func (e indexEntry) skipsWorktree() bool {
	return len(e.fixed) > fixedSize && binary.BigEndian.Uint16(e.fixed[fixedSize:])&skipWorktreeFlag != 0
}

var (
	errIndex        = errors.New("git's index is damaged; git status says more")
	errForeignIndex = errors.New("git's index is split or sparse, which only git reads")
)

func (at folders) indexFile() string { return filepath.Join(at.dir, "index") }

// listIndex returns the entries of any index. One that git had to list has no times and sizes.
func (r *Repo) listIndex() (*index, error) {
	ix, err := r.readIndex()
	if !errors.Is(err, errForeignIndex) || r.access.Way != ThroughGit {
		return ix, err
	}
	listing, err := r.output(nil, "ls-files", "--stage", "-v", "-z")
	ix = &index{exists: disk.Exists(r.indexFile())}
	for line := range bytes.SplitSeq(listing, []byte{0}) {
		if facts, path, whole := bytes.Cut(line, []byte{'\t'}); whole {
			ix.entries = append(ix.entries, listedEntry(strings.Fields(string(facts)), path))
		}
	}
	return ix, err
}

// listedEntry takes a tag, a mode, an id and a stage.
func listedEntry(facts []string, path []byte) indexEntry {
	tag := facts[0]
	mode, _ := strconv.ParseUint(facts[1], 8, 32)
	var flags, extended uint16
	if facts[3] != "0" {
		flags |= stageMask
	}
	if tag == strings.ToLower(tag) {
		flags |= assumeUnchangedFlag
	}
	if strings.EqualFold(tag, "S") {
		extended |= skipWorktreeFlag
	}
	e := indexEntry{fixed: make([]byte, fixedSize), path: path, listedID: facts[2]}
	binary.BigEndian.PutUint32(e.fixed[modeAt:], uint32(mode))
	binary.BigEndian.PutUint16(e.fixed[flagsAt:], flags)
	e.fixed = binary.BigEndian.AppendUint16(e.fixed, extended)
	return e
}

// readIndex parses the file again only if its checksum is another.
func (r *Repo) readIndex() (*index, error) {
	if r.isSHA256() {
		return nil, errForeignIndex
	}
	data, exists, err := disk.Read(r.indexFile())
	if !exists {
		return &index{}, err
	}
	if len(data) < 12+sha1.Size || string(data[:4]) != "DIRC" {
		return nil, errIndex
	}
	sum := checksum(data[len(data)-sha1.Size:])
	data = data[:len(data)-sha1.Size]
	unsummed := sum == checksum{} // by index.skipHash
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.index != nil && r.index.sum == sum && !unsummed {
		return r.index, nil
	}
	if !unsummed && sum != sha1.Sum(data) { //nolint:gosec // see the import
		return nil, errIndex
	}
	ix := &index{exists: true, sum: sum}
	if info, err := os.Stat(r.indexFile()); err == nil {
		ix.written = uint32(info.ModTime().Unix())
	}
	if err := ix.parse(data); err != nil {
		return nil, err
	}
	r.index = ix
	return ix, nil
}

func (ix *index) parse(data []byte) error {
	version := binary.BigEndian.Uint32(data[4:])
	count := int(binary.BigEndian.Uint32(data[8:]))
	if version < 2 || version > 4 || count > len(data)/fixedSize {
		return errIndex
	}
	ix.entries = make([]indexEntry, 0, count)
	data = data[12:]
	for len(ix.entries) < count {
		data = ix.readEntry(data, version)
		if data == nil {
			return errIndex
		}
	}
	return ix.readExtensions(data)
}

// readEntry returns what follows the entry, or nil if the entry is cut short.
func (ix *index) readEntry(data []byte, version uint32) []byte {
	size := fixedSize
	if len(data) < size+2 {
		return nil
	}
	if binary.BigEndian.Uint16(data[flagsAt:])&extendedFlag != 0 {
		size += 2
	}
	e := indexEntry{fixed: data[:size]}
	rest := data[size:]
	var shared []byte
	if version == 4 { // each path starts as the one before it did
		reader := bytes.NewReader(rest)
		drop, err := gitbinary.ReadVariableWidthInt(reader)
		if n := len(ix.entries); n > 0 {
			shared = ix.entries[n-1].path
		}
		if err != nil || drop < 0 || int(drop) > len(shared) {
			return nil
		}
		shared = shared[:len(shared)-int(drop)]
		rest = rest[len(rest)-reader.Len():]
	}
	length := bytes.IndexByte(rest, 0)
	used := 1 + length
	if version < 4 {
		used = length + padding(size+length)
	}
	if length < 0 || used > len(rest) {
		return nil
	}
	e.path = rest[:length]
	if len(shared) > 0 {
		e.path = slices.Concat(shared, e.path)
	}
	ix.entries = append(ix.entries, e)
	return rest[used:]
}

func padding(size int) int { return 8 - size%8 }

// readExtensions keeps the cache of tree ids. Git rebuilds the other optional ones.
func (ix *index) readExtensions(data []byte) error {
	for len(data) >= 8 {
		name := string(data[:4])
		size := int(binary.BigEndian.Uint32(data[4:]))
		switch {
		case size > len(data)-8:
			return errIndex
		case name == "TREE":
			ix.cacheTree = data[8 : 8+size]
		case name[0] < 'A' || name[0] > 'Z':
			return errForeignIndex
		}
		data = data[8+size:]
	}
	return nil
}

func (ix *index) search(path string) int {
	byPath := func(e indexEntry, p []byte) int { return bytes.Compare(e.path, p) }
	i, _ := slices.BinarySearchFunc(ix.entries, []byte(path), byPath)
	return i
}

func (ix *index) entry(path string) (indexEntry, bool) {
	if i := ix.search(path); i < len(ix.entries) && string(ix.entries[i].path) == path {
		return ix.entries[i], true
	}
	return indexEntry{}, false
}

// under returns the entries in a folder, whose path ends in a slash.
func (ix *index) under(folder string) []indexEntry {
	start := ix.search(folder)
	end := ix.search(strings.TrimSuffix(folder, "/") + "0") // the byte after the slash
	return ix.entries[start:end]
}

func (ix *index) unmerged() bool {
	return slices.ContainsFunc(ix.entries, func(e indexEntry) bool { return e.flags()&stageMask != 0 })
}
