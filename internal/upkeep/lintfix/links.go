package lintfix

import (
	"slices"
	"strings"

	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// retarget returns what a broken reference is to become, if that is beyond doubt.
func (f *fixer) retarget(page *vault.File, link note.Link) note.Retarget {
	snap, name := f.p.Before, link.Name()
	if link.Quiet || link.Generated {
		return note.Retarget{}
	}
	if fitting := reference.Fits(snap, page.Path, name); fitting != nil {
		return f.ownTwin(page, link, fitting)
	}
	guess := f.sureGuess(page, link)
	if guess.File == nil || guess.File == page {
		return note.Retarget{}
	}
	to := note.Retarget{Name: f.spell(page, guess.File, name, link.Form)}
	if guess.Why == vault.GuessedByAlias {
		to.Label = name // so that the page reads as before
	}
	return to
}

// ownTwin gives its path to a link that could be taken for one into a parallel tree.
func (f *fixer) ownTwin(page *vault.File, link note.Link, fitting []*vault.File) note.Retarget {
	snap := f.p.Before
	meant := snap.Meant(page.Path, link.Name())
	others := slices.DeleteFunc(fitting, func(other *vault.File) bool { return other == meant })
	isNearby := func(file *vault.File) bool { return !snap.InParallelTrees(page.Path, file.Path) }
	if len(others) == 0 || !isNearby(meant) || slices.ContainsFunc(others, isNearby) {
		return note.Retarget{}
	}
	to := note.Retarget{Name: f.spell(page, meant, link.Name(), link.Form)}
	if link.Field == "" && link.Anchor == "" {
		to.Label = link.Name()
	}
	return to
}

// sureGuess never goes by a likely typo. It follows a move only for a
// citation, since a link may be meant for a page that is yet to be written.
func (f *fixer) sureGuess(page *vault.File, link note.Link) vault.Guess {
	snap, name := f.p.Before, link.Name()
	cites := link.Form == note.Citation || strings.EqualFold(link.Field, snap.Schema.Key("sources"))
	if moved := f.past.follow(snap, name); moved != nil && cites {
		return vault.Guess{File: moved, Why: vault.GuessedByMove}
	}
	guess := snap.GuessFrom(page.Path, name)
	if guess.Why == vault.GuessedByTypo || guess.Why == vault.GuessedByMove && !cites {
		return vault.Guess{}
	}
	return guess
}

// spell names a file, for a page, in the style of the broken name.
func (f *fixer) spell(page, file *vault.File, broken string, form note.Form) string {
	var name string
	switch {
	case form == note.Citation || form == note.CanvasFile:
		name = file.Path
	case strings.Contains(broken, "/"):
		name = filename.TrimMD(file.Path)
	default:
		name = f.p.Before.NameFor(page.Path, file)
	}
	wantsExtension := form != note.Wiki || filename.IsNote(broken)
	if wantsExtension && file.IsNote() && !filename.IsNote(name) {
		return name + ".md"
	}
	return name
}
