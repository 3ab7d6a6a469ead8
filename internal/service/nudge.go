package service

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/vault"
)

// Nudges is a list of nudges, best first.
type Nudges struct {
	Nudges []nudge.Nudge `json:"nudges"`
}

func (s *Service) nudges(snap *vault.Snapshot) (_ []nudge.Nudge, err error) {
	in := nudge.Input{Snapshot: snap, Day: snap.Schema.Day(s.Now())}
	if in.History, err = snap.Log(); err != nil {
		return nil, err
	}
	in.Objectives, err = agenda.Of(snap, snap.Read, in.Day)
	return nudge.Find(in), err
}

// Nudges lists what deserves attention.
func (s *Service) Nudges() (Nudges, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Nudges{}, err
	}
	all, err := s.nudges(snap)
	return Nudges{all}, err
}

// Dismiss keeps a nudge away until its facts change.
func (s *Service) Dismiss(id string, o Options) (Result, error) {
	return s.change("dismiss", o, func(p *change.Plan) error {
		all, err := s.nudges(p.Before)
		return cmp.Or(err, nudge.Dismiss(p, all, id))
	})
}
