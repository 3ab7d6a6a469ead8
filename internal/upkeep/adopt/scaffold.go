package adopt

import (
	"bytes"
	"cmp"
	"embed"
	"slices"
	"strings"
	"text/template"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/policyfile"
	"nexus/internal/model/schemafile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

const guideFile = "AGENTS.md"

// scaffold adds what a vault is missing. A file that exists is only ever appended to.
// It keeps the first error, after which its steps do nothing.
type scaffold struct {
	p        *change.Plan
	rules    *schema.Schema
	language lang.Lang
	err      error
}

func newScaffold(p *change.Plan) *scaffold {
	return &scaffold{p: p, rules: p.Before.Schema, language: lang.Lang(p.Before.Schema.Language)}
}

// build gives a folder all that a vault has. block is the yaml nexus block of its rules.
func (s *scaffold) build(block string) error {
	if err := s.addRules(block); err != nil {
		return err
	}
	s.addGuide()
	s.addLogAndIndex()
	s.addGitRules(handoffsRule)
	warnOfTracked(s.p)
	s.addTeam()
	s.addTemplates()
	return s.err
}

// restore gives a vault only what it cannot do without.
func (s *scaffold) restore() error {
	s.create(s.guidePath(), s.text(guideFile))
	s.addLogAndIndex()
	s.addGitRules()
	s.addTeam()
	return s.err
}

func (s *scaffold) addRules(block string) error {
	heading := s.language.Say("## Rules that Nexus enforces\n\n", "## Правила, за которыми следит Nexus\n\n")
	file := s.rules.File
	s.update(file, func(data []byte) []byte {
		if data == nil {
			return []byte(s.text(schemafile.Usual) + "\n" + block)
		}
		return note.AppendBlock(data, heading+block)
	})
	if s.err != nil {
		return s.err
	}
	if text, _ := s.p.Read(file); !schema.HasBlock(text) {
		return fault.New(fault.Invalid, "%s ends inside a code block, which would swallow the rules", file).
			WithHint("Close its last fence, and run %s again.", message.Verb("init"))
	}
	if file == schemafile.Spare {
		s.p.Warn("init", file, "the rules are in this file, which Obsidian does not show, "+
			"since a SCHEMA.md would be taken for your note of that name")
	}
	return nil
}

// guidePath is another where links to a page named "agents" would open the guide, which hosts then do not load.
func (s *scaffold) guidePath() string {
	file := harmlessName(s.p.Before, guideFile)
	if file != guideFile && s.p.Before.File(file) == nil {
		s.p.Warn("init", file, "as AGENTS.md it would take over the links to a page of that name, so no "+
			"host loads it; "+
			"give those links their folder, and then rename it")
	}
	return file
}

func (s *scaffold) addGuide() {
	guide := s.text(guideFile)
	s.update(s.guidePath(), func(data []byte) []byte {
		switch {
		case data == nil:
			return []byte(guide)
		case bytes.Contains(data, []byte("nexus context")): // it tells of Nexus already
			return data
		}
		return note.AppendBlock(data, "#"+guide) // its title becomes a section's
	})
}

var (
	logOpening = lang.Phrase{
		English: "# Log\n\nEvery change to this vault, oldest first. Only Nexus writes here.\n",
		Russian: "# Лог\n\nВсе изменения хранилища, от старых к новым. Пишет сюда только Nexus.\n",
	}
	indexOpening = lang.Phrase{
		English: "# Index\n\nWrite your own way in here. Below, Nexus lists every page that you do not link to.\n",
		Russian: "# Указатель\n\nЗдесь можно составить своё оглавление. " +
			"Ниже Nexus перечисляет страницы, на которые вы не сослались.\n",
	}
)

func (s *scaffold) addLogAndIndex() {
	layout := &s.rules.Layout
	if s.p.Before.File(layout.Log) == nil {
		s.create(layout.Log, logOpening.In(s.language))
	}
	index := note.SetRegion([]byte(indexOpening.In(s.language)), "")
	s.create(layout.Index, string(index))
}

func (s *scaffold) addTeam() {
	if len(s.p.Before.Team) > 0 { // an agent that the owner removed stays removed
		return
	}
	for _, agent := range firstTeam(s.language, &s.rules.Layout) {
		s.create(policyfile.Path(agent.Name), string(policyfile.Text(agent)))
	}
}

//go:embed files
var files embed.FS

// text returns one of the embedded files, in the vault's language and with its folders.
func (s *scaffold) text(name string) string {
	layout := &s.rules.Layout
	places := struct{ Raw, Wiki, Ops, Index, Log, Schema string }{
		Schema: s.rules.File,
		Raw:    foldersAsCode(layout.Raw...),
		Wiki:   foldersAsCode(layout.Wiki...),
		Ops:    foldersAsCode(layout.Ops),
		Index:  note.Code(layout.Index),
		Log:    note.Code(layout.Log),
	}
	t := template.Must(template.ParseFS(files, "files/"+s.rules.Language+"/"+name))
	var out strings.Builder
	_ = t.Execute(&out, places) // a test runs every template
	return strings.ReplaceAll(out.String(), "\r\n", "\n")
}

func foldersAsCode(folders ...string) string {
	var spans []string
	for _, folder := range folders {
		spans = append(spans, note.Code(folder+"/"))
	}
	return strings.Join(spans, ", ")
}

func (s *scaffold) update(file string, edit func(data []byte) []byte) {
	if s.err != nil {
		return
	}
	if resolved, err := s.p.Before.Locate(file); err != nil || resolved != file {
		s.leaveAlone(file, resolved)
		return
	}
	s.err = s.p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		edited := edit(data)
		if problem := note.NotText(data); problem.Text != "" && !bytes.Equal(edited, data) {
			return nil, fault.New(fault.Invalid, "line %d: %s", problem.Line, message.Stored(problem.Text)).
				WithHint("Nexus has to add to this file.")
		}
		return edited, nil
	})
}

// leaveAlone passes over a file whose name leads elsewhere. Only without its rules can there be no vault.
func (s *scaffold) leaveAlone(file, leadsTo string) {
	if file != s.rules.File {
		s.p.Warn("init", file, "left alone: it is a symlink, or is there under another spelling")
		return
	}
	s.err = fault.New(fault.Conflict, "%s cannot be written, because of %s", file, cmp.Or(leadsTo, "a symlink")).
		WithHint("Rename that to %s, or to something else.", file)
}

// create leaves a file that exists as it is.
func (s *scaffold) create(file, text string) {
	s.update(file, func(data []byte) []byte {
		if data == nil {
			return []byte(text)
		}
		return data
	})
}

// addLines appends those that a file lacks.
func (s *scaffold) addLines(file string, wanted ...string) {
	s.update(file, func(data []byte) []byte {
		have := strings.Split(note.Tidy(string(data)), "\n")
		for _, line := range wanted {
			if !slices.Contains(have, line) {
				data = note.Append(data, line)
			}
		}
		return data
	})
}
