package policy

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/schema"
)

// Action is what a change does to one file. A move is a Delete and a Create.
type Action uint8

// The actions that zones tell apart.
const (
	Create Action = iota
	Append        // adds to the very end, and leaves every earlier byte
	Change
	Delete
)

// Allows returns nil if the agent may do action to the file at path, which must
// be the file's real path from the vault's root. Otherwise the error says what
// the agent may do.
func (p Policy) Allows(layout *schema.Layout, project, path string, action Action) error {
	if err := p.checkReserved(layout, path, action); err != nil {
		return err
	}
	if p.Name == Owner {
		return nil
	}
	if glob, ok := match(p.Deny, project, path); ok {
		return orPropose(fault.New(fault.Denied, "%s may not write %s; its policy denies %s", p.Name, path, glob))
	}
	if _, ok := match(p.Write, project, path); ok {
		return nil
	}
	if _, ok := match(p.Add, project, path); ok {
		if action == Create || action == Append {
			return nil
		}
		return orPropose(fault.New(fault.Denied, "%s may only create %s or add to its very end", p.Name, path).
			WithHint("Use %s, and name no section.", message.Verb("edit").With("append", "")))
	}
	err := fault.New(fault.Denied, "%s may not write %s; it %s", p.Name, path, p.Describe(project))
	if project == "" && slices.ContainsFunc(slices.Concat(p.Write, p.Add), namesProject) {
		err = err.WithHint("Name your project with %s or NEXUS_PROJECT.", message.Flag("project"))
	}
	return orPropose(err)
}

func namesProject(glob string) bool { return strings.Contains(glob, "{project}") }

// orPropose advises the way round a zone.
func orPropose(refusal *fault.Error) error {
	return refusal.WithHint("%s to ask the owner.", message.Switch("propose"))
}

// checkReserved applies the rules that hold whatever a policy says.
func (p Policy) checkReserved(layout *schema.Layout, path string, action Action) error {
	folded := filename.Fold(path)
	names := strings.Split(folded, "/")
	if slices.Contains(names, ".git") || slices.Contains(names, ".nexus") {
		return fault.New(fault.Denied, "only Nexus writes %s", path).WithHint("Choose a path outside .git and .nexus.")
	}
	place := layout.Place(path)
	switch {
	case place == schema.Log:
		return fault.New(fault.Denied, "only Nexus writes the log, %s", path).
			WithHint("Every change is logged for you; %s adds an entry.", message.Verb("say"))
	case p.Name == Owner:
		return nil
	case place == schema.Steering:
		err := fault.New(fault.Denied, "only the owner writes %s, since it steers git, Nexus or other agents", path)
		return orPropose(err)
	case folded == "hermes.md", action == Create && strings.HasSuffix(folded, "/hermes.md"):
		err := fault.New(fault.Denied,
			"only the owner writes %s, which Hermes loads as its instructions where a disk ignores case", path)
		return orPropose(err.WithHint("Name a page about it hermes-agent.md."))
	case place == schema.Raw && action != Create:
		return fault.New(fault.Denied, "%s is a raw source, which no agent may change, move or remove", path).
			WithHint("Ingest a new version, or put the correction in a wiki page.")
	}
	ops := filename.Fold(layout.Ops)
	for _, verb := range []string{"lesson", "task", "proposal"} {
		if filename.Under(folded, ops+"/"+verb+"s") {
			return fault.New(fault.Denied, "%s changes only through %s", path, message.Verb(verb)).
				WithHint("See %s.", message.Help(verb))
		}
	}
	return nil
}

var globMeta = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, ",", `\,`,
)

// match returns the glob that covers path. A glob with no wildcard also covers
// what lies under the folder that it names.
func match(globs []string, project, path string) (string, bool) {
	path = filename.Fold(path)
	hasProject := project != "" && !strings.ContainsAny(project, `/\`)
	for _, glob := range globs {
		if namesProject(glob) && !hasProject {
			continue
		}
		pattern := filename.Fold(strings.ReplaceAll(glob, "{project}", globMeta.Replace(project)))
		if doublestar.MatchUnvalidated(pattern, path) {
			return glob, true
		}
		if !strings.Contains(glob, "*") && doublestar.MatchUnvalidated(pattern+"/**", path) {
			return glob, true
		}
	}
	return "", false
}

// Describe says in a phrase where the agent may write while on project.
func (p Policy) Describe(project string) string {
	var parts []string
	describe := func(verb string, globs []string) {
		if len(globs) > 0 {
			parts = append(parts, verb+strings.Join(globs, ", "))
		}
	}
	describe("may write ", p.Write)
	describe("may add to ", p.Add)
	describe("may not touch ", p.Deny)
	if len(parts) == 0 {
		return "has no zones"
	}
	text := strings.Join(parts, "; it ")
	if project != "" {
		text = strings.ReplaceAll(text, "{project}", project)
	}
	return text
}
