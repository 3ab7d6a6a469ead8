// Package postings keeps which documents have which terms, in bleve's segments.
//
// It does without bleve's engine, whose start builds tables for fuzzy queries that take a third of a hook's time.
// That leaves little to do: a segment never changes, so a list of them and of their dropped documents is the index.
package postings

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/RoaringBitmap/roaring/v2"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// Index is some segments. It knows a document by a number, which holds until the next change.
// Several goroutines may read it at once.
type Index struct {
	// dir is empty for one in memory.
	dir      string
	segments []*Segment
}

// Segment is documents that were indexed together.
type Segment struct {
	zap     segment.Segment
	file    Listed
	dropped *roaring.Bitmap
}

// Listed is what the caller keeps of a segment, to open it again.
type Listed struct {
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
	Sum      uint32 `json:"sum"`
	Dropped  []byte `json:"dropped,omitempty"`
}

// Open maps the listed segments of a folder. With no folder the index is in memory.
func Open(dir string, listing []Listed) (*Index, error) {
	ix := &Index{dir: dir}
	for _, listed := range listing {
		s, err := ix.open(listed)
		if err != nil {
			ix.Close()
			return nil, err
		}
		ix.segments = append(ix.segments, s)
	}
	return ix, nil
}

// open checks a file that has been written to or copied, since bleve trusts its bytes and may crash on damaged ones.
func (ix *Index) open(listed Listed) (s *Segment, err error) {
	path := filepath.Join(ix.dir, listed.Name)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() != listed.Size || info.ModTime().UnixNano() != listed.Modified {
		found, err := describe(path)
		if err != nil || found.Sum != listed.Sum {
			return nil, errors.Join(err, errors.New("the search index is damaged"))
		}
		listed.Modified = found.Modified
	}
	s = &Segment{file: listed, dropped: roaring.New()}
	if listed.Dropped != nil {
		if err := s.dropped.UnmarshalBinary(listed.Dropped); err != nil {
			return nil, err
		}
	}
	s.zap, err = new(zap.ZapPlugin).Open(path)
	return s, err
}

func describe(path string) (Listed, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Listed{}, err
	}
	data, err := os.ReadFile(path)
	sum := crc32.ChecksumIEEE(data)
	return Listed{Name: info.Name(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Sum: sum}, err
}

// Listing returns what Open takes.
func (ix *Index) Listing() (listing []Listed) {
	for _, s := range ix.segments {
		if !s.dropped.IsEmpty() {
			s.file.Dropped, _ = s.dropped.ToBytes() // into memory
		}
		listing = append(listing, s.file)
	}
	return listing
}

// Close gives the memory back.
func (ix *Index) Close() {
	for _, s := range ix.segments {
		_ = s.zap.Close() // it was only read
	}
	ix.segments = nil
}
