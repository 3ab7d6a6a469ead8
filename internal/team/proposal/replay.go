package proposal

import (
	"encoding/json"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/rename"
	"nexus/internal/upkeep/undo"
)

// Replay is a proposed change whose effect depends on the rest of the vault: a
// refactoring, a removal or an undo. Approval plans it anew, and so meets the links of that day.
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
	case refactor.MergeRequest:
		return replaying(batch.Merge(r))
	case rename.Request:
		return replaying(batch.Rename(r))
	case archive.Request:
		return replaying(batch.Archive(r))
	case batch.Request:
		if slices.ContainsFunc(r.Operations, batch.Operation.DependsOnOthers) {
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

// planWithoutZones leaves whoever approves to be judged afterwards, on the whole change. It keeps their message.
func (r Replay) planWithoutZones(p *change.Plan) error {
	approversWords := p.Message
	p.Proposing = true
	err := r.plan(p)
	p.Proposing = false
	p.Message = approversWords
	return err
}

// replay plans a request anew, and sees that it does no more than was proposed.
func (pr Proposal) replay(p *change.Plan, request Replay) error {
	for _, file := range request.Files {
		if err := pr.checkUnchanged(p, file); err != nil {
			return err
		}
	}
	if err := request.planWithoutZones(p); err != nil {
		return err
	}
	if !slices.Equal(p.Folders(), request.Folders) {
		return adviseProposingAgain(fault.New(fault.Conflict,
			"proposal %s would now move a folder to another place than it named", pr.ID))
	}
	p.Checks = append(p.Checks, func(p *change.Plan) error { return pr.checkChangesOnly(p, request.Files) })
	return nil
}

func (pr Proposal) checkChangesOnly(p *change.Plan, proposed []change.NamedFile) error {
	expected := map[string]bool{pr.Path: true}
	for _, file := range proposed {
		expected[file.Path] = true
	}
	for _, file := range p.NamedFiles() {
		if !expected[file.Path] && !p.InMovedFolder(file.Path) {
			return adviseProposingAgain(fault.New(fault.Conflict,
				"proposal %s would now change %s, which it did not name", pr.ID, file.Path))
		}
	}
	return nil
}

// replayMoves carries out a move that is kept as steps, as it is in the proposals of the first release.
func (pr Proposal) replayMoves(p *change.Plan, steps []proposedStep) error {
	var moves []batch.Operation
	var files []change.NamedFile
	for _, s := range steps {
		if s.From != "" {
			moves = append(moves, batch.Move(refactor.MoveRequest{Page: s.From, To: s.Path}))
		}
		if !s.Mended {
			files = append(files, s.file())
		}
	}
	replay, err := replaying(moves...)
	if err != nil {
		return err
	}
	replay.Files = files
	return pr.replay(p, *replay)
}
