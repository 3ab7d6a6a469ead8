package change

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Write is a request to create or replace a whole file.
type Write struct {
	Path, Content, Base string
	Force               bool
	// Set holds fields as KEY=VALUE.
	Set []string
}

// Edit is a request to change parts of a page. The text is changed first, then
// the fields, in the order of this struct.
type Edit struct {
	Page, Base string
	// Replace and With, or Section and With, or Append with or without Section.
	Replace, With, Append *string
	Section               string
	All                   bool
	// Set, Add and Remove hold KEY=VALUE, and Unset keys.
	Set, Unset, Add, Remove []string
}

// textTypes are the extensions that are taken as meant. Any other name, such as
// "Release 2.1" or "Node.js", is a note's.
var textTypes = []string{".md", ".canvas", ".base", ".txt", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".svg", ".html", ".css", ".xml"}

// Target turns a typed path into the path of the file to write. It returns as
// clash the existing file whose name differs only in case.
func (p *Plan) Target(typed string) (file, clash string, err error) {
	if strings.HasSuffix(typed, "/") || strings.HasSuffix(typed, `\`) {
		return "", "", fault.New(fault.Usage, "%s names a folder", typed).WithHint("Add the page's name.")
	}
	if file, err = p.Before.Locate(typed); err != nil {
		return "", "", err
	}
	if file == "." {
		return "", "", fault.New(fault.Usage, "%s is the vault itself", typed).WithHint("Add the page's name.")
	}
	name := path.Base(strings.ReplaceAll(typed, `\`, "/"))
	if !slices.Contains(textTypes, strings.ToLower(path.Ext(file))) && !filename.Hidden(file) && p.After.File(file) == nil {
		return p.Target(typed + ".md")
	}
	if occupant := p.Occupant(file); occupant != "" {
		file = occupant
	}
	if have := path.Base(file); p.After.File(file) != nil && filename.Same(have, name) && norm.NFC.String(have) != norm.NFC.String(name) {
		clash = file
	}
	if p.After.File(file) == nil && !filename.Hidden(file) {
		file = p.Spell(path.Join(path.Dir(file), norm.NFC.String(path.Base(file))))
	}
	return file, clash, nil
}

// CaseClash is the refusal of a name that Windows and macOS take for another's.
func (p *Plan) CaseClash(typed, existing string) error {
	return fault.New(fault.Invalid, "cannot create %s beside %s: on Windows and macOS they are one file", typed, existing).
		WithHint("Change that page, or use this name: %s", p.Free(path.Join(path.Dir(existing), filename.Stem(strings.ReplaceAll(typed, `\`, "/"))+path.Ext(existing))))
}

// Early refuses what the zones are sure to refuse. It comes before other checks,
// whose advice an agent could not follow there anyway.
func (p *Plan) Early(file string, action policy.Action) error {
	if p.Proposing {
		return p.May(policy.Owner, file, action)
	}
	return p.May(p.Agent, file, action)
}

// Write adds a whole file to the plan.
func (p *Plan) Write(w Write) error {
	file, clash, err := p.Target(w.Path)
	if err != nil {
		return err
	}
	least := policy.Create
	if p.Before.File(file) != nil {
		least = policy.Append
	}
	if err := p.Early(file, least); err != nil {
		return err
	}
	if clash != "" && w.Base == "" {
		return p.CaseClash(w.Path, clash)
	}
	old, err := p.Read(file)
	if err != nil {
		return err
	}
	if len(old) > 0 && strings.TrimSpace(w.Content) == "" { // as when the pipe before it failed
		return fault.New(fault.Usage, "the text is empty, and would wipe %s", file).WithHint("To change a field use edit, and to remove the page use rm.")
	}
	data := note.Restyle(old, w.Content)
	if data, err = p.setFields(data, Edit{Set: w.Set}); err != nil {
		return fault.Within(err, "%s", file)
	}
	if err := p.CheckBase(file, w.Base); err != nil {
		return err
	}
	if old != nil && w.Base == "" && !w.Force && !same(old, data) {
		if err := p.Early(file, (&Step{Old: old, New: data}).Action()); err != nil {
			return err
		}
		return fault.New(fault.Conflict, "%s exists", file).
			WithHint("Change it with nexus edit, or read it and pass its rev as --base. --force replaces it unread.")
	}
	err = p.Put(file, data, Asked)
	p.byPath[file].whole = true
	return err
}

// Edit adds an edit of a page to the plan.
func (p *Plan) Edit(e Edit) error {
	if err := e.check(); err != nil {
		return err
	}
	file, err := p.After.Find(e.Page)
	if err == nil {
		file, err = p.Real(file)
	}
	if err == nil && p.Before.File(file) != nil {
		err = p.Early(file, policy.Append)
	}
	if err != nil {
		return err
	}
	if err := p.CheckBase(file, e.Base); err != nil {
		return err
	}
	return p.Update(file, Asked, func(data []byte) ([]byte, error) {
		if m := note.NotText(data); m.Text != "" {
			return nil, fault.New(fault.Invalid, "line %d: %s", m.Line, m.Text)
		}
		if data, err = e.changeText(data); err != nil {
			return nil, err
		}
		if len(e.Set)+len(e.Unset)+len(e.Add)+len(e.Remove) > 0 && !filename.IsNote(file) {
			return nil, fault.New(fault.Usage, "only a Markdown note has fields")
		}
		return p.setFields(data, e)
	})
}

// Real follows a symlink that a name resolved to, so that zones judge the real file.
func (p *Plan) Real(file string) (string, error) {
	if f := p.After.File(file); f != nil && f.Rev != "" {
		return file, nil
	}
	return p.Before.Locate(file)
}

func (e Edit) check() error {
	usage := func(text string) error { return fault.New(fault.Usage, "%s", text).WithHint("See nexus edit --help.") }
	switch {
	case e.Replace != nil && e.With == nil:
		return usage(`--replace needs --with; pass --with "" to delete the text`)
	case e.Replace != nil && e.Section != "" && e.Append == nil:
		return usage("--replace works on the whole page, so it takes no --section")
	case e.With != nil && e.Replace == nil && (e.Section == "" || e.Append != nil):
		return usage("--with needs --replace or --section")
	case e.Section != "" && e.With == nil && e.Append == nil:
		return usage("--section needs --append or --with")
	case e.All && e.Replace == nil:
		return usage("--all needs --replace")
	case e.Append != nil && strings.TrimSpace(*e.Append) == "":
		return usage("the text to append is empty")
	case e.With == nil && e.Append == nil && len(e.Set)+len(e.Unset)+len(e.Add)+len(e.Remove) == 0:
		return usage("say what to change: --replace, --append, --section, --set, --unset, --add or --remove")
	}
	return nil
}

func (e Edit) changeText(data []byte) (_ []byte, err error) {
	section := strings.TrimLeft(e.Section, "# ")
	if e.Replace != nil {
		data, err = note.Replace(data, *e.Replace, *e.With, e.occurrences())
	} else if e.With != nil {
		data, err = note.ReplaceSection(data, section, *e.With)
	}
	switch {
	case err != nil || e.Append == nil:
		return data, err
	case e.Section != "":
		return note.AppendTo(data, section, *e.Append)
	}
	return note.Append(data, *e.Append), nil
}

func (e Edit) occurrences() note.Occurrences {
	if e.All {
		return note.All
	}
	return note.Once
}
