package ingest

import (
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/model/succession"
	"nexus/internal/storage/local"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/schema"
	"nexus/vault"
)

// lastTaken holds the digest that each file of this machine had when it was last taken in.
// It is this clone's own, so that no path of the machine goes into git.
const lastTaken = local.File[map[string]string]("ingested")

// Remember notes which files a batch came from, so that they are known again once they have changed.
func (sources Batch) Remember(root string) error {
	if !slices.ContainsFunc(sources, func(s *Source) bool { return s.onDisk != "" }) {
		return nil
	}
	return lastTaken.Update(root, func(digests *map[string]string) error {
		for _, s := range sources {
			if s.onDisk != "" {
				local.Put(digests, s.onDisk, s.digest())
			}
		}
		return nil
	})
}

// versions finds the sources that a new one is a later version of.
type versions struct {
	held
	table     succession.Table
	lastTaken map[string]string
	// byOrigin holds the notes of sources by their URL, or else by their file's name.
	byOrigin map[string][]*vault.File
}

func newVersions(h held) versions {
	v := versions{held: h, table: succession.OfSources(h.snap), byOrigin: map[string][]*vault.File{}}
	v.lastTaken, _ = lastTaken.Read(h.snap.Root) // without it the names and the words decide
	for _, f := range h.snap.Files() {
		if f.Place == schema.Raw && f.IsNote() {
			for _, origin := range originKeys(f.Text(urlField), f.Text(askedField), f.Text(fileField)) {
				v.byOrigin[origin] = append(v.byOrigin[origin], f)
			}
		}
	}
	return v
}

// originKeys knows a download by the address that was asked for too, which may lead to another each time.
func originKeys(url, askedURL, name string) []string {
	if askedURL == "" {
		return []string{originKey(url, name)}
	}
	return []string{originKey(url, name), originKey(askedURL, name)}
}

// originKey is the same for two spellings of one address, and for one file's name in any folder.
func originKey(url, name string) string {
	if url == "" {
		return "file " + filename.Fold(path.Base(name))
	}
	url, _, _ = strings.Cut(url, "#")
	return strings.TrimSuffix(url, "/")
}

// before returns the latest versions that the vault has of a source, unless their text is the same.
// One URL is one source, and so is one path. One name is that only where much of the text is the same too.
func (v versions) before(s *Source) (latest []*vault.File) {
	var earlier []*vault.File
	if digest := v.lastTaken[s.onDisk]; digest != "" {
		earlier = slices.Clone(v.claiming[digest])
	}
	for _, origin := range originKeys(s.URL, s.askedURL, s.Name) {
		for _, f := range v.byOrigin[origin] {
			if s.URL != "" || sharesMuch(s.text, textOf(f)) {
				earlier = append(earlier, f)
			}
		}
	}
	for _, f := range earlier {
		for _, last := range append(v.table.Heirs(f), f) {
			if !v.table.FateOf(last).HasEnded && !slices.Contains(latest, last) && !s.hasTextOf(last) {
				latest = append(latest, last)
			}
		}
	}
	return latest
}

func textOf(f *vault.File) string {
	data, _ := f.Read() // lint reports a file that cannot be read
	body, _ := note.Body(data)
	return string(body)
}

// hasTextOf reports whether only what is around the text has changed, as a web page's scripts do at each visit.
func (s *Source) hasTextOf(companion *vault.File) bool {
	_, stored, _ := strings.Cut(note.Tidy(textOf(companion)), "\n") // after the link to the original
	return s.kind == attachment && s.text != "" && strings.TrimSpace(stored) == strings.TrimSpace(note.Tidy(s.text))
}

// sharesMuch reports whether two texts have at least half of their pairs of words in common.
func sharesMuch(a, b string) bool {
	ours, theirs := wordPairs(a), wordPairs(b)
	shared := 0
	for pair := range ours {
		if theirs[pair] {
			shared++
		}
	}
	return shared > 0 && 4*shared >= len(ours)+len(theirs)
}

func wordPairs(text string) map[[2]string]bool {
	const compared = 64 << 10
	text = text[:min(len(text), compared)]
	pairs := map[[2]string]bool{}
	previous := ""
	words.Scan(text, func(w words.Word) {
		word := text[w.Start:w.End]
		pairs[[2]string{previous, word}] = true
		previous = word
	})
	return pairs
}

// tellOfVersion says what a stored source follows, and which pages must now be brought up to date.
func (stored *Stored) tellOfVersion(p *change.Plan, table succession.Table, previous []*vault.File) {
	if len(previous) == 0 {
		return
	}
	stored.Previous = previous[0].Path
	for _, f := range table.WithEarlier(previous) {
		for _, page := range Citers(p.Before, f) {
			if isCurrentPage(p.Before, page) && !slices.Contains(stored.Stale, page.Path) {
				stored.Stale = append(stored.Stale, page.Path)
			}
		}
	}
	slices.Sort(stored.Stale)
	p.Tell("%s is a new version of %s", stored.Path, stored.Previous)
	if len(stored.Stale) > 0 {
		p.Tell("These cite an older version; bring them up to date, and cite the new one: %s",
			message.List(stored.Stale, 30))
	}
}

func isCurrentPage(snap *vault.Snapshot, f *vault.File) bool {
	return f.Place == schema.Wiki && life.Of(f.Status()).Holds() && !notekind.IsHandoffs(snap, f.Path)
}
