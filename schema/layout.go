package schema

import (
	"path"
	"slices"
	"strings"

	"nexus/internal/text/filename"
)

// Layout says where the parts of a vault live, as slash-separated paths from
// its root. The wiki folder "." means every note that has no other place.
type Layout struct {
	Raw, Wiki, Templates []string
	// Ops, Mocs, Projects, Briefings, Plans and Journal are folders.
	Ops, Mocs, Projects, Briefings, Plans, Journal string
	// Index and Log are files. Archive is the folder that takes full logs.
	Index, Log, Archive string
	// Daily is the folder of the owner's own daily notes, if any. DailyFormat names them, in Obsidian's way.
	Daily, DailyFormat string
}

// Place is the part of a vault that a file belongs to.
type Place uint8

// The places of a vault.
const (
	Other    Place = iota
	Wiki           // a compiled page, held to the schema
	Raw            // a source
	Ops            // an operating note
	Template       // a template for new notes
	Map            // a map of content, catalogue or dashboard
	Dated          // a briefing, plan or journal entry
	Index          // the index
	Log            // the log or one of its archives
	Steering       // a file that steers git, Nexus or agents
)

// steeringNames are Nexus's rules, and the files that an agent host loads as instructions or settings.
var steeringNames = []string{
	"schema.md", "agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md",
	"opencode.json", "opencode.jsonc",
}

// Place returns the place of the file at p. Case and Unicode form do not matter, except in HERMES.md.
func (l *Layout) Place(p string) Place {
	// In any other case it is a page about Hermes.
	isHermesOwn := p == "HERMES.md" || strings.HasSuffix(p, "/HERMES.md")
	p = filename.Fold(p)
	under := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			return !startsOtherwise(p, folder) && filename.Under(p, filename.Fold(folder))
		})
	}
	name := p[strings.LastIndexByte(p, '/')+1:]
	switch {
	case filename.Hidden(p), isHermesOwn, slices.Contains(steeringNames, name):
		return Steering
	case under(l.Raw...):
		return Raw
	case p == filename.Fold(l.Index):
		return Index
	case p == filename.Fold(l.Log), l.isArchive(p, name):
		return Log
	case under(l.Templates...):
		return Template
	case under(l.Briefings, l.Plans, l.Journal):
		return Dated
	case under(l.Mocs):
		return Map
	case under(l.Ops):
		return Ops
	case l.Daily != "" && l.Daily != "." && under(l.Daily):
		return Other
	case filename.IsNote(p) && under(l.Wiki...):
		return Wiki
	}
	return Other
}

// startsOtherwise rules out most folders by their first letter, which spares folding each for every file of a vault.
func startsOtherwise(folded, folder string) bool {
	isLetter := func(s string) bool { return s != "" && s[0] >= 'a' && s[0] <= 'z' }
	return isLetter(folded) && isLetter(folder) && folded[0] != folder[0]
}

// isArchive matches logs/log-2026-03-02-HASH.md, and other tools' log-2026.md
// beside the log.
func (l *Layout) isArchive(p, name string) bool {
	if !isArchiveName(name) {
		return false
	}
	folder := path.Dir(p)
	return filename.Same(folder, l.Archive) || filename.Same(folder, path.Dir(l.Log))
}

func isArchiveName(name string) bool {
	if len(name) < len("log-2026.md") || !strings.HasPrefix(name, "log-") {
		return false
	}
	year := name[len("log-"):len("log-2026")]
	return strings.Trim(year, "0123456789") == "" && filename.IsNote(name)
}
