// Package lintfix mends the findings that have one right answer.
package lintfix

import (
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/refactor"
	"nexus/schema"
	"nexus/vault"
)

// Plan plans the repair of each finding that has one right answer, in the files
// that the agent may change. It touches neither updated nor agent, unless they are missing.
func Plan(p *change.Plan, findings []fault.Finding) error {
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	f := fixer{p: p, renamed: map[string]string{}, lives: map[string]life{}}
	f.replay(history)
	var beyond []string
	done := map[string]bool{}
	for _, finding := range findings {
		page := p.Before.File(finding.Path)
		if page == nil || done[page.Path] || finding.Rule != "broken-link" && finding.Rule != "missing-source" && finding.Rule != "frontmatter" {
			continue
		}
		done[page.Path] = true
		old, err := p.Read(page.Path)
		if err != nil {
			return err
		}
		data, err := refactor.Rewrite(p.Before, page, old, func(name string, link note.Link) note.Retarget { return f.target(page, name, link) })
		if err != nil {
			p.Warn(finding.Rule, page.Path, "not fixed: %v", err)
			continue
		}
		if page.Place == schema.Wiki {
			data = p.FillMissing(data, f.known(page))
		}
		switch {
		case string(data) == string(old):
		case p.CheckZone(page.Path, policy.Change) != nil:
			beyond = append(beyond, page.Path)
		default:
			if err := p.Put(page.Path, data, change.Exact); err != nil {
				return err
			}
		}
	}
	if len(beyond) > 0 {
		p.Warn("fix", "", "%s could be fixed, but not by %s: %s", message.Count(len(beyond), lang.Files), p.Agent, message.List(beyond, 5))
	}
	if slices.ContainsFunc(findings, func(f fault.Finding) bool { return f.Rule == "index-drift" }) {
		return indexpage.Rebuild(p)
	}
	return nil
}

type fixer struct {
	p *change.Plan
	// renamed maps a folded path, and its stem, to where the file went.
	renamed map[string]string
	lives   map[string]life
}

// life is the first and the last entry that wrote a file.
type life struct{ first, last *logfile.Entry }

func (f fixer) replay(history []logfile.Entry) {
	for i := range history {
		for _, c := range history[i].Changes {
			switch c.Kind {
			case logfile.Created:
				f.lives[c.Path] = life{&history[i], &history[i]}
			case logfile.Changed:
				f.lives[c.Path] = life{f.lives[c.Path].first, &history[i]}
			case logfile.Moved:
				f.lives[c.Path] = f.lives[c.From]
				f.renamed[filename.Fold(filename.TrimMD(c.From))], f.renamed[filename.Fold(filename.Stem(c.From))] = c.Path, c.Path
			}
		}
	}
}

func (f fixer) target(page *vault.File, name string, link note.Link) note.Retarget {
	snap := f.p.Before
	if found, _ := snap.Resolve(page.Path, name); found != nil || link.Quiet || link.Generated {
		return note.Retarget{}
	}
	cites := link.Form == note.Citation || strings.EqualFold(link.Field, snap.Schema.Key("sources"))
	guess := snap.Guess(name)
	if moved := f.follow(name); moved != nil && cites {
		guess = vault.Guess{File: moved, Why: "moved"}
	}
	if guess.File == nil || guess.File == page || guess.Why == "typo" || guess.Why == "moved" && !cites {
		return note.Retarget{}
	}
	r := note.Retarget{Name: snap.NameFor(page.Path, guess.File)}
	switch {
	case link.Form == note.Citation || link.Form == note.CanvasFile:
		r.Name = guess.File.Path
	case strings.Contains(name, "/"):
		r.Name = filename.TrimMD(guess.File.Path)
	}
	if guess.File.IsNote() && !filename.IsNote(r.Name) && (link.Form != note.Wiki || filename.IsNote(name)) {
		r.Name += ".md"
	}
	if guess.Why == "alias" {
		r.Label = name
	}
	return r
}

// follow returns the file that the log says a name was moved to.
func (f fixer) follow(name string) *vault.File {
	for range 32 {
		name = f.renamed[filename.Fold(filename.TrimMD(name))]
		if file := f.p.Before.File(name); file != nil || name == "" {
			return file
		}
	}
	return nil
}

// known returns the required fields that follow from the page's place, the log and the disk.
func (f fixer) known(page *vault.File) map[string]note.Value {
	known, l := f.p.Defaults(page.Path, page.Note()), f.lives[page.Path]
	updated, agent := min(page.Updated().Format(time.DateOnly), f.p.Today()), policy.External
	if l.last != nil {
		updated, agent = l.last.Time.Format(time.DateOnly), l.last.Agent
	}
	created := updated
	if l.first != nil {
		created = l.first.Time.Format(time.DateOnly)
	}
	known["created"], known["updated"], known["agent"] = note.Literal(created), note.Literal(updated), note.Text(agent)
	for standard := range known {
		if field, _ := f.p.Before.Schema.Field(standard); field.Optional {
			delete(known, standard)
		}
	}
	return known
}
