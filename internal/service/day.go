package service

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/team"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/schema"
	"nexus/vault"
)

// DayNote is a briefing or a closeout.
type DayNote struct {
	Result
	Path    string `json:"path"`
	Content string `json:"content"`
}

// dayOf returns the working day that a date names, or the current one.
func (s *Service) dayOf(rules *schema.Schema, date string) (time.Time, error) {
	today := rules.Day(s.Now())
	if date == "" {
		return today, nil
	}
	day, _, err := parseMoment(date, today)
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC), err
}

// dayNote records outside edits, and then has write plan a day's note, whose path it returns.
func (s *Service) dayNote(action, date string, o Options, write func(*change.Plan, briefing.Day) (string, error)) (DayNote, error) {
	t, err := s.begin(o.DryRun)
	if err != nil {
		return DayNote{}, err
	}
	defer t.end()
	synced := newSynced()
	if !o.DryRun {
		if err := t.sync(Options{}, &synced); err != nil { // the note is wanted all the more
			synced.Warnings = append(synced.Warnings, fault.Warning("sync", "", "outside edits are not recorded: %v", err))
		}
	}
	var n DayNote
	n.Result.Result, err = t.apply(policy.Nexus, action, o.Message, func(p *change.Plan) (err error) {
		d := briefing.Day{Snapshot: p.Before.Ignoring(p.Unpublished()), Now: p.Now}
		if d.Date, err = s.dayOf(p.Before.Schema, date); err != nil {
			return err
		}
		if d.History, err = p.Before.Log(); err != nil {
			return err
		}
		dashboard := make(chan string, 1)
		go func(published *vault.Snapshot) { dashboard <- briefing.Dashboard(published) }(d.Snapshot)
		if n.Path, err = write(p, d); err != nil {
			return err
		}
		data, err := p.Read(n.Path)
		n.Content, p.Message = string(data), cmp.Or(p.Message, n.Path)
		return cmp.Or(err, team.DrawBoard(p), drawDashboard(p, <-dashboard))
	})
	n.Warnings = fault.Union(n.Warnings, synced.Warnings)
	return n, err
}

func dashboardPath(p *change.Plan) string {
	return path.Join(p.Before.Schema.Layout.Mocs, "dashboard.md")
}

func drawDashboard(p *change.Plan, text string) error {
	return p.SetRegion(dashboardPath(p), lang.Lang(p.Before.Schema.Language).Say("Dashboard", "Обзор"), text)
}

// Brief writes the morning briefing, and drafts the day's plan where there is none.
func (s *Service) Brief(date string, o Options) (DayNote, error) {
	var remember func() error
	n, err := s.dayNote("brief", date, o, func(p *change.Plan, d briefing.Day) (string, error) {
		layout, l := &p.Before.Schema.Layout, lang.Lang(p.Before.Schema.Language)
		findings, err := lint.Run(d.Snapshot)
		if err != nil {
			return "", err
		}
		if err := agenda.Open(p, d.Date); err != nil {
			return "", err
		}
		// Otherwise the snapshot whose links lint has resolved will do: a day with no plan has the drafted objectives.
		if plan := agenda.NotePath(layout.Plans, d.Date); p.After.File(plan) != p.Before.File(plan) && p.Before.File(plan) != nil {
			d.Snapshot = p.After.Ignoring(p.Unpublished())
		}
		var health briefing.Health
		if health, remember, err = s.health(p, d.Date, findings); err != nil {
			return "", err
		}
		d.Late = s.sinceLastBriefing(d)
		text, err := briefing.Morning(d, health)
		file := agenda.NotePath(layout.Briefings, d.Date)
		return file, cmp.Or(err, p.SetRegion(file, l.Say("Briefing: %s", "Сводка: %s", l.LongDate(d.Date)), text))
	})
	if err == nil && !o.DryRun {
		err = remember()
	}
	return n, err
}

// sinceLastBriefing returns the ids of the entries that the previous briefing could not have known of.
func (s *Service) sinceLastBriefing(d briefing.Day) map[string]bool {
	folder := d.Snapshot.Schema.Layout.Briefings
	day, briefed := agenda.Previous(d.Snapshot, folder, d.Date)
	if !briefed {
		return nil
	}
	file := agenda.NotePath(folder, day)
	wroteIt := map[string]bool{}
	for i := range d.History {
		if e := &d.History[i]; e.Action == "brief" && slices.Contains(e.Paths(), file) {
			wroteIt[e.ID] = true
		}
	}
	ledger, _ := s.store().Ledger() // without git, time alone decides
	return ledger.ArrivedSince(wroteIt)
}

// health gathers what this clone knows for a briefing. remember notes that it was told.
func (s *Service) health(p *change.Plan, day time.Time, findings []lint.Finding) (h briefing.Health, remember func() error, err error) {
	runs, err := schedule.State.Read(s.Root)
	if err != nil {
		return h, nil, err
	}
	runs.NoteMissed(p.Before.Schema, p.Now, written(p.Before.Vault))
	told := runs.Untold(day)
	for _, t := range told {
		h.Troubles = append(h.Troubles, briefing.Trouble{Job: t.Job, Date: t.Day, Error: t.Error})
	}
	previous, _ := agenda.Previous(p.Before, p.Before.Schema.Layout.Briefings, day)
	h.Findings, h.IsNew = findings, schedule.NewSince(s.Root, previous)
	return h, func() error {
		return cmp.Or(schedule.KeepFindings(s.Root, previous, day, findings), schedule.State.Update(s.Root, func(r *schedule.Runs) error {
			r.NoteMissed(p.Before.Schema, p.Now, written(p.Before.Vault))
			r.Tell(told, day)
			return nil
		}))
	}, nil
}

// Closeout is what a person or an agent adds to the evening's note.
type Closeout struct {
	Date, Journal string
	Next          []string
}

// Closeout writes the day's journal note, and tomorrow's objectives.
func (s *Service) Closeout(c Closeout, o Options) (DayNote, error) {
	n, err := s.dayNote("closeout", c.Date, o, func(p *change.Plan, d briefing.Day) (string, error) {
		if s.Agent != "" && (c.Journal != "" || len(c.Next) > 0) { // these words are somebody's
			if _, err := p.Before.Team.Active(s.Agent); err != nil {
				return "", err
			}
			p.Agent = s.Agent
		}
		if secrets := note.FindSecrets([]byte(c.Journal + "\n" + strings.Join(c.Next, "\n"))); len(secrets) > 0 {
			return "", fault.New(fault.Invalid, "the text holds %s", secrets[0].Text).WithHint("Say where the credential is kept instead.")
		}
		file, l := agenda.NotePath(p.Before.Schema.Layout.Journal, d.Date), lang.Lang(p.Before.Schema.Language)
		if err := agenda.Close(p, d.Date, c.Next); err != nil {
			return "", err
		}
		d.Snapshot = p.After.Ignoring(p.Unpublished())
		text, err := briefing.Evening(d)
		return file, cmp.Or(err, p.SetRegion(file, l.Say("Closeout: %s", "Итоги дня: %s", l.LongDate(d.Date)), text), agenda.Journal(p, file, c.Journal))
	})
	return n, s.keep(err, o, "closeout.md", strings.Join(append([]string{c.Journal}, c.Next...), "\n"))
}
