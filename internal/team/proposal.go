package team

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/logfile"
	"nexus/internal/note"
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

// proposedStep is one file of a proposal, as its note keeps it.
type proposedStep struct {
	Path string `json:"path"`
	// Base is the rev that the file had, and empty if there was none.
	Base string `json:"base"`
	From string `json:"from,omitempty"`
	// Text, or Bytes where it is not UTF-8, is the new file. With neither it is removed.
	Text   *string `json:"text,omitempty"`
	Bytes  []byte  `json:"bytes,omitempty"`
	Mended bool    `json:"mended,omitempty"`
}

const diffHeading, stepsHeading = "\n## Diff\n", "\n## Steps\n"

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
// It returns the proposal's id, or "" if wanted changes nothing.
func Propose(p, wanted *change.Plan) (string, error) {
	if err := wanted.Permits(policy.Owner); err != nil {
		return "", err
	}
	steps := slices.DeleteFunc(wanted.Steps(), func(s *change.Step) bool { return s.Role == change.Generated })
	var proposed []proposedStep
	var paths []string
	for _, s := range steps {
		step := proposedStep{Path: s.Path, Base: change.Rev(s.Old), From: s.From, Mended: s.Role == change.Mended}
		if s.New != nil && utf8.Valid(s.New) {
			step.Text = new(string(s.New))
		} else {
			step.Bytes = s.New
		}
		if proposed = append(proposed, step); !step.Mended && len(paths) < 20 {
			paths = append(paths, s.Path)
		}
	}
	if len(paths) == 0 {
		return "", nil
	}
	encoded, err := json.Marshal(proposed)
	if err != nil {
		return "", err
	}
	p.ID, p.Action, p.For, p.Verb = logfile.NewID(), "propose", policy.Owner, "propose"
	p.Message = cmp.Or(wanted.Message, fault.List(paths, 2))
	p.Warnings = wanted.Warnings
	title := fault.Clip(note.Flatten(note.OneLine(p.Message)), 300)
	body := "# " + note.Escape(title) + "\n" + diffHeading + strings.TrimSpace(note.Fence("diff", wanted.Diff(steps))) + "\n" +
		stepsHeading + strings.TrimSpace(note.Fence("json", string(encoded))) + "\n"
	return p.ID, p.Put(newPath(p, proposalsFolder, p.ID, title), note.Compose(body, note.Given(note.TextField("id", p.ID),
		note.TextField("title", title), note.TextField("status", Pending), note.TextField("agent", p.Agent), note.TextField("project", p.Project),
		note.TextField("action", wanted.Action), note.ListField("paths", paths...), note.PlainField("created", p.Now.Format(time.RFC3339)))...), change.Granted)
}

// fenced returns what stands inside the code block that text is.
func fenced(text string) string {
	_, text, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return text[:strings.LastIndex(text, "\n")+1]
}

// split cuts a proposal's note before its steps. No line of a diff starts as a heading does.
func split(data []byte) (head, steps string) {
	head, steps, _ = strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), stepsHeading)
	return head, fenced(steps)
}

// ShowProposal returns a proposal with its diff.
func ShowProposal(snap *vault.Snapshot, id string) (Proposal, error) {
	found, err := pick(Proposals(snap), "proposal", id, func(p Proposal) string { return p.ID })
	if err != nil {
		return found, err
	}
	data, err := snap.File(found.Path).Read()
	head, _ := split(data)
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

// steps returns what was proposed, if the note is still as the log has it.
func (pr Proposal) steps(p *change.Plan) ([]proposedStep, error) {
	data, err := p.Read(pr.Path)
	if err != nil {
		return nil, err
	}
	entries, err := p.Before.Latest(1, func(e *vault.Entry) bool { return e.ID == pr.ID && e.Action == "propose" })
	if err != nil {
		return nil, err
	}
	var steps []proposedStep
	for _, e := range entries {
		for _, c := range e.Changes {
			if _, same := note.AsOf(data, c.New); same {
				_, encoded := split(data)
				err := json.Unmarshal([]byte(encoded), &steps)
				return steps, err
			}
		}
	}
	return nil, fault.New(fault.Conflict, "%s has changed since it was proposed", pr.Path).WithHint("Reject it, and have it proposed again.")
}

// plan adds the proposed steps to p, if their files are as they were.
func (pr Proposal) plan(p *change.Plan) error {
	steps, err := pr.steps(p)
	if err != nil {
		return err
	}
	for _, s := range steps {
		if _, err := p.Before.Locate(s.Path); err != nil {
			return err
		}
		data, err := p.Read(s.Path)
		if err != nil {
			return err
		}
		if _, same := note.AsOf(data, s.Base); (data == nil) != (s.Base == "") || data != nil && !same {
			return fault.New(fault.Conflict, "%s has changed since proposal %s was made", s.Path, pr.ID).WithHint("Reject it, and have it proposed again.")
		}
	}
	for _, s := range steps {
		if s.From != "" {
			if err := p.Move(s.From, s.Path, change.Exact); err != nil {
				return err
			}
		}
	}
	for _, s := range steps {
		if s.Text != nil {
			s.Bytes = append([]byte{}, *s.Text...)
		}
		if err := p.Put(s.Path, s.Bytes, map[bool]change.Role{true: change.Mended, false: change.Exact}[s.Mended]); err != nil {
			return err
		}
	}
	return nil
}

// Approve plans a proposal's change, under the proposer's name and the approver's.
func Approve(p *change.Plan, id string) (string, error) {
	pr, err := pending(p, id)
	if err != nil {
		return "", err
	}
	if p.Agent != policy.Owner {
		if policy.Base(p.Agent) == policy.Base(pr.Agent) {
			return "", fault.New(fault.Denied, "%s cannot approve its own proposal", policy.Base(p.Agent)).WithHint("The owner can, or another agent that could make the change.")
		} else if _, err := p.Before.Team.Active(pr.Agent); err != nil {
			return "", fault.Within("only the owner can approve this", err)
		}
	}
	if err := pr.plan(p); err != nil {
		return "", err
	}
	if err := p.Permits(p.Agent); err != nil {
		return "", fault.Within("only someone who could make the change approves it", err)
	}
	err = pr.settle(p, "approved")
	p.Agent, p.ApprovedBy, p.Project, p.For = pr.Agent, p.Agent, pr.Project, ""
	p.Action, p.Message = "approve", strings.TrimSpace(pr.Message+"\n"+p.Message)
	return pr.ID, err
}

// Reject plans the end of a proposal. The proposer may withdraw it, and whoever could approve it may reject it.
func Reject(p *change.Plan, id string) (string, error) {
	pr, err := pending(p, id)
	if err != nil {
		return "", err
	}
	if p.Agent != policy.Owner && policy.Base(p.Agent) != policy.Base(pr.Agent) {
		trial := change.NewPlan(p.Before, p.Agent, p.Project, p.Now)
		if err := cmp.Or(pr.plan(trial), trial.Permits(p.Agent)); err != nil {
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
		head, _ := split(data)
		return note.SetAll(note.Restyle(data, head), note.TextField("status", status), note.TextField("decided_by", p.Agent),
			note.TextField("reason", note.Flatten(note.OneLine(p.Message))), note.PlainField("updated", p.Now.Format(time.RFC3339)))
	})
}
