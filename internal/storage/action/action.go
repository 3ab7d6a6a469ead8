// Package action is the one table of what an entry of the log can be, and of what follows from that.
package action

import (
	"maps"
	"slices"

	"nexus/internal/text/lang"
)

// Action is the kind of an entry.
type Action struct {
	// Name stands in the log, and never changes.
	Name string

	// Exemptions from the checks that every other change passes.

	// Adopts takes a vault as it finds it: it fills in no field, passes no guard of
	// the schema or of objections, records no outside edit, and cannot be undone.
	Adopts bool
	// QuotesSources stores others' text, whose objections field is no objection.
	QuotesSources bool
	// ChangesObjections may add one or end one.
	ChangesObjections bool
	// NeedsNoFields is only warned of the fields that the schema asks of a page, so that any agent can do it.
	NeedsNoFields bool

	// AppendsRecords only adds a section to a note of hand-offs, which undo can take out from among later ones.
	AppendsRecords bool

	// OnlyRenames changes a name wherever it stands. That is no work on those pages,
	// and undo can reverse it line by line.
	OnlyRenames bool

	// IsAutomatic is a hook's doing, and no part of the work that a hand-off is owed for.
	IsAutomatic bool

	// How it is told.

	// IsEvent is told by its message, and not by its files.
	IsEvent bool
	// IsWork counts as work although it changes no file.
	IsWork bool
	// Briefed is a briefing's line for it, given a link to its file.
	Briefed lang.Phrase
	// TellsAgent is given to the agent that it is for, with Lead after the sender's name.
	TellsAgent bool
	Lead       string
	// TellsOwner waits in the briefing when it is for the owner.
	TellsOwner bool
	// IsNoNews is left out of what an agent hears of the others' work.
	IsNoNews bool
}

// The actions.
var (
	Init   = row(Action{Name: "init", Adopts: true})
	Write  = row(Action{Name: "write"})
	Edit   = row(Action{Name: "edit"})
	Move   = row(Action{Name: "mv"})
	Remove = row(Action{Name: "rm"})
	Apply  = row(Action{Name: "apply"})
	Undo   = row(Action{Name: "undo"})
	Fix    = row(Action{Name: "fix"})
	Ingest = row(Action{Name: "ingest", QuotesSources: true})
	Import = row(Action{Name: "import", QuotesSources: true})

	MergePages = row(Action{Name: "merge-pages"})
	Rename     = row(Action{Name: "rename", OnlyRenames: true, IsEvent: true, IsWork: true})
	Archive    = row(Action{Name: "archive"})

	Capture          = row(Action{Name: "capture", QuotesSources: true, IsAutomatic: true, IsNoNews: true})
	Usage            = row(Action{Name: "usage", IsAutomatic: true, IsNoNews: true})
	AutomaticHandoff = row(Action{
		Name: "auto-handoff", IsAutomatic: true, IsEvent: true, IsNoNews: true,
		NeedsNoFields: true, AppendsRecords: true,
		Briefed: lang.Both("ended with no hand-off; an automatic one is in %s",
			"без передачи дел; автоматическая — в %s"),
	})

	Sync       = row(Action{Name: "sync"})
	Commit     = row(Action{Name: "commit"})
	Merge      = row(Action{Name: "merge", TellsOwner: true})
	Accept     = row(Action{Name: "accept"})
	Connect    = row(Action{Name: "connect"})
	Disconnect = row(Action{Name: "disconnect"})

	Brief    = row(Action{Name: "brief"})
	Closeout = row(Action{Name: "closeout"})
	Dismiss  = row(Action{Name: "dismiss"})

	Say          = row(Action{Name: "say", IsEvent: true, IsWork: true, TellsAgent: true, TellsOwner: true})
	Handoff      = row(Action{Name: "handoff", IsEvent: true, NeedsNoFields: true, AppendsRecords: true})
	Remember     = row(ofRecord("remember"))
	Forget       = row(ofRecord("forget"))
	AddLesson    = row(Action{Name: "lesson", IsEvent: true, IsNoNews: true})
	RetireLesson = row(Action{Name: "lesson-retire", IsEvent: true})
	ChangeAgent  = row(Action{Name: "agent", IsEvent: true})

	AddTask    = row(Action{Name: "task", IsEvent: true, Briefed: lang.Both("added the task %s", "новая задача %s")})
	EditTask   = row(Action{Name: "task-edit", IsEvent: true})
	Claim      = row(Action{Name: "claim", IsEvent: true, IsNoNews: true})
	Heartbeat  = row(Action{Name: "heartbeat"})
	FinishTask = row(Action{Name: "done", IsEvent: true, Briefed: lang.Both("finished %s", "выполнена задача %s")})
	CancelTask = row(Action{
		Name: "cancel", IsEvent: true, TellsAgent: true, Lead: " cancelled your task",
		Briefed: lang.Both("cancelled %s", "отменена задача %s"),
	})

	Propose = row(Action{Name: "propose", IsEvent: true})
	Approve = row(Action{Name: "approve"})
	Reject  = row(Action{
		Name: "reject", IsEvent: true, TellsAgent: true, Lead: " rejected your proposal",
		Briefed: lang.Both("rejected the proposal %s", "отклонено предложение %s"),
	})

	Object  = row(Action{Name: "object", IsEvent: true, ChangesObjections: true})
	Resolve = row(Action{
		Name: "resolve", IsEvent: true, ChangesObjections: true,
		Briefed: lang.Both("resolved an objection to %s", "снято возражение к %s"),
	})
	Decide  = row(Action{Name: "decide", IsEvent: true, Briefed: lang.Both("accepted %s", "принято решение %s")})
	Replace = row(Action{Name: "replace", IsEvent: true})
)

var byName = map[string]Action{}

// Names returns those of all actions.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

func row(a Action) Action {
	byName[a.Name] = a
	return a
}

// ofRecord makes an action that is no news, since its record is shown for as long as it stands.
func ofRecord(name string) Action {
	return Action{Name: name, IsEvent: true, IsNoNews: true, NeedsNoFields: true, AppendsRecords: true}
}

// Of returns the action with a name. One that another tool or a later release logged
// has no exemption, and no part of its own in a briefing.
func Of(name string) Action {
	if known, found := byName[name]; found {
		return known
	}
	return Action{Name: name}
}

// Is reports whether a name from the log is this action's.
func (a Action) Is(name string) bool { return a.Name == name }
