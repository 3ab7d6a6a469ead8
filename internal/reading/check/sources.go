package check

import (
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

func missingSource(c *checker, f *vault.File) {
	if key, isChecked := c.sourcesField(f); isChecked {
		for _, source := range c.Sources(f) {
			if source.Missing {
				at := atField(f, key).about(source.Name)
				c.report(at, "the source %q names no file; %s", source.Name, c.sourceAdvice(source.Name))
			}
		}
	}
	for _, e := range c.edges {
		if e.To == nil && e.Link.Form == note.Citation && isWritten(e) {
			c.report(atLink(e), "the citation %q names no file; %s", e.Link.Target, c.sourceAdvice(e.Link.Target))
		}
	}
}

// sourcesField returns the vault's name for that field, and whether it must name files in this note.
func (r *run) sourcesField(f *vault.File) (key string, isChecked bool) {
	field, _ := r.Schema.Field("sources")
	return field.Name, f.Place == schema.Wiki && field.Type == "sources"
}

func (r *run) sourceAdvice(name string) message.Message {
	if guess := r.Guess(name); guess.File != nil {
		return message.New("did you mean %s?", guess.File.Path)
	}
	return message.New("ingest it first, or give a URL")
}
