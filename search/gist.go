package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nexus/internal/meaning/model"
	"nexus/internal/meaning/vectors"
	"nexus/internal/memory/record"
	"nexus/internal/model/chatnote"
	"nexus/internal/model/notekind"
	"nexus/internal/text/excerpt"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/schema"
	"nexus/vault"
)

// gistOf returns what stands for a whole note: its title, its summary and its opening, without markup.
func gistOf(f *vault.File, data []byte) string {
	body, _ := note.Body(note.WithoutRegion(data))
	title := f.Title()
	if !hasTitle(f) {
		title = strings.NewReplacer("-", " ", "_", " ").Replace(title)
		if isCode := strings.ContainsAny(title, "0123456789"); isCode {
			title = ""
		}
	}
	parts := []string{strings.TrimRight(title, "."), strings.TrimRight(f.Summary(), "."), excerpt.Start(string(body))}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ". ")
}

func hasTitle(f *vault.File) bool { return f.Text("title") != "" || f.Head().H1 != "" }

// keyOf has the file's name too, which may be its title.
func keyOf(f *vault.File) vectors.Key { return vectors.KeyOf(f.Rev, filename.Stem(f.Path)) }

// hasGist is false for a template, for a note whose lines are hits of their own, and for one that says next to nothing.
// The model finds any such text near to any short question.
func hasGist(snap *vault.Snapshot, f *vault.File, gist string) bool {
	const fewestLetters = 20
	isLongEnough := utf8.RuneCountInString(gist) >= fewestLetters || words.Unspaced(gist)
	return isLongEnough && f.Place != schema.Template && !notekind.IsHandoffs(snap, f.Path)
}

func textOf(snap *vault.Snapshot, f *vault.File) vectors.Text {
	return vectors.Text{Key: keyOf(f), Size: f.Size, Read: func() (gist, whole string, err error) {
		data, err := f.Read()
		if err != nil || note.Rev(data) != f.Rev {
			return "", "", errors.Join(err, errors.New("the note has just changed"))
		}
		if chatnote.Is(f) {
			data = chatnote.Plain(data)
		}
		gist = gistOf(f, data)
		if !hasGist(snap, f, gist) {
			gist = ""
		}
		return gist, strings.Join(weighted(f, data), "\n"), nil
	}}
}

// corpus is what the model reads of a vault. texts has that of each record, and then that of each file.
type corpus struct {
	records []*record.Record
	files   []*vault.File
	texts   []vectors.Text
}

func newCorpus(all items, searchable []*vault.File) (c corpus) {
	if book, err := all.book(); err == nil { // or a note has just gone
		isIgnored := func(r *record.Record) bool { return !book.IsPublished(r) }
		c.records = slices.DeleteFunc(slices.Clone(book.Records), isIgnored)
	}
	c.files = slices.DeleteFunc(slices.Clone(searchable), func(f *vault.File) bool { return f.Place == schema.Log })
	for _, r := range c.records {
		c.texts = append(c.texts, vectors.Sentence(r.Text))
	}
	for _, f := range c.files {
		c.texts = append(c.texts, textOf(all.snap, f))
	}
	return c
}

// Embed has the model in options.ModelDir read the notes and records that it has not.
// If ctx ends, the next call goes on from there. Without it they are still found by their words.
// options.Wait bounds each wait for another process that is embedding.
func Embed(ctx context.Context, snap *vault.Snapshot, options Options) error {
	return withCorpus(snap, options, func(space *vectors.Space, c corpus) error {
		progress := options.Progress
		if progress == nil {
			progress = func(int, int) {}
		}
		return space.Embed(ctx, c.texts, cmp.Or(options.Wait, time.Hour), progress)
	})
}

// Pending counts the notes and records that Embed would read, and all of them.
func Pending(snap *vault.Snapshot, options Options) (pending, all int, err error) {
	err = withCorpus(snap, options, func(space *vectors.Space, c corpus) error {
		pending, all = len(space.Pending(c.texts)), len(c.texts)
		return nil
	})
	return pending, all, err
}

func withCorpus(snap *vault.Snapshot, options Options, run func(*vectors.Space, corpus) error) error {
	space, err := vectors.Require(model.Folder(options.ModelDir), snap.Root)
	if err != nil {
		return err
	}
	defer space.Close()
	return run(space, newCorpus(newItems(snap, cmp.Or(options.Now, time.Now())), searchable(snap)))
}
