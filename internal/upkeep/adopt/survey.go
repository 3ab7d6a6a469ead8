package adopt

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// Kind is what a folder held before init.
type Kind string

// The kinds.
const (
	NewVault Kind = "new"
	LLMWiki  Kind = "llm-wiki"
	Notes    Kind = "obsidian"
)

// Survey is what init found in a folder, and the settings that follow from it.
type Survey struct {
	Kind      Kind     `json:"kind"`
	Pages     int      `json:"pages"`
	Sources   int      `json:"sources"`
	Wiki      []string `json:"wiki"`
	Raw       []string `json:"raw"`
	Templates []string `json:"templates"`
	Index     string   `json:"index"`
	Log       string   `json:"log"`
	// Fields lists the fields in use. "?" marks one that many pages do without.
	Fields []string `json:"fields"`
	Tags   []string `json:"tags"`
	// Softened lists the rules that start as warnings.
	Softened []string `json:"softened"`

	timezone, language, projects string
	fields                       []schema.Field
	names                        [][2]string
	minLinks                     int
}

// Fewer notes than this show no convention, so the standard one applies.
const minPages = 3

// New returns the settings of a new vault.
func New(timezone, language string) *Survey {
	return &Survey{Kind: NewVault, Wiki: []string{"wiki"}, Raw: []string{"raw"}, Index: "index.md", Log: "log.md", minLinks: 2,
		Templates: []string{}, Fields: []string{}, Tags: []string{}, Softened: []string{}, timezone: timezone, language: language}
}

// Look works out the layout and the fields of the notes in a snapshot.
func (s *Survey) Look(snap *vault.Snapshot) {
	s.findFiles(snap)
	folders := map[string][]*vault.File{}
	for _, f := range snap.Files() {
		top, _, nested := strings.Cut(f.Path, "/")
		switch {
		case nested && slices.Contains(s.Raw, top):
			s.Sources++
		case !f.IsNote() || f.Place == schema.Steering || f.Place == schema.Log || f.Path == s.Index || f.Path == s.Log ||
			slices.ContainsFunc(s.Templates, func(t string) bool { return filename.Under(f.Path, t) }):
		case !nested && !slices.Contains([]string{"readme", "license", "changelog", "contributing"}, filename.Fold(filename.Stem(f.Path))):
			folders["."] = append(folders["."], f)
		case nested && !reserved[filename.Fold(top)] && filename.Unportable(top) == "" && top != obsidianFolder(snap, "daily-notes"):
			folders[top] = append(folders[top], f)
		}
	}
	pages := s.chooseWiki(folders)
	if s.Pages = len(pages); s.Kind == NewVault {
		return
	}
	s.findFields(snap, pages)
	if text, err := snap.Read("SCHEMA.md"); err == nil {
		s.Tags = taxonomy(text)
	}
}

// reserved folders are Nexus's own, or hold no pages by convention.
var reserved = map[string]bool{"ops": true, "mocs": true, "briefings": true, "plans": true, "logs": true, "node_modules": true, "_archive": true, "_meta": true}

func obsidianFolder(snap *vault.Snapshot, plugin string) string {
	var settings struct {
		Folder string `json:"folder"`
	}
	data, _ := snap.Read(".obsidian/" + plugin + ".json")
	_ = json.Unmarshal(data, &settings) // no settings, no folder
	return strings.Trim(settings.Folder, "/")
}

func (s *Survey) findFiles(snap *vault.Snapshot) {
	var logs, indexes []string
	for _, f := range snap.Files() {
		top, _, nested := strings.Cut(f.Path, "/")
		switch name, folder := filename.Fold(path.Base(f.Path)), filename.Fold(top); {
		case nested && (folder == "raw" || folder == "_raw"):
			s.Raw = []string{top}
		case nested && (folder == "templates" || folder == "_templates" || folder == "шаблоны"):
			s.Templates = []string{top}
		case name == "log.md" && strings.Count(f.Path, "/") <= 1:
			if data, _ := f.Read(); !nested || folder == "wiki" || len(logfile.Parse(string(data), time.UTC)) > 0 {
				logs = append(logs, f.Path)
			}
		case name == "index.md" && (!nested || filename.Fold(path.Dir(f.Path)) == "wiki"):
			indexes = append(indexes, f.Path)
		}
	}
	if folder := obsidianFolder(snap, "templates"); len(snap.Under(folder)) > 0 && filename.Unportable(folder) == "" && folder != "ops/templates" {
		s.Templates = []string{folder}
	}
	shallowest := func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }
	if len(logs) > 0 {
		s.Log = slices.MinFunc(logs, shallowest)
	}
	if len(indexes) > 0 {
		s.Index = slices.MinFunc(indexes, shallowest)
	}
	if len(logs) > 0 || len(snap.Under(s.Raw[0])) > 0 {
		s.Kind = LLMWiki
	}
}

func (s *Survey) chooseWiki(folders map[string][]*vault.File) []*vault.File {
	names := slices.Sorted(maps.Keys(folders))
	if i := slices.IndexFunc(names, func(name string) bool { return filename.Fold(name) == "wiki" }); i >= 0 {
		s.Kind, s.Wiki = LLMWiki, names[i:i+1]
		return folders[names[i]]
	}
	byType := slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains([]string{"entities", "concepts", "comparisons", "queries"}, name)
	})
	var pages []*vault.File
	for _, name := range names {
		pages = append(pages, folders[name]...)
	}
	if len(pages) < minPages && !byType {
		s.Kind = NewVault
		return nil
	}
	// Notes at the top are pages only where that is how the vault is kept.
	if loose := len(folders["."]); loose > 0 && loose*4 < len(pages) {
		names, pages = slices.DeleteFunc(names, func(name string) bool { return name == "." }), slices.DeleteFunc(pages, func(f *vault.File) bool {
			return !strings.Contains(f.Path, "/")
		})
	} else if loose > 0 {
		names = []string{"."}
	}
	switch {
	case byType && names[0] == ".":
		s.Kind, s.Wiki, s.projects = LLMWiki, names, "projects"
	case byType:
		s.Kind, s.Wiki, s.projects = LLMWiki, names, "projects"
		for _, name := range []string{"entities", "concepts", "projects", "decisions", "queries", "incubations"} {
			if !slices.Contains(s.Wiki, name) {
				s.Wiki = append(s.Wiki, name)
			}
		}
	default:
		s.Wiki = append([]string{"wiki"}, names...) // agents' new pages get a folder of their own
		if s.Kind == NewVault {
			s.Kind, s.minLinks = Notes, 0
		}
	}
	return pages
}

// Soften takes the findings under the surveyed rules, and starts each rule that
// the vault already breaks widely as a warning.
func (s *Survey) Soften(findings []fault.Finding) {
	broken := func(rule string) int {
		files := map[string]bool{}
		for _, f := range findings {
			if f.Rule == rule {
				files[f.Path] = true
			}
		}
		return len(files)
	}
	if s.Kind == NewVault {
		return
	}
	for _, rule := range []string{"frontmatter", "unknown-tag", "missing-source", "unreadable"} {
		if n := broken(rule); n >= minPages && n*10 > s.Pages {
			s.Softened = append(s.Softened, rule)
		}
	}
	if n := broken("few-links"); n >= minPages && n*2 > s.Pages {
		s.minLinks = 0
	}
}
