// Package sealed keeps large files that are written once and then mapped into memory.
//
// A file is sections of bytes, each with a checksum. Checking them all would cost more than a command may take, so
// a file also has its own time of change written in it. While the two agree, nothing has written to it since.
package sealed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/blevesearch/mmap-go"

	"nexus/internal/storage/disk"
)

// What can be wrong with a file.
var (
	ErrOtherKind = errors.New("another version of Nexus wrote it, or its start is damaged")
	ErrCut       = errors.New("it is cut short")
	ErrDamaged   = errors.New("its checksum is wrong")
)

// IsDamage tells those from an error of the system, which may pass.
func IsDamage(err error) bool {
	return errors.Is(err, ErrOtherKind) || errors.Is(err, ErrCut) || errors.Is(err, ErrDamaged)
}

// Kind names what a file holds and the version of its layout.
type Kind [8]byte

const maxSections = 6

// header starts a file. Its size is a multiple of alignment, as is the start of each section.
type header struct {
	Kind     Kind
	Time     uint32
	Sections [maxSections]struct{ Size, Sum uint32 }
	Sum      uint32
}

func (h header) sum() uint32 {
	h.Sum = 0
	data, _ := binary.Append(nil, binary.NativeEndian, h) // its size is fixed
	return crc32.ChecksumIEEE(data)
}

const alignment = 64

func padding(size int) int { return -size & (alignment - 1) }

// Write puts a file in place as one step, so that a power cut leaves all of it or none.
func Write(path string, kind Kind, sections ...[]byte) error {
	// In the past, so that any later write changes it, and even, as FAT needs.
	h := header{Kind: kind, Time: uint32(time.Now().Add(-time.Minute).Unix()) &^ 1}
	for i, section := range sections {
		h.Sections[i].Size = uint32(len(section))
		h.Sections[i].Sum = crc32.ChecksumIEEE(section)
	}
	h.Sum = h.sum()
	f, err := disk.CreateTemp(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(h.writeTo(f, sections), f.Close()); err != nil {
		return err
	}
	h.seal(f.Name())
	return disk.Rename(f.Name(), path)
}

func (h header) writeTo(f *os.File, sections [][]byte) error {
	if err := binary.Write(f, binary.NativeEndian, h); err != nil {
		return err
	}
	for _, section := range sections {
		if _, err := f.Write(section); err != nil {
			return err
		}
		if _, err := f.Write(make([]byte, padding(len(section)))); err != nil {
			return err
		}
	}
	return f.Sync()
}

func (h header) seal(path string) {
	_ = os.Chtimes(path, time.Time{}, time.Unix(int64(h.Time), 0)) // without it, each opening checks all
}

// File is an open one. Its sections may not be used once it is closed.
type File struct {
	Sections [maxSections][]byte
	path     string
	header   header
	mapped   mmap.MMap
}

// Open maps a file. If it was written to or copied since it was made, all of it is checked.
func Open(path string, kind Kind) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < alignment {
		return nil, ErrCut
	}
	f := &File{path: path}
	if f.mapped, err = mmap.Map(source, mmap.RDONLY, 0); err != nil {
		return nil, err
	}
	err = f.divide(kind)
	if err == nil && info.ModTime().Unix() != int64(f.header.Time) {
		if err = f.CheckAll(); err == nil {
			f.header.seal(path)
		}
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) divide(kind Kind) error {
	err := binary.Read(bytes.NewReader(f.mapped), binary.NativeEndian, &f.header)
	if err != nil || f.header.Kind != kind || f.header.Sum != f.header.sum() {
		return ErrOtherKind
	}
	rest := f.mapped[alignment:]
	for i, section := range f.header.Sections {
		size := int(section.Size)
		if size < 0 || size+padding(size) > len(rest) {
			return ErrCut
		}
		f.Sections[i], rest = rest[:size:size], rest[size+padding(size):]
	}
	return nil
}

// Check reads some sections, and so finds damage that left the file's time alone. It then changes the time,
// so that each later opening finds it too.
func (f *File) Check(sections ...int) error {
	for _, i := range sections {
		if crc32.ChecksumIEEE(f.Sections[i]) != f.header.Sections[i].Sum {
			_ = os.Chtimes(f.path, time.Time{}, time.Now()) // as far as the file may be written
			return ErrDamaged
		}
	}
	return nil
}

// CheckAll is Check of every section.
func (f *File) CheckAll() error {
	for i := range maxSections {
		if err := f.Check(i); err != nil {
			return err
		}
	}
	return nil
}

// Sum returns a section's checksum.
func (f *File) Sum(section int) uint32 { return f.header.Sections[section].Sum }

// Close gives the memory back.
func (f *File) Close() { _ = f.mapped.Unmap() }
