package team

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/relink"
	"nexus/vault"
)

// Request is a proposed change whose effect depends on the rest of the vault: a
// move, a removal or an undo. Approval plans it anew, and so meets the links of that day.
type Request struct {
	// Operations are as apply takes them. Undo is an entry's id.
	Operations json.RawMessage `json:"operations,omitempty"`
	Undo       string          `json:"undo,omitempty"`
	// Files are what it was seen to change. They must still be as they were.
	Files []change.Named `json:"files"`
	// Folders are moved with all that is in them by then.
	Folders []logfile.Folder `json:"folders,omitempty"`
}

// Replay plans a request.
type Replay func(*change.Plan, Request) error

// Operation is a move or a removal, as apply takes it.
type Operation struct {
	Op    string `json:"op"`
	Page  string `json:"page"`
	To    string `json:"to,omitempty"`
	Force bool   `json:"force,omitempty"`
}

// RequestFor returns the request for some operations.
func RequestFor(operations ...Operation) *Request {
	encoded, _ := json.Marshal(operations) // texts and a flag always encode
	return &Request{Operations: encoded}
}

// proposedStep is one file of a proposal, as its note keeps it.
type proposedStep struct {
	Path string `json:"path"`
	// Base is the rev that the file had, and empty if there was none.
	Base string `json:"base"`
	// From and Mended are only in the proposals of the first release.
	From string `json:"from,omitempty"`
	// Text, or Bytes where it is not UTF-8, is the new file. With neither it is removed.
	Text   *string `json:"text,omitempty"`
	Bytes  []byte  `json:"bytes,omitempty"`
	Mended bool    `json:"mended,omitempty"`
}

// A request has a heading of its own, so that an earlier release refuses what it could only misread.
const diffHeading, stepsHeading, requestHeading = "\n## Diff\n", "\n## Steps\n", "\n## Request\n"

// encodeTerms returns the last section of a proposal's note.
func encodeTerms(wanted *change.Plan, request *Request) (string, error) {
	if request != nil {
		request.Files, request.Folders = wanted.Named(), wanted.Folders()
		encoded, err := json.Marshal(request)
		return requestHeading + note.Fence("json", string(encoded)), err
	}
	var proposed []proposedStep
	for _, s := range wanted.Steps() {
		step := proposedStep{Path: s.Path, Base: change.Rev(s.Old), Bytes: s.New}
		if s.New != nil && utf8.Valid(s.New) {
			step.Text, step.Bytes = new(string(s.New)), nil
		}
		if s.Role != change.Generated {
			proposed = append(proposed, step)
		}
	}
	encoded, err := json.Marshal(proposed)
	return stepsHeading + note.Fence("json", string(encoded)), err
}

// split cuts a proposal's note before its terms, which are steps or a request. No line of a diff starts as a heading does.
func split(data []byte) (head, steps, request string) {
	head, steps, _ = strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), stepsHeading)
	head, request, _ = strings.Cut(head, requestHeading)
	return head, fenced(steps), fenced(request)
}

const proposeAgain = "Reject it, and have it proposed again."

// asProposed returns the proposal's note, if it is still as the log has it.
func (pr Proposal) asProposed(p *change.Plan) ([]byte, error) {
	data, err := p.Read(pr.Path)
	if err != nil {
		return nil, err
	}
	entries, err := p.Before.Latest(1, func(e *vault.Entry) bool { return e.ID == pr.ID && e.Action == "propose" })
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		for _, c := range e.Changes {
			if _, same := note.AsOf(data, c.New); same {
				return data, nil
			}
		}
	}
	return nil, fault.New(fault.Conflict, "%s has changed since it was proposed", pr.Path).WithHint(proposeAgain)
}

// plan adds the proposed change to p.
func (pr Proposal) plan(p *change.Plan, replay Replay) error {
	data, err := pr.asProposed(p)
	if err != nil {
		return err
	}
	_, encodedSteps, encodedRequest := split(data)
	if encodedRequest != "" {
		var request Request
		if err := json.Unmarshal([]byte(encodedRequest), &request); err != nil {
			return err
		}
		return pr.planRequest(p, request, replay)
	}
	var steps []proposedStep
	if err := json.Unmarshal([]byte(encodedSteps), &steps); err != nil {
		return err
	}
	if pr.Action == "mv" {
		return pr.planRequest(p, movesOf(steps), replay)
	}
	if err := pr.planSteps(p, steps); err != nil || pr.Action != "ingest" {
		return err
	}
	return ingest.DropDuplicates(p)
}

// movesOf reads a move that the first release proposed as a request.
func movesOf(steps []proposedStep) Request {
	var moves []Operation
	var files []change.Named
	for _, s := range steps {
		if s.From != "" {
			moves = append(moves, Operation{Op: "mv", Page: s.From, To: s.Path})
		}
		if !s.Mended {
			files = append(files, change.Named{Path: s.Path, Base: s.Base})
		}
	}
	return Request{Operations: RequestFor(moves...).Operations, Files: files}
}

func (pr Proposal) planRequest(p *change.Plan, request Request, replay Replay) error {
	proposed := map[string]bool{}
	for _, file := range request.Files {
		if err := pr.checkUnchanged(p, file); err != nil {
			return err
		}
		proposed[file.Path] = true
	}
	// Whoever approves is judged on the whole change, afterwards.
	message := p.Message
	p.Proposing = true
	err := replay(p, request)
	p.Proposing, p.Message = false, message
	if err != nil {
		return err
	}
	if !slices.Equal(p.Folders(), request.Folders) {
		return fault.New(fault.Conflict, "proposal %s would now move a folder to another place than it named", pr.ID).WithHint(proposeAgain)
	}
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		for _, file := range p.Named() {
			if !proposed[file.Path] && file.Path != pr.Path && !p.InMovedFolder(file.Path) {
				return fault.New(fault.Conflict, "proposal %s would now change %s, which it did not name", pr.ID, file.Path).WithHint(proposeAgain)
			}
		}
		return nil
	})
	return nil
}

func (pr Proposal) checkUnchanged(p *change.Plan, file change.Named) error {
	if f := p.Before.File(file.Path); f != nil && f.Rev == file.Base {
		return nil
	}
	if _, err := p.Before.Locate(file.Path); err != nil {
		return err
	}
	// Of a name that differs from another only in case, the disk may show the other.
	if occupant := p.Occupant(file.Path); file.Base == "" && occupant != "" && occupant != file.Path {
		return nil
	}
	data, err := p.Before.Read(file.Path)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if _, same := note.AsOf(data, file.Base); (data == nil) != (file.Base == "") || data != nil && !same {
		return fault.New(fault.Conflict, "%s has changed since proposal %s was made", file.Path, pr.ID).WithHint(proposeAgain)
	}
	return nil
}

func (pr Proposal) planSteps(p *change.Plan, steps []proposedStep) error {
	p.Undoes = pr.Action == "undo"
	before, moves := p.After.Draft(), map[string]string{}
	for _, s := range steps {
		if err := pr.checkUnchanged(p, change.Named{Path: s.Path, Base: s.Base}); err != nil {
			return err
		}
		if occupant := p.Occupant(s.Path); s.Base == "" && s.From == "" && occupant != "" {
			return p.CaseClash(s.Path, occupant)
		}
	}
	for _, s := range steps {
		if s.From == "" {
			continue
		}
		moves[s.From] = s.Path
		if err := p.Move(s.From, s.Path, change.Exact); err != nil {
			return err
		}
	}
	written := map[string]bool{}
	for _, s := range steps {
		role := change.Exact
		if s.Mended {
			role = change.Mended
		}
		if s.Text != nil {
			s.Bytes = append([]byte{}, *s.Text...)
		}
		if s.Bytes == nil && moves[s.Path] == "" {
			relink.CheckLinksSince(p, s.Path, pr.ID)
		}
		written[s.Path] = true
		if err := p.Put(s.Path, s.Bytes, role); err != nil {
			return err
		}
	}
	return relink.Mend(p, before.Snapshot, moves, written)
}
