package proposal

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/undo"
	"nexus/vault"
)

// Replay is a proposed change whose effect depends on the rest of the vault: a
// move, a removal or an undo. Approval plans it anew, and so meets the links of that day.
type Replay struct {
	// Operations are as apply takes them. Undo is an entry's id.
	Operations json.RawMessage `json:"operations,omitempty"`
	Undo       string          `json:"undo,omitempty"`
	// Files are what it was seen to change. They must still be as they were.
	Files []change.NamedFile `json:"files"`
	// Folders are moved with all that is in them by then.
	Folders []logfile.Folder `json:"folders,omitempty"`
}

// replayOf returns nil for a request whose files approval can write as they were proposed.
func replayOf(request change.Request) (*Replay, error) {
	switch r := request.(type) {
	case undo.Request:
		return &Replay{Undo: r.ID}, nil
	case refactor.MoveRequest:
		r.Base = "" // Files has it
		return replaying(batch.Move(r))
	case remove.Request:
		r.Base = ""
		return replaying(batch.Remove(r))
	case batch.Request:
		if slices.ContainsFunc(r.Operations, batch.Operation.DependsOnLinks) {
			return replaying(r.Operations...)
		}
	}
	return nil, nil
}

func replaying(operations ...batch.Operation) (*Replay, error) {
	encoded, err := json.Marshal(operations)
	return &Replay{Operations: encoded}, err
}

func (r Replay) plan(p *change.Plan) error {
	if r.Undo != "" {
		return undo.Request{ID: r.Undo}.Plan(p)
	}
	operations, err := batch.Parse(r.Operations)
	if err != nil {
		return err
	}
	if len(operations) == 1 {
		return operations[0].Plan(p)
	}
	return batch.Request{Operations: operations}.Plan(p)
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
func encodeTerms(wanted *change.Plan, request change.Request) (string, error) {
	replay, err := replayOf(request)
	if err != nil {
		return "", err
	}
	if replay != nil {
		replay.Files, replay.Folders = wanted.NamedFiles(), wanted.Folders()
		encoded, err := json.Marshal(replay)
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
	entries, err := p.Before.Latest(1, func(e *vault.Entry) bool { return e.ID == pr.ID && action.Propose.Is(e.Action) })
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
func (pr Proposal) plan(p *change.Plan) error {
	data, err := pr.asProposed(p)
	if err != nil {
		return err
	}
	_, encodedSteps, encodedRequest := split(data)
	if encodedRequest != "" {
		var replay Replay
		if err := json.Unmarshal([]byte(encodedRequest), &replay); err != nil {
			return err
		}
		return pr.replay(p, replay)
	}
	var steps []proposedStep
	if err := json.Unmarshal([]byte(encodedSteps), &steps); err != nil {
		return err
	}
	if action.Move.Is(pr.Action) {
		return pr.replayMoves(p, steps)
	}
	if err := pr.planSteps(p, steps); err != nil || !action.Ingest.Is(pr.Action) {
		return err
	}
	return ingest.DropDuplicates(p)
}

// replayMoves carries out a move that the first release proposed, which kept it as steps.
func (pr Proposal) replayMoves(p *change.Plan, steps []proposedStep) error {
	var moves []batch.Operation
	var files []change.NamedFile
	for _, s := range steps {
		if s.From != "" {
			moves = append(moves, batch.Move(refactor.MoveRequest{Page: s.From, To: s.Path}))
		}
		if !s.Mended {
			files = append(files, change.NamedFile{Path: s.Path, Base: s.Base})
		}
	}
	replay, err := replaying(moves...)
	if err != nil {
		return err
	}
	replay.Files = files
	return pr.replay(p, *replay)
}

func (pr Proposal) replay(p *change.Plan, request Replay) error {
	proposed := map[string]bool{}
	for _, file := range request.Files {
		if err := pr.checkUnchanged(p, file); err != nil {
			return err
		}
		proposed[file.Path] = true
	}
	// Whoever approves is judged on the whole change, afterwards.
	approversWords := p.Message
	p.Proposing = true
	err := request.plan(p)
	p.Proposing = false
	p.Message = approversWords
	if err != nil {
		return err
	}
	if !slices.Equal(p.Folders(), request.Folders) {
		return fault.New(fault.Conflict, "proposal %s would now move a folder to another place than it named", pr.ID).WithHint(proposeAgain)
	}
	p.Checks = append(p.Checks, func(p *change.Plan) error {
		for _, file := range p.NamedFiles() {
			if !proposed[file.Path] && file.Path != pr.Path && !p.InMovedFolder(file.Path) {
				return fault.New(fault.Conflict, "proposal %s would now change %s, which it did not name", pr.ID, file.Path).WithHint(proposeAgain)
			}
		}
		return nil
	})
	return nil
}

func (pr Proposal) checkUnchanged(p *change.Plan, file change.NamedFile) error {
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
	p.Undoes = action.Undo.Is(pr.Action)
	before, moves := p.After.Draft(), map[string]string{}
	for _, s := range steps {
		if err := pr.checkUnchanged(p, change.NamedFile{Path: s.Path, Base: s.Base}); err != nil {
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
			remove.CheckLinksSince(p, s.Path, pr.ID)
		}
		written[s.Path] = true
		if err := p.Put(s.Path, s.Bytes, role); err != nil {
			return err
		}
	}
	return refactor.Mender{Before: before.Snapshot, Moves: moves, Done: written}.Mend(p)
}

// fenced returns what stands inside the code block that text is.
func fenced(text string) string {
	_, text, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return text[:strings.LastIndex(text, "\n")+1]
}
