package proposal

import (
	"encoding/json"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/vault"
)

// plan adds the proposed change to p.
func (pr Proposal) plan(p *change.Plan) error {
	data, err := pr.asProposed(p)
	if err != nil {
		return err
	}
	terms := split(data)
	if terms.request != "" {
		var replay Replay
		if err := json.Unmarshal([]byte(terms.request), &replay); err != nil {
			return err
		}
		return pr.replay(p, replay)
	}
	var steps []proposedStep
	if err := json.Unmarshal([]byte(terms.steps), &steps); err != nil {
		return err
	}
	if action.Move.Is(pr.Action) {
		return pr.replayMoves(p, steps)
	}
	if err := pr.planSteps(p, steps); err != nil {
		return err
	}
	if action.Ingest.Is(pr.Action) {
		return ingest.DropDuplicates(p)
	}
	return nil
}

// asProposed returns the proposal's note, if it is still as the log has it.
func (pr Proposal) asProposed(p *change.Plan) ([]byte, error) {
	data, err := p.Read(pr.Path)
	if err != nil {
		return nil, err
	}
	proposedIt := func(e *vault.Entry) bool { return e.ID == pr.ID && action.Propose.Is(e.Action) }
	entries, err := p.Before.Latest(1, proposedIt)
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
	return nil, adviseProposingAgain(fault.New(fault.Conflict, "%s has changed since it was proposed", pr.Path))
}

// planSteps writes the files as they were proposed, and mends the links to those that move.
func (pr Proposal) planSteps(p *change.Plan, steps []proposedStep) error {
	p.Undoes = action.Undo.Is(pr.Action)
	before := p.After.Draft()
	if err := pr.checkSteps(p, steps); err != nil {
		return err
	}
	moves, err := planMoves(p, steps)
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, s := range steps {
		content, err := pr.restamped(p, s.content())
		if err != nil {
			return err
		}
		isRemoved := content == nil && moves[s.Path] == ""
		if isRemoved {
			remove.CheckLinksSince(p, s.Path, pr.ID)
		}
		if err := p.Put(s.Path, content, s.role()); err != nil {
			return err
		}
		written[s.Path] = true
	}
	return refactor.Mender{Before: before.Snapshot, Moves: moves, Done: written}.Mend(p)
}

func (pr Proposal) checkSteps(p *change.Plan, steps []proposedStep) error {
	for _, s := range steps {
		if err := pr.checkUnchanged(p, s.file()); err != nil {
			return err
		}
		creates := s.Base == "" && s.From == ""
		if !creates {
			continue
		}
		if occupant := p.Occupant(s.Path); occupant != "" {
			return p.CaseClash(s.Path, occupant)
		}
	}
	return nil
}

// planMoves returns the new path of each file that it moves, by its old one.
func planMoves(p *change.Plan, steps []proposedStep) (map[string]string, error) {
	moves := map[string]string{}
	for _, s := range steps {
		if s.From == "" {
			continue
		}
		moves[s.From] = s.Path
		if err := p.Move(s.From, s.Path, change.Exact); err != nil {
			return nil, err
		}
	}
	return moves, nil
}

func (pr Proposal) checkUnchanged(p *change.Plan, file change.NamedFile) error {
	if f := p.Before.File(file.Path); f != nil && f.Rev == file.Base {
		return nil
	}
	if _, err := p.Before.Locate(file.Path); err != nil {
		return err
	}
	// Of a name that differs from another only in case, the disk may show the other.
	occupant := p.Occupant(file.Path)
	hasOtherSpelling := occupant != "" && occupant != file.Path
	if file.Base == "" && hasOtherSpelling {
		return nil
	}
	data, err := p.Before.Read(file.Path)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if !isAtRev(data, file.Base) {
		return adviseProposingAgain(fault.New(fault.Conflict,
			"%s has changed since proposal %s was made", file.Path, pr.ID))
	}
	return nil
}

// isAtRev takes nil and the empty rev to mean no file.
func isAtRev(data []byte, rev string) bool {
	if data == nil || rev == "" {
		return data == nil && rev == ""
	}
	_, same := note.AsOf(data, rev)
	return same
}

func adviseProposingAgain(refusal *fault.Error) error {
	return refusal.WithHint("Reject it, and have it proposed again.")
}
