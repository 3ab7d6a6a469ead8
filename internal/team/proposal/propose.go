package proposal

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/storage/gitrules"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Propose plans and checks a request as usual, zones apart, and has p ask for it.
// It returns nil if the request would change nothing.
func Propose(p *change.Plan, w change.Writer, request change.Request, plan change.Stage) (*Proposal, error) {
	wanted, err := tryOut(p, w, plan)
	if err != nil {
		return nil, err
	}
	paths := pathsOf(wanted)
	if len(paths) == 0 {
		return nil, nil
	}
	terms, err := encodeTerms(wanted, request)
	if err != nil {
		return nil, err
	}
	p.ID = logfile.NewID()
	p.Action = action.Propose
	p.For = policy.Owner
	p.Message = cmp.Or(wanted.Message, p.Worded(message.List(paths, 2)))
	p.Warnings = wanted.Warnings
	if err := putNote(p, wanted, paths, terms); err != nil {
		return nil, err
	}
	return leftBy(p, p.ID), nil
}

// tryOut returns the wanted change as a checked plan of its own, which the owner at least could make.
func tryOut(p *change.Plan, w change.Writer, plan change.Stage) (*change.Plan, error) {
	wanted := p.Trial()
	wanted.Action = p.Action
	wanted.Message = p.Message
	wanted.Proposing = true
	if err := plan(wanted); err != nil {
		return nil, err
	}
	if err := w.Check(wanted); err != nil {
		return nil, err
	}
	return wanted, wanted.Permits(policy.Owner)
}

func putNote(p, wanted *change.Plan, paths []string, terms string) error {
	title := note.Clip(note.Flatten(note.OneLine(p.Message)), 300)
	file := opsnote.NewPath(p, notekind.Proposals, p.ID, title)
	if err := shareFilter(p, wanted, file); err != nil {
		return err
	}
	body := "# " + note.Escape(title) + "\n" + diffHeading + note.Fence("diff", publicDiff(wanted)) + terms
	fields := note.Given(
		note.TextField("id", p.ID),
		note.TextField("title", title),
		note.TextField("status", string(Pending)),
		note.TextField("agent", p.Agent),
		note.TextField("project", p.Project),
		note.TextField("action", wanted.Action.Name),
		note.ListField("paths", paths...),
		note.PlainField("created", p.Now.Format(time.RFC3339)),
	)
	return p.Put(file, note.Compose(body, fields...), change.Granted)
}

const maxPaths = 20

// pathsOf returns the first few of the files and folders that a plan was asked to change.
func pathsOf(wanted *change.Plan) (paths []string) {
	for _, file := range wanted.NamedFiles() {
		paths = append(paths, file.Path)
	}
	for _, folder := range wanted.Folders() {
		paths = append(paths, folder.From, folder.To)
	}
	return paths[:min(len(paths), maxPaths)]
}

// shareFilter has git store a proposal's note through the filter of the files
// that it quotes, which may be encrypting them.
func shareFilter(p, wanted *change.Plan, proposal string) error {
	filter, err := hidingFilter(wanted)
	if err != nil || filter == "" {
		return err
	}
	if wanted.WorkTree().Conversion(proposal).Filter == filter {
		return nil
	}
	folder, name := path.Split(proposal)
	return p.Update(folder+gitrules.AttributesFile, change.Generated, func(rules []byte) ([]byte, error) {
		return note.Append(rules, gitrules.Literal(name)+" filter="+filter), nil
	})
}

// hidingFilter returns the one filter that may keep the plan's files secret, or "".
func hidingFilter(wanted *change.Plan) (string, error) {
	found := ""
	for _, s := range wanted.Steps() {
		filter := gitstore.Filter{Name: wanted.WorkTree().Conversion(s.Path).Filter}
		hides := filter.MayHide() && (filename.IsNote(s.Path) || filter.Encrypts())
		if !hides || s.Role == change.Generated {
			continue
		}
		if found != "" && found != filter.Name {
			return "", fault.New(fault.Invalid,
				"the change is to files with the filters %s and %s, and a proposal can have only one",
				found, filter.Name).
				WithHint("Propose it in two parts.")
		}
		found = filter.Name
	}
	return found, nil
}

// publicDiff tells nothing, in a note that git will hold, of what git ignores.
func publicDiff(wanted *change.Plan) string {
	unpublished := wanted.Unpublished()
	diff := wanted.Diff(func(file string, role change.Role) bool {
		return role != change.Generated && !unpublished(file)
	})
	if len(wanted.Folders()) > 0 {
		return diff
	}
	for _, s := range wanted.Steps() {
		onlyMoves := s.From != "" && bytes.Equal(wanted.Origin(s).Old, s.New)
		if onlyMoves {
			renamed := change.Diff(s.From, s.Path, nil, nil)
			diff = strings.Replace(diff, renamed, renamed+opening(s.New), 1)
		}
	}
	return diff
}

// opening returns a note's first lines as a diff's context.
// Of a page that only moves, the diff would show nothing to know it by.
func opening(data []byte) string {
	body, first := note.Body(data)
	lines := strings.Split(note.Tidy(string(body)), "\n")
	lines = lines[:min(len(lines), 5)]
	for i, line := range lines {
		lines[i] = " " + note.Clip(line, 200) + "\n"
	}
	return fmt.Sprintf("@@ -%d,%d +%[1]d,%[2]d @@\n", first, len(lines)) + strings.Join(lines, "")
}
