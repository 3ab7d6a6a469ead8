package check

import (
	"slices"
	"strings"

	"nexus/internal/model/life"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

func missingSource(c *checker, f *vault.File) {
	if key, isChecked := c.sourcesField(f); isChecked {
		for _, source := range c.Sources(f) {
			if source.Missing && (key == "sources" || !isProse(source)) {
				at := atField(f, key).about(source.Name)
				c.report(at, "the source %q names no file; %s", source.Name, c.sourceAdvice(f, source.Name))
			}
		}
	}
	for _, e := range c.edges {
		if e.To == nil && e.Link.Form == note.Citation && isWritten(e) {
			c.report(atLink(e), "the citation %q names no file; %s", e.Link.Target, c.sourceAdvice(f, e.Link.Target))
		}
	}
}

// isProse tells "A talk with Ann", which an adopted field may hold, from a file's name.
func isProse(source vault.Source) bool {
	return source.Text == source.Name && strings.Contains(source.Name, " ") && !pathLike.MatchString(source.Name)
}

var pathLike = lazy.Regexp(`[/\\]|\.[a-zA-Z]\w{1,4}$`)

// sourcesField returns the vault's name for that field, and whether it must name files in this note.
func (r *run) sourcesField(f *vault.File) (key string, isChecked bool) {
	field, _ := r.Schema.Field("sources")
	return field.Name, f.Place == schema.Wiki && field.Type == "sources"
}

func (r *run) sourceAdvice(f *vault.File, name string) message.Message {
	if guess := r.GuessFrom(f.Path, name); guess.File != nil {
		return message.New("did you mean %s?", guess.File.Path)
	}
	return message.New("ingest it first and cite the path that it gets, or give a URL")
}

// staleSource finds a page that cites a source, and not its latest version.
func staleSource(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || !c.speaksNow(f) {
		return
	}
	cited := c.citedSources(f)
	if len(cited) == 0 || c.versions().IsEmpty() || !life.Of(f.Status()).Holds() {
		return
	}
	isCited := func(source *vault.File) bool {
		return slices.ContainsFunc(cited, func(other citation) bool { return other.source == source })
	}
	for _, old := range cited {
		if latest := c.versions().Heirs(old.source); len(latest) > 0 && !slices.ContainsFunc(latest, isCited) {
			c.report(old.at, "%s has a newer version; bring the page up to date, and cite %s",
				old.source.Path, latest[0].Path)
		}
	}
}

// citation is the first place at which a page cites a source, which is known by its note.
type citation struct {
	source *vault.File
	at     spot
}

func (c *checker) citedSources(f *vault.File) (cited []citation) {
	add := func(file *vault.File, at spot) {
		if file == nil || file.Place != schema.Raw {
			return
		}
		source := ingest.Companion(c.Snapshot, file)
		if !slices.ContainsFunc(cited, func(have citation) bool { return have.source == source }) {
			cited = append(cited, citation{source, at.about(source.Path)})
		}
	}
	for _, source := range c.Sources(f) {
		add(source.File, atField(f, c.Schema.Key("sources")))
	}
	for _, e := range c.edges {
		if isWritten(e) {
			add(e.To, atLink(e))
		}
	}
	return cited
}
