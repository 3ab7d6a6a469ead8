package conversation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/chatnote"
	"nexus/internal/parallel"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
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
	// folders has each app's as the disk spells it.
	folders map[string]string
	added   Imported
}

// Plan adds a source for what is new in each conversation, and changes none that is there.
func Plan(p *change.Plan, chats []Chat, role change.Role) (Imported, error) {
	pl := &planner{Plan: p, role: role, language: lang.Lang(p.Before.Schema.Language), folders: map[string]string{}}
	if err := pl.findSources(); err != nil {
		return Imported{}, err
	}
	var apps []string
	drafts := make([]draft, len(chats))
	parallel.Each(len(chats), func(i int) { drafts[i] = pl.draftOf(chats[i]) })
	for i, c := range chats {
		d := drafts[i]
		if len(pl.sources[d.Key]) > d.sources { // so this plan has a part of it
			d = pl.draftOf(c)
		}
		if err := pl.add(d); err != nil {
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
		if chatnote.Is(f) {
			key := chatnote.KeyOf(f)
			pl.sources[key] = append(pl.sources[key], f)
		}
	}
	return nil
}

// draft is what a conversation has that its sources lack.
type draft struct {
	chatnote.Chat
	redacted int
	// sources counts those that it was compared with.
	sources int
	err     error
}

func (pl *planner) draftOf(c Chat) draft {
	d := draft{Chat: chatnote.Chat{Key: keyOf(c.Conversation), Project: c.Project}}
	d.sources = len(pl.sources[d.Key])
	w := newWriter(c.Conversation, pl.language)
	held, err := heldTurns(w, pl.sources[d.Key])
	d.err = err
	d.Turns, d.Continues = w.newTurns(held)
	d.Title = w.title()
	d.redacted = w.redacted
	return d
}

func (pl *planner) add(d draft) (err error) {
	if d.err != nil || len(d.Turns) == 0 {
		pl.added.Known++
		return d.err
	}
	pl.added.Redacted += d.redacted
	for rest := d.Turns; len(rest) > 0 && err == nil; {
		d.Turns, rest = cutSource(rest)
		d.Continues.Path, err = pl.put(d.Chat)
		d.Continues.Turn = d.Turns[len(d.Turns)-1].ID
	}
	return err
}

var plainID = lazy.Regexp(`^(?:[0-9a-f-]{1,36}|\d{8}_\d{6}_[0-9a-f]+|ses_[0-9a-f]{12}\w{14})$`)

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
	date, _ := source.Days(rules)
	name := cmp.Or(date, "undated") + "-" + filename.Slug(source.Title)
	if pl.folders[source.App] == "" {
		if file, err = pl.Before.Locate(path.Join(pl.folder(), source.App, name+".md")); err != nil {
			return "", err
		}
		pl.folders[source.App] = path.Dir(file)
	}
	file = path.Join(pl.folders[source.App], name+".md")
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
	stored := Stored{Path: file, Title: source.Title, Turns: len(source.Turns), Date: date}
	stored.Continues = source.Continues.Path
	pl.added.Conversations = append(pl.added.Conversations, stored)
	return file, nil
}
