package present

import (
	"nexus/internal/meaning/model"
	"nexus/internal/reading/query"
	"nexus/internal/text/period"
)

// InstalledModel says where it is, and what comes next.
func InstalledModel(o model.Outcome) (t Text) {
	if o.Changed {
		t.Result.line("Installed the model in %s", o.Path)
	} else {
		t.Result.line("The model is installed already, in %s", o.Path)
	}
	t.Remarks.line("Run nexus model embed in each vault, or leave that to serve and tick.")
	return t
}

// RemovedModel says where it was.
func RemovedModel(o model.Outcome) (t Text) {
	if o.Changed {
		t.Result.line("Removed the model from %s", o.Path)
	} else {
		t.Result.line("No model is installed in %s", o.Path)
	}
	return t
}

// ModelStatus gives the model a line, and the vault's vectors another.
func ModelStatus(s query.Status) (t Text) {
	switch {
	case s.Problem != "":
		t.Result.line("Search goes by words alone: %s", s.Problem)
	case !s.Installed:
		t.Result.line("No model is installed, so search goes by words alone. See nexus model install --help.")
	default:
		t.Result.line("The model is in %s", s.Path)
	}
	if s.Total > 0 {
		t.Result.line("Embedded: %d of %d notes and records; %d pending.", s.Total-s.Pending, s.Total, s.Pending)
	}
	return t
}

func (t *Text) tellOfModel(pending int, fallback string) {
	if pending > 0 {
		t.Remarks.line("Not embedded yet, and found only by their words: %d.", pending)
	}
	if fallback != "" {
		t.Remarks.line("%s", fallback)
	}
}

func (t *Text) tellOfPeriod(p *period.Period) {
	switch {
	case p == nil:
	case p.From == p.To:
		t.Remarks.line("Preferred what was written on %s.", p.From)
	default:
		t.Remarks.line("Preferred what was written from %s to %s.", p.From, p.To)
	}
}
