package team

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/gitrules"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Proposal is a change that waits for approval.
type Proposal struct {
	ID      string   `json:"id"`
	Path    string   `json:"path"`
	Status  string   `json:"status"`
	Agent   string   `json:"agent"`
	Project string   `json:"project,omitempty"`
	Action  string   `json:"action"`
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
	Created string   `json:"created"`
	// Diff is set by ShowProposal.
	Diff string `json:"diff,omitempty"`
}

// Pending is the status of a proposal that is neither approved nor rejected.
const Pending = "pending"

// Proposals returns every proposal, oldest first.
func Proposals(snap *vault.Snapshot) []Proposal {
	all := []Proposal{}
	for _, f := range notesIn(snap, proposalsFolder) {
		if f.Text("id") != "" {
			all = append(all, Proposal{ID: f.Text("id"), Path: f.Path, Status: f.Status(), Agent: f.Text("agent"), Project: f.Text("project"),
				Action: f.Text("action"), Message: f.Text("title"), Paths: append([]string{}, f.List("paths")...), Created: f.Text("created")})
		}
	}
	slices.SortStableFunc(all, func(a, b Proposal) int { return cmp.Compare(a.Created, b.Created) })
	return all
}

// Waiting returns the pending proposals.
func Waiting(snap *vault.Snapshot) []Proposal {
	return slices.DeleteFunc(Proposals(snap), func(p Proposal) bool { return p.Status != Pending })
}

// Propose plans the note that asks for wanted, a plan that the writer has checked.
// With a request, that is what approval carries out; with nil, it writes the plan's files.
// Propose returns the proposal's id, or "" if wanted changes nothing.
func Propose(p, wanted *change.Plan, request *Request) (string, error) {
	if err := wanted.Permits(policy.Owner); err != nil {
		return "", err
	}
	var paths []string
	for _, file := range wanted.Named() {
		paths = append(paths, file.Path)
	}
	for _, folder := range wanted.Folders() {
		paths = append(paths, folder.From, folder.To)
	}
	if len(paths) == 0 {
		return "", nil
	}
	paths = paths[:min(len(paths), 20)]
	terms, err := encodeTerms(wanted, request)
	if err != nil {
		return "", err
	}
	p.ID, p.Action, p.For, p.Verb = logfile.NewID(), "propose", policy.Owner, "propose"
	p.Message = cmp.Or(wanted.Message, message.List(paths, 2).String())
	p.Warnings = wanted.Warnings
	title := note.Clip(note.Flatten(note.OneLine(p.Message)), 300)
	file := newPath(p, proposalsFolder, p.ID, title)
	if err := shareFilter(p, wanted, file); err != nil {
		return "", err
	}
	body := "# " + note.Escape(title) + "\n" + diffHeading + note.Fence("diff", publicDiff(wanted)) + terms
	return p.ID, p.Put(file, note.Compose(body, note.Given(note.TextField("id", p.ID),
		note.TextField("title", title), note.TextField("status", Pending), note.TextField("agent", p.Agent), note.TextField("project", p.Project),
		note.TextField("action", wanted.Action), note.ListField("paths", paths...), note.PlainField("created", p.Now.Format(time.RFC3339)))...), change.Granted)
}

// shareFilter has git store a proposal's note through the filter of the files that it quotes, which may be encrypting them.
func shareFilter(p, wanted *change.Plan, proposal string) error {
	w, needed := wanted.WorkTree(), ""
	for _, s := range wanted.Steps() {
		filter := gitstore.Filter{Name: w.Conversion(s.Path).Filter}
		switch {
		case s.Role == change.Generated, !filter.MayHide(), !filename.IsNote(s.Path) && !filter.Encrypts():
		case needed != "" && needed != filter.Name:
			return fault.New(fault.Invalid, "the change is to files with the filters %s and %s, and a proposal can have only one", needed, filter.Name).
				WithHint("Propose it in two parts.")
		default:
			needed = filter.Name
		}
	}
	if needed == "" || w.Conversion(proposal).Filter == needed {
		return nil
	}
	folder, name := path.Split(proposal)
	return p.Update(folder+gitrules.AttributesFile, change.Generated, func(rules []byte) ([]byte, error) {
		return note.Append(rules, gitrules.Literal(name)+" filter="+needed), nil
	})
}

// publicDiff tells nothing, in a note that git will hold, of what git ignores.
func publicDiff(wanted *change.Plan) string {
	unpublished := wanted.Unpublished()
	diff := wanted.Diff(func(file string, role change.Role) bool { return role != change.Generated && !unpublished(file) })
	for _, s := range wanted.Steps() {
		if s.From != "" && len(wanted.Folders()) == 0 && bytes.Equal(wanted.Origin(s).Old, s.New) {
			renamed := change.Diff(s.From, s.Path, nil, nil)
			diff = strings.Replace(diff, renamed, renamed+opening(s.New), 1)
		}
	}
	return diff
}

// opening returns a note's first lines as a diff's context. Of a page that only moves, the diff would show nothing to know it by.
func opening(data []byte) string {
	body, first := note.Body(data)
	lines := strings.Split(note.Tidy(string(body)), "\n")
	lines = lines[:min(len(lines), 5)]
	for i, line := range lines {
		lines[i] = " " + note.Clip(line, 200) + "\n"
	}
	return fmt.Sprintf("@@ -%d,%d +%[1]d,%[2]d @@\n", first, len(lines)) + strings.Join(lines, "")
}

// fenced returns what stands inside the code block that text is.
func fenced(text string) string {
	_, text, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return text[:strings.LastIndex(text, "\n")+1]
}

// ShowProposal returns a proposal with its diff.
func ShowProposal(snap *vault.Snapshot, id string) (Proposal, error) {
	found, err := pick(Proposals(snap), "proposal", id, func(p Proposal) string { return p.ID })
	if err != nil {
		return found, err
	}
	data, err := snap.File(found.Path).Read()
	head, _, _ := split(data)
	_, diff, _ := strings.Cut(head, diffHeading)
	found.Diff = fenced(diff)
	return found, err
}

func pending(p *change.Plan, id string) (Proposal, error) {
	found, err := ShowProposal(p.Before, id)
	if err == nil && found.Status != Pending {
		err = fault.New(fault.Conflict, "proposal %s is %s already", found.ID, found.Status)
	}
	return found, err
}

// Approve plans a proposal's change, under the proposer's name and the approver's.
func Approve(p *change.Plan, id string, replay Replay) (string, error) {
	pr, err := pending(p, id)
	if err != nil {
		return "", err
	}
	if p.Agent != policy.Owner {
		if policy.Base(p.Agent) == policy.Base(pr.Agent) {
			return "", fault.New(fault.Denied, "%s cannot approve its own proposal", policy.Base(p.Agent)).WithHint("The owner can, or another agent that could make the change.")
		} else if _, err := p.Before.Team.Active(pr.Agent); err != nil {
			return "", fault.Within(err, "only the owner can approve this")
		}
	}
	if err := pr.plan(p, replay); err != nil {
		return "", err
	}
	if err := p.Permits(p.Agent); err != nil {
		return "", fault.Within(err, "only someone who could make the change approves it")
	}
	err = pr.settle(p, "approved")
	p.Agent, p.ApprovedBy, p.Project, p.For = pr.Agent, p.Agent, pr.Project, ""
	p.Action, p.Message = "approve", strings.TrimSpace(pr.Message+"\n"+p.Message)
	return pr.ID, err
}

// Reject plans the end of a proposal. The proposer may withdraw it, and whoever could approve it may reject it.
func Reject(p *change.Plan, id string, replay Replay) (string, error) {
	pr, err := pending(p, id)
	if err != nil {
		return "", err
	}
	if p.Agent != policy.Owner && policy.Base(p.Agent) != policy.Base(pr.Agent) {
		trial := p.Trial()
		if err := cmp.Or(pr.plan(trial, replay), trial.Permits(p.Agent)); err != nil {
			return "", fault.New(fault.Denied, "only the owner, %s, or an agent that could make the change rejects proposal %s", pr.Agent, pr.ID)
		}
	}
	err = pr.settle(p, "rejected")
	p.For, p.Message = pr.Agent, strings.TrimSuffix(pr.Message+": "+p.Message, ": ")
	return pr.ID, err
}

// settle keeps the diff for the record, and drops the steps.
func (pr Proposal) settle(p *change.Plan, status string) error {
	return p.Update(pr.Path, change.Granted, func(data []byte) ([]byte, error) {
		head, _, _ := split(data)
		return note.SetAll(note.Restyle(data, head), note.TextField("status", status), note.TextField("decided_by", p.Agent),
			note.TextField("reason", note.Flatten(note.OneLine(p.Message))), note.PlainField("updated", p.Now.Format(time.RFC3339)))
	})
}
