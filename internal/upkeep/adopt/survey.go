package adopt

import (
	"nexus/internal/fault"
	"nexus/internal/model/schemafile"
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
	// Daily is the folder of the daily notes, if the vault has those.
	Daily string `json:"daily,omitempty"`
	Index string `json:"index"`
	Log   string `json:"log"`
	// Schema is the file for the rules.
	Schema string `json:"schema"`
	// Fields lists the fields in use. "?" marks one that many pages do without.
	Fields []string `json:"fields"`
	Tags   []string `json:"tags"`
	// Softened lists the rules that start as warnings.
	Softened []string `json:"softened"`
	// Off lists the rules that the vault is plainly not kept by.
	Off []string `json:"off,omitempty"`

	timezone, language, dailyFormat string
	// findings are those that the folder had.
	findings []fault.Finding
	// projects is their folder, or empty for the standard one.
	projects string
	fields   []schema.Field
	names    []fieldName
	minLinks int
}

// Fewer notes than this show no convention, so the standard one applies.
const minPages = 3

// newSurvey returns the settings of a new vault.
func newSurvey(timezone, language string) *Survey {
	return &Survey{
		Kind:      NewVault,
		Wiki:      []string{"wiki"},
		Raw:       []string{"raw"},
		Templates: []string{},
		Index:     "index.md",
		Log:       "log.md",
		Schema:    schemafile.Usual,
		Fields:    []string{},
		Tags:      []string{},
		Softened:  []string{},
		timezone:  timezone,
		language:  language,
		minLinks:  2,
	}
}

// take fits the settings to a folder, and returns its snapshot under the layout and the fields that it found.
func (s *Survey) take(root string, lint Linter) (*vault.Snapshot, error) {
	standard, err := snapshotUnder(root, s.Schema, s.block())
	if err != nil {
		return nil, err
	}
	s.look(standard)
	fitted, err := snapshotUnder(root, s.Schema, s.block())
	if err != nil {
		return nil, err
	}
	findings, err := lint(fitted)
	if err != nil {
		return nil, err
	}
	s.soften(findings)
	s.findings = findings
	return fitted, nil
}

func snapshotUnder(root, schemaFile, schemaText string) (*vault.Snapshot, error) {
	rules, err := schema.ParseFile(schemaFile, []byte(schemaText))
	if err != nil {
		return nil, err
	}
	v, err := vault.Assume(root, rules)
	if err != nil {
		return nil, err
	}
	return v.Snapshot(), nil
}

// look works out the layout and the fields of the notes in a snapshot.
func (s *Survey) look(snap *vault.Snapshot) {
	s.findFolders(snap)
	s.findLogAndIndex(snap)
	s.chooseSchemaFile(snap)
	s.Sources = len(snap.Under(s.Raw[0]))
	if s.Sources > 0 {
		s.Kind = LLMWiki
	}
	pages := s.chooseWiki(s.notesByFolder(snap))
	s.Pages = len(pages)
	if s.Kind == NewVault {
		return
	}
	s.findFields(snap, pages)
	if own := ownSchemaNote(snap); own != nil {
		text, _ := own.Read() // one that cannot be read lists no tags
		s.Tags = taxonomy(text)
	}
}

// softenable rules are errors that a vault kept by other tools may well break.
var softenable = []string{"frontmatter", "unknown-tag", "missing-source", "unreadable"}

// soften takes the findings under the surveyed rules, and starts each rule that
// the vault already breaks widely as a warning.
func (s *Survey) soften(findings []fault.Finding) {
	if s.Kind == NewVault {
		return
	}
	isBrokenByOver := func(percent int, rule string) bool {
		files := filesBreaking(rule, findings)
		return files >= minPages && files*100 > s.Pages*percent
	}
	for _, rule := range softenable {
		if isBrokenByOver(10, rule) {
			s.Softened = append(s.Softened, rule)
		}
	}
	if isBrokenByOver(50, "few-links") {
		s.minLinks = 0
	}
	if isBrokenByOver(50, "orphan") || s.Kind == Notes && isBrokenByOver(20, "orphan") {
		s.Off = append(s.Off, "orphan")
	}
}

func filesBreaking(rule string, findings []fault.Finding) int {
	files := map[string]bool{}
	for _, f := range findings {
		if f.Rule == rule {
			files[f.Path] = true
		}
	}
	return len(files)
}
