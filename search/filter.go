package search

import (
	"path"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// Filter narrows a search or a listing. A note must have every tag, and one of
// the values in each other list. Case does not matter.
type Filter struct {
	Types, Statuses, Tags []string
	// By names agents, as the agent field does. An agent includes its helpers.
	By []string
	// In names folders or files.
	In []string
	// Since is the earliest day, as midnight UTC, on which a note was last updated.
	Since time.Time
}

// Empty reports whether the filter lets everything through.
func (f Filter) Empty() bool {
	return len(f.Types)+len(f.Statuses)+len(f.Tags)+len(f.By)+len(f.In) == 0 && f.Since.IsZero()
}

// Match reports whether a file passes the filter.
func (f Filter) Match(file *vault.File) bool {
	switch {
	case !f.MatchPath(file.Path):
		return false
	case len(f.Types) > 0 && !oneOf(f.Types, file.Type()):
		return false
	case len(f.Statuses) > 0 && !oneOf(f.Statuses, file.Status()):
		return false
	case len(f.By) > 0 && !f.MatchAgent(file.Text("agent")):
		return false
	}
	for _, tag := range f.Tags {
		if !hasTag(file, tag) {
			return false
		}
	}
	return f.Since.IsZero() || !file.Updated().Before(f.Since)
}

// hasTag reports whether a file has a tag, or one nested in it.
func hasTag(file *vault.File, want string) bool {
	want = filename.Fold(strings.TrimPrefix(want, "#"))
	return slices.ContainsFunc(file.Tags(), func(tag string) bool { return filename.Within(filename.Fold(tag), want) })
}

// MatchPath applies In alone.
func (f Filter) MatchPath(file string) bool {
	if len(f.In) == 0 {
		return true
	}
	file = filename.Fold(file)
	return slices.ContainsFunc(f.In, func(typed string) bool {
		place := filename.Fold(path.Clean("./" + strings.ReplaceAll(typed, `\`, "/")))
		return filename.Within(file, place) || filename.TrimMD(file) == place
	})
}

// MatchAgent applies By alone.
func (f Filter) MatchAgent(agent string) bool {
	return len(f.By) == 0 || oneOf(f.By, agent) || oneOf(f.By, policy.Base(agent))
}

func oneOf(wanted []string, value string) bool {
	return slices.ContainsFunc(wanted, func(w string) bool { return filename.Same(w, value) })
}
