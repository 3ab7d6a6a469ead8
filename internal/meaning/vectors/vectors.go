// Package vectors keeps what a vault's words and texts mean, as the embedding model reads them, and finds
// those that are near a question.
//
// The vectors are cache. A word's is kept under its stem, and a text's under a key made of its content.
// A text has its vector only once all its words have theirs, so the texts alone tell what is left to do.
package vectors

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/model"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/words"
)

// version changes whenever the same note gives other vectors.
const version = 1

// Space is a vault's vectors, with the model that made them. It is for one goroutine.
type Space struct {
	from    model.Folder
	encoder *encoder.Encoder
	files   store.Store
	chain   chain
}

func folderOf(root string) string { return store.Store{Root: root}.CachePath("vectors") }

// Require is Open for a caller that cannot do without the model.
func Require(from model.Folder, root string) (*Space, error) {
	e, err := from.Open()
	if err != nil {
		return nil, err
	}
	s := &Space{from: from, encoder: e, files: store.Store{Root: root}}
	s.chain.dir = filepath.Join(folderOf(root), fmt.Sprintf("%s-%d.%d", e.ID(), version, words.Version))
	s.chain.load()
	return s, nil
}

// Open returns nil where there is no model to use. If there should be one, fallback is a line that says so.
func Open(from model.Folder, root string) (s *Space, fallback string) {
	if !IsExpected(from, root) {
		return nil, ""
	}
	s, err := Require(from, root)
	switch {
	case fault.Is(err, fault.NotFound):
		return nil, "The model is missing, so only words count; see nexus doctor."
	case err != nil:
		return nil, "The model is damaged, so only words count; see nexus doctor."
	}
	return s, ""
}

// IsExpected reports whether a vault should have a model. One that has gone is known by the vectors that it left.
func IsExpected(from model.Folder, root string) bool {
	return from.IsInstalled() || from != "" && root != "" && disk.Exists(folderOf(root))
}

// Remove deletes a vault's vectors.
func Remove(root string) error { return os.RemoveAll(folderOf(root)) }

// Close does nothing for nil.
func (s *Space) Close() {
	if s != nil {
		s.chain.close()
		s.encoder.Close()
	}
}

// Key stands for a text's content.
type Key string

// KeyOf takes all that a text's vector depends on.
func KeyOf(content ...string) Key {
	sum := sha256.Sum256([]byte(strings.Join(content, "\x00")))
	return Key(sum[:8])
}

// Text is a note or a record.
type Text struct {
	Key Key
	// Size is a note's, in bytes.
	Size int64
	// Read returns what the text's own vector is made of, if it is to have one, and all that has its words.
	// It fails for a text that has gone.
	Read func() (gist, whole string, err error)
}

// Sentence returns the text that is its own gist.
func Sentence(text string) Text {
	return Text{Key: KeyOf(text), Read: func() (string, string, error) { return text, text, nil }}
}

// Pending returns those that are not embedded yet.
func (s *Space) Pending(texts []Text) []Text {
	return slices.DeleteFunc(slices.Clone(texts), func(t Text) bool { return s.chain.has(textShelf, string(t.Key)) })
}
