package conversation

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/chatnote"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/internal/transcript"
	"nexus/vault"
)

// Chat is a conversation, and the project that it was on.
type Chat struct {
	*transcript.Conversation
	Project string
}

// planner adds the sources of some conversations to a plan.
type planner struct {
	*change.Plan
	role     change.Role
	language lang.Lang
	// sources has those of each conversation.
	sources map[chatnote.Key][]*vault.File
	added   Imported
}

// Plan adds a source for what is new in each conversation, and changes none that is there.
func Plan(p *change.Plan, chats []Chat, role change.Role) (Imported, error) {
	pl := &planner{Plan: p, role: role, language: lang.Lang(p.Before.Schema.Language)}
	if err := pl.findSources(); err != nil {
		return Imported{}, err
	}
	var apps []string
	for _, c := range chats {
		if err := pl.add(c); err != nil {
			return Imported{}, err
		}
		if !slices.Contains(apps, c.Origin.Name()) {
			apps = append(apps, c.Origin.Name())
		}
	}
	if count := len(pl.added.Conversations); count > 0 {
		p.Message = cmp.Or(p.Message, strings.Join(apps, ", ")+": "+pl.language.Count(count, lang.Chats))
	}
	return pl.added, nil
}

func (pl *planner) folder() string { return path.Join(pl.Before.Schema.Layout.Raw[0], chatnote.Folder) }

func (pl *planner) findSources() error {
	pl.sources = map[chatnote.Key][]*vault.File{}
	for _, f := range pl.Before.Files() {
		if f.Absent && filename.Under(f.Path, pl.folder()) {
			return fault.New(fault.Invalid, "this clone leaves out %s, so it cannot tell what is new", f.Path).
				WithHint("Add %s to the sparse checkout.", pl.folder())
		}
		if key, isChat := chatnote.KeyOf(f); isChat {
			pl.sources[key] = append(pl.sources[key], f)
		}
	}
	return nil
}

func (pl *planner) add(c Chat) error {
	source := chatnote.Chat{Key: keyOf(c.Conversation), Project: c.Project}
	held := map[string]string{} // the path of each turn, by its id
	for _, f := range pl.sources[source.Key] {
		for _, id := range f.Note().Blocks {
			held[id] = f.Path
		}
	}
	w := writer{Conversation: c.Conversation, language: pl.language}
	turns, continues := w.newTurns(held)
	if len(turns) == 0 {
		pl.added.Known++
		return nil
	}
	source.Title = w.title()
	source.Continues = continues
	pl.added.Redacted += w.redacted
	for len(turns) > 0 {
		source.Turns, turns = cutSource(turns)
		file, err := pl.put(source)
		if err != nil {
			return err
		}
		source.Continues = file
	}
	return nil
}

var plainID = regexp.MustCompile(`^(?:[0-9a-f-]{1,36}|\d{8}_\d{6}_[0-9a-f]+|ses_[0-9a-f]{12}\w{14})$`)

// keyOf keeps an id as it is only in the forms that the programs use, since any other text could be a credential.
func keyOf(c *transcript.Conversation) chatnote.Key {
	key := chatnote.Key{App: string(c.Origin), ID: c.ID}
	switch {
	case c.ID == "":
		key.ID = digest(c.Began.UTC().String(), c.Entries[0].ID, c.Entries[0].Text)
	case !plainID.MatchString(c.ID):
		key.ID = digest(c.ID)
	}
	return key
}

// digest is twice as long as a short id, of which two would be the same in a chat of 100,000 messages.
func digest(texts ...string) string { return shortid.Of(texts...) + shortid.Of(append(texts, "")...) }

// sourceBytes is the size past which a conversation goes on in another source.
const sourceBytes = 256 << 10

func cutSource(turns []chatnote.Turn) (first, rest []chatnote.Turn) {
	const heading = 60
	size := 0
	for i, t := range turns {
		if size > sourceBytes {
			return turns[:i], turns[i:]
		}
		size += heading + len(t.Quote)
	}
	return turns, nil
}

func (pl *planner) put(source chatnote.Chat) (file string, err error) {
	rules := pl.Before.Schema
	date := source.Turns[0].Date(rules)
	name := cmp.Or(date, "undated") + "-" + filename.Slug(source.Title)
	if file, err = pl.Before.Locate(path.Join(pl.folder(), source.App, name+".md")); err != nil {
		return "", err
	}
	if pl.Occupant(file) != "" { // a number would be another in another clone
		file = pl.FreePath(filename.TrimMD(file) + "-" + shortid.Of(source.ID, source.Turns[0].ID) + ".md")
	}
	data := source.Format(rules)
	if len(note.FindSecrets(data)) > 0 { // one that only the joining of its parts has made
		clean, count := note.Redact(string(data))
		data = []byte(clean)
		pl.added.Redacted += count
	}
	if err := pl.Put(file, data, pl.role); err != nil {
		return "", err
	}
	pl.sources[source.Key] = append(pl.sources[source.Key], pl.After.File(file))
	stored := Stored{Path: file, Title: source.Title, Turns: len(source.Turns), Date: date, Continues: source.Continues}
	pl.added.Conversations = append(pl.added.Conversations, stored)
	return file, nil
}
